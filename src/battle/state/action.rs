//! What an entity can do with its turn.

use super::id::EntityId;
use crate::battle::rules::Rules;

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
    /// Gain the stack's [defending](crate::Status::DEFENDS) status until the next turn, or under
    /// [planned rounds](crate::schedule::Plans::EachRound) until the round ends.
    Defend,
    /// Leave the battle. It always works, unless the [setup forbids it](crate::Setup::no_fleeing).
    Flee,
    /// Do nothing.
    Pass,
    /// One of the game's own actions.
    Skill(R::Skill),
    /// No action, but an answer to a [planning prompt](crate::Prompt::is_plan): it moves the prompt
    /// to this entity, and takes back any plan that it has. It is legal nowhere else.
    Pick(EntityId),
}
