//! The boxed engine as a search uses it: a turn at a time, from a deep copy that reuses its boxes.

use super::{Battle, Entity, Held};
use crate::{
    fights::{Ending, Fight},
    search::Position,
};

pub struct Paused {
    battle: Battle<()>,
    order: Vec<usize>,
    next: usize,
    rounds: u32,
    turns: u64,
}

impl Clone for Held {
    fn clone(&self) -> Self {
        Self { status: self.status.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.turns, self.fresh) = (source.turns, source.fresh);
        if !self.status.overwrite(&*source.status) {
            self.status = source.status.clone();
        }
    }
}

impl Clone for Entity<()> {
    fn clone(&self) -> Self {
        let controller = self.controller.as_ref().map(|controller| controller.boxed_clone());
        Self { statuses: self.statuses.clone(), controller, ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.party, self.hp) = (source.party, source.hp);
        (self.stats, self.announced) = (source.stats, source.announced);
        if !(self.statuses.is_empty() && source.statuses.is_empty()) {
            self.statuses.clone_from(&source.statuses);
        }
        let pair = self.controller.as_mut().zip(source.controller.as_ref());
        if !pair.is_some_and(|(mine, theirs)| mine.overwrite(&**theirs)) {
            self.controller = source.controller.as_ref().map(|theirs| theirs.boxed_clone());
        }
    }
}

impl Position for Paused {
    fn start(fight: &Fight) -> Self {
        let battle = Battle::start(fight, ());
        Self { battle, order: Vec::with_capacity(8), next: 0, rounds: 0, turns: 0 }
    }

    fn restore(&mut self, source: &Self) {
        let Battle { entities, up, order_is_stale, events: () } = &source.battle;
        self.battle.entities.clone_from(entities);
        (self.battle.up, self.battle.order_is_stale) = (*up, *order_is_stale);
        self.order.clone_from(&source.order);
        (self.next, self.rounds, self.turns) = (source.next, source.rounds, source.turns);
    }

    fn play_turn(&mut self) {
        while !self.battle.is_over() {
            let Some(&me) = self.order.get(self.next) else {
                (self.rounds, self.next) = (self.rounds + 1, 0);
                self.battle.start_round(self.rounds, &mut self.order);
                continue;
            };
            self.next += 1;
            if self.battle.entities[me].hp != 0 {
                self.turns += 1;
                return self.battle.take_turn(me);
            }
        }
    }

    fn standing(&self) -> Ending {
        self.battle.ending(self.rounds, self.turns)
    }
}
