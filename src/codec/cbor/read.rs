//! The deserialiser. A number reads as any type that holds it exactly, and as no other.
//!
//! Reading a number is forced inline, so that the type it is read as is a constant.

use alloc::{string::ToString, vec::Vec};
use core::{iter, mem};

use cbor4ii::core::{major, marker};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IntoDeserializer, Unexpected, VariantAccess,
    Visitor,
    value::{BorrowedStrDeserializer, MapDeserializer},
};

use super::{
    ALLOCATION, Budget, Cursor, Fault, Item, NOTHING, RATIO, Renames, Reorder, STRUCT_OR_LIST,
    recheck::{Reason, Recheck},
    type_name::{is_set_or_map, is_untagged},
    type_notes::StoredTypeNotes,
};
use crate::codec::cbor::fault::fault_count;

/// Reads one file's values, and keeps what it finds out about the patches since.
pub(crate) struct Reader<'de> {
    pub at: Cursor<'de>,
    /// The tuples that a patch has reordered. They are sorted by position once the file is read.
    pub reorders: Vec<Reorder>,
    /// The values to compare with what is loaded from them, in the order of reading.
    pub(super) rechecks: Vec<Recheck>,
    /// How far into a buffer it is. Serde may copy a value once for each level.
    pub(super) buffer_depth: usize,
    pub(super) budget: Budget,
    pub(super) renames: Renames,
    pub(super) notes: StoredTypeNotes<'de>,
    /// Whether it refuses what may be a misreading. Format 2 did not.
    pub(super) is_strict: bool,
    /// Whether a struct is being probed for a field that the file lacks. The cursor is then at no
    /// value.
    pub(super) is_probing: bool,
}

/// The integer that a float stands for. From 2^53 up it could stand for several.
pub(crate) fn whole_float(value: f64) -> Option<i64> {
    let whole = value as i64;
    (whole as f64 == value && whole.unsigned_abs() < 1 << 53).then_some(whole)
}

impl<'de> Reader<'de> {
    /// A reader of format 2. [`read_type_notes`](Self::read_type_notes) makes it one of format 3.
    pub fn new(at: Cursor<'de>, renames: Renames) -> Self {
        Self {
            at,
            reorders: Vec::new(),
            rechecks: Vec::new(),
            buffer_depth: 0,
            budget: Budget::FULL,
            renames,
            notes: StoredTypeNotes::default(),
            is_strict: false,
            is_probing: false,
        }
    }

    /// Runs `read` one level down.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.at.descend()?;
        let value = read(self);
        self.at.depth -= 1;
        value
    }

    /// Runs `read` without the strict checks that format 3 added.
    #[inline]
    fn leniently<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let is_strict = mem::replace(&mut self.is_strict, false);
        let value = read(self);
        self.is_strict = is_strict;
        value
    }

    /// Gives the visitor whatever comes next.
    fn visit_next<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Fault> {
        let item = self.at.item()?;
        self.visit(item, visitor)
    }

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
            Item::List(left) => self.list(left, visitor),
            Item::Tuple { len, .. } => self.list(Some(len), visitor),
            Item::Table(left) => self.map(left, visitor),
        }
    }

    /// Passes over a `Some` that the file has written out.
    #[inline]
    fn take_some(&mut self) -> Result<(), Fault> {
        let mut ahead = self.at;
        if ahead.major() == Some(major::TAG) && matches!(ahead.item()?, Item::Some) {
            self.at = ahead;
        }
        Ok(())
    }

    /// Whether the next value is a struct. Format 2 took any table for one, even a variant with
    /// contents.
    fn is_at_struct(&self) -> bool {
        match self.at.rest() {
            [OPEN_TABLE, ..] => true,
            _ => !self.is_strict && self.at.major() == Some(major::MAP),
        }
    }

    #[inline]
    fn read_struct<V: Visitor<'de>>(
        &mut self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.budget.spend_on_struct::<V::Value>()?;
        if self.at.major() == Some(major::MAP) {
            self.fields(fields, visitor)
        } else {
            self.other_struct(visitor)
        }
    }

    fn other_struct<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Fault> {
        self.take_some()?;
        match self.at.item()? {
            Item::Unit => no_fields(visitor),
            Item::List(left) if !self.is_strict => self.members(left, None, visitor),
            Item::List(_) | Item::Tuple { .. } => {
                Err(Fault::invalid_type(Unexpected::Seq, &visitor))
            }
            other => self.visit(other, visitor),
        }
    }

    /// Has the next value compared with what is loaded from it.
    fn recheck_later(&mut self, reason: Reason) -> Result<(), Fault> {
        if !self.is_strict {
            return Ok(());
        }
        self.rechecks.push(Recheck {
            at: self.at.position(),
            reason,
            faults_before: fault_count::get(),
        });
        self.budget.spend(2 * size_of::<Recheck>())
    }

    /// Reads an integer that is not simply an unsigned one in range.
    #[cold]
    fn other_integer<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Fault> {
        let item = self.at.item()?;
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
        let item = self.at.item()?;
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
            if self.at.major() != Some(major::UNSIGNED) {
                return self.other_integer(visitor);
            }
            let value = self.at.unsigned()?;
            match value.try_into().ok() {
                Some(value) => visitor.$visit(value),
                None => visitor.visit_u64(value),
            }
        }
    )*};
}

macro_rules! as_it_comes {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.visit_next(visitor)
        }
    )*};
}

/// The head of a table that a break ends, as a struct is.
const OPEN_TABLE: u8 = major::MAP << 5 | 31;

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Fault;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    /// Serde asks this for `tag` and `untagged`, and reads the value later from its buffer.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.recheck_later(Reason::Buffer { is_doubtful: is_untagged::<V::Value>() })?;
        self.buffer_depth += 1;
        let value = self.leniently(|reader| reader.visit_next(visitor));
        self.buffer_depth -= 1;
        value
    }

    /// With `flatten`, serde asks for a map and buffers it. The writer did not know its length.
    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.at.rest() {
            [OPEN_TABLE, ..] => self.deserialize_any(visitor),
            _ if is_set_or_map::<V::Value>() => {
                self.recheck_later(Reason::Keys)?;
                self.visit_next(visitor)
            }
            _ => self.visit_next(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if !self.is_probing {
            self.at.skip_within(&mut self.budget)?;
        }
        visitor.visit_unit()
    }

    as_it_comes! {
        deserialize_bool deserialize_char deserialize_bytes deserialize_byte_buf deserialize_identifier
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.take_some()?;
        self.visit_next(visitor)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        let position = self.at.position();
        match self.at.item()? {
            Item::List(left) => self.members(left, None, visitor),
            Item::Tuple { len, names, .. } => {
                self.members(Some(len), Some((names, position)), visitor)
            }
            other => self.visit(other, visitor),
        }
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(len, visitor)
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.at.major() {
            Some(major::STRING) => visitor.visit_borrowed_str(self.at.decode()?),
            Some(major::TAG) if self.is_strict => match self.at.item()? {
                Item::Ratio(_) => Err(Fault::invalid_type(Unexpected::Other("a ratio"), &visitor)),
                other => self.visit(other, visitor),
            },
            _ => self.visit_next(visitor),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.budget.spend(ALLOCATION)?;
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if is_set_or_map::<V::Value>() {
            self.recheck_later(Reason::Keys)?;
        }
        if self.at.major() != Some(major::ARRAY) {
            return self.visit_next(visitor);
        }

        let left = self.at.list()?;
        self.list(left, visitor)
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
        // Format 2 took a unit for `None`, though it may have been a unit struct that is now optional.
        if self.at.take(marker::NULL) || (!self.is_strict && self.at.take(marker::UNDEFINED)) {
            return visitor.visit_none();
        }
        self.take_some()?;
        self.nested(|inner| visitor.visit_some(inner))
    }

    /// A struct that has lost all its fields is a unit struct.
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.is_at_struct() {
            self.deserialize_ignored_any(visitor)
        } else {
            self.deserialize_unit(visitor)
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match name {
            NOTHING => visitor.visit_some(self),
            STRUCT_OR_LIST => self.leniently(|reader| visitor.visit_newtype_struct(reader)),
            RATIO => match self.at.item()? {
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
        self.read_struct(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Some(name) = variants.iter().find(|name| self.at.take_text(name)) {
            return visitor.visit_enum(Variant { name, contents: None });
        }
        match self.at.item()? {
            Item::Text(name) => visitor.visit_enum(Variant { name, contents: None }),
            Item::Table(Some(1)) if self.at.major() == Some(major::STRING) => {
                let name = self.at.decode()?;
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
            Some(fields) if fields.is_at_struct() => {
                fields.at.skip_within(&mut fields.budget).map(drop)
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

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.contents {
            Some(contents) => contents.deserialize_tuple(len, visitor),
            None => Err(Fault::invalid_type(Unexpected::UnitVariant, &visitor)),
        }
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.contents {
            Some(contents) => contents.read_struct(fields, visitor),
            None => no_fields(visitor),
        }
    }
}
