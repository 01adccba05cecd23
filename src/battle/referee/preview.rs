//! Looking at a strike without dealing it: its lowest and highest hit, and its odds.

use core::cmp;

use super::{Attempt, Blow, blow::Course, launch};
use crate::{
    battle::{
        rules::Rules,
        state::{Battle, EntityId},
    },
    chance::{Dice, Luck, Odds, Rolls},
    damage::{DamageEvent, Deflect, HitKind, Strike, Tags},
    ratio::Ratio,
};

/// What a strike would do. Its two ends are equal unless the battle has a spread, or its formula
/// draws. [`Battle::strike_odds`] gives all that lies between them.
///
/// It runs the formula at both ends of the spread, on each face of a die of up to 100 and both ends of
/// a larger one. Past 512 combinations it tries those of the first rolls, and all at their highest. So
/// dice that explode have a very high end: cap them in the formula.
///
/// A referee may base cover, deflection or accuracy on [`Blow::attack`], which the spread varies. `target`,
/// `deflected` and `accuracy` are then those of the highest attack, and both ends are hits on that target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Preview {
    /// The hit that takes the least HP, if it does not miss.
    pub low: DamageEvent,
    /// The hit that takes the most.
    pub high: DamageEvent,
    /// The chance that it hits, up to 100%.
    pub accuracy: Ratio,
    /// Who takes it: the target, an entity that [covers](crate::Referee::cover) the target, or the
    /// attacker if it is turned back.
    pub target: EntityId,
    /// How it is [turned aside](crate::Referee::deflects), if it is. A blow that is stopped has an accuracy
    /// of 0%, and no damage at either end.
    pub deflected: Option<Deflect>,
}

impl<R: Rules> Battle<R> {
    /// What [`Ctx::strike`](crate::Ctx::strike) would do now. `None` unless both are up.
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// let hero = Spawn::new("Hero", Stats::new(60, 20, 4, 12));
    /// let setup = Setup::new(Stock, [hero], [enraged_miniboss()]);
    /// let battle = setup.spread(Ratio::percent(10)).start()?;
    /// let preview = battle.preview(EntityId::new(0), EntityId::new(1), 20).unwrap();
    /// assert_eq!((preview.low.lost, preview.high.lost), (16, 20));
    /// # Ok::<(), SetupError>(())
    /// ```
    pub fn preview(
        &self,
        attacker: EntityId,
        target: EntityId,
        strike: impl Into<Strike>,
    ) -> Option<Preview> {
        self.preview_blow(self.roster.find_up(attacker)?, target, strike.into(), true)
            .map(|seen| seen.preview)
    }

    /// Like [`preview`](Self::preview), but no one covers the target. That is what it would take of
    /// a [strike on many](crate::Ctx::strike_all), or of an announced one with no target.
    pub fn preview_uncovered(
        &self,
        attacker: EntityId,
        target: EntityId,
        strike: impl Into<Strike>,
    ) -> Option<Preview> {
        self.preview_blow(self.roster.find_up(attacker)?, target, strike.into(), false)
            .map(|seen| seen.preview)
    }

    pub(crate) fn preview_blow(
        &self,
        from: usize,
        target: EntityId,
        strike: Strike,
        can_be_covered: bool,
    ) -> Option<PreviewedBlow> {
        let at = self.roster.find_up(target)?;
        let attempt = Attempt { from, at, kind: HitKind::Strike, can_be_covered };
        let (attacker, spread) = (&self.roster[from], self.settings.spread);
        let luck = |luck| if self.dice.is_fixed() { self.dice.clone() } else { Dice::new(luck) };
        let [weakest, strongest] = [Luck::Low, Luck::High]
            .map(|end| launch(attacker, attempt.kind, strike, spread, &mut luck(end)));
        let attack = strongest.attack();
        let course @ Course { blow, taker, receiver, deflected } =
            self.course(attempt, strike, attack);
        let target = blow.target.id();
        if course.is_stopped() {
            let [low, high] = [weakest, strongest].map(|hit| {
                DamageEvent::begin(attempt.kind, Strike { power: hit.attack(), ..strike })
            });
            let preview = Preview { low, high, accuracy: Ratio::ZERO, target, deflected };
            return Some(PreviewedBlow { preview, from, taker, receiver, ends: None });
        }

        let mut ends: Option<[PreviewedHit; 2]> = None;
        for launched in [Some(weakest).filter(|hit| hit.attack() != attack), Some(strongest)]
            .into_iter()
            .flatten()
        {
            let blow = Blow { attack: launched.attack(), ..blow };
            let mut try_rolls = |dice: &mut Dice| {
                let formula = blow.formula(&mut Rolls(dice));
                let end = PreviewedHit { hit: blow.on_copy(launched.copy(), formula), formula };
                let [low, high] = ends.unwrap_or([end; 2]);
                ends = Some([cmp::min_by_key(low, end, harm), cmp::max_by_key(high, end, harm)]);
            };
            if self.dice.is_fixed() {
                try_rolls(&mut self.dice.clone())
            } else {
                Dice::try_combinations(try_rolls)
            }
        }
        let [low, high] = ends?.map(|end| end.hit);
        let preview = Preview { low, high, accuracy: blow.accuracy(), target, deflected };
        Some(PreviewedBlow { preview, from, taker, receiver, ends })
    }
}

/// A preview, with what it takes to deal either end of it.
pub(crate) struct PreviewedBlow {
    pub preview: Preview,
    pub from: usize,
    /// Who stands in the blow's way, and may turn it aside.
    pub taker: usize,
    /// Who takes it in the end.
    pub receiver: usize,
    /// The low and the high one, unless the blow is stopped.
    pub ends: Option<[PreviewedHit; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct PreviewedHit {
    pub hit: DamageEvent,
    /// What the formula gave for it.
    pub formula: (u32, Tags),
}

/// The key by which one hit is worse than another.
fn harm(PreviewedHit { hit, .. }: &PreviewedHit) -> (u32, u32, u32) {
    (hit.lost, hit.damage, hit.attack)
}

/// What came of a strike, in one of its [ways](Odds).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct StrikeResult {
    /// Who takes it: the target, an entity that [covers](crate::Referee::cover) the target, or the
    /// attacker if it is turned back.
    pub target: EntityId,
    /// The hit, or `None` if the blow misses or is stopped.
    pub hit: Option<DamageEvent>,
    /// Whether it takes the last of that entity's HP.
    pub fells: bool,
    /// How it is [turned aside](crate::Referee::deflects), if it is.
    pub deflected: Option<Deflect>,
}

impl StrikeResult {
    /// The HP that it takes, which is 0 with no hit.
    #[inline]
    pub fn lost(&self) -> u32 {
        self.hit.map_or(0, |hit| hit.lost)
    }
}

impl<R: Rules> Battle<R> {
    /// The odds of what [`Ctx::strike`](crate::Ctx::strike) would do now. `None` unless both are up.
    ///
    /// It plays the blow once for each of its [ways](Odds), and draws nothing from this battle. With
    /// more than `limit` ways, the answer is a sample. It stops at the hit: for what controllers do
    /// about that, or for a whole skill, use [`BattleEngine::odds`](crate::BattleEngine::odds).
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// let hero = Spawn::new("Hero", Stats::new(60, 20, 4, 12));
    /// let rat = Spawn::new("Rat", Stats::new(19, 3, 0, 5));
    /// let battle = Setup::new(Stock, [hero], [rat]).spread(Ratio::percent(10)).start()?;
    ///
    /// let odds = battle.strike_odds(EntityId::new(0), EntityId::new(1), 20, 100).unwrap();
    /// assert_eq!(odds.chance(|way| way.fells).to_string(), "75.01%");
    /// # Ok::<(), SetupError>(())
    /// ```
    pub fn strike_odds(
        &self,
        attacker: EntityId,
        target: EntityId,
        strike: impl Into<Strike>,
        limit: u32,
    ) -> Option<Odds<StrikeResult>> {
        let (from, at) = (self.roster.find_up(attacker)?, self.roster.find_up(target)?);
        let attempt = Attempt { from, at, kind: HitKind::Strike, can_be_covered: true };
        let (attacker, strike) = (&self.roster[from], strike.into());
        Some(Odds::find(limit, |dice| {
            let launched = launch(attacker, attempt.kind, strike, self.settings.spread, dice);
            let course @ Course { blow, deflected, .. } =
                self.course(attempt, strike, launched.attack());
            let formula = course.roll_damage(&mut Rolls(dice));
            let hit = formula.map(|formula| blow.on_copy(launched, formula));
            let fells = hit.is_some_and(|hit| hit.lost == blow.target.hp);
            StrikeResult { target: blow.target.id(), hit, fells, deflected }
        }))
    }
}
