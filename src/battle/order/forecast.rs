//! Who is next under a schedule: now, and after turns that have yet to be played.

use core::iter;

use super::{Agenda, TurnOrder, When, booking::TurnCost, queue::Booking};
use crate::{
    battle::{
        rules::Rules,
        state::{Battle, Entity},
    },
    chance::{Dice, Luck},
    ratio::Ratio,
};

/// A forecast gives up after this many rounds without a turn. A schedule may never book another, and the
/// last round may be billions away.
const MAX_EMPTY_ROUNDS: u32 = 1_024;

impl<R: Rules<__Order = Agenda<R>>> Battle<R> {
    /// Who has the next turn that is booked in this round.
    #[inline]
    pub(super) fn first_due(&self) -> Option<usize> {
        self.picked().or_else(|| self.order.queue.first(self.last_booking_of_round()?.tick()))
    }

    /// Whom a player has sent before its ties, or is first prompted for.
    pub(super) fn picked(&self) -> Option<usize> {
        let id = self.order.planner.filter(|_| Self::PLANS_TURNS)?;
        // The host or an answer may have just sent it away.
        self.roster.find(id).filter(|&at| self.order.queue.booking(at).is_some())
    }

    /// Who has the next turn, if that is in this round and no newcomer waits to be booked. A forecast would
    /// find the same, but it copies the battle.
    pub(super) fn first_in_round(&self) -> Option<usize> {
        let Agenda { queue, cost, now, arrivals, .. } = &self.order;
        if !arrivals.is_empty() || self.clock.is_starting_round {
            return None;
        }
        let first = self.first_due();
        let Some(at) = self.turn_holder() else { return first };
        let cost = TurnCost { present: Some(Ratio::ONE), ..*cost }.total();
        let own = self.ask_due(at, When::TurnEnded { cost, tick: *now }).map(|due| {
            let tick =
                self.order.start_of_wait().after(due.wait, queue.booking(at), &mut queue.entry(at));
            (Booking::new(tick, due.priority, self.roster[at].spd()), at)
        });
        let other = first.and_then(|at| Some((queue.booking(at)?, at)));
        let (booking, at) = own.into_iter().chain(other).min()?;
        (booking <= self.last_booking_of_round()?).then_some(at)
    }

    /// Plays the order alone, on a copy of the battle.
    pub(super) fn forecast_bookings(&self, cost: Ratio) -> impl Iterator<Item = (u64, &Entity<R>)> {
        let mut copy = self.copy();
        copy.dice = Dice::new(Luck::Low);
        Agenda::place_arrivals(&mut copy);
        if self.clock.is_starting_round {
            Agenda::start_round(&mut copy);
        }
        if self.clock.turn.is_some() || self.picked().is_some() {
            copy.order.cost.present = Some(cost);
        }
        iter::from_fn(move || copy.skip_turn().map(|at| (copy.tick(), &self.roster[at])))
    }

    /// Ends any turn in progress, and begins the next with no hook, action or event.
    fn skip_turn(&mut self) -> Option<usize> {
        self.dice.end_turn();
        if self.clock.turn.is_some() {
            Agenda::end_turn(self);
        }
        for _ in 0..=MAX_EMPTY_ROUNDS {
            if let Some(at) = self.first_due() {
                Agenda::begin_turn(self, at);
                self.clock.begin_turn(self.roster[at].id());
                return Some(at);
            } else if self.round() == self.settings.round_limit {
                break;
            }
            Agenda::end_round(self);
            self.clock.round += 1;
            Agenda::start_round(self);
        }
        None
    }
}
