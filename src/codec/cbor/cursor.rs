//! A place in some CBOR: taking it apart an item at a time, and finding the path to a byte.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::convert::Infallible;

use cbor4ii::core::{
    dec::{self, Decode, Reference},
    major, marker, types,
};

use super::{
    Budget, Cause, FRACTION_TAG, Fault, RATIO_EXPONENT, SOME_TAG, TUPLE_STRUCT_TAG, TUPLE_TAG,
    excerpt,
};
use crate::{limits::MAX_NESTING, ratio::Ratio};

/// A whole value, or the head of one whose contents follow.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item<'de> {
    Unsigned(u128),
    Negative(i128),
    Single(f32),
    Double(f64),
    Bool(bool),
    Text(&'de str),
    Bytes(&'de [u8]),
    Ratio(Ratio),
    Unit,
    None,
    Some,
    List(Remaining),
    Table(Remaining),
    /// A list whose members' names are in the file's notes, at the index `names`.
    Tuple {
        len: usize,
        names: usize,
        is_struct: bool,
    },
}

impl Item<'_> {
    /// How many items or entries follow it, and whether they are entries, if it is a head.
    pub fn contents(self) -> Option<(Remaining, bool)> {
        match self {
            Self::Some => Some((Some(1), false)),
            Self::List(left) => Some((left, false)),
            Self::Tuple { len, .. } => Some((Some(len), false)),
            Self::Table(left) => Some((left, true)),
            _ => None,
        }
    }
}

/// How many items or entries a list or a table has left. `None` if a break ends it.
pub(crate) type Remaining = Option<usize>;

/// A place in some CBOR.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'de> {
    rest: &'de [u8],
    pub(super) depth: usize,
}

impl<'de> Cursor<'de> {
    pub fn new(bytes: &'de [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    /// The bytes that have not been read.
    #[inline]
    pub fn rest(&self) -> &'de [u8] {
        self.rest
    }

    /// Identifies this place among all in the same bytes. It counts from their end.
    #[inline]
    pub fn position(&self) -> usize {
        self.rest.len()
    }

    /// Passes over a value, and gives its bytes.
    pub fn skip(&mut self) -> Result<&'de [u8], Fault> {
        let start = self.rest;
        self.count()?;
        Ok(&start[..start.len() - self.rest.len()])
    }

    /// Like [`skip`](Self::skip), but charged to `budget`. A file could otherwise have each of its
    /// values passed over again at every level.
    pub(super) fn skip_within(&mut self, budget: &mut Budget) -> Result<&'de [u8], Fault> {
        let start = self.rest;
        let items = self.count()?;
        let len = start.len() - self.rest.len();
        budget.spend(items * SKIPPED_ITEM + len / 8)?;
        Ok(&start[..len])
    }

    /// Passes over a value, and gives how many it holds, with itself.
    fn count(&mut self) -> Result<usize, Fault> {
        if let [0..ONE_BYTE, rest @ ..] = self.rest {
            self.rest = rest;
            return Ok(1);
        }
        let (head, mut count) = (self.item()?, 1);
        self.each_value(head, |_, value| value.count().map(|inner| count += inner))?;
        Ok(count)
    }

    /// Has `read` take each value under `head`, which has just been read. It is told a key that is text.
    #[inline]
    pub fn each_value(
        &mut self,
        head: Item<'de>,
        mut read: impl FnMut(Option<&'de str>, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Some((mut left, is_table)) = head.contents() else { return Ok(()) };
        self.nested(|inner| {
            while inner.more(&mut left) {
                let key = match inner.major() {
                    _ if !is_table => None,
                    Some(major::STRING) => Some(inner.decode()?),
                    _ => inner.skip().map(|_| None)?,
                };
                read(key, inner)?;
            }
            Ok(())
        })
    }

    /// The value under `key`, if this is a table that has one. It reads no further than that.
    pub fn field(mut self, key: &str) -> Option<Self> {
        let mut left = self.table().ok()?;
        while self.more(&mut left) {
            if self.take_text(key) {
                return Some(self);
            }
            self.skip().and_then(|_| self.skip()).ok()?;
        }
        None
    }

    pub fn item(&mut self) -> Result<Item<'de>, Fault> {
        let &first = self.rest.first().ok_or(Cause::Malformed)?;
        Ok(match (first >> 5, first) {
            (major::UNSIGNED, _) | (_, BIG_UNSIGNED) => Item::Unsigned(self.decode()?),
            (major::NEGATIVE, _) | (_, BIG_NEGATIVE) => Item::Negative(self.decode()?),
            (major::BYTES, _) => Item::Bytes(self.decode::<types::Bytes<_>>()?.0),
            (major::STRING, _) => Item::Text(self.decode()?),
            (major::ARRAY, _) => Item::List(self.list()?),
            (major::MAP, _) => Item::Table(self.table()?),
            (major::TAG, _) => self.tagged()?,
            (_, marker::F32) => Item::Single(self.decode()?),
            (_, marker::F64) => Item::Double(self.decode()?),
            _ if self.take(marker::NULL) => Item::None,
            _ if self.take(marker::UNDEFINED) => Item::Unit,
            _ => Item::Bool(self.decode()?),
        })
    }

    fn tagged(&mut self) -> Result<Item<'de>, Fault> {
        match types::Tag::tag(self) {
            Ok(SOME_TAG) => Ok(Item::Some),
            Ok(FRACTION_TAG)
                if matches!(types::Array::len(self), Ok(Some(2)))
                    && self.decode::<i8>()? == RATIO_EXPONENT =>
            {
                Ok(Item::Ratio(Ratio::from_basis_points(self.decode()?)))
            }
            Ok(tag @ (TUPLE_TAG | TUPLE_STRUCT_TAG)) if self.list()? == Some(2) => {
                let names = self.decode::<u16>()?.into();
                let len = self.list()?.ok_or(Cause::Malformed)?;
                Ok(Item::Tuple { len, names, is_struct: tag == TUPLE_STRUCT_TAG })
            }
            _ => Err(Cause::Malformed.into()),
        }
    }

    #[inline]
    pub(super) fn decode<T: Decode<'de>>(&mut self) -> Result<T, Fault> {
        T::decode(self).map_err(|_| Cause::Malformed.into())
    }

    /// Reads an unsigned integer. Most fit a byte, and are kept from the decoder for 64 bits, which
    /// calls `memcpy`.
    #[inline(always)]
    pub(super) fn unsigned(&mut self) -> Result<u64, Fault> {
        match self.rest {
            [0..=ONE_BYTE, ..] => self.decode::<u8>().map(u64::from),
            _ => self.decode(),
        }
    }

    #[inline]
    pub(super) fn list(&mut self) -> Result<Remaining, Fault> {
        types::Array::len(self).map_err(|_| Cause::Malformed.into())
    }

    #[inline]
    pub(super) fn table(&mut self) -> Result<Remaining, Fault> {
        types::Map::len(self).map_err(|_| Cause::Malformed.into())
    }

    /// The major type of the next item.
    #[inline]
    pub(super) fn major(&self) -> Option<u8> {
        self.rest.first().map(|first| first >> 5)
    }

    /// Reads the next byte if it is `byte`.
    #[inline]
    pub(super) fn take(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// Reads the next item if it is `text`, which saves checking that it is UTF-8.
    #[inline]
    pub(super) fn take_text(&mut self, text: &str) -> bool {
        let Some(([head, found @ ..], rest)) = self.rest.split_at_checked(text.len() + 1) else {
            return false;
        };
        let short =
            usize::from(head ^ major::STRING << 5) == text.len() && text.len() < ONE_BYTE.into();
        let same_bytes = short && same_bytes(found, text.as_bytes());
        if same_bytes {
            self.rest = rest;
        }
        same_bytes
    }

    /// Whether a list or a table goes on, and counts off one item or entry if so.
    #[inline]
    pub(super) fn more(&mut self, left: &mut Remaining) -> bool {
        match left {
            Some(0) => return false,
            Some(count) => *count -= 1,
            None if self.take(marker::BREAK) => {
                *left = Some(0);
                return false;
            }
            None => {}
        }
        true
    }

    /// Goes one level down, unless that is too deep. The caller takes 1 off `depth` afterwards.
    #[inline]
    pub(super) fn descend(&mut self) -> Result<(), Fault> {
        if self.depth == MAX_NESTING {
            return Err(Cause::TooDeep.into());
        }
        self.depth += 1;
        Ok(())
    }

    /// Runs `read` one level down.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.descend()?;
        let value = read(self);
        self.depth -= 1;
        value
    }
}

/// Compares names of equal length. Their first and last few bytes cover most names whole, which
/// spares a call of `memcmp`.
#[inline(always)]
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    match b.len() {
        2..4 => ends::<2>(a, b),
        4..8 => ends::<4>(a, b),
        8..16 => ends::<8>(a, b),
        _ => a == b,
    }
}

/// What passing over an item costs: it takes about as long as to fill this many bytes of memory.
const SKIPPED_ITEM: usize = 16;

/// The head of an unsigned integer that is in the next byte. A lower head is its own value.
const ONE_BYTE: u8 = 24;
/// The tags of integers past 64 bits.
const BIG_UNSIGNED: u8 = major::TAG << 5 | 2;
const BIG_NEGATIVE: u8 = major::TAG << 5 | 3;

impl<'de> dec::Read<'de> for Cursor<'de> {
    type Error = Infallible;

    #[inline]
    fn fill<'short>(&'short mut self, _: usize) -> Result<Reference<'de, 'short>, Infallible> {
        Ok(Reference::Long(self.rest))
    }

    #[inline]
    fn advance(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }
}

/// One segment of a path: from a list or a table to a value in it.
pub(crate) struct Segment<'de> {
    /// A field, a variant, a map's key or an index.
    pub key: String,
    pub value: Cursor<'de>,
}

impl<'de> Cursor<'de> {
    /// The path from this value to the one that holds the last byte that `stop` read. A key counts
    /// as part of its value. It is found after a failure, so that reading need not keep track.
    pub fn path_to(mut self, stop: &Self) -> Result<Vec<Segment<'de>>, Fault> {
        Ok(self.seek(stop.rest().len())?.into_iter().flatten().rev().collect())
    }

    /// Reads a value, but stops once only `rest` bytes are left. If it stops, it gives the path to
    /// there, last segment first.
    fn seek(&mut self, rest: usize) -> Result<Option<Vec<Segment<'de>>>, Fault> {
        let item = self.item()?;
        let reached = |reader: &Self| (reader.rest().len() <= rest).then(Vec::new);
        let (mut left, keyed) = match (item, item.contents()) {
            _ if reached(self).is_some() => return Ok(reached(self)),
            (Item::Some, _) => return self.nested(|inner| inner.seek(rest)),
            (_, Some(contents)) => contents,
            (_, None) => return Ok(None),
        };
        self.nested(|inner| {
            let mut index = 0_usize;
            while inner.more(&mut left) {
                let mut key = *inner;
                let in_key = keyed && inner.seek(rest)?.is_some();
                let value = *inner;
                if let Some(mut segments) =
                    if in_key { Some(Vec::new()) } else { inner.seek(rest)? }
                {
                    let key = match key.item()? {
                        Item::Text(text) if keyed => excerpt(text),
                        Item::Unsigned(number) if keyed => number.to_string(),
                        Item::Negative(number) if keyed => number.to_string(),
                        _ if keyed => format!("(entry {index})"),
                        _ => index.to_string(),
                    };
                    segments.push(Segment { key, value });
                    return Ok(Some(segments));
                }
                index += 1;
            }
            Ok(reached(inner))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_only_if_every_byte_of_it_is_there() {
        for len in 1..usize::from(ONE_BYTE) {
            let name = &"abcdefghijklmnopqrstuvw"[..len];
            let item = [&[major::STRING << 5 | len as u8], name.as_bytes()].concat();
            let mut cursor = Cursor::new(&item);
            assert!(cursor.take_text(name) && cursor.rest().is_empty(), "{name}");
            for at in 0..item.len() {
                let mut other = item.clone();
                other[at] ^= 0x20;
                assert!(!Cursor::new(&other).take_text(name), "byte {at} of {name}");
            }
        }
        // From 24 up, a head is no length: it says that one follows.
        let long = "x".repeat(ONE_BYTE.into());
        let item = [&[major::STRING << 5 | ONE_BYTE], long.as_bytes()].concat();
        assert!(!Cursor::new(&item).take_text(&long));
    }
}
