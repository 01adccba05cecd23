//! The field `format`, which says what version wrote a battle, and whether that was in a text
//! format.
//!
//! Inside a game's `tag`, `untagged` or `flatten`, serde buffers a battle and then calls the buffer
//! human-readable, whatever the format was. A bare number from a compact format is a ratio in basis
//! points, but one from a designer is a mistake. A ratio cannot tell which it has, so reading
//! `format` leaves the answer in a thread-local.

use core::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Unexpected, Visitor},
};

use super::{
    cbor::{excerpt, type_name::is_buffer},
    numbers::Whole,
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    /// As in files of formats 1 and 2. It does not say which kind of format it is in.
    First = 1,
    /// The number in a compact format, and [`TEXT`] in a text format.
    Third = 3,
}

const TEXT: &str = "text 3";

/// What is known of the format of the buffered battle that this thread is reading.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Unknown,
    Text,
    Compact,
}

impl Serialize for Version {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Third if to.is_human_readable() => to.serialize_str(TEXT),
            _ => to.serialize_u16(*self as u16),
        }
    }
}

impl<'de> Deserialize<'de> for Version {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            from.deserialize_any(ReadVersion { is_buffered: is_buffer::<D>() })
        } else {
            ReadVersion { is_buffered: false }.visit_u64(u16::deserialize(from)?.into())
        }
    }
}

struct ReadVersion {
    is_buffered: bool,
}

const NUMBER: Whole = Whole { key: "format", range: 0..=u16::MAX as i128 };

impl Visitor<'_> for ReadVersion {
    type Value = Version;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`format` to be 1, 3 or {TEXT:?}, which are all that this version of the library reads"
        )
    }

    #[inline]
    fn visit_u64<E: Error>(self, number: u64) -> Result<Version, E> {
        match number {
            0 => Err(E::custom("`format` starts at 1")),
            1 => Ok(Version::First),
            3 => {
                if self.is_buffered {
                    encoding::set(Encoding::Compact);
                }
                Ok(Version::Third)
            }
            other => Err(E::custom(format_args!(
                "the battle has format {other}, and this version of the library reads 1 and 3"
            ))),
        }
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Version, E> {
        self.visit_u64(NUMBER.visit_i64::<E>(number)? as u64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Version, E> {
        self.visit_u64(NUMBER.visit_f64::<E>(number)? as u64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Version, E> {
        if text != TEXT {
            return Err(E::invalid_value(Unexpected::Str(&excerpt(text)), &self));
        } else if self.is_buffered && encoding::get() == Encoding::Compact {
            // The keys are in another order, and `spread` has been taken for a compact format's.
            return Err(E::custom(
                "expected `spread` to be a percentage in quotes, such as \"30%\"",
            ));
        } else if self.is_buffered {
            encoding::set(Encoding::Text);
        }
        Ok(Version::Third)
    }
}

/// Runs `read`, which reads one battle. The encoding starts as unknown, and what `read` finds out
/// about it is forgotten afterwards, even after a panic.
pub(crate) fn with_unknown_encoding<T>(read: impl FnOnce() -> T) -> T {
    struct Restore(Encoding);

    impl Drop for Restore {
        fn drop(&mut self) {
            encoding::set(self.0);
        }
    }

    let _outside = Restore(encoding::get());
    encoding::set(Encoding::Unknown);
    read()
}

#[cfg(feature = "std")]
pub(super) mod encoding {
    use core::cell::Cell;

    use super::Encoding;

    std::thread_local!(static ENCODING: Cell<Encoding> = const { Cell::new(Encoding::Unknown) });

    pub fn get() -> Encoding {
        ENCODING.get()
    }

    pub fn set(encoding: Encoding) {
        ENCODING.set(encoding);
    }
}

/// With nowhere to note it, a buffered battle from a compact format is refused.
#[cfg(not(feature = "std"))]
pub(super) mod encoding {
    use super::Encoding;

    pub fn get() -> Encoding {
        Encoding::Unknown
    }

    pub fn set(_: Encoding) {}
}
