//! What a blow comes to. A real hit, a preview and odds all go through here.
//!
//! ```text
//! launch    spread ─▶ multiply
//! cover     who takes it
//! deflect   whether it is stopped, or turned back
//! rule      accuracy ─▶ formula
//! receive   scale ─▶ absorb ─▶ prevent ─▶ land ─▶ reflect
//! ```

use super::{Blow, Referee};
use crate::{
    battle::{
        rules::Rules,
        state::{Battle, Entity, Ruling},
    },
    chance::{Dice, Rolls},
    damage::{DamageEvent, Deflect, HitKind, Strike, Tags},
    pipeline::{Hit, Mode, Route, receive, stage::Multiplied},
    ratio::Ratio,
};

/// A strike, and between whom.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub from: usize,
    pub at: usize,
    pub kind: HitKind,
    /// False for a strike on many.
    pub can_be_covered: bool,
}

/// The attacker's part: the spread, and stage 1. The dice are apart from the battle, so that a
/// preview can bring its own.
#[inline(always)]
pub(crate) fn launch<R: Rules>(
    attacker: &Entity<R>,
    kind: HitKind,
    strike: Strike,
    spread: Ratio,
    dice: &mut Dice,
) -> Hit<Multiplied> {
    let strike = Strike { power: dice.spread(strike.power, spread), ..strike };
    Hit::begin(kind, strike, Mode::Tested).multiply(&attacker.effects)
}

impl<R: Rules> Battle<R> {
    /// The blow on whoever takes it, and where that entity is. `blow` is on the one who was aimed at.
    #[inline(always)]
    pub(crate) fn cover<'a>(&'a self, aim: Aim, blow: Blow<'a, R>) -> (Blow<'a, R>, usize) {
        let Aim { from, at, can_be_covered, .. } = aim;
        if can_be_covered
            && from != at
            && let Some(guardian) = self
                .ask_referee(Ruling::Cover, || R::Referee::cover(&blow))
                .flatten()
                .and_then(|id| self.roster.find_up(id))
            && guardian != from
        {
            return (Blow { target: &self.roster[guardian], ..blow }, guardian);
        }
        (blow, at)
    }
}

impl<R: Rules> Blow<'_, R> {
    /// The blow as it goes on, and how its target turns it aside, if it does.
    #[inline(always)]
    pub(crate) fn deflect(self) -> (Self, Option<Deflect>) {
        match self.battle.ask_referee(Ruling::Deflects, || R::Referee::deflects(&self)).flatten() {
            Some(Deflect::Back) if self.attacker.id() == self.target.id() => (self, None),
            how @ Some(Deflect::Back) => (Self { target: self.attacker, ..self }, how),
            how => (self, how),
        }
    }

    /// One that is turned back on an attacker who has fallen ends there too.
    #[inline(always)]
    pub(crate) fn is_stopped(&self, deflected: Option<Deflect>) -> bool {
        deflected.is_some_and(|how| how != Deflect::Back || !self.target.is_up())
    }

    #[inline(always)]
    pub(crate) fn accuracy(&self) -> Ratio {
        let asked = self.battle.ask_referee(Ruling::Accuracy, || R::Referee::accuracy(self));
        asked.map_or(Ratio::ONE, |accuracy| accuracy.min(Ratio::ONE))
    }

    #[inline(always)]
    pub(crate) fn formula(&self, rolls: &mut Rolls<'_>) -> (u32, Tags) {
        let asked = self
            .battle
            .ask_referee(Ruling::Damage, || R::Referee::damage(self.attack, self, rolls));
        asked.unwrap_or_else(|| <()>::damage(self.attack, self, rolls))
    }

    /// What the formula gives, or `None` for a miss.
    #[inline(always)]
    pub(crate) fn rule(&self, rolls: &mut Rolls<'_>) -> Option<(u32, Tags)> {
        let accuracy = self.accuracy();
        (accuracy == Ratio::ONE || rolls.chance(accuracy)).then(|| self.formula(rolls))
    }

    /// The hit that `formula` gives, on copies of the target's statuses and HP.
    #[inline]
    pub(crate) fn rehearse(&self, hit: Hit<Multiplied>, formula: (u32, Tags)) -> DamageEvent {
        let route = Route::of_strike(self.attacker.id(), self.target.id());
        receive(hit, formula, route, &mut { self.target.effects }, &mut { self.target.hp }).damage
    }
}
