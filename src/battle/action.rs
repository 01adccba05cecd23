//! What an entity can do with its turn.

use core::{
    convert::Infallible,
    fmt::{self, Debug, Display},
};

use super::{ctx::Ctx, entity::Entity, id::EntityId, rules::Rules, state::Battle};
use crate::effects::stack::Layout;

/// An action, chosen by a controller or [submitted](crate::BattleEngine::submit) by a player.
///
/// ```
/// use miniboss::{Action, EntityId, Stock};
///
/// let command: Action<Stock> = Action::Attack(EntityId::new(4));
/// assert_ne!(command, Action::Pass);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "R::Skill: serde::Serialize + serde::de::DeserializeOwned")
)]
#[non_exhaustive]
pub enum Action<R: Rules> {
    /// Strike an opponent with ATK.
    Attack(EntityId),
    /// Gain the stack's [defending](crate::Status::DEFENDS) status until the next turn.
    Defend,
    /// Leave the battle. It always works, unless the [setup forbids it](crate::Setup::no_fleeing).
    Flee,
    /// Do nothing.
    Pass,
    /// One of the game's own actions.
    Skill(R::Skill),
}

impl<R: Rules> Battle<R> {
    /// Whether `user` could take `action`, if it were its turn.
    ///
    /// # Errors
    ///
    /// The cause that a command would be refused with.
    #[inline]
    pub fn check(&self, user: &Entity<R>, action: Action<R>) -> Result<(), RefusalOf<R>> {
        match action {
            Action::Attack(target) => Ok(self.opponent(user, target).map(drop)?),
            Action::Defend if const { R::Effects::TABLE.defends == 0 } => {
                Err(Refusal::CannotDefend)
            }
            Action::Flee if !self.settings.fleeing => Err(Refusal::CannotFlee),
            Action::Defend | Action::Flee | Action::Pass => Ok(()),
            Action::Skill(skill) => skill.check(user, self),
        }
    }
}

/// A game's own actions, usually one enum of its skills and items with their targets.
///
/// `Display` gives the name for the log.
///
/// ```
/// use miniboss::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// struct Potion(EntityId);
///
/// #[derive(Debug, thiserror::Error)]
/// #[error("the bag is empty")]
/// struct EmptyBag;
///
/// impl Skill<Game> for Potion {
///     type Error = EmptyBag;
///
///     fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal<EmptyBag>> {
///         battle.ally(user, self.0)?;
///         if *battle.shared() == 0 { Err(Refusal::Skill(EmptyBag)) } else { Ok(()) }
///     }
///
///     fn perform(&self, ctx: &mut Ctx<Game>) {
///         *ctx.shared_mut() -= 1;
///         ctx.heal(self.0, 25);
///     }
/// }
/// # impl std::fmt::Display for Potion {
/// #     fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str("Potion") }
/// # }
///
/// rules! {
///     struct Game {
///         type Effects = Effects<(), (), ()>;
///         enum Mind { Player(Player) }
///         type Skill = Potion;
///         type Shared = u32; // potions in the bag
///     }
/// }
/// ```
pub trait Skill<R: Rules>: Copy + Debug + Display + PartialEq {
    /// The game's own reasons to refuse, such as too little mana. `Infallible` if it has none.
    type Error: core::error::Error;

    /// Decides whether `user` may do this now. Nothing has changed yet.
    ///
    /// # Errors
    ///
    /// The cause, for the player. [`Battle::opponent`] and [`Battle::ally`] check a target.
    fn check(&self, user: &Entity<R>, battle: &Battle<R>) -> Result<(), Refusal<Self::Error>>;

    /// Does it. It runs only after `check` has passed.
    fn perform(&self, ctx: &mut Ctx<'_, R>);
}

/// The [`Skill`] of a game that has none. No value of it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum NoSkill {}

impl Display for NoSkill {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl<R: Rules> Skill<R> for NoSkill {
    type Error = Infallible;

    fn check(&self, _: &Entity<R>, _: &Battle<R>) -> Result<(), Refusal<Infallible>> {
        match *self {}
    }

    fn perform(&self, _: &mut Ctx<'_, R>) {
        match *self {}
    }
}

pub(crate) type RefusalOf<R> = Refusal<<<R as Rules>::Skill as Skill<R>>::Error>;

/// Why an action was refused. `E` is the game's [`Skill::Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal<E = Infallible> {
    /// The battle is not waiting for a command.
    #[error("the battle is not waiting for a command")]
    NoPrompt,
    /// The target will not do.
    #[error(transparent)]
    Target(#[from] TargetError),
    /// No status of the stack [defends](crate::Status::DEFENDS).
    #[error("these rules have no status to defend with, such as `Guard`")]
    CannotDefend,
    /// The setup forbids fleeing.
    #[error("there is no fleeing from this battle")]
    CannotFlee,
    /// The game's skill refused.
    #[error(transparent)]
    Skill(E),
}

/// Why an entity cannot be an action's target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// No entity has had this id.
    #[error("there is no {0}")]
    Unknown(EntityId),
    /// It has fallen or left.
    #[error("{0} has fallen or left")]
    NotUp(EntityId),
    /// It is on the wrong side for this action.
    #[error("{0} is on the wrong side for that")]
    WrongSide(EntityId),
    /// It cannot be targeted for now.
    #[error("{0} cannot be targeted")]
    Untargetable(EntityId),
}
