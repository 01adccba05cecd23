//! Why saving or loading failed, and where in the file.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use serde::Deserialize;

use super::file::NEWEST;
use crate::{
    EntityId, SetupError,
    codec::cbor::{Cause, Cursor, Fault, Item, Reader, Renames, Segment, excerpt, shortened},
    limits::{MAX_FILE_BYTES, MAX_LOAD_BYTES, MAX_NESTING},
};

/// Why a battle or a replay could not be written.
///
/// Needs the feature `serde`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It would take this many bytes, which is past the limit.
    #[error("it would take {0} bytes, and the limit is {MAX_FILE_BYTES}")]
    TooLarge(usize),
    /// One of the game's types failed to serialise, in this place. A checksum knows only "the battle".
    #[error("{0} failed to serialise")]
    Unserialisable(Box<str>),
    /// The game's values are nested past the limit, in this place.
    #[error("{0} is nested more than {MAX_NESTING} deep")]
    TooDeep(Box<str>),
    /// Loading it would fail, with this error.
    #[error("the file would not load: {0}")]
    Unloadable(Box<LoadError>),
    /// It would load with another value in this place, as under `skip_deserializing`.
    #[error("{0} would load with another value")]
    Altered(Box<str>),
    /// It is the copy that [`odds`](crate::BattleEngine::odds) plays on.
    #[error("the copy that `odds` plays on has no generator to save: use a clone of it")]
    WithinOdds,
    /// The game's code has [panicked](crate::Outcome::Panicked).
    #[error("the game's code panicked, and left the battle in the middle of a step")]
    Panicked,
}

/// Why bytes could not be read as a battle or a replay.
///
/// Needs the feature `serde`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The magic number is not that of this kind of file, a "save" or a "replay".
    #[error("this is not a miniboss {0}")]
    WrongKind(&'static str),
    /// It has this format, from a later version of the library.
    #[error("the file has format {0}, and this version of the library reads up to format {NEWEST}")]
    NewerFormat(u16),
    /// It is, or claims to be, past the limit.
    #[error("the file is larger than the limit of {MAX_FILE_BYTES} bytes")]
    TooLarge,
    /// It ends early.
    #[error("the file is cut short: it has {found} bytes, and needs at least {expected}")]
    #[non_exhaustive]
    Truncated {
        /// The bytes that it should have.
        expected: usize,
        /// The bytes that it has.
        found: usize,
    },
    /// It fails its integrity check.
    #[error("the file has been altered or damaged: it fails its integrity check")]
    Damaged,
    /// It holds a status that these rules lack, and have not [renamed](crate::Rules::RENAMED) or
    /// [retired](crate::Rules::RETIRED).
    #[error(
        "the file holds the status `{0}`, which these rules do not have: see `RENAMED` and `RETIRED` in `rules!`"
    )]
    UnknownStatus(String),
    /// It holds a controller that these rules lack, and have not [renamed](crate::Rules::RENAMED).
    #[error(
        "the file holds the controller `{0}`, which these rules do not have: see `RENAMED` in `rules!`"
    )]
    UnknownController(String),
    /// It holds a value that its type in these rules cannot take, or lacks one that it needs.
    #[error("{place} cannot be read: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// The entity that holds the value, if one does.
        entity: Option<EntityId>,
        /// The field and its entity or recipe, such as "`data.gold` of entity 0 (Hero)".
        place: String,
        /// What the type says is wrong.
        cause: String,
    },
    /// Its values are nested past the limit.
    #[error("the file's values are nested more than {MAX_NESTING} deep")]
    TooDeep,
    /// Its values would take [too much](crate::limits::MAX_LOAD_BYTES) memory, or too much work to read.
    #[error("the file's values would take more than {MAX_LOAD_BYTES} bytes to load")]
    TooCostly,
    /// It is whole, but its contents do not fit the types of these rules, and it does not show
    /// where: it has format 1, or its bytes are not those of any save.
    #[error("the file's contents do not fit these rules: a saved type may have changed its fields")]
    Mismatch,
    /// It holds a figure that a setup would refuse.
    #[error(transparent)]
    Invalid(#[from] SetupError),
    /// It holds a state that play cannot reach. The text is the rule that it breaks.
    #[error("the file holds an impossible battle, which breaks the rule that {0}")]
    Impossible(&'static str),
    /// It was saved under another [order of turns](crate::schedule) than these rules have.
    #[error("the file was saved under {saved}, and these rules have {expected}")]
    #[non_exhaustive]
    OtherSchedule {
        /// The file's, in words, such as "the schedule `Timeline`" or "the default rounds".
        saved: String,
        /// The rules', likewise.
        expected: String,
    },
}

impl SaveError {
    /// A type failed in a serialiser that keeps no track of where it is.
    #[cold]
    pub(super) fn somewhere<E>(_: E) -> Self {
        Self::Unserialisable("the battle".into())
    }
}

impl From<Fault> for LoadError {
    fn from(fault: Fault) -> Self {
        match *fault.0 {
            Cause::TooDeep => Self::TooDeep,
            Cause::TooCostly => Self::TooCostly,
            Cause::Malformed | Cause::Refused(_) => Self::Mismatch,
        }
    }
}

/// A place in a file's CBOR: the entity or the recipe, and the field.
pub(super) struct Location {
    entity: Option<EntityId>,
    /// The entity or the recipe in words, if the place is in one.
    owner: Option<String>,
    /// The keys from the owner, or else from the battle.
    keys: Vec<String>,
}

impl Location {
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
        Ok(Self { entity, owner, keys: rest.iter().map(|segment| segment.key.clone()).collect() })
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
        match (shortened(self.keys.join("."), 160).as_str(), &self.owner) {
            ("", owner) => owner.as_deref().unwrap_or("the battle").into(),
            (field, Some(owner)) => format!("`{field}` of {owner}").into(),
            (field, None) => format!("`{field}`").into(),
        }
    }
}

/// Leaves out a first segment that would tell a player nothing.
fn skip<'a, 'de>(key: &str, path: &'a [Segment<'de>]) -> &'a [Segment<'de>] {
    match path {
        [first, rest @ ..] if first.key == key => rest,
        _ => path,
    }
}

/// It reads no further than the name, since the bytes may end soon after.
fn name_entity(entity: &Segment<'_>) -> (Option<EntityId>, String) {
    let id = entity.value.field("id").and_then(read::<EntityId>);
    let name = entity.value.field("body").and_then(|body| read::<&str>(body.field("name")?));
    match id.zip(name) {
        Some((id, name)) => (Some(id), format!("{id} ({})", excerpt(name))),
        None => (None, format!("the entity at index {}", entity.key)),
    }
}

fn name_recipe(recipe: &Segment<'_>) -> String {
    let mut pair = recipe.value;
    match pair.item().and_then(|_| pair.item()) {
        Ok(Item::Text(key)) => format!("recipe {:?}", excerpt(key)),
        _ => format!("the recipe at index {}", recipe.key),
    }
}

fn read<'de, T: Deserialize<'de>>(at: Cursor<'de>) -> Option<T> {
    T::deserialize(&mut Reader::new(at, Renames::default())).ok()
}
