//! Finding a status in a stack by its type.

use core::marker::PhantomData;

use super::{Cell, Slot, for_tuples};
use crate::effects::{Stack, Status};

/// Says that these statuses include `X`. The compiler infers `Path`, the way to it.
#[diagnostic::on_unimplemented(
    message = "this stack has no status `{X}`",
    label = "`{X}` is not in the stack's type",
    note = "if `{X}` is one status, add it to its slot of `Effects<S, R, E, P>`"
)]
pub trait Holds<X: Status, Path>: Slot {
    const POSITION: u32;
    fn cell(cells: &Self::Cells) -> &Cell<X::State>;
    fn cell_mut(cells: &mut Self::Cells) -> &mut Cell<X::State>;
}

/// The end of a path: the slot is the status itself.
#[derive(Debug)]
pub enum Here {}

/// A path that goes into a tuple's member `INDEX`, and on from there by `Path`.
#[derive(Debug)]
pub struct Member<const INDEX: usize, Path>(PhantomData<Path>);

#[diagnostic::do_not_recommend]
impl<X: Status> Holds<X, Here> for X {
    const POSITION: u32 = 0;

    fn cell(cell: &Self::Cells) -> &Cell<X::State> {
        cell
    }

    #[inline]
    fn cell_mut(cell: &mut Self::Cells) -> &mut Cell<X::State> {
        cell
    }
}

macro_rules! tuple_holds {
    ([$($before:ident)*]) => {};
    ([$($before:ident)*] $member:ident $index:tt $($after:ident $later:tt)*) => {
        #[diagnostic::do_not_recommend]
        impl<X: Status, Path, $($before: Slot,)* $member: Holds<X, Path>, $($after: Slot),*>
            Holds<X, Member<$index, Path>> for ($($before,)* $member, $($after),*)
        {
            const POSITION: u32 = $($before::LEN +)* $member::POSITION;

            fn cell(cells: &Self::Cells) -> &Cell<X::State> {
                $member::cell(&cells.$index)
            }

            #[inline]
            fn cell_mut(cells: &mut Self::Cells) -> &mut Cell<X::State> {
                $member::cell_mut(&mut cells.$index)
            }
        }
        tuple_holds!([$($before)* $member] $($after $later)*);
    };
    ($($members:tt)*) => {
        tuple_holds!([] $($members)*);
    };
}

for_tuples!(tuple_holds);

/// The place of `X` among the slots `S`, as a value: an inferred path cannot appear in an impl's
/// header, but it can in the body of a constant.
#[derive(Debug)]
pub struct Key<S: Slot, X: Status> {
    pub(crate) bit: u64,
    cell: fn(&S::Cells) -> &Cell<X::State>,
    pub(in crate::effects) cell_mut: fn(&mut S::Cells) -> &mut Cell<X::State>,
}

impl<S: Slot, X: Status> Key<S, X> {
    #[doc(hidden)]
    pub const fn find<Path>() -> Self
    where
        S: Holds<X, Path>,
    {
        Self { bit: 1 << S::POSITION, cell: S::cell, cell_mut: S::cell_mut }
    }

    pub(crate) fn get(&self, stack: &impl Stack<Slots = S>) -> Option<X::State> {
        self.held_cell(stack).map(|cell| cell.state)
    }

    /// The state that it has, or had as it ended.
    pub(crate) fn last_state(&self, stack: &impl Stack<Slots = S>) -> X::State {
        (self.cell)(stack.cells()).state
    }

    pub(in crate::effects) fn held_cell<'a>(
        &self,
        stack: &'a impl Stack<Slots = S>,
    ) -> Option<&'a Cell<X::State>> {
        (stack.held() & self.bit != 0).then(|| (self.cell)(stack.cells()))
    }
}
