//! What a battle keeps of plans: who has one, who is still to make one, and what they do to the order.
//!
//! `play/planning.rs` does the asking. Under rules with no plans, all of this does nothing.

use core::mem;

use super::{Agenda, Due, TurnOrder, When, agenda::Entry, queue::Booking};
use crate::battle::{
    rules::Rules,
    state::{Action, Battle, EntityId, Group, Lifecycle, Resume, Side, Wants},
};

/// Who makes an entity's plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Planner {
    Controller,
    Player,
    /// A view has hidden its controller's plan, which is guessed when it is needed.
    Hidden,
}

impl<R: Rules> Agenda<R> {
    pub(super) fn drop_plan(&mut self, at: usize) {
        if Battle::<R>::PLANS {
            let entry = self.queue.entry_mut(at);
            (entry.planned_by, entry.plan, entry.missed_plan) = (None, None, false);
        }
    }
}

/// An entity's plan.
impl<R: Rules> Battle<R> {
    /// What an entity has [planned](crate::Controller::plan), and has yet to do.
    ///
    /// The checks of a player's command see neither the plan that it would replace nor a rival
    /// player's, so a refusal gives no plan away. They see all plans when they run again in the
    /// entity's turn.
    pub fn plan(&self, entity: EntityId) -> Option<Action<R>> {
        let at = self.roster.find(entity)?;
        let entry = self.entry(at);
        let is_hidden =
            self.rulings.commanded().and_then(|id| self.entity(id)).is_some_and(|user| {
                let is_replaced = user.id() == entity
                    && self.clock.lifecycle == Lifecycle::Planning
                    && !self.is_asking();
                is_replaced
                    || (entry.planned_by == Some(Planner::Player) && user.opposes(&self.roster[at]))
            });
        entry.plan.filter(|_| !is_hidden)
    }

    /// Runs the game's checks of a command for `entity`, from which [`plan`](Self::plan) keeps some plans.
    #[inline]
    pub(crate) fn checking_for<T>(&self, entity: EntityId, checks: impl FnOnce() -> T) -> T {
        if Self::PLANS_ROUNDS { self.rulings.checking_for(entity, checks) } else { checks() }
    }

    /// What the agenda knows of an entity.
    pub(crate) fn entry(&self, at: usize) -> Entry<R> {
        self.order.agenda().map(|agenda| agenda.queue.entry(at)).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn entry_mut(&mut self, at: usize) -> Option<&mut Entry<R>> {
        Some(self.order.agenda_mut()?.queue.entry_mut(at))
    }

    pub(crate) fn booking(&self, at: usize) -> Option<Booking> {
        self.order.agenda()?.queue.booking(at)
    }

    pub(crate) fn set_plan(&mut self, at: usize, by: Option<Planner>, plan: Option<Action<R>>) {
        if let Some(entry) = self.entry_mut(at) {
            (entry.planned_by, entry.plan) = (by, plan);
        }
    }

    pub(crate) fn take_plan(&mut self, at: usize) -> Option<Action<R>> {
        self.entry_mut(at)?.plan.take()
    }
}

/// Players' plans.
impl<R: Rules> Battle<R> {
    /// Whom the first planning prompt is for.
    pub(crate) fn planner(&self) -> Option<usize> {
        let id =
            self.order.agenda()?.planner.filter(|_| self.clock.lifecycle == Lifecycle::Planning);
        self.roster.find(id?)
    }

    /// Under `Plans::EachTurn`, the planner also has the next turn, ahead of its ties.
    pub(crate) fn set_planner(&mut self, at: Option<usize>, lifecycle: Lifecycle) {
        if let Some(agenda) = self.order.agenda_mut() {
            agenda.planner = at.map(|at| self.roster[at].id());
        }
        self.clock.lifecycle = lifecycle;
    }

    /// Whether a player is to plan for the entity `at`, or has.
    fn is_planned_by_player(&self, at: usize) -> bool {
        self.entry(at).planned_by == Some(Planner::Player) && self.roster[at].can_plan()
    }

    /// Where `id` is, if it may give a plan now.
    pub(crate) fn find_planner(&self, id: EntityId) -> Option<usize> {
        let (planner, at) = (self.planner()?, self.roster.find(id)?);
        let queue = &self.order.agenda()?.queue;
        let last = if Self::PLANS_ROUNDS {
            self.last_booking_of_round()?
        } else if self.roster[at].opposes(&self.roster[planner]) {
            return None;
        } else {
            queue.booking(queue.first(self.tick())?)?.end_of_ties()
        };
        (queue.booking(at)? <= last && self.is_planned_by_player(at)).then_some(at)
    }

    /// The next player who has yet to plan this round, from the index `from` and then from the start.
    pub(crate) fn next_without_plan(&self, from: usize) -> Option<usize> {
        let (queue, last) = (&self.order.agenda()?.queue, self.last_booking_of_round()?);
        let mut due = queue.due_by(from, last).chain(queue.due_by(0, last));
        due.find(|&at| self.is_planned_by_player(at) && queue.entry(at).plan.is_none())
    }

    /// Books again for those who have a plan for this round, and notes who has missed the chance.
    pub(crate) fn book_plans(&mut self) {
        let Some(last) = self.last_booking_of_round() else { return };
        let (mut from, mut has_players) = (0, None);
        while let Some(at) = self.order.agenda().and_then(|agenda| agenda.queue.next(from, last)) {
            let Entry { plan, planned_by, .. } = self.entry(at);
            if let Some(plan) = plan {
                self.book(at, When::Planned(plan));
            } else if planned_by != Some(Planner::Controller) && self.roster[at].has_controller() {
                let rivals = self.roster[at].side().opposite();
                let is_missed =
                    has_players.get_or_insert_with(|| self.sides_with_players())[rivals as usize];
                if let Some(entry) = self.entry_mut(at) {
                    entry.missed_plan = is_missed;
                }
            }
            from = at + 1;
        }
    }

    /// For each side, whether anyone who is up has [`Player`](crate::Player), or has prompted for a plan.
    #[cold]
    fn sides_with_players(&self) -> [bool; 2] {
        let has_prompted = |at| self.entry(at).planned_by == Some(Planner::Player);
        let is_player = |at: usize| self.roster[at].wants(Wants::PLAYER) || has_prompted(at);
        [Side::Party, Side::Enemies].map(|side| self.roster.members(Group::Up(side)).any(is_player))
    }
}

/// For each side, where to look for those who could plan their turns and have not been asked. It is a cache.
/// Without it, each prompt of a crowd that acts together would visit the whole crowd.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unasked([Span; 2]);

/// The indices `start..end`, which hold all such entities with one tick and priority.
#[derive(Clone, Copy, Debug)]
struct Span {
    /// The last booking with that tick and priority.
    ties: Booking,
    start: usize,
    end: usize,
}

impl Span {
    const ANYONE: Self = Self { ties: Booking::NONE, start: 0, end: usize::MAX };
    const NO_ONE: Self = Self { ties: Booking::NONE, start: usize::MAX, end: 0 };
}

impl Unasked {
    pub const UNKNOWN: Self = Self([Span::ANYONE; 2]);

    /// Whether the cache says that there is no need to ask the entity `at`.
    pub fn rules_out(&self, side: Side, at: usize, booking: Booking) -> bool {
        let Span { ties, start, end } = self.0[side as usize];
        ties == booking.end_of_ties() && !(start..end).contains(&at)
    }
}

/// A search for controllers to ask for their plans, during which their hooks run.
pub(crate) struct PlanSearch {
    /// The index to go on from.
    pub from: usize,
    end: usize,
    /// They are due no later than this.
    last: Booking,
    /// `None` for both.
    side: Option<Side>,
    /// Adds from this id on are not asked, or they could summon one another without end.
    newcomers: EntityId,
}

/// Finding controllers that have yet to plan.
impl<R: Rules> Battle<R> {
    /// A search among all who have a turn in this round.
    pub(crate) fn search_round(&self) -> Option<PlanSearch> {
        let (last, newcomers) = (self.last_booking_of_round()?, self.roster.next_id());
        Some(PlanSearch { from: 0, end: usize::MAX, last, side: None, newcomers })
    }

    /// A search among those whom a player might pick in place of the entity `at`.
    pub(crate) fn search_ties(&mut self, at: usize) -> Option<PlanSearch> {
        let (last, side) = (self.booking(at)?.end_of_ties(), self.roster[at].side());
        let known =
            mem::replace(&mut self.order.agenda_mut()?.unasked.0[side as usize], Span::NO_ONE);
        let Span { start: from, end, .. } = if known.ties == last { known } else { Span::ANYONE };
        Some(PlanSearch { from, end, last, side: Some(side), newcomers: self.roster.next_id() })
    }

    /// The next to ask, in joining order. `None` ends the search.
    #[inline]
    pub(crate) fn next_to_ask(&mut self, search: &PlanSearch) -> Option<usize> {
        let &PlanSearch { mut from, end, last, side, newcomers } = search;
        let Agenda { queue, unasked, .. } = self.order.agenda_mut()?;
        let span = side.map(|side| &mut unasked.0[side as usize]);
        // A plan's hook may have freed someone further on.
        let end = end.max(span.as_ref().map_or(0, |span| span.end));
        while from < end
            && let Some(at) = queue.next(from, last)
        {
            let entity = &self.roster[at];
            if queue.entry(at).planned_by.is_none()
                && side != Some(entity.side().opposite())
                && entity.id() < newcomers
                && entity.can_plan()
            {
                return Some(at);
            }
            from = at + 1;
        }
        span?.ties = last;
        None
    }

    /// An entity may have become able to plan: a stun has ended, or a claim has been dropped.
    pub(crate) fn note_may_plan(&mut self, at: usize) {
        if let Some(Agenda { queue, unasked, .. }) =
            self.order.agenda_mut().filter(|_| Self::PLANS_TURNS)
            && queue.booking(at).is_some()
            && queue.entry(at).planned_by.is_none()
            && self.roster[at].can_plan()
        {
            let Span { start, end, .. } = &mut unasked.0[self.roster[at].side() as usize];
            (*start, *end) = (at.min(*start), (at + 1).max(*end));
        }
    }

    /// Moves the time on to the turn of the entity `at`, which is about to be planned. Nothing can be booked
    /// on the present tick, so hooks cannot keep putting others before it.
    pub(crate) fn advance_to_turn_of(&mut self, at: usize) {
        if let Some(agenda) = self.order.agenda_mut() {
            agenda.now = agenda.queue.booking(at).map_or(agenda.now, Booking::tick);
        }
    }
}

/// Hiding a plan from a view.
impl<R: Rules> Battle<R> {
    /// Hides a controller's plan, and if `of_player` a player's too.
    pub(crate) fn hide_plan(&mut self, at: usize, of_player: bool) {
        let has_acted = self.turn_holder() == Some(at) && self.resume() != Resume::BeforeAction;
        let planner = match self.entry(at).planned_by {
            Some(Planner::Player) if of_player => Planner::Player,
            Some(Planner::Controller) if has_acted => Planner::Controller,
            Some(Planner::Controller) => Planner::Hidden,
            _ => return,
        };
        self.set_plan(at, Some(planner), None);
        if Self::PLANS_ROUNDS && self.clock.lifecycle != Lifecycle::Planning {
            self.book_as_unplanned(at);
        }
    }

    /// Once a round is under way, a booking tells of the plan that it was made for. This puts in its place
    /// the booking that the round's start would give, less any roll.
    fn book_as_unplanned(&mut self, at: usize) {
        let due = self.ask_due(at, When::Round(self.round())).unwrap_or(Due::NEXT);
        let [start, end] = [1, 0].map(|back| Self::last_tick(self.round().saturating_sub(back)));
        let earliest =
            if self.resume() == Resume::AfterRound { end.saturating_add(1) } else { self.tick() };
        let Some(agenda) = self.order.agenda_mut() else { return };
        agenda.queue.update(at, |old, entry| {
            entry.carry = 0;
            let tick = match entry.is_delayed {
                false => (start + u64::from(due.wait.ticks(0).0.max(1))).min(end),
                // Within a round of one tick, no plan can have changed the tick.
                true if end - start == 1 => old?.tick(),
                true => end,
            };
            old.map(|_| Booking::new(tick.max(earliest), due.priority, self.roster[at].spd()))
        });
    }
}
