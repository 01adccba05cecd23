//! An entity's figures.

/// Max HP, attack, defence and speed, before statuses change them.
///
/// In a data file, a figure that is left out is 0, or 1 for `max_hp`.
///
/// ```
/// use miniboss::Stats;
///
/// let knight = Stats::new(60, 9, 4, 12);
/// let veteran = Stats { atk: 14, ..knight };
/// assert_eq!(veteran.max_hp, 60);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        default,
        deny_unknown_fields,
        expecting = "`stats` to be a table, such as { max_hp = 60, atk = 9, def = 4, spd = 12 }"
    )
)]
pub struct Stats {
    /// The most HP that the entity can have. At least 1.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::max_hp"))]
    pub max_hp: u32,
    /// The power of its plain attack.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::atk"))]
    pub atk: u32,
    /// What it takes off each strike against it.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::def"))]
    pub def: u32,
    /// Its place in a round: the fastest acts first.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::spd"))]
    pub spd: u32,
}

impl Stats {
    /// Stats in their usual order: HP, ATK, DEF, SPD.
    pub const fn new(max_hp: u32, atk: u32, def: u32, spd: u32) -> Self {
        Self { max_hp, atk, def, spd }
    }
}

impl Default for Stats {
    fn default() -> Self {
        Self::new(1, 0, 0, 0)
    }
}

/// A figure that a status can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stat {
    /// [`Stats::atk`].
    Atk,
    /// [`Stats::def`].
    Def,
    /// [`Stats::spd`].
    Spd,
}
