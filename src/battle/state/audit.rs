//! Checking every cache against what it follows from, in debug builds.

use super::{battle::Battle, maybe::Maybe};
use crate::battle::rules::Rules;

/// An audit visits every entity. A battle has this many visits to spend freely, and from then on
/// about one for each step, so that a debug build still plays in linear time.
const FREE_VISITS: u64 = 1 << 16;

impl<R: Rules> Battle<R> {
    /// Runs after each step. `turn` numbers its turn, or outside a turn its hook.
    #[inline]
    pub(crate) fn audit(&self, turn: u64) {
        if cfg!(debug_assertions) {
            let entities = self.roster.len() as u64;
            if turn.saturating_mul(entities) <= FREE_VISITS || turn.is_multiple_of(entities) {
                self.roster.audit(self.round());
                match self.agenda.get() {
                    Some(agenda) => agenda.audit(&self.roster),
                    None => self.order.audit(&self.roster),
                }
            }
        }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use crate::{Setup, Spawn, Stats, Stock, battle::state::order::Seat};

    #[test]
    #[should_panic(expected = "have places")]
    fn a_turn_is_followed_by_an_audit() {
        let fighter = || Spawn::new("Someone", Stats::new(99, 1, 0, 1));
        let mut engine = Setup::new(Stock, [fighter(), fighter()], [fighter()]).start().unwrap();
        (0..2).for_each(|_| _ = engine.step(&mut ()));
        engine.battle.roster[2].seat = Seat::NONE;
        engine.step(&mut ());
    }
}
