//! Applying a status: how it merges, and which held status may refuse it.

use super::{
    Cell, Key, Lasts, Merge, Role, Slot, Stack, Status, StatusInfo, Upkeep, VisitMut,
    duration::Timer, layout::VisitPair,
};

/// What came of [applying](crate::Effects::apply) a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// It took effect, alone or merged with the one that was held.
    Took,
    /// Nothing changed: it is spent or lasts 0 turns or rounds, or the one that was held stays.
    NoEffect,
    /// A held status [refused](Status::refuses) it, and only that one may have changed.
    #[non_exhaustive]
    Refused {
        /// That one's [name](Status::NAME).
        by: &'static str,
    },
}

/// A status that will take effect unless it is refused.
pub(crate) struct Incoming<X: Status> {
    state: X::State,
    timer: Timer,
    /// What its cell will hold.
    merged: Cell<X::State>,
}

impl<X: Status> Incoming<X> {
    /// `None` if it would change nothing.
    #[inline]
    fn new(held: Option<&Cell<X::State>>, state: X::State, lasts: Lasts) -> Option<Self> {
        let timer = if X::is_spent(state) { None } else { Timer::new(lasts) }?;
        let merged = match held {
            None => Cell { state, timer },
            Some(held) if X::stays((held.state, held.timer.lasts()), (state, lasts)) => {
                return None;
            }
            Some(held) => match X::merge(held.state, state) {
                Merge::Replace(state) => Cell { state, timer },
                Merge::Combine(state) => Cell { state, timer: held.timer.longer(timer) },
                Merge::Extend(state) => Cell { state, timer: held.timer.extended(timer) },
                Merge::Keep => return None,
            },
        };
        Some(Self { state, timer, merged })
    }

    /// The status as it was given, which is what a refusal judges.
    #[inline]
    pub fn info(&self) -> StatusInfo {
        StatusInfo::of::<X>(self.state, self.timer.lasts())
    }

    /// A merge that comes to a spent state ends the status.
    fn write(self, held: &mut u64, bit: u64, cell: &mut Cell<X::State>) {
        *cell = self.merged;
        *held = if X::is_spent(cell.state) { *held & !bit } else { *held | bit };
    }
}

impl<S: Slot, X: Status> Key<S, X> {
    /// The first half of applying a status. `None` if it would change nothing.
    pub(crate) fn offer(
        &self,
        stack: &impl Stack<Slots = S>,
        state: X::State,
        lasts: Lasts,
    ) -> Option<Incoming<X>> {
        Incoming::new(self.held_cell(stack), state, lasts)
    }

    /// The second half, for a status that nothing refused.
    pub(crate) fn accept(&self, stack: &mut impl Stack<Slots = S>, incoming: Incoming<X>) {
        let (held, cells) = stack.parts();
        incoming.write(held, self.bit, (self.cell_mut)(cells));
    }

    /// Changes the state of a status that is held. A spent one ends it.
    pub(crate) fn set_state(&self, stack: &mut impl Stack<Slots = S>, state: X::State) {
        (self.cell_mut)(stack.parts().1).state = state;
        stack.release(if X::is_spent(state) { self.bit } else { 0 });
    }
}

/// Merges the one status that `source` holds into `stack`, and returns it as it was given. `None`
/// if that changes nothing. With `WRITES` false it gives the same answer, and leaves `stack` alone.
///
/// Its visitor is forced inline, as the walks in `layout::slot` are.
#[inline]
pub(crate) fn merge_one<T: Stack, const WRITES: bool>(
    source: &T,
    lasts: Lasts,
    stack: &mut T,
) -> Option<StatusInfo> {
    let (bit, (held, cells)) = (source.held(), stack.parts());
    let mut merge = MergeOne::<WRITES> { bit, held, lasts, given: None };
    T::Slots::visit_pair(source.cells(), cells, bit.trailing_zeros(), &mut merge);
    merge.given
}

struct MergeOne<'a, const WRITES: bool> {
    bit: u64,
    held: &'a mut u64,
    lasts: Lasts,
    given: Option<StatusInfo>,
}

impl<const WRITES: bool> VisitPair for MergeOne<'_, WRITES> {
    #[inline(always)]
    fn visit<X: Status>(&mut self, source: &Cell<X::State>, cell: &mut Cell<X::State>) {
        let held = (*self.held & self.bit != 0).then_some(&*cell);
        if let Some(incoming) = Incoming::<X>::new(held, source.state, self.lasts) {
            self.given = Some(incoming.info());
            if WRITES {
                incoming.write(self.held, self.bit, cell);
            }
        }
    }
}

/// The status that refused another.
pub(crate) struct Refuser {
    pub name: &'static str,
    /// Its bit if refusing changed it, or else 0.
    pub changed: u64,
}

/// Asks the held statuses about `incoming`, up to the first that refuses it.
pub(crate) fn refuser(stack: &mut impl Stack, incoming: &StatusInfo) -> Option<Refuser> {
    let mut ask = FindRefuser { incoming, refuser: None, spent: 0 };
    stack.visit_mut(stack.held(), &mut ask);
    stack.release(ask.spent);
    ask.refuser
}

struct FindRefuser<'a> {
    incoming: &'a StatusInfo,
    refuser: Option<Refuser>,
    spent: u64,
}

impl VisitMut for FindRefuser<'_> {
    #[inline]
    fn visit<X: Status, K: Role<X>>(&mut self, bit: u64, cell: &mut Cell<X::State>) {
        let mut state = cell.state;
        if self.refuser.is_none() && X::refuses(&mut state, self.incoming) {
            let changed = if state == cell.state { 0 } else { bit };
            self.refuser = Some(Refuser { name: X::NAME, changed });
            self.spent = if X::is_spent(state) { bit } else { 0 };
            cell.state = state;
        }
    }
}

/// Applies the statuses of the Defend action, which nothing refuses. Returns those that took.
pub(crate) fn defend<T: Stack>(stack: &mut T, lasts: Lasts) -> u64 {
    let mut defend = Defend { lasts, held: stack.held(), took: 0 };
    stack.visit_mut(const { T::TABLE.defends }, &mut defend);
    *stack.parts().0 = defend.held;
    defend.took
}

struct Defend {
    lasts: Lasts,
    held: u64,
    took: u64,
}

impl VisitMut for Defend {
    #[inline]
    fn visit<X: Status, K: Role<X>>(&mut self, bit: u64, cell: &mut Cell<X::State>) {
        let held = (self.held & bit != 0).then_some(&*cell);
        if X::DEFENDS
            && let Some(incoming) = Incoming::<X>::new(held, X::State::default(), self.lasts)
        {
            incoming.write(&mut self.held, bit, cell);
            self.took |= bit;
        }
    }
}
