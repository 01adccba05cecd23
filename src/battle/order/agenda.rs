//! What a battle keeps for its schedule: the time, who is due when, and what they plan.

use core::{iter, mem, num::NonZeroU32};

use smallvec::SmallVec;

use super::{Booking, queue::Queue};
use crate::{
    battle::{
        rules::Rules,
        state::{Action, Entity, EntityId, INLINE, Optional, Roster},
    },
    hint::rare,
    ratio::Ratio,
};

/// From the battle's start to its end, `queue` has each index of the roster.
#[doc(hidden)]
#[derive(Debug)]
pub struct Agenda<R: Rules> {
    queue: Queue<Entry<R>>,
    /// The present tick. No booking is earlier.
    pub(crate) now: u64,
    pub(crate) cost: TurnCost,
    /// Whom the first planning prompt is for.
    pub(crate) planner: Option<EntityId>,
    /// For each side, who has yet to be asked for a plan. It is a cache, which spares a prompt from
    /// looking for them.
    pub(crate) unasked: [Unasked; 2],
    /// Whether the first turns have been booked.
    pub(crate) is_open: bool,
    /// Whether the battle began under 0.1, which carried nothing from wait to wait, and set each after
    /// durations had counted down. Its replay depends on that.
    pub(crate) has_old_waits: bool,
    /// Those who have joined, risen or returned in this step.
    pub(crate) arrivals: SmallVec<[usize; INLINE]>,
}

/// What the agenda knows of one entity, besides its booking. All of it is for the next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entry<R: Rules> {
    /// Ticks to add to its next wait, while it has no booking.
    pub shift: i64,
    /// What its last [paced](Wait::speed) wait rounded up, in basis points.
    pub carry: u32,
    /// Whether its booking was delayed, so that a new one must not be earlier.
    pub is_delayed: bool,
    /// `None` until its controller has been asked for a plan.
    pub planned_by: Option<Planner>,
    pub plan: Option<Action<R>>,
    /// Whether it could not plan this round while a rival player could, and so must not be prompted.
    pub missed_plan: bool,
}

/// Of one side's entities with some tick and priority, those that could plan and have not been asked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unasked {
    /// The last booking with that tick and priority.
    pub ties: Booking,
    /// All of them are at this index or above, and below `end`.
    pub start: usize,
    pub end: usize,
}

impl Unasked {
    /// Nothing is known.
    pub const ANYONE: Self = Self { ties: Booking::NONE, start: 0, end: usize::MAX };
    pub const NO_ONE: Self = Self { ties: Booking::NONE, start: usize::MAX, end: 0 };
}

/// How long an entity waits for its next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wait {
    /// Ticks, or with a speed a cost in basis points.
    pub amount: u32,
    /// How much of that each tick pays off, at least 1.
    pub speed: Option<NonZeroU32>,
}

impl Wait {
    /// The ticks, and what is carried to the next wait.
    #[inline(always)]
    pub fn ticks(self, carry: u32) -> (u32, u32) {
        let Some(speed) = self.speed.map(NonZeroU32::get) else { return (self.amount, carry) };
        let ticks = self.amount.saturating_sub(carry).div_ceil(speed).max(1);
        let paid = u64::from(ticks) * u64::from(speed) + u64::from(carry);
        (ticks, (paid - u64::from(self.amount)).min((speed - 1).into()) as u32)
    }
}

/// Who makes an entity's plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Planner {
    Controller,
    Player,
    /// A view has hidden its controller's plan, which is guessed when it is needed.
    Hidden,
}

/// What the turn in progress costs so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TurnCost {
    /// The actions before the present one.
    pub earlier: Ratio,
    /// `None` until the game has said.
    pub present: Option<Ratio>,
}

impl TurnCost {
    #[inline]
    pub fn total(self) -> Ratio {
        let present = self.present.unwrap_or(Ratio::ONE).basis_points();
        Ratio::from_basis_points(self.earlier.basis_points().saturating_add(present))
    }
}

/// Bookings.
impl<R: Rules> Agenda<R> {
    #[inline]
    pub(crate) fn queue(&self) -> &Queue<Entry<R>> {
        &self.queue
    }

    /// Those from the index `from` on whose bookings come no later than `last`, in joining order.
    pub(crate) fn due_by(&self, from: usize, last: Booking) -> impl Iterator<Item = usize> {
        iter::successors(self.queue.next(from, last), move |&at| self.queue.next(at + 1, last))
    }

    /// Books an entity's next turn, in place of any that it had.
    #[inline(always)]
    pub(crate) fn book(&mut self, at: usize, wait: Wait, priority: i32, spd: u32) {
        let time = self.time();
        self.queue.update(at, |old, entry| {
            Some(Booking::new(time.after(wait, old, entry), priority, spd))
        });
    }

    /// What [`book`](Self::book) would book.
    pub(crate) fn would_book(&self, at: usize, wait: Wait, priority: i32, spd: u32) -> Booking {
        Booking::new(
            self.time().after(wait, self.queue.booking(at), &mut self.entry(at)),
            priority,
            spd,
        )
    }

    #[inline(always)]
    fn time(&self) -> Time {
        Time { now: self.now, is_open: self.is_open, carries: !self.has_old_waits }
    }

    /// Moves an entity's booking, or else its next. Returns by how many ticks.
    pub(crate) fn delay(&mut self, at: usize, mut ticks: i32) -> i32 {
        self.queue.update(at, |old, entry| {
            let Some(old) = old else {
                entry.shift = entry.shift.saturating_add(ticks.into());
                return None;
            };
            let tick = shifted(old.tick(), ticks.into(), self.now);
            entry.is_delayed |= ticks > 0;
            ticks = tick.wrapping_sub(old.tick()) as i32;
            Some(Booking::new(tick, old.priority(), old.spd()))
        });
        ticks
    }

    /// Moves the time on, and every booking with it.
    pub(crate) fn skip(&mut self, ticks: u64) {
        (self.now, self.unasked) = (self.now + ticks, [Unasked::ANYONE; 2]);
        for at in 0..self.queue.len() {
            self.queue.update(at, |old, _| {
                let tick = old?.tick().saturating_add(ticks).min(Booking::LAST_TICK);
                Some(Booking::new(tick, old?.priority(), old?.spd()))
            });
        }
    }

    /// Uses an entity's booking up, as its turn begins.
    #[inline(always)]
    pub(crate) fn begin_turn(&mut self, at: usize) {
        self.planner = None;
        self.queue.update(at, |old, entry| {
            (self.now, entry.is_delayed) = (old?.tick(), false);
            None
        });
    }
}

/// What a wait is counted from.
#[derive(Clone, Copy)]
struct Time {
    now: u64,
    is_open: bool,
    carries: bool,
}

impl Time {
    /// The tick on which `wait` ends for an entity that had the booking `old`. It uses up what `entry`
    /// kept for that wait.
    #[inline(always)]
    fn after<R: Rules>(self, wait: Wait, old: Option<Booking>, entry: &mut Entry<R>) -> u64 {
        let (ticks, carry) = wait.ticks(entry.carry);
        entry.carry = if self.carries { carry } else { 0 };
        // Rounds and their ticks are 32 bits each, which leaves room for a wait.
        let tick = self.now + u64::from(ticks.max(self.is_open.into()));
        if let Some(delayed) = old.filter(|_| entry.is_delayed) {
            rare();
            tick.max(delayed.tick())
        } else if entry.shift != 0 {
            rare();
            entry.is_delayed = entry.shift > 0;
            shifted(tick, mem::take(&mut entry.shift), self.now)
        } else {
            tick
        }
    }
}

/// Hastening stops at the tick after `now`, so that time always moves on.
#[inline]
fn shifted(tick: u64, by: i64, now: u64) -> u64 {
    tick.saturating_add_signed(by).max(tick.min(now + 1)).min(Booking::LAST_TICK)
}

/// Plans.
impl<R: Rules> Agenda<R> {
    #[inline]
    pub(crate) fn entry(&self, at: usize) -> Entry<R> {
        self.queue.entry(at)
    }

    #[inline]
    pub(crate) fn set_plan(&mut self, at: usize, by: Option<Planner>, plan: Option<Action<R>>) {
        let entry = self.queue.entry_mut(at);
        (entry.planned_by, entry.plan) = (by, plan);
    }

    #[inline]
    pub(crate) fn set_missed_plan(&mut self, at: usize, missed_plan: bool) {
        self.queue.entry_mut(at).missed_plan = missed_plan;
    }

    /// An entity may have become able to plan: a stun has ended, or a claim has been dropped.
    #[inline]
    pub(crate) fn note_may_plan(&mut self, at: usize, entity: &Entity<R>) {
        if self.queue.booking(at).is_some()
            && self.entry(at).planned_by.is_none()
            && entity.can_plan()
        {
            let Unasked { start, end, .. } = &mut self.unasked[entity.side() as usize];
            (*start, *end) = (at.min(*start), (at + 1).max(*end));
        }
    }

    #[inline]
    pub(crate) fn take_plan(&mut self, at: usize) -> Option<Action<R>> {
        self.queue.entry_mut(at).plan.take()
    }
}

/// Following the roster.
impl<R: Rules> Agenda<R> {
    /// Makes room for those who have joined.
    #[inline]
    pub(crate) fn fit(&mut self, roster: &Roster<R>) {
        self.queue.grow(roster.len());
    }

    /// Replaces all that is known of an entity.
    #[inline]
    pub(crate) fn reset(&mut self, at: usize, booking: Option<Booking>, entry: Entry<R>) {
        self.queue.update(at, |_, old| {
            *old = entry;
            booking
        });
    }

    /// Drops forgotten adds, as the roster is about to.
    pub(crate) fn sweep(&mut self, roster: &Roster<R>) {
        self.unasked = [Unasked::ANYONE; 2];
        let mut entities = roster.all().iter();
        self.queue.retain(|| entities.next().is_some_and(|entity| !entity.is_forgotten()));
    }

    /// Leaves nothing but the time.
    #[inline]
    pub(crate) fn end(&mut self) {
        self.queue.clear();
        self.arrivals.clear();
        (self.cost, self.planner) = Default::default();
    }

    #[inline]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { queue, now, cost, planner, unasked, is_open, has_old_waits, arrivals } = source;
        self.queue.copy_from(queue);
        (self.now, self.cost, self.planner, self.unasked) = (*now, *cost, *planner, *unasked);
        (self.is_open, self.has_old_waits) = (*is_open, *has_old_waits);
        self.arrivals.clear();
        self.arrivals.extend_from_slice(arrivals);
    }

    pub(crate) fn audit(&self, roster: &Roster<R>) {
        self.queue.audit();
        assert!([0, roster.len()].contains(&self.queue.len()), "an entry for each entity");
        for (at, entity) in roster.all().iter().enumerate() {
            let entry = self.entry(at);
            let Some(booking) = self.queue.booking(at) else {
                assert!(!entry.is_delayed, "only a booking is delayed");
                assert!(entity.is_up() || entry == Entry::default(), "the gone have no entry");
                continue;
            };
            assert!(entity.is_up() && entry.shift == 0, "only those who are up are booked");
            assert!(booking.tick() >= self.now, "no booking is in the past");
            let Unasked { ties, start, end } = self.unasked[entity.side() as usize];
            let is_ruled_out = ties == booking.end_of_ties() && !(start..end).contains(&at);
            assert!(!is_ruled_out || entry.planned_by.is_some() || !entity.can_plan(), "`unasked`");
        }
    }
}

impl<R: Rules> Optional for Agenda<R> {}

impl<R: Rules> Default for Agenda<R> {
    #[inline]
    fn default() -> Self {
        Self {
            queue: Queue::new(),
            now: 0,
            cost: TurnCost::default(),
            planner: None,
            unasked: [Unasked::ANYONE; 2],
            is_open: false,
            has_old_waits: false,
            arrivals: SmallVec::new(),
        }
    }
}
