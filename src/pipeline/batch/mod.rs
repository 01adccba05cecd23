//! Many hits at once: the batch, and the columns that it reads and writes. `kernel` has its loops.

mod kernel;

use alloc::vec::Vec;
use core::fmt;

pub use self::kernel::VectorLevel;
use crate::{
    damage::Tags,
    effects::{Slot, Stack},
};

/// One side of a [`Batch`]: a row for each hit.
#[derive(Debug)]
pub struct Rows<'a, T: Stack> {
    stat: &'a [u32],
    hp: &'a mut [u32],
    effects: &'a mut EffectColumns<T>,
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
    attackers: Rows<'a, T>,
    defenders: Rows<'a, T>,
    tags: Option<&'a [Tags]>,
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
        kernel::dispatch(self.limit, &mut self, results);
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

/// The [`Effects`](crate::Effects) of many bearers, one column to a status, for a
/// [`Batch`].
///
/// ```
/// use miniboss::{EffectColumns, Effects, Lasts, Shield};
///
/// let mut effects = Effects::<Shield, (), ()>::default();
/// let mut columns: EffectColumns<_> = [effects; 3].into_iter().collect();
/// effects.apply(Shield, 6, Lasts::Forever);
/// columns.replace(1, effects);
/// assert_eq!(columns.get(1), Some(effects));
/// ```
pub struct EffectColumns<T: Stack> {
    len: usize,
    columns: <T::Slots as Slot>::Columns,
}

impl<T: Stack> EffectColumns<T> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a row.
    pub fn push(&mut self, effects: T) {
        T::Slots::store(&mut self.columns, self.len, effects.cells(), 0, effects.held());
        self.len += 1;
    }

    /// A copy of a row, or `None` past the end.
    pub fn get(&self, row: usize) -> Option<T> {
        (row < self.len).then(|| {
            let mut effects = T::default();
            let (held, cells) = effects.parts();
            *held = T::Slots::load(&self.columns, row, cells, 0);
            effects
        })
    }

    /// Overwrites a row and returns what it held. Past the end it does nothing, and returns `None`.
    pub fn replace(&mut self, row: usize, effects: T) -> Option<T> {
        let old = self.get(row)?;
        T::Slots::store(&mut self.columns, row, effects.cells(), 0, effects.held());
        Some(old)
    }
}

impl<T: Stack> Default for EffectColumns<T> {
    fn default() -> Self {
        Self { len: 0, columns: Default::default() }
    }
}

impl<T: Stack> Clone for EffectColumns<T> {
    fn clone(&self) -> Self {
        Self { len: self.len, columns: self.columns.clone() }
    }
}

impl<T: Stack> FromIterator<T> for EffectColumns<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut columns = Self::default();
        rows.into_iter().for_each(|effects| columns.push(effects));
        columns
    }
}

impl<T: Stack> fmt::Debug for EffectColumns<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..self.len).filter_map(|row| self.get(row))).finish()
    }
}

/// The results of a [`Batch`], one row to a hit. Reuse it, and a batch allocates
/// nothing once it has grown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DamageColumns {
    /// [`DamageEvent::attack`](crate::DamageEvent::attack).
    pub attack: Vec<u32>,
    /// [`DamageEvent::damage`](crate::DamageEvent::damage).
    pub damage: Vec<u32>,
    /// [`DamageEvent::absorbed`](crate::DamageEvent::absorbed).
    pub absorbed: Vec<u32>,

    /// [`DamageEvent::lost`](crate::DamageEvent::lost).
    pub lost: Vec<u32>,
    /// [`DamageEvent::reflected`](crate::DamageEvent::reflected).
    pub reflected: Vec<u32>,
    /// What the attacker's statuses absorbed of the reflected hit.
    pub rebound_absorbed: Vec<u32>,

    /// The HP that the attacker lost to the reflected hit.
    pub rebound_lost: Vec<u32>,
    // These two may be shorter than the batch, and the missing rows are 0. Most stacks prevent
    // nothing, and writing those zeros would slow every batch by a tenth.
    prevented: Vec<u32>,
    rebound_prevented: Vec<u32>,
}

impl DamageColumns {
    /// A row's [`DamageEvent::prevented`](crate::DamageEvent::prevented), or 0 past the last row.
    #[inline]
    pub fn prevented(&self, row: usize) -> u32 {
        self.prevented.get(row).copied().unwrap_or(0)
    }

    /// Likewise, what the attacker's statuses prevented of the reflected hit.
    #[inline]
    pub fn rebound_prevented(&self, row: usize) -> u32 {
        self.rebound_prevented.get(row).copied().unwrap_or(0)
    }

    pub(super) fn resize(&mut self, rows: usize) {
        let Self {
            attack, damage, absorbed, lost, reflected, rebound_absorbed, rebound_lost, ..
        } = self;
        for column in [attack, damage, absorbed, lost, reflected, rebound_absorbed, rebound_lost] {
            column.resize(rows, 0);
        }
        self.prevented.clear();
        self.rebound_prevented.clear();
    }
}
