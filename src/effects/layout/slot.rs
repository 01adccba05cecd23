//! The storage of a status or a tuple of statuses, and the ways to walk it.
//!
//! A closure cannot be generic over the status, so each walk takes a visitor. The walks are forced
//! inline: the bit positions are then constants, and a walk unrolls to one test for each status.

use alloc::vec::Vec;

use super::{Role, StatusTable};
use crate::effects::{Status, duration::Timer};

/// One status of one bearer. It means nothing unless the stack's bit for it is set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell<State> {
    pub(crate) state: State,
    pub(crate) timer: Timer,
}

/// One status of many bearers.
#[derive(Clone, Debug, Default)]
pub struct Column<State> {
    /// All ones or all zeros. With `bool`s the compiler picks masked stores, which are slow on AMD.
    pub(crate) held: Vec<u32>,
    pub(crate) states: Vec<State>,
    timers: Vec<Timer>,
}

/// Reads each status of a walk. `bit` is the status's bit in the stack's mask.
pub trait Visit {
    /// The slots to walk.
    const SLOTS: u8 = super::ALL;
    fn visit<X: Status, K: Role<X>>(&mut self, bit: u64, cell: &Cell<X::State>);
}

/// The same, for a visitor that changes the statuses.
pub trait VisitMut {
    /// The slots to walk.
    const SLOTS: u8 = super::ALL;
    fn visit<X: Status, K: Role<X>>(&mut self, bit: u64, cell: &mut Cell<X::State>);
}

/// Visits one status in two stacks.
pub trait VisitPair {
    fn visit<X: Status>(&mut self, source: &Cell<X::State>, target: &mut Cell<X::State>);
}

/// Visits each status's column in a batch.
pub trait VisitColumn {
    /// The slots to walk.
    const SLOTS: u8;
    fn visit<X: Status, K: Role<X>>(&mut self, column: &mut Column<X::State>);
}

/// A status, or a tuple of these. `first` is the position in the stack of its first status.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a status nor a tuple of statuses",
    note = "a tuple holds up to 12, and tuples nest"
)]
pub trait Slot: 'static {
    type Cells: Copy + Default + PartialEq + Send + Sync;
    type Columns: Clone + Default + Send + Sync;
    const LEN: u32;
    const TABLE: StatusTable;

    /// Copies a row into `cells`, and returns the bits of the statuses that it holds.
    fn load(columns: &Self::Columns, row: usize, cells: &mut Self::Cells, first: u32) -> u64;

    /// Overwrites a row, or adds it if it is the one past the end.
    fn store(columns: &mut Self::Columns, row: usize, cells: &Self::Cells, first: u32, held: u64);

    /// Visits the status at `index`, which counts from this slot's first.
    fn visit_pair(
        source: &Self::Cells,
        target: &mut Self::Cells,
        index: u32,
        visitor: &mut impl VisitPair,
    );
}

/// A slot whose statuses all have the role `K`. A walk visits the statuses in `mask`.
pub trait Walk<K>: Slot {
    fn visit(cells: &Self::Cells, first: u32, mask: u64, visitor: &mut impl Visit);
    fn visit_mut(cells: &mut Self::Cells, first: u32, mask: u64, visitor: &mut impl VisitMut);
    fn visit_columns(columns: &mut Self::Columns, visitor: &mut impl VisitColumn);
}

#[diagnostic::do_not_recommend]
impl<X: Status> Slot for X {
    type Cells = Cell<X::State>;
    type Columns = Column<X::State>;
    const LEN: u32 = 1;
    const TABLE: StatusTable = StatusTable::of::<X>();

    fn load(column: &Self::Columns, row: usize, cell: &mut Self::Cells, first: u32) -> u64 {
        *cell = Cell { state: column.states[row], timer: column.timers[row] };
        u64::from(column.held[row] & 1) << first
    }

    fn store(column: &mut Self::Columns, row: usize, cell: &Self::Cells, first: u32, held: u64) {
        fn put<T>(values: &mut Vec<T>, row: usize, value: T) {
            match values.get_mut(row) {
                Some(old) => *old = value,
                None => values.push(value),
            }
        }
        put(&mut column.held, row, (held >> first & 1).wrapping_neg() as u32);
        put(&mut column.states, row, cell.state);
        put(&mut column.timers, row, cell.timer);
    }

    #[inline(always)]
    fn visit_pair(
        source: &Self::Cells,
        target: &mut Self::Cells,
        _: u32,
        visitor: &mut impl VisitPair,
    ) {
        visitor.visit::<X>(source, target);
    }
}

impl<X: Status, K: Role<X>> Walk<K> for X {
    #[inline(always)]
    fn visit(cell: &Self::Cells, first: u32, mask: u64, visitor: &mut impl Visit) {
        if mask & 1 << first != 0 {
            visitor.visit::<X, K>(1 << first, cell);
        }
    }

    #[inline(always)]
    fn visit_mut(cell: &mut Self::Cells, first: u32, mask: u64, visitor: &mut impl VisitMut) {
        if mask & 1 << first != 0 {
            visitor.visit::<X, K>(1 << first, cell);
        }
    }

    #[inline(always)]
    fn visit_columns(column: &mut Self::Columns, visitor: &mut impl VisitColumn) {
        visitor.visit::<X, K>(column);
    }
}

/// Whether `mask` holds any of the `len` statuses from `first`, so one test can skip a tuple.
#[inline(always)]
fn reaches(mask: u64, first: u32, len: u32) -> bool {
    len != 0 && mask & (u64::MAX >> (64 - len)) << first != 0
}

/// Calls `$each!` for every length of tuple, with its members' names and indices.
macro_rules! for_tuples {
    ($each:ident) => {
        for_tuples!($each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 L 10 M 11);
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $member:ident $index:tt $($rest:tt)*) => {
        $each!($($done)* $member $index);
        for_tuples!($each [$($done)* $member $index] $($rest)*);
    };
}
pub(crate) use for_tuples;

macro_rules! tuple_slot {
    ($($member:ident $index:tt)*) => {
        #[allow(unused)]
        impl<$($member: Slot),*> Slot for ($($member,)*) {
            type Cells = ($($member::Cells,)*);
            type Columns = ($($member::Columns,)*);
            const LEN: u32 = 0 $(+ $member::LEN)*;
            const TABLE: StatusTable = StatusTable::EMPTY$(.join(&$member::TABLE))*;

            fn load(columns: &Self::Columns, row: usize, cells: &mut Self::Cells, mut first: u32) -> u64 {
                let mut held = 0;
                $(held |= $member::load(&columns.$index, row, &mut cells.$index, first); first += $member::LEN;)*
                held
            }

            fn store(columns: &mut Self::Columns, row: usize, cells: &Self::Cells, mut first: u32, held: u64) {
                $($member::store(&mut columns.$index, row, &cells.$index, first, held); first += $member::LEN;)*
            }

            #[inline(always)]
            fn visit_pair(source: &Self::Cells, target: &mut Self::Cells, mut index: u32, visitor: &mut impl VisitPair) {
                $(match index.checked_sub($member::LEN) {
                    Some(rest) => index = rest,
                    None => return $member::visit_pair(&source.$index, &mut target.$index, index, visitor),
                })*
            }
        }

        #[allow(unused)]
        impl<K, $($member: Walk<K>),*> Walk<K> for ($($member,)*) {
            #[inline(always)]
            fn visit(cells: &Self::Cells, mut first: u32, mask: u64, visitor: &mut impl Visit) {
                if reaches(mask, first, Self::LEN) {
                    $($member::visit(&cells.$index, first, mask, visitor); first += $member::LEN;)*
                }
            }

            #[inline(always)]
            fn visit_mut(cells: &mut Self::Cells, mut first: u32, mask: u64, visitor: &mut impl VisitMut) {
                if reaches(mask, first, Self::LEN) {
                    $($member::visit_mut(&mut cells.$index, first, mask, visitor); first += $member::LEN;)*
                }
            }

            #[inline(always)]
            fn visit_columns(columns: &mut Self::Columns, visitor: &mut impl VisitColumn) {
                $($member::visit_columns(&mut columns.$index, visitor);)*
            }
        }
    };
}

tuple_slot!();
for_tuples!(tuple_slot);
