//! Queueing an event for the directors and statuses that hear it.
//!
//! It is forced inline where an event is reported, so that the event's kind and each member are constants.

use core::mem;

use super::{BattleMut, Ctx, Members, Pending, Reaction};
use crate::{
    battle::{
        Event, Sink,
        rules::{Member, Rules},
        state::{Battle, Group, Kind, Presence, Roster, Side, Wants, Whose},
    },
    effects::Layout,
};

/// Why statuses ended, which decides what they still hear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A blow or a refusal spent them. They hear all that waits for them, and then their end.
    Spent,
    /// Their bearer fell, and now rises without them. They hear all that waits, which ends with the fall.
    Fall,
    /// They hear only their end.
    Other,
}

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// Queues `event` for the directors and statuses, from left to right. The statuses in `ending`
    /// count as held by the entity `at`, which it is about.
    #[inline(always)]
    pub(super) fn queue_for_directors(
        &mut self,
        at: usize,
        kind: Kind,
        ending: u64,
        event: impl Fn() -> Event<R>,
    ) {
        let (roster, others) = (&self.battle.roster, Wants::about_others(kind));
        let held = match roster[at].presence() {
            Presence::Up => roster[at].effects.held() | ending,
            Presence::Reserve => 0,
            Presence::Fallen | Presence::Fled | Presence::Dismissed => ending,
        };
        let is_watched =
            Battle::<R>::directors_want_any(u64::MAX, others) && roster.anyone_wants(others);
        if is_watched || const { !Members::fit_one_run::<R>() } {
            if is_watched || Battle::<R>::directors_want_any(held, Wants::event(kind, Whose::Own)) {
                self.aside().queue_for_directors_in_parts(at, kind, held, &event());
            }
            return;
        }
        // The common case: no other bearer is listening, so one entry of the queue does for all who hear it.
        let members = own_hearers::<R>(kind, held);
        if members != Members::NONE {
            self.pending.enqueue(at, || Reaction::Directors(members, event()));
        }
    }

    /// A status hears it first on the entity that it is about, which holds those in `held`, and then on
    /// other bearers in joining order. Members that hear it one after another share an entry of the queue.
    #[inline(never)]
    fn queue_for_directors_in_parts(&mut self, at: usize, kind: Kind, held: u64, event: &Event<R>) {
        let (roster, pending) = (&self.battle.roster, &mut *self.pending);
        let (side, mut place, mut members) = (roster[at].side(), 0, Members::NONE);
        let flush = |pending: &mut Pending<R>, members: &mut Members| {
            let members = mem::replace(members, Members::NONE);
            if members != Members::NONE {
                pending.enqueue(at, || Reaction::Directors(members, *event));
            }
        };
        Battle::<R>::for_each_member(
            #[inline(always)]
            |member| {
                if place % Members::RUN == 0 {
                    flush(pending, &mut members);
                }
                if member.hears_own(kind, held) {
                    members = members.with(place);
                }
                if member.wants.any_of(Wants::about_others(kind)) {
                    let mut is_first = true;
                    for hearer in bearers_who_hear(roster, &member, side, kind) {
                        if hearer == at {
                            continue;
                        } else if !mem::take(&mut is_first) {
                            pending.echo(hearer, side);
                            continue;
                        }
                        flush(pending, &mut members);
                        let alone = Members::NONE.with(place);
                        if !pending.enqueue(hearer, || Reaction::Directors(alone, *event)) {
                            break;
                        }
                    }
                }
                place += 1;
            },
        );
        flush(pending, &mut members);
    }

    /// Runs `report`, which reports the end of the entity's statuses in `mask`, and notes what is to
    /// become of the events that wait for them.
    #[inline(always)]
    pub(super) fn end_statuses(
        &mut self,
        at: usize,
        mask: u64,
        cause: Cause,
        report: impl FnOnce(&mut Self),
    ) {
        let mask = mask & Battle::<R>::REACTING;
        self.battle.roster.note_reacting(at, mask);
        let cancelled = if mask != 0 && cause == Cause::Other { self.pending.queued() } else { 0 };
        report(self);
        if mask != 0 && self.pending.has_reactions() {
            self.pending.note_ending(at, mask, cancelled, self.battle.roster[at].effects);
        }
    }
}

/// Those who are up and hold `status`, for whom it hears this kind of event about others of `side`.
#[inline(always)]
fn bearers_who_hear<R: Rules>(
    roster: &Roster<R>,
    status: &Member<R>,
    side: Side,
    kind: Kind,
) -> impl Iterator<Item = usize> {
    roster.members(Group::watching(side, kind)).filter(move |&at| {
        let bearer = &roster[at];
        let wanted = Wants::event(kind, bearer.relation_to_side(side));
        bearer.effects.held() & status.bit != 0 && status.wants.any_of(wanted)
    })
}

/// Those who hear this kind of event about an entity that has the statuses in `held`, if one run holds
/// them all.
#[inline]
fn own_hearers<R: Rules>(kind: Kind, held: u64) -> Members {
    let (mut place, mut members) = (0, Members::NONE);
    Battle::<R>::for_each_member(
        #[inline(always)]
        |member| {
            if member.hears_own(kind, held) {
                members = members.with(place);
            }
            place += 1;
        },
    );
    members
}

impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// The stack in which the status `bit` of the entity `at` has its state, for the present reaction.
    /// `None` if it is not to hear that after all.
    #[inline]
    pub(crate) fn stack_that_hears(&self, at: usize, bit: u64) -> Option<&R::Effects> {
        let bearer = &self.roster[at];
        if bearer.presence() == Presence::Reserve {
            return None;
        }
        self.inner.pending.stack_that_hears(at, bit, &bearer.effects)
    }
}
