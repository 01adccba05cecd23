//! A controller enum, by its variant's name. Compact formats would number the variants.

use alloc::string::String;
use core::{fmt, marker::PhantomData};

use serde::{
    Serialize, Serializer,
    de::{Deserializer, Error, MapAccess, Visitor},
    ser::SerializeMap,
};

use crate::{
    Rules,
    battle::rules::Variants,
    codec::{cbor::excerpt, mechanic::AsMechanic},
    effects::HasRenames,
};

#[doc(hidden)]
#[inline]
pub fn write_variant<S: Serializer>(
    name: &str,
    inner: &impl Serialize,
    to: S,
) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(Some(1))?;
    map.serialize_entry(name, &AsMechanic(inner))?;
    map.end()
}

/// The present name of the variant that has, or once had, this one.
pub(super) fn present_name<R: Rules>(name: &str) -> Option<&str> {
    R::RENAMES.since(name).find(|name| R::Controller::NAMES.contains(name))
}

#[doc(hidden)]
pub trait ReadVariant<'de>: Variants + Sized {
    /// Reads the map's next value as the variant `name`, if there is one.
    fn read<M: MapAccess<'de>>(name: &str, map: &mut M) -> Option<Result<Self, M::Error>>;
}

#[doc(hidden)]
pub fn read_variant<'de, R: Rules, T: ReadVariant<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    from.deserialize_map(OneEntry::<R, T>(PhantomData))
}

struct OneEntry<R, T>(PhantomData<(R, T)>);

impl<'de, R: Rules, T: ReadVariant<'de>> Visitor<'de> for OneEntry<R, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`controller` to be a table with one key out of {:?}", T::NAMES)?;
        let first = T::NAMES.first().unwrap_or(&"");
        write!(f, ", which holds its settings, such as {{ {first} = {{}} }}")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<T, M::Error> {
        let name: String = map.next_key()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        let unknown = || {
            let (name, known) = (excerpt(&name), T::NAMES);
            Error::custom(format_args!("unknown controller `{name}`, expected one of {known:?}"))
        };
        let read = present_name::<R>(&name).and_then(|name| T::read(name, &mut map));
        let controller = read.ok_or_else(unknown)??;
        match map.next_key::<String>()? {
            None => Ok(controller),
            Some(second) => Err(Error::custom(format_args!(
                "an entity has one controller, not `{name}` and `{}`",
                excerpt(second)
            ))),
        }
    }
}
