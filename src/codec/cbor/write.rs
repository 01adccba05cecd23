//! The serialiser.
//!
//! Adding bytes is forced inline, so that a field's name is copied as a constant and not by a call.

use alloc::vec::Vec;
use core::{convert::Infallible, mem};

use cbor4ii::core::{
    enc::{self, Encode},
    major,
    types::{self, Array, Map, Nothing, Tag},
};
use serde::{Serialize, Serializer};

use super::{
    Cause, FRACTION_TAG, Fault, NOTHING, RATIO, RATIO_EXPONENT, SOME_TAG, TUPLE_STRUCT_TAG,
    TUPLE_TAG,
    type_notes::TypeNotes,
    write_compound::{Collection, Head, Struct, Tuple},
};
use crate::{
    codec::{Ident, for_scalars},
    limits::MAX_NESTING,
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    File,
    /// Only a tuple has its length, which tells [`difference`](super::difference) where order matters.
    Comparing,
    /// A skipped field is written as a unit, so that every field shows.
    ShowingFields,
}

pub(crate) struct Written {
    pub bytes: Vec<u8>,
    /// Where the value begins, after the notes.
    pub start: usize,
    /// How many bytes were thrown away for want of room. Unless it is 0, `bytes` is of no use.
    pub dropped: usize,
    /// A sum over the Rust types of the values, which the bytes leave out. Two variants of an
    /// `untagged` enum may differ in nothing else.
    pub types: u64,
    /// The names of each kind of tuple's members.
    pub tuples: Vec<Vec<Ident>>,
}

impl Written {
    pub fn value(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.dropped.saturating_add(self.bytes.len())
    }

    #[inline]
    pub(super) fn truncate(&mut self, len: usize) {
        self.dropped = self.dropped.min(len);
        self.bytes.truncate(len - self.dropped);
    }
}

/// Writes an array of the two lists of notes and `value`, after `bytes`. Past `room` it only counts, so
/// that it can be refused cheaply. After a fault, the bytes end at the value that caused it.
pub(crate) fn write(
    value: &impl Serialize,
    mut bytes: Vec<u8>,
    room: usize,
    purpose: Purpose,
) -> (Written, Result<(), Fault>) {
    bytes.extend([major::ARRAY << 5 | 3]);
    bytes.extend(NO_NOTES);
    let written = Written { start: bytes.len(), bytes, dropped: 0, types: 0, tuples: Vec::new() };
    let mut writer =
        Writer { written, room, purpose, depth: 0, somes: 0, somes_at: 0, notes: TypeNotes::new() };
    let result = match value.serialize(&mut writer) {
        Ok(()) if writer.notes.tuples.is_empty() && writer.notes.skipped.is_empty() => Ok(()),
        Ok(()) => writer.put_type_notes(),
        Err(fault) => writer.put(types::Null).and(Err(fault)),
    };
    (writer.written, result)
}

/// Two empty lists.
const NO_NOTES: [u8; 2] = [major::ARRAY << 5; 2];

pub(super) struct Writer {
    pub written: Written,
    room: usize,
    pub purpose: Purpose,
    pub depth: usize,
    /// How many `Some`s are around the item that starts at `somes_at`. They are written only if
    /// that turns out to be a `None` or a unit.
    somes: usize,
    somes_at: usize,
    pub notes: TypeNotes,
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
pub(super) fn infallible(_: Result<(), enc::Error<Infallible>>) {}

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
    pub fn put(&mut self, item: impl Encode) -> Result<(), Fault> {
        infallible(item.encode(self));
        Ok(())
    }

    /// Puts what `put` writes before all from `at` on, and gives its length.
    pub fn insert(
        &mut self,
        at: usize,
        put: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<usize, Fault> {
        let end = self.written.len();
        put(self)?;
        let len = self.written.len() - end;
        if self.written.dropped == 0 {
            self.written.bytes[at..].rotate_right(len);
        }
        Ok(len)
    }

    #[cold]
    fn put_type_notes(&mut self) -> Result<(), Fault> {
        let (TypeNotes { tuples, skipped, .. }, start) =
            (mem::take(&mut self.notes), self.written.start);
        let len = self.insert(start, |writer| {
            tuples.serialize(&mut *writer)?;
            skipped.serialize(writer)
        })?;
        if self.written.dropped == 0 {
            self.written.bytes.drain(start - NO_NOTES.len()..start);
        } else {
            self.written.truncate(self.written.len() - NO_NOTES.len());
        }
        self.written.start += len - NO_NOTES.len();
        self.written.tuples = tuples;
        Ok(())
    }

    /// Adds the FNV-1a hash of a type's name to [`Written::types`]. For a name in the code, that
    /// compiles to one addition.
    #[inline]
    fn add_type(&mut self, name: &str) {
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
    pub fn descend(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(Cause::TooDeep.into()) } else { Ok(()) }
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
    pub fn variant(&mut self, name: &str, variant: &str) -> Result<(), Fault> {
        self.add_type(name);
        infallible(Map::bounded(1, self));
        self.put(variant)
    }
}

macro_rules! scalars {
    ($($method:ident $kind:ty,)*) => {$(
        #[inline]
        fn $method(self, value: $kind) -> Result<(), Fault> {
            self.add_type(stringify!($kind));
            self.put(value)
        }
    )*};
}

impl<'a> Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Collection<'a>;
    type SerializeTuple = Tuple<'a>;
    type SerializeTupleStruct = Tuple<'a>;
    type SerializeTupleVariant = Tuple<'a>;
    type SerializeMap = Collection<'a>;
    type SerializeStruct = Struct<'a>;
    type SerializeStructVariant = Struct<'a>;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    for_scalars!(scalars);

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
        self.add_type("Some");
        let around = if self.somes_at == self.written.len() { self.somes } else { 0 };
        (self.somes, self.somes_at) = (around + 1, self.written.len());
        self.nested(value)
    }

    #[inline]
    fn serialize_unit(self) -> Result<(), Fault> {
        self.put_empty(types::Undefined)
    }

    #[inline]
    fn serialize_unit_struct(self, name: Ident) -> Result<(), Fault> {
        self.add_type(name);
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, name: Ident, _: u32, variant: Ident) -> Result<(), Fault> {
        self.add_type(name);
        self.put(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Ident,
        value: &T,
    ) -> Result<(), Fault> {
        match name {
            NOTHING => Ok(()),
            RATIO => {
                self.put(Tag(FRACTION_TAG, Nothing))?;
                infallible(Array::bounded(2, self));
                self.put(RATIO_EXPONENT)?;
                value.serialize(self)
            }
            _ => {
                self.add_type(name);
                self.nested(value)
            }
        }
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Ident,
        _: u32,
        variant: Ident,
        value: &T,
    ) -> Result<(), Fault> {
        self.variant(name, variant)?;
        self.nested(value)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Collection<'a>, Fault> {
        self.open(Head::List(len.filter(|_| self.purpose != Purpose::Comparing)))
    }

    #[inline]
    fn serialize_tuple(self, len: usize) -> Result<Tuple<'a>, Fault> {
        self.open_tuple(TUPLE_TAG, len, self.depth)
    }

    #[inline]
    fn serialize_tuple_struct(self, name: Ident, len: usize) -> Result<Tuple<'a>, Fault> {
        self.add_type(name);
        self.open_tuple(TUPLE_STRUCT_TAG, len, self.depth)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        name: Ident,
        _: u32,
        variant: Ident,
        len: usize,
    ) -> Result<Tuple<'a>, Fault> {
        let depth = self.open_variant(name, variant)?;
        self.open_tuple(TUPLE_STRUCT_TAG, len, depth)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<(), Fault> {
        self.collect(items, |to, len| to.serialize_seq(len), |item, to| item.serialize(to))
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<(), Fault> {
        self.collect(
            entries,
            |to, len| to.serialize_map(len),
            |(key, value), to| {
                key.serialize(&mut *to)?;
                value.serialize(to)
            },
        )
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Collection<'a>, Fault> {
        self.open(Head::Table(len))
    }

    #[inline]
    fn serialize_struct(self, name: Ident, _: usize) -> Result<Struct<'a>, Fault> {
        self.add_type(name);
        self.open_struct(self.depth)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: Ident,
        _: u32,
        variant: Ident,
        _: usize,
    ) -> Result<Struct<'a>, Fault> {
        let depth = self.open_variant(name, variant)?;
        self.open_struct(depth)
    }
}
