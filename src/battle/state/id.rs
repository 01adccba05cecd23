//! Naming entities and sides.

use core::fmt;

/// An entity's joining number, from 0. It never names another entity of the same battle.
///
/// ```
/// use miniboss::EntityId;
///
/// let first = EntityId::new(0);
/// assert_eq!(first.number(), 0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct EntityId(
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))] u32,
);

impl EntityId {
    /// The id of the entity that joins after `number` others. It need not exist.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// How many entities joined before this one.
    pub const fn number(self) -> u32 {
        self.0
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {}", self.0)
    }
}

/// One of a battle's two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// The player's side.
    Party,
    /// The other.
    Enemies,
}

impl Side {
    /// The side that this one fights.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        match self {
            Self::Party => Self::Enemies,
            Self::Enemies => Self::Party,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Party => "party",
            Self::Enemies => "enemies",
        })
    }
}
