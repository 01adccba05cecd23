//! Reading a controller enum by its variant's name. Compact formats would number the variants.

use alloc::string::String;
use core::{fmt, marker::PhantomData};

use serde::de::{Deserializer, Error, MapAccess, Visitor};

use crate::battle::rules::Variants;

#[doc(hidden)]
pub trait ReadVariant<'de>: Variants + Sized {
    /// Reads the map's next value as the variant `name`, if there is one.
    fn read<M: MapAccess<'de>>(name: &str, map: &mut M) -> Option<Result<Self, M::Error>>;
}

#[doc(hidden)]
pub fn read_variant<'de, T: ReadVariant<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    from.deserialize_map(OneEntry(PhantomData))
}

struct OneEntry<T>(PhantomData<T>);

impl<'de, T: ReadVariant<'de>> Visitor<'de> for OneEntry<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`controller` to be a table with one key out of {:?}", T::NAMES)?;
        let first = T::NAMES.first().unwrap_or(&"");
        write!(f, ", which holds its settings, such as {{ {first} = {{}} }}")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<T, M::Error> {
        let name: String = map.next_key()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        let unknown = || {
            Error::custom(format_args!(
                "unknown controller `{name}`, expected one of {:?}",
                T::NAMES
            ))
        };
        let controller = T::read(&name, &mut map).ok_or_else(unknown)??;
        match map.next_key::<String>()? {
            None => Ok(controller),
            Some(second) => Err(Error::custom(format_args!(
                "an entity has one controller, not `{name}` and `{second}`"
            ))),
        }
    }
}
