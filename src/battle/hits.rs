//! Changes of HP.

use super::{
    arena::Alarms, entity::Presence, event::Event, rules::Rules, scene::Scene, sink::Sink,
    step::Reaction,
};
use crate::{
    damage::{DamageEvent, HitKind, Strike},
    effects::status::Tick,
};

impl<R: Rules, K: Sink<R>> Scene<'_, R, K> {
    /// A full hit on a target that is up.
    pub fn strike(&mut self, from: usize, at: usize, kind: HitKind, strike: Strike) -> DamageEvent {
        let (damage, alarms) = self.arena().strike(from, at, kind, strike);
        self.after_hit(from, at, alarms);
        damage
    }

    /// Only once the reflected hit has landed does anyone fall, the defender first.
    #[inline(always)]
    pub(super) fn after_hit(&mut self, from: usize, at: usize, alarms: Alarms) {
        if alarms.target {
            self.after_loss(at);
        }
        if alarms.attacker {
            self.after_loss(from);
        }
    }

    /// Damage with no attacker, on a target that is up.
    pub fn damage(&mut self, at: usize, strike: Strike, pierces: bool) -> DamageEvent {
        let (damage, alarmed) = self.arena().wound(None, at, strike, pierces);
        if alarmed {
            self.after_loss(at);
        }
        damage
    }

    /// Follows up a loss of HP that reached the entity's alarm.
    #[inline]
    fn after_loss(&mut self, at: usize) {
        if self.battle.roster[at].hp == 0 {
            self.depart(at, Presence::Fallen);
        } else {
            self.check_threshold(at);
        }
    }

    #[inline]
    pub fn check_threshold(&mut self, at: usize) {
        if self.battle.roster[at].has_crossed() {
            self.step.enqueue(at, Reaction::Threshold);
        }
    }

    /// Heals an entity that is up, and returns the HP really gained.
    pub fn heal(&mut self, at: usize, amount: u32) -> u32 {
        let target = &mut self.battle.roster[at];
        let (entity, amount) = (target.id, amount.min(target.stats.max_hp - target.hp));
        if amount != 0 {
            target.hp += amount;
            self.emit(at, || Event::Healed { entity, amount });
        }
        amount
    }

    pub fn tick(&mut self, at: usize, tick: Tick) {
        match tick {
            Tick::Damage(strike) => _ = self.damage(at, strike, false),
            Tick::Pierce(strike) => _ = self.damage(at, strike, true),
            Tick::Heal(amount) => _ = self.heal(at, amount),
        }
    }
}
