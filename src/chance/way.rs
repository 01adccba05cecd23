//! Dice that follow one way in which a play's draws can fall.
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

use core::ops::Range;

use super::{Dice, Luck, draw::Draw, scatter};
use crate::hint::rare;

/// The weight of all the ways of some [`Odds`](crate::Odds) together: 10<sup>18</sup>.
pub const CERTAIN: u64 = 1_000_000_000_000_000_000;

impl Dice {
    /// The way that holds `point`, which is below [`CERTAIN`]. `number` ways come before it.
    pub fn way_at(point: u64, number: u32) -> Self {
        Self::Way { offset: point, weight: CERTAIN, number }
    }

    /// One of a sample's plays.
    pub fn sample(number: u64) -> Self {
        Self::Unsplit { counter: scatter(number), weight: 0 }
    }

    /// The weight of the way that has been followed. `None` if other dice have taken its place.
    pub fn weight(&self) -> Option<u64> {
        match *self {
            Self::Way { offset: 0, weight, .. } | Self::Unsplit { weight, .. } => Some(weight),
            _ => None,
        }
    }

    /// Whether they belong to some odds, which so know of every draw.
    #[inline]
    pub fn is_followed(&self) -> bool {
        matches!(self, Self::Way { .. } | Self::Unsplit { .. })
    }

    /// The dice for a clone of the battle. A way would give it only its lowest rolls.
    #[inline]
    pub fn for_clone(&self) -> Self {
        match *self {
            Self::Way { weight, number, .. } => {
                rare();
                Self::new(Luck::Seed(!way_seed(weight, number)))
            }
            Self::Unsplit { counter, .. } => {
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
        if bound <= 1 || !self.is_followed() {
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
            // The other results would weigh 0. Only a generator lets a loop that waits for one end.
            *self = Self::Unsplit { counter: way_seed(weight, number), weight };
        }
        let Self::Unsplit { counter, .. } = self else { return 0 };
        *counter = counter.wrapping_add(1);
        Self::new(Luck::Seed(*counter)).roll(bound)
    }
}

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
