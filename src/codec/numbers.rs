//! Whole numbers and ratios.
//!
//! `200.0` is a whole number, since Godot and other tools rewrite JSON's integers so. A ratio is
//! `"30%"` in a text format, and basis points in a compact one.

use core::{fmt, ops::RangeInclusive};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Expected, Unexpected, Visitor},
};

use super::{
    cbor::{RATIO, type_name::is_buffer, whole_float},
    expect,
    version::Encoding,
};
use crate::{codec::version::encoding, ratio::Ratio};

/// Reads a `u32` under `key`. In a text format it must be at least `MIN`.
#[inline]
pub(crate) fn whole<'de, const MIN: u32, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<u32, D::Error> {
    if !from.is_human_readable() {
        return u32::deserialize(from);
    }
    let range = MIN.into()..=u32::MAX.into();
    from.deserialize_any(Whole { key, range }).map(|value| value as u32)
}

#[inline]
pub(crate) fn optional<'de, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<Option<u32>, D::Error> {
    from.deserialize_option(Optional(key))
}

/// Reads a whole number within `range`, from any kind of number that holds it exactly.
pub(super) struct Whole {
    pub key: &'static str,
    pub range: RangeInclusive<i128>,
}

impl Whole {
    fn fit<E: Error>(self, value: Option<i128>, found: Unexpected<'_>) -> Result<i128, E> {
        let fitting = value.filter(|value| self.range.contains(value));
        fitting.ok_or_else(|| E::invalid_value(found, &self))
    }
}

/// Stands for a 128-bit number in an error, since `Unexpected` cannot hold one.
const HUGE: Unexpected<'_> = Unexpected::Other("a huge number");

impl Visitor<'_> for Whole {
    type Value = i128;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, most) = (self.range.start(), self.range.end());
        expect(self.key, "be", format_args!("a whole number from {least} to {most}"), f)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<i128, E> {
        self.fit(Some(value.into()), Unexpected::Unsigned(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<i128, E> {
        self.fit(Some(value.into()), Unexpected::Signed(value))
    }

    fn visit_u128<E: Error>(self, value: u128) -> Result<i128, E> {
        self.fit(value.try_into().ok(), HUGE)
    }

    fn visit_i128<E: Error>(self, value: i128) -> Result<i128, E> {
        self.fit(Some(value), HUGE)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<i128, E> {
        self.fit(whole_float(value).map(i128::from), Unexpected::Float(value))
    }
}

struct Optional(&'static str);

impl<'de> Visitor<'de> for Optional {
    type Value = Option<u32>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Whole { key: self.0, range: 0..=u32::MAX.into() }.expecting(f)
    }

    fn visit_none<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    /// Serde's buffers for `tag`, `untagged` and `flatten` hold JSON's `null` as a unit.
    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        whole::<0, D>(self.0, from).map(Some)
    }
}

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
    Percentage { key, reveals_encoding: false }.read(from)
}

/// Reads `spread`, a battle's first ratio. If the battle's [version](super::version) has not shown
/// its encoding, this does: a bare number means that its other ratios are in basis points too.
pub(crate) fn spread<'de, D: Deserializer<'de>>(from: D) -> Result<Ratio, D::Error> {
    let reveals_encoding =
        from.is_human_readable() && is_buffer::<D>() && encoding::get() == Encoding::Unknown;
    Percentage { key: "spread", reveals_encoding }.read(from)
}

struct Percentage {
    key: &'static str,
    /// Whether a bare number here shows that the format is compact.
    reveals_encoding: bool,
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
        expect(self.key, "be", "a percentage in quotes, such as \"30%\" or \"12.5%\"", f)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Ratio, E> {
        let expected: &dyn Expected = &self;
        text.parse().map_err(|cause| {
            E::custom(format_args!("cannot read {text:?}, as {cause}: expected {expected}"))
        })
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Ratio, E> {
        if self.reveals_encoding {
            encoding::set(Encoding::Compact);
        }
        let points = u32::try_from(value).ok().filter(|_| encoding::get() == Encoding::Compact);
        let bare = || E::invalid_type(Unexpected::Unsigned(value), &self);
        points.map(Ratio::from_basis_points).ok_or_else(bare)
    }

    fn visit_u128<E: Error>(self, _: u128) -> Result<Ratio, E> {
        Err(E::invalid_type(HUGE, &self))
    }

    fn visit_i128<E: Error>(self, _: i128) -> Result<Ratio, E> {
        Err(E::invalid_type(HUGE, &self))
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
        Percentage { key: "", reveals_encoding: false }.visit_str(text)
    }
}
