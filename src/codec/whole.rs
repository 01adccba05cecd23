//! Whole numbers. `200.0` is one, since Godot and other tools rewrite JSON's integers so.

use core::{fmt, ops::RangeInclusive};

use serde::de::{Deserialize, Deserializer, Error, Unexpected, Visitor};

use super::{cbor::whole_float, name_key};

#[inline]
pub(super) fn whole<'de, const MIN: u32, D: Deserializer<'de>>(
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
pub(super) fn optional<'de, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<Option<u32>, D::Error> {
    from.deserialize_option(Optional(key))
}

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

pub(super) const HUGE: Unexpected<'_> = Unexpected::Other("a huge number");

impl Visitor<'_> for Whole {
    type Value = i128;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        name_key(self.key, f)?;
        write!(f, "a whole number from {} to {}", self.range.start(), self.range.end())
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
