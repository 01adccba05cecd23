//! Setting a position up, without playing towards it.

use super::{
    audience::Cause,
    ctx::{Ctx, Scene},
    presence::list_statuses,
    view::BattleMut,
};
use crate::{
    battle::{
        report::{event::Event, sink::Sink},
        rules::Rules,
        state::{
            battle::Battle, clock::Lifecycle, id::EntityId, invalid::Invalid, listens::Wants,
            maybe::Maybe, roster::entity::Presence, spawn::Spawn,
        },
    },
    effects::{stack::Layout, status::StatusInfo},
};

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    fn replace(&mut self, at: usize, spawn: Spawn<R>) {
        let old = &self.battle.roster[at];
        let (entity, has_statuses, was_player) =
            (old.id(), old.keeps_statuses(), old.wants(Wants::PLAYER));
        if has_statuses {
            self.end_statuses(at, old.effects.held(), Cause::Other, |view| {
                let ended = |entity, StatusInfo { name, .. }| Event::StatusEnded { entity, name };
                list_statuses(view.battle, &view.battle.roster[at], view.sink, ended);
            });
        }
        self.battle.roster.replace(at, spawn);
        if self.battle.roster[at].wants(Wants::PLAYER) != was_player
            && self.battle.clock.lifecycle == Lifecycle::Planning
            && let Some(agenda) = self.battle.agenda.get_mut()
        {
            // A player has taken over from a bot, or a bot from a player, so it is asked afresh.
            agenda.set_plan(at, None, None);
        }
        self.battle.note_may_plan(at);
        self.pending.stir();
        let new = &self.battle.roster[at];
        self.battle.order.note_spd(new);
        self.record(Event::StatsChanged { entity, stats: new.base_stats(), hp: new.hp });
        if has_statuses {
            let applied = |entity, status| Event::StatusApplied { entity, status };
            list_statuses(self.battle, &self.battle.roster[at], self.sink, applied);
        }
    }
}

/// # Setting a position up
impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// Gives an entity the spawn's name, stats, HP, statuses, controller and data. No hook runs, the start
    /// hook included. Only the sink learns of it, by [`Event::StatsChanged`] and the events of statuses.
    ///
    /// Its presence, its claims, its turn and its plan stay. So one that has fallen stays at 0 HP, with no
    /// statuses. If the host puts a player in or takes one out while players plan, that entity plans
    /// afresh.
    ///
    /// # Errors
    ///
    /// If the spawn is invalid, or has 0 HP for one who has not fallen. If the id is not in the battle, or
    /// this is inside a hook of its controller.
    pub fn replace(&mut self, entity: EntityId, spawn: Spawn<R>) -> Result<(), Invalid> {
        let wrong = |problem: &str| Invalid::Value { field: "entity", problem: problem.into() };
        let at = self.roster.find(entity).ok_or_else(|| wrong("is not in the battle"))?;
        let hp = spawn.check(self)?;
        if self.roster[at].awaits_controller() {
            return Err(wrong("cannot be replaced while a hook of its controller runs"));
        } else if self.roster[at].presence() != Presence::Fallen {
            Invalid::if_zero("hp", hp)?;
        }
        self.view.replace(at, spawn);
        Ok(())
    }
}

/// # Renumbering the round
impl<R: Rules> Scene<'_, R> {
    /// Gives the present round a later number. No hook runs, no duration counts down and no event says so.
    /// Turns that a schedule has booked move with it.
    ///
    /// It does nothing and returns `false` before round 1, and for a number that is earlier or past the
    /// last round.
    #[must_use = "there is no skipping before round 1, backwards or past the last round"]
    pub fn skip_to_round(&mut self, round: u32) -> bool {
        let battle = &mut *self.view.battle;
        if !(1..=round).contains(&battle.round()) || round > battle.settings.round_limit {
            return false;
        }
        let ticks = Battle::<R>::last_tick(round - battle.round());
        if let Some(agenda) = battle.agenda.get_mut() {
            agenda.skip(ticks);
        }
        battle.clock.round = round;
        true
    }
}
