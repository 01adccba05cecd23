//! Why saving or loading failed.

use alloc::{boxed::Box, string::String};

use super::envelope::NEWEST;
use crate::{
    EntityId, SetupError,
    codec::cbor::{Cause, Fault},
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
