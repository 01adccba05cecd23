//! What a batch reads and writes, one column to a figure.

use alloc::vec::Vec;
use core::fmt;

use crate::effects::{Slot, Stack};

/// The [`Effects`](crate::Effects) of many bearers, one column to a status, for a
/// [`Batch`](crate::Batch).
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
    pub(super) columns: <T::Slots as Slot>::Columns,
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

/// The results of a [`Batch`](crate::Batch), one row to a hit. Reuse it, and a batch allocates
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
    // These leave out the zeros at their ends. Writing those would slow every batch by a tenth.
    pub(super) prevented: Vec<u32>,
    pub(super) rebound_prevented: Vec<u32>,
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
