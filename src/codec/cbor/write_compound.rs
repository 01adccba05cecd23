//! Writing the contents of a list, a map, a tuple or a struct.
//!
//! A field is forced inline, so that its name is a constant.

use alloc::vec::Vec;

use cbor4ii::core::types::{Array, Map, Nothing, Tag};
use serde::ser::{self, Serialize};

use super::{
    Fault, Purpose, exact_len,
    type_name::{is_hashed, member},
    write::{Writer, infallible},
};
use crate::codec::{Ident, compounds};

impl Writer {
    /// Writes the items of a list or a table. Those of a hash map or set are sorted by their bytes, so that
    /// equal values give equal files.
    #[inline]
    pub fn collect<I: IntoIterator>(
        &mut self,
        items: I,
        open: impl FnOnce(&mut Self, Option<usize>) -> Result<Collection<'_>, Fault>,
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

    #[inline]
    pub fn open(&mut self, shape: Head) -> Result<Collection<'_>, Fault> {
        let depth = self.depth;
        self.descend()?;
        infallible(match shape {
            Head::List(Some(len)) => Array::bounded(len, self),
            Head::List(None) => Array::unbounded(self),
            Head::Table(Some(len)) => Map::bounded(len, self),
            Head::Table(None) => Map::unbounded(self),
        });
        Ok(Collection { writer: self, shape, depth })
    }

    /// Opens a variant's fields or members, and gives the depth outside it.
    #[inline]
    pub fn open_variant(&mut self, name: &str, variant: &str) -> Result<usize, Fault> {
        let depth = self.depth;
        self.variant(name, variant)?;
        self.descend().map(|()| depth)
    }

    #[inline]
    pub fn open_struct(&mut self, depth: usize) -> Result<Struct<'_>, Fault> {
        let first_field = self.notes.fields.len();
        Ok(Struct {
            open: Collection { depth, ..self.open(Head::Table(None))? },
            first_field,
            skips: false,
        })
    }

    #[inline]
    pub fn open_tuple(&mut self, tag: u64, len: usize, depth: usize) -> Result<Tuple<'_>, Fault> {
        let (start, first_name) = (self.written.len(), self.notes.members.len());
        let open = Collection { depth, ..self.open(Head::List(Some(len)))? };
        Ok(Tuple { open, tag, start, first_name, len: 0 })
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

/// The head of a list or a table, with its length. With none, a break ends it. A struct has none,
/// since it may yet leave a field out.
#[derive(Clone, Copy)]
pub(super) enum Head {
    List(Option<usize>),
    Table(Option<usize>),
}

/// A list or a table that is being written.
pub(super) struct Collection<'a> {
    writer: &'a mut Writer,
    shape: Head,
    /// The depth outside it.
    depth: usize,
}

impl Collection<'_> {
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
        if matches!(self.shape, Head::List(None) | Head::Table(None)) {
            infallible(Array::end(self.writer));
        }
        Ok(())
    }
}

/// A struct that is being written.
pub(super) struct Struct<'a> {
    open: Collection<'a>,
    /// Where its fields begin in the notes' `fields`.
    first_field: usize,
    skips: bool,
}

impl Struct<'_> {
    #[inline(always)]
    fn field(&mut self, key: Ident, value: &(impl Serialize + ?Sized)) -> Result<(), Fault> {
        self.open.writer.notes.fields.push((key, true));
        self.open.entry(|writer| writer.put(key), value)
    }

    fn skip(&mut self, key: Ident) -> Result<(), Fault> {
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
pub(super) struct Tuple<'a> {
    open: Collection<'a>,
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
                infallible(Array::bounded(2, writer));
                writer.put(index)
            })?;
        }
        self.open.close()
    }
}

compounds!(impl[] tuples: Tuple<'_>, structs: Struct<'_>, error: Fault);

impl ser::SerializeSeq for Collection<'_> {
    type Ok = ();
    type Error = Fault;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Fault> {
        item.serialize(&mut *self.writer)
    }

    #[inline]
    fn end(self) -> Result<(), Fault> {
        self.close()
    }
}

impl ser::SerializeMap for Collection<'_> {
    type Ok = ();
    type Error = Fault;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        key.serialize(&mut *self.writer)
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        value.serialize(&mut *self.writer)
    }

    #[inline(always)]
    fn serialize_entry<K, V>(&mut self, key: &K, value: &V) -> Result<(), Fault>
    where
        K: Serialize + ?Sized,
        V: Serialize + ?Sized,
    {
        self.entry(|writer| key.serialize(writer), value)
    }

    #[inline]
    fn end(self) -> Result<(), Fault> {
        self.close()
    }
}
