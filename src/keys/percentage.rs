//! Ratios: `"30%"` in a text format, and basis points in a compact one.

use core::{any::type_name, fmt};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Expected, Unexpected, Visitor},
};

use super::name_key;
use crate::{cbor::RATIO, ratio::Ratio};

impl Serialize for Ratio {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            to.collect_str(self)
        } else {
            to.serialize_newtype_struct(RATIO, &self.basis_points())
        }
    }
}

impl<'de> Deserialize<'de> for Ratio {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        percentage("", from)
    }
}

#[inline]
pub(super) fn percentage<'de, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<Ratio, D::Error> {
    Percentage { key, decides: false }.read(from)
}

/// Reads a battle's first ratio, which shows how its others are written.
///
/// Inside a game's `tag`, `untagged` or `flatten`, serde buffers a battle and then calls the buffer
/// human-readable, whatever the format was. A bare number from a compact format is basis points,
/// but one from a designer is a mistake, and no ratio can tell which by itself.
pub(crate) fn spread<'de, D: Deserializer<'de>>(from: D) -> Result<Ratio, D::Error> {
    let buffered = from.is_human_readable() && type_name::<D>().contains("::content::Content");
    Percentage { key: "spread", decides: buffered }.read(from)
}

/// Runs `read`, outside which what its [`spread`] shows does not hold.
pub(crate) fn within_battle<T>(read: impl FnOnce() -> T) -> T {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            compact::set(self.0);
        }
    }

    let _outside = Restore(compact::get());
    compact::set(false);
    read()
}

/// Whether this thread is reading a buffered battle from a compact format.
#[cfg(feature = "std")]
mod compact {
    use core::cell::Cell;

    std::thread_local!(static COMPACT: Cell<bool> = const { Cell::new(false) });

    pub fn get() -> bool {
        COMPACT.get()
    }

    pub fn set(compact: bool) {
        COMPACT.set(compact);
    }
}

/// With nowhere to note it, such a battle is refused.
#[cfg(not(feature = "std"))]
mod compact {
    pub fn get() -> bool {
        false
    }

    pub fn set(_: bool) {}
}

struct Percentage {
    key: &'static str,
    /// Whether a bare number here shows that the format is compact.
    decides: bool,
}

impl Percentage {
    #[inline]
    fn read<'de, D: Deserializer<'de>>(self, from: D) -> Result<Ratio, D::Error> {
        if from.is_human_readable() {
            from.deserialize_any(self)
        } else {
            from.deserialize_newtype_struct(RATIO, BasisPoints)
        }
    }
}

impl Visitor<'_> for Percentage {
    type Value = Ratio;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        name_key(self.key, f)?;
        f.write_str("a percentage in quotes, such as \"30%\" or \"12.5%\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Ratio, E> {
        let expected: &dyn Expected = &self;
        text.parse().map_err(|cause| {
            E::custom(format_args!("cannot read {text:?}, as {cause}: expected {expected}"))
        })
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Ratio, E> {
        if self.decides {
            compact::set(true);
        }
        let points = u32::try_from(value).ok().filter(|_| compact::get());
        let bare = || E::invalid_type(Unexpected::Unsigned(value), &self);
        points.map(Ratio::from_basis_points).ok_or_else(bare)
    }

    fn visit_u128<E: Error>(self, _: u128) -> Result<Ratio, E> {
        Err(E::invalid_type(super::whole::HUGE, &self))
    }

    fn visit_i128<E: Error>(self, _: i128) -> Result<Ratio, E> {
        Err(E::invalid_type(super::whole::HUGE, &self))
    }
}

struct BasisPoints;

impl<'de> Visitor<'de> for BasisPoints {
    type Value = Ratio;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a ratio")
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<Ratio, D::Error> {
        u32::deserialize(from).map(Ratio::from_basis_points)
    }

    /// Serde's buffers write a few shapes of enum as text, whatever the format.
    fn visit_str<E: Error>(self, text: &str) -> Result<Ratio, E> {
        Percentage { key: "", decides: false }.visit_str(text)
    }
}
