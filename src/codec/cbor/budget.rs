//! What reading one file may cost. A byte in the file can be a large value in memory, or endless work.

use super::{Cause, Fault};
use crate::limits::MAX_LOAD_BYTES;

/// The bytes that may still be allocated, or gone over a second time.
pub(crate) struct Budget(usize);

/// What an allocator takes beside the contents of a string or a list.
pub(crate) const ALLOCATION: usize = 32;
/// A map of one entry has room for several.
const MAP: usize = 128;
/// A struct past this size is counted by itself, since a `Box` hides it from the list that it is in.
const LARGE: usize = 256;
/// Serde reserves room for as many items as a list claims, up to 1 MiB, before it has read one.
const MOST_RESERVED: usize = 1 << 20;

impl Budget {
    pub const FULL: Self = Self(MAX_LOAD_BYTES);

    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        self.0 = self.0.checked_sub(bytes).ok_or(Cause::TooCostly)?;
        Ok(())
    }

    #[inline]
    pub fn spend_on_struct<T>(&mut self) -> Result<(), Fault> {
        if size_of::<T>() > LARGE { self.spend(size_of::<T>()) } else { Ok(()) }
    }

    /// Begins a list or a map that claims `len` items, and gives the deposit for [`close`](Self::close).
    #[inline]
    pub fn open(&mut self, len: usize, is_map: bool) -> Result<usize, Fault> {
        let deposit = len.saturating_mul(LARGE).min(MOST_RESERVED);
        self.spend(deposit + deposit.min(if is_map { MAP } else { ALLOCATION }))?;
        Ok(deposit)
    }

    #[inline]
    pub fn close(&mut self, deposit: usize) {
        self.0 += deposit;
    }
}
