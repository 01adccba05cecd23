//! Data, shared data and status states, which may be zero-sized.

use core::fmt::{self, Display};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Visitor},
};

use super::lenient;

/// The name of the newtype around a zero-sized field. The library's format leaves such a field out
/// and reads any value as one, so that a game can gain and lose its data as it would a field.
pub(crate) const NOTHING: &str = "$miniboss::Nothing";

/// What stands for a zero-sized value in other formats, because TOML has no unit.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an empty table, {}")]
pub(crate) struct Empty {}

/// Writes a value as it is, unless it is zero-sized.
pub(crate) struct MaybeUnit<'a, T>(pub &'a T);

impl<T: Serialize> Serialize for MaybeUnit<'_, T> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if size_of::<T>() != 0 {
            self.0.serialize(to)
        } else if to.is_human_readable() {
            Empty {}.serialize(to)
        } else {
            to.serialize_newtype_struct(NOTHING, &Empty {})
        }
    }
}

/// Reads what [`MaybeUnit`] wrote under `owner`'s `key`.
#[inline]
pub(crate) fn maybe_unit<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    owner: impl Display,
    key: &'static str,
    from: D,
) -> Result<T, D::Error> {
    if size_of::<T>() != 0 {
        return lenient(key, from);
    } else if from.is_human_readable() {
        let needless = |_| Error::custom(format_args!("{owner} has no `{key}`: leave it out"));
        Empty::deserialize(from).map_err(needless)?;
    } else {
        from.deserialize_newtype_struct(NOTHING, Nothing)?;
    }
    Ok(T::default())
}

struct Nothing;

impl<'de> Visitor<'de> for Nothing {
    type Value = Empty;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nothing")
    }

    fn visit_unit<E: Error>(self) -> Result<Empty, E> {
        Ok(Empty {})
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<Empty, D::Error> {
        Empty::deserialize(from)
    }
}
