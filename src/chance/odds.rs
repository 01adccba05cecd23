//! Exact odds, found by playing once for each way in which the draws can fall.
//!
//! The numbers below [`CERTAIN`] stand for all ways. Each draw cuts the present stretch of them
//! into a piece for each of its results, and keeps the piece that holds a given point:
//!
//! ```text
//! chance(80%)   |  miss  |              hit             |
//! roll(3)                |    0    |    1    |     2    |
//!                                  ^ the point gives a hit, then 1, and weighs as much as its piece
//! ```
//!
//! The next way begins where that piece ends. So two numbers are all the state that it takes.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Dice, Draw, Luck, scatter};
use crate::{hint::rare, limits::MAX_WAYS, ratio::Ratio};

/// What a play can come to, and how likely each result is. It comes from
/// [`Battle::strike_odds`](crate::Battle::strike_odds) or
/// [`BattleEngine::odds`](crate::BattleEngine::odds).
///
/// A **way** is one course that the play's draws can take. A `chance` has two ways and a `roll(n)`
/// has n, and draws of the spread that give equal results are one way. Two ways may have the same
/// result.
///
/// Guide: [Odds](crate::guide::odds).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds<T> {
    ways: Vec<(T, u64)>,
    is_exact: bool,
}

impl<T> Odds<T> {
    /// `play` draws on the dice that it is given, and leaves them as they are after its last draw.
    #[inline]
    pub(crate) fn find(limit: u32, mut play: impl FnMut(&mut Dice) -> T) -> Self {
        let limit = limit.clamp(1, MAX_WAYS);
        let (mut ways, mut covered) = (Vec::new(), 0);
        for number in 0..limit {
            let mut dice = Dice::way_at(covered, number);
            let result = play(&mut dice);
            // A play that replaces its dice, or draws differently from one call to the next, gives
            // weights that do not fit. It is sampled instead.
            let fits = |weight: &u64| (1..=CERTAIN - covered).contains(weight);
            let Some(weight) = dice.weight().filter(fits) else { break };
            ways.push((result, weight));
            covered += weight;
            if covered == CERTAIN {
                return Self { ways, is_exact: true };
            }
        }
        ways.clear();
        // These weights differ by one at most, and sum to `CERTAIN`.
        let weight = |number: u64| (CERTAIN + number) / u64::from(limit);
        let plays = 0..u64::from(limit);
        ways.extend(plays.map(|number| (play(&mut Dice::sample(number)), weight(number))));
        Self { ways, is_exact: false }
    }

    /// Whether these are all the ways. If not, there were more than the limit or a clone drew, and this
    /// is a sample of as many random plays as the limit. The same question always gets the same sample.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// Each way's result and weight, from the lowest rolls to the highest unless it is a sample.
    ///
    /// The weights sum to [`CERTAIN`], and none is 0. They are whole numbers, so those of one draw
    /// may differ by 1, and a way too unlikely to weigh 1 may be left out.
    #[inline]
    pub fn ways(&self) -> impl ExactSizeIterator<Item = (&T, u64)> + Clone {
        self.ways.iter().map(|(result, weight)| (result, *weight))
    }

    /// The chance of a result for which `holds` is true, to the nearest basis point. It is 0% only
    /// if no way has one, and 100% only if all do. A sample may miss a rare result, so there neither
    /// figure is a certainty.
    pub fn chance(&self, mut holds: impl FnMut(&T) -> bool) -> Ratio {
        const WHOLE: u64 = Ratio::ONE.basis_points() as u64;
        const POINT: u64 = CERTAIN / WHOLE;
        let weights = self.ways().map(|(result, weight)| if holds(result) { weight } else { 0 });
        let points = match weights.sum() {
            0 => 0,
            CERTAIN => WHOLE,
            weight => ((weight + POINT / 2) / POINT).clamp(1, WHOLE - 1),
        };
        Ratio::from_basis_points(points as u32)
    }

    /// The expected value of a figure that `of` takes from each result.
    pub fn mean<N: Into<f64>>(&self, mut of: impl FnMut(&T) -> N) -> f64 {
        let share = |weight: u64| weight as f64 / CERTAIN as f64;
        self.ways().map(|(result, weight)| of(result).into() * share(weight)).sum()
    }
}

/// The weight of all the ways of some [`Odds`] together: 10<sup>18</sup>.
pub const CERTAIN: u64 = 1_000_000_000_000_000_000;

impl Dice {
    /// The way that holds `point`, which is below [`CERTAIN`]. `number` ways come before it.
    pub fn way_at(point: u64, number: u32) -> Self {
        Self::Way { offset: point, weight: CERTAIN, number }
    }

    /// One of a sample's plays.
    pub fn sample(number: u64) -> Self {
        Self::Random { counter: scatter(number), weight: 0 }
    }

    /// The weight of the way that has been followed. `None` if other dice have taken its place.
    pub fn weight(&self) -> Option<u64> {
        match *self {
            Self::Way { offset: 0, weight, .. } | Self::Random { weight, .. } => Some(weight),
            _ => None,
        }
    }

    /// Whether odds are being found with these dice, so that every draw has to go through them.
    #[inline]
    pub fn is_for_odds(&self) -> bool {
        matches!(self, Self::Way { .. } | Self::Random { .. })
    }

    /// The dice for a clone of the battle. A way would give it only its lowest rolls.
    #[inline]
    pub fn for_clone(&self) -> Self {
        match *self {
            Self::Way { weight, number, .. } => {
                rare();
                Self::new(Luck::Seed(!way_seed(weight, number)))
            }
            Self::Random { counter, .. } => {
                rare();
                Self::new(Luck::Seed(!counter))
            }
            _ => self.clone(),
        }
    }

    /// A roll for `draw`, whose bound is above 1.
    #[inline]
    pub(super) fn roll_for_odds(&mut self, draw: Draw) -> u32 {
        self.follow(draw.bound(), |offset, weight| piece_at(offset, weight, draw))
    }

    /// A roll below `bound`. Those that `alike` gives for a roll come to the same, and so are one way.
    pub(super) fn roll_among(&mut self, bound: u32, alike: impl FnOnce(u32) -> Range<u32>) -> u32 {
        if bound <= 1 || !self.is_for_odds() {
            return self.roll(bound);
        }
        self.follow(bound, |offset, weight| {
            let rolls = alike(piece_at(offset, weight, Draw::Roll { bound }).0.start);
            (
                rolls.clone(),
                start_of(rolls.start, bound, weight)..start_of(rolls.end, bound, weight),
            )
        })
    }

    /// Keeps the piece that `find` gives for the point and the present weight.
    #[inline]
    fn follow(
        &mut self,
        bound: u32,
        find: impl FnOnce(u64, u64) -> (Range<u32>, Range<u64>),
    ) -> u32 {
        if let Self::Way { offset, weight, number } = *self {
            let (rolls, piece) = find(offset, weight);
            if piece != (0..weight) || rolls == (0..bound) {
                *self = Self::Way {
                    offset: offset - piece.start,
                    weight: piece.end - piece.start,
                    number,
                };
                return rolls.start;
            }
            // The stretch is too small to divide, so this roll would always come out the same.
            // Random rolls from here on let a loop that waits for another result end.
            *self = Self::Random { counter: way_seed(weight, number), weight };
        }
        let Self::Random { counter, .. } = self else { return 0 };
        *counter = counter.wrapping_add(1);
        Self::new(Luck::Seed(*counter)).roll(bound)
    }
}

/// A seed that differs from way to way.
#[inline]
fn way_seed(weight: u64, number: u32) -> u64 {
    scatter(scatter(weight) ^ u64::from(number))
}

/// Of a stretch of this weight, the piece that holds `offset`, and the rolls that it stands for.
#[inline]
fn piece_at(offset: u64, weight: u64, draw: Draw) -> (Range<u32>, Range<u64>) {
    let bound = draw.bound();
    let start = |roll| start_of(roll, bound, weight);
    // The last roll whose piece begins at or before the point.
    let roll = || ((u128::from(offset + 1) * u128::from(bound) - 1) / u128::from(weight)) as u32;
    let rolls = match draw {
        // A chance has one cut, and its bound is a constant. So this needs no division.
        Draw::Chance(probability) => {
            let failures = Draw::failures(probability);
            return match start(failures) {
                cut if offset < cut => (0..failures, 0..cut),
                cut => (failures..bound, cut..weight),
            };
        }
        Draw::Roll { .. } => roll()..roll() + 1,
        Draw::Spread { power: 0, .. } => 0..bound,
        Draw::Spread { power, spread } => {
            let first_to_give = |result: u32| {
                let scale = (u64::from(result) * u64::from(Draw::WHOLE)).div_ceil(power.into());
                let least = Draw::WHOLE - spread.basis_points();
                scale.saturating_sub(least.into()).min(bound.into()) as u32
            };
            let result = draw.result(roll());
            first_to_give(result)..result.checked_add(1).map_or(bound, first_to_give)
        }
    };
    (rolls.clone(), start(rolls.start)..start(rolls.end))
}

/// Where a roll's piece begins: `weight * roll / bound`, without the overflow.
#[inline]
fn start_of(roll: u32, bound: u32, weight: u64) -> u64 {
    let (roll, bound) = (u64::from(roll), u64::from(bound));
    weight / bound * roll + weight % bound * roll / bound
}
