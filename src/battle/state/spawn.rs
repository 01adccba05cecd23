//! An entity that has yet to join: building it, checking it, and keeping it as a recipe.
//!
//! An entity's check is forced inline into the setup's loop, where for most controllers it comes to two
//! comparisons.

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, sync::Arc};
use core::{borrow::Borrow, cmp::Ordering};

use super::{Battle, Entity, EntityId};
use crate::{
    battle::rules::{Controller, Has, Rules},
    effects::{Lasts, Status},
    name::Name,
    stats::Stats,
};

/// An entity that is ready for battle: for a [`Setup`](crate::Setup), or to
/// [summon](crate::Ctx::summon). Its figures are checked as it joins.
///
/// Guide: [A first battle](crate::guide::_01_first_battle).
///
/// ```
/// use miniboss::*;
///
/// let knight: Spawn<Stock> = Spawn::new("Knight", Stats::new(60, 9, 4, 12))
///     .hp(45)
///     .status(Shield, 10, Lasts::Forever)
///     .controller(Player);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Spawn<R: Rules> {
    pub(crate) name: Name,
    pub(crate) stats: Stats,
    pub(crate) hp: Option<u32>,
    pub(crate) effects: R::Effects,
    pub(crate) controller: Option<R::Controller>,
    pub(crate) data: R::Data,
    /// Whether it was given a status for 0 turns or rounds, which is an error once it joins.
    pub(crate) zero_duration: bool,
    pub(crate) in_reserve: bool,
    /// The entity whose controller it lacks, having been carried while a hook had borrowed that.
    pub(crate) copy_of: Option<EntityId>,
}

/// A mistake in building a spawn, which the entity that it becomes would not show.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw {
    ZeroDuration,
    FallenReserve,
    AddInReserve,
    LacksController,
}

impl From<Flaw> for Invalid {
    #[cold]
    fn from(flaw: Flaw) -> Self {
        let (field, problem) = match flaw {
            Flaw::ZeroDuration => return Self::Zero { field: "lasts" },
            Flaw::FallenReserve => ("in_reserve", "is set, but it has fallen"),
            Flaw::AddInReserve => ("in_reserve", "is set, but an add cannot be in reserve"),
            Flaw::LacksController => (
                "controller",
                "was carried while its hook ran or after that panicked, so only its own entity can summon the spawn",
            ),
        };
        Self::Value { field, problem: problem.into() }
    }
}

impl<R: Rules> Spawn<R> {
    /// An entity at full HP, with no statuses, that takes the default action.
    pub fn new(name: impl Into<Name>, stats: Stats) -> Self {
        let (effects, data) = Default::default();
        Self {
            name: name.into(),
            stats,
            hp: None,
            effects,
            controller: None,
            data,
            zero_duration: false,
            in_reserve: false,
            copy_of: None,
        }
    }

    /// Renames it.
    pub fn name(self, name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Replaces its stats.
    pub fn stats(self, stats: Stats) -> Self {
        Self { stats, ..self }
    }

    /// Makes it join wounded, or at 0 fallen.
    pub fn hp(self, hp: u32) -> Self {
        Self { hp: Some(hp), ..self }
    }

    /// Makes it join a setup in [reserve](crate::Ctx::bench), until it is
    /// [recalled](crate::Ctx::recall). It must not have fallen, and cannot be an add.
    ///
    /// Guide: [Reserves](crate::guide::reserves).
    pub fn in_reserve(self) -> Self {
        Self { in_reserve: true, ..self }
    }

    /// Makes it join with a status, which nothing refuses. A spent state, such as a shield of 0, is
    /// no status.
    pub fn status<X: Status>(mut self, _status: X, state: X::State, lasts: Lasts) -> Self
    where
        R: Has<X>,
    {
        self.zero_duration |= matches!(lasts, Lasts::Turns(0) | Lasts::Rounds(0));
        let key = <R as Has<X>>::KEY;
        if let Some(incoming) = key.offer(&self.effects, state, lasts) {
            key.accept(&mut self.effects, incoming);
        }
        self
    }

    /// Replaces all its statuses, as with those of an earlier fight.
    pub fn effects(self, effects: R::Effects) -> Self {
        Self { effects, zero_duration: false, ..self }
    }

    /// Gives it a controller: any type in the rules' enum.
    pub fn controller(self, controller: impl Into<R::Controller>) -> Self {
        Self { controller: Some(controller.into()), copy_of: None, ..self }
    }

    /// Sets the game's data.
    pub fn data(self, data: R::Data) -> Self {
        Self { data, ..self }
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        if self.zero_duration {
            Some(Flaw::ZeroDuration)
        } else if self.copy_of.is_some() {
            Some(Flaw::LacksController)
        } else {
            (self.in_reserve && self.hp == Some(0)).then_some(Flaw::FallenReserve)
        }
    }

    /// Checks its figures, and returns its HP.
    #[inline]
    pub(crate) fn check(&self, battle: &Battle<R>) -> Result<u32, Invalid> {
        let hp = self.hp.unwrap_or(self.stats.max_hp);
        check(self.stats, hp, self.controller.as_ref(), battle)?;
        self.flaw().map_or(Ok(hp), |flaw| Err(Invalid::from(flaw)))
    }

    /// Checks that it can be summoned.
    #[inline]
    pub(crate) fn check_as_add(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        let hp = self.check(battle)?;
        if self.in_reserve {
            return Err(Flaw::AddInReserve.into());
        }
        Invalid::if_zero("hp", hp)
    }
}

impl<R: Rules> Entity<R> {
    /// This entity for its next fight, wounded or fallen: its name, base stats, HP, controller and
    /// data. A reserve joins up. Statuses stay behind, unless you pass them to
    /// [`Spawn::effects`].
    ///
    /// An add that is carried is an add no longer: leave out those with a
    /// [`summoner`](Self::summoner) unless they should stay for good.
    ///
    /// Inside one of its own hooks an entity can [summon](crate::Ctx::summon) this, as a slime that
    /// splits does. The add gets a copy of the controller as it starts, once that hook has returned.
    pub fn carry(&self) -> Spawn<R> {
        let spawn =
            Spawn::new(self.name.clone(), self.base_stats()).hp(self.hp).data(self.data.clone());
        let copy_of = self.awaits_controller().then_some(self.id());
        Spawn { controller: self.controller().cloned(), copy_of, ..spawn }
    }

    #[inline(always)]
    pub(crate) fn check(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        check(self.base_stats(), self.hp, self.controller(), battle)
    }
}

#[inline(always)]
fn check<R: Rules>(
    stats: Stats,
    hp: u32,
    controller: Option<&R::Controller>,
    battle: &Battle<R>,
) -> Result<(), Invalid> {
    Invalid::if_zero("max_hp", stats.max_hp)?;
    if hp > stats.max_hp {
        return Err(above_max(hp, stats.max_hp));
    }
    if let Some(controller) = controller { controller.check(battle) } else { Ok(()) }
}

#[cold]
fn above_max(hp: u32, max_hp: u32) -> Invalid {
    Invalid::Value { field: "hp", problem: format!("is {hp}, above `max_hp` of {max_hp}") }
}

/// Clones of a battle share the table, and a battle with no recipes has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipes<R: Rules>(Option<Arc<BTreeMap<Key, Spawn<R>>>>);

impl<R: Rules> Recipes<R> {
    pub fn insert(&mut self, key: Name, spawn: Spawn<R>) {
        Arc::make_mut(self.0.get_or_insert_default()).insert(Key(key), spawn);
    }

    pub fn get(&self, key: &str) -> Option<&Spawn<R>> {
        self.0.as_ref()?.get(key)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |table| table.len())
    }

    /// In the order of their keys.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Spawn<R>)> + Clone {
        self.0
            .as_deref()
            .map(BTreeMap::iter)
            .unwrap_or_default()
            .map(|(key, spawn)| (&key.0, spawn))
    }
}

/// A name that sorts as its text does.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Key(Name);

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        str::cmp(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A setting that is not allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// It is 0.
    #[error("`{field}` must be at least 1")]
    Zero {
        /// The setting.
        field: &'static str,
    },
    /// It breaks some other rule.
    #[error("`{field}` {problem}")]
    Value {
        /// The setting.
        field: &'static str,
        /// The rest of the sentence, such as "is 70, above `max_hp` of 60".
        problem: String,
    },
    /// It is inside a list of settings, such as a table's moves.
    #[error("{cause}")]
    Nested {
        /// The keys on the way to it, for finding it in a file. A list's items count from 1, as in
        /// `moves.2.does.1`.
        path: Box<str>,
        /// What is wrong there.
        cause: Box<Invalid>,
    },
}

impl Invalid {
    /// The check that most settings need.
    ///
    /// # Errors
    ///
    /// [`Invalid::Zero`] if `value` is 0.
    #[inline]
    pub fn if_zero(field: &'static str, value: u32) -> Result<(), Self> {
        if value == 0 { Err(Self::Zero { field }) } else { Ok(()) }
    }

    /// The setting's name.
    pub fn field(&self) -> &'static str {
        match self {
            Self::Zero { field } | Self::Value { field, .. } => field,
            Self::Nested { cause, .. } => cause.field(),
        }
    }
}
