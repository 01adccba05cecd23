//! Postcard, with marks where it would lose track: at a field that is skipped, and in a list or a
//! map of unknown length, such as `flatten` makes. Hash maps and sets are sorted. Anything else comes
//! out as postcard has it.

use alloc::vec::Vec;
use core::fmt::Display;

use postcard::{Error, Result};
use serde::ser::{self, Serialize, SerializeMap, SerializeSeq, Serializer};

use super::checksum::{Digest, Entry};
use crate::codec::cbor::{
    exact_len,
    type_name::{is_field, is_hashed},
};

pub(super) struct Marking<'d> {
    pub postcard: postcard::Serializer<Digest<'d>>,
    pub stream: Stream,
}

/// Whose checksums it gives. The first two are for replays of those formats.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stream {
    /// With no mark for a skipped field, and no sorting.
    Format1,
    /// With no sorting.
    Format2,
    Sorted,
}

/// Goes before the name of a skipped field.
const SKIPPED: u8 = 0xff;

macro_rules! scalars {
    ($($method:ident $kind:ty,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $kind) -> Result<()> {
            self.postcard.$method(value)
        }
    )*};
}

/// Each is its variant's index if it has one, and then its members.
macro_rules! fixed {
    ($($method:ident($($unused:ty),* $(; $index:ident $($later:ty),*)?);)*) => {$(
        #[inline]
        fn $method(self, $(_: $unused,)* $($index: u32, $(_: $later),*)?) -> Result<Self> {
            $(self.serialize_u32($index)?;)?
            Ok(self)
        }
    )*};
}

type Name = &'static str;

impl<'a, 'd> Serializer for &'a mut Marking<'d> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Items<'a, 'd>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Entries<'a, 'd>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    scalars! {
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u128 u128, serialize_i128 i128, serialize_f32 f32, serialize_f64 f64,
        serialize_bool bool, serialize_char char, serialize_str &str, serialize_bytes &[u8],
    }

    fixed! {
        serialize_tuple(usize);
        serialize_tuple_struct(Name, usize);
        serialize_struct(Name, usize);
        serialize_tuple_variant(Name; index Name, usize);
        serialize_struct_variant(Name; index Name, usize);
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<()> {
        self.postcard.collect_str(value)
    }

    #[inline]
    fn serialize_none(self) -> Result<()> {
        self.serialize_bool(false)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        self.serialize_bool(true)?;
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn serialize_unit_struct(self, _: Name) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: Name, index: u32, _: Name) -> Result<()> {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        index: u32,
        _: Name,
        value: &T,
    ) -> Result<()> {
        self.serialize_u32(index)?;
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Items<'a, 'd>> {
        if len.is_some() {
            self.postcard.serialize_seq(len)?;
        }
        Ok(Items { to: self, counted: len.is_some() })
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Entries<'a, 'd>> {
        Entries::new(self, len, len.is_none())
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<()> {
        let mut items = items.into_iter();
        let mut list = Entries::new(self, exact_len(&items), is_hashed::<I>())?;
        items.try_for_each(|item| list.serialize_key(&item))?;
        list.end()
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<()> {
        let mut entries = entries.into_iter();
        let mut map = Entries::new(self, exact_len(&entries), is_hashed::<I>())?;
        entries.try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.end()
    }
}

macro_rules! members {
    ($($kind:ident $method:ident $($key:ident)?;)*) => {$(
        impl ser::$kind for &mut Marking<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<()> {
                value.serialize(&mut **self)
            }

            $(fn skip_field(&mut self, $key: Name) -> Result<()> {
                if self.stream == Stream::Format1 { Ok(()) } else { (SKIPPED, $key).serialize(&mut **self) }
            })?

            #[inline]
            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

members! {
    SerializeTuple serialize_element;
    SerializeTupleStruct serialize_field;
    SerializeTupleVariant serialize_field;
    SerializeStruct serialize_field _key;
    SerializeStructVariant serialize_field _key;
}

/// A list or a map. Without a count, a 1 goes before each item and a 0 after the last.
pub(super) struct Items<'a, 'd> {
    to: &'a mut Marking<'d>,
    counted: bool,
}

impl Items<'_, '_> {
    #[inline]
    fn mark(&mut self, more: bool) -> Result<()> {
        if self.counted { Ok(()) } else { self.to.serialize_bool(more) }
    }
}

impl SerializeSeq for Items<'_, '_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        self.mark(true)?;
        item.serialize(&mut *self.to)
    }

    #[inline]
    fn end(mut self) -> Result<()> {
        self.mark(false)
    }
}

/// A map, or a set as one with no values.
pub(super) struct Entries<'a, 'd> {
    items: Items<'a, 'd>,
    /// Whether entries other than fields may be a hash map's. Serde hides the type of one that it writes
    /// among fields, for `flatten` or `tag`.
    may_be_hashed: bool,
    /// Those since the last field, which wait to be sorted.
    held: Vec<Entry>,
}

impl<'a, 'd> Entries<'a, 'd> {
    #[inline]
    fn new(to: &'a mut Marking<'d>, len: Option<usize>, may_be_hashed: bool) -> Result<Self> {
        Ok(Self { items: to.serialize_seq(len)?, may_be_hashed, held: Vec::new() })
    }

    #[inline]
    fn release(&mut self) {
        if !self.held.is_empty() {
            self.items.to.postcard.output.release(&self.held);
            self.held.clear();
        }
    }
}

impl SerializeMap for Entries<'_, '_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        if is_field::<T>() {
            self.release();
            self.may_be_hashed = true;
        }
        if is_field::<T>() || !self.may_be_hashed || self.items.to.stream != Stream::Sorted {
            return self.items.serialize_element(key);
        }
        if self.held.is_empty() {
            self.items.to.postcard.output.hold();
        }
        let start = self.items.to.postcard.output.place();
        self.items.serialize_element(key)?;
        let key = start + usize::from(!self.items.counted)..self.items.to.postcard.output.place();
        self.held.push(Entry { start, key });
        Ok(())
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(&mut *self.items.to)
    }

    #[inline]
    fn end(mut self) -> Result<()> {
        self.release();
        self.items.end()
    }
}
