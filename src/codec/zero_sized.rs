//! Values that may be zero-sized: a game's data, its shared data and its statuses' states.
//!
//! A save leaves `()` out and reads any value as one, so that a game can gain and lose its data as
//! it would a field. It stores any other zero-sized value, since an enum of one variant may grow.
//! Other formats have [`Empty`] for them all.

use core::{
    any::type_name,
    fmt::{self, Display},
    marker::PhantomData,
};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, IgnoredAny, Visitor},
};

use super::{
    cbor::{NOTHING, is_ours},
    lenient::NoSettings,
    read_leniently,
};

/// What stands for a zero-sized value, because TOML has no unit.
#[derive(Serialize)]
pub(crate) struct Empty {}

impl<'de> Deserialize<'de> for Empty {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let read = if from.is_human_readable() {
            from.deserialize_any(NoSettings)
        } else {
            from.deserialize_struct("Empty", &[], NoSettings)
        };
        read.map(|()| Self {})
    }
}

#[inline]
fn is_unit<T>() -> bool {
    type_name::<T>() == type_name::<()>()
}

/// Writes a value that may be zero-sized.
pub(crate) struct MaybeUnit<'a, T>(pub &'a T);

impl<T: Serialize> Serialize for MaybeUnit<'_, T> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if size_of::<T>() != 0 {
            self.0.serialize(to)
        } else if to.is_human_readable() {
            Empty {}.serialize(to)
        } else if is_ours::<S::Error>() && !is_unit::<T>() {
            self.0.serialize(to)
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
        read_leniently(key, from)
    } else if from.is_human_readable() && is_ours::<D::Error>() {
        // It is one of serde's buffers, filled from a save.
        ZeroSized(PhantomData).visit_some(from)
    } else if from.is_human_readable() {
        let needless = |_| Error::custom(format_args!("{owner} has no `{key}`: leave it out"));
        Empty::deserialize(from).map(|_| T::default()).map_err(needless)
    } else {
        from.deserialize_newtype_struct(NOTHING, ZeroSized(PhantomData))
    }
}

struct ZeroSized<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ZeroSized<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nothing")
    }

    /// A save's reader calls this.
    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        if is_unit::<T>() {
            IgnoredAny::deserialize(from).map(|_| T::default())
        } else {
            T::deserialize(from)
        }
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        Empty::deserialize(from).map(|_| T::default())
    }
}
