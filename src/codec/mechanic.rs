//! A controller in a text format. One that is a unit struct, alone or in a tuple, is written as an
//! empty table, because TOML has no unit.

use core::fmt::Display;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    ser::{SerializeStruct, SerializeTuple},
};

use super::{Ident, for_scalars, read_leniently};

/// A controller, or on writing a reference to one.
#[doc(hidden)]
#[derive(Debug)]
pub struct AsMechanic<T>(pub T);

impl<T: Serialize> Serialize for AsMechanic<T> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() { self.0.serialize(NoUnit(to)) } else { self.0.serialize(to) }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for AsMechanic<T> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_leniently("", from).map(Self)
    }
}

/// This and [`deserialize`] are [`AsMechanic`] for `#[serde(with)]`.
#[inline]
pub fn serialize<T: Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    AsMechanic(value).serialize(to)
}

#[inline]
pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    AsMechanic::deserialize(from).map(|read| read.0)
}

/// Wraps a serialiser, or a tuple that it is writing, and turns a unit struct into an empty struct.
struct NoUnit<S>(S);

macro_rules! unchanged {
    ($($method:ident$(<$value:ident: $bound:ident>)?($($argument:ident: $kind:ty),*) -> $result:ident;)*) => {$(
        fn $method$(<$value: $bound + ?Sized>)?(self, $($argument: $kind),*) -> Result<S::$result, S::Error> {
            self.0.$method($($argument),*)
        }
    )*};
}

macro_rules! scalars {
    ($($method:ident $kind:ty,)*) => {
        unchanged! { $($method(value: $kind) -> Ok;)* }
    };
}

impl<S: Serializer> Serializer for NoUnit<S> {
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeSeq = S::SerializeSeq;
    type SerializeTuple = NoUnit<S::SerializeTuple>;
    type SerializeTupleStruct = S::SerializeTupleStruct;
    type SerializeTupleVariant = S::SerializeTupleVariant;
    type SerializeMap = S::SerializeMap;
    type SerializeStruct = S::SerializeStruct;
    type SerializeStructVariant = S::SerializeStructVariant;

    fn serialize_unit_struct(self, name: Ident) -> Result<S::Ok, S::Error> {
        self.0.serialize_struct(name, 0)?.end()
    }

    fn serialize_tuple(self, len: usize) -> Result<Self::SerializeTuple, S::Error> {
        self.0.serialize_tuple(len).map(NoUnit)
    }

    for_scalars!(scalars);
    scalars! { serialize_char char, serialize_bytes &[u8], }

    unchanged! {
        collect_str<T: Display>(value: &T) -> Ok;
        serialize_none() -> Ok;
        serialize_some<T: Serialize>(value: &T) -> Ok;
        serialize_unit() -> Ok;
        serialize_unit_variant(name: Ident, index: u32, variant: Ident) -> Ok;
        serialize_newtype_struct<T: Serialize>(name: Ident, value: &T) -> Ok;
        serialize_newtype_variant<T: Serialize>(name: Ident, index: u32, variant: Ident, value: &T) -> Ok;
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple_struct(name: Ident, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Ident, index: u32, variant: Ident, len: usize) -> SerializeTupleVariant;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_struct(name: Ident, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: Ident, index: u32, variant: Ident, len: usize) -> SerializeStructVariant;
    }
}

impl<S: SerializeTuple> SerializeTuple for NoUnit<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, member: &T) -> Result<(), S::Error> {
        self.0.serialize_element(&AsMechanic(member))
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.0.end()
    }
}
