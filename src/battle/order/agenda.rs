//! The order of turns under a schedule: the time, and who is due when.
//!
//! `booking.rs` works out when a turn is, and `plans.rs` keeps what is planned for it.
//!
//! Ending a turn is forced inline, since it is part of the loop of turns.

use core::mem;

use smallvec::SmallVec;

use super::{Planner, TurnOrder, When, booking::TurnCost, plans::Unasked, queue::Queue};
use crate::{
    battle::{
        rules::Rules,
        state::{Action, Battle, Entity, EntityId, INLINE, Ruling, Turn, TurnPart},
    },
    ratio::Ratio,
};

/// What a battle keeps for its schedule. An entity's next turn is its *booking*.
#[doc(hidden)]
#[derive(Debug)]
pub struct Agenda<R: Rules> {
    /// From the battle's start to its end, it has each index of the roster.
    pub(crate) queue: Queue<Entry<R>>,
    /// The present tick. No booking is earlier.
    pub(crate) now: u64,
    pub(crate) cost: TurnCost,
    /// Whom the first planning prompt is for.
    pub(crate) planner: Option<EntityId>,
    pub(super) unasked: Unasked,
    /// Whether the first turns have been booked.
    pub(crate) is_open: bool,
    /// Whether the battle began under 0.1, which carried nothing from wait to wait, and set each after
    /// durations had counted down. Its replay depends on that.
    pub(crate) has_old_waits: bool,
    /// Those who have joined, risen or returned in this step.
    pub(super) arrivals: SmallVec<[usize; INLINE]>,
}

/// What the agenda knows of one entity, besides its booking. All of it is for the next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entry<R: Rules> {
    /// Ticks to add to its next wait, while it has no booking.
    pub shift: i64,
    /// What its last [paced](super::Due::paced) wait rounded up, in basis points.
    pub carry: u32,
    /// Whether its booking was delayed, so that a new one must not be earlier.
    pub is_delayed: bool,
    /// `None` until its controller has been asked for a plan.
    pub planned_by: Option<Planner>,
    pub plan: Option<Action<R>>,
    /// Whether it could not plan this round while a rival player could, and so must not be prompted.
    pub missed_plan: bool,
}

impl<R: Rules> Default for Agenda<R> {
    fn default() -> Self {
        Self {
            queue: Queue::new(),
            now: 0,
            cost: TurnCost::default(),
            planner: None,
            unasked: Unasked::UNKNOWN,
            is_open: false,
            has_old_waits: false,
            arrivals: SmallVec::new(),
        }
    }
}

impl<R: Rules<__Order = Self>> TurnOrder<R> for Agenda<R> {
    const IS_AGENDA: bool = true;

    fn agenda(&self) -> Option<&Self> {
        Some(self)
    }

    fn agenda_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    #[inline]
    fn open(battle: &mut Battle<R>) {
        battle.order.queue.grow(battle.roster.len());
    }

    /// It is booked as the step ends.
    #[inline]
    fn arrive(battle: &mut Battle<R>, at: usize) {
        Self::open(battle);
        battle.order.arrivals.push(at);
    }

    #[inline]
    fn depart(battle: &mut Battle<R>, at: usize) {
        battle.order.queue.set(at, None, Entry::default());
    }

    /// Books them in joining order. After the start hooks, that is everyone.
    #[inline]
    fn place_arrivals(battle: &mut Battle<R>) {
        if !battle.order.is_open {
            Self::open(battle);
            battle.order.arrivals.clear();
            battle.for_living(|battle, at| battle.book(at, When::Entered));
            battle.order.is_open = true;
        } else if !battle.order.arrivals.is_empty() {
            let mut arrivals = mem::take(&mut battle.order.arrivals);
            arrivals.sort_unstable();
            arrivals.dedup();
            arrivals.retain(|&mut at| battle.roster[at].is_up());
            arrivals.into_iter().for_each(|at| battle.book(at, When::Entered));
        }
    }

    fn sweep(Battle { order, roster, .. }: &mut Battle<R>) {
        order.unasked = Unasked::UNKNOWN;
        let mut entities = roster.all().iter();
        order.queue.retain(|| entities.next().is_some_and(|entity| !entity.is_forgotten()));
        roster.sweep(roster.first_forgotten());
    }

    /// Plans that are left from the last round are dropped.
    #[inline]
    fn start_round(battle: &mut Battle<R>) {
        battle.for_living(|battle, at| {
            battle.order.drop_plan(at);
            battle.book(at, When::Round(battle.round()));
        });
    }

    #[inline]
    fn next(battle: &mut Battle<R>) -> Option<usize> {
        battle.first_due()
    }

    /// Uses the entity's booking up, and moves the time on to it.
    #[inline]
    fn begin_turn(Battle { order, roster, .. }: &mut Battle<R>, at: usize) {
        order.planner = None;
        order.queue.update(at, |old, entry| {
            (order.now, entry.is_delayed) = (old?.tick(), false);
            None
        });
        roster[at].keeps_turn = true;
    }

    /// Books the next turn now, so that a status of one turn bears on one wait.
    #[inline]
    fn before_countdown(battle: &mut Battle<R>) {
        if let Some(turn) = battle.clock.turn.filter(|_| !battle.order.has_old_waits) {
            Self::end_turn(battle);
            battle.clock.turn = Some(Turn { part: TurnPart::Booked, ..turn });
        }
    }

    /// Books the entity's next turn, unless that is done or it has fallen or left.
    #[inline(always)]
    fn end_turn(battle: &mut Battle<R>) {
        let (cost, tick) = (mem::take(&mut battle.order.cost).total(), battle.order.now);
        let actor = battle.turn_holder();
        battle.clock.turn = None;
        if let Some(at) = actor {
            battle.order.drop_plan(at);
            battle.book(at, When::TurnEnded { cost, tick });
        }
    }

    #[inline]
    fn end_round(battle: &mut Battle<R>) {
        battle.order.now = Battle::<R>::last_tick(battle.round());
    }

    /// Leaves nothing but the time.
    fn end(&mut self) {
        self.queue.clear();
        self.arrivals.clear();
        (self.cost, self.planner) = Default::default();
    }

    fn waiting(battle: &Battle<R>) -> impl Iterator<Item = &Entity<R>> + Clone {
        let (queue, picked) = (&battle.order.queue, battle.picked());
        let mut booked = SmallVec::<[usize; INLINE]>::new();
        booked.extend(
            battle.last_booking_of_round().into_iter().flat_map(|last| queue.due_by(0, last)),
        );
        booked.sort_unstable_by_key(|&at| (Some(at) != picked, queue.booking(at), at));
        booked.into_iter().map(|at| &battle.roster[at])
    }

    fn next_to_act(battle: &Battle<R>) -> Option<&Entity<R>> {
        let first = battle.first_in_round().map(|at| &battle.roster[at]);
        first.or_else(|| Some(Self::forecast(battle, Ratio::ONE).next()?.1))
    }

    fn forecast(battle: &Battle<R>, cost: Ratio) -> impl Iterator<Item = (u64, &Entity<R>)> {
        let may_ask = battle.outcome().is_none() && !battle.rulings.is_in(Ruling::Due);
        may_ask.then(|| battle.forecast_bookings(cost)).into_iter().flatten()
    }

    /// A save holds the bookings apart, and lists no one as waiting.
    #[cfg(feature = "serde")]
    fn to_resume(_: &Battle<R>) -> impl Iterator<Item = &Entity<R>> + Clone {
        core::iter::empty()
    }

    #[cfg(feature = "serde")]
    fn resume(battle: &mut Battle<R>, waiting: &[EntityId]) -> Result<(), &'static str> {
        Self::open(battle);
        battle.clock.turn.map(|turn| battle.resume_turn_of(turn.entity)).transpose()?;
        waiting.is_empty().then_some(()).ok_or("a schedule has the order")
    }

    fn copy_from(&mut self, source: &Self) {
        let Self { queue, now, cost, planner, unasked, is_open, has_old_waits, arrivals } = source;
        self.queue.copy_from(queue);
        (self.now, self.cost, self.planner, self.unasked) = (*now, *cost, *planner, *unasked);
        (self.is_open, self.has_old_waits) = (*is_open, *has_old_waits);
        self.arrivals.clear();
        self.arrivals.extend_from_slice(arrivals);
    }

    fn audit(Battle { order, roster, .. }: &Battle<R>) {
        order.queue.audit();
        assert!([0, roster.len()].contains(&order.queue.len()), "an entry for each entity");
        for (at, entity) in roster.all().iter().enumerate() {
            let entry = order.queue.entry(at);
            let Some(booking) = order.queue.booking(at) else {
                assert!(!entry.is_delayed, "only a booking is delayed");
                assert!(entity.is_up() || entry == Entry::default(), "the gone have no entry");
                continue;
            };
            assert!(entity.is_up() && entry.shift == 0, "only those who are up are booked");
            assert!(booking.tick() >= order.now, "no booking is in the past");
            let is_ruled_out = order.unasked.rules_out(entity.side(), at, booking);
            assert!(!is_ruled_out || entry.planned_by.is_some() || !entity.can_plan(), "`unasked`");
        }
    }
}
