//! Statuses that have ended while reactions wait for them.
//!
//! Looking through the queue at each ending would make one strike on a crowd take time in proportion to
//! its square. So an ending is noted here, and a reaction looks it up when its time comes.

use core::mem;

use smallvec::SmallVec;

use crate::battle::{rules::Rules, state::list::INLINE};

pub(super) struct Endings<R: Rules> {
    /// Sorted by bearer, and for each bearer oldest first.
    list: SmallVec<[Ending<R>; INLINE]>,
    /// Whether there are any, in one test.
    has_any: bool,
}

/// Reactions are named here by their places in the queue.
pub(super) struct Ending<R: Rules> {
    pub bearer: usize,
    /// The statuses that ended.
    pub mask: u64,
    /// They hear no reaction before this one.
    pub from: usize,
    /// The reactions from this one on are for statuses that were applied since.
    pub until: usize,
    /// The stack as they left it, since applying one again overwrites its state.
    pub stack: R::Effects,
}

impl<R: Rules> Endings<R> {
    #[inline]
    pub fn new() -> Self {
        Self { list: SmallVec::new(), has_any: false }
    }

    #[inline(never)]
    pub fn note(&mut self, ending: Ending<R>) {
        self.has_any = true;
        self.list.insert(self.list.partition_point(|other| other.bearer <= ending.bearer), ending);
    }

    /// The ending of the status for which the reaction at `place` was queued, if it has ended.
    #[inline]
    pub fn find(&self, bearer: usize, bit: u64, place: usize) -> Option<&Ending<R>> {
        if self.has_any { self.search(bearer, bit, place) } else { None }
    }

    #[cold]
    fn search(&self, bearer: usize, bit: u64, place: usize) -> Option<&Ending<R>> {
        let first = self.list.partition_point(|it| (it.bearer, it.until) <= (bearer, place));
        self.list[first..].iter().take_while(|it| it.bearer == bearer).find(|it| it.mask & bit != 0)
    }

    #[inline]
    pub fn clear(&mut self) {
        if mem::take(&mut self.has_any) {
            self.list.clear();
        }
    }
}
