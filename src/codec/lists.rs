//! Writing a list from an iterator, and reading one within a limit.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::{
    Serialize, Serializer,
    de::{Deserialize, DeserializeSeed, Deserializer, Error, SeqAccess, Visitor},
    ser::SerializeSeq,
};

use super::cbor::{STRUCT_OR_LIST, is_ours};

/// An iterator's items, counted first: compact formats write the length before them.
pub(crate) struct List<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut list = to.serialize_seq(Some(self.0.clone().count()))?;
        for item in self.0.clone() {
            list.serialize_element(&item)?;
        }
        list.end()
    }
}

/// Two values, as a tuple or with `TERSE` as a list. A save notes the type names of a tuple's
/// members, which is wasted on a pair that no patch can reorder.
pub(crate) struct Pair<A, B, const TERSE: bool>(pub A, pub B);

impl<A: Serialize, B: Serialize, const TERSE: bool> Serialize for Pair<A, B, TERSE> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !TERSE {
            return (&self.0, &self.1).serialize(to);
        }
        let mut list = to.serialize_seq(Some(2))?;
        list.serialize_element(&self.0)?;
        list.serialize_element(&self.1)?;
        list.end()
    }
}

/// Reads a list, and gives up at `MAX` items so that a small file cannot ask for much memory.
pub(crate) fn at_most<'de, const MAX: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct AtMost<const MAX: usize, T>(PhantomData<T>);

    impl<'de, const MAX: usize, T: Deserialize<'de>> Visitor<'de> for AtMost<MAX, T> {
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
            // Room for eight at once spares a small list from growing, which copies its items.
            self.0.reserve(if self.0.is_empty() { 8 } else { 1 });
            T::deserialize(from).map(|item| self.0.push(item))
        }
    }

    from.deserialize_seq(AtMost::<MAX, T>(PhantomData))
}

/// Reads a struct that a save may hold as a list.
#[inline]
pub(crate) fn struct_or_list<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    struct StructOrList<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for StructOrList<T> {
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
        from.deserialize_newtype_struct(STRUCT_OR_LIST, StructOrList(PhantomData))
    } else {
        T::deserialize(from)
    }
}
