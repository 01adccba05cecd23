//! Writing a value.

use alloc::vec::Vec;
use core::{any::type_name, convert::Infallible};

use cbor4ii::core::{
    enc::{self, Encode},
    types::{self, Array, Map, Nothing, Tag},
};
use serde::ser::{self, Serialize, Serializer};

use super::{Cause, FRACTION_TAG, Fault, NOTHING, RATIO, RATIO_EXPONENT, SOME_TAG};
use crate::limits::MAX_NESTING;

/// Past what can be read, so that a value that is too deep for this format alone can still be
/// compared with its copy from another.
const MAX_DEPTH: usize = 4 * MAX_NESTING;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lists {
    /// A list has its length before it if serde knows it, as a map does.
    Counted,
    /// Only a tuple does, which tells [`difference`](super::difference) where order matters.
    Open,
}

/// Whether `S` writes this format. Serde has no way to ask.
#[inline]
pub(crate) fn is_writer<S: Serializer>() -> bool {
    type_name::<S::Error>() == type_name::<Fault>()
}

pub(crate) struct Written {
    pub bytes: Vec<u8>,
    /// How many bytes were thrown away for want of room. Unless it is 0, `bytes` is of no use.
    pub dropped: usize,
    /// A sum over the Rust types of the values, which the bytes leave out. Two variants of an
    /// `untagged` enum may differ in nothing else.
    pub types: u64,
}

impl Written {
    #[inline]
    pub fn len(&self) -> usize {
        self.dropped.saturating_add(self.bytes.len())
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        self.dropped = self.dropped.min(len);
        self.bytes.truncate(len - self.dropped);
    }
}

/// Writes `value` after `bytes`. Past `room` it only counts, so that it can be refused cheaply.
pub(crate) fn write(
    value: &impl Serialize,
    bytes: Vec<u8>,
    room: usize,
    lists: Lists,
) -> Result<Written, Fault> {
    let written = Written { bytes, dropped: 0, types: 0 };
    let mut writer = Writer { written, room, lists, depth: 0, somes: 0, somes_at: 0 };
    value.serialize(&mut writer)?;
    Ok(writer.written)
}

struct Writer {
    written: Written,
    room: usize,
    lists: Lists,
    depth: usize,
    /// How many `Some`s are around the item that starts at `somes_at`.
    somes: usize,
    somes_at: usize,
}

impl enc::Write for Writer {
    type Error = Infallible;

    #[inline(always)]
    fn push(&mut self, more: &[u8]) -> Result<(), Infallible> {
        let bytes = &mut self.written.bytes;
        if more.len() <= bytes.capacity() - bytes.len() {
            bytes.extend_from_slice(more);
        } else {
            self.grow_or_drop(more);
        }
        Ok(())
    }
}

/// `cbor4ii` fails only if the writer does, and this one never does.
#[inline]
fn done(_: Result<(), enc::Error<Infallible>>) {}

impl Writer {
    #[cold]
    fn grow_or_drop(&mut self, more: &[u8]) {
        let len = self.written.len().saturating_add(more.len());
        if len <= self.room {
            self.written.bytes.extend_from_slice(more);
        } else {
            self.written.dropped = len;
            self.written.bytes.clear();
        }
    }

    #[inline(always)]
    fn put(&mut self, item: impl Encode) -> Result<(), Fault> {
        done(item.encode(self));
        Ok(())
    }

    /// Adds a type's name to the sum, by FNV-1a. For a constant that is one addition.
    #[inline]
    fn note(&mut self, name: &str) {
        let fold = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325, fold);
        self.written.types = self.written.types.wrapping_add(hash);
    }

    /// Writes a `None` or a unit. Only around these is a `Some` written.
    #[inline]
    fn put_empty(&mut self, item: impl Encode) -> Result<(), Fault> {
        if self.somes_at == self.written.len() {
            (0..self.somes).try_for_each(|_| self.put(Tag(SOME_TAG, Nothing)))?;
        }
        self.put(item)
    }

    #[inline]
    fn descend(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Cause::TooDeep.into()) } else { Ok(()) }
    }

    #[inline]
    fn nested(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Fault> {
        self.descend()?;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    /// Opens a variant that has contents: a table of one entry.
    #[inline]
    fn variant(&mut self, name: &str, variant: &str) -> Result<(), Fault> {
        self.note(name);
        done(Map::bounded(1, self));
        self.put(variant)
    }

    #[inline]
    fn open(&mut self, shape: Shape) -> Result<Open<'_>, Fault> {
        let depth = self.depth;
        self.descend()?;
        done(match shape {
            Shape::List(Some(len)) => Array::bounded(len, self),
            Shape::List(None) => Array::unbounded(self),
            Shape::Table(Some(len)) => Map::bounded(len, self),
            Shape::Table(None) => Map::unbounded(self),
        });
        Ok(Open { writer: self, shape, depth })
    }

    #[inline]
    fn open_variant(&mut self, name: &str, variant: &str, shape: Shape) -> Result<Open<'_>, Fault> {
        let depth = self.depth;
        self.variant(name, variant)?;
        self.descend()?;
        Ok(Open { depth, ..self.open(shape)? })
    }
}

/// With no length, a break ends it. A struct has none, since it may yet leave a field out.
#[derive(Clone, Copy)]
enum Shape {
    List(Option<usize>),
    Table(Option<usize>),
}

macro_rules! scalars {
    ($($method:ident $kind:ty,)*) => {$(
        #[inline]
        fn $method(self, value: $kind) -> Result<(), Fault> {
            self.note(stringify!($kind));
            self.put(value)
        }
    )*};
}

type Name = &'static str;

impl<'a> Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeTupleStruct = Open<'a>;
    type SerializeTupleVariant = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeStructVariant = Open<'a>;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    scalars! {
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u128 u128, serialize_i128 i128, serialize_f32 f32, serialize_f64 f64,
        serialize_bool bool, serialize_str &str,
    }

    fn serialize_char(self, value: char) -> Result<(), Fault> {
        self.put(&*value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Fault> {
        self.put(types::Bytes(value))
    }

    #[inline]
    fn serialize_none(self) -> Result<(), Fault> {
        self.put_empty(types::Null)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Fault> {
        self.note("Some");
        let around = if self.somes_at == self.written.len() { self.somes } else { 0 };
        (self.somes, self.somes_at) = (around + 1, self.written.len());
        self.nested(value)
    }

    #[inline]
    fn serialize_unit(self) -> Result<(), Fault> {
        self.put_empty(types::Undefined)
    }

    #[inline]
    fn serialize_unit_struct(self, name: Name) -> Result<(), Fault> {
        self.note(name);
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, name: Name, _: u32, variant: Name) -> Result<(), Fault> {
        self.note(name);
        self.put(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<(), Fault> {
        match name {
            NOTHING => Ok(()),
            RATIO => {
                self.put(Tag(FRACTION_TAG, Nothing))?;
                done(Array::bounded(2, self));
                self.put(RATIO_EXPONENT)?;
                value.serialize(self)
            }
            _ => {
                self.note(name);
                self.nested(value)
            }
        }
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<(), Fault> {
        self.variant(name, variant)?;
        self.nested(value)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Open<'a>, Fault> {
        self.open(Shape::List(len.filter(|_| self.lists == Lists::Counted)))
    }

    #[inline]
    fn serialize_tuple(self, len: usize) -> Result<Open<'a>, Fault> {
        self.open(Shape::List(Some(len)))
    }

    #[inline]
    fn serialize_tuple_struct(self, name: Name, len: usize) -> Result<Open<'a>, Fault> {
        self.note(name);
        self.open(Shape::List(Some(len)))
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        name: Name,
        _: u32,
        variant: Name,
        len: usize,
    ) -> Result<Open<'a>, Fault> {
        self.open_variant(name, variant, Shape::List(Some(len)))
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Open<'a>, Fault> {
        self.open(Shape::Table(len))
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Result<Open<'a>, Fault> {
        self.note(name);
        self.open(Shape::Table(None))
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Open<'a>, Fault> {
        self.open_variant(name, variant, Shape::Table(None))
    }
}

/// A tuple, a list or a table that is being written.
struct Open<'a> {
    writer: &'a mut Writer,
    shape: Shape,
    /// The depth outside it.
    depth: usize,
}

impl Open<'_> {
    #[inline(always)]
    fn field(&mut self, key: Name, value: &(impl Serialize + ?Sized)) -> Result<(), Fault> {
        let writer = &mut *self.writer;
        let start = writer.written.len();
        writer.put(key)?;
        let value_start = writer.written.len();
        value.serialize(&mut *writer)?;
        // It was `NOTHING`, so its key goes too.
        if writer.written.len() == value_start {
            writer.written.truncate(start);
        }
        Ok(())
    }

    #[inline]
    fn close(self) -> Result<(), Fault> {
        self.writer.depth = self.depth;
        if matches!(self.shape, Shape::List(None) | Shape::Table(None)) {
            done(Array::end(self.writer));
        }
        Ok(())
    }
}

macro_rules! open {
    ($($kind:ident: $($method:ident)* $(, $named:ident)?;)*) => {$(
        impl ser::$kind for Open<'_> {
            type Ok = ();
            type Error = Fault;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
                value.serialize(&mut *self.writer)
            })*

            $(#[inline(always)]
            fn $named<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result<(), Fault> {
                self.field(key, value)
            })?

            #[inline]
            fn end(self) -> Result<(), Fault> {
                self.close()
            }
        }
    )*};
}

open! {
    SerializeSeq: serialize_element;
    SerializeTuple: serialize_element;
    SerializeTupleStruct: serialize_field;
    SerializeTupleVariant: serialize_field;
    SerializeMap: serialize_key serialize_value;
    SerializeStruct: , serialize_field;
    SerializeStructVariant: , serialize_field;
}
