//! What an entity can do with its turn.

use core::{
    cmp::Ordering,
    hash::{Hash, Hasher},
};

use super::EntityId;
use crate::battle::rules::Rules;

/// An action, chosen by a controller or [submitted](crate::BattleEngine::submit) by a player.
///
/// It has `Eq`, `Hash` and `Ord` if the game's skill does, so it can be the key of a map.
///
/// Guide: [Players and UIs](crate::guide::_05_players).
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
    /// Do nothing. The referee can [forbid](crate::Referee::may_pass) it.
    Pass,
    /// One of the game's own actions.
    Skill(R::Skill),
}

// Derived, these would ask the same of the rules' marker type.
impl<R: Rules> Action<R> {
    fn parts(&self) -> (u8, Option<EntityId>, Option<&R::Skill>) {
        match self {
            Self::Attack(target) => (0, Some(*target), None),
            Self::Defend => (1, None, None),
            Self::Flee => (2, None, None),
            Self::Pass => (3, None, None),
            Self::Skill(skill) => (4, None, Some(skill)),
        }
    }
}

impl<R: Rules<Skill: Eq>> Eq for Action<R> {}

impl<R: Rules<Skill: Hash>> Hash for Action<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl<R: Rules<Skill: Ord>> Ord for Action<R> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts().cmp(&other.parts())
    }
}

impl<R: Rules<Skill: Ord>> PartialOrd for Action<R> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
