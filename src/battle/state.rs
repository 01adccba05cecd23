//! A battle's state, and the questions that it answers.

use alloc::{sync::Arc, vec::Vec};
use core::{cmp::Reverse, fmt};

use super::{
    action::TargetError,
    entity::Entity,
    id::{EntityId, Side},
    order::Order,
    roster::Roster,
    rules::Rules,
    sink::Cast,
    spawn::Spawn,
};
use crate::{
    chance::{Dice, Luck},
    name::Name,
    ratio::Ratio,
};

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Outcome {
    /// No enemy is up.
    PartyWon,
    /// No one in the party is up, and none of it fled.
    EnemiesWon,
    /// One step left both sides with no one up.
    Draw,
    /// The last round ended with both sides up.
    Timeout,
    /// No one in the party is up, and some of it fled. Adds that flee do not count.
    Fled,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::PartyWon => "the party wins",
            Self::EnemiesWon => "the enemies win",
            Self::Draw => "it is a draw",
            Self::Timeout => "time runs out",
            Self::Fled => "the party escapes",
        })
    }
}

/// Where a battle stands between calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Stage {
    NotStarted,
    Running,
    Prompt,
    Over(Outcome),
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Settings {
    pub round_limit: u32,
    pub spread: Ratio,
    pub fleeing: bool,
}

/// The turn in progress.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Turn {
    pub entity: EntityId,
    /// Actions begun.
    pub taken: u32,
    /// Actions that it may take in all.
    pub allowed: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub stage: Stage,
    pub round: u32,
    pub turns: u64,
    pub actions: u64,
    pub turn: Option<Turn>,
}

/// Sorted by key, and shared between clones.
pub(crate) type Recipes<R> = Option<Arc<Vec<(Name, Spawn<R>)>>>;

/// A battle as games and controllers read it. [`BattleEngine`](crate::BattleEngine) and
/// [`Ctx`](crate::Ctx) both dereference to it. Nothing here changes anything or draws on chance.
///
/// ```
/// use miniboss::*;
///
/// let hero = Spawn::new("Hero", Stats::new(60, 9, 4, 12));
/// let battle = Setup::new(Stock, [hero], [reflect_miniboss()]).start()?;
/// assert_eq!(battle.living(Side::Enemies).count(), 1);
/// assert_eq!(battle.next_to_act().map(Entity::name), Some("Hero"));
/// # Ok::<(), SetupError>(())
/// ```
#[derive(Debug)]
pub struct Battle<R: Rules> {
    pub(crate) roster: Roster<R>,
    pub(crate) order: Order,
    pub(crate) clock: Clock,
    pub(crate) settings: Settings,
    pub(crate) dice: Dice,
    pub(crate) recipes: Recipes<R>,
    pub(crate) shared: R::Shared,
}

impl<R: Rules> Battle<R> {
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self {
            roster: Roster::new(),
            order: Order::new(),
            clock: Clock { stage: Stage::NotStarted, round: 0, turns: 0, actions: 0, turn: None },
            settings: Settings { round_limit: 1_000, spread: Ratio::ZERO, fleeing: true },
            dice: Dice::new(Luck::Seed(0)),
            recipes: None,
            shared: R::Shared::default(),
        }
    }

    /// An entity. An add that has fallen or left is forgotten when that step ends.
    #[inline]
    pub fn entity(&self, id: EntityId) -> Option<&Entity<R>> {
        self.roster.find_present(id).map(|at| &self.roster[at])
    }

    /// Everyone from the setup, up or not, and the adds that are up, in joining order.
    #[inline]
    pub fn entities(&self) -> impl Iterator<Item = &Entity<R>> + Clone {
        self.roster.all().iter().filter(|entity| !entity.forgotten)
    }

    /// Those of a side who are up, in joining order.
    #[inline]
    pub fn living(&self, side: Side) -> impl Iterator<Item = &Entity<R>> + Clone {
        self.roster.all().iter().filter(move |entity| entity.side == side && entity.is_up())
    }

    /// Whom `attacker`'s default action hits: the targetable opponent that joined first.
    #[inline]
    pub fn default_target(&self, attacker: &Entity<R>) -> Option<&Entity<R>> {
        self.roster.front(attacker.side.opposite()).map(|at| &self.roster[at])
    }

    /// Checks a target for an attack by `user`.
    ///
    /// # Errors
    ///
    /// Unless it is a targetable opponent.
    #[inline]
    pub fn opponent(&self, user: &Entity<R>, target: EntityId) -> Result<&Entity<R>, TargetError> {
        let entity = self.up_on(user.side.opposite(), target)?;
        if entity.targetable { Ok(entity) } else { Err(TargetError::Untargetable(target)) }
    }

    /// Checks a target for help from `user`, who is its own ally.
    ///
    /// # Errors
    ///
    /// Unless it is up and on the same side.
    #[inline]
    pub fn ally(&self, user: &Entity<R>, target: EntityId) -> Result<&Entity<R>, TargetError> {
        self.up_on(user.side, target)
    }

    #[inline]
    fn up_on(&self, side: Side, id: EntityId) -> Result<&Entity<R>, TargetError> {
        match self.roster.find_up(id).map(|at| &self.roster[at]) {
            Some(entity) if entity.side == side => Ok(entity),
            Some(_) => Err(TargetError::WrongSide(id)),
            None if id < self.roster.next_id() => Err(TargetError::NotUp(id)),
            None => Err(TargetError::Unknown(id)),
        }
    }

    /// Whose turn it is. Between turns, no one's.
    #[inline]
    pub fn active(&self) -> Option<&Entity<R>> {
        self.entity(self.clock.turn?.entity)
    }

    /// Those who have a turn to come in this round, in order.
    pub fn waiting(&self) -> impl Iterator<Item = &Entity<R>> {
        self.order.waiting(&self.roster)
    }

    /// Who has the next turn to begin, in this round or the next, as things stand.
    pub fn next_to_act(&self) -> Option<&Entity<R>> {
        self.waiting().next().or_else(|| {
            let goes_on = self.outcome().is_none() && self.round() < self.settings.round_limit;
            let living = self.entities().filter(|entity| goes_on && entity.is_up());
            living.min_by_key(|entity| Reverse(entity.spd()))
        })
    }

    /// The rounds begun: 0 at the battle's start.
    #[inline]
    pub fn round(&self) -> u32 {
        self.clock.round
    }

    /// The turns begun, by anyone.
    #[inline]
    pub fn turns(&self) -> u64 {
        self.clock.turns
    }

    /// The actions begun, by anyone. It tells the hits of one action from those of the next.
    #[inline]
    pub fn actions(&self) -> u64 {
        self.clock.actions
    }

    /// How the battle ended, once it has.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        match self.clock.stage {
            Stage::Over(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// The game's shared data.
    #[inline]
    pub fn shared(&self) -> &R::Shared {
        &self.shared
    }

    /// A spawn that the setup [registered](crate::Setup::recipe).
    pub fn recipe(&self, key: &str) -> Option<&Spawn<R>> {
        let recipes = self.recipes();
        recipes.binary_search_by_key(&key, |(key, _)| key).ok().map(|at| &recipes[at].1)
    }

    #[inline]
    pub(crate) fn recipes(&self) -> &[(Name, Spawn<R>)] {
        self.recipes.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether no one listens to events, and there is no spread.
    #[inline(always)]
    pub(crate) fn is_simple(&self) -> bool {
        !self.roster.anyone_listens() && self.settings.spread == Ratio::ZERO
    }

    #[inline(always)]
    pub(crate) fn cast(&self) -> Cast<'_, R> {
        Cast::new(self.roster.all(), self.clock.round)
    }

    // Not `Clone`: `engine.clone()` must never fall through `Deref` to something that cannot run.
    #[inline(always)]
    pub(crate) fn copy(&self) -> Self {
        // Filled in place: building the roster first would mean moving it.
        let mut copy = Self::empty();
        copy.copy_from(self);
        copy
    }

    #[inline]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { roster, order, clock, settings, dice, recipes, shared } = source;
        self.roster.copy_from(roster);
        self.order.copy_from(order);
        (self.clock, self.settings) = (*clock, *settings);
        self.dice.clone_from(dice);
        self.recipes.clone_from(recipes);
        self.shared.clone_from(shared);
    }
}
