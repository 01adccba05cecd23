//! Many hits at once.

mod columns;
mod kernel;
mod vector;

pub use self::{
    columns::{DamageColumns, EffectColumns},
    vector::VectorLevel,
};
use crate::{damage::Tags, effects::Stack};

/// One side of a [`Batch`]: a row for each hit.
#[derive(Debug)]
pub struct Rows<'a, T: Stack> {
    pub(super) stat: &'a [u32],
    pub(super) hp: &'a mut [u32],
    pub(super) effects: &'a mut EffectColumns<T>,
}

impl<'a, T: Stack> Rows<'a, T> {
    /// `stat` is the strike's power for attackers, and DEF for defenders.
    pub fn new(stat: &'a [u32], hp: &'a mut [u32], effects: &'a mut EffectColumns<T>) -> Self {
        Self { stat, hp, effects }
    }
}

/// Many independent hits, run over columns with vector instructions.
///
/// Row `i` of the attackers strikes row `i` of the defenders, with the same result as a
/// [`Hit`](crate::Hit) and its [rebound](crate::DamageEvent::rebound). Statuses that are not
/// [`BRANCH_FREE`](crate::Status::BRANCH_FREE) run a row at a time, and do not slow the others.
///
/// Guide: [Batches](crate::guide::batches).
///
/// ```
/// use miniboss::{Batch, DamageColumns, EffectColumns, Effects, Enrage, Lasts, Reflect, Rows, Shield};
///
/// let none = Effects::<Shield, Reflect, Enrage>::default();
/// let mut shielded = none;
/// shielded.apply(Shield, 6, Lasts::Forever);
/// let mut attackers = EffectColumns::from_iter([none, none]);
/// let mut defenders = EffectColumns::from_iter([none, shielded]);
/// let (mut attacker_hp, mut defender_hp) = ([50, 50], [40, 40]);
///
/// let mut results = DamageColumns::default();
/// Batch::new(
///     Rows::new(&[20, 20], &mut attacker_hp, &mut attackers),
///     Rows::new(&[4, 4], &mut defender_hp, &mut defenders),
/// )
/// .run(&mut results)?;
/// assert_eq!(results.lost, [16, 10]);
/// assert_eq!(defender_hp, [24, 30]);
/// # Ok::<(), miniboss::BatchError>(())
/// ```
#[derive(Debug)]
#[must_use = "a batch does nothing until `run`"]
pub struct Batch<'a, T: Stack> {
    pub(super) attackers: Rows<'a, T>,
    pub(super) defenders: Rows<'a, T>,
    pub(super) tags: Option<&'a [Tags]>,
    limit: VectorLevel,
}

impl<'a, T: Stack> Batch<'a, T> {
    /// Untagged strikes, on the widest vectors that the processor has.
    pub fn new(attackers: Rows<'a, T>, defenders: Rows<'a, T>) -> Self {
        Self { attackers, defenders, tags: None, limit: VectorLevel::Avx512 }
    }

    /// Gives each strike its tags.
    pub fn tags(self, tags: &'a [Tags]) -> Self {
        Self { tags: Some(tags), ..self }
    }

    /// Uses nothing wider than `level`. Results do not depend on it.
    pub fn limit(self, level: VectorLevel) -> Self {
        Self { limit: level, ..self }
    }

    /// Runs every hit, and overwrites `results` with a row for each.
    ///
    /// # Errors
    ///
    /// If the columns differ in length. Nothing has changed then.
    pub fn run(mut self, results: &mut DamageColumns) -> Result<(), BatchError> {
        let expected = self.attackers.stat.len();
        let lengths = [
            ("attackers' HP", self.attackers.hp.len()),
            ("attackers' effects", self.attackers.effects.len()),
            ("defenders' DEF", self.defenders.stat.len()),
            ("defenders' HP", self.defenders.hp.len()),
            ("defenders' effects", self.defenders.effects.len()),
            ("tags", self.tags.map_or(expected, <[Tags]>::len)),
        ];
        if let Some((column, found)) = lengths.into_iter().find(|&(_, found)| found != expected) {
            return Err(BatchError::UnequalLength { column, expected, found });
        }
        results.resize(expected);
        vector::dispatch(self.limit, &mut self, results);
        Ok(())
    }
}

/// Why a [`Batch`] did not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// A column is not as long as the attackers' column of powers.
    #[error("the column of {column} has {found} rows, but there are {expected} strikes")]
    #[non_exhaustive]
    UnequalLength {
        /// Which column.
        column: &'static str,
        /// The number of strikes.
        expected: usize,
        /// The column's length.
        found: usize,
    },
}
