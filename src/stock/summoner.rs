//! The Caller of Bones, who summons adds, and the recipe for what it brings.

use alloc::format;

use super::Telegraph;
use crate::{Battle, Cadence, Controller, Ctx, Intent, Invalid, Name, Ran, Rules, Spawn, Stats};

/// The Caller of Bones (100/12/3/9), with a default [`SummonerMiniboss`].
///
/// The rules' enum must have that controller alone in a variant, even if you then replace it.
#[inline]
pub fn summoner_miniboss<R: Rules<Controller: From<SummonerMiniboss>>>() -> Spawn<R> {
    Spawn::new("Caller of Bones", Stats::new(100, 12, 3, 9)).controller(SummonerMiniboss::default())
}

/// At the end of every few turns, announces [`Chant`](Telegraph::Chant), which costs no action.
/// Its next action summons adds, who outlive it.
///
/// Guide: [The four minibosses](crate::guide::minibosses).
///
/// ```
/// use miniboss::*;
///
/// let rats = Recipe::plain("Rat", Stats::new(4, 2, 0, 15));
/// let piper = SummonerMiniboss::default().every(2).count(3).max_adds(6).adds(rats);
/// let boss: Spawn<Stock> = summoner_miniboss().name("Piper").controller(piper);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        default,
        deny_unknown_fields,
        expecting = "a table of settings, such as { every = 3, count = 2 }"
    )
)]
#[must_use]
pub struct SummonerMiniboss {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::every"))]
    every: u32,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::count"))]
    count: u32,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::max_adds"))]
    max_adds: Option<u32>,
    adds: Recipe,
    cadence: Cadence,
}

impl SummonerMiniboss {
    /// The turns from one chant to the next. The default is 3: turns 3, 6, 9…
    pub fn every(self, every: u32) -> Self {
        Self { every, ..self }
    }

    /// The adds in one summon. The default is 2.
    pub fn count(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// Caps its own living adds: it does not chant while full, and summons only as many as fit.
    /// By default there is no cap.
    pub fn max_adds(self, max_adds: u32) -> Self {
        Self { max_adds: Some(max_adds), ..self }
    }

    /// What it summons. The default is a Skeleton (10/3/0/5).
    pub fn adds(self, adds: Recipe) -> Self {
        Self { adds, ..self }
    }

    fn room<R: Rules>(&self, ctx: &Ctx<'_, R>) -> u32 {
        self.max_adds.map_or(u32::MAX, |max| max.saturating_sub(ctx.me().adds()))
    }
}

impl Default for SummonerMiniboss {
    #[inline]
    fn default() -> Self {
        Self {
            every: 3,
            count: 2,
            max_adds: None,
            adds: Recipe::default(),
            cadence: Cadence::default(),
        }
    }
}

impl<R: Rules<Telegraph: From<Telegraph>>> Controller<R> for SummonerMiniboss {
    #[inline]
    fn check(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        Invalid::if_zero("every", self.every)?;
        Invalid::if_zero("count", self.count)?;
        self.adds.check(battle)
    }

    fn start(&mut self, _: &mut Ctx<'_, R>) {
        self.cadence = Cadence::default();
    }

    #[inline]
    fn turn_end(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
        if self.cadence.every(self.every) && self.room(ctx) > 0 {
            ctx.announce(Intent::new(Telegraph::Chant));
        }
    }

    fn perform(&mut self, ctx: &mut Ctx<'_, R>) {
        for _ in 0..self.count.min(self.room(ctx)) {
            if self.adds.spawn(ctx).is_none_or(|add| ctx.summon(add).is_err()) {
                break;
            }
        }
    }
}

/// What a summoner brings. It clones without allocating, and lets an add be a summoner itself.
///
/// ```
/// use miniboss::*;
///
/// let breeder = SummonerMiniboss::default().adds(Recipe::registered("spore"));
/// let spore = Spawn::new("Spore", Stats::new(5, 1, 0, 1)).controller(breeder);
/// let hero = Spawn::new("Hero", Stats::new(60, 9, 4, 12));
/// let battle = Setup::new(Stock, [hero], [spore.clone()]).recipe("spore", spore).start()?;
/// # Ok::<(), SetupError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "super::forms::RecipeForm", into = "super::forms::RecipeForm")
)]
pub struct Recipe {
    /// The add's name, or without `stats` the key that it is registered under.
    pub(super) name: Name,
    pub(super) stats: Option<Stats>,
}

/// The default add.
pub(super) const SKELETON: (&str, Stats) = ("Skeleton", Stats::new(10, 3, 0, 5));

impl Recipe {
    /// An add with no statuses, that takes the default action.
    pub fn plain(name: impl Into<Name>, stats: Stats) -> Self {
        Self { name: name.into(), stats: Some(stats) }
    }

    /// Any spawn, by the key that it has in [`Setup::recipe`](crate::Setup::recipe).
    pub fn registered(key: impl Into<Name>) -> Self {
        Self { name: key.into(), stats: None }
    }

    /// The add. `None` only for a key that the battle lacks, which `check` rules out.
    #[inline]
    pub fn spawn<R: Rules>(&self, battle: &Battle<R>) -> Option<Spawn<R>> {
        match self.stats {
            Some(stats) => Some(Spawn::new(self.name.clone(), stats)),
            None => battle.recipe(&self.name).cloned(),
        }
    }

    /// For a summoner's [`Controller::check`].
    ///
    /// # Errors
    ///
    /// If max HP is 0, or the key is not registered.
    #[inline]
    pub fn check<R: Rules>(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        match self.stats {
            Some(stats) => Invalid::if_zero("adds.max_hp", stats.max_hp),
            None if battle.recipe(&self.name).is_some() => Ok(()),
            None => Err(self.unregistered()),
        }
    }

    #[cold]
    fn unregistered(&self) -> Invalid {
        let problem = format!("is \"{:.80}\", which is not registered", self.name);
        Invalid::Value { field: "adds.recipe", problem }
    }
}

/// A Skeleton (10/3/0/5).
impl Default for Recipe {
    #[inline]
    fn default() -> Self {
        Self::plain(SKELETON.0, SKELETON.1)
    }
}
