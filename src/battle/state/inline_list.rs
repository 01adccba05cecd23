//! A list that allocates nothing while it is short.
//!
//! Indexing is forced inline so that look-ups share their bounds checks, and `push` so that an item is
//! built in place.

use alloc::vec::Vec;
use core::{
    fmt,
    mem::ManuallyDrop,
    ops::{Deref, DerefMut, Index, IndexMut},
};

use arrayvec::ArrayVec;

use crate::hint::rare;

/// How many entities a battle holds without allocating: four a side. More would slow every setup and clone.
pub(crate) const INLINE: usize = 8;

/// Its items are all in one of two lists, and the other is empty.
///
/// A `SmallVec` asks where its items are before each bounds check, and again after each write.
/// Here the bounds check of `inline` answers both questions.
pub(crate) struct InlineList<T, const N: usize = INLINE> {
    spilled: Vec<T>,
    inline: ArrayVec<T, N>,
}

impl<T, const N: usize> InlineList<T, N> {
    #[inline]
    pub fn new() -> Self {
        Self { spilled: Vec::new(), inline: ArrayVec::new() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.inline.len() + self.spilled.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        if at < self.inline.len() {
            return Some(&self.inline[at]);
        }
        rare();
        self.spilled.get(at)
    }

    /// Whether another item would be inline too.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.spilled.is_empty() && self.inline.len() < N
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.has_room() {
            return self.inline.push(item);
        }
        // With nothing to drop if growing panics, the item is written in place and not copied there.
        let item = ManuallyDrop::new(item);
        while !self.inline.is_empty() || self.spilled.len() == self.spilled.capacity() {
            self.grow();
        }
        self.spilled.push(ManuallyDrop::into_inner(item));
    }

    #[cold]
    fn grow(&mut self) {
        self.spilled.reserve(2 * self.inline.len() + 1);
        self.spilled.extend(self.inline.drain(..));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.inline.clear();
        self.spilled.clear();
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.inline.truncate(len);
        self.spilled.truncate(len);
    }

    #[inline]
    pub fn retain(&mut self, keeps: impl FnMut(&mut T) -> bool) {
        if self.spilled.is_empty() {
            self.inline.retain(keeps);
        } else {
            self.spilled.retain_mut(keeps);
        }
    }
}

impl<T: Clone, const N: usize> InlineList<T, N> {
    /// Reuses the memory of this list and of its items. A short list is copied inline, even if it
    /// was once long.
    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        if self.inline.len() == source.inline.len() && !source.inline.is_empty() {
            // With `zip`, each item's address is worked out from an index, which is slower.
            let (mut items, mut sources) = (&mut self.inline[..], &source.inline[..]);
            while let ([item, later @ ..], [source, rest @ ..]) = (items, sources) {
                item.clone_from(source);
                (items, sources) = (later, rest);
            }
        } else {
            self.resize_from(source);
        }
    }

    #[inline(never)]
    fn resize_from(&mut self, source: &Self) {
        if source.spilled.len() > N {
            self.inline.clear();
            return self.spilled.clone_from(&source.spilled);
        }
        self.spilled.clear();
        self.inline.truncate(source.len());
        let (overwritten, added) = source.split_at(self.inline.len());
        self.inline.clone_from_slice(overwritten);
        added.iter().for_each(|item| self.inline.push(item.clone()));
    }
}

impl<T, const N: usize> Deref for InlineList<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        if self.spilled.is_empty() { &self.inline } else { &self.spilled }
    }
}

impl<T, const N: usize> DerefMut for InlineList<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        if self.spilled.is_empty() { &mut self.inline } else { &mut self.spilled }
    }
}

impl<T, const N: usize> Index<usize> for InlineList<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: usize) -> &T {
        if at < self.inline.len() {
            return &self.inline[at];
        }
        rare();
        &self.spilled[at]
    }
}

impl<T, const N: usize> IndexMut<usize> for InlineList<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut T {
        if at < self.inline.len() {
            return &mut self.inline[at];
        }
        rare();
        &mut self.spilled[at]
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for InlineList<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
