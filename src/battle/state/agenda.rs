//! What a battle keeps for its schedule: the time, who is due when, and what they plan.

use core::{
    fmt::Debug,
    iter, mem,
    panic::{RefUnwindSafe, UnwindSafe},
};

use smallvec::SmallVec;

use super::{
    action::Action,
    id::EntityId,
    list::{INLINE, InlineList},
    queue::{Booking, Queue},
    roster::Roster,
};
use crate::{battle::rules::Rules, ratio::Ratio};

/// An [`Agenda`], or `()` for the default rounds, which so pay nothing for one.
///
/// It asks for the auto traits so that generic code can count on a battle having them.
#[doc(hidden)]
pub trait MaybeAgenda<R: Rules>:
    Debug + Default + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe
{
    const EXISTS: bool = false;

    #[inline]
    fn get(&self) -> Option<&Agenda<R>> {
        None
    }

    #[inline]
    fn get_mut(&mut self) -> Option<&mut Agenda<R>> {
        None
    }
}

impl<R: Rules> MaybeAgenda<R> for () {}

impl<R: Rules<Skill: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>> MaybeAgenda<R>
    for Agenda<R>
{
    const EXISTS: bool = true;

    #[inline]
    fn get(&self) -> Option<&Self> {
        Some(self)
    }

    #[inline]
    fn get_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

/// From the battle's start to its end, `queue` and `entries` have each index of the roster.
#[doc(hidden)]
#[derive(Debug)]
pub struct Agenda<R: Rules> {
    queue: Queue,
    entries: InlineList<Entry<R>>,
    /// The present tick. No booking is earlier.
    pub(crate) now: u64,
    pub(crate) cost: TurnCost,
    /// Whom a planning prompt is for.
    pub(crate) planner: Option<EntityId>,
    /// For each side, a tick and priority whose entities have all been asked for a plan. It is a
    /// cache, which spares a prompt from looking for them.
    pub(crate) all_asked: [Booking; 2],
    /// Whether the first turns have been booked.
    pub(crate) is_open: bool,
    /// Those who have joined, risen or returned in this step.
    pub(crate) arrivals: SmallVec<[usize; INLINE]>,
    /// Whether the schedule's `due` is running, which a forecast must then not call.
    pub(crate) is_asking: bool,
}

/// What the agenda knows of one entity, besides its booking. All of it is for the next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entry<R: Rules> {
    /// Ticks to add to its next wait, while it has no booking.
    pub shift: i64,
    /// Whether its booking was delayed, so that a new one must not be earlier.
    pub is_delayed: bool,
    /// `None` until its controller has been asked for a plan.
    pub planned_by: Option<Planner>,
    pub plan: Option<Action<R>>,
}

/// Who makes an entity's plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Planner {
    Controller,
    Player,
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
    pub(crate) fn queue(&self) -> &Queue {
        &self.queue
    }

    /// Those from the index `from` on whose bookings come no later than `last`, in joining order.
    pub(crate) fn due_by(&self, from: usize, last: Booking) -> impl Iterator<Item = usize> {
        iter::successors(self.queue.next(from, last), move |&at| self.queue.next(at + 1, last))
    }

    /// Books an entity's next turn `wait` ticks from now, in place of any that it had.
    #[inline(always)]
    pub(crate) fn book(&mut self, at: usize, wait: u32, priority: i32, spd: u32) {
        // Rounds and their ticks are 32 bits each, which leaves room for a wait.
        let mut tick = self.now + u64::from(wait.max(self.is_open.into()));
        if self.entries[at].shift != 0 || self.queue.get(at).is_some() {
            tick = self.keep_delay(at, tick);
        }
        self.queue.insert(at, Booking::new(tick, priority, spd));
    }

    /// Removes an entity's booking, and applies any delay to the `tick` of its new one.
    #[cold]
    fn keep_delay(&mut self, at: usize, tick: u64) -> u64 {
        let (old, entry) = (self.queue.remove(at), &mut self.entries[at]);
        let (earliest, shift) = (if entry.is_delayed { old.tick() } else { 0 }, mem::take(&mut entry.shift));
        entry.is_delayed |= shift > 0;
        self.shifted(tick, shift).max(earliest)
    }

    /// Moves an entity's booking, or else its next. Returns by how many ticks.
    pub(crate) fn delay(&mut self, at: usize, ticks: i32) -> i32 {
        let Some(booking) = self.queue.get(at) else {
            self.entries[at].shift = self.entries[at].shift.saturating_add(ticks.into());
            return ticks;
        };
        let tick = self.shifted(booking.tick(), ticks.into());
        self.queue.set(at, Booking::new(tick, booking.priority(), booking.spd()));
        self.entries[at].is_delayed |= ticks > 0;
        tick.wrapping_sub(booking.tick()) as i32
    }

    /// Hastening stops at the next tick, so that time always moves on.
    fn shifted(&self, tick: u64, by: i64) -> u64 {
        tick.saturating_add_signed(by).max(tick.min(self.now + 1)).min(Booking::LAST_TICK)
    }

    /// Moves time on to an entity's booking.
    #[inline]
    pub(crate) fn advance_to(&mut self, at: usize) {
        self.now = self.queue.get(at).map_or(self.now, Booking::tick);
    }

    /// Uses an entity's booking up, as its turn begins.
    #[inline]
    pub(crate) fn begin_turn(&mut self, at: usize) {
        self.now = self.queue.remove(at).tick();
        self.entries[at].is_delayed = false;
        self.planner = None;
    }
}

/// Plans.
impl<R: Rules> Agenda<R> {
    #[inline]
    pub(crate) fn entry(&self, at: usize) -> Entry<R> {
        self.entries.get(at).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn set_plan(&mut self, at: usize, by: Option<Planner>, plan: Option<Action<R>>) {
        let entry = &mut self.entries[at];
        (entry.planned_by, entry.plan) = (by, plan);
    }

    #[inline]
    pub(crate) fn take_plan(&mut self, at: usize) -> Option<Action<R>> {
        self.entries[at].plan.take()
    }
}

/// Following the roster.
impl<R: Rules> Agenda<R> {
    /// Makes room for those who have joined.
    #[inline]
    pub(crate) fn fit(&mut self, roster: &Roster<R>) {
        for _ in self.entries.len()..roster.len() {
            self.entries.push(Entry::default());
            self.queue.push();
        }
    }

    /// Replaces all that is known of an entity.
    #[inline]
    pub(crate) fn reset(&mut self, at: usize, booking: Booking, entry: Entry<R>) {
        self.queue.set(at, booking);
        self.entries[at] = entry;
    }

    /// Drops forgotten adds, as the roster is about to.
    pub(crate) fn sweep(&mut self, roster: &Roster<R>) {
        let stays = || roster.all().iter().map(|entity| !entity.is_forgotten());
        let (mut entries, mut bookings) = (stays(), stays());
        self.entries.retain(|_| entries.next() == Some(true));
        self.queue.retain(|| bookings.next() == Some(true));
    }

    /// Leaves nothing but the time.
    #[inline]
    pub(crate) fn end(&mut self) {
        self.queue.clear();
        self.entries.clear();
        self.arrivals.clear();
        (self.cost, self.planner) = Default::default();
    }

    #[inline]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { queue, entries, now, cost, planner, all_asked, is_open, arrivals, is_asking } =
            source;
        self.queue.copy_from(queue);
        self.entries.copy_from(entries);
        (self.now, self.cost, self.planner, self.all_asked) = (*now, *cost, *planner, *all_asked);
        (self.is_open, self.is_asking) = (*is_open, *is_asking);
        self.arrivals.clear();
        self.arrivals.extend_from_slice(arrivals);
    }

    pub(super) fn audit(&self, roster: &Roster<R>) {
        self.queue.audit();
        assert!([0, roster.len()].contains(&self.entries.len()), "an entry for each entity");
        for (at, (entity, entry)) in roster.all().iter().zip(self.entries.iter()).enumerate() {
            let Some(booking) = self.queue.get(at) else {
                assert!(!entry.is_delayed, "only a booking is delayed");
                assert!(entity.is_up() || *entry == Entry::default(), "the gone have no entry");
                continue;
            };
            assert!(entity.is_up() && entry.shift == 0, "only those who are up are booked");
            assert!(booking.tick() >= self.now, "no booking is in the past");
            let is_cached = self.all_asked[entity.side() as usize] == booking.end_of_ties();
            assert!(!is_cached || entry.planned_by.is_some(), "`all_asked`");
        }
    }
}

impl<R: Rules> Default for Agenda<R> {
    #[inline]
    fn default() -> Self {
        Self {
            queue: Queue::new(),
            entries: InlineList::new(),
            now: 0,
            cost: TurnCost::default(),
            planner: None,
            all_asked: [Booking::NONE; 2],
            is_open: false,
            arrivals: SmallVec::new(),
            is_asking: false,
        }
    }
}
