//! Who acts next, and after that.

use core::{cmp::Reverse, iter};

use smallvec::SmallVec;

use super::{When, agenda::TurnCost};
use crate::{
    battle::{
        rules::Rules,
        state::{Battle, Entity, INLINE, Maybe, Ruling},
    },
    chance::{Dice, Luck},
    ratio::Ratio,
};

/// A schedule may never book another turn, and the last round may be billions away.
const MAX_EMPTY_ROUNDS: u32 = 1_024;

impl<R: Rules> Battle<R> {
    /// Those who have a turn to come in this round, in order. That is fixed after the directors'
    /// [`round_start`](crate::Director::round_start).
    ///
    /// Under a [schedule](crate::schedule) it lists the turns that are booked, so each entity once
    /// at most. Plans change the order only when the round's last is given.
    pub fn waiting(&self) -> impl Iterator<Item = &Entity<R>> {
        let mut booked = SmallVec::<[usize; INLINE]>::new();
        if let (Some(agenda), Some(last)) = (self.agenda.get(), self.end_of_round()) {
            let picked = self.picked();
            booked.extend(agenda.due_by(0, last));
            booked.sort_unstable_by_key(|&at| (Some(at) != picked, agenda.queue().booking(at), at));
        }
        self.order.waiting(&self.roster).chain(booked.into_iter().map(|at| &self.roster[at]))
    }

    /// Who has the next turn to begin, in this round or a later one, as things stand. It is the first
    /// of a [forecast](Self::forecast) at a cost of 100%.
    pub fn next_to_act(&self) -> Option<&Entity<R>> {
        if Self::SCHEDULED {
            return self
                .first_in_round()
                .map(|at| &self.roster[at])
                .or_else(|| Some(self.forecast(Ratio::ONE).next()?.1));
        }
        self.order.waiting(&self.roster).next().or_else(|| {
            let goes_on =
                self.outcome().is_none() && self.ordered_rounds() < self.settings.round_limit;
            let living = self.entities().filter(|entity| goes_on && entity.is_up());
            living.min_by_key(|entity| Reverse(entity.spd()))
        })
    }

    /// Who has the next turn under a schedule, if that is in this round and no newcomer waits to be
    /// booked. A forecast would find the same, but it copies the battle.
    fn first_in_round(&self) -> Option<usize> {
        let agenda = self
            .agenda
            .get()
            .filter(|agenda| agenda.arrivals.is_empty() && !self.clock.is_opening)?;
        let first = self.first_due();
        let Some(at) = self.unbooked_actor() else { return first };
        let cost = TurnCost { present: Some(Ratio::ONE), ..agenda.cost }.total();
        let due = self.ask_due(at, When::TurnEnded { cost, tick: agenda.now });
        let own = due
            .map(|due| (agenda.would_book(at, due.wait, due.priority, self.roster[at].spd()), at));
        let other = first.and_then(|at| Some((agenda.queue().booking(at)?, at)));
        let (booking, at) = own.into_iter().chain(other).min()?;
        (booking <= self.end_of_round()?).then_some(at)
    }

    /// The turns that have yet to begin, each with its [tick](Self::tick), for a turn bar. It goes on
    /// to the last round, so [`take`](Iterator::take) as many as you need.
    ///
    /// `cost` is that of the present action, to which the turn's earlier ones are added. At a prompt
    /// under [`Plans::EachTurn`](crate::schedule::Plans::EachTurn), the turn being planned is listed
    /// first and has that cost. Every later turn costs 100%, SPD stays as it is, no one comes or
    /// goes, and nothing is drawn.
    ///
    /// Under a [schedule](crate::schedule) it works on a clone of the battle, and gives up after
    /// 1,024 rounds in a row without a turn.
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// let hero = Spawn::new("Hero", Stats::new(60, 9, 4, 12));
    /// let battle = Setup::new(Stock, [hero], [reflect_miniboss()]).start()?;
    /// let turns: Vec<_> = battle.forecast(Ratio::ONE).map(|(tick, who)| (tick, who.name())).collect();
    /// assert_eq!(turns[..3], [(1, "Hero"), (1, "Mirror Shade"), (2, "Hero")]);
    /// # Ok::<(), SetupError>(())
    /// ```
    pub fn forecast(&self, cost: Ratio) -> impl Iterator<Item = (u64, &Entity<R>)> {
        let is_open = self.outcome().is_none();
        let may_ask = Self::SCHEDULED && !self.rulings.is_in(Ruling::Due);
        let rounds = (is_open && !Self::SCHEDULED).then(|| self.forecast_rounds());
        let booked = (is_open && may_ask).then(|| self.forecast_bookings(cost));
        rounds.into_iter().flatten().chain(booked.into_iter().flatten())
    }

    /// The rounds whose order has been fixed.
    fn ordered_rounds(&self) -> u32 {
        self.round() - u32::from(self.clock.is_opening)
    }

    fn forecast_rounds(&self) -> impl Iterator<Item = (u64, &Entity<R>)> {
        let living = self.entities().filter(|entity| entity.is_up());
        let mut order: SmallVec<[_; INLINE]> = living.collect();
        order.sort_unstable_by_key(|entity| (Reverse(entity.spd()), entity.id()));
        // In the middle of a step no one may be up, and the rounds would all be empty.
        let last = if order.is_empty() { 0 } else { self.settings.round_limit };
        let later = (u64::from(self.ordered_rounds()) + 1..=last.into())
            .flat_map(move |round| iter::repeat(round).zip(order.clone()));
        iter::repeat(self.tick()).zip(self.order.waiting(&self.roster)).chain(later)
    }

    fn forecast_bookings(&self, cost: Ratio) -> impl Iterator<Item = (u64, &Entity<R>)> {
        let mut copy = self.copy();
        copy.dice = Dice::new(Luck::Low);
        copy.book_arrivals();
        if self.clock.is_opening {
            copy.book_round();
        }
        if self.clock.turn.is_some() || self.picked().is_some() {
            copy.set_present_cost(Some(cost));
        }
        iter::from_fn(move || copy.skip_turn().map(|at| (copy.tick(), &self.roster[at])))
    }

    /// Ends any turn in progress, and begins the next with no hook, action or event.
    fn skip_turn(&mut self) -> Option<usize> {
        self.dice.end_turn();
        if self.clock.turn.is_some() {
            self.end_booked_turn();
        }
        for _ in 0..=MAX_EMPTY_ROUNDS {
            if let Some(at) = self.first_due() {
                self.begin_booked_turn(at);
                self.clock.begin_turn(self.roster[at].id());
                return Some(at);
            } else if self.round() == self.settings.round_limit {
                break;
            }
            self.run_out_round();
            self.clock.round += 1;
            self.book_round();
        }
        None
    }
}
