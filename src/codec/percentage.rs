//! Ratios: `"30%"` in a text format, and basis points in a compact one.

use core::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Expected, Unexpected, Visitor},
};

use super::{
    cbor::{RATIO, type_name::is_buffer},
    edition::Kind,
    name_key,
};
use crate::{codec::edition::kind, ratio::Ratio};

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
pub(crate) fn percentage<'de, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<Ratio, D::Error> {
    Percentage { key, decides: false }.read(from)
}

/// Reads a battle's first ratio. If the battle [does not say](super::edition) which kind of format it is
/// in, this shows how its others are written.
pub(crate) fn spread<'de, D: Deserializer<'de>>(from: D) -> Result<Ratio, D::Error> {
    let decides = from.is_human_readable() && is_buffer::<D>() && kind::get() == Kind::Unknown;
    Percentage { key: "spread", decides }.read(from)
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
            kind::set(Kind::Compact);
        }
        let points = u32::try_from(value).ok().filter(|_| kind::get() == Kind::Compact);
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
