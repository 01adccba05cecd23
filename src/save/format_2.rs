//! Formats 2 and 3: the contents in CBOR, which goes by name.

use serde::{Serialize, de::DeserializeOwned};

use super::{
    envelope::{HEADER, begin},
    error::{LoadError, SaveError},
    place::Place,
};
use crate::{
    Rules,
    battle::rules::Variants,
    cbor::{self, Cause, Fault, Lists, Reader, Written},
    effects::stack::Layout,
};

/// A body that most battles fit.
const USUAL: usize = 1_000;
/// A file past this is measured before it is written, so that none past the limit is allocated.
const LARGE: usize = 1 << 20;

/// A blank header and `contents`.
pub(super) fn write(contents: &impl Serialize, lists: Lists) -> Result<Written, SaveError> {
    let attempt = |expected, room| {
        cbor::write(contents, begin(expected)?, room, lists).map_err(|fault| match *fault.0 {
            Cause::TooDeep => SaveError::TooDeep,
            _ => SaveError::Unserialisable,
        })
    };
    let first = attempt(USUAL, LARGE)?;
    if first.dropped == 0 { Ok(first) } else { attempt(first.len() - HEADER, usize::MAX) }
}

#[inline]
pub(super) fn read<R: Rules, T: DeserializeOwned>(body: &[u8]) -> Result<T, LoadError> {
    let mut reader = Reader::new(body);
    match T::deserialize(&mut reader) {
        Ok(contents) if reader.rest().is_empty() => Ok(contents),
        Ok(_) => Err(LoadError::Mismatch),
        Err(fault) => Err(explain::<R>(fault, body, &reader)),
    }
}

#[cold]
fn explain<R: Rules>(fault: Fault, body: &[u8], stop: &Reader<'_>) -> LoadError {
    let Cause::Refused(cause) = *fault.0 else { return fault.into() };
    let place = match Place::find(body, stop) {
        Ok(place) => place,
        Err(error) => return error,
    };
    match place.in_spawn() {
        Some(("statuses", name)) if R::Effects::TABLE.position(name).is_none() => {
            LoadError::UnknownStatus(name.into())
        }
        Some(("controller", name)) if !R::Controller::NAMES.contains(&name) => {
            LoadError::UnknownController(name.into())
        }
        _ => place.unreadable(cause),
    }
}

impl From<Fault> for LoadError {
    fn from(fault: Fault) -> Self {
        if matches!(*fault.0, Cause::TooDeep) { Self::TooDeep } else { Self::Mismatch }
    }
}
