//! Serde's data model in CBOR, with fields and variants by name.
//!
//! `cbor4ii` encodes each item. The mapping is this module's, since the usual one loses values
//! that a save must keep: `Some(None)` and `Some(())` come back as `None`, a narrowed float is
//! rounded in silence, and a ratio cannot be told from a count. `docs/save-bytes.md` has the table.

mod brief;
mod budget;

mod compare;
mod contents;
mod item;
mod notes;
mod open;
mod path;
mod read;
mod renames;
mod tuples;
pub(crate) mod type_name;
mod watched;
mod write;

use alloc::{boxed::Box, string::String};
use core::fmt::Display;

pub(crate) use self::{
    brief::{brief, clip},
    budget::{ALLOCATION, Budget},
    compare::difference,
    item::{Cursor, Item},
    path::Step,
    read::{Reader, whole_float},
    renames::Renames,
    tuples::Reorder,
    write::{Purpose, Written, write},
};

/// The name of a newtype around basis points, by which a ratio is known.
pub(crate) const RATIO: &str = "$miniboss::Ratio";
/// The name of a newtype around a zero-sized field. Writing leaves the field out, and reading calls
/// `visit_some` with whatever is there.
pub(crate) const NOTHING: &str = "$miniboss::Nothing";
/// The name of a newtype around a struct that may be read from a list.
pub(crate) const LISTED: &str = "$miniboss::Listed";

/// RFC 8949's decimal fraction, which holds an exponent and a mantissa.
const FRACTION_TAG: u64 = 4;
/// A ratio counts ten-thousandths.
const RATIO_EXPONENT: i8 = -4;
/// A `Some` around what would otherwise read as `None`. It spells "MB".
const SOME_TAG: u64 = 0x4d42;
/// On the index of a tuple's names in the file's notes, and its members.
const TUPLE_TAG: u64 = SOME_TAG + 1;
/// The same for a tuple struct or a tuple variant.
const TUPLE_STRUCT_TAG: u64 = SOME_TAG + 2;

/// Whether a serialiser or a deserialiser with this error is of this format. Serde has no way to ask.
#[inline]
pub(crate) fn is_ours<Error>() -> bool {
    core::any::type_name::<Error>() == core::any::type_name::<Fault>()
}

/// The length that serde gives a list or a map of these items.
#[inline]
pub(crate) fn exact_len(items: &impl Iterator) -> Option<usize> {
    let (least, most) = items.size_hint();
    most.filter(|&most| most == least)
}

/// It is boxed so that every result on the way is small.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) struct Fault(pub Box<Cause>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("the bytes are not those of a save")]
    Malformed,
    #[error("values are nested too deeply")]
    TooDeep,
    #[error("reading it takes too much memory or work")]
    TooCostly,
    /// A type's `Serialize` or `Deserialize` said this.
    #[error("{0}")]
    Refused(String),
}

impl From<Cause> for Fault {
    #[cold]
    fn from(cause: Cause) -> Self {
        watched::faults::note();
        Self(Box::new(cause))
    }
}

impl Fault {
    /// A struct has a field that nothing reads, and lacks others.
    #[cold]
    fn renamed<'a>(dropped: &str, lacking: impl Iterator<Item = &'a str>) -> Self {
        let lacking: alloc::vec::Vec<_> = lacking.take(8).collect();
        let (dropped, lacking) = (brief(dropped), lacking.join("` or `"));
        serde::de::Error::custom(format_args!(
            "it has `{dropped}`, which nothing reads, and lacks `{lacking}`: declare a rename with \
             #[serde(alias = \"{dropped}\")], or a removal by listing \"{dropped}\" in `RETIRED` in \
             `rules!`"
        ))
    }
}

impl serde::ser::Error for Fault {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Cause::Refused(clip(message, MAX_MESSAGE)).into()
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        serde::ser::Error::custom(message)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(<serde::de::value::Error>::unknown_variant(&brief(variant), expected))
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(<serde::de::value::Error>::unknown_field(&brief(field), expected))
    }
}

/// The characters of a message, which may quote the file.
const MAX_MESSAGE: usize = 500;
