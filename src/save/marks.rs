//! Postcard, with marks where it would lose track: at a field that is skipped, and in a list or a
//! map of unknown length, such as `flatten` makes. Anything else comes out as postcard has it.

use core::fmt::Display;

use postcard::{Error, Result, ser_flavors::Flavor};
use serde::ser::{self, Serialize, Serializer};

pub(super) struct Marking<F: Flavor> {
    pub postcard: postcard::Serializer<F>,
    /// Off, it gives the checksums that format 1's replays hold.
    pub marks_skips: bool,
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

impl<'a, F: Flavor> Serializer for &'a mut Marking<F> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Items<'a, F>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Items<'a, F>;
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
    fn serialize_seq(self, len: Option<usize>) -> Result<Items<'a, F>> {
        if len.is_some() {
            self.postcard.serialize_seq(len)?;
        }
        Ok(Items { to: self, counted: len.is_some() })
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Items<'a, F>> {
        self.serialize_seq(len)
    }
}

macro_rules! members {
    ($($kind:ident $method:ident $($key:ident)?;)*) => {$(
        impl<F: Flavor> ser::$kind for &mut Marking<F> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<()> {
                value.serialize(&mut **self)
            }

            $(fn skip_field(&mut self, $key: Name) -> Result<()> {
                if self.marks_skips { (SKIPPED, $key).serialize(&mut **self) } else { Ok(()) }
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
pub(super) struct Items<'a, F: Flavor> {
    to: &'a mut Marking<F>,
    counted: bool,
}

impl<F: Flavor> Items<'_, F> {
    #[inline]
    fn mark(&mut self, more: bool) -> Result<()> {
        if self.counted { Ok(()) } else { self.to.serialize_bool(more) }
    }
}

impl<F: Flavor> ser::SerializeSeq for Items<'_, F> {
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

impl<F: Flavor> ser::SerializeMap for Items<'_, F> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        ser::SerializeSeq::serialize_element(self, key)
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(&mut *self.to)
    }

    #[inline]
    fn end(mut self) -> Result<()> {
        self.mark(false)
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use postcard::ser_flavors::AllocVec;

    use super::*;

    fn bytes(write: impl FnOnce(&mut Marking<AllocVec>) -> Result<()>) -> Vec<u8> {
        let postcard = postcard::Serializer { output: AllocVec::new() };
        let mut to = Marking { postcard, marks_skips: true };
        write(&mut to).unwrap();
        to.postcard.output.finalize().unwrap()
    }

    // Checksums are promised, so these bytes must never change.
    #[test]
    fn only_a_list_or_a_map_of_unknown_length_has_marks() {
        let uncounted = || [7u8, 8].into_iter().filter(|_| true);
        assert_eq!(bytes(|to| to.collect_seq([7u8, 8])), [2, 7, 8]);
        assert_eq!(bytes(|to| to.collect_seq(uncounted())), [1, 7, 1, 8, 0]);
        assert_eq!(bytes(|to| to.collect_map(uncounted().zip([5u8, 6]))), [1, 7, 5, 1, 8, 6, 0]);
        assert_eq!(bytes(|to| to.collect_str(&42)), [2, b'4', b'2']);
    }
}
