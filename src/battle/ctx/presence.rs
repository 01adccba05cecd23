//! Bringing entities in and sending them away.

use super::Ctx;
use crate::battle::{
    controller::Invalid, entity::Presence, event::Event, id::EntityId, rules::Rules, spawn::Spawn,
};

/// Why an add did not join.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SummonError {
    /// The battle is at its [limit](crate::limits::MAX_LIVING).
    #[error("the battle has no room for another entity")]
    Full,
    /// A figure of the spawn is wrong. An add cannot join fallen.
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

/// # Coming and going
impl<R: Rules> Ctx<'_, R> {
    /// Brings an add to this entity's side. It starts as a reaction, and first acts next round.
    ///
    /// # Errors
    ///
    /// If the spawn is invalid or the battle is full.
    #[inline]
    pub fn summon(&mut self, spawn: Spawn<R>) -> Result<EntityId, SummonError> {
        spawn.check_as_add(self)?;
        self.scene.summon(self.me, spawn).ok_or(SummonError::Full)
    }

    /// Raises a fallen entity with `hp`, kept within 1 and its max, and returns whether it rose.
    /// It acts from the next round, without its old statuses and claims.
    pub fn revive(&mut self, entity: EntityId, hp: u32) -> bool {
        let fallen = self
            .roster
            .find_present(entity)
            .filter(|&at| self.roster[at].presence == Presence::Fallen);
        fallen.is_some_and(|at| self.scene.revive(at, hp))
    }

    /// Takes an entity out of the battle without a fall, and returns whether it was up.
    pub fn dismiss(&mut self, entity: EntityId) -> bool {
        self.send_away(entity, Presence::Dismissed)
    }

    /// Makes an entity flee, even where the action is forbidden, and returns whether it was up.
    pub fn flee(&mut self, entity: EntityId) -> bool {
        self.send_away(entity, Presence::Fled)
    }

    fn send_away(&mut self, entity: EntityId, presence: Presence) -> bool {
        self.roster.find_up(entity).map(|at| self.scene.depart(at, presence)).is_some()
    }

    /// Sets whether opponents can pick an entity as a target. It holds through a fall.
    pub fn set_targetable(&mut self, entity: EntityId, targetable: bool) {
        let changes =
            self.roster.find_present(entity).filter(|&at| self.roster[at].targetable != targetable);
        let Some(at) = changes else { return };
        self.scene.battle.roster.set_targetable(at, targetable);
        self.scene.step.unsettled = true;
        self.scene.record(Event::TargetableChanged { entity, targetable });
    }
}
