//! Format 3, and reading format 2: the contents in CBOR, which goes by name.

use serde::{Deserialize, Serialize};

use super::{
    LoadError, SaveError,
    envelope::{Format, HEADER, begin},
    file::Contents,
    place::Place,
    variant::present_name,
};
use crate::{
    Rules,
    codec::cbor::{self, Cause, Cursor, Fault, Purpose, Reader, Written},
    effects::{Named, status_named},
    limits::MAX_FILE_BYTES,
};

/// A body that most battles fit.
const USUAL: usize = 1_000;
/// A file past this is measured before it is written, so that none past the limit is allocated.
const LARGE: usize = 1 << 20;

/// A blank header and `contents`.
pub(super) fn write(contents: &impl Contents, purpose: Purpose) -> Result<Written, SaveError> {
    let view = contents.written()?;
    let (first, result) = cbor::write(&view, begin(USUAL)?, LARGE, purpose);
    if result.is_ok() && first.dropped == 0 {
        Ok(first)
    } else {
        write_again(&view, first, purpose)
    }
}

#[cold]
fn write_again(
    view: &impl Serialize,
    first: Written,
    purpose: Purpose,
) -> Result<Written, SaveError> {
    // Only a file has the limit. A copy that is written for a comparison may be longer.
    let expected = first.len() - HEADER;
    let expected =
        if purpose == Purpose::File { expected } else { expected.min(MAX_FILE_BYTES / 2) };
    let (written, result) = cbor::write(view, begin(expected)?, 2 * MAX_FILE_BYTES, purpose);
    match result {
        _ if written.dropped > 0 => Err(SaveError::TooLarge(written.len())),
        Ok(()) => Ok(written),
        Err(fault) => {
            let place = Place::find(written.value(), &Cursor::new(&[]))
                .map_err(SaveError::somewhere)?
                .words();
            let is_deep = matches!(*fault.0, Cause::TooDeep);
            Err(if is_deep { SaveError::TooDeep(place) } else { SaveError::Unserialisable(place) })
        }
    }
}

#[inline]
pub(super) fn read<C: Contents>(body: &[u8], format: Format) -> Result<C, LoadError> {
    let mut reader = Reader::new(Cursor::new(body), C::Rules::RENAMES);
    if matches!(format, Format::Three) {
        reader.read_notes()?;
    }
    let start = reader.at;
    let mut form = match C::Form::deserialize(&mut reader) {
        Ok(form) if reader.at.rest().is_empty() => form,
        Ok(_) => return Err(LoadError::Mismatch),
        Err(fault) => return Err(explain::<C::Rules>(fault, start, reader.at)),
    };
    if !reader.moves.is_empty() {
        reader.moves.sort_unstable_by_key(|moved| moved.at);
        let battle = start.field("start").unwrap_or(start);
        C::battle_in(&mut form).follow(&reader.moves, battle, start)?;
    }
    let is_watched = reader.stop_watching();
    let contents = C::restore(form);
    match &contents {
        Ok(loaded) if is_watched => compare(loaded, &mut reader, start).and(contents),
        _ => contents,
    }
}

#[cold]
fn compare<'de, C: Contents>(
    loaded: &C,
    reader: &mut Reader<'de>,
    start: Cursor<'de>,
) -> Result<(), LoadError> {
    // What cannot be written cannot be compared, and the next `save` will say why.
    let Ok(again) = write(loaded, Purpose::ShowingFields) else { return Ok(()) };
    reader.compare(start, &again).map_err(|fault| explain::<C::Rules>(fault, start, reader.at))
}

#[cold]
fn explain<R: Rules>(fault: Fault, start: Cursor<'_>, stop: Cursor<'_>) -> LoadError {
    let Cause::Refused(cause) = *fault.0 else { return fault.into() };
    let place = match Place::find(start.rest(), &stop) {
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
