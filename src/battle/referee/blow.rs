//! What a blow comes to. A real hit, a preview and odds all go through here.
//!
//! ```text
//! launch        spread ─▶ multiply
//! course        who covers it ─▶ whether it is stopped, or turned back
//! roll_damage   accuracy ─▶ formula
//! receive       scale ─▶ absorb ─▶ prevent ─▶ land ─▶ reflect      (in pipeline/hit.rs)
//! ```
//!
//! These are forced inline so that, under the stock referee, every question to it folds away.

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

/// A blow that is about to be struck: by whom, at whom, and of what kind.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    pub from: usize,
    pub at: usize,
    pub kind: HitKind,
    /// False for a strike on many.
    pub can_be_covered: bool,
}

/// The attacker's part: the spread, and stage 1. It takes the dice apart from the battle, so
/// that a preview can bring its own.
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

/// Where a blow goes, once the referee has been asked about cover and deflection.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a, R: Rules> {
    /// The blow, on whoever takes it in the end.
    pub blow: Blow<'a, R>,
    /// Who stood in its way: the target, or one who covers it.
    pub taker: usize,
    /// Who takes it in the end: the taker, or the attacker if it is turned back.
    pub receiver: usize,
    /// How the taker turns it aside, if it does.
    pub deflected: Option<Deflect>,
}

impl<R: Rules> Battle<R> {
    /// The course of `strike`, whose power has come to `attack` at its launch.
    #[inline(always)]
    pub(crate) fn course(&self, attempt: Attempt, strike: Strike, attack: u32) -> Course<'_, R> {
        let Attempt { from, at: mut taker, kind, can_be_covered } = attempt;
        let (attacker, target) = (&self.roster[from], &self.roster[taker]);
        let mut blow = Blow { battle: self, attacker, target, kind, strike, attack };
        if can_be_covered
            && from != taker
            && let Some(id) = self.ask_referee(Ruling::Cover, || R::Referee::cover(&blow)).flatten()
            && let Some(guardian) = self.roster.find_up(id).filter(|&at| at != from)
        {
            (blow.target, taker) = (&self.roster[guardian], guardian);
        }
        let mut deflected =
            self.ask_referee(Ruling::Deflects, || R::Referee::deflects(&blow)).flatten();
        let mut receiver = taker;
        if deflected == Some(Deflect::Back) {
            receiver = from;
            // A blow on oneself has nowhere to be turned back to.
            (blow.target, deflected) = (attacker, deflected.filter(|_| taker != from));
        }
        Course { blow, taker, receiver, deflected }
    }
}

impl<R: Rules> Course<'_, R> {
    /// A blow that is turned back on an attacker who has fallen is stopped too.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.deflected.is_some_and(|how| how != Deflect::Back || !self.blow.target.is_up())
    }

    /// What the formula gives, or `None` if the blow is stopped or misses.
    #[inline(always)]
    pub fn roll_damage(&self, rolls: &mut Rolls<'_>) -> Option<(u32, Tags)> {
        if self.is_stopped() {
            return None;
        }
        let accuracy = self.blow.accuracy();
        (accuracy == Ratio::ONE || rolls.chance(accuracy)).then(|| self.blow.formula(rolls))
    }
}

impl<R: Rules> Blow<'_, R> {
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

    /// The hit that `formula` gives, on copies of the target's statuses and HP.
    #[inline]
    pub(crate) fn on_copy(&self, hit: Hit<Multiplied>, formula: (u32, Tags)) -> DamageEvent {
        let route = Route::of_strike(self.attacker.id(), self.target.id());
        receive(hit, formula, route, &mut { self.target.effects }, &mut { self.target.hp }).damage
    }
}
