//! The type notes, which format 3 has before its contents. They tell a patched game what it needs
//! to know of the types that wrote the file: the names of tuples' members, and which fields were
//! skipped.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use cbor4ii::core::major;
use serde::Deserialize;

use super::{ALLOCATION, Budget, Cause, Fault, Reader, type_name::words};
use crate::codec::Ident;

/// The most members of a tuple that has names, which is also serde's longest array.
const MAX_MEMBERS: usize = 32;
/// Far more bytes than the name of any type has.
const MAX_NAME: usize = 1 << 16;

/// The notes of a file that is being written.
#[derive(Default)]
pub(super) struct TypeNotes {
    /// The names of each kind of tuple's members.
    pub tuples: Vec<Vec<Ident>>,
    /// Each kind of struct that `skip_serializing_if` has left fields out of, with whether each is written.
    pub skipped: BTreeSet<Vec<(Ident, bool)>>,
    /// Where some names are in `tuples`, or `None` if they would tell nothing.
    indices: BTreeMap<Vec<Ident>, Option<u16>>,
    /// The names so far of the tuples that are being written, outermost first.
    pub members: Vec<Ident>,
    /// Likewise the fields so far of structs.
    pub fields: Vec<(Ident, bool)>,
}

/// Room for the fields on the way to a stock battle's deepest value, so that the list need not
/// grow.
const USUAL_FIELDS: usize = 40;

impl TypeNotes {
    #[inline]
    pub fn new() -> Self {
        Self { fields: Vec::with_capacity(USUAL_FIELDS), ..Self::default() }
    }

    /// Notes the struct whose fields are `fields[first..]`.
    pub fn skip(&mut self, first: usize) {
        if !self.skipped.contains(&self.fields[first..]) {
            self.skipped.insert(self.fields[first..].into());
        }
    }

    /// Ends a tuple of `len` members, whose names are `members[first..]`. Gives their index in
    /// `tuples`, or `None` if they are not worth noting.
    pub fn index(&mut self, first: usize, len: usize) -> Option<u16> {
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

/// The notes of a file that is being read, as [`TypeNotes`] wrote them.
#[derive(Default)]
pub(super) struct StoredTypeNotes<'de> {
    pub tuples: Vec<Vec<&'de str>>,
    skipped: Vec<Vec<(&'de str, bool)>>,
}

impl<'de> StoredTypeNotes<'de> {
    /// The fields that the file is known to leave out of a struct that has `key`.
    pub fn skipped_beside(
        &self,
        key: &str,
        budget: &mut Budget,
    ) -> Result<BTreeSet<&'de str>, Fault> {
        let mut skipped = BTreeSet::new();
        for fields in &self.skipped {
            budget.spend(size_of_val(fields) + size_of_val(&**fields) + key.len())?;
            if fields.contains(&(key, true)) {
                for &(field, _) in fields.iter().filter(|&&(_, is_written)| !is_written) {
                    budget.spend(ALLOCATION + field.len())?;
                    skipped.insert(field);
                }
            }
        }
        Ok(skipped)
    }
}

impl Reader<'_> {
    /// Reads the notes, and so goes on as in format 3.
    pub fn read_type_notes(&mut self) -> Result<(), Fault> {
        const EMPTY: u8 = major::ARRAY << 5;
        if self.at.list()? != Some(3) {
            return Err(Cause::Malformed.into());
        }
        if !self.at.take(EMPTY) {
            self.notes.tuples = Vec::deserialize(&mut *self)?;
        }
        if !self.at.take(EMPTY) {
            self.notes.skipped = Vec::deserialize(&mut *self)?;
        }
        self.is_strict = true;
        let fits = |names: &Vec<&str>| {
            names.len() <= MAX_MEMBERS && names.iter().all(|name| name.len() <= MAX_NAME)
        };
        if self.notes.tuples.iter().all(fits) { Ok(()) } else { Err(Cause::Malformed.into()) }
    }
}
