//! Readers for the keys of data files.
//!
//! Formats do not all say which key a bad value belongs to, so each reader knows its key.
//! Compact formats get no range check here: loading checks them, and can say more.

use core::{fmt, marker::PhantomData};

use serde::de::{Deserialize, Deserializer, Error, Unexpected, Visitor};
use serde::{Serialize, Serializer};

use crate::ratio::Ratio;

macro_rules! keys {
    ($($key:ident: $value:ty = $reader:expr;)*) => {$(
        pub(crate) fn $key<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$value, D::Error> {
            $reader(stringify!($key), deserializer)
        }
    )*};
}

keys! {
    max_hp: u32 = whole::<1, D>;
    atk: u32 = whole::<0, D>;
    def: u32 = whole::<0, D>;
    spd: u32 = whole::<0, D>;
    hp: Option<u32> = optional;
    every: u32 = whole::<1, D>;
    count: u32 = whole::<1, D>;
    turns: u32 = whole::<1, D>;
    max_adds: Option<u32> = optional;
    shield: Ratio = percentage;
    threshold: Ratio = percentage;
    multiplier: Ratio = percentage;
    ratio: Ratio = percentage;
}

fn whole<'de, const MIN: u32, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<u32, D::Error> {
    if from.is_human_readable() {
        from.deserialize_any(Whole { key, min: MIN })
    } else {
        u32::deserialize(from)
    }
}

fn optional<'de, D: Deserializer<'de>>(
    key: &'static str,
    from: D,
) -> Result<Option<u32>, D::Error> {
    from.deserialize_option(Optional(Whole { key, min: 0 }))
}

fn percentage<'de, D: Deserializer<'de>>(key: &'static str, from: D) -> Result<Ratio, D::Error> {
    if from.is_human_readable() {
        from.deserialize_any(Percentage(key))
    } else {
        u32::deserialize(from).map(Ratio::from_basis_points)
    }
}

struct Whole {
    key: &'static str,
    min: u32,
}

impl Visitor<'_> for Whole {
    type Value = u32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` to be a whole number from {} to {}", self.key, self.min, u32::MAX)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<u32, E> {
        let fitting = u32::try_from(value).ok().filter(|&value| value >= self.min);
        fitting.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(value), &self))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<u32, E> {
        match u64::try_from(value) {
            Ok(value) => self.visit_u64(value),
            Err(_) => Err(E::invalid_value(Unexpected::Signed(value), &self)),
        }
    }
}

struct Optional(Whole);

impl<'de> Visitor<'de> for Optional {
    type Value = Option<u32>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_none<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        whole::<0, D>(self.0.key, from).map(Some)
    }
}

struct Percentage(&'static str);

impl Visitor<'_> for Percentage {
    type Value = Ratio;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() {
            write!(f, "`{}` to be ", self.0)?;
        }
        f.write_str("a percentage in quotes, such as \"30%\" or \"12.5%\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Ratio, E> {
        let expected: &dyn serde::de::Expected = &self;
        text.parse().map_err(|cause| {
            E::custom(format_args!("cannot read {text:?}, as {cause}: expected {expected}"))
        })
    }
}

impl Serialize for Ratio {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            to.collect_str(self)
        } else {
            to.serialize_u32(self.basis_points())
        }
    }
}

impl<'de> Deserialize<'de> for Ratio {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        percentage("", from)
    }
}

/// What stands for a zero-sized value, because TOML has no unit.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Empty {}

/// Stores a value as it is, or as [`Empty`] if it is zero-sized.
pub(crate) mod maybe_unit {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Empty;

    pub fn serialize<T: Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        if size_of::<T>() == 0 { Empty {}.serialize(to) } else { value.serialize(to) }
    }

    pub fn deserialize<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        if size_of::<T>() == 0 {
            Empty::deserialize(from).map(|_| T::default())
        } else {
            T::deserialize(from)
        }
    }
}

/// Reads a list, and gives up at `MAX` items so that a small file cannot ask for much memory.
pub(crate) fn at_most<'de, const MAX: usize, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<alloc::vec::Vec<T>, D::Error> {
    struct List<const MAX: usize, T>(PhantomData<T>);

    impl<'de, const MAX: usize, T: Deserialize<'de>> Visitor<'de> for List<MAX, T> {
        type Value = alloc::vec::Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a list of at most {MAX} items")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(
            self,
            mut items: A,
        ) -> Result<Self::Value, A::Error> {
            let mut list = Self::Value::new();
            while let Some(item) = items.next_element()? {
                if list.len() == MAX {
                    return Err(A::Error::invalid_length(MAX + 1, &self));
                }
                list.push(item);
            }
            Ok(list)
        }
    }

    from.deserialize_seq(List::<MAX, T>(PhantomData))
}
