//! The work that a step has left.

use smallvec::SmallVec;

use super::{event::Event, roster::INLINE, rules::Rules, state::Outcome};
use crate::limits::MAX_REACTIONS;

/// What must happen before a step is over. It is empty between steps, so it is no part of a save.
/// Entities are named by their indices in the roster.
pub(crate) struct Step<R: Rules> {
    /// Whether there is anything at all. Most steps test only this.
    pub unsettled: bool,
    pub queue: SmallVec<[(usize, Reaction<R>); INLINE]>,
    /// Whether a reaction was dropped.
    pub overflowed: bool,
    /// Those who fell or left.
    pub departed: SmallVec<[usize; INLINE]>,
    /// An outcome that a hook called for.
    pub verdict: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub(crate) enum Reaction<R: Rules> {
    Start,
    Threshold,
    Hear(Event<R>),
}

impl<R: Rules> Step<R> {
    #[inline]
    pub fn new() -> Self {
        Self {
            unsettled: false,
            queue: SmallVec::new(),
            overflowed: false,
            departed: SmallVec::new(),
            verdict: None,
        }
    }

    /// Returns whether there was room.
    #[inline]
    pub fn enqueue(&mut self, at: usize, reaction: Reaction<R>) -> bool {
        self.unsettled = true;
        let room = self.queue.len() < MAX_REACTIONS;
        if room {
            self.queue.push((at, reaction));
        } else {
            self.overflowed = true;
        }
        room
    }
}
