//! What goes into a hit, and what comes out of it.
//!
//! What a hit's stages call is forced inline, as those stages are.

use core::ops::{BitOr, Deref};

use crate::ratio::Ratio;

/// A set of up to 32 labels on a strike, whose meaning is the game's.
///
/// ```
/// use miniboss::Tags;
///
/// const FIRE: Tags = Tags::from_bits(1 << 0);
/// const MELEE: Tags = Tags::from_bits(1 << 1);
/// assert!((FIRE | MELEE).contains(FIRE));
/// assert!(!MELEE.contains(FIRE));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Tags(
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))] u32,
);

impl Tags {
    /// No tags.
    pub const NONE: Self = Self(0);

    /// One tag for each bit that is set.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The set as bits.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// `self | other`, for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether this set holds all of `tags`.
    #[inline]
    pub const fn contains(self, tags: Self) -> bool {
        self.0 & tags.0 == tags.0
    }
}

impl BitOr for Tags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

/// A power and some tags, before any status has touched them. A bare `u32` converts to an untagged
/// strike.
///
/// ```
/// use miniboss::{Strike, Tags};
///
/// const FIRE: Tags = Tags::from_bits(1);
/// let fireball = Strike::new(24).tagged(FIRE);
/// assert_eq!(fireball.power, 24);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        deny_unknown_fields,
        expecting = "a strike to be a table, such as { power = 9, tags = 0 }"
    )
)]
#[non_exhaustive]
pub struct Strike {
    /// The attack that enters the pipeline.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    pub power: u32,
    /// The game's labels, which statuses can read.
    pub tags: Tags,
}

impl Strike {
    /// An untagged strike.
    pub const fn new(power: u32) -> Self {
        Self { power, tags: Tags::NONE }
    }

    /// Adds tags.
    #[must_use]
    pub const fn tagged(self, tags: Tags) -> Self {
        Self { tags: self.tags.union(tags), ..self }
    }
}

impl From<u32> for Strike {
    #[inline]
    fn from(power: u32) -> Self {
        Self::new(power)
    }
}

/// Where a hit came from, which decides the stages that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u32)] // With padding after it, every `DamageEvent` costs masking to store.
pub enum HitKind {
    /// An ordinary strike: all five stages.
    Strike,
    /// A counterattack: all five stages, and it is not countered.
    Counter,
    /// What a Reflect returned: absorb and land only.
    Reflected,
    /// Damage with no attacker, such as poison: absorb, unless it pierces, and land.
    Indirect,
}

/// How a blow is [turned aside](crate::Referee::deflects).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Deflect {
    /// It is neither a hit nor a miss. The tags are the game's reason, such as a
    /// block or an immunity.
    Stop(Tags),
    /// It goes on as a blow on its attacker, which may miss, and is not covered, deflected or reflected. A
    /// blow on oneself goes on as it was.
    Back,
}

/// The figures of one hit, stage by stage.
///
/// Guide: [The pipeline](crate::guide::_09_pipeline).
///
/// ```
/// use miniboss::{Effects, Hit};
///
/// let (mut none, mut hp) = (Effects::<(), (), ()>::default(), 5);
/// let hit = Hit::new(20).multiply(&none).mitigate(4, &none).absorb(&mut none);
/// let event = hit.land(&mut none, &mut hp).reflect(&none);
/// assert_eq!((event.attack, event.damage, event.lost), (20, 16, 5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct DamageEvent {
    /// Where the hit came from.
    pub kind: HitKind,
    /// The strike's tags, and any that a [formula](crate::Referee::damage) added. A reflected hit
    /// has none.
    pub tags: Tags,
    /// The attack after stage 1, multiply.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    pub attack: u32,
    /// The damage after stage 2, mitigate.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    pub damage: u32,
    /// What the defender's statuses took in stage 3, absorb.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    pub absorbed: u32,
    /// What the defender's statuses then [prevented](crate::Status::prevent).
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    pub prevented: u32,
    /// The HP lost in stage 4, land.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    pub lost: u32,
    /// What stage 5, reflect, sends back at the attacker.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    pub reflected: u32,
}

impl DamageEvent {
    #[inline(always)]
    pub(crate) const fn begin(kind: HitKind, strike: Strike) -> Self {
        Self {
            kind,
            tags: strike.tags,
            attack: strike.power,
            damage: 0,
            absorbed: 0,
            prevented: 0,
            lost: 0,
            reflected: 0,
        }
    }

    /// The damage that no status has stopped so far.
    #[inline(always)]
    pub(crate) const fn unstopped(&self) -> u32 {
        self.damage - self.absorbed - self.prevented
    }
}

/// A hit as a status's hook sees it. It dereferences to the [`DamageEvent`] so far, with 0 for the
/// stages still to come.
#[derive(Clone, Copy, Debug)]
pub struct HitView {
    pub(crate) event: DamageEvent,
    /// Whether the hook runs in a batch. A constant once inlined.
    pub(crate) in_lanes: bool,
}

impl HitView {
    /// The same result as [`Ratio::scale`], in a form that vectorises when the hook runs in a
    /// [`Batch`](crate::Batch).
    #[inline(always)]
    pub fn scale(&self, ratio: Ratio, value: u32) -> u32 {
        if self.in_lanes { ratio.scale_in_lanes(value) } else { ratio.scale(value) }
    }
}

impl Deref for HitView {
    type Target = DamageEvent;

    #[inline(always)]
    fn deref(&self) -> &DamageEvent {
        &self.event
    }
}
