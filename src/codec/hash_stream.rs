//! The stream of bytes that a checksum hashes. Checksums are promised, so it must never change.
//!
//! It is postcard's encoding, with two changes. Marks are added where different values would give
//! the same bytes: at a field that is skipped, and in a list or a map of unknown length, such as
//! `flatten` makes. And the entries of hash maps and sets are sorted.
//!
//! Writing a scalar is forced inline, since nearly every one is a single byte that costs less to
//! store than a call does.

use alloc::vec::Vec;
use core::{fmt::Display, hash::Hasher, ops::Range};

use postcard::{Error, Result, ser_flavors::Flavor};
use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};
use twox_hash::XxHash64;

use super::{
    Ident,
    cbor::{
        exact_len,
        type_name::{is_field, is_hashed},
    },
    compounds, for_scalars,
};

/// The XXH64 of `value`'s stream.
pub(crate) fn hash_of(value: &impl Serialize, stream: Stream) -> Result<u64> {
    let (hasher, block, held) = (&mut None, &mut [0; BLOCK], &mut Vec::new());
    let output = BlockHasher { hasher, block, len: 0, held, holds: 0 };
    let mut to = StreamWriter { postcard: postcard::Serializer { output }, stream };
    value.serialize(&mut to).and_then(|()| to.postcard.output.finalize())
}

struct StreamWriter<'d> {
    postcard: postcard::Serializer<BlockHasher<'d>>,
    stream: Stream,
}

/// Which version of the stream is written. The first two are for checking replays of those formats.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stream {
    /// With no mark for a skipped field, and no sorting.
    Format1,
    /// With no sorting.
    Format2,
    Sorted,
}

/// Goes before the name of a skipped field. No `bool` or `Option` begins with this byte.
const SKIPPED: u8 = 0xff;

macro_rules! scalars {
    ($($method:ident $kind:ty,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $kind) -> Result<()> {
            self.postcard.$method(value)
        }
    )*};
}

/// Begins a tuple or a struct, whose length is not written. A variant's index is.
macro_rules! fixed_length {
    ($($method:ident($($unused:ty),* $(; $index:ident $($later:ty),*)?);)*) => {$(
        #[inline]
        fn $method(self, $(_: $unused,)* $($index: u32, $(_: $later),*)?) -> Result<Self> {
            $(self.serialize_u32($index)?;)?
            Ok(self)
        }
    )*};
}

impl<'a, 'd> Serializer for &'a mut StreamWriter<'d> {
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

    for_scalars!(scalars);
    scalars! { serialize_char char, serialize_bytes &[u8], }

    fixed_length! {
        serialize_tuple(usize);
        serialize_tuple_struct(Ident, usize);
        serialize_struct(Ident, usize);
        serialize_tuple_variant(Ident; index Ident, usize);
        serialize_struct_variant(Ident; index Ident, usize);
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
    fn serialize_unit_struct(self, _: Ident) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: Ident, index: u32, _: Ident) -> Result<()> {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Ident, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Ident,
        index: u32,
        _: Ident,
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

/// A tuple or a struct is its values, one after another.
impl StreamWriter<'_> {
    #[inline]
    fn member<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline]
    fn field<T: Serialize + ?Sized>(&mut self, _: Ident, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn skip(&mut self, key: Ident) -> Result<()> {
        if self.stream == Stream::Format1 { Ok(()) } else { (SKIPPED, key).serialize(self) }
    }

    #[inline]
    fn close(&self) -> Result<()> {
        Ok(())
    }
}

compounds!(impl[] tuples: &mut StreamWriter<'_>, structs: &mut StreamWriter<'_>, error: Error);

/// A list or a map. Without a count, a 1 goes before each item and a 0 after the last.
struct Items<'a, 'd> {
    to: &'a mut StreamWriter<'d>,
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
struct Entries<'a, 'd> {
    items: Items<'a, 'd>,
    /// Whether entries other than fields may be a hash map's. Serde hides the type of one that it writes
    /// among fields, for `flatten` or `tag`.
    may_be_hashed: bool,
    /// The entries since the last field, which wait to be sorted.
    held: Vec<HeldEntry>,
}

impl<'a, 'd> Entries<'a, 'd> {
    #[inline]
    fn new(to: &'a mut StreamWriter<'d>, len: Option<usize>, may_be_hashed: bool) -> Result<Self> {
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
        self.held.push(HeldEntry { start, key });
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

/// Enough for a small battle's whole stream.
const BLOCK: usize = 256;

/// Gathers single bytes into blocks, which the hasher takes far faster. It borrows its parts,
/// because postcard moves it about.
struct BlockHasher<'a> {
    /// A small battle fits one block, and is hashed in one go.
    hasher: &'a mut Option<XxHash64>,
    block: &'a mut [u8; BLOCK],
    len: usize,
    /// Bytes that are kept from the hasher until they have been sorted.
    held: &'a mut Vec<u8>,
    /// How many nested maps are having their bytes held.
    holds: usize,
}

/// An entry among the held bytes. It runs to the start of the next.
struct HeldEntry {
    start: usize,
    key: Range<usize>,
}

impl BlockHasher<'_> {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        if let Some(room) = self.block.get_mut(self.len..self.len + bytes.len()) {
            room.copy_from_slice(bytes);
            self.len += bytes.len();
        } else {
            self.flush(bytes);
        }
    }

    /// Passes the block on, and then `more`.
    fn flush(&mut self, more: &[u8]) {
        for bytes in [&self.block[..self.len], more] {
            if self.holds > 0 {
                self.held.extend_from_slice(bytes);
            } else {
                self.hasher.get_or_insert(XxHash64::with_seed(0)).write(bytes);
            }
        }
        self.len = 0;
    }

    /// Keeps the bytes that follow away from the hasher, until [`release`](Self::release).
    fn hold(&mut self) {
        self.flush(&[]);
        self.holds += 1;
    }

    /// The place among the held bytes of the next one.
    fn place(&self) -> usize {
        self.held.len() + self.len
    }

    /// Ends a hold, and sorts its entries. Numbers, strings and variants for keys get the order that
    /// they have in a `BTreeMap`, so one that is flattened keeps its checksum.
    fn release(&mut self, entries: &[HeldEntry]) {
        self.flush(&[]);
        let ends = entries.iter().skip(1).map(|entry| entry.start).chain([self.held.len()]);
        let ranked = entries.iter().zip(ends).map(|(entry, end)| {
            let key = &self.held[entry.key.clone()];
            let rank = match postcard::take_from_bytes::<&str>(key) {
                Ok((text, [])) => (0, text),
                _ => (postcard::from_bytes::<u128>(key).unwrap_or(0), ""),
            };
            (rank, &self.held[entry.start..end])
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_unstable();
        let sorted: Vec<u8> = ranked.into_iter().flat_map(|(_, bytes)| bytes).copied().collect();
        self.held.truncate(self.held.len() - sorted.len());
        self.holds -= 1;
        self.flush(&sorted);
    }
}

impl Flavor for BlockHasher<'_> {
    type Output = u64;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> Result<()> {
        self.try_extend(&[byte])
    }

    /// Nearly every number is one byte, which is not worth a call to copy.
    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> Result<()> {
        match (bytes, self.block.get_mut(self.len)) {
            (&[byte], Some(room)) => (*room, self.len) = (byte, self.len + 1),
            _ => self.write(bytes),
        }
        Ok(())
    }

    #[inline]
    fn finalize(self) -> Result<u64> {
        let rest = &self.block[..self.len];
        let Some(hasher) = self.hasher else { return Ok(XxHash64::oneshot(0, rest)) };
        hasher.write(rest);
        Ok(hasher.finish())
    }
}

#[cfg(test)]
mod tests {
    use serde::Serializer;

    use super::*;

    fn bytes(write: impl FnOnce(&mut StreamWriter<'_>) -> Result<()>) -> Vec<u8> {
        let (hasher, block, held) = (&mut None, &mut [0; BLOCK], &mut Vec::new());
        let output = BlockHasher { hasher, block, len: 0, held, holds: 1 };
        let mut to =
            StreamWriter { postcard: postcard::Serializer { output }, stream: Stream::Sorted };
        write(&mut to).unwrap();
        to.postcard.output.flush(&[]);
        held.clone()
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
