//! Saving and loading a file, whether it holds a battle or a replay.
//!
//! In every format a file is a header, a body and an integrity check. `body` has the part between.

use alloc::{boxed::Box, vec::Vec};

use serde::{Serialize, de::DeserializeOwned};
use twox_hash::XxHash64;

use super::{
    LoadError, Savable, SaveError,
    body::{read_body, read_format_1, write_body},
    error::Location,
    read::BattleForm,
};
use crate::{
    BattleEngine,
    codec::cbor::{Purpose, Written, difference},
    limits::MAX_FILE_BYTES,
};

impl<R: Savable> BattleEngine<R> {
    /// The battle in the library's byte format, which stores the game's fields and variants by
    /// name. It works between any two turns, and at a prompt.
    ///
    /// It loads the bytes before it returns them, so a save that succeeds is one that opens.
    ///
    /// Needs the feature `serde`. Guide: [Saves](crate::guide::_08_saves).
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12));
    /// let mut battle = Setup::new(Stock, [hero], [summoner_miniboss()]).start()?;
    /// battle.step(&mut ());
    ///
    /// let loaded = BattleEngine::<Stock>::load(&battle.save()?)?;
    /// assert_eq!(loaded.checksum(), battle.checksum());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is past a [limit](crate::limits), or one of the game's types fails to serialise or
    /// would not load as it is. The error names the field. The copy that [`odds`](Self::odds) plays on
    /// cannot be saved.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        save(self)
    }

    /// Reads what [`save`](Self::save) wrote, in this or any earlier version of the library, and
    /// checks every invariant that setup and play keep.
    ///
    /// Needs the feature `serde`.
    ///
    /// # Errors
    ///
    /// Says what is wrong with the bytes, or which field of which entity the rules cannot read.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        load(bytes)
    }
}

/// What a file holds: a battle or a replay.
pub(super) trait Contents: Sized {
    type Rules: Savable;
    /// How it is read from a file.
    type Form: DeserializeOwned;
    const KIND: FileKind;

    /// How it is written to one.
    fn written(&self) -> Result<impl Serialize, SaveError>;
    fn battle_in(form: &mut Self::Form) -> &mut BattleForm<Self::Rules>;
    fn restore(form: Self::Form) -> Result<Self, LoadError>;
}

impl<R: Savable> Contents for BattleEngine<R> {
    type Rules = R;
    type Form = BattleForm<R>;
    const KIND: FileKind = SAVE;

    fn written(&self) -> Result<impl Serialize, SaveError> {
        self.serialisable::<true>()
    }

    fn battle_in(form: &mut BattleForm<R>) -> &mut BattleForm<R> {
        form
    }

    #[inline]
    fn restore(form: BattleForm<R>) -> Result<Self, LoadError> {
        form.restore()
    }
}

pub(super) fn load<C: Contents>(bytes: &[u8]) -> Result<C, LoadError> {
    match C::KIND.checked_body(bytes)? {
        (Format::One, body) => C::restore(read_format_1::<C::Rules, _>(body)?),
        (format, body) => read_body(body, format),
    }
}

/// Writes `contents`, and checks that what loads from that writes the same.
pub(super) fn save<C: Contents>(contents: &C) -> Result<Vec<u8>, SaveError> {
    let written = write_body(contents, Purpose::File)?;
    let loaded = read_body::<C>(&written.bytes[HEADER..], Format::Three);
    let loaded = loaded.as_ref().map_err(|error| unloadable(error.clone()))?;
    let again = write_body(loaded, Purpose::File)?;
    if again.bytes != written.bytes {
        compare(contents, loaded)?;
    }
    if again.types != written.types {
        return Err(SaveError::Altered("an `untagged` enum".into()));
    }
    Ok(C::KIND.finish_file(written.bytes))
}

/// Checks that they differ in nothing but the order within lists and maps.
#[cold]
fn compare<C: Contents>(original: &C, loaded: &C) -> Result<(), SaveError> {
    let write = |contents: &C| write_body(contents, Purpose::Comparing);
    let pair = [write(original)?, write(loaded)?];
    let found = difference(pair.each_ref().map(Written::value));
    let Some((body, stop)) = found.map_err(|fault| unloadable(fault.into()))? else {
        return Ok(());
    };
    Err(SaveError::Altered(Location::find(body, &stop).map_err(unloadable)?.words()))
}

fn unloadable(error: LoadError) -> SaveError {
    SaveError::Unloadable(Box::new(error))
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    One = 1,
    Two = 2,

    Three = 3,
}

pub(super) const NEWEST: u16 = Format::Three as u16;

/// A save or a replay.
pub(super) struct FileKind {
    magic: [u8; 4],
    name: &'static str,
}

pub(super) const SAVE: FileKind = FileKind { magic: *b"MBSV", name: "save" };
pub(super) const REPLAY: FileKind = FileKind { magic: *b"MBRP", name: "replay" };

/// The magic number, the format as a `u16` and the file's length as a `u32`.
pub(super) const HEADER: usize = 10;
/// The XXH64 of all that comes before it.
const FOOTER: usize = 8;

/// A blank header, with room for a body of `len` bytes and the footer.
pub(super) fn blank_header(len: usize) -> Result<Vec<u8>, SaveError> {
    let len = len.saturating_add(HEADER + FOOTER);
    if len > MAX_FILE_BYTES {
        return Err(SaveError::TooLarge(len));
    }
    let mut bytes = Vec::with_capacity(len);
    bytes.extend([0; HEADER]);
    Ok(bytes)
}

impl FileKind {
    /// Finishes a file that has a blank header and its body.
    fn finish_file(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let len = (bytes.len() + FOOTER) as u32;
        bytes[..4].copy_from_slice(&self.magic);
        bytes[4..6].copy_from_slice(&NEWEST.to_le_bytes());
        bytes[6..HEADER].copy_from_slice(&len.to_le_bytes());
        bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
        bytes
    }

    /// A file's format and body.
    fn checked_body<'a>(&self, bytes: &'a [u8]) -> Result<(Format, &'a [u8]), LoadError> {
        let found = bytes.len();
        if found > MAX_FILE_BYTES {
            return Err(LoadError::TooLarge);
        }
        if bytes.iter().zip(&self.magic).any(|(byte, magic)| byte != magic) {
            return Err(LoadError::WrongKind(self.name));
        }
        let Some(&[_, _, _, _, format_low, format_high, len @ ..]) = bytes.first_chunk::<HEADER>()
        else {
            return Err(LoadError::Truncated { expected: HEADER + FOOTER, found });
        };
        let format = match u16::from_le_bytes([format_low, format_high]) {
            0 => None,
            1 => Some(Format::One),
            2 => Some(Format::Two),
            3 => Some(Format::Three),
            newer => return Err(LoadError::NewerFormat(newer)),
        };
        let expected = (u32::from_le_bytes(len) as usize).max(HEADER + FOOTER);
        if expected > MAX_FILE_BYTES {
            return Err(LoadError::TooLarge);
        } else if found < expected {
            return Err(LoadError::Truncated { expected, found });
        }
        let (covered, footer) = bytes.split_at(found - FOOTER);
        let whole = found == expected && XxHash64::oneshot(0, covered).to_le_bytes() == footer;
        Ok((format.filter(|_| whole).ok_or(LoadError::Damaged)?, &covered[HEADER..]))
    }
}
