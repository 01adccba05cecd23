//! Reading a value of any type from a text format as the library reads its own: an integer may be
//! `200.0`, a unit struct may be `{}`, and a bad one is not described by its Rust type.
//!
//! It reaches into tuples and no further. A deserialiser that wrapped every level would not compile
//! for a game whose data holds a `Spawn`, since its type would grow without end.

use core::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor,
};

use super::{Ident, cbor::type_name::is_buffer, expect, numbers::Whole};

#[inline]
pub(crate) fn read_leniently<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<T, D::Error> {
    if from.is_human_readable() {
        T::deserialize(Lenient { key, inner: from })
    } else {
        T::deserialize(from)
    }
}

/// Wraps a deserialiser. To reach a tuple's members it also wraps the visitor, the `SeqAccess` and
/// the seed that lie between.
struct Lenient<T> {
    key: &'static str,
    inner: T,
}

macro_rules! integers {
    ($($method:ident $visit:ident $kind:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            let whole = Whole { key: self.key, range: <$kind>::MIN.into()..=<$kind>::MAX.into() };
            // A buffer gives a float only if asked for anything, and JSON gives a key as a number only
            // if not.
            let value = if is_buffer::<D>() { self.inner.deserialize_any(whole) } else { self.inner.$method(whole) };
            visitor.$visit(value? as $kind)
        }
    )*};
}

macro_rules! unchanged {
    ($($method:ident($($argument:ident: $kind:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $kind,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($argument,)* visitor)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lenient<D> {
    type Error = D::Error;

    integers! {
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
    }

    unchanged! {
        deserialize_any() deserialize_bool() deserialize_u128() deserialize_i128()
        deserialize_f32() deserialize_f64() deserialize_char() deserialize_str()
        deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_option()
        deserialize_unit() deserialize_seq() deserialize_map() deserialize_identifier()
        deserialize_ignored_any()
        deserialize_newtype_struct(name: Ident)
        deserialize_tuple_struct(name: Ident, len: usize)
        deserialize_struct(name: Ident, fields: &'static [Ident])
        deserialize_enum(name: Ident, variants: &'static [Ident])
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: Ident,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(NoSettings)?;
        visitor.visit_unit()
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_tuple(len, Lenient { key: self.key, inner: (len, visitor) })
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Lenient<(usize, V)> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        expect(self.key, "be", format_args!("a list of {} items", self.inner.0), f)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.1.visit_seq(Lenient { key: "", inner: items })
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Lenient<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(Lenient { key: self.key, inner: seed })
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lenient<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(Lenient { key: self.key, inner: from })
    }
}

/// Takes each way that a format has of writing a unit struct or an empty one.
pub(super) struct NoSettings;

impl<'de> Visitor<'de> for NoSettings {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an empty table, {}")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        items.next_element()?.map_or(Ok(()), |IgnoredAny| Err(Error::invalid_length(1, &self)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        let key: Option<alloc::string::String> = table.next_key()?;
        key.map_or(Ok(()), |key| Err(Error::unknown_field(&key, &[])))
    }
}
