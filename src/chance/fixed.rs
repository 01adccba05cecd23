//! Dice whose rolls are chosen and not drawn, for fixed luck and for previews.

use super::{Dice, Luck};
use crate::limits::MAX_FIXED_ROLLS;

/// How many rolls of a preview's formula are sure to be fixed. It is less than a turn gets, because
/// a preview runs the formula many times.
const FIXED_ROLLS_IN_A_PREVIEW: u32 = 1_024;

/// A preview tries each face of a die up to this size, since a formula may look it up in a table.
const LARGEST_TABLE: u32 = 100;

/// The most combinations of rolls that a preview tries in each of its two passes. Each is one more
/// call of the game's formula.
const MAX_COMBINATIONS: u32 = 512;

/// Past the limit, rolls come in cycles of this many. The first cycle begins with one random roll,
/// the second with two, and so on until all are random.
const CYCLE: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fixed {
    pub is_high: bool,
    /// Rolls so far in this turn.
    rolled: u32,
    /// Which face each roll to come takes. It is a number with a digit for each roll, lowest first,
    /// whose base is that roll's count of faces. Outside a preview it is 0.
    combination: u32,
    /// How many combinations the rolls so far have.
    combinations: u32,
    /// A die with more faces than this has only two: its ends.
    faces: u8,
}

impl Fixed {
    pub const fn new(is_high: bool) -> Self {
        Self { is_high, rolled: 0, combination: 0, combinations: 1, faces: 2 }
    }

    /// `bound` is above 1.
    pub(super) fn roll(&mut self, bound: u32) -> u32 {
        let past_limit = self.rolled.checked_sub(MAX_FIXED_ROLLS);
        self.rolled = self.rolled.wrapping_add(1);
        // This many rolls must come from a loop that waits for another result, and only a random
        // roll can end it. Few are random at first, so that the rolls after the loop are still
        // fixed.
        if past_limit.is_some_and(|past| past % CYCLE <= past / CYCLE) {
            return Dice::new(Luck::Seed(self.rolled.into())).roll(bound);
        }
        let faces = if bound <= self.faces.into() { bound } else { 2 };
        let face = self.combination % faces;
        self.combination /= faces;
        self.combinations = self.combinations.saturating_mul(faces);
        let roll = if face == faces - 1 { bound - 1 } else { face };
        if self.is_high { bound - 1 - roll } else { roll }
    }
}

impl Dice {
    /// Runs `formula` on the lowest rolls and, if it draws, on the highest and on combinations of rolls.
    /// Where there are too many, those of its first rolls are tried.
    pub fn try_combinations(mut formula: impl FnMut(&mut Self)) {
        let mut run = |is_high, combination, faces: u32| {
            let (rolled, faces) = (MAX_FIXED_ROLLS - FIXED_ROLLS_IN_A_PREVIEW, faces as u8);
            let mut dice = Self::Fixed(Fixed { rolled, combination, faces, ..Fixed::new(is_high) });
            formula(&mut dice);
            if let Self::Fixed(fixed) = dice { fixed.combinations } else { 1 }
        };
        let mut combinations = run(false, 0, LARGEST_TABLE);
        if combinations == 1 {
            return;
        }
        run(true, 0, 2);
        // The second pass reaches more rolls, by trying only the ends of each.
        for faces in [LARGEST_TABLE, 2] {
            let mut next = 1;
            while next < combinations.min(MAX_COMBINATIONS) {
                combinations = combinations.max(run(false, next, faces));
                next += 1;
            }
            if combinations <= MAX_COMBINATIONS {
                break;
            }
        }
    }
}
