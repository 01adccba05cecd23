//! The three kinds of draw, and what each makes of a roll.

use crate::ratio::Ratio;

/// What is drawn. A higher roll never gives a lower result.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Roll {
        bound: u32,
    },
    /// 1 for a success.
    Chance(Ratio),
    Spread {
        power: u32,
        spread: Ratio,
    },
}

impl Draw {
    pub const WHOLE: u32 = Ratio::ONE.basis_points();

    /// How many rolls it has, all equally likely.
    #[inline(always)]
    pub fn bound(self) -> u32 {
        match self {
            Self::Roll { bound } => bound,
            Self::Chance(_) => Self::WHOLE,
            Self::Spread { spread, .. } => 2 * spread.basis_points() + 1,
        }
    }

    #[inline(always)]
    pub fn result(self, roll: u32) -> u32 {
        match self {
            Self::Roll { .. } => roll,
            Self::Chance(probability) => u32::from(roll >= Self::failures(probability)),
            Self::Spread { power, spread } => {
                Ratio::from_basis_points(Self::WHOLE - spread.basis_points() + roll).scale(power)
            }
        }
    }

    /// How many of a chance's rolls fail.
    #[inline(always)]
    pub fn failures(probability: Ratio) -> u32 {
        Self::WHOLE.saturating_sub(probability.basis_points())
    }
}
