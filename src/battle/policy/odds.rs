//! The odds of a strike.

use super::{
    blow::{self, Aim},
    referee::Blow,
};
use crate::{
    battle::{
        rules::Rules,
        state::{battle::Battle, id::EntityId},
    },
    chance::{Rolls, odds::Odds},
    damage::{DamageEvent, Deflect, HitKind, Strike},
};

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
        let aim = Aim { from, at, kind: HitKind::Strike, can_be_covered: true };
        let (attacker, strike) = (&self.roster[from], strike.into());
        Some(Odds::find(limit, |dice| {
            let launched = blow::launch(attacker, aim.kind, strike, self.settings.spread, dice);
            let (target, attack) = (&self.roster[at], launched.attack());
            let blow = Blow { battle: self, attacker, target, kind: aim.kind, strike, attack };
            let (blow, deflected) = self.cover(aim, blow).0.deflect();
            let formula =
                if blow.is_stopped(deflected) { None } else { blow.rule(&mut Rolls(dice)) };
            let hit = formula.map(|formula| blow.rehearse(launched, formula));
            let fells = hit.is_some_and(|hit| hit.lost == blow.target.hp);
            StrikeResult { target: blow.target.id(), hit, fells, deflected }
        }))
    }
}
