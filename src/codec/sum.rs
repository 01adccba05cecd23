//! A 128-bit sum in a text format, few of which have such numbers: an integer while it fits 63 bits,
//! and digits in quotes past that.

use core::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Unexpected, Visitor},
};

use super::cbor::whole_float;

pub fn serialize<S: Serializer>(sum: &u128, to: S) -> Result<S::Ok, S::Error> {
    match i64::try_from(*sum) {
        _ if !to.is_human_readable() => sum.serialize(to),
        Ok(small) => small.serialize(to),
        Err(_) => to.collect_str(sum),
    }
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u128, D::Error> {
    if from.is_human_readable() { from.deserialize_any(Digits) } else { u128::deserialize(from) }
}

/// The same for a sum for each side.
pub mod pair {
    use super::{Deserialize, Deserializer, Serialize, Serializer};

    // A save notes the type names of an array's members, so moving this type changes the bytes of
    // one that holds a `Tally`.
    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Sum(#[serde(with = "super")] u128);

    pub fn serialize<S: Serializer>(sums: &[u128; 2], to: S) -> Result<S::Ok, S::Error> {
        sums.map(Sum).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<[u128; 2], D::Error> {
        Ok(<[Sum; 2]>::deserialize(from)?.map(|sum| sum.0))
    }
}

struct Digits;

impl Visitor<'_> for Digits {
    type Value = u128;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number of 0 or more")
    }

    fn visit_u128<E: Error>(self, sum: u128) -> Result<u128, E> {
        Ok(sum)
    }

    fn visit_u64<E: Error>(self, sum: u64) -> Result<u128, E> {
        Ok(sum.into())
    }

    fn visit_i64<E: Error>(self, sum: i64) -> Result<u128, E> {
        sum.try_into().map_err(|_| E::invalid_value(Unexpected::Signed(sum), &self))
    }

    fn visit_f64<E: Error>(self, sum: f64) -> Result<u128, E> {
        let whole = whole_float(sum).ok_or_else(|| E::invalid_value(Unexpected::Float(sum), &self));
        self.visit_i64(whole?)
    }

    /// MessagePack's form, as serde's buffers for `tag`, `untagged` and `flatten` hand it on.
    fn visit_bytes<E: Error>(self, sum: &[u8]) -> Result<u128, E> {
        sum.try_into().map(u128::from_be_bytes).map_err(|_| E::invalid_length(sum.len(), &self))
    }

    fn visit_str<E: Error>(self, sum: &str) -> Result<u128, E> {
        sum.parse().map_err(|_| E::invalid_value(Unexpected::Str(sum), &self))
    }
}
