//! Booking turns as the schedule says, and what actions cost.
//!
//! Booking reports nothing and calls no hook, so a forecast does the same on a copy. Under the
//! default rounds, all of this does nothing.

use core::mem;

use super::{Booking, Entry, Planner, Schedule, When, agenda::TurnCost};
use crate::{
    battle::{
        Event,
        change::Ctx,
        rules::Rules,
        state::{Action, Battle, EntityId, Maybe, Turn, TurnPart},
    },
    ratio::Ratio,
};

/// Booking.
impl<R: Rules> Battle<R> {
    #[inline(always)]
    fn book(&mut self, at: usize, when: When<R>) {
        if Self::SCHEDULED
            && let Some(due) = self.ask_due(at, when)
            && let Some(agenda) = self.agenda.get_mut()
        {
            let priority = due.priority.saturating_add_unsigned(self.dice.roll(due.roll));
            agenda.book(at, due.wait, priority, self.roster[at].spd());
        }
    }

    /// Books those who came in this step, or after the start hooks everyone, in joining order.
    #[inline]
    pub(crate) fn book_arrivals(&mut self) {
        let Some(agenda) = self.agenda.get_mut() else { return };
        if !agenda.is_open {
            agenda.fit(&self.roster);
            agenda.arrivals.clear();
            self.for_living(|battle, at| battle.book(at, When::Entered));
            if let Some(agenda) = self.agenda.get_mut() {
                agenda.is_open = true;
            }
        } else if !agenda.arrivals.is_empty() {
            let mut arrivals = mem::take(&mut agenda.arrivals);
            arrivals.sort_unstable();
            arrivals.dedup();
            arrivals.retain(|&mut at| self.roster[at].is_up());
            arrivals.into_iter().for_each(|at| self.book(at, When::Entered));
        }
    }

    /// Moves time on to the end of the round, in which no turn is left.
    #[inline]
    pub(crate) fn run_out_round(&mut self) {
        if let Some(agenda) = self.agenda.get_mut() {
            agenda.now = Self::last_tick(self.clock.round);
        }
    }

    /// Books for the round that has just begun, and drops the plans that are left from the last.
    #[inline]
    pub(crate) fn book_round(&mut self) {
        self.for_living(|battle, at| {
            battle.drop_plan(at);
            battle.book(at, When::Round(battle.round()));
        });
    }

    /// Books again for those who have a plan and are due by `last`, and notes who has missed the chance.
    pub(crate) fn book_plans(&mut self, last: Booking) {
        let (mut from, mut has_players) = (0, None);
        while let Some(agenda) = self.agenda.get()
            && let Some(at) = agenda.queue().next(from, last)
        {
            let Entry { plan, planned_by, .. } = agenda.entry(at);
            if let Some(plan) = plan {
                self.book(at, When::Planned(plan));
            } else if planned_by != Some(Planner::Controller) && self.roster[at].has_controller() {
                let rivals = self.roster[at].side().opposite();
                let is_missed =
                    has_players.get_or_insert_with(|| self.sides_with_players())[rivals as usize];
                if let Some(agenda) = self.agenda.get_mut() {
                    agenda.set_missed_plan(at, is_missed);
                }
            }
            from = at + 1;
        }
    }

    /// Gives the entity `at` the turn that it has booked.
    #[inline]
    pub(crate) fn begin_booked_turn(&mut self, at: usize) {
        if let Some(agenda) = self.agenda.get_mut() {
            agenda.begin_turn(at);
            self.roster[at].seat.take();
        }
    }

    /// Whose turn it is, unless it has gone meanwhile or its next is already booked.
    #[inline(always)]
    pub(crate) fn unbooked_actor(&self) -> Option<usize> {
        let turn = self.clock.turn.filter(|turn| turn.part != TurnPart::Booked)?;
        self.roster.locate(turn.entity).filter(|(_, actor)| actor.seat.in_order()).map(|(at, _)| at)
    }

    /// Closes the turn in progress and books its entity's next, unless it has gone meanwhile.
    #[inline(always)]
    pub(crate) fn end_booked_turn(&mut self) {
        let Some(agenda) = self.agenda.get_mut() else { return };
        let (cost, tick) = (mem::take(&mut agenda.cost).total(), agenda.now);
        let actor = self.unbooked_actor();
        self.clock.turn = None;
        if let Some(at) = actor {
            self.drop_plan(at);
            self.book(at, When::TurnEnded { cost, tick });
        }
    }

    /// Books the next turn before durations count down, so that a status of one turn bears on one wait.
    #[inline]
    pub(crate) fn book_before_countdown(&mut self) {
        if self.agenda.get().is_some_and(|agenda| !agenda.has_old_waits)
            && let Some(turn) = self.clock.turn
        {
            self.end_booked_turn();
            self.clock.turn = Some(Turn { part: TurnPart::Booked, ..turn });
        }
    }

    #[inline]
    pub(crate) fn note_may_plan(&mut self, at: usize) {
        if let Some(agenda) = self.agenda.get_mut().filter(|_| Self::PLANS_TURNS) {
            agenda.note_may_plan(at, &self.roster[at]);
        }
    }

    #[inline]
    fn drop_plan(&mut self, at: usize) {
        if let Some(agenda) = self.agenda.get_mut().filter(|_| Self::PLANS) {
            agenda.set_plan(at, None, None);
            agenda.set_missed_plan(at, false);
        }
    }

    #[inline]
    pub(crate) fn for_living(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        let mut from = 0;
        while let Some(at) = self.roster.next_up(from) {
            visit(self, at);
            from = at + 1;
        }
    }
}

/// Costs.
impl<R: Rules> Battle<R> {
    /// Asks the schedule what the action about to be performed costs, unless a hook has said.
    #[inline(always)]
    pub(crate) fn charge(&mut self, at: usize, action: Action<R>) {
        if self.agenda.get().is_some_and(|agenda| agenda.cost.present.is_none()) {
            self.set_present_cost(Some(R::Schedule::cost(&self.roster[at], action, self)));
        }
    }

    /// Adds the present action to the turn's cost, as another begins.
    #[inline]
    pub(crate) fn close_cost(&mut self) {
        if let Some(agenda) = self.agenda.get_mut() {
            agenda.cost = TurnCost { earlier: agenda.cost.total(), present: None };
        }
    }

    /// Returns whether there are costs.
    #[inline]
    pub(crate) fn set_present_cost(&mut self, cost: Option<Ratio>) -> bool {
        self.agenda.get_mut().map(|agenda| agenda.cost.present = cost).is_some()
    }
}

/// # Costs
impl<R: Rules> Ctx<'_, R> {
    /// Sets what this entity's present action costs, whatever the [schedule](Schedule::cost) says.
    /// In `turn_start` that is the turn's first action, and in `turn_end` its last.
    ///
    /// It does nothing and returns `false` outside this entity's turn, once it has fallen or left or its
    /// next wait has been set, and under the default rounds.
    #[must_use = "the default rounds have no costs, and nor has another entity's turn: write `_ =` if that is fine"]
    pub fn set_cost(&mut self, cost: Ratio) -> bool {
        self.unbooked_actor() == Some(self.at) && self.view.battle.set_present_cost(Some(cost))
    }
}

/// # Delays
impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// Moves an entity's next turn `ticks` later, or if that is negative earlier, but not to before
    /// the next tick. If it has no turn booked, as in its own turn, its next wait changes.
    /// [`Event::Delayed`] reports any change.
    ///
    /// It does nothing and returns `false` if the entity is not up, and under the default rounds.
    #[must_use = "the default rounds have no delays: write `_ =` if that is fine"]
    pub fn delay(&mut self, entity: EntityId, ticks: i32) -> bool {
        let Some(at) = self.roster.find_up(entity) else { return false };
        let Some(agenda) = self.view.battle.agenda.get_mut() else { return false };
        let ticks = agenda.delay(at, ticks);
        if ticks != 0 {
            self.view.report(at, || Event::Delayed { entity, ticks });
        }
        true
    }
}
