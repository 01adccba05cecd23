//! The turns that a schedule has booked, and which of them is first.

use alloc::vec::Vec;
use core::mem;

use super::list::{INLINE, InlineList};
use crate::hint::rare;

/// When a turn is. Lower goes first: by tick, then by higher priority, then by higher SPD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(8))] // With a `u128`'s own alignment, starting a battle would move it once more.
pub(crate) struct Booking(u128);

impl Booking {
    /// No turn. It comes after all that are.
    pub const NONE: Self = Self(u128::MAX);
    /// The latest that a booking can have, which is after any round ends.
    pub const LAST_TICK: u64 = u64::MAX - 1;

    #[inline]
    pub fn new(tick: u64, priority: i32, spd: u32) -> Self {
        let rank = u64::from(i32::MAX.abs_diff(priority)) << 32 | u64::from(!spd);
        Self(u128::from(tick) << 64 | u128::from(rank))
    }

    /// The last that there can be on `tick`.
    #[inline]
    pub fn end_of(tick: u64) -> Self {
        Self::new(tick, i32::MIN, 0)
    }

    /// The last that there can be with this one's tick and priority.
    #[inline]
    pub fn end_of_ties(self) -> Self {
        Self::new(self.tick(), self.priority(), 0)
    }

    #[inline]
    pub fn tick(self) -> u64 {
        (self.0 >> 64) as u64
    }

    #[inline]
    pub fn priority(self) -> i32 {
        i32::MAX.wrapping_sub_unsigned((self.0 >> 32) as u32)
    }

    #[inline]
    pub fn spd(self) -> u32 {
        !(self.0 as u32)
    }

    #[inline]
    fn is_some(self) -> bool {
        self.tick() != Self::NONE.tick()
    }
}

/// At most one booking for each index in the roster. Of equal ones the lowest index is first, which
/// is joining order.
#[derive(Debug)]
pub(crate) struct Queue {
    bookings: InlineList<Booking>,
    /// It is found as a turn begins, so that the next need not wait for a search.
    first: (Booking, usize),
    /// Empty while the bookings are inline. Reading through so few is faster than keeping an order.
    tree: Tree,
}

impl Queue {
    #[inline]
    pub fn new() -> Self {
        Self { bookings: InlineList::new(), first: (Booking::NONE, 0), tree: Tree(Vec::new()) }
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<Booking> {
        self.bookings.get(at).copied().filter(|booking| booking.is_some())
    }

    #[inline]
    pub fn set(&mut self, at: usize, booking: Booking) {
        if self.get(at).is_some() {
            self.remove(at);
        }
        self.insert(at, booking);
    }

    /// Books an index that has no booking.
    #[inline(always)]
    pub fn insert(&mut self, at: usize, booking: Booking) {
        self.write(at, booking);
        if booking <= self.first.0 {
            self.first = self.first.min((booking, at));
        }
    }

    /// Takes an index's booking away, and returns it.
    #[inline(always)]
    pub fn remove(&mut self, at: usize) -> Booking {
        let removed = self.write(at, Booking::NONE);
        if at == self.first.1 {
            self.first = self.find_first();
        }
        removed
    }

    #[inline(always)]
    fn write(&mut self, at: usize, booking: Booking) -> Booking {
        if !self.tree.is_empty() {
            rare();
            self.tree.set(at, booking);
        }
        mem::replace(&mut self.bookings[at], booking)
    }

    /// The index of the first booking, unless it comes after `last`.
    #[inline]
    pub fn first(&self, last: Booking) -> Option<usize> {
        (self.first.0 <= last).then_some(self.first.1)
    }

    #[inline(always)]
    fn find_first(&self) -> (Booking, usize) {
        if !self.tree.is_empty() {
            rare();
            return self.tree.first();
        }
        // `min` takes twice the instructions.
        let mut first = (Booking::NONE, 0);
        for (at, &booking) in self.bookings.iter().enumerate() {
            if booking < first.0 {
                first = (booking, at);
            }
        }
        first
    }

    /// The lowest index from `from` on whose booking comes no later than `last`.
    #[inline]
    pub fn next(&self, from: usize, last: Booking) -> Option<usize> {
        if self.tree.is_empty() {
            (from..self.bookings.len()).find(|&at| self.bookings[at] <= last)
        } else {
            self.tree.next(from, last)
        }
    }

    /// Adds an index with no booking.
    #[inline]
    pub fn push(&mut self) {
        self.bookings.push(Booking::NONE);
        if self.bookings.len() > INLINE.max(self.tree.leaves()) {
            self.tree.rebuild(&self.bookings);
        }
    }

    /// Drops indices, and moves the others down. `keeps` is asked about each in order.
    pub fn retain(&mut self, mut keeps: impl FnMut() -> bool) {
        self.bookings.retain(|_| keeps());
        self.tree.rebuild(&self.bookings);
        self.first = self.find_first();
    }

    #[inline]
    pub fn clear(&mut self) {
        self.bookings.clear();
        self.tree.0.clear();
        self.first = (Booking::NONE, 0);
    }

    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        self.bookings.copy_from(&source.bookings);
        self.first = source.first;
        if !(self.tree.is_empty() && source.tree.is_empty()) {
            self.tree.0.clone_from(&source.tree.0);
        }
    }

    pub(super) fn audit(&self) {
        assert_eq!(self.tree.is_empty(), self.bookings.len() <= INLINE, "a long queue has a tree");
        self.tree.audit(&self.bookings);
        assert_eq!(self.first, self.find_first(), "the first booking");
    }
}

/// A tournament. Its second half has the bookings, and node `n` holds the earlier of nodes `2n` and
/// `2n + 1`, so node 1 holds the first.
#[derive(Debug)]
struct Tree(Vec<Booking>);

impl Tree {
    #[inline]
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    fn leaves(&self) -> usize {
        self.0.len() / 2
    }

    fn rebuild(&mut self, bookings: &[Booking]) {
        self.0.clear();
        if bookings.len() <= INLINE {
            return;
        }
        let leaves = bookings.len().next_power_of_two();
        self.0.resize(2 * leaves, Booking::NONE);
        self.0[leaves..][..bookings.len()].copy_from_slice(bookings);
        for node in (1..leaves).rev() {
            self.0[node] = self.0[2 * node].min(self.0[2 * node + 1]);
        }
    }

    fn set(&mut self, at: usize, mut earliest: Booking) {
        let mut node = self.leaves() + at;
        while node > 0 && mem::replace(&mut self.0[node], earliest) != earliest {
            earliest = earliest.min(self.0[node ^ 1]);
            node /= 2;
        }
    }

    fn first(&self) -> (Booking, usize) {
        (self.0[1], self.descend(1, self.0[1]))
    }

    fn next(&self, from: usize, last: Booking) -> Option<usize> {
        let mut node = self.leaves() + from;
        while *self.0.get(node)? > last {
            // The largest subtree that begins where this one ends. Past the end, that is the root.
            node = (node + 1) >> (node + 1).trailing_zeros();
            if node == 1 {
                return None;
            }
        }
        Some(self.descend(node, last))
    }

    /// The lowest index under `node` whose booking comes no later than `last`. There must be one.
    fn descend(&self, mut node: usize, last: Booking) -> usize {
        while node < self.leaves() {
            node = 2 * node + usize::from(self.0[2 * node] > last);
        }
        node - self.leaves()
    }

    fn audit(&self, bookings: &[Booking]) {
        for node in 1..self.0.len() {
            let expected = match node.checked_sub(self.leaves()) {
                Some(at) => bookings.get(at).copied().unwrap_or(Booking::NONE),
                None => self.0[2 * node].min(self.0[2 * node + 1]),
            };
            assert_eq!(self.0[node], expected, "the tree");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Luck, chance::Dice};

    #[test]
    fn a_booking_keeps_its_parts_and_sorts_by_them() {
        let ordered = [
            (0, 0, 0),
            (1, i32::MAX, 0),
            (1, 0, u32::MAX),
            (1, 0, 0),
            (1, -1, 9),
            (1, i32::MIN, 0),
            (Booking::LAST_TICK, i32::MIN, 0),
        ];
        let bookings = ordered.map(|(tick, priority, spd)| Booking::new(tick, priority, spd));
        assert!(bookings.is_sorted_by(|a, b| a < b));
        assert_eq!(bookings.map(|one| (one.tick(), one.priority(), one.spd())), ordered);
        assert!(Booking::end_of(Booking::LAST_TICK) < Booking::NONE);
    }

    #[test]
    fn a_queue_agrees_with_a_plain_list_as_it_grows_and_shrinks() {
        let (mut queue, mut plain) = (Queue::new(), Vec::new());
        let mut dice = Dice::new(Luck::Seed(1));
        for _ in 0..5_000 {
            let [booking, last] = [(); 2].map(|()| Booking::new(dice.roll(30).into(), 0, 0));
            let at = dice.roll(plain.len() as u32) as usize;
            match dice.roll(100) {
                0 => {
                    let mut keeps = (0..).map(|at| at % 3 == 0);
                    let mut again = keeps.clone();
                    plain.retain(|_| keeps.next().unwrap());
                    queue.retain(|| again.next().unwrap());
                }
                roll if roll < 25 || plain.is_empty() => {
                    plain.push(None);
                    queue.push();
                }
                roll => {
                    plain[at] = (roll > 40).then_some(booking);
                    queue.set(at, plain[at].unwrap_or(Booking::NONE));
                }
            }
            queue.audit();
            let due = (0..plain.len()).filter(|&at| plain[at].is_some_and(|one| one <= last));
            assert_eq!(queue.first(last), due.clone().min_by_key(|&at| plain[at]));
            assert_eq!(queue.next(at, last), due.clone().find(|&other| other >= at));
        }
    }
}
