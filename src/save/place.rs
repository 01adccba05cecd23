//! Naming a place in format 2's contents: the entity or the recipe, and the field.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;

use serde::{Deserialize, de::IgnoredAny};

use super::error::LoadError;
use crate::{
    EntityId,
    cbor::{Reader, Step},
};

pub(super) struct Place {
    entity: Option<EntityId>,
    /// The entity or the recipe in words, if the place is in one.
    owner: Option<String>,
    /// The keys from the owner, or else from the battle.
    keys: Vec<String>,
}

impl Place {
    /// The place in `body` that `stop` has just read.
    pub fn find(body: &[u8], stop: &Reader<'_>) -> Result<Self, LoadError> {
        let path = Reader::new(body).path_to(stop)?;
        let (entity, owner, rest) = match skip("start", &path) {
            [list, entity, rest @ ..] if list.key == "entities" => {
                let (id, owner) = name_entity(entity);
                (id, Some(owner), skip("body", rest))
            }
            [list, recipe, _, rest @ ..] if list.key == "recipes" => {
                (None, Some(name_recipe(recipe)), rest)
            }
            rest => (None, None, rest),
        };
        Ok(Self { entity, owner, keys: rest.iter().map(|step| step.key.clone()).collect() })
    }

    /// Its first two keys, if it is in an entity or a recipe.
    pub fn in_spawn(&self) -> Option<(&str, &str)> {
        let [field, member] = self.keys.first_chunk().filter(|_| self.owner.is_some())?;
        Some((field, member))
    }

    pub fn unreadable(self, cause: String) -> LoadError {
        LoadError::Unreadable { entity: self.entity, place: self.to_string(), cause }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.keys.join(".").as_str(), &self.owner) {
            ("", owner) => f.write_str(owner.as_deref().unwrap_or("the battle")),
            (field, Some(owner)) => write!(f, "`{field}` of {owner}"),
            (field, None) => write!(f, "`{field}`"),
        }
    }
}

/// Leaves out a first step that would tell a player nothing.
fn skip<'a, 'de>(key: &str, path: &'a [Step<'de>]) -> &'a [Step<'de>] {
    match path {
        [first, rest @ ..] if first.key == key => rest,
        _ => path,
    }
}

fn name_entity(entity: &Step<'_>) -> (Option<EntityId>, String) {
    #[derive(Deserialize)]
    struct Entity {
        id: EntityId,
        body: Body,
    }

    #[derive(Deserialize)]
    struct Body {
        name: String,
    }

    match Entity::deserialize(&mut { entity.value }) {
        Ok(Entity { id, body }) => (Some(id), format!("{id} ({})", body.name)),
        Err(_) => (None, format!("the entity at index {}", entity.key)),
    }
}

fn name_recipe(recipe: &Step<'_>) -> String {
    match <(&str, IgnoredAny)>::deserialize(&mut { recipe.value }) {
        Ok((key, _)) => format!("recipe {key:?}"),
        Err(_) => format!("the recipe at index {}", recipe.key),
    }
}
