//! Applying and removing statuses.

use super::Ctx;
use crate::{
    battle::{
        id::EntityId,
        rules::{Has, Rules},
    },
    effects::{
        duration::Lasts,
        status::{Status, StatusInfo},
        upkeep::Upkeep,
    },
};

/// # Statuses
impl<R: Rules> Ctx<'_, R> {
    /// Applies a status, and returns whether it took. If it is held, [`Status::merge`] decides.
    #[inline]
    pub fn apply<X: Status>(
        &mut self,
        target: EntityId,
        _status: X,
        state: X::State,
        lasts: Lasts,
    ) -> bool
    where
        R: Has<X>,
    {
        let key = <R as Has<X>>::KEY;
        let Some(at) = self.roster.find_up(target) else { return false };
        let took = key.apply(&mut self.scene.battle.roster[at].effects, state, lasts);
        if took {
            self.scene.statuses_applied(at, key.bit);
        }
        took
    }

    /// Applies a status to this entity.
    #[inline]
    pub fn gain<X: Status>(&mut self, status: X, state: X::State, lasts: Lasts) -> bool
    where
        R: Has<X>,
    {
        self.apply(self.id(), status, state, lasts)
    }

    /// Removes a status, and returns the state that it had.
    pub fn remove<X: Status>(&mut self, target: EntityId, status: X) -> Option<X::State>
    where
        R: Has<X>,
    {
        let at = self.roster.find_up(target)?;
        let state = self.roster[at].status(status);
        self.scene.release(at, <R as Has<X>>::KEY.bit);
        state
    }

    /// Removes each status that `matches` picks, by polarity or by name, and returns how many.
    pub fn dispel(&mut self, target: EntityId, matches: impl FnMut(&StatusInfo) -> bool) -> u32 {
        self.roster
            .find_up(target)
            .map_or(0, |at| self.scene.release(at, self.roster[at].effects.picked(matches)))
    }
}
