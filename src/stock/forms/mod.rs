//! The stock types in serde formats. This is the only part of `stock` that uses the crate's private
//! layers.
//!
//! This file has the readers of the minibosses' keys, and the form of a [`Recipe`]. The other three
//! have a move table's keys, the values under them, and its progress in a save.

mod table_keys;
mod table_progress;
mod table_values;

use serde::Deserializer;

pub(crate) use self::{
    table_keys::{Entries, ReadKeys, Value, WriteKeys, fill, keyed, write_keys},
    table_progress::SavedProgress,
};
use crate::{
    Name, Ratio, Stats,
    codec::{self, keys, optional, percentage, whole},
    stock::{Recipe, summoner::SKELETON},
};

pub(super) use crate::codec::{number, threshold};

keys! {
    every: u32 = whole::<1, D>;
    count: u32 = whole::<1, D>;
    turns: u32 = whole::<1, D>;
    max_adds: Option<u32> = optional;
    shield: Ratio = percentage;
    multiplier: Ratio = percentage;
    ratio: Ratio = percentage;
}

/// A [`Recipe`] in a file. It is flat, so that each figure that a file leaves out is the
/// Skeleton's.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(
    default,
    rename = "Form",
    deny_unknown_fields,
    expecting = r#"`adds` to be a table, such as { recipe = "imp" } or { name = "Rat", max_hp = 4 }"#
)]
pub(super) struct RecipeForm {
    recipe: Option<Name>,
    name: Name,
    #[serde(deserialize_with = "codec::max_hp")]
    max_hp: u32,
    #[serde(deserialize_with = "codec::atk")]
    atk: u32,
    #[serde(deserialize_with = "codec::def")]
    def: u32,
    #[serde(deserialize_with = "codec::spd")]
    spd: u32,
}

impl Default for RecipeForm {
    fn default() -> Self {
        Recipe::default().into()
    }
}

impl From<Recipe> for RecipeForm {
    fn from(Recipe { name, stats }: Recipe) -> Self {
        let Stats { max_hp, atk, def, spd } = stats.unwrap_or(SKELETON.1);
        let (recipe, name) =
            if stats.is_some() { (None, name) } else { (Some(name), SKELETON.0.into()) };
        Self { recipe, name, max_hp, atk, def, spd }
    }
}

impl TryFrom<RecipeForm> for Recipe {
    type Error = &'static str;

    fn try_from(
        RecipeForm { recipe, name, max_hp, atk, def, spd }: RecipeForm,
    ) -> Result<Self, Self::Error> {
        let plain = Self::plain(name, Stats { max_hp, atk, def, spd });
        match recipe {
            None => Ok(plain),
            Some(key) if plain == Self::default() => Ok(Self::registered(key)),
            Some(_) => Err(
                "`adds` takes either `recipe`, or `name` and stats: put the figures in the recipe itself",
            ),
        }
    }
}
