//! How the library's values look in serde formats, and what a designer is told of a bad one.
//!
//! Formats do not all say which key a bad value belongs to, so each reader knows its key.
//! Compact formats get no range check here: loading checks them, and can say more.

pub(crate) mod cbor;
mod edition;
mod lenient;
pub mod mechanic;
mod nothing;
mod percentage;
pub mod sum;
mod whole;

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, SeqAccess, Visitor};

use self::{
    cbor::{LISTED, is_ours},
    whole::{optional, whole},
};
pub(crate) use self::{
    edition::{Edition, within_battle},
    lenient::read_leniently,
    nothing::{Empty, MaybeUnit, maybe_unit},
    percentage::{percentage, spread},
};
use crate::ratio::Ratio;

macro_rules! keys {
    ($($key:ident: $value:ty = $reader:expr;)*) => {$(
        #[inline]
        pub(crate) fn $key<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$value, D::Error> {
            $reader(stringify!($key), deserializer)
        }
    )*};
}

keys! {
    max_hp: u32 = whole::<1, D>;
    atk: u32 = whole::<0, D>;
    def: u32 = whole::<0, D>;
    spd: u32 = whole::<0, D>;
    hp: Option<u32> = optional;
    every: u32 = whole::<1, D>;
    count: u32 = whole::<1, D>;
    turns: u32 = whole::<1, D>;
    max_adds: Option<u32> = optional;
    shield: Ratio = percentage;
    threshold: Ratio = percentage;
    multiplier: Ratio = percentage;
    ratio: Ratio = percentage;
}

/// Reads an integer, or an array of them, that has no key of its own to name.
#[inline]
pub(crate) fn number<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    read_leniently("", from)
}

/// Reads a list, and gives up at `MAX` items so that a small file cannot ask for much memory.
pub(crate) fn at_most<'de, const MAX: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct List<const MAX: usize, T>(PhantomData<T>);

    impl<'de, const MAX: usize, T: Deserialize<'de>> Visitor<'de> for List<MAX, T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a list of at most {MAX} items")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
            let mut list = Vec::new();
            while list.len() < MAX {
                if items.next_element_seed(Push(&mut list))?.is_none() {
                    return Ok(list);
                }
            }
            let extra: Option<T> = items.next_element()?;
            extra.map_or(Ok(list), |_| Err(A::Error::invalid_length(MAX + 1, &self)))
        }
    }

    /// Reads an item into a list, so that a large one is not passed up through each caller.
    struct Push<'a, T>(&'a mut Vec<T>);

    impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Push<'_, T> {
        type Value = ();

        #[inline]
        fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
            self.0.reserve(if self.0.is_empty() { 8 } else { 1 });
            T::deserialize(from).map(|item| self.0.push(item))
        }
    }

    from.deserialize_seq(List::<MAX, T>(PhantomData))
}

/// Reads a struct that a save may hold as a list.
#[inline]
pub(crate) fn listed<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    struct Listed<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Listed<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list or a table")
        }

        #[inline]
        fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
            T::deserialize(from)
        }
    }

    if is_ours::<D::Error>() {
        from.deserialize_newtype_struct(LISTED, Listed(PhantomData))
    } else {
        T::deserialize(from)
    }
}

/// Begins what a reader expects with its key, if it has one.
fn name_key(key: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if key.is_empty() { Ok(()) } else { write!(f, "`{key}` to be ") }
}
