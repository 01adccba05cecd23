//! The turns that a schedule has booked, and which of them is first.

use alloc::vec::Vec;

use super::list::{INLINE, InlineList};

/// When a turn is. Lower goes first: by tick, then by higher priority, then by higher SPD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Booking(u128);

impl Booking {
    /// No turn. It comes after all that are.
    const NONE: Self = Self(u128::MAX);
    /// Later than any round ends.
    pub const LAST_TICK: u64 = u64::MAX - 1;

    #[inline]
    pub fn new(tick: u64, priority: i32, spd: u32) -> Self {
        let rank = u64::from(i32::MAX.abs_diff(priority)) << 32 | u64::from(!spd);
        Self(u128::from(tick.min(Self::LAST_TICK)) << 64 | u128::from(rank))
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
}

/// At most one booking for each index in the roster. Of equal ones the lowest index is first, which
/// is joining order.
#[derive(Debug)]
pub(crate) struct Queue {
    bookings: InlineList<Booking>,
    /// A tournament, in which node `n` holds the earlier of nodes `2n` and `2n + 1`, and the second
    /// half repeats `bookings`. It is empty while they are inline, and few enough to read through.
    tree: Vec<Booking>,
}

impl Queue {
    #[inline]
    pub fn new() -> Self {
        Self { bookings: InlineList::new(), tree: Vec::new() }
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<Booking> {
        self.bookings.get(at).copied().filter(|&booking| booking != Booking::NONE)
    }

    #[inline]
    pub fn set(&mut self, at: usize, booking: Option<Booking>) {
        self.bookings[at] = booking.unwrap_or(Booking::NONE);
        if !self.tree.is_empty() {
            self.climb(at);
        }
    }

    /// The index of the first booking, unless it comes after `last`.
    #[inline]
    pub fn first(&self, last: Booking) -> Option<usize> {
        let (at, first) = match self.tree.get(1) {
            Some(&first) => (self.descend(1, first), first),
            None => self.bookings.iter().copied().enumerate().min_by_key(|&(_, one)| one)?,
        };
        (first <= last).then_some(at)
    }

    /// The lowest index from `from` on whose booking comes no later than `last`.
    pub fn next(&self, from: usize, last: Booking) -> Option<usize> {
        if self.tree.is_empty() || from >= self.bookings.len() {
            return (from..self.bookings.len()).find(|&at| self.bookings[at] <= last);
        }
        let mut node = self.tree.len() / 2 + from;
        while self.tree[node] > last {
            // The largest subtree that begins where this one ends. Past the end, that is the root.
            node = (node + 1) >> (node + 1).trailing_zeros();
            if node == 1 {
                return None;
            }
        }
        Some(self.descend(node, last))
    }

    /// Adds an index with no booking.
    #[inline]
    pub fn push(&mut self) {
        self.bookings.push(Booking::NONE);
        if self.bookings.len() > INLINE.max(self.tree.len() / 2) {
            self.rebuild();
        }
    }

    /// Drops indices, and moves the others down. `keeps` is asked about each in order.
    pub fn retain(&mut self, mut keeps: impl FnMut() -> bool) {
        self.bookings.retain(|_| keeps());
        self.rebuild();
    }

    #[inline]
    pub fn clear(&mut self) {
        self.bookings.clear();
        self.tree.clear();
    }

    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        self.bookings.copy_from(&source.bookings);
        if !(self.tree.is_empty() && source.tree.is_empty()) {
            self.tree.clone_from(&source.tree);
        }
    }

    #[inline(never)]
    fn climb(&mut self, at: usize) {
        let (mut node, mut earliest) = (self.tree.len() / 2 + at, self.bookings[at]);
        while node > 0 {
            self.tree[node] = earliest;
            earliest = earliest.min(self.tree[node ^ 1]);
            node /= 2;
        }
    }

    /// The lowest index under `node` whose booking comes no later than `last`. There must be one.
    #[inline(never)]
    fn descend(&self, mut node: usize, last: Booking) -> usize {
        let leaves = self.tree.len() / 2;
        while node < leaves {
            node = 2 * node + usize::from(self.tree[2 * node] > last);
        }
        node - leaves
    }

    #[inline(never)]
    fn rebuild(&mut self) {
        self.tree.clear();
        if self.bookings.len() > INLINE {
            let leaves = self.bookings.len().next_power_of_two();
            self.tree.resize(2 * leaves, Booking::NONE);
            self.tree[leaves..][..self.bookings.len()].copy_from_slice(&self.bookings);
            for node in (1..leaves).rev() {
                self.tree[node] = self.tree[2 * node].min(self.tree[2 * node + 1]);
            }
        }
    }

    pub(super) fn audit(&self) {
        let leaves = self.tree.len() / 2;
        assert_eq!(leaves != 0, self.bookings.len() > INLINE, "only a long queue has a tree");
        for node in 1..self.tree.len() {
            let expected = match node.checked_sub(leaves) {
                Some(at) => self.get(at).unwrap_or(Booking::NONE),
                None => self.tree[2 * node].min(self.tree[2 * node + 1]),
            };
            assert_eq!(self.tree[node], expected, "the queue's tree");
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
        assert!(Booking::end_of(u64::MAX) < Booking::NONE);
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
                    queue.set(at, plain[at]);
                }
            }
            queue.audit();
            let due = (0..plain.len()).filter(|&at| plain[at].is_some_and(|one| one <= last));
            assert_eq!(queue.first(last), due.clone().min_by_key(|&at| plain[at]));
            assert_eq!(queue.next(at, last), due.clone().find(|&other| other >= at));
        }
    }
}
