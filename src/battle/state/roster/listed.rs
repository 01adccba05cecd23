//! What the rules' list of directors and statuses wants of an entity.
//!
//! Each question about the list compiles to a constant, so an entity is asked by one test of its mask.

use super::{Entity, Roster};
use crate::{
    battle::{
        rules::{Director, Member, Rules},
        state::{Battle, Wants},
    },
    effects::{Layout, Upkeep},
};

impl<R: Rules> Battle<R> {
    // Behind a test of one of these, a game does not even compile what it does not use.
    pub(crate) const HAS_LIST: bool = R::Director::__LEN != 0;
    pub(crate) const REACTING: u64 = R::Director::__STATUSES;

    /// Walks the list. Mark `visit` as `inline(always)`, so that each member is a constant in it.
    #[inline(always)]
    pub(crate) fn for_each_member(mut visit: impl FnMut(Member<R>)) {
        R::Director::__for_each(&mut visit);
    }

    /// All that the directors want, and those statuses that are in `mask`.
    #[inline]
    pub(crate) fn list_wants(mask: u64) -> Wants {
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
    pub(crate) fn list_wants_any(mask: u64, wanted: Wants) -> bool {
        Self::HAS_LIST && {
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
        self.wants.and(Battle::<R>::list_wants(self.effects.held()))
    }

    /// Whether its statuses or a director have a part in the ends of its turn that are in `hooks`.
    #[inline(always)]
    pub(crate) fn needs_upkeep(&self, hooks: Wants) -> bool {
        Battle::<R>::list_wants_any(self.effects.held(), hooks) || self.effects.needs_upkeep()
    }
}

impl<R: Rules> Roster<R> {
    /// Follows the entity `at`, whose statuses in `mask` have been applied or have ended.
    #[inline(always)]
    pub fn note_reacting(&mut self, at: usize, mask: u64) {
        if mask & Battle::<R>::REACTING != 0 {
            self.totals.wants = self.totals.wants.and(Battle::<R>::list_wants(mask));
            if Battle::<R>::list_wants_any(mask, Wants::WATCHING) {
                self.regroup_watcher(at);
            }
        }
    }
}
