//! Checking every cache against what it follows from, in debug builds.

use super::{agenda::MaybeAgenda, battle::Battle};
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
                self.roster.audit();
                match self.agenda.get() {
                    Some(agenda) => agenda.audit(&self.roster),
                    None => self.order.audit(&self.roster),
                }
            }
        }
    }
}
