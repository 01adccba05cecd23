//! Serde's data model in CBOR, with fields and variants by name.
//!
//! `cbor4ii` encodes each item. The mapping is this module's, since the usual one loses values that
//! a save must keep: `Some(None)` and `Some(())` come back as `None`, a narrowed float is rounded
//! in silence, and a ratio cannot be told from a count. `docs/save-bytes.md` has the table.
//!
//! | Module | What it does |
//! |---|---|
//! | `write`, `write_compound` | The serialiser |
//! | `read`, `read_compound` | The deserialiser, on a `cursor`, which stops with a `fault` |
//! | `type_name`, `type_notes` | Record what serde does not pass on about the types that wrote a file |
//! | `patches` | Follows a game's renames, and its reordered tuples |
//! | `recheck` | After a load, compares the file with what was loaded |
//! | `diff` | After a save, finds where what loads differs from the original |

mod cursor;
mod diff;
mod fault;
mod patches;
mod read;
mod read_compound;
mod recheck;
pub(crate) mod type_name;
mod type_notes;
mod write;
mod write_compound;

pub(crate) use self::{
    cursor::{Cursor, Item, Segment},
    diff::difference,
    fault::{ALLOCATION, Budget, Cause, Fault, excerpt, shortened},
    patches::{Renames, Reorder},
    read::{Reader, whole_float},
    write::{Purpose, Written, write},
};

/// The name of a newtype around basis points, by which a ratio is known.
pub(crate) const RATIO: &str = "$miniboss::Ratio";
/// The name of a newtype around a zero-sized field. Writing leaves the field out, and reading calls
/// `visit_some` with whatever is there.
pub(crate) const NOTHING: &str = "$miniboss::Nothing";
/// The name of a newtype around a struct that may be read from a list.
pub(crate) const STRUCT_OR_LIST: &str = "$miniboss::Listed";

/// RFC 8949's decimal fraction, which holds an exponent and a mantissa.
const FRACTION_TAG: u64 = 4;
/// A ratio counts ten-thousandths.
const RATIO_EXPONENT: i8 = -4;
/// A `Some` around what would otherwise read as `None`. It spells "MB".
const SOME_TAG: u64 = 0x4d42;
/// Tags a pair: the index of a tuple's names in the file's type notes, and the list of its members.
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
