//! The results of every way in which a play's draws can fall.

use alloc::vec::Vec;

use super::{CERTAIN, Dice};
use crate::{limits::MAX_WAYS, ratio::Ratio};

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
            // A play that changes its luck, or its draws from one call to the next, has no ways.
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
