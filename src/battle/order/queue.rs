//! The turns that a schedule has booked, and which of them is first.
//!
//! `update` is forced inline with its closure, so that each caller keeps only the branches that it can reach.

use alloc::vec::Vec;
use core::{iter, mem};

use crate::{
    battle::state::{INLINE, InlineList},
    hint::rare,
};

/// When a turn is. Lower goes first: by tick, then by higher priority, then by higher SPD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(8))] // Aligned to 16 bytes, it would make `Setup::start` copy the whole battle once more.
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

    /// The same turn on another tick.
    #[inline]
    pub fn moved_to(self, tick: u64) -> Self {
        Self::new(tick, self.priority(), self.spd())
    }
}

/// A `T` and at most one booking for each index in the roster. Of equal bookings the lowest index is
/// first, which is joining order.
#[derive(Debug)]
pub(crate) struct Queue<T> {
    slots: InlineList<(Booking, T)>,
    /// `short` keeps up to eight indices in order, and `tree` keeps more. The other is empty.
    short: ShortQueue,
    tree: Tree,
}

impl<T: Copy + Default> Queue<T> {
    pub fn new() -> Self {
        Self { slots: InlineList::new(), short: ShortQueue::EMPTY, tree: Tree::default() }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn booking(&self, at: usize) -> Option<Booking> {
        self.slots.get(at).map(|slot| slot.0).filter(|booking| booking.is_some())
    }

    pub fn entry(&self, at: usize) -> T {
        self.slots.get(at).map(|slot| slot.1).unwrap_or_default()
    }

    pub fn entry_mut(&mut self, at: usize) -> &mut T {
        &mut self.slots[at].1
    }

    /// Replaces an index's booking with what `change` makes of it and its entry.
    #[inline(always)]
    pub fn update(
        &mut self,
        at: usize,
        change: impl FnOnce(Option<Booking>, &mut T) -> Option<Booking>,
    ) {
        let (booking, entry) = &mut self.slots[at];
        let old = booking.is_some().then_some(*booking);
        let new = change(old, entry);
        *booking = new.unwrap_or(Booking::NONE);
        if !self.tree.is_empty() {
            rare();
            return self.tree.set(at, *booking);
        }
        if old.is_some() {
            self.short.remove(at);
        }
        if let Some(booking) = new {
            self.insert_short(at, booking);
        }
    }

    /// Replaces all that is known of an index.
    pub fn set(&mut self, at: usize, booking: Option<Booking>, entry: T) {
        self.update(at, |_, old| {
            *old = entry;
            booking
        });
    }

    #[inline]
    fn insert_short(&mut self, at: usize, booking: Booking) {
        self.short.insert(at, |other| {
            let theirs = self.slots[other].0;
            booking <= theirs && (at < other || booking != theirs)
        });
    }

    /// The index of the first booking, unless it comes after the tick `last`.
    #[inline]
    pub fn first(&self, last: u64) -> Option<usize> {
        match self.short.first() {
            Some(at) => (self.slots[at].0.tick() <= last).then_some(at),
            None => {
                rare();
                self.tree.first(last)
            }
        }
    }

    /// The lowest index from `from` on whose booking comes no later than `last`.
    pub fn next(&self, from: usize, last: Booking) -> Option<usize> {
        if self.tree.is_empty() {
            (from..self.len()).find(|&at| self.slots[at].0 <= last)
        } else {
            self.tree.next(from, last)
        }
    }

    /// Every such index, in order.
    pub fn due_by(&self, from: usize, last: Booking) -> impl Iterator<Item = usize> {
        iter::successors(self.next(from, last), move |&at| self.next(at + 1, last))
    }

    /// Adds indices with no booking, up to `len`.
    #[inline]
    pub fn grow(&mut self, len: usize) {
        (self.len()..len).for_each(|_| self.slots.push((Booking::NONE, T::default())));
        if len > ShortQueue::ROOM.max(self.tree.leaves()) {
            self.rebuild();
        }
    }

    /// Drops indices, and moves the others down. `keeps` is asked about each in order.
    pub fn retain(&mut self, mut keeps: impl FnMut() -> bool) {
        self.slots.retain(|_| keeps());
        self.rebuild();
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.short = ShortQueue::EMPTY;
        self.tree.clear();
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.slots.copy_from(&source.slots);
        self.short = source.short;
        self.tree.copy_from(&source.tree);
    }

    #[inline(never)]
    fn rebuild(&mut self) {
        self.short = ShortQueue::EMPTY;
        self.tree.clear();
        if self.len() > ShortQueue::ROOM {
            return self.tree.fill(self.slots.iter().map(|slot| slot.0));
        }
        for at in 0..self.len() {
            if let Some(booking) = self.booking(at) {
                self.insert_short(at, booking);
            }
        }
    }

    pub(crate) fn audit(&self) {
        assert_eq!(self.tree.is_empty(), self.len() <= ShortQueue::ROOM, "a long queue has a tree");
        self.tree.audit(|at| self.booking(at));
        let booked = (0..self.len()).filter_map(|at| self.booking(at)).count();
        let short = self.short.iter().filter_map(|at| Some((self.booking(at)?, at)));
        assert_eq!(
            short.clone().count(),
            self.short.iter().count(),
            "those in the short queue are booked"
        );
        assert_eq!(
            short.clone().count(),
            if self.tree.is_empty() { booked } else { 0 },
            "the line"
        );
        assert!(short.is_sorted_by(|a, b| a < b), "the short queue is in order");
    }
}

/// Indices in order, a byte each, with the first in the lowest. It needs no memory of its own, and
/// makes a turn a little faster than searching the bookings for the first.
#[derive(Clone, Copy, Debug)]
struct ShortQueue {
    indices: u64,
    len: usize,
}

// Otherwise a battle that is promised not to allocate would need a tree.
static_assertions::const_assert!(INLINE <= ShortQueue::ROOM);

impl ShortQueue {
    const EMPTY: Self = Self { indices: 0, len: 0 };
    const ROOM: usize = size_of::<u64>();

    #[inline]
    fn get(self, place: usize) -> usize {
        usize::from((self.indices >> (8 * place)) as u8)
    }

    #[inline]
    fn first(self) -> Option<usize> {
        (self.len > 0).then(|| self.get(0))
    }

    fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len).map(move |place| self.get(place))
    }

    /// It searches from the end, where most new bookings go.
    #[inline]
    fn insert(&mut self, at: usize, is_later: impl Fn(usize) -> bool) {
        let mut place = self.len;
        while place > 0 && is_later(self.get(place - 1)) {
            place -= 1;
        }
        let later = self.indices & u64::MAX << (8 * place);
        self.indices = (self.indices - later) | (at as u64) << (8 * place) | later << 8;
        self.len += 1;
    }

    #[inline]
    fn remove(&mut self, at: usize) {
        if self.first() == Some(at) {
            (self.indices, self.len) = (self.indices >> 8, self.len - 1);
        } else if let Some(place) = self.iter().position(|other| other == at) {
            let later = u64::MAX << (8 * place);
            self.indices = self.indices & !later | self.indices >> 8 & later;
            self.len -= 1;
        }
    }
}

/// A tournament tree. Its second half has the bookings, and node `n` holds the earlier of nodes `2n` and
/// `2n + 1`, so node 1 holds the first.
#[derive(Debug, Default)]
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

    #[inline]
    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    fn copy_from(&mut self, source: &Self) {
        if !(self.is_empty() && source.is_empty()) {
            self.0.clone_from(&source.0);
        }
    }

    /// It must be empty.
    fn fill(&mut self, bookings: impl ExactSizeIterator<Item = Booking>) {
        let leaves = bookings.len().next_power_of_two();
        self.0.resize(2 * leaves, Booking::NONE);
        self.0[leaves..].iter_mut().zip(bookings).for_each(|(leaf, booking)| *leaf = booking);
        for node in (1..leaves).rev() {
            self.0[node] = self.0[2 * node].min(self.0[2 * node + 1]);
        }
    }

    fn set(&mut self, at: usize, mut earliest: Booking) {
        let mut node = self.leaves() + at;
        while node > 0 && mem::replace(&mut self.0[node], earliest) != earliest {
            // As numbers: `min` of the packed type goes through memory.
            earliest = Booking(earliest.0.min(self.0[node ^ 1].0));
            node /= 2;
        }
    }

    fn first(&self, last: u64) -> Option<usize> {
        self.0.get(1).filter(|first| first.tick() <= last).map(|&first| self.descend(1, first))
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

    fn audit(&self, booking: impl Fn(usize) -> Option<Booking>) {
        for node in 1..self.0.len() {
            let expected = match node.checked_sub(self.leaves()) {
                Some(at) => booking(at).unwrap_or(Booking::NONE),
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
        let (mut queue, mut plain) = (Queue::<()>::new(), Vec::new());
        let mut dice = Dice::new(Luck::Seed(1));
        for _ in 0..5_000 {
            let [booking, last] = [(); 2].map(|()| Booking::new(dice.roll(30).into(), 0, 0));
            let at = dice.roll(plain.len() as u32) as usize;
            match dice.roll(100) {
                0..3 => {
                    let mut keeps = (0..).map(|at| at % 3 == 0);
                    let mut again = keeps.clone();
                    plain.retain(|_| keeps.next().unwrap());
                    queue.retain(|| again.next().unwrap());
                }
                roll if roll < 25 || plain.is_empty() => {
                    plain.push(None);
                    queue.grow(plain.len());
                }
                roll => {
                    queue.update(at, |old, ()| {
                        assert_eq!(
                            old,
                            mem::replace(&mut plain[at], (roll > 40).then_some(booking))
                        );
                        plain[at]
                    });
                }
            }
            queue.audit();
            let due = (0..plain.len()).filter(|&at| plain[at].is_some_and(|one| one <= last));
            assert_eq!(queue.first(last.tick()), due.clone().min_by_key(|&at| plain[at]));
            assert_eq!(queue.next(at, last), due.clone().find(|&other| other >= at));
        }
    }
}
