//! Why saving or loading failed.

use alloc::string::String;

use crate::{SetupError, limits::MAX_FILE_BYTES};

/// The version of the format that this library writes, and the newest that it reads.
pub(super) const FORMAT: u16 = 1;

/// Why a battle or a replay could not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It would take this many bytes, which is past the limit.
    #[error("it would take {0} bytes, and the limit is {MAX_FILE_BYTES}")]
    TooLarge(usize),
    /// One of the game's types failed to serialise.
    #[error(
        "a type of the game failed to serialise: the byte format cannot take `flatten`, or a sequence of unknown length"
    )]
    Unserialisable,
}

/// Why bytes could not be read as a battle or a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The magic number is not that of this kind of file, a "save" or a "replay".
    #[error("this is not a miniboss {0}")]
    WrongKind(&'static str),
    /// It has this format, from a later version of the library.
    #[error("the file has format {0}, and this version of the library reads up to format {FORMAT}")]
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
    /// It holds a status that these rules lack.
    #[error("the file holds the status `{0}`, which these rules do not have")]
    UnknownStatus(String),
    /// It holds a controller that these rules lack.
    #[error("the file holds the controller `{0}`, which these rules do not have")]
    UnknownController(String),
    /// It is whole, but its contents do not fit the types of these rules.
    #[error("the file's contents do not fit these rules: a saved type may have changed its fields")]
    Mismatch,
    /// It holds a figure that a setup would refuse.
    #[error(transparent)]
    Invalid(#[from] SetupError),
    /// It holds a state that play cannot reach. The text is the rule that it breaks.
    #[error("the file holds an impossible battle, which breaks the rule that {0}")]
    Impossible(&'static str),
}
