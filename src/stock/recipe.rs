//! What a summoner brings.

use alloc::format;

use crate::{Battle, Invalid, Name, Rules, Spawn, Stats};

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

    /// For a summoner's [`Controller::check`](crate::Controller::check).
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
