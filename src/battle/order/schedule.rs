//! The trait by which a game sets its own order of turns, and what it answers with.

use core::num::NonZeroU32;

use crate::{
    battle::{
        rules::Rules,
        state::{Action, Battle, Entity},
    },
    ratio::Ratio,
};

/// An order of turns. Name the type in [`rules!`](crate::rules), as `type Schedule = Mine;`.
///
/// Time runs in ticks. A schedule only says when an entity is [due](Self::due), and the battle keeps
/// the queue. The earliest acts. Ties go to the higher priority, then to the higher SPD as it was
/// when the schedule answered, then to joining order.
///
/// A schedule has no state. It reads the battle and changes nothing, and what it answers must follow
/// from its arguments alone. Whatever it answers, the battle ends.
///
/// Guide: [Your own order of turns](crate::guide::schedules).
///
/// ```
/// use miniboss::{schedule::*, *};
///
/// /// Rounds in which the slowest goes first.
/// struct Reversed;
///
/// impl<R: Rules> Schedule<R> for Reversed {
///     const NAME: &'static str = "Reversed";
///     const TICKS: u32 = 1;
///
///     fn due(entity: &Entity<R>, when: When<R>, _: &Battle<R>) -> Option<Due> {
///         let slowness = 0i32.saturating_sub_unsigned(entity.spd());
///         matches!(when, When::Round(_)).then_some(Due::NEXT.priority(slowness))
///     }
/// }
///
/// rules! {
///     struct Game {
///         type Effects = Effects<Shield, (), ()>;
///         enum Mind { Warden(ShieldedMiniboss) }
///         type Schedule = Reversed;
///     }
/// }
///
/// let hero = Spawn::new("Hero", Stats::new(60, 9, 4, 12));
/// let battle = Setup::new(Game, [hero], [shielded_miniboss()]).start()?;
/// assert_eq!(battle.next_to_act().map(Entity::name), Some("Aegis Warden"));
/// # Ok::<(), SetupError>(())
/// ```
#[allow(unused_variables)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a schedule for the rules `{R}`",
    label = "not a schedule",
    note = "name `miniboss::schedule::Timeline`, `miniboss::schedule::Planned` or a type that implements `Schedule<{R}>`; for the default rounds, leave `type Schedule` out"
)]
pub trait Schedule<R: Rules> {
    /// The ticks in a round, where 0 counts as 1. Round 1 is ticks 1 to `TICKS`.
    const TICKS: u32;

    /// The name that a save holds. A save with another name, or other `TICKS` or `PLANS`, is refused.
    const NAME: &'static str;

    /// When entities [plan](crate::Controller::plan) their actions ahead of their turns.
    const PLANS: Plans = Plans::Never;

    /// When an entity that is up has its next turn. An entity has one turn booked at most: `Some`
    /// replaces it, and `None` leaves things as they are. A [delay](crate::Ctx::delay) outlasts a new
    /// answer.
    ///
    /// A [forecast](Battle::forecast) asks this too, on a copy of the battle in which only time has
    /// moved. In here, a forecast is empty.
    fn due(entity: &Entity<R>, when: When<R>, battle: &Battle<R>) -> Option<Due>;

    /// What an action costs, asked just before it is performed. The turn's total comes back in
    /// [`When::TurnEnded`]. [`Ctx::set_cost`](crate::Ctx::set_cost) overrides the answer.
    fn cost(user: &Entity<R>, action: Action<R>, battle: &Battle<R>) -> Ratio {
        Ratio::ONE
    }

    /// Another action for a plan that is not legal when its turn comes, such as the same spell on
    /// another target. It is asked once, and the answer is checked.
    ///
    /// Failing that, an attack goes to the [default target](Battle::default_target). Anything else
    /// becomes a pass, and [`Event::Refused`](crate::Event::Refused) says so.
    fn mend(user: &Entity<R>, plan: Action<R>, battle: &Battle<R>) -> Option<Action<R>> {
        None
    }
}

/// Why a schedule is asked when an entity is [due](Schedule::due).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum When<R: Rules> {
    /// The start hooks have run, or the step has ended in which it joined, rose or returned.
    Entered,
    /// The round of this number starts. Its first tick is the [next](Due::NEXT).
    Round(u32),
    /// Under [`Plans::EachRound`], planning is over and this is its plan. The round's first tick is
    /// still the next.
    Planned(Action<R>),
    /// Its turn is ending. Its durations have yet to count down.
    #[non_exhaustive]
    TurnEnded {
        /// The sum of its actions' [costs](Schedule::cost). A turn with no action costs 100%.
        cost: Ratio,
        /// The turn's tick.
        tick: u64,
    },
}

/// When entities [plan](crate::Controller::plan). One that is stunned or has a claim does not.
///
/// Guide: [Plans](crate::guide::plans).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Plans {
    /// They choose in their turns.
    Never,
    /// As a round starts, all who have a turn in it. Players plan in any order, and can replace a plan
    /// until the last is given. Defending lasts until the round ends.
    EachRound,
    /// Each just before its turn. A player's entities with the same tick and priority are all prompted, and
    /// the one that gets a command goes next. To learn which those are, all of that side with that tick and
    /// priority are asked as soon as one prompts.
    EachTurn,
}

/// When an entity's next turn is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Due {
    pub(super) wait: Wait,
    pub(super) priority: i32,
    pub(super) roll: u32,
}

impl Due {
    /// On the next tick, with priority 0.
    pub const NEXT: Self = Self::after(1);

    /// This many ticks from now, with priority 0. A wait of 0 counts as 1, except as the battle
    /// starts, where it gives a turn at tick 0, before all others in round 1.
    #[inline]
    pub const fn after(ticks: u32) -> Self {
        Self { wait: Wait { amount: ticks, speed: None }, priority: 0, roll: 0 }
    }

    /// Once `cost` is paid off, at `speed` basis points a tick, with priority 0. A speed of 0 counts as 1.
    ///
    /// The wait is rounded up, to at least 1 tick. What that overpays, up to `speed - 1`, is carried to the
    /// entity's next such wait, so over time turns are in exact proportion to speed. One that joins, rises
    /// or returns has no carry.
    #[inline]
    pub fn paced(cost: Ratio, speed: u32) -> Self {
        let speed = Some(NonZeroU32::new(speed).unwrap_or(NonZeroU32::MIN));
        Self { wait: Wait { amount: cost.basis_points(), speed }, ..Self::NEXT }
    }

    /// Sets the priority. Within a tick, higher goes first.
    #[inline]
    pub const fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Adds a draw from 0 to `bound - 1` to the priority. A forecast takes the draw to be 0.
    #[inline]
    pub const fn plus_roll(self, bound: u32) -> Self {
        Self { roll: bound, ..self }
    }
}

/// How long an entity waits for its next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Wait {
    /// Ticks, or with a speed a cost in basis points.
    pub amount: u32,
    /// How much of that each tick pays off, at least 1.
    pub speed: Option<NonZeroU32>,
}

impl Wait {
    /// The ticks, given what the last wait carried over, and what this one carries to the next.
    #[inline]
    pub fn ticks(self, carry: u32) -> (u32, u32) {
        let Some(speed) = self.speed.map(NonZeroU32::get) else { return (self.amount, carry) };
        let ticks = self.amount.saturating_sub(carry).div_ceil(speed).max(1);
        let paid = u64::from(ticks) * u64::from(speed) + u64::from(carry);
        (ticks, (paid - u64::from(self.amount)).min((speed - 1).into()) as u32)
    }
}

/// Stands for the default rounds, which have an order of their own and ask no schedule.
#[doc(hidden)]
#[derive(Debug)]
pub struct NoSchedule;

#[diagnostic::do_not_recommend]
impl<R: Rules> Schedule<R> for NoSchedule {
    const NAME: &'static str = "";
    const TICKS: u32 = 1;

    fn due(_: &Entity<R>, _: When<R>, _: &Battle<R>) -> Option<Due> {
        None
    }
}
