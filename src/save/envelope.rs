//! What is around a file's body in every format: a header, and an integrity check.

use alloc::vec::Vec;

use twox_hash::XxHash64;

use super::{LoadError, SaveError};
use crate::limits::MAX_FILE_BYTES;

#[derive(Clone, Copy)]
pub(super) enum Format {
    One = 1,
    Two = 2,

    Three = 3,
}

pub(super) const NEWEST: u16 = Format::Three as u16;

pub(super) struct Kind {
    magic: [u8; 4],
    name: &'static str,
}

pub(super) const SAVE: Kind = Kind { magic: *b"MBSV", name: "save" };
pub(super) const REPLAY: Kind = Kind { magic: *b"MBRP", name: "replay" };

/// The magic number, the format as a `u16` and the file's length as a `u32`.
pub(super) const HEADER: usize = 10;
/// The XXH64 of all that comes before it.
const FOOTER: usize = 8;

/// A blank header, with room for a body of `len` bytes and the footer.
pub(super) fn begin(len: usize) -> Result<Vec<u8>, SaveError> {
    let len = len.saturating_add(HEADER + FOOTER);
    if len > MAX_FILE_BYTES {
        return Err(SaveError::TooLarge(len));
    }
    let mut bytes = Vec::with_capacity(len);
    bytes.extend([0; HEADER]);
    Ok(bytes)
}

impl Kind {
    /// Finishes a file that has a blank header and its body.
    pub fn seal(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let len = (bytes.len() + FOOTER) as u32;
        bytes[..4].copy_from_slice(&self.magic);
        bytes[4..6].copy_from_slice(&NEWEST.to_le_bytes());
        bytes[6..HEADER].copy_from_slice(&len.to_le_bytes());
        bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
        bytes
    }

    /// A file's format and body.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(Format, &'a [u8]), LoadError> {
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
