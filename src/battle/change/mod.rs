//! Changes to a battle's entities. A file holds a rule, and the `Ctx` methods that offer it to a game.
//!
//! This file has `BattleMut`, through which they are made, and reporting them. Reporting is forced inline, so
//! that an event which no one wants is never built.

mod audience;
mod claims;
mod ctx;
mod pending;
mod presence;
mod statuses;
mod strikes;
mod thresholds;
mod turns;

pub(crate) use self::{
    ctx::{Buffer, HookEvents, Occasion},
    pending::{Hearers, INLINE_REACTIONS, Members, Pending, Reaction},
};
pub use self::{
    ctx::{Ctx, NoOne, Scene, Someone},
    presence::SummonError,
    strikes::Dealt,
};
use crate::{
    battle::{
        Cast, Event, Sink,
        referee::Referee,
        rules::Rules,
        state::{Battle, EntityId, Group, Kind, Wants, Whose},
    },
    chance::Dice,
    hint::rare,
};

/// A battle with its sink, and the work that the present step has left.
///
/// The files of this layer and of `play` add its methods, each those of one rule.
pub(crate) struct BattleMut<'a, R: Rules, K> {
    pub battle: &'a mut Battle<R>,
    pub pending: &'a mut Pending<R>,
    pub sink: &'a mut K,
}

impl<R: Rules> Battle<R> {
    /// Lends `change` this battle and `sink`, with no work left over from an earlier step.
    #[inline(always)]
    pub(crate) fn change<K, T>(
        &mut self,
        sink: &mut K,
        change: impl FnOnce(&mut BattleMut<'_, R, K>) -> T,
    ) -> T {
        change(&mut BattleMut { battle: self, pending: &mut Pending::new(), sink })
    }
}

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// `self`, for a call out of line that most turns do not make.
    #[inline(always)]
    pub fn rarely(&mut self) -> &mut Self {
        rare();
        self
    }

    /// Like `rarely`, for such a call from the loop of turns. It passes a copy of the three references, so that
    /// the loop can keep its own in registers. Elsewhere they are in memory, and copying them is slower.
    #[inline(always)]
    pub fn aside(&mut self) -> BattleMut<'_, R, K> {
        rare();
        BattleMut { battle: self.battle, pending: self.pending, sink: self.sink }
    }

    /// The referee borrows the whole battle, so it draws on a copy of the dice. This stores that copy, so
    /// that its draws count.
    #[inline(always)]
    pub fn keep_rolls(&mut self, dice: Dice) {
        if !R::Referee::__IS_STOCK {
            self.battle.dice = dice;
        }
    }

    /// Reports an event about the entity `at`: to the sink, and if it is of a kind that is
    /// [heard](Event::kind), to the directors, statuses and controllers that listen.
    ///
    /// It takes a closure so that an event that no one wants is never built.
    #[inline(always)]
    pub fn report(&mut self, at: usize, event: impl Fn() -> Event<R>) {
        self.report_with_endings(at, 0, event);
    }

    /// Like `report`, for an event that may have ended the entity's statuses in `ending`. They hear it too.
    #[inline(always)]
    pub fn report_with_endings(&mut self, at: usize, ending: u64, event: impl Fn() -> Event<R>) {
        if self.sink.is_on() {
            self.sink.record(event(), Cast::of(self.battle));
        }
        let Some(kind) = event().kind() else { return };
        if self.battle.roster.may_hear(kind) {
            rare();
            if Battle::<R>::HAS_DIRECTORS {
                self.queue_for_directors(at, kind, ending, &event);
            }
            let roster = &self.battle.roster;
            let (own, is_watched) = (
                Wants::event(kind, Whose::Own),
                roster.any_controller_wants(Wants::about_others(kind)),
            );
            if roster[at].wants(own) {
                self.pending.enqueue(at, || Reaction::Hear(own, event()));
            }
            if is_watched {
                self.aside().queue_for_watchers(at, kind, &event());
            }
        }
    }

    /// Like `report`, for a caller that does not have the entity's id at hand.
    #[inline(always)]
    pub fn report_with_id(&mut self, at: usize, event: impl Fn(EntityId) -> Event<R>) {
        // The kind does not depend on the id, which is looked up only if the event is wanted.
        let kind = event(EntityId::new(0)).kind();
        if self.sink.is_on() || kind.is_some_and(|kind| self.battle.roster.may_hear(kind)) {
            let entity = self.battle.roster[at].id();
            self.report(at, || event(entity));
        }
    }

    /// Hands the sink an event that is about no one, or that comes when no one can react.
    #[inline(always)]
    pub fn record(&mut self, event: Event<R>) {
        if self.sink.is_on() {
            self.sink.record(event, Cast::of(self.battle));
        }
    }

    /// Queues `event` for the others who hear of the entity `at`, in joining order.
    #[inline(never)]
    fn queue_for_watchers(&mut self, at: usize, kind: Kind, event: &Event<R>) {
        let roster = &self.battle.roster;
        let side = roster[at].side();

        let wanted = |watcher: usize| Wants::event(kind, roster[watcher].relation_to_side(side));
        let mut hearers = roster
            .members(Group::watching(side, kind))
            .filter(|&watcher| watcher != at && roster[watcher].wants(wanted(watcher)));
        if let Some(first) = hearers.next()
            && self.pending.enqueue(first, || Reaction::Hear(wanted(first), *event))
        {
            hearers.for_each(|hearer| self.pending.echo(hearer, side));
        }
    }
}
