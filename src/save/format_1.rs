//! Reading format 1: the names in use and then the contents, both in postcard, which goes by position.
//!
//! Postcard has no limit on depth or work, so it reads only the scalars here.

use alloc::vec::Vec;

use postcard::de_flavors::Slice;
use serde::{
    Deserialize,
    de::{
        DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
        SeqAccess, VariantAccess, Visitor,
    },
};

use super::{LoadError, variant::present_name};
use crate::{
    Rules,
    codec::{
        at_most,
        cbor::{ALLOCATION, Budget, Cause, Fault, brief},
    },
    effects::{Named, status_named},
    limits::{MAX_NESTING, MAX_SETUP},
};

/// As deep as this format was ever written.
const MAX_DEPTH: usize = 4 * MAX_NESTING;
/// What an item costs that takes no memory. It may take no bytes either, and a list may claim 2^64.
const EMPTY_ITEM: usize = 16;

pub(super) fn read<R: Rules, T: DeserializeOwned>(body: &[u8]) -> Result<T, LoadError> {
    let (names, rest) =
        postcard::take_from_bytes::<Names<'_>>(body).map_err(|_| LoadError::Mismatch)?;
    names.check::<R>()?;
    let postcard = postcard::Deserializer::from_bytes(rest);
    let mut from =
        Limited { postcard, len: rest.len(), depth: 0, budget: Budget::FULL, limit: None };
    match (T::deserialize(&mut from), from.limit) {
        (Ok(contents), _) if from.postcard.finalize() == Ok(&[]) => Ok(contents),
        (_, limit) => Err(limit.map_or(LoadError::Mismatch, LoadError::from)),
    }
}

/// The statuses and controllers that a file uses. They come first because postcard keeps no error
/// messages, and one that is gone must be named.
#[derive(Deserialize)]
struct Names<'a> {
    #[serde(borrow, deserialize_with = "at_most::<MAX_SETUP, _, _>")]
    statuses: Vec<&'a str>,
    #[serde(borrow, deserialize_with = "at_most::<MAX_SETUP, _, _>")]
    controllers: Vec<&'a str>,
}

impl Names<'_> {
    /// A retired status is gone too, since nothing says how many bytes its state has.
    fn check<R: Rules>(&self) -> Result<(), LoadError> {
        let is_gone = |name: &&&str| status_named::<R::Effects>(name, R::RENAMES).is_none();
        if let Some(gone) = self.statuses.iter().find(is_gone) {
            return Err(LoadError::UnknownStatus(brief(gone)));
        }
        match self.controllers.iter().find(|name| present_name::<R>(name).is_none()) {
            Some(gone) => Err(LoadError::UnknownController(brief(gone))),
            None => Ok(()),
        }
    }
}

type Read<T> = postcard::Result<T>;
type Name = &'static str;

struct Limited<'de> {
    postcard: postcard::Deserializer<'de, Slice<'de>>,
    /// That of the contents.
    len: usize,
    depth: usize,
    budget: Budget,
    /// The one that stopped it, which postcard's error cannot hold.
    limit: Option<Fault>,
}

impl<'de> Limited<'de> {
    fn stop(&mut self, limit: Fault) -> postcard::Error {
        self.limit = Some(limit);
        postcard::Error::SerdeDeCustom
    }

    fn spend<T>(&mut self, spend: impl FnOnce(&mut Budget) -> Result<T, Fault>) -> Read<T> {
        spend(&mut self.budget).map_err(|limit| self.stop(limit))
    }

    #[inline(always)]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.stop(Cause::TooDeep.into()));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads the length of a list or a map, and gives it with the budget's deposit.
    fn open(&mut self, is_map: bool) -> Read<(usize, usize)> {
        let len = u64::deserialize(&mut self.postcard)?.try_into().unwrap_or(usize::MAX);
        Ok((len, self.spend(|budget| budget.open(len, is_map))?))
    }
}

macro_rules! scalars {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            self.postcard.$method(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Limited<'de> {
    type Error = postcard::Error;

    fn is_human_readable(&self) -> bool {
        false
    }

    scalars! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_f32 deserialize_f64 deserialize_bool deserialize_char deserialize_str
        deserialize_bytes deserialize_byte_buf deserialize_unit
        deserialize_any deserialize_identifier deserialize_ignored_any
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.spend(|budget| budget.spend(ALLOCATION))?;
        self.postcard.deserialize_string(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if bool::deserialize(&mut self.postcard)? {
            self.nested(|inner| visitor.visit_some(inner))
        } else {
            visitor.visit_none()
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: Name, visitor: V) -> Read<V::Value> {
        // The library's own markers were no level for the writer.
        if name.starts_with("$miniboss") {
            return visitor.visit_newtype_struct(self);
        }
        self.nested(|inner| visitor.visit_newtype_struct(inner))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let (left, deposit) = self.open(false)?;
        let list = self.nested(|from| visitor.visit_seq(Items::<true> { from, left }));
        self.budget.close(deposit);
        list
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let (left, deposit) = self.open(true)?;
        let map = self.nested(|from| visitor.visit_map(Items::<true> { from, left }));
        self.budget.close(deposit);
        map
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, left: usize, visitor: V) -> Read<V::Value> {
        self.spend(Budget::spend_on_struct::<V::Value>)?;
        self.nested(|from| visitor.visit_seq(Items::<false> { from, left }))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: Name,
        len: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: Name,
        fields: &[Name],
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: Name, _: &[Name], visitor: V) -> Read<V::Value> {
        visitor.visit_enum(self)
    }
}

/// Those of a list or a map, each of which `COSTS`, or of a tuple or a struct.
struct Items<'a, 'de, const COSTS: bool> {
    from: &'a mut Limited<'de>,
    left: usize,
}

impl<'de, const COSTS: bool> SeqAccess<'de> for Items<'_, 'de, COSTS> {
    type Error = postcard::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.next_value_seed(seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left).filter(|&left| left <= self.from.len)
    }
}

impl<'de, const COSTS: bool> MapAccess<'de> for Items<'_, 'de, COSTS> {
    type Error = postcard::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        self.next_element_seed(seed)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        if COSTS {
            let size = size_of::<S::Value>();
            self.from.spend(|budget| budget.spend(if size == 0 { EMPTY_ITEM } else { size }))?;
        }
        seed.deserialize(&mut *self.from)
    }

    fn size_hint(&self) -> Option<usize> {
        SeqAccess::size_hint(self)
    }
}

impl<'de> EnumAccess<'de> for &mut Limited<'de> {
    type Error = postcard::Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        let index = u32::deserialize(&mut self.postcard)?;
        Ok((seed.deserialize(index.into_deserializer())?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Limited<'de> {
    type Error = postcard::Error;

    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        self.nested(|inner| seed.deserialize(inner))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[Name], visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }
}
