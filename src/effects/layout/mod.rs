//! The type machinery that lays a stack out and walks it. No rule of combat is here.
//!
//! This file has what is known of a status at compile time: its role, and its row in the stack's
//! [`StatusTable`]. `slot` stores and walks statuses, and `find` finds one by its type.
//!
//! A role's hook is forced inline because it only forwards to the status's own.

mod find;
mod slot;

pub use self::find::Key;
pub(crate) use self::{
    find::Holds,
    slot::{Cell, Column, Slot, Visit, VisitColumn, VisitMut, VisitPair, Walk, for_tuples},
};
use crate::{
    damage::HitView,
    effects::{Absorbs, Multiplies, Passive, Reflects, Status},
    limits::MAX_STATUSES,
};

/// A bit for each of a stack's four slots, with which a visitor says which it walks.
pub(crate) const ABSORB: u8 = 1;
pub(crate) const REFLECT: u8 = 2;
pub(crate) const MULTIPLY: u8 = 4;
pub(crate) const PASSIVE: u8 = 8;
pub(crate) const ALL: u8 = 15;

// The four roles are types, so that one piece of machinery serves every slot.
#[derive(Debug)]
pub enum Absorbing {}
#[derive(Debug)]
pub enum Reflecting {}
#[derive(Debug)]
pub enum Multiplying {}
#[derive(Debug)]
pub enum Passively {}

/// A role, with the hook that it gives the status `X`.
pub trait Role<X: Status> {
    fn hook(state: &mut X::State, amount: u32, hit: &HitView) -> u32;
}

impl<X: Absorbs> Role<X> for Absorbing {
    #[inline(always)]
    fn hook(state: &mut X::State, damage: u32, hit: &HitView) -> u32 {
        X::absorb(state, damage, hit)
    }
}

impl<X: Reflects> Role<X> for Reflecting {
    #[inline(always)]
    fn hook(state: &mut X::State, lost: u32, hit: &HitView) -> u32 {
        X::reflect(*state, lost, hit)
    }
}

impl<X: Multiplies> Role<X> for Multiplying {
    #[inline(always)]
    fn hook(state: &mut X::State, attack: u32, hit: &HitView) -> u32 {
        X::multiply(*state, attack, hit)
    }
}

impl<X: Passive> Role<X> for Passively {
    #[inline(always)]
    fn hook(_: &mut X::State, amount: u32, _: &HitView) -> u32 {
        amount
    }
}

/// The statuses of a slot or a stack. Bit `i` of each mask is about `names[i]`.
#[derive(Clone, Copy, Debug)]
pub struct StatusTable {
    pub(crate) len: usize,
    pub(crate) names: [&'static str; MAX_STATUSES],
    pub(crate) stuns: u64,
    pub(crate) defends: u64,
    pub(crate) branch_free: u64,
}

impl StatusTable {
    pub(crate) const EMPTY: Self =
        Self { len: 0, names: [""; MAX_STATUSES], stuns: 0, defends: 0, branch_free: 0 };

    pub(crate) const fn of<X: Status>() -> Self {
        assert!(
            size_of::<X>() == 0,
            "a status is a zero-sized marker: move its fields into its `State`"
        );
        let mut names = Self::EMPTY.names;
        names[0] = X::NAME;
        Self {
            len: 1,
            names,
            stuns: X::STUNS as u64,
            defends: X::DEFENDS as u64,
            branch_free: X::BRANCH_FREE as u64,
        }
    }

    pub(crate) const fn join(mut self, other: &Self) -> Self {
        assert!(self.len + other.len <= MAX_STATUSES, "a stack holds at most 64 statuses");
        if other.len == 0 {
            return self;
        }
        self.stuns |= other.stuns << self.len;
        self.defends |= other.defends << self.len;
        self.branch_free |= other.branch_free << self.len;

        let mut next = 0;
        while next < other.len {
            assert!(
                self.position(other.names[next]).is_none(),
                "two statuses of this stack share a `NAME`: saves and lists need each to have its own"
            );
            self.names[self.len] = other.names[next];
            self.len += 1;
            next += 1;
        }
        self
    }

    pub(crate) const fn names(&self) -> &[&'static str] {
        self.names.split_at(self.len).0
    }

    pub(crate) const fn position(&self, name: &str) -> Option<usize> {
        position(self.names(), name)
    }
}

/// `Iterator::position` for constants.
pub(crate) const fn position(names: &[&str], name: &str) -> Option<usize> {
    let mut index = 0;
    while index < names.len() {
        if same(names[index].as_bytes(), name.as_bytes()) {
            return Some(index);
        }
        index += 1;
    }
    None
}

/// `==` for constants, where slices do not have it.
pub(crate) const fn same(left: &[u8], right: &[u8]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let mut matched = 0;
    while matched < left.len() && left[matched] == right[matched] {
        matched += 1;
    }
    matched == left.len()
}

/// Each set bit of `mask` alone, from the lowest.
#[inline]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = u64> + Clone {
    core::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
