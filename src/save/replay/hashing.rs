//! The hashes in a replay's checks: one of the library's state, and one of each [`Part`] that is the
//! game's.
//!
//! A checksum changes with any patch. These go by what a value means: a number by its value, a variant
//! by its name, a map in any order. Stored replays hold them, so they must never change.
//!
//! Nearly all of it is forced inline, which turns each name into a constant.

use postcard::Error;
use serde::ser::{self, Serialize, Serializer};

use super::check::{PARTS, Part, PathHash, Shapes};
use crate::codec::{
    Ident,
    cbor::{
        NOTHING,
        type_name::{is_field, is_set},
        whole_float,
    },
    compounds,
};

/// Hashes a battle's contents, and notes the shapes of the game's values in them.
#[inline]
pub(super) fn hash_battle(
    contents: &impl Serialize,
    shapes: &mut Shapes,
    renamed: &[(Ident, &str)],
) -> Result<(u64, [u64; PARTS]), Error> {
    let mut state = State { hash: SEED, parts: [0; PARTS], is_nothing: false, shapes, renamed };
    // Within the library's own values only a status's name extends the path. So a status's state
    // finds its path ready, and the other parts start their own.
    contents
        .serialize(Hashing::<false> { state: &mut state, place: PathHash::of(Part::States) })?;
    Ok((finish(state.hash), state.parts))
}

/// Whose value is under a field or a variant of the library's own types.
enum Owner {
    Library,
    Game(Part),
    /// What play never changes, or what a patch may change with no effect on it: names, and places in
    /// tuples.
    Unchecked,
}

#[inline(always)]
fn owner_of(key: Ident) -> Owner {
    match key {
        "state" => Owner::Game(Part::States),
        "controller" | "telegraph" | "question" | "Skill" => Owner::Game(Part::Controllers),
        "data" => Owner::Game(Part::Data),
        "shared" => Owner::Game(Part::Shared),
        "format" | "recipes" | "name" | "schedule" | "mechanic" | "fired" => Owner::Unchecked,
        _ => Owner::Library,
    }
}

/// The first bits of the fraction of pi. Any number with mixed bits would have done.
const SEED: u64 = 0x243f_6a88_85a3_08d3;

/// Stand-ins for a name's hash, for the kinds of value that have no name.
const NONE: u64 = mix(SEED, 1);
const LIST: u64 = mix(SEED, 2);
const SET: u64 = mix(SEED, 3);
const MAP: u64 = mix(SEED, 4);
const TUPLE: u64 = mix(SEED, 5);
const STRUCT: u64 = mix(SEED, 6);

/// Adds a word to a hash. The factor is 2^64 over the golden ratio, which spreads its bits upward,
/// and the rotation brings high bits back down.
#[inline(always)]
const fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Spreads a hash's last word over all its bits, so that hashes can be added up.
#[inline(always)]
fn finish(hash: u64) -> u64 {
    mix(hash >> 6, hash)
}

/// For a name in the code, this comes to a constant.
#[inline(always)]
fn hash(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let last = rest.iter().fold(bytes.len() as u64, |word, &byte| word << 8 | u64::from(byte));
    words.iter().fold(mix(SEED, last), |hash, &word| mix(hash, u64::from_le_bytes(word)))
}

/// The hash of a variant's name. It is what `serialize_str` makes of a fresh hash, so a variant
/// that serde writes as text comes to the same.
#[inline(always)]
fn hash_variant(name: &str) -> u64 {
    mix(SEED, hash(name.as_bytes()))
}

/// The shapes that a variant of this name may have been noted with.
pub(super) fn variant_shapes(name: &str) -> [u64; 5] {
    [0, NONE, LIST, TUPLE, STRUCT].map(|kind| hash_variant(name) ^ kind)
}

/// A type's name after its last `::`.
#[inline(always)]
fn hash_type<T: ?Sized>() -> u64 {
    let name = core::any::type_name::<T>().as_bytes();
    hash(name.rsplit(|&byte| byte == b':').next().unwrap_or(name))
}

type Done = Result<(), Error>;

struct State<'a> {
    hash: u64,
    parts: [u64; PARTS],
    /// Whether the game's value that is being hashed is zero-sized.
    is_nothing: bool,
    shapes: &'a mut Shapes,
    renamed: &'a [(Ident, &'a str)],
}

/// The serialiser, at one value. `GAME` says whether that is the game's or the library's, and only
/// the game's have their shapes noted.
struct Hashing<'s, 'a, const GAME: bool> {
    state: &'s mut State<'a>,
    place: PathHash,
}

impl<'s, 'a, const GAME: bool> Hashing<'s, 'a, GAME> {
    #[inline(always)]
    fn put(&mut self, word: u64) -> Done {
        self.state.hash = mix(self.state.hash, word);
        Ok(())
    }

    #[inline(always)]
    fn note(&mut self, shape: u64) {
        if GAME {
            self.state.shapes.note(self.place, shape);
        }
    }

    #[inline(always)]
    fn within(&mut self, segment: u64) -> Hashing<'_, 'a, GAME> {
        Hashing {
            state: self.state,
            place: if GAME { self.place.within(segment) } else { self.place },
        }
    }

    /// Hashes the value of a field or a variant.
    #[inline(always)]
    fn named(&mut self, key: Ident, value: &(impl Serialize + ?Sized)) -> Done {
        let part = match if GAME { Owner::Library } else { owner_of(key) } {
            Owner::Library => return value.serialize(self.within(hash(key.as_bytes()))),
            Owner::Game(part) => part,
            Owner::Unchecked => return Ok(()),
        };
        let place = match part {
            Part::States => self.place,
            _ => PathHash::of(part).within(hash(key.as_bytes())),
        };
        let outer = self.state.hash;
        self.state.is_nothing = false;
        value.serialize(Hashing::<true> { state: self.state, place: place.within(STRUCT) })?;
        let state = &mut *self.state;
        state.shapes.note(place, if state.is_nothing { NONE } else { STRUCT });
        state.parts[part as usize] = state.parts[part as usize].wrapping_add(finish(state.hash));
        state.hash = outer;
        Ok(())
    }

    /// Begins a variant. Its name is noted as the shape at its index, so that a renamed variant
    /// shows as a patch.
    #[inline(always)]
    fn variant(mut self, index: u32, name: Ident, kind: u64) -> Result<Self, Error> {
        let (name, index) = (hash_variant(name), mix(SEED, index.into()));
        self.within(index).note(name ^ kind);
        self.put(name)?;
        Ok(Self { place: self.within(name).place, ..self })
    }

    #[inline(always)]
    fn open(self, shape: u64) -> Result<Compound<'s, 'a, GAME>, Error> {
        Ok(Compound { outer: self.state.hash, sum: 0, segment: 0, shape, to: self })
    }

    #[inline(always)]
    fn wide(mut self, value: u128) -> Done {
        if u64::try_from(value).is_err() && i64::try_from(value as i128).is_err() {
            self.put((value >> 64) as u64)?;
        }
        self.put(value as u64)
    }
}

macro_rules! integers {
    ($($method:ident $kind:ty,)*) => {$(
        #[inline(always)]
        fn $method(mut self, value: $kind) -> Done {
            self.put(value as u64)
        }
    )*};
}

impl<'s, 'a, const GAME: bool> Serializer for Hashing<'s, 'a, GAME> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'s, 'a, GAME>;
    type SerializeTuple = Compound<'s, 'a, GAME>;
    type SerializeTupleStruct = Compound<'s, 'a, GAME>;
    type SerializeTupleVariant = Compound<'s, 'a, GAME>;
    type SerializeMap = Compound<'s, 'a, GAME>;
    type SerializeStruct = Compound<'s, 'a, GAME>;
    type SerializeStructVariant = Compound<'s, 'a, GAME>;

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }

    integers! {
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_bool bool,
    }

    fn serialize_u128(self, value: u128) -> Done {
        self.wide(value)
    }

    fn serialize_i128(self, value: i128) -> Done {
        self.wide(value as u128)
    }

    fn serialize_f32(self, value: f32) -> Done {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(mut self, value: f64) -> Done {
        // The bits of a NaN differ between processors.
        let bits = if value.is_nan() { u64::MAX >> 1 } else { value.to_bits() };
        self.put(whole_float(value).map_or(bits, |whole| whole as u64))
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    /// The library's only text that is checked is a status's name.
    #[inline(always)]
    fn serialize_str(mut self, text: &str) -> Done {
        let renamed = if GAME { &[] } else { self.state.renamed };
        match renamed.iter().find(|(now, _)| *now == text) {
            Some((_, then)) => self.serialize_bytes(then.as_bytes()),
            None => self.put(hash(text.as_bytes())),
        }
    }

    fn serialize_bytes(mut self, bytes: &[u8]) -> Done {
        self.put(hash(bytes))
    }

    #[inline(always)]
    fn serialize_none(mut self) -> Done {
        self.put(NONE)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_unit(mut self) -> Done {
        self.note(STRUCT);
        Ok(())
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: Ident) -> Done {
        self.serialize_unit()
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Ident, value: &T) -> Done {
        if name == NOTHING {
            self.state.is_nothing = true;
            return Ok(());
        }
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: Ident, index: u32, variant: Ident) -> Done {
        self.variant(index, variant, NONE).map(drop)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Ident,
        index: u32,
        variant: Ident,
        value: &T,
    ) -> Done {
        self.variant(index, variant, LIST)?.named(variant, value)
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: Ident,
        index: u32,
        variant: Ident,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant, Error> {
        self.variant(index, variant, TUPLE)?.open(TUPLE)
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: Ident,
        index: u32,
        variant: Ident,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, Error> {
        self.variant(index, variant, STRUCT)?.open(STRUCT)
    }

    #[inline(always)]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self::SerializeSeq, Error> {
        self.open(LIST)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Self::SerializeTuple, Error> {
        self.open(TUPLE)
    }

    #[inline(always)]
    fn serialize_tuple_struct(
        self,
        _: Ident,
        _: usize,
    ) -> Result<Self::SerializeTupleStruct, Error> {
        self.open(TUPLE)
    }

    #[inline(always)]
    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap, Error> {
        self.open(MAP)
    }

    #[inline(always)]
    fn serialize_struct(self, _: Ident, _: usize) -> Result<Self::SerializeStruct, Error> {
        self.open(STRUCT)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        let mut list = self.open(if is_set::<I>() { SET } else { LIST })?;
        for item in items {
            ser::SerializeSeq::serialize_element(&mut list, &item)?;
            if is_set::<I>() {
                list.add_entry();
            }
        }
        ser::SerializeSeq::end(list)
    }
}

/// A list, a map, a tuple or a struct that is being hashed.
struct Compound<'s, 'a, const GAME: bool> {
    to: Hashing<'s, 'a, GAME>,
    shape: u64,
    /// The hash before it, from which each entry of a map or a set starts, and the sum of those.
    outer: u64,
    sum: u64,
    /// In a map, the segment of path that leads to the next value. In a list, the number of items
    /// so far.
    segment: u64,
}

impl<const GAME: bool> Compound<'_, '_, GAME> {
    #[inline(always)]
    fn add_entry(&mut self) {
        self.sum = self.sum.wrapping_add(finish(self.to.state.hash));
        self.to.state.hash = self.outer;
    }

    #[inline(always)]
    fn member<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.shape = mix(self.shape, hash_type::<T>());
        value.serialize(self.to.within(self.shape))
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, key: Ident, value: &T) -> Done {
        self.shape = mix(self.shape, hash(key.as_bytes()));
        if GAME && is_field::<T>() { self.tag(value) } else { self.to.named(key, value) }
    }

    fn skip(&mut self, key: Ident) -> Done {
        self.field(key, &None::<()>)
    }

    /// Hashes the variant of an enum with `tag`, which serde writes as a first field of type `str`. Each
    /// variant has a place of its own, so that another variant is not taken for a patch.
    #[inline(always)]
    fn tag(&mut self, variant: &(impl Serialize + ?Sized)) -> Done {
        let before = core::mem::replace(&mut self.to.state.hash, SEED);
        variant.serialize(self.to.within(NONE))?;
        let name = core::mem::replace(&mut self.to.state.hash, before);
        self.to.place = self.to.place.within(name);
        self.to.within(NONE).note(name);
        self.to.put(name)
    }

    #[inline(always)]
    fn close(mut self) -> Done {
        self.to.note(self.shape);
        Ok(())
    }
}

impl<const GAME: bool> ser::SerializeSeq for Compound<'_, '_, GAME> {
    type Ok = ();
    type Error = Error;

    /// The items are counted, since one may add nothing to the hash.
    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Done {
        self.segment += 1;
        item.serialize(self.to.within(LIST))
    }

    #[inline(always)]
    fn end(mut self) -> Done {
        self.to.put(self.sum ^ self.segment ^ LIST)?;
        self.close()
    }
}

impl<const GAME: bool> ser::SerializeMap for Compound<'_, '_, GAME> {
    type Ok = ();
    type Error = Error;

    /// A key that is a field, a controller's variant or a status leads to a place of its own.
    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.to.state.hash = SEED;
        key.serialize(self.to.within(SET))?;
        let key = self.to.state.hash;
        self.to.state.hash = mix(self.outer, key);
        self.segment = if is_field::<T>() { key } else { MAP };
        if is_field::<T>() {
            self.shape = self.shape.wrapping_add(key);
        }
        Ok(())
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        let place = self.to.place.within(self.segment);
        value.serialize(Hashing::<GAME> { state: self.to.state, place })?;
        self.add_entry();
        Ok(())
    }

    #[inline(always)]
    fn end(mut self) -> Done {
        self.to.put(self.sum)?;
        self.close()
    }
}

compounds! {
    impl[const GAME: bool]
    tuples: Compound<'_, '_, GAME>, structs: Compound<'_, '_, GAME>, error: Error
}
