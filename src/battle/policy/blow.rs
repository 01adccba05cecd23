//! What a blow comes to. A real hit and a preview both go through here.

use crate::{
    battle::{
        rules::Rules,
        state::{battle::Battle, id::EntityId, roster::entity::Entity},
    },
    chance::Dice,
    damage::{DamageEvent, HitKind, Strike},
    effects::{stack::Stack, upkeep::Upkeep},
    pipeline::{
        hit::Hit,
        pass::Mode,
        stage::{Mitigated, Multiplied},
    },
    ratio::Ratio,
    stats::Stat,
};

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

/// The target's part: stages 2 to 5, on its statuses and HP or on copies of them.
#[inline(always)]
pub(crate) fn receive<T: Stack>(
    hit: Hit<Multiplied>,
    route: Route,
    base_def: u32,
    effects: &mut T,
    hp: &mut u32,
) -> Landing {
    land(hit.mitigate(effects.changed_stat(Stat::Def, base_def), effects), route, effects, hp)
}

/// A hit that enters at stage 3: a reflection, or damage with no attacker.
#[inline]
pub(crate) fn unaimed(kind: HitKind, strike: Strike) -> Hit<Mitigated> {
    Hit::begin(kind, strike, Mode::Tested).unmitigated()
}

/// Which of stages 3 and 5 a hit goes through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    Full,
    Unreflected,
    /// Neither.
    Piercing,
}

impl Route {
    /// An entity's hit on itself is not reflected.
    #[inline]
    pub fn of_strike(from: usize, at: usize) -> Self {
        if from == at { Self::Unreflected } else { Self::Full }
    }
}

pub(crate) struct Landing {
    pub damage: DamageEvent,
    /// The target's statuses that absorbing changed.
    pub touched: u64,
}

/// Stages 3 to 5.
#[inline(always)]
pub(crate) fn land(
    hit: Hit<Mitigated>,
    route: Route,
    effects: &mut impl Stack,
    hp: &mut u32,
) -> Landing {
    let hit = if route == Route::Piercing { hit.pierce() } else { hit.absorb(effects) }.land(hp);
    let touched = hit.touched();
    let damage = if route == Route::Full { hit.reflect(effects) } else { hit.finish() };
    Landing { damage, touched }
}

/// What a strike would do. Its two ends are equal unless the battle has a spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
        let (from, at) = (self.roster.find_up(attacker)?, self.roster.find_up(target)?);
        let (attacker, target, strike) = (&self.roster[from], &self.roster[at], strike.into());
        let [low, high] = self.dice.extremes().map(|mut dice| {
            let hit = launch(attacker, HitKind::Strike, strike, self.settings.spread, &mut dice);
            let (route, def) = (Route::of_strike(from, at), target.base_stats().def);
            receive(hit, route, def, &mut { target.effects }, &mut { target.hp }).damage
        });
        Some(Preview { low, high })
    }
}
