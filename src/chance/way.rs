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

use super::{Dice, Luck, draw::Draw, scatter};
use crate::hint::rare;

/// The weight of all the ways of some [`Odds`](crate::Odds) together: 10<sup>18</sup>.
pub const CERTAIN: u64 = 1_000_000_000_000_000_000;

impl Dice {
    /// The way that holds `point`, which is below [`CERTAIN`].
    pub fn way_at(point: u64) -> Self {
        Self::Way { offset: point, weight: CERTAIN }
    }

    /// One of a sample's plays.
    pub fn sample(number: u64) -> Self {
        Self::Unsplit { counter: scatter(number), weight: 0 }
    }

    /// The weight of the way that has been followed. `None` if other dice have taken its place.
    pub fn weight(&self) -> Option<u64> {
        match *self {
            Self::Way { offset: 0, weight } | Self::Unsplit { weight, .. } => Some(weight),
            _ => None,
        }
    }

    /// The dice for a clone of the battle. A way would give it only its lowest rolls.
    #[inline]
    pub fn for_clone(&self) -> Self {
        match *self {
            Self::Way { weight: seed, .. } | Self::Unsplit { counter: seed, .. } => {
                rare();
                Self::new(Luck::Seed(!seed))
            }
            _ => self.clone(),
        }
    }

    /// A roll for `draw`, whose bound is above 1.
    #[cold]
    #[inline(never)]
    pub(super) fn roll_for_odds(&mut self, draw: Draw) -> u32 {
        let bound = draw.bound();
        if let Self::Way { offset, weight } = *self {
            // The last roll whose piece begins at or before the point.
            let roll =
                ((u128::from(offset + 1) * u128::from(bound) - 1) / u128::from(weight)) as u32;
            let rolls = draw.alike(roll);
            let (each, rest) = (weight / u64::from(bound), weight % u64::from(bound));
            let [start, end] = [rolls.start, rolls.end]
                .map(|roll| each * u64::from(roll) + rest * u64::from(roll) / u64::from(bound));
            if end - start < weight || rolls == (0..bound) {
                *self = Self::Way { offset: offset - start, weight: end - start };
                return roll;
            }
            // The other results would weigh 0. Only a generator lets a loop that waits for one end.
            *self = Self::Unsplit { counter: scatter(weight), weight };
        }
        let Self::Unsplit { counter, .. } = self else { return 0 };
        *counter = counter.wrapping_add(1);
        Self::new(Luck::Seed(*counter)).roll(bound)
    }
}
