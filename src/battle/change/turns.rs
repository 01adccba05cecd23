//! What a game can do to turns: grant an action, cut a turn short, set a cost, delay one or skip rounds.

use super::{Ctx, Scene};
use crate::{
    battle::{
        Event,
        rules::Rules,
        state::{EntityId, TurnPart},
    },
    limits::MAX_ACTIONS,
    ratio::Ratio,
};

/// # Its own turn
impl<R: Rules> Ctx<'_, R> {
    /// Gives this entity another action in this turn, for which a player is prompted again.
    ///
    /// It returns `false` if no more can come: outside its own turn, once that is over, cut short or
    /// lost to a stun, after [`end_battle`](Self::end_battle), and at the
    /// [limit](crate::limits::MAX_ACTIONS).
    #[must_use = "no action is granted outside the entity's turn or after its actions: write `_ =` if that is fine"]
    pub fn grant_action(&mut self) -> bool {
        let (id, has_turn) = (self.id(), self.me().keeps_turn);
        let Some(turn) = self.inner.battle.clock.turn.as_mut().filter(|turn| turn.entity == id)
        else {
            return false;
        };
        turn.allowed = turn.allowed.saturating_add(1);
        self.inner.pending.mark_turn_has_more();
        has_turn
            && self.inner.pending.declared_outcome().is_none()
            && turn.part == TurnPart::Acting
            && !turn.is_cut
            && turn.allowed <= MAX_ACTIONS
    }

    /// Sets what this entity's present action costs, whatever the
    /// [schedule](crate::schedule::Schedule::cost) says. In `turn_start` that is the turn's first
    /// action, and in `turn_end` its last.
    ///
    /// It does nothing and returns `false` outside this entity's turn, once it has fallen or left or its
    /// next wait has been set, and under the default rounds.
    #[must_use = "the default rounds have no costs, and nor has another entity's turn: write `_ =` if that is fine"]
    pub fn set_cost(&mut self, cost: Ratio) -> bool {
        self.turn_holder() == Some(self.at) && self.inner.battle.set_present_cost(Some(cost))
    }
}

/// # Anyone's turn
impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// Drops the actions that are left in the turn in progress, whoever's it is, and any that are
    /// granted later. An action that has begun finishes, and the turn's end still runs.
    ///
    /// What [`act`](crate::Controller::act) has just chosen is dropped too. Claims wait for a later
    /// action, and if one was announced, [`Event::IntentDelayed`] says so.
    pub fn cut_turn_short(&mut self) {
        if let Some(turn) = &mut self.inner.battle.clock.turn {
            turn.is_cut = true;
            self.inner.pending.mark_needs_resolving();
        }
    }

    /// Moves an entity's next turn `ticks` later, or if that is negative earlier, but not to before
    /// the next tick. If it has no turn booked, as in its own turn, its next wait changes.
    /// [`Event::Delayed`] reports any change.
    ///
    /// It does nothing and returns `false` if the entity is not up, and under the default rounds.
    #[must_use = "the default rounds have no delays: write `_ =` if that is fine"]
    pub fn delay(&mut self, entity: EntityId, ticks: i32) -> bool {
        let Some(at) = self.roster.find_up(entity) else { return false };
        let Some(ticks) = self.inner.battle.delay_turn(at, ticks) else { return false };
        if ticks != 0 {
            self.inner.report(at, || Event::Delayed { entity, ticks });
        }
        true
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
        let battle = &mut *self.inner.battle;
        if !(1..=round).contains(&battle.round()) || round > battle.settings.round_limit {
            return false;
        }
        battle.skip_time(round - battle.round());
        battle.clock.round = round;
        true
    }
}
