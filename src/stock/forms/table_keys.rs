//! The keys of a table, a phase, a move and a deed. Only those that were given are written. Each
//! reader knows its key, so that an error can show the right form.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::{
    Deserializer, Serialize, Serializer,
    de::{DeserializeSeed, Error, MapAccess, Visitor},
    ser::{SerializeMap, SerializeStruct},
};

use super::SavedProgress;
use crate::{
    Rules,
    codec::{cbor::excerpt, expect},
    stock::{
        Deed, Move,
        table::{Phase, Source, find},
    },
};

/// Implements serde's traits for a struct of `settings!`.
macro_rules! keyed {
    ($name:ident { $($key:ident)* }) => {
        const _: () = {
            use serde::{Deserialize, Deserializer, Serialize, Serializer, de::MapAccess};

            use crate::{effects::StoredStack, stock::forms::{Entries, ReadKeys, Value, WriteKeys, fill, write_keys}};

            impl<R: crate::Rules<Effects: StoredStack>, D: Serialize> WriteKeys for $name<R, D> {
                fn count(&self) -> usize {
                    0 $(+ usize::from(self.$key.is_some()))*
                }

                fn write<S: Serializer>(&self, to: &mut Entries<S>) -> Result<(), S::Error> {
                    $(to.add(stringify!($key), self.$key.as_ref())?;)*
                    Ok(())
                }
            }

            impl<R: crate::Rules<Effects: StoredStack>, D: Serialize> Serialize for $name<R, D> {
                fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    write_keys(self, None, to)
                }
            }

            impl<'de, R: crate::Rules<Effects: StoredStack>, D: Deserialize<'de>> ReadKeys<'de> for $name<R, D> {
                const KEYS: &'static [&'static str] = &[$(stringify!($key)),*];
                const EMPTY: Self = Self::empty();

                fn read_value<A: MapAccess<'de>>(&mut self, key: &'static str, from: &mut A) -> Result<(), A::Error> {
                    match key {
                        $(stringify!($key) => fill(&mut self.$key, key, from),)*
                        _ => Ok(()),
                    }
                }
            }

            impl<'de, R: crate::Rules<Effects: StoredStack>, D: Deserialize<'de>> Deserialize<'de> for $name<R, D> {
                fn deserialize<F: Deserializer<'de>>(from: F) -> Result<Self, F::Error> {
                    Value::read("", from)
                }
            }
        };
    };
}
pub(crate) use keyed;

/// How a struct of `settings!` is named in formats and in errors.
pub(crate) trait Described {
    /// For formats that name their structs.
    const NAME: &'static str;
    /// What an error says was expected, with an example.
    const FORM: &'static str;
}

impl<R: Rules, D> Described for Source<R, D> {
    const NAME: &'static str = "MoveTable";
    const FORM: &'static str =
        r#"a move table, such as { moves = [{ name = "Slam", does = [{ strike = 12 }] }] }"#;
}

impl<R: Rules, D> Described for Phase<R, D> {
    const NAME: &'static str = "Phase";
    const FORM: &'static str = r#"a phase, such as { hp_below = "50%", moves = […] }"#;
}

impl<R: Rules, D> Described for Move<R, D> {
    const NAME: &'static str = "Move";
    const FORM: &'static str = r#"a move, such as { name = "Slam", does = [{ strike = 12 }] }"#;
}

impl<R: Rules, D> Described for Deed<R, D> {
    const NAME: &'static str = "Deed";
    const FORM: &'static str = "a deed, such as { strike = 12 } or { gain = { Shield = 20 } }";
}

pub(crate) trait WriteKeys: Described {
    fn count(&self) -> usize;
    fn write<S: Serializer>(&self, to: &mut Entries<S>) -> Result<(), S::Error>;
}

/// The keys that are being written. A compact format may write a struct's fields without their
/// names, and then none can be left out. So it gets a map.
pub(crate) enum Entries<S: Serializer> {
    Text(S::SerializeStruct),
    Compact(S::SerializeMap),
}

impl<S: Serializer> Entries<S> {
    pub fn add(
        &mut self,
        key: &'static str,
        value: Option<&impl Serialize>,
    ) -> Result<(), S::Error> {
        value.map_or(Ok(()), |value| match self {
            Self::Text(to) => to.serialize_field(key, value),
            Self::Compact(to) => to.serialize_entry(key, value),
        })
    }
}

pub(crate) fn write_keys<T: WriteKeys, S: Serializer>(
    keys: &T,
    progress: Option<SavedProgress>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let len = keys.count() + usize::from(progress.is_some());
    let mut to: Entries<S> = if to.is_human_readable() {
        Entries::Text(to.serialize_struct(T::NAME, len)?)
    } else {
        Entries::Compact(to.serialize_map(Some(len))?)
    };
    keys.write(&mut to)?;
    to.add("progress", progress.as_ref())?;
    match to {
        Entries::Text(to) => to.end(),
        Entries::Compact(to) => to.end(),
    }
}

pub(crate) trait ReadKeys<'de>: Described {
    const KEYS: &'static [&'static str];
    const EMPTY: Self;
    fn read_value<A: MapAccess<'de>>(
        &mut self,
        key: &'static str,
        from: &mut A,
    ) -> Result<(), A::Error>;
}

/// Reads the value of `key` into `slot`, which must be empty.
pub(crate) fn fill<'de, T: Value<'de>, A: MapAccess<'de>>(
    slot: &mut Option<T>,
    key: &'static str,
    from: &mut A,
) -> Result<(), A::Error> {
    let earlier = slot.replace(from.next_value_seed(Under(key, PhantomData))?);
    earlier.map_or(Ok(()), |_| Err(Error::duplicate_field(key)))
}

/// What can stand under a key.
pub(crate) trait Value<'de>: Sized {
    fn read<F: Deserializer<'de>>(key: &'static str, from: F) -> Result<Self, F::Error>;
}

/// Reads the `T` that is under this key.
pub(super) struct Under<T>(pub &'static str, pub PhantomData<T>);

impl<'de, T: Value<'de>> DeserializeSeed<'de> for Under<T> {
    type Value = T;

    fn deserialize<F: Deserializer<'de>>(self, from: F) -> Result<T, F::Error> {
        T::read(self.0, from)
    }
}

struct Keys<T>(&'static str, PhantomData<T>);

impl<'de, T: ReadKeys<'de>> Value<'de> for T {
    fn read<F: Deserializer<'de>>(key: &'static str, from: F) -> Result<T, F::Error> {
        if from.is_human_readable() {
            from.deserialize_struct(T::NAME, T::KEYS, Keys(key, PhantomData))
        } else {
            from.deserialize_map(Keys(key, PhantomData))
        }
    }
}

impl<'de, T: ReadKeys<'de>> Visitor<'de> for Keys<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        expect(self.0, "hold", T::FORM, f)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<T, A::Error> {
        let mut read = T::EMPTY;
        while let Some(key) = from.next_key_seed(KeyOf(T::NAME, T::KEYS))? {
            read.read_value(key, &mut from)?;
        }
        Ok(read)
    }
}

/// Reads one of the keys of the struct that has this name. A wrong key fails here, while the format
/// still knows its line.
struct KeyOf(&'static str, &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for KeyOf {
    type Value = &'static str;

    fn deserialize<F: Deserializer<'de>>(self, from: F) -> Result<Self::Value, F::Error> {
        if from.is_human_readable() {
            from.deserialize_identifier(self)
        } else {
            from.deserialize_str(self)
        }
    }
}

impl Visitor<'_> for KeyOf {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        let Self(owner, keys) = self;
        find(keys.iter().copied(), key).map(|at| keys[at]).ok_or_else(|| {
            let shown: Vec<&str> = keys.iter().copied().filter(|&key| key != "progress").collect();
            let hint = match (owner, key) {
                ("Move", "opening" | "sequence") => {
                    "It is the table's, so write it above the first move. "
                }
                (
                    "Move",
                    "strike" | "gain" | "give" | "lose" | "dispel" | "heal" | "summon" | "own",
                ) => "A deed goes in `does`, as in does = [{ strike = 12 }]. ",
                (
                    "Move",
                    "blows" | "tags" | "turns" | "rounds" | "lasts" | "count" | "max_adds",
                ) => "It goes inside a deed's braces, as in does = [{ strike = 4, blows = 2 }]. ",
                ("Deed", "target") => "It is the move's, so write it beside `does`. ",
                _ => "",
            };
            E::custom(format_args!(
                "unknown key `{}`. {hint}The keys here are `{}`",
                excerpt(key),
                shown.join("`, `")
            ))
        })
    }
}
