//! A file's body in each format.
//!
//! Formats 2 and 3 are CBOR, which goes by name. Format 1 is postcard, which goes by position. Only
//! format 3 is written.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    LoadError, SaveError,
    controller::present_name,
    error::Location,
    file::{Contents, Format, HEADER, blank_header},
};
use crate::{
    Rules,
    codec::{
        at_most,
        cbor::{self, Cause, Cursor, Fault, Purpose, Reader, Written, excerpt},
        read_postcard,
    },
    effects::{HasRenames, status_named},
    limits::{MAX_FILE_BYTES, MAX_SETUP},
};

/// The bytes that are reserved for a body, which most battles fit.
const TYPICAL_BODY: usize = 1_000;
/// A file past this is measured before it is written, so that none past the limit is allocated.
const MEASURE_FIRST_ABOVE: usize = 1 << 20;

/// A blank header and `contents`.
pub(super) fn write_body(contents: &impl Contents, purpose: Purpose) -> Result<Written, SaveError> {
    let value = contents.written()?;
    let (first, result) =
        cbor::write(&value, blank_header(TYPICAL_BODY)?, MEASURE_FIRST_ABOVE, purpose);
    if result.is_ok() && first.dropped == 0 {
        Ok(first)
    } else {
        write_again(&value, first, purpose)
    }
}

/// Writes a body that failed, to find where, or one that has now been measured.
#[cold]
fn write_again(
    value: &impl Serialize,
    first: Written,
    purpose: Purpose,
) -> Result<Written, SaveError> {
    // Only a file has the limit. A copy that is written for a comparison may be longer.
    let expected = first.len() - HEADER;
    let expected =
        if purpose == Purpose::File { expected } else { expected.min(MAX_FILE_BYTES / 2) };
    let (written, result) =
        cbor::write(value, blank_header(expected)?, 2 * MAX_FILE_BYTES, purpose);
    match result {
        _ if written.dropped > 0 => Err(SaveError::TooLarge(written.len())),
        Ok(()) => Ok(written),
        Err(fault) => {
            let place = Location::find(written.value(), &Cursor::new(&[]))
                .map_err(SaveError::somewhere)?
                .words();
            let is_deep = matches!(*fault.0, Cause::TooDeep);
            Err(if is_deep { SaveError::TooDeep(place) } else { SaveError::Unserialisable(place) })
        }
    }
}

/// Reads a body of format 2 or 3.
#[inline]
pub(super) fn read_body<C: Contents>(body: &[u8], format: Format) -> Result<C, LoadError> {
    let mut reader = Reader::new(Cursor::new(body), C::Rules::RENAMES);
    if matches!(format, Format::Three) {
        reader.read_type_notes()?;
    }
    let start = reader.at;
    let mut form = match C::Form::deserialize(&mut reader) {
        Ok(form) if reader.at.rest().is_empty() => form,
        Ok(_) => return Err(LoadError::Mismatch),
        Err(fault) => return Err(explain::<C::Rules>(fault, start, reader.at)),
    };
    if !reader.reorders.is_empty() {
        reader.reorders.sort_unstable_by_key(|reorder| reorder.at);
        let battle = start.field("start").unwrap_or(start);
        C::battle_in(&mut form).follow(&reader.reorders, battle, start)?;
    }
    let needs_recheck = reader.needs_recheck();
    let contents = C::restore(form);
    match &contents {
        Ok(loaded) if needs_recheck => recheck(loaded, &mut reader, start).and(contents),
        _ => contents,
    }
}

/// Writes what was loaded, and compares it with the file where the reader could not see what serde
/// did.
#[cold]
fn recheck<'de, C: Contents>(
    loaded: &C,
    reader: &mut Reader<'de>,
    start: Cursor<'de>,
) -> Result<(), LoadError> {
    // What cannot be written cannot be compared, and the next `save` will say why.
    let Ok(again) = write_body(loaded, Purpose::ShowingFields) else { return Ok(()) };
    reader.recheck(start, &again).map_err(|fault| explain::<C::Rules>(fault, start, reader.at))
}

/// Turns a fault at `stop` into an error that names the place.
#[cold]
fn explain<R: Rules>(fault: Fault, start: Cursor<'_>, stop: Cursor<'_>) -> LoadError {
    let Cause::Refused(cause) = *fault.0 else { return fault.into() };
    let place = match Location::find(start.rest(), &stop) {
        Ok(place) => place,
        Err(error) => return error,
    };
    match place.in_spawn() {
        Some(("statuses", name)) if status_named::<R::Effects>(name, R::RENAMES).is_none() => {
            LoadError::UnknownStatus(name.into())
        }
        Some(("controller", name)) if present_name::<R>(name).is_none() => {
            LoadError::UnknownController(name.into())
        }
        _ => place.unreadable(cause),
    }
}

/// Reads a body of format 1: the names in use, and then the contents.
pub(super) fn read_format_1<R: Rules, T: DeserializeOwned>(body: &[u8]) -> Result<T, LoadError> {
    let (names, rest) =
        postcard::take_from_bytes::<Names<'_>>(body).map_err(|_| LoadError::Mismatch)?;
    names.check::<R>()?;
    read_postcard(rest).map_err(|limit| limit.map_or(LoadError::Mismatch, LoadError::from))
}

/// The statuses and controllers that a file uses. They come first because postcard keeps no error
/// messages, and one that is gone must be named.
#[derive(Deserialize)]
struct Names<'a> {
    #[serde(borrow, deserialize_with = "at_most::<MAX_SETUP, _, _>")]
    statuses: Vec<&'a str>,
    #[serde(borrow, deserialize_with = "at_most::<MAX_SETUP, _, _>")]
    controllers: Vec<&'a str>,
}

impl Names<'_> {
    /// A retired status is gone too, since nothing says how many bytes its state has.
    fn check<R: Rules>(&self) -> Result<(), LoadError> {
        let is_gone = |name: &&&str| status_named::<R::Effects>(name, R::RENAMES).is_none();
        if let Some(gone) = self.statuses.iter().find(is_gone) {
            return Err(LoadError::UnknownStatus(excerpt(gone)));
        }
        match self.controllers.iter().find(|name| present_name::<R>(name).is_none()) {
            Some(gone) => Err(LoadError::UnknownController(excerpt(gone))),
            None => Ok(()),
        }
    }
}
