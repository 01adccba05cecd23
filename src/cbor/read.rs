//! Reading a value. A number reads as any type that holds it exactly, and as no other.

use alloc::string::ToString;
use core::iter;

use cbor4ii::core::{major, marker};
use serde::{
    de::{
        DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, IntoDeserializer, MapAccess,
        SeqAccess, Unexpected, VariantAccess, Visitor,
        value::{BorrowedStrDeserializer, MapDeserializer},
    },
    forward_to_deserialize_any,
};

use super::{
    Fault, NOTHING, RATIO,
    item::{Item, Left, Reader},
};

/// The integer that a float stands for. From 2^53 up it could stand for several.
pub(crate) fn whole_float(value: f64) -> Option<i64> {
    let whole = value as i64;
    (whole as f64 == value && whole.unsigned_abs() < 1 << 53).then_some(whole)
}

impl<'de> Reader<'de> {
    fn visit<V: Visitor<'de>>(&mut self, item: Item<'de>, visitor: V) -> Result<V::Value, Fault> {
        match item {
            Item::Unsigned(value) => match u64::try_from(value) {
                Ok(value) => visitor.visit_u64(value),
                Err(_) => visitor.visit_u128(value),
            },
            Item::Negative(value) => match i64::try_from(value) {
                Ok(value) => visitor.visit_i64(value),
                Err(_) => visitor.visit_i128(value),
            },
            Item::Single(value) => visitor.visit_f32(value),
            Item::Double(value) => visitor.visit_f64(value),
            Item::Bool(value) => visitor.visit_bool(value),
            Item::Text(text) => visitor.visit_borrowed_str(text),
            Item::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            // Serde's buffers for `tag`, `untagged` and `flatten` give it back as from a text file.
            Item::Ratio(ratio) => visitor.visit_string(ratio.to_string()),
            Item::Unit => visitor.visit_unit(),
            Item::None => visitor.visit_none(),
            Item::Some => self.nested(|inner| visitor.visit_some(inner)),
            Item::List(left) => self.contents(left, &[], |list| visitor.visit_seq(list)),
            Item::Table(left) => self.contents(left, &[], |table| visitor.visit_map(table)),
        }
    }

    /// Lets `read` at a list or a table, all of which it must take.
    #[inline]
    fn contents<T>(
        &mut self,
        left: Left,
        fields: &'static [&'static str],
        read: impl FnOnce(&mut Contents<'_, 'de>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.nested(|reader| {
            let mut contents = Contents { reader, left, fields, is_struct: !fields.is_empty() };
            // With no `?`, a large value is not copied out of its result and in again.
            let mut result = read(&mut contents);
            if result.is_ok() && contents.reader.more(&mut contents.left) {
                result = Err(Fault::custom("it has more items than its type holds"));
            }
            result
        })
    }

    /// Reads an integer that is not simply an unsigned one in range.
    #[cold]
    fn other_integer<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Fault> {
        let item = self.item()?;
        let whole = match item {
            Item::Single(value) => whole_float(value.into()),
            Item::Double(value) => whole_float(value),
            Item::Ratio(_) => {
                return Err(Fault::invalid_type(Unexpected::Other("a ratio"), &visitor));
            }
            _ => None,
        };
        match whole {
            Some(whole) => visitor.visit_i64(whole),
            None => self.visit(item, visitor),
        }
    }

    /// Reads a number as a float, which `narrow` rounds to the precision of its type.
    fn float<V: Visitor<'de>>(
        &mut self,
        narrow: fn(f64) -> f64,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let item = self.item()?;
        let holds = |size: u128| size != u128::MAX && narrow(size as f64) as u128 == size;
        let exact = match item {
            Item::Double(value) => narrow(value) == value || value.is_nan(),
            Item::Unsigned(value) => holds(value),
            Item::Negative(value) => holds(value.unsigned_abs()),
            _ => true,
        };
        if !exact {
            let found = Unexpected::Other("a number that would be rounded");
            return Err(Fault::invalid_value(found, &visitor));
        }
        self.visit(item, visitor)
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            if self.major() != Some(major::UNSIGNED) {
                return self.other_integer(visitor);
            }
            let value = self.unsigned()?;
            match value.try_into().ok() {
                Some(value) => visitor.$visit(value),
                None => visitor.visit_u64(value),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Fault;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let item = self.item()?;
        self.visit(item, visitor)
    }

    forward_to_deserialize_any! {
        bool char bytes byte_buf unit tuple tuple_struct map identifier ignored_any
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.major() {
            Some(major::STRING) => visitor.visit_borrowed_str(self.decode()?),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.major() != Some(major::ARRAY) {
            return self.deserialize_any(visitor);
        }
        let left = self.list()?;
        self.contents(left, &[], |list| visitor.visit_seq(list))
    }

    integers! {
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.float(|value| f64::from(value as f32), visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.float(|value| value, visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.take(marker::NULL) || self.take(marker::UNDEFINED) {
            return visitor.visit_none();
        }
        let mut ahead = *self;
        if self.major() == Some(major::TAG) && matches!(ahead.item()?, Item::Some) {
            *self = ahead;
        }
        self.nested(|inner| visitor.visit_some(inner))
    }

    /// A struct that has lost all its fields is a unit struct.
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.major() != Some(major::MAP) {
            return self.deserialize_any(visitor);
        }
        self.deserialize_any(IgnoredAny)?;
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match name {
            NOTHING => visitor.visit_some(self),
            RATIO => match self.item()? {
                Item::Ratio(ratio) => {
                    visitor.visit_newtype_struct(ratio.basis_points().into_deserializer())
                }
                other => self.visit(other, visitor),
            },
            _ => self.nested(|inner| visitor.visit_newtype_struct(inner)),
        }
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.major() == Some(major::MAP) {
            let left = self.table()?;
            self.contents(left, fields, |table| visitor.visit_map(table))
        } else if self.take(marker::UNDEFINED) {
            no_fields(visitor)
        } else {
            self.deserialize_seq(visitor)
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Some(name) = variants.iter().find(|name| self.take_text(name)) {
            return visitor.visit_enum(Variant { name, contents: None });
        }
        match self.item()? {
            Item::Text(name) => visitor.visit_enum(Variant { name, contents: None }),
            Item::Table(Some(1)) if self.major() == Some(major::STRING) => {
                let name = self.decode()?;
                self.nested(|inner| visitor.visit_enum(Variant { name, contents: Some(inner) }))
            }
            other => self.visit(other, visitor),
        }
    }
}

/// A unit struct or variant that has since gained fields.
fn no_fields<'de, V: Visitor<'de>>(visitor: V) -> Result<V::Value, Fault> {
    visitor.visit_map(MapDeserializer::new(iter::empty::<(&str, ())>()))
}

struct Contents<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: Left,
    /// The fields of a struct that may come next, if they come in order.
    fields: &'static [&'static str],
    is_struct: bool,
}

impl Contents<'_, '_> {
    /// A file may claim any count, but each item takes a byte.
    #[inline]
    fn hint(&self) -> Option<usize> {
        self.left.map(|left| left.min(self.reader.rest().len()))
    }
}

impl<'de> SeqAccess<'de> for Contents<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        if !self.reader.more(&mut self.left) {
            return Ok(None);
        }
        seed.deserialize(&mut *self.reader).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.hint()
    }
}

impl<'de> MapAccess<'de> for Contents<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        if !self.reader.more(&mut self.left) {
            return Ok(None);
        }
        while let [field, later @ ..] = self.fields {
            self.fields = later;
            if self.reader.take_text(field) {
                return seed.deserialize(BorrowedStrDeserializer::new(field)).map(Some);
            }
        }
        // Serde would take a number for a field's position.
        if self.is_struct && self.reader.major() == Some(major::UNSIGNED) {
            return Err(Fault::custom("it has numbers for keys, and its type has named fields"));
        }
        seed.deserialize(&mut *self.reader).map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(&mut *self.reader)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.hint()
    }
}

struct Variant<'a, 'de> {
    name: &'de str,
    contents: Option<&'a mut Reader<'de>>,
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Fault>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;

    #[inline]
    fn unit_variant(self) -> Result<(), Fault> {
        match self.contents {
            None => Ok(()),
            Some(fields) if fields.major() == Some(major::MAP) => {
                fields.deserialize_any(IgnoredAny).map(drop)
            }
            Some(_) => Err(Fault::custom("it has contents, and its variant holds none")),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        match self.contents {
            Some(contents) => seed.deserialize(contents),
            None => Err(Fault::invalid_type(Unexpected::UnitVariant, &"a variant with contents")),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.contents {
            Some(contents) => contents.deserialize_any(visitor),
            None => Err(Fault::invalid_type(Unexpected::UnitVariant, &visitor)),
        }
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.contents {
            Some(contents) => contents.deserialize_struct("", fields, visitor),
            None => no_fields(visitor),
        }
    }
}
