//! What holds of every battle between steps. Play relies on it, so a load checks it.

use alloc::vec::Vec;

use super::{
    Savable,
    read::{BattleForm, EntityForm},
};
use crate::{
    Presence,
    battle::state::Lifecycle,
    effects::Layout,
    limits::{MAX_ACTIONS, MAX_BLOWS},
};

/// The error is the rule that does not hold.
pub(super) type Checked = Result<(), &'static str>;

pub(super) fn require(holds: bool, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(rule) }
}

impl<R: Savable> BattleForm<R> {
    pub(super) fn check(&self) -> Checked {
        self.check_clock()?;
        require(
            self.recipes.is_sorted_by(|a, b| *a.0 < *b.0),
            "recipes are in the order of their keys",
        )?;
        require(self.entities.is_sorted_by(|a, b| a.id < b.id), "entities are in joining order")?;
        let from_setup =
            self.entities.iter().take_while(|entity| entity.summoner.is_none()).count();
        for (at, entity) in self.entities.iter().enumerate() {
            require(entity.id < self.next_id, "ids are below the next id")?;
            if at < from_setup {
                require(entity.id.number() as usize == at, "no entity from the setup is missing")?;
            } else {
                self.check_add(entity)?;
            }
            self.check_entity(entity)?;
        }
        Ok(())
    }

    fn check_clock(&self) -> Checked {
        require(self.round <= self.settings.round_limit, "the round is within the limit")?;
        let in_a_round = self.round > 0 && self.stage.lifecycle.is_open();
        require(in_a_round || self.waiting.is_empty(), "turns are to come only in a round")?;
        require(
            self.turn.is_some() == (self.stage.lifecycle == Lifecycle::Prompt),
            "a turn is open only at a prompt",
        )?;
        require(
            self.turn.is_none_or(|turn| {
                in_a_round && (1..=turn.allowed.min(MAX_ACTIONS)).contains(&turn.taken)
            }),
            "a prompt is for an action that its turn allows",
        )?;
        let untouched = self.round == 0 && self.turns == 0 && self.actions == 0;
        require(
            untouched || self.stage.lifecycle != Lifecycle::NotStarted,
            "a battle that has not started is in round 0",
        )
    }

    fn check_add(&self, add: &EntityForm<R>) -> Checked {
        let summoner =
            add.summoner.filter(|&id| id < add.id).ok_or("an add joins after its summoner")?;
        let present = self.entities.binary_search_by_key(&summoner, |entity| entity.id);
        require(
            present.ok().is_none_or(|at| self.entities[at].side == add.side),
            "an add is on its summoner's side",
        )?;
        require(add.presence == Presence::Up, "an add that is not up is forgotten")?;
        require(self.stage.lifecycle != Lifecycle::NotStarted, "no add joins before the start")
    }

    fn check_entity(&self, entity: &EntityForm<R>) -> Checked {
        let up = entity.presence == Presence::Up;
        require(
            (entity.body.hp == Some(0)) == (entity.presence == Presence::Fallen),
            "those at 0 HP have fallen, and no others",
        )?;
        require(
            up || entity.presence == Presence::Reserve || entity.body.effects.held() == 0,
            "only those who are up or in reserve have statuses",
        )?;
        require(entity.phase > 0, "phases count from 1")?;
        let started = self.stage.lifecycle != Lifecycle::NotStarted;
        require(
            if up { entity.started == started } else { started || !entity.started },
            "entities start with the battle",
        )?;

        let may_claim = up && self.stage.lifecycle.is_open();
        require(
            may_claim || entity.claims.is_empty(),
            "only those who are up in an open battle have claims",
        )?;
        let mut intents = entity.claims.iter().filter_map(|claim| claim.intent);
        require(
            intents.all(|intent| intent.times <= MAX_BLOWS),
            "announced blows are within the limit",
        )?;
        let mut mechanics: Vec<_> = entity.claims.iter().map(|claim| claim.mechanic).collect();
        mechanics.sort_unstable();
        require(mechanics.is_sorted_by(|a, b| a < b), "a mechanic has at most one claim")
    }
}
