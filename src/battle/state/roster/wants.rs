//! What controllers, directors and statuses want to be called for, as the roster caches it.
//!
//! "Directors" here means all of `type Director`, the statuses that react included. Each question about them
//! is forced inline so that it compiles to a constant, and an entity is asked by one test of its mask.

use super::{Entity, Roster};
use crate::{
    battle::{
        rules::{Controller, Director, Member, Rules, Variants},
        state::{Battle, Kind, Wants},
    },
    effects::{Layout, Upkeep},
    ratio::Ratio,
};

impl<R: Rules> Battle<R> {
    // Behind a test of one of these, a game does not even compile what it does not use.
    pub(crate) const HAS_DIRECTORS: bool = R::Director::__LEN != 0;
    pub(crate) const REACTING: u64 = R::Director::__STATUSES;

    /// Walks `type Director`. Mark `visit` as `inline(always)`, so that each member is a constant in it.
    #[inline(always)]
    pub(crate) fn for_each_member(mut visit: impl FnMut(Member<R>)) {
        R::Director::__for_each(&mut visit);
    }

    /// All that the directors want, and those statuses that are in `mask`.
    #[inline]
    pub(crate) fn directors_want(mask: u64) -> Wants {
        let mut wants = Wants::NOTHING;
        Self::for_each_member(
            #[inline(always)]
            |member| {
                if member.is_among(mask) {
                    wants = wants.and(member.wants);
                }
            },
        );
        wants
    }

    /// Whether a director, or a status in `mask`, wants any of `wanted`.
    #[inline(always)]
    pub(crate) fn directors_want_any(mask: u64, wanted: Wants) -> bool {
        Self::HAS_DIRECTORS && {
            let (director, statuses) = Self::wanted_by(wanted);
            director || mask & statuses != 0
        }
    }

    /// Whether any director wants any of `wanted`, and which statuses do. Inlining is not forced, so that
    /// the walk is folded once and not in each caller.
    #[inline]
    fn wanted_by(wanted: Wants) -> (bool, u64) {
        let (mut director, mut statuses) = (false, 0);
        Self::for_each_member(
            #[inline(always)]
            |member| {
                if member.wants.any_of(wanted) {
                    director |= member.bit == 0;
                    statuses |= member.bit;
                }
            },
        );
        (director, statuses)
    }
}

impl<R: Rules> Entity<R> {
    /// What its controller, its statuses and the directors want.
    #[inline(always)]
    pub(super) fn all_wants(&self) -> Wants {
        self.wants.and(Battle::<R>::directors_want(self.effects.held()))
    }

    /// Whether its statuses or a director have a part in the ends of its turn that are in `hooks`.
    #[inline(always)]
    pub(crate) fn needs_upkeep(&self, hooks: Wants) -> bool {
        Battle::<R>::directors_want_any(self.effects.held(), hooks) || self.effects.needs_upkeep()
    }
}

impl<R: Rules> Roster<R> {
    /// Follows the entity `at`, whose statuses in `mask` have been applied or have ended.
    #[inline(always)]
    pub fn note_reacting(&mut self, at: usize, mask: u64) {
        if mask & Battle::<R>::REACTING != 0 {
            self.totals.wants = self.totals.wants.and(Battle::<R>::directors_want(mask));
            if Battle::<R>::directors_want_any(mask, Wants::WATCHING) {
                self.regroup_watcher(at);
            }
        }
    }
}

/// Controllers.
impl<R: Rules> Roster<R> {
    /// Where an entity keeps its controller, for a hook to take it from.
    pub fn controller_slot(&mut self, at: usize) -> &mut Option<R::Controller> {
        &mut self[at].controller
    }

    /// The add `at` is to have a copy of its summoner's controller, which is lent out. Until then, what
    /// that wants is queued for it.
    #[cold]
    pub fn promise_controller(&mut self, at: usize, summoner: usize) {
        self.set_wants(at, self[summoner].wants);
    }

    /// Gives an entity that is about to start the controller that it was promised, if it was.
    pub fn give_promised_controller(&mut self, at: usize) {
        if self[at].controller.is_none()
            && let Some((_, summoner)) = self[at].summoner().and_then(|id| self.locate(id))
            && let Some(copy) = summoner.controller.clone()
        {
            self.set_wants_and_threshold(at, copy.wants(), copy.threshold());
            self[at].controller = Some(copy);
        }
    }

    /// Caches what an entity's controller now asks for.
    #[cold]
    pub fn set_wants_and_threshold(&mut self, at: usize, wants: Wants, threshold: Option<Ratio>) {
        self[at].set_threshold(threshold);
        self.set_wants(at, wants);
    }

    /// Arms again the thresholds that an entity's HP has risen above.
    pub fn rearm(&mut self, at: usize) {
        let entity = &self.entities[at];
        self.fired.rearm(entity.id(), |threshold| !entity.is_within(threshold));
    }

    pub fn add_wants(&mut self, at: usize, wants: Wants) {
        self.set_wants(at, self[at].wants.and(wants));
    }

    fn set_wants(&mut self, at: usize, wants: Wants) {
        self[at].wants = wants;
        self.totals.wants = self.totals.wants.and(wants);
        self.totals.controllers_want = self.totals.controllers_want.and(wants);
        if self.anyone_wants(Wants::WATCHING) {
            self.regroup_watcher(at);
        }
    }

    /// False if nothing has ever wanted any of `wanted`.
    pub fn anyone_wants(&self, wanted: Wants) -> bool {
        self.totals.wants.any_of(wanted)
    }

    /// False if no controller has ever wanted any of `wanted`.
    pub fn any_controller_wants(&self, wanted: Wants) -> bool {
        self.totals.controllers_want.any_of(wanted)
    }

    /// False if no one could hear an event of this kind.
    pub fn may_hear(&self, kind: Kind) -> bool {
        self.anyone_wants(Wants::about_anyone(kind))
    }
}
