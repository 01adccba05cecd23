//! The three kinds of draw, and what each makes of a roll.

use core::ops::Range;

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
    const WHOLE: u32 = Ratio::ONE.basis_points();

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

    /// All the rolls that give what `roll` does.
    pub fn alike(self, roll: u32) -> Range<u32> {
        let (bound, result) = (self.bound(), self.result(roll));
        match self {
            Self::Roll { .. } => roll..roll + 1,
            Self::Chance(probability) if result == 0 => 0..Self::failures(probability),
            Self::Chance(probability) => Self::failures(probability)..bound,
            Self::Spread { power: 0, .. } => 0..bound,
            Self::Spread { power, spread } => {
                let first_to_give = |result: u32| {
                    let scale = (u64::from(result) * u64::from(Self::WHOLE)).div_ceil(power.into());
                    let least = Self::WHOLE - spread.basis_points();
                    scale.saturating_sub(least.into()).min(bound.into()) as u32
                };
                first_to_give(result)..result.checked_add(1).map_or(bound, first_to_give)
            }
        }
    }

    #[inline(always)]
    fn failures(probability: Ratio) -> u32 {
        Self::WHOLE.saturating_sub(probability.basis_points())
    }
}
