//! Which of a game's rulings are in progress. A ruling may ask the battle a question that would call
//! it again, and then gets the stock answer.
//!
//! A ruling has only `&Battle`, which threads may share, so with `std` the flags are each thread's.
//! Without it there is nowhere to keep them but the battle.

#[cfg(feature = "std")]
use core::cell::Cell;
#[cfg(not(feature = "std"))]
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::hint::rare;

/// A method of a referee or a schedule that one of the battle's questions calls.
#[derive(Clone, Copy)]
pub(crate) enum Ruling {
    Cover,
    Accuracy,
    Damage,
    Allows,
    Due,
}

const KINDS: usize = Ruling::Due as usize + 1;

#[derive(Default)]
pub(crate) struct Rulings {
    #[cfg(not(feature = "std"))]
    flags: [AtomicBool; KINDS],
}

#[cfg(feature = "std")]
std::thread_local! {
    static FLAGS: [Cell<bool>; KINDS] = const { [const { Cell::new(false) }; KINDS] };
}

impl Rulings {
    #[inline(always)]
    pub fn is_in(&self, ruling: Ruling) -> bool {
        #[cfg(feature = "std")]
        return FLAGS.with(|flags| flags[ruling as usize].get());
        #[cfg(not(feature = "std"))]
        self.flags[ruling as usize].load(Relaxed)
    }

    #[inline(always)]
    fn set(&self, ruling: Ruling, is_in: bool) {
        #[cfg(feature = "std")]
        FLAGS.with(|flags| flags[ruling as usize].set(is_in));
        #[cfg(not(feature = "std"))]
        self.flags[ruling as usize].store(is_in, Relaxed);
    }

    /// Runs the game's code for a ruling. `None` if that ruling is in progress.
    #[inline(always)]
    pub fn ask<T>(&self, ruling: Ruling, game: impl FnOnce() -> T) -> Option<T> {
        if self.is_in(ruling) {
            rare();
            return None;
        }
        self.set(ruling, true);
        let _until_it_returns_or_panics = InProgress(self, ruling);
        Some(game())
    }
}

struct InProgress<'a>(&'a Rulings, Ruling);

impl Drop for InProgress<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.1, false);
    }
}
