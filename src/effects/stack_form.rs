//! Stacks in serde: a map from each held status's name, so that a game may reorder its types.

use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess},
    ser::SerializeMap,
};
use smallvec::SmallVec;

use super::{
    AbsorbSlot, Cell, Effects, Lasts, Layout, MultiplySlot, PassiveSlot, Polarity, ReflectSlot,
    Slot, Stack, Status, StatusInfo, StatusName, bits, duration::Timer, for_tuples,
};
use crate::codec::{
    self, MaybeUnit,
    cbor::{Renames, excerpt},
    maybe_unit,
};

#[derive(Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    bound = "X::State: Serialize + DeserializeOwned",
    expecting = "each of `statuses` to be a table, such as { state = 20, lasts = { Turns = 2 } }"
)]
struct Held<X: Status> {
    /// `None` if a file leaves it out.
    #[serde(default, serialize_with = "write_state", deserialize_with = "read_state::<X, _>")]
    state: Option<X::State>,
    #[serde(default, deserialize_with = "read_lasts")]
    lasts: Lasts,
    /// Whether the turn in progress counts toward `lasts`.
    #[serde(default)]
    begun: bool,
}

fn write_state<State: Serialize + Copy + Default, W: Serializer>(
    state: &Option<State>,
    to: W,
) -> Result<W::Ok, W::Error> {
    MaybeUnit(&state.unwrap_or_default()).serialize(to)
}

fn read_state<'de, X: Status<State: Deserialize<'de>>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<X::State>, D::Error> {
    maybe_unit(format_args!("the status `{}`", X::NAME), "state", from).map(Some)
}

/// Reads a duration. In a text format it replaces any error with a list of the right forms, since
/// no format's own message shows one.
pub(crate) fn read_lasts<'de, D: Deserializer<'de>>(from: D) -> Result<Lasts, D::Error> {
    const FORMS: &str = r#"`lasts` must be "Forever", "UntilNextTurn", "UntilRoundEnd" or a table such as { Turns = 2 } or { Rounds = 2 } (in RON: Forever, UntilNextTurn, UntilRoundEnd, Turns(2) or Rounds(2))"#;
    let typed = from.is_human_readable();
    Lasts::deserialize(from).map_err(|error| if typed { de::Error::custom(FORMS) } else { error })
}

/// A state that a file may leave out: a zero-sized one, or `None`, which TOML cannot write.
pub(super) fn implied_state<State: DeserializeOwned + Default>() -> Option<State> {
    if size_of::<State>() == 0 {
        return Some(State::default());
    }
    State::deserialize(de::value::UnitDeserializer::<de::value::Error>::new()).ok()
}

/// A slot whose states all serialise. `index` counts from the slot's first status.
#[diagnostic::on_unimplemented(
    message = "the statuses `{Self}` cannot be saved",
    note = "the `State` of each must implement `Serialize` and `Deserialize`"
)]
pub trait Stored: Slot {
    fn write<M: SerializeMap>(cells: &Self::Cells, index: u32, map: &mut M)
    -> Result<(), M::Error>;
    fn visit<V: VisitStored>(
        cells: &mut Self::Cells,
        index: u32,
        visitor: V,
    ) -> Result<(), V::Error>;
}

/// Visits one status, whose state serialises.
pub trait VisitStored {
    type Error;

    fn visit<X: Status<State: Serialize + DeserializeOwned>>(
        self,
        cell: &mut Cell<X::State>,
    ) -> Result<(), Self::Error>;
}

/// A stack whose states all serialise.
pub trait StoredStack: Stack<Slots: Stored> {}

impl<T: Stack<Slots: Stored>> StoredStack for T {}

impl<X: Status<State: Serialize + DeserializeOwned>> Stored for X {
    fn write<M: SerializeMap>(cell: &Self::Cells, _: u32, map: &mut M) -> Result<(), M::Error> {
        let held = Held::<X> {
            state: Some(cell.state),
            lasts: cell.timer.lasts(),
            begun: cell.timer.has_begun(),
        };
        map.serialize_entry(X::NAME, &held)
    }

    fn visit<V: VisitStored>(cell: &mut Self::Cells, _: u32, visitor: V) -> Result<(), V::Error> {
        visitor.visit::<X>(cell)
    }
}

/// Reads a map's next value as a [`Held`].
struct ReadHeld<'a, 'de, M>(&'a mut M, PhantomData<&'de ()>);

impl<'de, M: MapAccess<'de>> VisitStored for ReadHeld<'_, 'de, M> {
    type Error = M::Error;

    fn visit<X: Status<State: Serialize + DeserializeOwned>>(
        self,
        cell: &mut Cell<X::State>,
    ) -> Result<(), M::Error> {
        let refuse = |fault| de::Error::custom(format_args!("the status `{}` {fault}", X::NAME));
        let Held::<X> { state, lasts, begun } = self.0.next_value()?;
        let state = state
            .or_else(implied_state)
            .ok_or_else(|| refuse("needs a `state`, as in { state = … }"))?;
        let mut timer = Timer::new(lasts)
            .ok_or_else(|| refuse("needs `lasts` to be at least 1 turn or round"))?;
        if X::is_spent(state) {
            return Err(refuse("needs a `state` that is not spent"));
        }
        if begun {
            timer.start_turn();
        }
        *cell = Cell { state, timer };
        Ok(())
    }
}

macro_rules! tuple_stored {
    ($($member:ident $index:tt)*) => {
        #[allow(unused)]
        impl<$($member: Stored),*> Stored for ($($member,)*) {
            fn write<W: SerializeMap>(cells: &Self::Cells, mut index: u32, map: &mut W) -> Result<(), W::Error> {
                $(match index.checked_sub($member::LEN) {
                    Some(rest) => index = rest,
                    None => return $member::write(&cells.$index, index, map),
                })*
                Ok(())
            }

            fn visit<W: VisitStored>(cells: &mut Self::Cells, mut index: u32, visitor: W) -> Result<(), W::Error> {
                $(match index.checked_sub($member::LEN) {
                    Some(rest) => index = rest,
                    None => return $member::visit(&mut cells.$index, index, visitor),
                })*
                Ok(())
            }
        }
    };
}

tuple_stored!();
for_tuples!(tuple_stored);

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Serialize
    for Effects<S, R, E, P>
where
    S: Stored,
    R: Stored,
    E: Stored,
    P: Stored,
{
    #[inline]
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        if self.held() == 0 { to.serialize_map(Some(0))?.end() } else { write(self, to) }
    }
}

fn write<T: Stack<Slots: Stored>, W: Serializer>(stack: &T, to: W) -> Result<W::Ok, W::Error> {
    // Sorted by name, so that a checksum does not depend on the order of the type. Few bearers hold
    // more than eight, so this seldom allocates.
    let mut held: SmallVec<[u32; 8]> = bits(stack.held()).map(u64::trailing_zeros).collect();
    held.sort_unstable_by_key(|&index| T::TABLE.names[index as usize]);
    let mut map = to.serialize_map(Some(held.len()))?;
    for index in held {
        T::Slots::write(stack.cells(), index, &mut map)?;
    }
    map.end()
}

impl<'de, S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Deserialize<'de>
    for Effects<S, R, E, P>
where
    S: Stored,
    R: Stored,
    E: Stored,
    P: Stored,
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read_stack(Renames::default(), from)
    }
}

pub(crate) fn read_stack<'de, T: Stack<Slots: Stored>, D: Deserializer<'de>>(
    renames: Renames,
    from: D,
) -> Result<T, D::Error> {
    from.deserialize_map(ByName(renames, PhantomData))
}

struct ByName<T>(Renames, PhantomData<T>);

impl<'de, T: Stack<Slots: Stored>> de::Visitor<'de> for ByName<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of statuses by name")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<T, M::Error> {
        let mut stack = T::default();
        let (held, cells) = stack.parts();
        while let Some(index) = map.next_key_seed(Position(self.0, PhantomData::<T>))? {
            let Some(index) = index else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let name = T::TABLE.names[index];
            if *held & 1 << index != 0 {
                return Err(de::Error::custom(format_args!("the status `{name}` is listed twice")));
            }
            T::Slots::visit(cells, index as u32, ReadHeld(&mut map, PhantomData))?;
            *held |= 1 << index;
        }
        Ok(stack)
    }
}

/// The place in the stack `T` of the status that has, or once had, this name.
pub(crate) fn status_named<T: Stack>(name: &str, renames: Renames) -> Option<usize> {
    renames.since(name).find_map(|name| T::TABLE.position(name))
}

/// Reads a status's name as its place in the stack `T`, or `None` if it is retired.
struct Position<T>(Renames, PhantomData<T>);

impl<'de, T: Stack> DeserializeSeed<'de> for Position<T> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_str(self)
    }
}

impl<T: Stack> de::Visitor<'_> for Position<T> {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a status")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let place = status_named::<T>(name, self.0);
        if place.is_some() || self.0.is_retired(name) {
            return Ok(place);
        }
        let (name, known) = (excerpt(name), T::TABLE.names());
        Err(E::custom(format_args!("unknown status `{name}`, expected one of {known:?}")))
    }
}

/// A stack, with what its game has declared of names.
pub trait HasRenames {
    type Stack: Stack;
    const RENAMES: Renames;
}

/// Reads the name of a status. The `&'static str` that it returns is the one in the stack's table.
pub(crate) fn read_name<'de, T: HasRenames, D: Deserializer<'de>>(
    from: D,
) -> Result<&'static str, D::Error> {
    let renames = Renames { retired: &[], ..T::RENAMES };
    let index = Position(renames, PhantomData::<T::Stack>).deserialize(from)?;
    Ok(index.map_or("", |index| T::Stack::TABLE.names[index]))
}

pub(crate) fn read_info<'de, T: HasRenames, D: Deserializer<'de>>(
    from: D,
) -> Result<StatusInfo, D::Error> {
    #[derive(Deserialize)]
    #[serde(bound = "", rename = "StatusInfo")]
    struct Form<T: HasRenames> {
        #[serde(deserialize_with = "read_name::<T, _>")]
        name: StatusName,
        #[serde(deserialize_with = "codec::number")]
        strength: i64,
        lasts: Lasts,
        polarity: Polarity,
        #[serde(skip)]
        stack: PhantomData<T>,
    }

    let Form::<T> { name, strength, lasts, polarity, .. } = Form::deserialize(from)?;
    Ok(StatusInfo { name, strength, lasts, polarity })
}
