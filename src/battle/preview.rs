//! Looking at a strike without dealing it.

use super::{
    arena::{aim, resolve},
    id::EntityId,
    rules::Rules,
    state::Battle,
};
use crate::damage::{DamageEvent, HitKind, Strike};

/// What a strike would do. Its two ends are equal unless the battle has a spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// The hit on the lowest roll.
    pub low: DamageEvent,
    /// The hit on the highest roll.
    pub high: DamageEvent,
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
        let (attacker, target) = (
            &self.roster[self.roster.find_up(attacker)?],
            &self.roster[self.roster.find_up(target)?],
        );
        let strike = strike.into();
        let [low, high] = self.dice.extremes().map(|mut dice| {
            let strike =
                Strike { power: dice.spread(strike.power, self.settings.spread), ..strike };
            let hit = aim(HitKind::Strike, strike, attacker, target);
            resolve::<R>(hit, &mut { target.effects }, &mut { target.hp }, attacker.id != target.id)
                .0
        });
        Some(Preview { low, high })
    }
}
