//! Announced actions.

use super::id::EntityId;
use crate::{battle::rules::Rules, damage::Strike};

/// An entity's next action, as it [announces](crate::Ctx::announce) it.
///
/// Guide: [Writing a boss](crate::guide::_06_bosses).
///
/// ```
/// use miniboss::{EntityId, Intent, Stock, Telegraph};
///
/// let flurry = Intent::<Stock>::new(Telegraph::Fury).at(EntityId::new(0)).strikes(5, 4);
/// assert_eq!((flurry.strike.power, flurry.times), (5, 4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        deny_unknown_fields,
        bound = "R::Telegraph: serde::Serialize + serde::de::DeserializeOwned"
    )
)]
#[non_exhaustive]
#[must_use]
pub struct Intent<R: Rules> {
    /// What the player is told.
    pub telegraph: R::Telegraph,
    /// Whom it is aimed at. Between steps that is always someone who is up.
    ///
    /// Strikes with no target hit every opponent, targetable or not.
    pub target: Option<EntityId>,
    /// Each blow. A [preview](crate::Battle::preview) shows what it would do now, but statuses may
    /// change before it lands.
    pub strike: Strike,
    /// How many blows. 0 for an action that is not an attack.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::keys::number"))]
    pub times: u32,
}

/// The words of a telegraph that comes from data, as a [move table's](crate::MoveTable) does. A key is
/// `Copy`, so it cannot hold them itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caption<'a> {
    /// The move's name, by which a UI can translate the text or pick an icon.
    pub name: &'a str,
    /// What the player is told.
    pub text: &'a str,
}

impl<R: Rules> Intent<R> {
    /// An action with no target and no strikes.
    #[inline]
    pub fn new(telegraph: impl Into<R::Telegraph>) -> Self {
        Self { telegraph: telegraph.into(), target: None, strike: Strike::new(0), times: 0 }
    }

    /// Aims it. If the target is an opponent who can no longer be picked, the action moves to the
    /// first opponent that the entity [may attack](crate::Referee::allows). If there is none, or the
    /// target is an ally who is not up, it is cancelled.
    ///
    /// An add that is already forgotten counts as an opponent if the action has strikes, and
    /// otherwise as an ally.
    #[inline]
    pub fn at(self, target: EntityId) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Makes it an attack of `times` blows.
    #[inline]
    pub fn strikes(self, strike: impl Into<Strike>, times: u32) -> Self {
        Self { strike: strike.into(), times, ..self }
    }
}
