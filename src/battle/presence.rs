//! Coming and going.

use super::{
    entity::Presence,
    event::{Event, Limit},
    id::EntityId,
    intent::Mechanic,
    rules::Rules,
    scene::Scene,
    sink::Sink,
    spawn::Spawn,
    step::Reaction,
};
use crate::effects::{stack::Layout, status::StatusInfo, upkeep::Upkeep};

impl<R: Rules, K: Sink<R>> Scene<'_, R, K> {
    /// Brings in a checked add, if there is room.
    #[inline]
    pub fn summon(&mut self, by: usize, spawn: Spawn<R>) -> Option<EntityId> {
        let roster = &mut self.battle.roster;
        let id = roster.next_id();
        if roster.is_full() || id.number() == u32::MAX {
            self.record(Event::LimitReached { limit: Limit::Entities });
            return None;
        }
        let at = roster.push(spawn.into_entity(id, roster[by].side, Some(roster[by].id)));
        self.battle.order.stale = true;

        self.queue_start(at);
        let joined = self.joined(at);
        self.emit(at, || joined);
        self.introduce_statuses(at);
        Some(id)
    }

    #[inline]
    pub fn joined(&self, at: usize) -> Event<R> {
        let joiner = &self.battle.roster[at];
        Event::Joined {
            entity: joiner.id,
            side: joiner.side,
            hp: joiner.hp,
            stats: joiner.stats,
            summoner: joiner.summoner(),
        }
    }

    /// Reports the statuses that an entity joins with.
    #[inline]
    pub fn introduce_statuses(&mut self, at: usize) {
        let (entity, effects) = (self.battle.roster[at].id, self.battle.roster[at].effects);
        if self.sink.is_on() && effects.held() != 0 {
            effects.list().for_each(|status| self.record(Event::StatusApplied { entity, status }));
        }
    }

    #[inline]
    fn queue_start(&mut self, at: usize) {
        let entity = &mut self.battle.roster[at];
        entity.started = true;
        if entity.controller.is_some() {
            self.step.enqueue(at, Reaction::Start);
        }
    }

    /// Takes an entity that is up out of the fight. It keeps its statuses until the step ends, so
    /// that an action in progress finishes as it began.
    pub fn depart(&mut self, at: usize, presence: Presence) {
        let leaver = self.battle.roster.set_presence(at, presence);
        leaver.ready = false;
        let (entity, has_claims) = (leaver.id, !leaver.claims.is_empty());
        self.step.departed.push(at);
        self.step.unsettled = true;
        match presence {
            Presence::Fallen => self.emit(at, || Event::Fell { entity }),
            _ => self.emit(at, || Event::Left { entity, fled: presence == Presence::Fled }),
        }
        if has_claims {
            self.cancel_claims(at, Mechanic::ROOT);
        }
    }

    /// Raises a fallen entity, if there is room.
    pub fn revive(&mut self, at: usize, hp: u32) -> bool {
        if self.battle.roster.is_full() {
            self.record(Event::LimitReached { limit: Limit::Entities });
            return false;
        }
        self.release(at, u64::MAX);
        let risen = self.battle.roster.set_presence(at, Presence::Up);
        risen.hp = hp.clamp(1, risen.stats.max_hp);
        let (event, started) = (Event::Revived { entity: risen.id, hp: risen.hp }, risen.started);
        self.battle.order.stale = true;
        self.step.unsettled = true;
        if !started {
            self.queue_start(at);
        }
        self.emit(at, || event);
        // While an entity revives itself its threshold is not known, so the queue checks it.
        self.step.enqueue(at, Reaction::Threshold);
        true
    }

    /// Clears up after those who went in this step and have not come back. Reactions are over,
    /// so no controller hears of it.
    #[inline(always)]
    pub fn bury(&mut self) {
        let Self { battle, step, sink } = self;
        for &at in &step.departed {
            let gone = &mut battle.roster[at];
            if gone.is_up() {
                continue;
            }
            let (entity, effects, is_add) = (gone.id, gone.effects, gone.summoner().is_some());
            gone.effects.release(u64::MAX);
            if sink.is_on() {
                for StatusInfo { name, .. } in effects.list() {
                    sink.record(Event::StatusEnded { entity, name }, battle.cast());
                }
            }
            if is_add {
                battle.roster.forget(at);
            }
        }
        step.departed.clear();
    }
}
