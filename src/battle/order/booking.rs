//! When a turn is under a schedule: asking the schedule, what actions cost, and delays.
//!
//! `book` is forced inline, so that the schedule's match on why it is asked folds away.

use core::mem;

use super::{
    Agenda, Due, Schedule, TurnOrder, When, agenda::Entry, plans::Unasked, queue::Booking,
    schedule::Wait,
};
use crate::{
    battle::{
        rules::Rules,
        state::{Action, Battle, Ruling},
    },
    hint::rare,
    ratio::Ratio,
};

impl<R: Rules> Battle<R> {
    pub(crate) const TICKS_IN_A_ROUND: u64 =
        if R::Schedule::TICKS == 0 { 1 } else { R::Schedule::TICKS as u64 };

    pub(crate) fn last_tick(round: u32) -> u64 {
        Self::TICKS_IN_A_ROUND * u64::from(round)
    }

    /// The last booking that this round can have. Round 0 has no turns.
    pub(super) fn last_booking_of_round(&self) -> Option<Booking> {
        (self.round() > 0).then(|| Booking::end_of(Self::last_tick(self.round())))
    }

    #[inline]
    pub(super) fn ask_due(&self, at: usize, when: When<R>) -> Option<Due> {
        self.rulings.ask(Ruling::Due, || R::Schedule::due(&self.roster[at], when, self))?
    }

    /// Asks the schedule when an entity is due, and books that in place of any turn that it had.
    #[inline(always)]
    pub(super) fn book(&mut self, at: usize, when: When<R>) {
        if let Some(due) = self.ask_due(at, when)
            && let Some(agenda) = self.order.agenda_mut()
        {
            let priority = due.priority.saturating_add_unsigned(self.dice.roll(due.roll));
            let (start, spd) = (agenda.start_of_wait(), self.roster[at].spd());
            agenda.queue.update(
                at,
                #[inline(always)]
                |old, entry| Some(Booking::new(start.after(due.wait, old, entry), priority, spd)),
            );
        }
    }

    /// Leaves nothing of a replaced entity's SPD in its booking but the tick, or a view would tell it.
    pub(crate) fn forget_old_spd(&mut self, at: usize) {
        let spd = self.roster[at].spd();
        if let Some(agenda) = self.order.agenda_mut().filter(|agenda| at < agenda.queue.len()) {
            agenda.unasked = Unasked::UNKNOWN;
            agenda.queue.update(at, |old, entry| {
                entry.carry = 0;
                old.map(|old| Booking::new(old.tick(), old.priority(), spd))
            });
        }
    }
}

/// What a wait is counted from: the part of the agenda that is read while its queue is being changed.
#[derive(Clone, Copy)]
pub(super) struct StartOfWait {
    now: u64,
    is_open: bool,
    carries: bool,
}

impl<R: Rules> Agenda<R> {
    #[inline]
    pub(super) fn start_of_wait(&self) -> StartOfWait {
        StartOfWait { now: self.now, is_open: self.is_open, carries: !self.has_old_waits }
    }
}

impl StartOfWait {
    /// The tick on which `wait` ends for an entity that had the booking `old`. It uses up the carry and the
    /// delay that `entry` kept for that wait.
    #[inline]
    pub fn after<R: Rules>(self, wait: Wait, old: Option<Booking>, entry: &mut Entry<R>) -> u64 {
        let (ticks, carry) = wait.ticks(entry.carry);
        entry.carry = if self.carries { carry } else { 0 };
        // Rounds and their ticks are 32 bits each, which leaves room for a wait.
        let tick = self.now + u64::from(ticks.max(self.is_open.into()));
        if let Some(delayed) = old.filter(|_| entry.is_delayed) {
            rare();
            tick.max(delayed.tick())
        } else if entry.shift != 0 {
            rare();
            entry.is_delayed = entry.shift > 0;
            shifted(tick, mem::take(&mut entry.shift), self.now)
        } else {
            tick
        }
    }
}

/// Hastening stops at the tick after `now`, so that time always moves on.
#[inline]
fn shifted(tick: u64, by: i64, now: u64) -> u64 {
    tick.saturating_add_signed(by).max(tick.min(now + 1)).min(Booking::LAST_TICK)
}

/// Moving turns. Under the default rounds these do nothing.
impl<R: Rules> Battle<R> {
    /// Moves an entity's booking, or else its next. Returns by how many ticks, if there are ticks.
    pub(crate) fn delay_turn(&mut self, at: usize, mut ticks: i32) -> Option<i32> {
        let agenda = self.order.agenda_mut()?;
        agenda.queue.update(at, |old, entry| {
            let Some(old) = old else {
                entry.shift = entry.shift.saturating_add(ticks.into());
                return None;
            };
            let tick = shifted(old.tick(), ticks.into(), agenda.now);
            entry.is_delayed |= ticks > 0;
            ticks = tick.wrapping_sub(old.tick()) as i32;
            Some(old.moved_to(tick))
        });
        Some(ticks)
    }

    /// Moves the time on by some rounds, and every booking with it.
    pub(crate) fn skip_time(&mut self, rounds: u32) {
        let (Some(agenda), ticks) = (self.order.agenda_mut(), Self::last_tick(rounds)) else {
            return;
        };
        (agenda.now, agenda.unasked) = (agenda.now + ticks, Unasked::UNKNOWN);
        for at in 0..agenda.queue.len() {
            agenda.queue.update(at, |old, _| {
                Some(old?.moved_to(old?.tick().saturating_add(ticks).min(Booking::LAST_TICK)))
            });
        }
    }
}

/// What the turn in progress costs so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TurnCost {
    /// The actions before the present one.
    pub earlier: Ratio,
    /// `None` until the game has said.
    pub present: Option<Ratio>,
}

impl TurnCost {
    #[inline]
    pub fn total(self) -> Ratio {
        let present = self.present.unwrap_or(Ratio::ONE).basis_points();
        Ratio::from_basis_points(self.earlier.basis_points().saturating_add(present))
    }
}

/// Costs. The default rounds have none.
impl<R: Rules> Battle<R> {
    /// Asks the schedule what the action about to be performed costs, unless a hook has said.
    #[inline]
    pub(crate) fn charge(&mut self, at: usize, action: Action<R>) {
        if self.order.agenda().is_some_and(|agenda| agenda.cost.present.is_none()) {
            self.set_present_cost(Some(R::Schedule::cost(&self.roster[at], action, self)));
        }
    }

    /// Adds the present action to the turn's cost, as another begins.
    pub(crate) fn close_cost(&mut self) {
        if let Some(agenda) = self.order.agenda_mut() {
            agenda.cost = TurnCost { earlier: agenda.cost.total(), present: None };
        }
    }

    /// Returns whether there are costs.
    pub(crate) fn set_present_cost(&mut self, cost: Option<Ratio>) -> bool {
        self.order.agenda_mut().map(|agenda| agenda.cost.present = cost).is_some()
    }
}
