//! Writing a value.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use core::{convert::Infallible, mem};

use cbor4ii::core::{
    enc::{self, Encode},
    major,
    types::{self, Array, Map, Nothing, Tag},
};
use serde::ser::{self, Serialize, Serializer};

use super::{
    Cause, FRACTION_TAG, Fault, MAX_MEMBERS, NOTHING, RATIO, RATIO_EXPONENT, SOME_TAG,
    TUPLE_STRUCT_TAG, TUPLE_TAG, exact_len,
    type_name::{is_hashed, member, words},
};
use crate::limits::MAX_NESTING;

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
    pub tuples: Vec<Vec<Name>>,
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
    fn truncate(&mut self, len: usize) {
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
    let mut writer = Writer {
        written,
        room,
        purpose,
        depth: 0,
        somes: 0,
        somes_at: 0,
        notes: Notes { fields: Vec::with_capacity(USUAL_FIELDS), ..Notes::default() },
    };
    let result = match value.serialize(&mut writer) {
        Ok(()) if writer.notes.tuples.is_empty() && writer.notes.skipped.is_empty() => Ok(()),
        Ok(()) => writer.put_notes(),
        Err(fault) => writer.put(types::Null).and(Err(fault)),
    };
    (writer.written, result)
}

/// The fields on the way to a stock battle's deepest value.
const USUAL_FIELDS: usize = 40;

/// Two empty lists.
const NO_NOTES: [u8; 2] = [major::ARRAY << 5; 2];

struct Writer {
    written: Written,
    room: usize,
    purpose: Purpose,
    depth: usize,
    /// How many `Some`s are around the item that starts at `somes_at`.
    somes: usize,
    somes_at: usize,
    notes: Notes,
}

/// What a later version of the game needs to know of the types that wrote a file.
#[derive(Default)]
struct Notes {
    /// The names of each kind of tuple's members.
    tuples: Vec<Vec<Name>>,
    /// Each kind of struct that `skip_serializing_if` has left fields out of, with whether each is written.
    skipped: BTreeSet<Vec<(Name, bool)>>,
    /// Where some names are in `tuples`, or `None` if they would tell nothing.
    indices: BTreeMap<Vec<Name>, Option<u16>>,
    /// The names so far of the tuples that are being written, outermost first.
    members: Vec<Name>,
    /// Likewise the fields so far of structs.
    fields: Vec<(Name, bool)>,
}

impl Notes {
    /// Notes the struct whose fields are `fields[first..]`.
    fn skip(&mut self, first: usize) {
        if !self.skipped.contains(&self.fields[first..]) {
            self.skipped.insert(self.fields[first..].into());
        }
    }

    /// Takes the names from `members[first..]` on, of a tuple with `len` members, and gives their index.
    fn index(&mut self, first: usize, len: usize) -> Option<u16> {
        self.members.resize(first + len, "");
        let names = &self.members[first..];
        let index = self.indices.get(names).copied().unwrap_or_else(|| {
            let tells = len <= MAX_MEMBERS && names.iter().any(|name| !words(name).is_empty());
            let index = self.tuples.len().try_into().ok().filter(|_| tells);
            self.tuples.extend(index.map(|_| names.to_vec()));
            self.indices.insert(names.to_vec(), index);
            index
        });
        self.members.truncate(first);
        index
    }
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

    /// Puts what `put` writes before all from `at` on, and gives its length.
    fn insert(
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
    fn put_notes(&mut self) -> Result<(), Fault> {
        let (Notes { tuples, skipped, .. }, start) =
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

    /// Writes the items of a list or a table. Those of a hash map or set are sorted by their bytes, so that
    /// equal values give equal files.
    #[inline]
    fn collect<I: IntoIterator>(
        &mut self,
        items: I,
        open: impl FnOnce(&mut Self, Option<usize>) -> Result<Open<'_>, Fault>,
        put: impl Fn(I::Item, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let items = items.into_iter();
        let open = open(self, exact_len(&items))?;
        let mut starts = Vec::new();
        for item in items {
            if is_hashed::<I>() {
                starts.push(open.writer.written.len());
            }
            put(item, open.writer)?;
        }
        if starts.len() > 1 && open.writer.written.dropped == 0 {
            sort_pieces(&mut open.writer.written.bytes, &starts);
        }
        open.close()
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

    /// Opens a variant's fields or members, and gives the depth outside it.
    #[inline]
    fn open_variant(&mut self, name: &str, variant: &str) -> Result<usize, Fault> {
        let depth = self.depth;
        self.variant(name, variant)?;
        self.descend().map(|()| depth)
    }

    #[inline]
    fn open_struct(&mut self, depth: usize) -> Result<Struct<'_>, Fault> {
        let first_field = self.notes.fields.len();
        Ok(Struct {
            open: Open { depth, ..self.open(Shape::Table(None))? },
            first_field,
            skips: false,
        })
    }

    #[inline]
    fn open_tuple(&mut self, tag: u64, len: usize) -> Result<Tuple<'_>, Fault> {
        let (start, first_name) = (self.written.len(), self.notes.members.len());
        Ok(Tuple { open: self.open(Shape::List(Some(len)))?, tag, start, first_name, len: 0 })
    }
}

/// Sorts the pieces that begin at `starts`, the last of which ends with `bytes`.
fn sort_pieces(bytes: &mut [u8], starts: &[usize]) {
    let ends = starts[1..].iter().copied().chain([bytes.len()]);
    let mut pieces: Vec<_> =
        starts.iter().zip(ends).map(|(&start, end)| &bytes[start..end]).collect();
    pieces.sort_unstable();
    let sorted = pieces.concat();
    bytes[starts[0]..].copy_from_slice(&sorted);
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
    type SerializeTuple = Tuple<'a>;
    type SerializeTupleStruct = Tuple<'a>;
    type SerializeTupleVariant = Tuple<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Struct<'a>;
    type SerializeStructVariant = Struct<'a>;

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
        self.open(Shape::List(len.filter(|_| self.purpose != Purpose::Comparing)))
    }

    #[inline]
    fn serialize_tuple(self, len: usize) -> Result<Tuple<'a>, Fault> {
        self.open_tuple(TUPLE_TAG, len)
    }

    #[inline]
    fn serialize_tuple_struct(self, name: Name, len: usize) -> Result<Tuple<'a>, Fault> {
        self.note(name);
        self.open_tuple(TUPLE_STRUCT_TAG, len)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        name: Name,
        _: u32,
        variant: Name,
        len: usize,
    ) -> Result<Tuple<'a>, Fault> {
        let depth = self.open_variant(name, variant)?;
        let tuple = self.open_tuple(TUPLE_STRUCT_TAG, len)?;
        Ok(Tuple { open: Open { depth, ..tuple.open }, ..tuple })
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
    fn serialize_map(self, len: Option<usize>) -> Result<Open<'a>, Fault> {
        self.open(Shape::Table(len))
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Result<Struct<'a>, Fault> {
        self.note(name);
        self.open_struct(self.depth)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Struct<'a>, Fault> {
        let depth = self.open_variant(name, variant)?;
        self.open_struct(depth)
    }
}

/// A list or a table that is being written.
struct Open<'a> {
    writer: &'a mut Writer,
    shape: Shape,
    /// The depth outside it.
    depth: usize,
}

impl Open<'_> {
    #[inline(always)]
    fn entry(
        &mut self,
        key: impl FnOnce(&mut Writer) -> Result<(), Fault>,
        value: &(impl Serialize + ?Sized),
    ) -> Result<(), Fault> {
        let writer = &mut *self.writer;
        let start = writer.written.len();
        key(writer)?;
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

struct Struct<'a> {
    open: Open<'a>,
    /// Where its fields begin in the notes' `fields`.
    first_field: usize,
    skips: bool,
}

impl Struct<'_> {
    #[inline(always)]
    fn field(&mut self, key: Name, value: &(impl Serialize + ?Sized)) -> Result<(), Fault> {
        self.open.writer.notes.fields.push((key, true));
        self.open.entry(|writer| writer.put(key), value)
    }

    fn skip(&mut self, key: Name) -> Result<(), Fault> {
        if self.open.writer.purpose == Purpose::ShowingFields {
            return self.field(key, &());
        }
        self.open.writer.notes.fields.push((key, false));
        self.skips = true;
        Ok(())
    }

    #[inline]
    fn close(self) -> Result<(), Fault> {
        if self.skips {
            self.open.writer.notes.skip(self.first_field);
        }
        self.open.writer.notes.fields.truncate(self.first_field);
        self.open.close()
    }
}

/// A tuple that is being written. Serde gives its members' types one at a time, so its tag comes last.
struct Tuple<'a> {
    open: Open<'a>,
    tag: u64,
    start: usize,
    /// Where its names begin in the notes' `members`.
    first_name: usize,
    len: usize,
}

impl Tuple<'_> {
    #[inline]
    fn member<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        if !member::<T>().is_empty() {
            let members = &mut self.open.writer.notes.members;
            members.resize(self.first_name + self.len, "");
            members.push(member::<T>());
        }
        self.len += 1;
        value.serialize(&mut *self.open.writer)
    }

    #[inline]
    fn close(self) -> Result<(), Fault> {
        let writer = &mut *self.open.writer;
        if writer.notes.members.len() > self.first_name
            && let Some(index) = writer.notes.index(self.first_name, self.len)
        {
            writer.insert(self.start, |writer| {
                writer.put(Tag(self.tag, Nothing))?;
                done(Array::bounded(2, writer));
                writer.put(index)
            })?;
        }
        self.open.close()
    }
}

macro_rules! compound {
    ($($kind:ident for $open:ident { $($method:item)* })*) => {$(
        impl ser::$kind for $open<'_> {
            type Ok = ();
            type Error = Fault;

            $(#[inline(always)] $method)*

            #[inline]
            fn end(self) -> Result<(), Fault> {
                self.close()
            }
        }
    )*};
}

compound! {
    SerializeSeq for Open {
        fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Fault> {
            item.serialize(&mut *self.writer)
        }
    }

    SerializeMap for Open {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
            key.serialize(&mut *self.writer)
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
            value.serialize(&mut *self.writer)
        }

        fn serialize_entry<K, V>(&mut self, key: &K, value: &V) -> Result<(), Fault>
        where
            K: Serialize + ?Sized,
            V: Serialize + ?Sized,
        {
            self.entry(|writer| key.serialize(writer), value)
        }
    }
}

macro_rules! members {
    ($($kind:ident $method:ident)*) => {
        compound! {$(
            $kind for Tuple {
                fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
                    self.member(value)
                }
            }
        )*}
    };
}

members! {
    SerializeTuple serialize_element
    SerializeTupleStruct serialize_field
    SerializeTupleVariant serialize_field
}

macro_rules! fields {
    ($($kind:ident)*) => {
        compound! {$(
            $kind for Struct {
                fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result<(), Fault> {
                    self.field(key, value)
                }

                fn skip_field(&mut self, key: Name) -> Result<(), Fault> {
                    self.skip(key)
                }
            }
        )*}
    };
}

fields!(SerializeStruct SerializeStructVariant);
