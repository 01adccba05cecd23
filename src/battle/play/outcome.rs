//! How a battle ends.

use core::ops::ControlFlow::{Break, Continue};

use super::step::{Flow, TurnEnd};
use crate::battle::{
    change::view::BattleMut,
    report::{event::Event, sink::Sink},
    rules::Rules,
    state::{
        battle::Battle,
        clock::{Lifecycle, Outcome},
        id::Side,
        maybe::Maybe,
        roster::entity::{Entity, Presence},
    },
};

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// Ends the battle, if the step whose reactions have just run has decided it.
    #[inline]
    pub(super) fn judge(&mut self) -> Flow {
        self.outcome().map_or(Continue(()), |outcome| Break(self.end_battle(outcome)))
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        let roster = &self.battle.roster;
        let fled = |one: &Entity<R>| one.side() == Side::Party && one.presence() == Presence::Fled;
        self.pending.verdict().or_else(|| {
            match (self.battle.is_unbeaten(Side::Party), self.battle.is_unbeaten(Side::Enemies)) {
                (true, true) => None,
                (true, false) => Some(Outcome::PartyWon),
                (false, true) if roster.present().any(fled) => Some(Outcome::Fled),
                (false, true) => Some(Outcome::EnemiesWon),
                (false, false) => Some(Outcome::Draw),
            }
        })
    }

    #[inline(never)]
    pub(super) fn end_battle(&mut self, outcome: Outcome) -> TurnEnd {
        self.battle.end(outcome);
        self.record(Event::Ended { outcome });
        TurnEnd::BattleOver
    }
}

impl<R: Rules> Battle<R> {
    #[inline]
    pub(super) fn end(&mut self, outcome: Outcome) {
        self.clock.lifecycle = Lifecycle::Over(outcome);
        self.order.end();
        if let Some(agenda) = self.agenda.get_mut() {
            agenda.end();
        }
        if let Some(questions) = self.questions.get_mut() {
            questions.end();
        }
        self.roster.withdraw_claims();
    }
}
