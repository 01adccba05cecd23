//! Striking and healing.

use super::Ctx;
use crate::{
    battle::{
        entity::Entity,
        event::{Event, Limit},
        id::EntityId,
        rules::Rules,
    },
    damage::{DamageEvent, HitKind, Strike},
    limits::MAX_FLURRY,
};

/// # Hits and healing
impl<R: Rules> Ctx<'_, R> {
    /// Strikes an entity: on either side, targetable or not. For a plain attack, pass
    /// [`atk`](Entity::atk).
    ///
    /// There is no hit if the target is not up, or if this entity has fallen or left since the
    /// hook began.
    pub fn strike(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<DamageEvent> {
        self.hit(target, HitKind::Strike, strike.into())
    }

    /// Like [`strike`](Self::strike), but marked as a counter. In reaction to a counter it does
    /// nothing, so two that counter everything do not trade blows for ever.
    pub fn counter(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<DamageEvent> {
        if self.call.answers_counter {
            None
        } else {
            self.hit(target, HitKind::Counter, strike.into())
        }
    }

    /// Strikes up to `times` times, stopping if either falls or at the
    /// [limit](crate::limits::MAX_FLURRY). Returns the HP that the target lost.
    pub fn strike_times(&mut self, target: EntityId, strike: impl Into<Strike>, times: u32) -> u32 {
        let strike = strike.into();
        let blows = (0..times.min(MAX_FLURRY)).map_while(|_| self.strike(target, strike));
        let lost = blows.map(|hit| hit.lost).sum();
        if times > MAX_FLURRY && self.goes_on() && self.roster.find_up(target).is_some() {
            self.scene.record(Event::LimitReached { limit: Limit::Blows });
        }
        lost
    }

    /// Strikes, in joining order, everyone up for whom `picks(me, other)` holds, and finishes even
    /// if this entity falls. Returns the HP that they lost.
    ///
    /// `ctx.strike_all(12, Entity::opposes)` hits the other side.
    pub fn strike_all(
        &mut self,
        strike: impl Into<Strike>,
        mut picks: impl FnMut(&Entity<R>, &Entity<R>) -> bool,
    ) -> u32 {
        let strike = strike.into();
        let mut lost = 0u32;
        if self.goes_on() {
            for at in 0..self.roster.all().len() {
                if self.roster[at].is_up() && picks(self.me(), &self.roster[at]) {
                    lost = lost.saturating_add(self.hit_at(at, HitKind::Strike, strike).lost);
                }
            }
        }
        lost
    }

    /// Deals damage with no attacker. Shields absorb it, but DEF does not and nothing reflects it.
    pub fn damage(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<DamageEvent> {
        Some(self.scene.damage(self.roster.find_up(target)?, strike.into(), false))
    }

    /// Like [`damage`](Self::damage), but it goes past shields.
    pub fn pierce(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<DamageEvent> {
        Some(self.scene.damage(self.roster.find_up(target)?, strike.into(), true))
    }

    /// Heals up to max HP, and returns the HP really gained. It does not raise the fallen.
    pub fn heal(&mut self, target: EntityId, amount: u32) -> u32 {
        self.roster.find_up(target).map_or(0, |at| self.scene.heal(at, amount))
    }

    fn hit(&mut self, target: EntityId, kind: HitKind, strike: Strike) -> Option<DamageEvent> {
        let at = self.roster.find_up(target).filter(|_| self.goes_on())?;
        Some(self.hit_at(at, kind, strike))
    }

    fn hit_at(&mut self, at: usize, kind: HitKind, strike: Strike) -> DamageEvent {
        self.scene.strike(self.me, at, kind, strike)
    }
}
