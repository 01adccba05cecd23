//! A step that the host takes, from outside the battle.

use super::engine::BattleEngine;
use crate::battle::{
    change::{
        ctx::{Call, Scene},
        view::BattleMut,
    },
    policy::legality::{Refusal, RefusalOf},
    report::sink::Sink,
    rules::Rules,
    state::{
        battle::Battle,
        clock::{Lifecycle, Outcome},
    },
};

impl<R: Rules> BattleEngine<R> {
    /// Lets the host change a live battle: for a forfeit, a debug console or a position that was seen
    /// elsewhere. `code` gets a director's [`Scene`], and is one ordinary step with its reactions. A battle
    /// that has not started starts first.
    ///
    /// Prompts stay open, with new [serials](crate::Prompt::serial), unless their entities can no longer
    /// answer.
    ///
    /// Guide: [Network play](crate::guide::network).
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// let hero = Spawn::new("Hero", Stats::new(60, 9, 4, 12)).controller(Player);
    /// let mut battle = Setup::new(Stock, [hero], [shielded_miniboss()]).start()?;
    /// battle.run(&mut ());
    ///
    /// battle.intervene(&mut (), |scene| scene.end_battle(Outcome::EnemiesWon))?;
    /// assert_eq!(battle.progress(), Progress::Over(Outcome::EnemiesWon));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the battle is over. `code` has not run then.
    pub fn intervene<T>(
        &mut self,
        sink: &mut impl Sink<R>,
        code: impl FnOnce(&mut Scene<'_, R>) -> T,
    ) -> Result<T, RefusalOf<R>> {
        if self.clock.lifecycle == Lifecycle::NotStarted {
            self.step(sink);
        }
        match self.outcome() {
            Some(Outcome::Panicked) => Err(Refusal::Panicked),
            Some(_) => Err(Refusal::Over),
            None => Ok(self.change_from_outside(sink, |view| view.intervene(code))),
        }
    }
}

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    fn intervene<T>(&mut self, code: impl FnOnce(&mut Scene<'_, R>) -> T) -> T {
        self.battle.clock.begin_action();
        let result = self.with_scene(Call::Plain, code);
        _ = self.end_step_between_turns(0);
        // It may have freed someone, or brought someone in, in time for the round's plans.
        if Battle::<R>::PLANS_ROUNDS && self.battle.clock.lifecycle == Lifecycle::Planning {
            _ = self.ask_for_round();
        }
        self.carry_on();
        result
    }
}
