//! Serde's data model in CBOR, with fields and variants by name.
//!
//! `cbor4ii` encodes each item. The mapping is this module's, since the usual one loses values
//! that a save must keep: `Some(None)` and `Some(())` come back as `None`, a narrowed float is
//! rounded in silence, and a ratio cannot be told from a count. `docs/save-format.md` has the table.

mod compare;
mod item;
mod path;
mod read;
mod write;

use alloc::{
    boxed::Box,
    string::{String, ToString},
};
use core::fmt::Display;

pub(crate) use self::{
    compare::difference,
    item::Reader,
    path::Step,
    read::whole_float,
    write::{Lists, Written, is_writer, write},
};

/// The name of a newtype around basis points, by which a ratio is known.
pub(crate) const RATIO: &str = "$miniboss::Ratio";
/// The name of a newtype around a zero-sized field. Writing leaves the field out, and reading calls
/// `visit_some` with whatever is there.
pub(crate) const NOTHING: &str = "$miniboss::Nothing";

/// RFC 8949's decimal fraction, which holds an exponent and a mantissa.
const FRACTION_TAG: u64 = 4;
/// A ratio counts ten-thousandths.
const RATIO_EXPONENT: i8 = -4;
/// A `Some` around what would otherwise read as `None`. It spells "MB".
const SOME_TAG: u64 = 0x4d42;

/// It is boxed so that every result on the way is small.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) struct Fault(pub Box<Cause>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("the bytes are not CBOR as a save has it")]
    Malformed,
    #[error("values are nested too deeply")]
    TooDeep,
    /// A type's `Serialize` or `Deserialize` said this.
    #[error("{0}")]
    Refused(String),
}

impl From<Cause> for Fault {
    #[cold]
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

impl serde::ser::Error for Fault {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Cause::Refused(message.to_string()).into()
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        serde::ser::Error::custom(message)
    }
}
