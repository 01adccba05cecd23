//! Who acts next.

use core::cmp::Reverse;

use crate::battle::{
    rules::Rules,
    state::{battle::Battle, roster::entity::Entity},
};

impl<R: Rules> Battle<R> {
    /// Those who have a turn to come in this round, in order.
    pub fn waiting(&self) -> impl Iterator<Item = &Entity<R>> {
        self.order.waiting(&self.roster)
    }

    /// Who has the next turn to begin, in this round or the next, as things stand.
    pub fn next_to_act(&self) -> Option<&Entity<R>> {
        self.waiting().next().or_else(|| {
            let goes_on = self.outcome().is_none() && self.round() < self.settings.round_limit;
            let living = self.entities().filter(|entity| goes_on && entity.is_up());
            living.min_by_key(|entity| Reverse(entity.spd()))
        })
    }
}
