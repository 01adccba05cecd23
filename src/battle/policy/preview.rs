//! Looking at a strike without dealing it.

use super::{
    blow::{self, Aim},
    referee::{Blow, Referee},
};
use crate::{
    battle::{
        rules::Rules,
        state::{battle::Battle, id::EntityId},
    },
    chance::Rolls,
    damage::{DamageEvent, HitKind, Strike},
    ratio::Ratio,
};

/// What a strike would do. Its two ends are equal unless the battle has a spread, or its formula
/// draws. [`Battle::strike_odds`] gives all that lies between them.
///
/// A referee may base cover or accuracy on [`Blow::attack`], which the spread
/// varies. `target` and `accuracy` are then those of the highest roll, and `low` is the lowest
/// roll's hit on that same target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Preview {
    /// The hit on the lowest rolls, if it does not miss.
    pub low: DamageEvent,
    /// The hit on the highest rolls.
    pub high: DamageEvent,
    /// The chance that it hits, up to 100%.
    pub accuracy: Ratio,
    /// Who takes it: the target, or an entity that [covers](Referee::cover) the target.
    pub target: EntityId,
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
        self.look(attacker, target, strike.into(), true)
    }

    /// Like [`preview`](Self::preview), but no one covers the target. That is what it would take of
    /// a [strike on many](crate::Ctx::strike_all), or of an announced one with no target.
    pub fn preview_uncovered(
        &self,
        attacker: EntityId,
        target: EntityId,
        strike: impl Into<Strike>,
    ) -> Option<Preview> {
        self.look(attacker, target, strike.into(), false)
    }

    fn look(
        &self,
        attacker: EntityId,
        target: EntityId,
        strike: Strike,
        can_be_covered: bool,
    ) -> Option<Preview> {
        let (from, at) = (self.roster.find_up(attacker)?, self.roster.find_up(target)?);
        let aim = Aim { from, at, kind: HitKind::Strike, can_be_covered };
        let (attacker, spread) = (&self.roster[from], self.settings.spread);
        let [low, high] = (self.dice.extremes())
            .map(|mut dice| (blow::launch(attacker, aim.kind, strike, spread, &mut dice), dice));
        let (target, attack) = (&self.roster[at], high.0.attack());
        let blow = Blow { battle: self, attacker, target, kind: aim.kind, strike, attack };
        let (blow, _) = self.cover(aim, blow);
        let [low, high] = [low, high].map(|(hit, mut dice)| {
            let blow = Blow { attack: hit.attack(), ..blow };
            blow.rehearse(hit, R::Referee::damage(&blow, &mut Rolls(&mut dice)))
        });
        Some(Preview { low, high, accuracy: blow.accuracy(), target: blow.target.id() })
    }
}
