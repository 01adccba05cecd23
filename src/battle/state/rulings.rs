//! Which of a game's rulings are in progress. A *ruling* is a method of its referee or its schedule. One may
//! call a method of the battle that would call it again, and that inner call then gets the stock answer.
//!
//! A ruling has only `&Battle`, which threads may share, so with `std` the flags are each thread's.
//! Without it there is nowhere to keep them but the battle. All is forced inline, so that around a ruling
//! which calls nothing, setting and clearing the flag cancel out.

use super::EntityId;

#[cfg(feature = "std")]
use core::cell::Cell;
#[cfg(not(feature = "std"))]
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// A ruling that a method of the battle can call.
#[derive(Clone, Copy)]
pub(crate) enum Ruling {
    Cover,
    Deflects,
    Accuracy,
    Damage,
    Allows,
    MayPass,
    /// Checking a player's command.
    Command,
    Due,
}

const KINDS: usize = Ruling::Due as usize + 1;

#[derive(Default)]
pub(crate) struct Rulings {
    #[cfg(not(feature = "std"))]
    flags: [AtomicBool; KINDS],
    #[cfg(not(feature = "std"))]
    commanded: AtomicU32,
}

#[cfg(feature = "std")]
std::thread_local! {
    static FLAGS: [Cell<bool>; KINDS] = const { [const { Cell::new(false) }; KINDS] };
    static COMMANDED: Cell<u32> = const { Cell::new(0) };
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

    /// The flags of a copy that a ruling may have asked for, and that will ask the game again.
    pub fn for_copy(&self) -> Self {
        Self {
            #[cfg(not(feature = "std"))]
            flags: self.flags.each_ref().map(|flag| flag.load(Relaxed).into()),
            #[cfg(not(feature = "std"))]
            commanded: self.commanded.load(Relaxed).into(),
        }
    }

    /// Runs the game's checks of a command for `entity`.
    #[inline(always)]
    pub fn checking_for<T>(&self, entity: EntityId, game: impl FnOnce() -> T) -> T {
        #[cfg(feature = "std")]
        COMMANDED.set(entity.number());
        #[cfg(not(feature = "std"))]
        self.commanded.store(entity.number(), Relaxed);
        self.during(Ruling::Command, game)
    }

    /// Whose command is being checked, if anyone's is.
    #[inline]
    pub fn commanded(&self) -> Option<EntityId> {
        #[cfg(feature = "std")]
        let number = COMMANDED.get();
        #[cfg(not(feature = "std"))]
        let number = self.commanded.load(Relaxed);
        self.is_in(Ruling::Command).then_some(EntityId::new(number))
    }

    /// Runs the game's code for a ruling. `None` if that ruling is in progress.
    #[inline(always)]
    pub fn ask<T>(&self, ruling: Ruling, game: impl FnOnce() -> T) -> Option<T> {
        let is_nested = self.is_in(ruling);
        self.during(ruling, || (!is_nested).then(game))
    }

    /// Runs the game's code for a ruling, whether or not that is in progress.
    #[inline(always)]
    pub fn during<T>(&self, ruling: Ruling, game: impl FnOnce() -> T) -> T {
        let was_in = self.is_in(ruling);
        // Putting back a flag that another thread had set could leave it set for good.
        if cfg!(not(feature = "std")) && was_in {
            return game();
        }
        let _until_it_returns_or_panics = InProgress { rulings: self, ruling, was_in };
        self.set(ruling, true);
        game()
    }
}

/// Puts a flag back as it was, when it is dropped.
struct InProgress<'a> {
    rulings: &'a Rulings,
    ruling: Ruling,
    was_in: bool,
}

impl Drop for InProgress<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.rulings.set(self.ruling, self.was_in);
    }
}
