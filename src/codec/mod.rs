//! Serde plumbing: how values are written and read, and what a designer is told of a bad one.
//!
//! | Module | What it has |
//! |---|---|
//! | `numbers`, `sum` | Whole numbers, ratios and 128-bit sums |
//! | `lists` | Lists that are counted first, or have a limit |
//! | `lenient`, `zero_sized`, `mechanic` | A game's own values in any format |
//! | `version` | The field `format`, and what it shows of the encoding |
//! | `cbor` | The encoding of formats 2 and 3 |
//! | `postcard_reader` | The encoding of format 1 |
//! | `hash_stream` | The bytes that a checksum hashes |
//!
//! A **text format** is one that serde calls human-readable, and any other is **compact**. Serde
//! reads a value under `tag`, `untagged` or `flatten` into a **buffer** first, and then from that.

pub(crate) mod cbor;
mod hash_stream;
mod lenient;
mod lists;
pub mod mechanic;
mod numbers;
mod postcard_reader;
pub mod sum;
mod version;
mod zero_sized;

use core::fmt::{self, Display};

use serde::{Deserialize, Deserializer};

pub(crate) use self::{
    hash_stream::{Stream, hash_of},
    lenient::read_leniently,
    lists::{List, Pair, at_most, struct_or_list},
    numbers::{optional, percentage, spread, whole},
    postcard_reader::read_postcard,
    version::{Version, with_unknown_encoding},
    zero_sized::{Empty, MaybeUnit, maybe_unit},
};
use crate::ratio::Ratio;

/// Declares a function for `#[serde(deserialize_with)]` that is named for its key. Formats do not
/// all say which key a bad value belongs to, so each reader has to know its own.
///
/// Compact formats get no range check here: loading checks them, and can say more.
macro_rules! keys {
    ($($key:ident: $value:ty = $reader:expr;)*) => {$(
        pub(crate) fn $key<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$value, D::Error> {
            $reader(stringify!($key), deserializer)
        }
    )*};
}

pub(crate) use keys;

keys! {
    max_hp: u32 = whole::<1, D>;
    atk: u32 = whole::<0, D>;
    def: u32 = whole::<0, D>;
    spd: u32 = whole::<0, D>;
    hp: Option<u32> = optional;

    threshold: Ratio = percentage;

}

/// Reads an integer, or an array of them, that has no key of its own to name.
pub(crate) fn number<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    read_leniently("", from)
}

/// Writes what a reader expects, as in "`turns` to be a whole number". An empty key is left out.
pub(crate) fn expect(
    key: &str,
    verb: &str,
    form: impl Display,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    if key.is_empty() { write!(f, "{form}") } else { write!(f, "`{key}` to {verb} {form}") }
}

/// The name of a type, a field or a variant, as serde passes it.
pub(crate) type Ident = &'static str;

/// Calls `$each!` with each method of a `Serializer` that takes a number, a `bool` or a `str`, and
/// the type that it takes.
macro_rules! for_scalars {
    ($each:ident) => {
        $each! {
            serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
            serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
            serialize_u128 u128, serialize_i128 i128, serialize_f32 f32, serialize_f64 f64,
            serialize_bool bool, serialize_str &str,
        }
    };
}
pub(crate) use for_scalars;

/// Implements serde's three traits for writing tuples, and its two for structs. They forward to the
/// types' own `member`, or `field` and `skip`, and then `close`. The forwarding is always inlined,
/// so that those methods' own attributes decide.
macro_rules! compounds {
    (impl $generics:tt tuples: $tuple:ty, structs: $struct:ty, error: $error:ty) => {
        compounds!($generics $tuple, $error, SerializeTuple serialize_element => member);
        compounds!($generics $tuple, $error, SerializeTupleStruct serialize_field => member);
        compounds!($generics $tuple, $error, SerializeTupleVariant serialize_field => member);
        compounds!($generics $struct, $error, SerializeStruct serialize_field key => field);
        compounds!($generics $struct, $error, SerializeStructVariant serialize_field key => field);
    };
    ([$($generics:tt)*] $type:ty, $error:ty, $trait:ident $method:ident $($key:ident)? => $own:ident) => {
        impl<$($generics)*> serde::ser::$trait for $type {
            type Ok = ();
            type Error = $error;

            #[inline(always)]
            fn $method<T: serde::Serialize + ?Sized>(
                &mut self,
                $($key: &'static str,)?
                value: &T,
            ) -> core::result::Result<(), $error> {
                self.$own($($key,)? value)
            }

            $(#[inline(always)]
            fn skip_field(&mut self, $key: &'static str) -> core::result::Result<(), $error> {
                self.skip($key)
            })?

            #[inline(always)]
            fn end(self) -> core::result::Result<(), $error> {
                self.close()
            }
        }
    };
}
pub(crate) use compounds;
