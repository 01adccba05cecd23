//! The stock rules, and their telegraphs.

use core::fmt;

use super::{
    Enrage, EnragedMiniboss, Guard, MoveTable, Poison, Reflect, ReflectMiniboss, Shield,
    ShieldedMiniboss, Stun, SummonerMiniboss,
};
use crate::Player;

crate::rules! {
    /// Ready-made rules: the six stock statuses, the four minibosses, [`MoveTable`] and [`Player`].
    ///
    /// Guide: [A first battle](crate::guide::_01_first_battle).
    pub struct Stock {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard)>;

        /// The controllers of the [`Stock`] rules.
        #[non_exhaustive]
        enum StockController {
            /// A person.
            Player(Player),
            /// Opens with a shield.
            Shielded(ShieldedMiniboss),
            /// Summons adds.
            Summoner(SummonerMiniboss),
            /// Hits harder when wounded.
            Enraged(EnragedMiniboss),
            /// Returns damage.
            Reflect(ReflectMiniboss),
            /// Does what its moves say.
            Table(MoveTable<Stock>),
        }
    }
}

/// The telegraphs of the four minibosses and of move tables. `Display` gives a miniboss's English text;
/// match on the key to translate it.
///
/// A game with telegraphs of its own wraps these in an enum, and names that as `type Telegraph`:
///
/// ```
/// use miniboss::Telegraph;
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Omen {
///     Stock(Telegraph),
///     Slam,
/// }
///
/// impl From<Telegraph> for Omen {
///     fn from(telegraph: Telegraph) -> Self {
///         Self::Stock(telegraph)
///     }
/// }
///
/// impl std::fmt::Display for Omen {
///     fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
///         match self {
///             Self::Stock(telegraph) => telegraph.fmt(f),
///             Self::Slam => f.write_str("It raises both fists..."),
///         }
///     }
/// }
///
/// assert_eq!(Omen::from(Telegraph::Chant).to_string(), "Chanting to summon allies...");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Telegraph {
    /// The opening shield rises.
    Aegis,
    /// The next action is a summon.
    Chant,
    /// Enrage begins.
    Fury,
    /// Reflect begins.
    Veil,
    /// A move of a [table](crate::MoveTable), by a digest of its name and text. Its entity has
    /// [those](crate::Entity::caption), and `Display` says only that something is coming.
    Move(#[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::number"))] u32),
}

impl fmt::Display for Telegraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Aegis => "An Aegis shimmers into being!",
            Self::Chant => "Chanting to summon allies...",
            Self::Fury => "Blood fury courses through veins!",
            Self::Veil => "The Mirror Veil shimmers into place...",
            Self::Move(_) => "Something is coming...",
        })
    }
}
