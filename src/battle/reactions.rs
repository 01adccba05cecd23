//! Ending a step: its reactions, its falls and the outcome.

use core::ops::Range;

use super::{
    controller::{self, Controller},
    ctx::Call,
    entity::{Entity, Presence},
    event::{Event, Limit},
    id::Side,
    intent::Claims,
    rules::Rules,
    scene::Scene,
    sink::Sink,
    state::{Outcome, Stage},
    step::Reaction,
};
use crate::{damage::HitKind, limits::MAX_REACTIONS};

impl<R: Rules, K: Sink<R>> Scene<'_, R, K> {
    /// Ends a step of the turn of the entity `at`. Returns where that entity now is, or `None` if
    /// its turn or the battle is over.
    #[inline(always)]
    pub fn end_step(&mut self, at: usize) -> Option<usize> {
        if self.step.unsettled { self.settle_turn(at) } else { Some(at) }
    }

    #[inline(never)]
    fn settle_turn(&mut self, at: usize) -> Option<usize> {
        self.settle();
        self.judge()?;
        let Entity { id, ready, .. } = self.battle.roster[at];
        let at = if self.sweep() { self.battle.roster.find(id)? } else { at };
        ready.then_some(at)
    }

    /// Runs the queue, to which each reaction may add, and then clears up.
    #[inline(always)]
    fn settle(&mut self) {
        if !self.step.queue.is_empty() {
            self.run_queue();
        }
        self.bury();
    }

    /// Sweeps forgotten adds out if that is due, which changes indices. Returns whether it was.
    #[inline(always)]
    fn sweep(&mut self) -> bool {
        let due = self.battle.roster.is_due_a_sweep();
        if due {
            self.battle.order.sweep(&mut self.battle.roster);
        }
        due
    }

    #[inline(never)]
    fn run_queue(&mut self) {
        let (mut next, mut budget) = (0, MAX_REACTIONS);
        while let Some(&(at, reaction)) = self.step.queue.get(next) {
            next += 1;
            self.react(at, reaction, &mut budget);
        }
        self.step.queue.clear();
        if core::mem::take(&mut self.step.overflowed) {
            self.record(Event::LimitReached { limit: Limit::Reactions });
        }
    }

    fn react(&mut self, at: usize, reaction: Reaction<R>, budget: &mut usize) {
        match reaction {
            // It went before it could start, so it starts if it is revived.
            Reaction::Start if !self.battle.roster[at].is_up() => {
                self.battle.roster[at].started = false
            }
            Reaction::Start => {
                if self.spend(budget) {
                    self.hook(at, Call::PLAIN, Controller::start);
                    self.fire_thresholds(at, budget);
                }
            }
            Reaction::Threshold => self.fire_thresholds(at, budget),
            Reaction::Hear(event) => self.hear(at, &event, budget),
        }
    }

    /// One at a time from the highest, so that a hit that crosses several fires them in order.
    #[inline]
    fn fire_thresholds(&mut self, at: usize, budget: &mut usize) {
        while self.battle.roster[at].has_crossed() && self.spend(budget) {
            self.hook(at, Call::PLAIN, Controller::crossed);
        }
    }

    fn hear(&mut self, at: usize, event: &Event<R>, budget: &mut usize) {
        let listener = &self.battle.roster[at];
        let own_fall = matches!(event, Event::Fell { entity } if *entity == listener.id);
        if (listener.is_up() || own_fall) && self.spend(budget) {
            let answers_counter =
                matches!(event, Event::Hit { damage, .. } if damage.kind == HitKind::Counter);
            let call = Call { answers_counter, ..Call::PLAIN };
            self.hook(at, call, |controller, ctx| controller::hear(controller, ctx, event));
        }
    }

    /// Counts a reaction against the step's limit, and returns whether it may run.
    #[inline]
    fn spend(&mut self, budget: &mut usize) -> bool {
        let left = budget.checked_sub(1);
        *budget = left.unwrap_or(0);
        self.step.overflowed |= left.is_none();
        left.is_some()
    }

    /// Ends the battle if a settled step has decided it, and then returns `None`.
    #[inline(always)]
    pub fn judge(&mut self) -> Option<()> {
        let roster = &self.battle.roster;
        let outcome = self.step.verdict.or_else(|| {
            match (roster.up(Side::Party), roster.up(Side::Enemies)) {
                (0, 0) => Some(Outcome::Draw),
                (_, 0) => Some(Outcome::PartyWon),
                (0, _) => {
                    let fled = self
                        .battle
                        .entities()
                        .any(|one| one.side == Side::Party && one.presence == Presence::Fled);
                    Some(if fled { Outcome::Fled } else { Outcome::EnemiesWon })
                }
                _ => None,
            }
        });
        if let Some(outcome) = outcome {
            self.end_battle(outcome);
            return None;
        }
        if !self.battle.roster.aimers.0.is_empty() {
            self.follow_targets();
        }
        self.step.unsettled = false;
        Some(())
    }

    pub fn end_battle(&mut self, outcome: Outcome) {
        self.battle.clock.stage = Stage::Over(outcome);
        self.battle.clock.turn = None;
        self.battle.order.end();
        self.battle.roster.all_mut().iter_mut().for_each(|entity| entity.claims = Claims::None);
        self.record(Event::Ended { outcome });
    }

    /// Round 0: every start hook, each a step of its own, and only then the outcome.
    pub fn start_battle(&mut self) {
        self.battle.clock.stage = Stage::Running;
        let joined = self.battle.roster.all().len();
        if self.sink.is_on() {
            for at in 0..joined {
                self.record(self.joined(at));
                self.introduce_statuses(at);
            }
        }
        // Entities from the setup are never swept out, so their indices hold.
        let mut next = 0;
        while let Some(at) = self.next_to_start(next..joined) {
            next = at + 1;
            self.hook(at, Call::PLAIN, Controller::start);
            self.check_threshold(at);
            if self.step.unsettled {
                self.settle();
                self.sweep();
            }
        }
        if self.step.unsettled {
            self.judge();
        }
    }

    /// Marks entities as started, up to the first that has a hook to run.
    #[inline]
    fn next_to_start(&mut self, mut among: Range<usize>) -> Option<usize> {
        let entities = self.battle.roster.all_mut();
        among.find(|&at| {
            let entity = &mut entities[at];
            entity.is_up()
                && !core::mem::replace(&mut entity.started, true)
                && entity.controller.is_some()
        })
    }
}
