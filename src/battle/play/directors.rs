//! Running the directors, and the statuses that react.
//!
//! Each walk and its closure are forced inline, so that a member is a constant in it.

use core::{cmp::Reverse, ops::ControlFlow::Continue};

use smallvec::SmallVec;

use super::{reactions::Chain, step::Flow};
use crate::{
    battle::{
        Event, Sink,
        change::{BattleMut, Members, Occasion},
        hooks::{DirectorHook, Member},
        referee::Referee,
        rules::Rules,
        state::{Battle, EntityId, INLINE, Wants},
    },
    effects::{Layout, Upkeep},
};

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// Runs a hook that is in no one's turn, as a step for each director and each bearer of a status.
    #[inline(always)]
    pub(super) fn run_directors(&mut self, hook: DirectorHook<'_, R>) -> Flow {
        let mut flow = Continue(());
        Battle::<R>::for_each_member(
            #[inline(always)]
            |member| {
                if !member.wants.any_of(hook.wants()) || flow.is_break() {
                    return;
                }
                if member.bit != 0 {
                    for (_, id) in self.bearers_in_order(member.bit) {
                        if let Some(at) =
                            self.battle.roster.find_up(id).filter(|_| flow.is_continue())
                        {
                            self.run_member(&member, at, hook);
                            flow = self.end_step_between_turns(at);
                        }
                    }
                    return;
                }
                self.run_member(&member, 0, hook);
                match hook {
                    // The outcome waits for the controllers' start hooks.
                    DirectorHook::Start => self.end_start_step(0),
                    _ => flow = self.end_step_between_turns(0),
                }
            },
        );
        flow
    }

    /// Runs a hook of the turn of the entity `at`, as a step for each director and each status that it holds.
    #[inline(always)]
    pub(super) fn run_directors_in_turn(
        &mut self,
        at: usize,
        hook: DirectorHook<'_, R>,
    ) -> Flow<usize> {
        let mut flow = Continue(at);
        Battle::<R>::for_each_member(
            #[inline(always)]
            |member| {
                if member.wants.any_of(hook.wants())
                    && let Continue(at) = flow
                    && member.is_among(self.battle.roster[at].effects.held())
                {
                    self.run_member(&member, at, hook);
                    flow = self.end_step(at);
                }
            },
        );
        flow
    }

    /// Those who are up and hold the status `bit`, each after its precedence.
    #[inline(never)]
    fn bearers_in_order(&self, bit: u64) -> SmallVec<[(Reverse<i64>, EntityId); INLINE]> {
        let (battle, mut bearers, mut from) = (&*self.battle, SmallVec::new(), 0);
        while let Some(at) = battle.roster.next_up(from) {
            let bearer = &battle.roster[at];
            if bearer.effects.held() & bit != 0 {
                let precedence = R::Referee::precedence(bearer, &bearer.effects.info(bit), battle);
                bearers.push((Reverse(precedence), bearer.id()));
            }
            from = at + 1;
        }
        bearers.sort_unstable();
        bearers
    }

    /// Hands `event` to `members`. The statuses among them are those of the entity `at`. Only
    /// those that want any of `wanted` can be among them, so only their hooks are compiled here.
    #[inline(always)]
    pub(super) fn hear_as_directors(
        &mut self,
        at: usize,
        members: Members,
        wanted: Wants,
        event: &Event<R>,
        chain: &mut Chain<'_, R>,
    ) {
        let mut place = 0;
        Battle::<R>::for_each_member(
            #[inline(always)]
            |member| {
                if member.wants.any_of(wanted) && members.has::<R>(place) && self.may_react(chain) {
                    self.run_member(&member, at, DirectorHook::Event(event));
                }
                place += 1;
            },
        );
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_member(&mut self, member: &Member<R>, at: usize, hook: DirectorHook<'_, R>) {
        let occasion = match hook {
            DirectorHook::Event(event) => Occasion::React { event, wanted: None, is_down: false },
            _ => Occasion::Plain,
        };
        self.with_scene(
            occasion,
            #[inline(always)]
            |scene| (member.run)(scene, at, hook),
        );
    }
}
