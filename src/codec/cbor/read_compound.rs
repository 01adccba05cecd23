//! Reading the contents of a list, a map, a tuple or a struct, all of which its type must take.
//!
//! Matching the expected key is forced inline, so that the struct's field names are constants in it.

use alloc::{boxed::Box, vec::Vec};
use core::mem;

use cbor4ii::core::major;
use serde::de::{
    DeserializeSeed, Error, MapAccess, SeqAccess, Visitor,
    value::{BorrowedStrDeserializer, U64Deserializer},
};

use super::{
    Cause, Cursor, Fault, Reader, Reorder, cursor::Remaining, patches::Matching, type_name::member,
};
use crate::codec::Ident;

impl<'de> Reader<'de> {
    #[inline]
    pub(super) fn list<V: Visitor<'de>>(
        &mut self,
        left: Remaining,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.items(left, false, |items| visitor.visit_seq(items))
    }

    #[inline]
    pub(super) fn map<V: Visitor<'de>>(
        &mut self,
        left: Remaining,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.items(left, true, |items| visitor.visit_map(items))
    }

    #[inline]
    fn items<T>(
        &mut self,
        left: Remaining,
        is_map: bool,
        read: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let deposit = self.budget.open(left.unwrap_or(1), is_map)?;
        self.nested(|reader| {
            let mut items = Items { reader, left };
            let mut result = read(&mut items);
            items.reader.budget.close(deposit);
            items.reader.end(&mut items.left, &mut result);
            result
        })
    }

    /// `names` is their index in the notes, and the tuple's position.
    #[inline]
    pub(super) fn members<V: Visitor<'de>>(
        &mut self,
        left: Remaining,
        names: Option<(usize, usize)>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if names.is_some_and(|(index, _)| self.notes.tuples.get(index).map(Vec::len) != left) {
            return Err(Cause::Malformed.into());
        }
        self.nested(|reader| {
            let mut members = Members { start: reader.at, reader, left, names, patched: None };
            let mut result = visitor.visit_seq(&mut members);
            members.reader.end(&mut members.left, &mut result);
            if let (Some(patched), Some((_, at)), Ok(_)) = (members.patched, names, &result) {
                reader.at = patched.end;
                reader.reorders.extend(
                    patched.matching.order().map(|order| Reorder { at, order: order.into() }),
                );
            }
            result
        })
    }

    /// Reads a table as a struct with `all` these fields.
    #[inline]
    pub(super) fn fields<V: Visitor<'de>>(
        &mut self,
        all: &'static [Ident],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let left = self.at.table()?;
        self.nested(|reader| {
            let mut fields = Fields { reader, left, all, next: 0, seen: 0, read: 0, unread: None };
            let mut result = visitor.visit_map(&mut fields);
            if fields.reader.is_probing {
                fields.report_lacking_field(&mut result);
            }
            fields.reader.end(&mut fields.left, &mut result);
            result
        })
    }

    /// Turns `result` into an error if the type left items unread. It changes it in place, because
    /// `?` would copy a large value out of its `Result` and in again.
    #[inline]
    fn end<T>(&mut self, left: &mut Remaining, result: &mut Result<T, Fault>) {
        if result.is_ok() && self.at.more(left) {
            *result = Err(Fault::custom("it has more items than its type holds"));
        }
    }

    /// A file may claim any count, but each item takes a byte.
    #[inline]
    fn size_hint(&self, left: Remaining) -> Option<usize> {
        left.map(|left| left.min(self.at.rest().len()))
    }
}

/// The items of a list, or the entries of a map.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: Remaining,
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        if !self.reader.at.more(&mut self.left) {
            return Ok(None);
        }
        self.next_value_seed(seed).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.reader.size_hint(self.left)
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.next_element_seed(seed)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.reader
            .budget
            .spend(size_of::<S::Value>().saturating_mul(self.reader.buffer_depth.max(1)))?;
        seed.deserialize(&mut *self.reader)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.reader.size_hint(self.left)
    }
}

/// The members of a tuple.
struct Members<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: Remaining,
    start: Cursor<'de>,
    names: Option<(usize, usize)>,
    /// Set at the first member whose type has another name than in the file.
    patched: Option<Box<Patched<'de>>>,
}

struct Patched<'de> {
    matching: Matching<'de>,
    /// Where each of the last members begins.
    starts: Vec<Cursor<'de>>,
    end: Cursor<'de>,
}

impl Members<'_, '_> {
    /// Moves the cursor to the stored member that belongs to the type's next one, whose type has
    /// this name.
    fn find(&mut self, names: usize, name: Ident) -> Result<(), Fault> {
        let reader = &mut *self.reader;
        let stored = &reader.notes.tuples[names];
        let own = stored.len() - 1 - self.left.unwrap_or(0);
        let patched = match &mut self.patched {
            Some(patched) => patched,
            None if stored[own] == name => return Ok(()),
            None => {
                let matching = Matching::new(stored, own, reader.renames, &mut reader.budget)?;
                let (mut starts, mut end) = (Vec::new(), reader.at);
                for _ in own..stored.len() {
                    starts.push(end);
                    end.skip_within(&mut reader.budget)?;
                }
                self.patched.insert(Box::new(Patched { matching, starts, end }))
            }
        };
        // An error is about the whole tuple.
        reader.at = self.start;
        let found = patched.matching.next(name, &mut reader.budget)?;
        reader.at = patched.starts[found + patched.starts.len() - stored.len()];
        Ok(())
    }
}

impl<'de> SeqAccess<'de> for Members<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        if !self.reader.at.more(&mut self.left) {
            return Ok(None);
        }
        if let Some((names, _)) = self.names {
            self.find(names, member::<S::Value>())?;
        }
        seed.deserialize(&mut *self.reader).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.reader.size_hint(self.left)
    }
}

/// The fields of a struct.
struct Fields<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: Remaining,
    /// The type's field names, with their aliases among them.
    all: &'static [Ident],
    /// The index in `all` of the key that is likely to come next.
    next: usize,
    /// A bit for each of the first 64 of `all` that the file has.
    seen: u64,
    /// How many of `all` the file has.
    read: usize,
    /// The first key that nothing reads, and where the cursor goes back to after a probe.
    unread: Option<(&'de str, Cursor<'de>)>,
}

enum Key<'de> {
    Name(&'de str),
    /// Serde takes a number for the field at that place.
    Place(usize),
    /// A key that is no text.
    Other,
    End,
}

impl<'de> Fields<'_, 'de> {
    #[inline(always)]
    fn mark_seen(&mut self, at: usize) -> Ident {
        self.seen |= 1_u64.unbounded_shl(at as u32);
        (self.next, self.read) = (at + 1, self.read + 1);
        self.all[at]
    }

    /// Reads the next key, if it is one of the fields that would come in order.
    #[inline(always)]
    fn expected_key(&mut self) -> Option<Ident> {
        let at = &mut self.reader.at;
        let passed = self.all[self.next..].iter().position(|field| at.take_text(field))?;
        Some(self.mark_seen(self.next + passed))
    }

    /// Reads a key that is long, is out of order or is no field.
    #[cold]
    fn other_key(&mut self) -> Result<Key<'de>, Fault> {
        loop {
            let key: &str = match self.reader.at.major() {
                Some(major::STRING) => self.reader.at.decode()?,
                Some(major::UNSIGNED) if !self.all.is_empty() => {
                    return Err(Fault::custom(
                        "it has numbers for keys, and its type has named fields",
                    ));
                }
                _ => return Ok(Key::Other),
            };
            self.reader.budget.spend(self.all.len())?;
            if let Some(at) = self.all.iter().position(|&field| field == key) {
                return Ok(Key::Name(self.mark_seen(at)));
            } else if !self.reader.renames.is_retired(key) {
                if self.reader.is_strict {
                    self.unread.get_or_insert((key, self.reader.at));
                }
                return Ok(Key::Name(key));
            }
            self.reader.at.skip_within(&mut self.reader.budget)?;
            if !self.reader.at.more(&mut self.left) {
                return self.probe();
            }
        }
    }

    /// The names in `all` that the file does not have, and whether it is known to skip each.
    fn unseen(&mut self, unread: &str) -> Result<Vec<(Ident, bool)>, Fault> {
        let skipped = self.reader.notes.skipped_beside(unread, &mut self.reader.budget)?;
        let unseen =
            self.all.iter().zip(0..).filter(|&(_, at)| self.seen.unbounded_shr(at) & 1 == 0);
        Ok(unseen.map(|(&field, at)| (field, at < u64::BITS && skipped.contains(field))).collect())
    }

    /// Ends a struct whose file has a key that nothing read. If the type also has a field that the
    /// file lacks, that is most likely a rename, and the field must not silently take its default.
    ///
    /// Serde lists aliases as if they were fields, so `all` does not say how many there are. The
    /// probe offers the type a numeric key: the place after as many fields as the file accounts
    /// for. A type with no more fields ignores it. Any other asks for the value, and fails because
    /// there is none.
    #[cold]
    fn probe(&mut self) -> Result<Key<'de>, Fault> {
        let Some((unread, end)) = self.unread.filter(|_| self.read < self.all.len()) else {
            return Ok(Key::End);
        };
        if mem::take(&mut self.reader.is_probing) {
            (self.reader.at, self.unread) = (end, None);
            return Ok(Key::End);
        }
        let skipped = self.unseen(unread)?.iter().filter(|(_, is_skipped)| *is_skipped).count();
        if self.read + skipped >= self.all.len() {
            return Ok(Key::End);
        }
        self.unread = Some((unread, mem::replace(&mut self.reader.at, Cursor::new(&[]))));
        self.reader.is_probing = true;
        Ok(Key::Place(self.read + skipped))
    }

    /// The probe failed, so the type has a field that the file lacks. Replaces the error with one
    /// that says so.
    #[cold]
    fn report_lacking_field<T>(&mut self, result: &mut Result<T, Fault>) {
        let Some((unread, end)) = self.unread else { return };
        (self.reader.at, self.reader.is_probing) = (end, false);
        *result = self.unseen(unread).and_then(|unseen| {
            let lacking = unseen.into_iter().filter(|(_, is_skipped)| !is_skipped);
            Err(Fault::renamed(unread, lacking.map(|(field, _)| field)))
        });
    }
}

impl<'de> MapAccess<'de> for Fields<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let key = if self.reader.at.more(&mut self.left) {
            if let Some(field) = self.expected_key() {
                return seed.deserialize(BorrowedStrDeserializer::new(field)).map(Some);
            }
            self.other_key()?
        } else if self.unread.is_none() {
            return Ok(None);
        } else {
            self.probe()?
        };
        match key {
            Key::Name(key) => seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some),
            Key::Place(place) => seed.deserialize(U64Deserializer::new(place as u64)).map(Some),
            Key::Other => seed.deserialize(&mut *self.reader).map(Some),
            Key::End => Ok(None),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(&mut *self.reader)
    }
}
