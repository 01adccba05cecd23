//! Who has the next turn.
//!
//! There are two orders behind one trait. [`Rounds`] is the default: everyone acts once a round, by SPD.
//! [`Agenda`] keeps the turns that a game's [`Schedule`] books, with their costs and plans. Written as a
//! `Schedule`, the default rounds would be half as fast, and their battles' checksums would change.

mod agenda;
mod booking;
mod forecast;
mod plans;
mod queue;
mod rounds;
mod schedule;

use core::fmt::Debug;

pub(crate) use self::plans::{PlanSearch, Planner};
pub use self::{
    agenda::Agenda,
    rounds::Rounds,
    schedule::{Due, NoSchedule, Plans, Schedule, When},
};
#[cfg(feature = "serde")]
pub(crate) use self::{agenda::Entry, booking::TurnCost, queue::Booking};
#[cfg(feature = "serde")]
use crate::battle::state::EntityId;
use crate::{
    battle::{
        rules::Rules,
        state::{Battle, Entity, TurnPart},
    },
    ratio::Ratio,
};

/// An order of turns, as `Battle::order` holds it. The engine tells it what happens, and asks who is next.
///
/// Nothing here reports an event or calls a hook. Most functions take the whole battle, since a schedule
/// may read all of it, and `at` is an index in its roster.
#[doc(hidden)]
pub trait TurnOrder<R: Rules>: Debug + Default {
    const IS_AGENDA: bool = false;

    /// For what only a schedule has: ticks, costs, delays and plans. Outside this folder, only saves use it.
    fn agenda(&self) -> Option<&Agenda<R>> {
        None
    }

    fn agenda_mut(&mut self) -> Option<&mut Agenda<R>> {
        None
    }

    /// Hooks are about to run on a battle that has not started, or that has ended.
    #[inline]
    fn open(_: &mut Battle<R>) {}

    /// An entity has joined, risen or come back from reserve.
    fn arrive(battle: &mut Battle<R>, at: usize);

    /// An entity is no longer up.
    fn depart(battle: &mut Battle<R>, at: usize);

    /// An entity's stats or statuses have changed, and perhaps its SPD with them.
    fn spd_changed(&mut self, _: &Entity<R>) {}

    /// A step has ended in which someone may have arrived.
    #[inline]
    fn place_arrivals(_: &mut Battle<R>) {}

    /// Drops forgotten adds from the roster, and follows the rest to their new indices.
    fn sweep(battle: &mut Battle<R>);

    /// A round has begun, and the directors have had their say.
    fn start_round(battle: &mut Battle<R>);

    /// Whose turn is next in this round, if any is left. The caller skips one who has lost it.
    fn next(battle: &mut Battle<R>) -> Option<usize>;

    /// The turn that `next` named begins.
    fn begin_turn(_: &mut Battle<R>, _at: usize) {}

    /// The turn's durations are about to count down.
    #[inline]
    fn before_countdown(_: &mut Battle<R>) {}

    /// The turn is over.
    #[inline]
    fn end_turn(_: &mut Battle<R>) {}

    /// The round has no turn left.
    #[inline]
    fn end_round(_: &mut Battle<R>) {}

    /// The battle is over, and no turn is to come.
    fn end(&mut self);

    /// [`Battle::waiting`].
    fn waiting(battle: &Battle<R>) -> impl Iterator<Item = &Entity<R>> + Clone;

    /// [`Battle::next_to_act`].
    fn next_to_act(battle: &Battle<R>) -> Option<&Entity<R>>;

    /// [`Battle::forecast`].
    fn forecast(battle: &Battle<R>, cost: Ratio) -> impl Iterator<Item = (u64, &Entity<R>)>;

    /// Those whom a save lists as waiting, for `resume`.
    #[cfg(feature = "serde")]
    fn to_resume(battle: &Battle<R>) -> impl Iterator<Item = &Entity<R>> + Clone {
        Self::waiting(battle)
    }

    /// Takes up a saved round, in which `waiting` have turns to come. The error is the rule that they break.
    #[cfg(feature = "serde")]
    fn resume(battle: &mut Battle<R>, waiting: &[EntityId]) -> Result<(), &'static str>;

    /// Becomes a copy of `source`, in the memory that it has.
    fn copy_from(&mut self, source: &Self);

    /// Panics if a cache disagrees with what it follows from.
    fn audit(battle: &Battle<R>);
}

impl<R: Rules> Battle<R> {
    // Behind a test of one of these, a game does not even compile what it does not use.
    pub(crate) const SCHEDULED: bool = R::__Order::IS_AGENDA;
    pub(crate) const PLANS_ROUNDS: bool = matches!(R::Schedule::PLANS, Plans::EachRound);
    pub(crate) const PLANS_TURNS: bool = matches!(R::Schedule::PLANS, Plans::EachTurn);
    pub(crate) const PLANS: bool = Self::PLANS_ROUNDS || Self::PLANS_TURNS;

    /// The present tick: that of the turn in progress or just ended. As a round starts, and while it
    /// is planned, it is the last tick of the round before. Under the default rounds it is the round.
    pub fn tick(&self) -> u64 {
        self.order.agenda().map_or(self.round().into(), |agenda| agenda.now)
    }

    /// Those who have a turn to come in this round, in order. That is fixed after the directors'
    /// [`round_start`](crate::Director::round_start).
    ///
    /// Under a [schedule](crate::schedule) it lists the turns that are booked, so each entity once
    /// at most. Plans change the order only when the round's last is given.
    pub fn waiting(&self) -> impl Iterator<Item = &Entity<R>> {
        R::__Order::waiting(self)
    }

    /// Who has the next turn to begin, in this round or a later one, as things stand. It is the first
    /// of a [forecast](Self::forecast) at a cost of 100%.
    pub fn next_to_act(&self) -> Option<&Entity<R>> {
        R::__Order::next_to_act(self)
    }

    /// The turns that have yet to begin, each with its [tick](Self::tick), for a turn bar. It goes on
    /// to the last round, so [`take`](Iterator::take) as many as you need.
    ///
    /// `cost` is that of the present action, to which the turn's earlier ones are added. At a prompt
    /// under [`Plans::EachTurn`], the turn being planned is listed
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
        R::__Order::forecast(self, cost)
    }

    /// Whose turn is still open: it has not fallen or left, and its next turn has yet to be booked.
    #[inline]
    pub(crate) fn turn_holder(&self) -> Option<usize> {
        let turn = self.clock.turn.filter(|turn| turn.part != TurnPart::Booked)?;
        self.roster.locate(turn.entity).filter(|(_, actor)| actor.keeps_turn).map(|(at, _)| at)
    }

    /// Gives a saved entity its turn back, and returns where it is.
    #[cfg(feature = "serde")]
    fn resume_turn_of(&mut self, id: EntityId) -> Result<usize, &'static str> {
        let at = self.roster.find_up(id).filter(|&at| !self.roster[at].keeps_turn);
        let at = at.ok_or("those with a turn in the round are up, and have one each")?;
        self.roster[at].keeps_turn = true;
        Ok(at)
    }
}
