//! Reading postcard, the encoding of format 1, within limits.
//!
//! Postcard's own deserialiser has no limit on depth or work, so it reads only the scalars here.

use postcard::de_flavors::Slice;
use serde::{
    Deserialize,
    de::{
        DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
        SeqAccess, VariantAccess, Visitor,
    },
};

use super::{
    Ident,
    cbor::{ALLOCATION, Budget, Cause, Fault},
};
use crate::limits::MAX_NESTING;

/// As deep as this format was ever written.
const MAX_DEPTH: usize = 4 * MAX_NESTING;
/// What the budget charges for a zero-sized item. Such an item may take no bytes either, so a list
/// that claims 2^64 of them would otherwise be read for ever.
const EMPTY_ITEM: usize = 16;

/// Reads a `T` that takes all of `bytes`. The error has the limit that stopped it, if one did.
pub(crate) fn read_postcard<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Option<Fault>> {
    let postcard = postcard::Deserializer::from_bytes(bytes);
    let mut from =
        LimitedReader { postcard, len: bytes.len(), depth: 0, budget: Budget::FULL, limit: None };
    match (T::deserialize(&mut from), from.limit) {
        (Ok(contents), _) if from.postcard.finalize() == Ok(&[]) => Ok(contents),
        (_, limit) => Err(limit),
    }
}

type Read<T> = postcard::Result<T>;

struct LimitedReader<'de> {
    postcard: postcard::Deserializer<'de, Slice<'de>>,
    /// The length of the input. A list that claims more items than this gets no size hint.
    len: usize,
    depth: usize,
    budget: Budget,
    /// The limit that stopped the reading, which postcard's error cannot hold.
    limit: Option<Fault>,
}

impl<'de> LimitedReader<'de> {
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

impl<'de> Deserializer<'de> for &mut LimitedReader<'de> {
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

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: Ident, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Ident,
        visitor: V,
    ) -> Read<V::Value> {
        // The writer did not count the library's own marker newtypes as a level.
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
        _: Ident,
        len: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: Ident,
        fields: &[Ident],
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Ident,
        _: &[Ident],
        visitor: V,
    ) -> Read<V::Value> {
        visitor.visit_enum(self)
    }
}

/// The items of a list, a map, a tuple or a struct. With `COSTS` each is charged to the budget, as
/// those of a list or a map are.
struct Items<'a, 'de, const COSTS: bool> {
    from: &'a mut LimitedReader<'de>,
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

impl<'de> EnumAccess<'de> for &mut LimitedReader<'de> {
    type Error = postcard::Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Read<(S::Value, Self)> {
        let index = u32::deserialize(&mut self.postcard)?;
        Ok((seed.deserialize(index.into_deserializer())?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut LimitedReader<'de> {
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

    fn struct_variant<V: Visitor<'de>>(self, fields: &[Ident], visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }
}
