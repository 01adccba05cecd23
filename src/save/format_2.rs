//! Format 2: the contents in CBOR, which goes by name.

use serde::{Serialize, de::DeserializeOwned};

use super::{
    cbor::{self, Fault, Reader, Written},
    envelope::{HEADER, begin},
    error::{LoadError, SaveError},
    place::Place,
};
use crate::{Rules, battle::rules::Variants, effects::stack::Layout};

/// A body that most battles fit.
const USUAL: usize = 2_000;
/// A file past this is measured before it is written, so that none past the limit is allocated.
const LARGE: usize = 1 << 20;

/// A blank header and `contents`.
pub(super) fn write(contents: &impl Serialize) -> Result<Written, SaveError> {
    let (mut expected, mut room) = (USUAL, LARGE);
    loop {
        match cbor::write(contents, begin(expected)?, room) {
            Ok(written) if written.len <= room => return Ok(written),
            Ok(measured) => (expected, room) = (measured.len - HEADER, measured.len),
            Err(Fault::TooDeep) => return Err(SaveError::TooDeep),
            Err(_) => return Err(SaveError::Unserialisable),
        }
    }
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
    let Fault::Refused(cause) = fault else { return fault.into() };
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
        if matches!(fault, Fault::TooDeep) { Self::TooDeep } else { Self::Mismatch }
    }
}
