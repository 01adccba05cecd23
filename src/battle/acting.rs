//! A turn's actions: whose choice each is, and carrying it out.

use super::{
    action::{Action, Skill},
    controller::{Choice, Controller, Listens},
    ctx::Call,
    entity::Presence,
    event::{Event, Limit},
    intent::Mechanic,
    rules::Rules,
    scene::Scene,
    sink::Sink,
    state::Stage,
};
use crate::{effects::upkeep::Upkeep, limits::MAX_ACTIONS};

impl<R: Rules, K: Sink<R>> Scene<'_, R, K> {
    /// Counts another action, if the turn has one left.
    #[inline(always)]
    pub fn begin_action(&mut self) -> bool {
        let clock = &mut self.battle.clock;
        let Some(turn) = clock.turn.as_mut().filter(|turn| turn.taken < turn.allowed) else {
            return false;
        };
        if turn.taken == MAX_ACTIONS {
            self.record(Event::LimitReached { limit: Limit::Actions });
            return false;
        }
        turn.taken += 1;
        clock.actions = clock.actions.wrapping_add(1);
        true
    }

    /// A claim goes first, then the controller's choice, then the default action.
    #[inline(always)]
    pub fn take_action(&mut self, mut at: usize) -> Option<usize> {
        let actor = &self.battle.roster[at];
        let opponents = actor.side.opposite();
        if !actor.claims.is_empty() {
            return self.claimed_action(at);
        }
        if actor.listens.contains(Listens::ACT) {
            let choice = self.hook(at, Call::PLAIN, Controller::act).unwrap_or(Choice::Defer);
            at = self.end_step(at)?;
            let actor = &self.battle.roster[at];
            match choice {
                Choice::Done => return Some(at),
                Choice::Prompt => {
                    self.battle.clock.stage = Stage::Prompt;
                    return None;
                }
                Choice::Take(action) if self.battle.check(actor, action).is_ok() => {
                    self.perform(at, action);
                    return self.end_step(at);
                }
                Choice::Take(action) => self.record(Event::Refused { entity: actor.id, action }),
                Choice::Defer => {}
            }
        }
        match self.battle.roster.front(opponents) {
            Some(target) => self.attack(at, target),
            None => self.perform(at, Action::Pass),
        }
        self.end_step(at)
    }

    #[inline(never)]
    fn claimed_action(&mut self, at: usize) -> Option<usize> {
        let claimant = &mut self.battle.roster[at];
        let (entity, claim) = (claimant.id, claimant.claims.take_winner()?);
        let by_controller = claim.mechanic != Mechanic::SKILL && claimant.controller.is_some();
        if claim.told {
            self.record(Event::IntentKept { entity });
        }
        let call = Call { claim: Some(&claim), ..Call::PLAIN };
        if by_controller {
            self.hook(at, call, Controller::perform);
        } else {
            self.with_ctx(at, call, |ctx| ctx.deliver());
        }
        self.tell_intent(at);
        self.end_step(at)
    }

    #[inline(never)]
    fn attack(&mut self, from: usize, at: usize) {
        let alarms = if self.battle.is_simple() {
            self.arena().simple().attack(from, at)
        } else {
            self.arena().attack(from, at)
        };
        self.after_hit(from, at, alarms);
    }

    /// Carries out an action that has passed its check.
    #[inline(always)]
    pub fn perform(&mut self, at: usize, action: Action<R>) {
        if let Action::Attack(target) = action
            && let Some(target) = self.battle.roster.find(target)
        {
            self.attack(at, target);
        } else {
            self.perform_other(at, action);
        }
    }

    #[inline(never)]
    fn perform_other(&mut self, at: usize, action: Action<R>) {
        let entity = self.battle.roster[at].id;
        self.emit(at, || Event::Acted { entity, action });
        match action {
            Action::Defend => {
                let took = self.battle.roster[at].effects.defend();
                self.statuses_applied(at, took);
            }
            Action::Flee => self.depart(at, Presence::Fled),
            Action::Skill(skill) => self.with_ctx(at, Call::PLAIN, |ctx| {
                ctx.as_mechanic(Mechanic::SKILL, |ctx| skill.perform(ctx))
            }),
            Action::Attack(_) | Action::Pass => {}
        }
    }
}
