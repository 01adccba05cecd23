//! Naming a place in a file's CBOR: the entity or the recipe, and the field.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use serde::Deserialize;

use super::LoadError;
use crate::{
    EntityId,
    codec::cbor::{Cursor, Item, Reader, Renames, Step, brief, clip},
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
    pub fn find(body: &[u8], stop: &Cursor<'_>) -> Result<Self, LoadError> {
        let path = Cursor::new(body).path_to(stop)?;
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
        LoadError::Unreadable { entity: self.entity, place: self.words().into(), cause }
    }

    pub fn words(&self) -> Box<str> {
        match (clip(self.keys.join("."), 160).as_str(), &self.owner) {
            ("", owner) => owner.as_deref().unwrap_or("the battle").into(),
            (field, Some(owner)) => format!("`{field}` of {owner}").into(),
            (field, None) => format!("`{field}`").into(),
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

/// It reads no further than the name, since the bytes may end soon after.
fn name_entity(entity: &Step<'_>) -> (Option<EntityId>, String) {
    let id = entity.value.field("id").and_then(read::<EntityId>);
    let name = entity.value.field("body").and_then(|body| read::<&str>(body.field("name")?));
    match id.zip(name) {
        Some((id, name)) => (Some(id), format!("{id} ({})", brief(name))),
        None => (None, format!("the entity at index {}", entity.key)),
    }
}

fn name_recipe(recipe: &Step<'_>) -> String {
    let mut pair = recipe.value;
    match pair.item().and_then(|_| pair.item()) {
        Ok(Item::Text(key)) => format!("recipe {:?}", brief(key)),
        _ => format!("the recipe at index {}", recipe.key),
    }
}

fn read<'de, T: Deserialize<'de>>(at: Cursor<'de>) -> Option<T> {
    T::deserialize(&mut Reader::new(at, Renames::default())).ok()
}
