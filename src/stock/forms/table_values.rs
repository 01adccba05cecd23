//! What can stand under a table's keys.

use alloc::{string::String, vec, vec::Vec};
use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{
        Error, MapAccess, SeqAccess, Unexpected, Visitor,
        value::{MapAccessDeserializer, StrDeserializer},
    },
};

use super::{Value, table_keys::Under};
use crate::{
    AnyStatus, Lasts, Name, Ratio, Rules,
    codec::{self, cbor::whole_float, expect, mechanic::AsMechanic},
    effects::{StoredStack, read_lasts, read_single},
    stock::{
        Amount, NoDeed, Target,
        table::{NamedStatus, Own, find_renamed, is_like},
    },
};

/// A list, or in a text format its only item.
struct List<T>(&'static str, PhantomData<T>);

impl<'de, T: Value<'de>> Value<'de> for Vec<T> {
    fn read<F: Deserializer<'de>>(key: &'static str, from: F) -> Result<Self, F::Error> {
        let list = List(key, PhantomData);
        if from.is_human_readable() {
            from.deserialize_any(list)
        } else {
            from.deserialize_seq(list)
        }
    }
}

impl<'de, T: Value<'de>> Visitor<'de> for List<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{0}` to be a list, as in {0} = […]", self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(Under(self.0, PhantomData))? {
            list.push(item);
        }
        list.shrink_to_fit();
        Ok(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, item: A) -> Result<Vec<T>, A::Error> {
        Ok(vec![T::read(self.0, MapAccessDeserializer::new(item))?])
    }

    fn visit_str<E: Error>(self, item: &str) -> Result<Vec<T>, E> {
        Ok(vec![T::read(self.0, StrDeserializer::new(item))?])
    }
}

/// A value that is one word or number. Serde's `Unexpected` serves as the enum of what a file may
/// have there.
trait Plain: Sized {
    const FORM: &'static str;

    fn of(found: Unexpected<'_>) -> Option<Self>;

    /// A compact format has to be told what to read.
    fn ask<'de, F: Deserializer<'de>>(from: F, visitor: Word<Self>) -> Result<Self, F::Error> {
        from.deserialize_str(visitor)
    }
}

struct Word<T>(&'static str, PhantomData<T>);

macro_rules! words {
    ($($value:ty)*) => {$(
        impl<'de> Value<'de> for $value {
            fn read<F: Deserializer<'de>>(key: &'static str, from: F) -> Result<Self, F::Error> {
                let word = Word(key, PhantomData);
                if from.is_human_readable() { from.deserialize_any(word) } else { Self::ask(from, word) }
            }
        }
    )*};
}

words!(bool i64 Name Amount Target);

impl<T: Plain> Word<T> {
    fn take<E: Error>(self, found: Unexpected<'_>) -> Result<T, E> {
        T::of(found).ok_or_else(|| E::invalid_value(found, &self))
    }
}

impl<T: Plain> Visitor<'_> for Word<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            "opening" | "sequence" => {
                expect(self.0, "hold", r#"steps in quotes, such as "Bite" or "Bite or Claw""#, f)
            }
            key => expect(key, "be", T::FORM, f),
        }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        self.take(Unexpected::Bool(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<T, E> {
        self.take(Unexpected::Signed(value))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<T, E> {
        self.take(value.try_into().map_or(Unexpected::Unsigned(value), Unexpected::Signed))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        self.take(whole_float(value).map_or(Unexpected::Float(value), Unexpected::Signed))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.take(Unexpected::Str(text))
    }
}

impl Plain for bool {
    const FORM: &'static str = "true or false, with no quotes";

    fn of(found: Unexpected<'_>) -> Option<Self> {
        if let Unexpected::Bool(value) = found { Some(value) } else { None }
    }

    fn ask<'de, F: Deserializer<'de>>(from: F, visitor: Word<Self>) -> Result<Self, F::Error> {
        from.deserialize_bool(visitor)
    }
}

/// Its range is checked as a battle is set up, when the error can name the boss and the move.
impl Plain for i64 {
    const FORM: &'static str = "a whole number, such as 2";

    fn of(found: Unexpected<'_>) -> Option<Self> {
        match found {
            Unexpected::Signed(value) => Some(value),
            Unexpected::Str(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    fn ask<'de, F: Deserializer<'de>>(from: F, visitor: Word<Self>) -> Result<Self, F::Error> {
        from.deserialize_i64(visitor)
    }
}

impl Plain for Name {
    const FORM: &'static str = "text in quotes";

    fn of(found: Unexpected<'_>) -> Option<Self> {
        if let Unexpected::Str(text) = found { Some(String::from(text).into()) } else { None }
    }
}

impl Plain for Amount {
    const FORM: &'static str =
        r#"a whole number from 0, such as 12, or a share in quotes, such as "150%""#;

    fn of(found: Unexpected<'_>) -> Option<Self> {
        match found {
            Unexpected::Signed(value) => value.try_into().ok().map(Self::Fixed),
            Unexpected::Str(text) => {
                text.parse().map(Self::Fixed).or(text.parse().map(Self::Share)).ok()
            }
            _ => None,
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Fixed(amount) if to.is_human_readable() => to.serialize_u32(amount),
            Self::Fixed(amount) => to.collect_str(&amount),
            Self::Share(share) => to.collect_str(&share),
        }
    }
}

/// In the order of the variants.
const TARGETS: [(&str, Target); 6] = [
    ("default", Target::Default),
    ("random", Target::Random),
    ("weakest", Target::Weakest),
    ("all opponents", Target::AllOpponents),
    ("itself", Target::Itself),
    ("weakest ally", Target::WeakestAlly),
];

impl Plain for Target {
    const FORM: &'static str =
        r#""default", "random", "weakest", "all opponents", "itself" or "weakest ally""#;

    fn of(found: Unexpected<'_>) -> Option<Self> {
        let Unexpected::Str(text) = found else { return None };
        TARGETS.iter().find(|(word, _)| is_like(word, text)).map(|&(_, target)| target)
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(TARGETS[*self as usize].0)
    }
}

macro_rules! deserialize {
    ($($value:ty)*) => {$(
        impl<'de> Deserialize<'de> for $value {
            fn deserialize<F: Deserializer<'de>>(from: F) -> Result<Self, F::Error> {
                Value::read("", from)
            }
        }
    )*};
}

deserialize!(Amount Target);

impl<'de> Value<'de> for Ratio {
    fn read<F: Deserializer<'de>>(key: &'static str, from: F) -> Result<Self, F::Error> {
        codec::percentage(key, from)
    }
}

impl<'de> Value<'de> for Lasts {
    fn read<F: Deserializer<'de>>(_: &'static str, from: F) -> Result<Self, F::Error> {
        read_lasts(from)
    }
}

impl<'de, R: Rules<Effects: StoredStack>> Value<'de> for NamedStatus<R> {
    fn read<F: Deserializer<'de>>(key: &'static str, from: F) -> Result<Self, F::Error> {
        let place = |name: &str| find_renamed::<R>(AnyStatus::<R>::NAMES.iter().copied(), name);
        let (name, stack) = read_single(key, place, from)?;
        Ok(Self { name: name.into(), status: stack.map(|stack| AnyStatus { stack }) })
    }
}

impl<R: Rules<Effects: StoredStack>> Serialize for NamedStatus<R> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.status {
            Some(status) => status.serialize(to),
            None => to.collect_map([(&self.name, codec::Empty {})]),
        }
    }
}

impl<'de, D: Deserialize<'de>> Value<'de> for Own<D> {
    fn read<F: Deserializer<'de>>(_: &'static str, from: F) -> Result<Self, F::Error> {
        codec::mechanic::deserialize(from).map(Self)
    }
}

impl<D: Serialize> Serialize for Own<D> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        AsMechanic(&self.0).serialize(to)
    }
}

impl Serialize for NoDeed {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        match *self {}
    }
}

impl<'de> Deserialize<'de> for NoDeed {
    fn deserialize<F: Deserializer<'de>>(_: F) -> Result<Self, F::Error> {
        Err(Error::custom("`own` is for a game's own deeds, and this game has none"))
    }
}
