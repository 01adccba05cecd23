//! Giving out turns, round after round.

use super::{
    action::Action,
    event::Event,
    routine::Stop,
    rules::Rules,
    scene::Scene,
    sink::Sink,
    state::{Battle, Outcome, Stage},
};

impl<R: Rules, K: Sink<R>> Scene<'_, R, K> {
    /// Plays turns of a running battle: one, or until it stops running.
    #[inline(always)]
    pub fn play_turns(&mut self, just_one: bool) {
        while let Some(at) = self.next_turn() {
            let routine = !just_one && self.battle.roster[at].is_routine();
            let finished = match if routine { self.routine_turns(at) } else { Stop::Turn(at) } {
                Stop::Round => continue,
                Stop::Turn(at) => self.take_turn(at),
                Stop::Hit { from, at, alarms } => self.finish_routine(from, at, alarms),
            };
            if just_one || (finished.is_none() && self.battle.clock.stage != Stage::Running) {
                break;
            }
        }
        self.leave_turn();
    }

    /// Goes on from a prompt with an action that has passed its check.
    pub fn resume_turn(&mut self, at: usize, action: Action<R>) {
        self.perform(at, action);
        self.continue_turn(at);
        self.leave_turn();
    }

    #[inline(always)]
    fn leave_turn(&mut self) {
        if self.battle.clock.stage != Stage::Prompt {
            self.battle.clock.turn = None;
        }
    }

    /// Counts the next turn, in this round or a new one, and returns whose it is.
    #[inline(always)]
    fn next_turn(&mut self) -> Option<usize> {
        loop {
            let Battle { roster, order, clock, .. } = &mut *self.battle;
            if let Some(at) = order.advance(roster.all()) {
                clock.turns = clock.turns.wrapping_add(1);
                return Some(at);
            }
            self.start_round()?;
        }
    }

    #[inline(always)]
    fn start_round(&mut self) -> Option<()> {
        let battle = &mut *self.battle;
        if battle.clock.round == battle.settings.round_limit {
            self.end_battle(Outcome::Timeout);
            return None;
        }
        battle.clock.round += 1;
        battle.order.start_round(&mut battle.roster);
        self.record(Event::RoundStarted { round: self.battle.clock.round });
        Some(())
    }
}
