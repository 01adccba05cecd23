//! One status in serde, as a designer writes it: `{ Poison = 3 }`, or `"Stun"` if that says all.

use alloc::string::String;
use core::{fmt, marker::PhantomData};

use serde::{
    Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess},
    ser::SerializeMap,
};

use super::{
    Cell, Status, Stored, StoredStack,
    stack_form::{VisitStored, implied_state},
};
use crate::codec::{Empty, read_leniently};

/// `stack` holds one status.
pub(crate) fn write_single<T: StoredStack, W: Serializer>(
    mut stack: T,
    to: W,
) -> Result<W::Ok, W::Error> {
    let index = stack.held().trailing_zeros();
    if to.is_human_readable() && holding(index, SetImpliedState) == Ok(stack) {
        return to.serialize_str(T::TABLE.names[index as usize]);
    }
    let mut map = to.serialize_map(Some(1))?;
    T::Slots::visit(stack.parts().1, index, WriteState(&mut map))?;
    map.end()
}

/// Reads the name under `key`, and a stack that holds that status. There is none if `place` does not know the
/// name, or if the state is missing or spent.
pub(crate) fn read_single<'de, T: StoredStack, D: Deserializer<'de>>(
    key: &'static str,
    place: impl Fn(&str) -> Option<usize>,
    from: D,
) -> Result<(String, Option<T>), D::Error> {
    let single = Single { key, place, stack: PhantomData };
    if from.is_human_readable() {
        from.deserialize_any(single)
    } else {
        from.deserialize_map(single)
    }
}

struct Single<T, F> {
    key: &'static str,
    place: F,
    stack: PhantomData<T>,
}

impl<'de, T: StoredStack, F: Fn(&str) -> Option<usize>> de::Visitor<'de> for Single<T, F> {
    type Value = (String, Option<T>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{0}` to be one status, as in {0} = {{ Poison = 3 }} or {0} = \"Stun\"",
            self.key
        )
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok((
            name.into(),
            (self.place)(name).and_then(|index| holding(index as u32, SetImpliedState).ok()),
        ))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let name: String = map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let stack = match (self.place)(&name)
            .map(|index| holding(index as u32, ReadState(&mut map, PhantomData)))
        {
            Some(Ok(stack)) => Some(stack),
            Some(Err(Some(error))) => return Err(error),
            Some(Err(None)) => None,
            None => map.next_value::<IgnoredAny>().map(|_| None)?,
        };
        match map.next_key::<String>()? {
            None => Ok((name, stack)),
            Some(_) => Err(de::Error::custom(format_args!(
                "`{0}` takes one status and nothing else, as in {{ {0} = {{ Poison = 3 }}, turns = 2 }}",
                self.key
            ))),
        }
    }
}

/// A stack with only the status at `index`, whose state `fill` sets.
fn holding<T: StoredStack, V: VisitStored>(index: u32, fill: V) -> Result<T, V::Error> {
    let mut stack = T::default();
    let (held, cells) = stack.parts();
    *held = 1 << index;
    T::Slots::visit(cells, index, fill).map(|()| stack)
}

/// Sets the state that a bare name stands for, if there is one.
struct SetImpliedState;

impl VisitStored for SetImpliedState {
    type Error = ();

    fn visit<X: Status<State: Serialize + DeserializeOwned>>(
        self,
        cell: &mut Cell<X::State>,
    ) -> Result<(), ()> {
        cell.state = implied_state().filter(|&state| !X::is_spent(state)).ok_or(())?;
        Ok(())
    }
}

struct ReadState<'a, 'de, M>(&'a mut M, PhantomData<&'de ()>);

impl<'de, M: MapAccess<'de>> VisitStored for ReadState<'_, 'de, M> {
    /// `None` if the state is spent.
    type Error = Option<M::Error>;

    fn visit<X: Status<State: Serialize + DeserializeOwned>>(
        self,
        cell: &mut Cell<X::State>,
    ) -> Result<(), Self::Error> {
        cell.state = self.0.next_value_seed(State::<X>(PhantomData))?;
        if X::is_spent(cell.state) { Err(None) } else { Ok(()) }
    }
}

struct State<X>(PhantomData<X>);

impl<'de, X: Status<State: DeserializeOwned>> DeserializeSeed<'de> for State<X> {
    type Value = X::State;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<X::State, D::Error> {
        if size_of::<X::State>() > 0 {
            return read_leniently(X::NAME, from);
        }
        let needless = |_| {
            de::Error::custom(format_args!(
                "`{0}` has no strength: write only \"{0}\", with `turns` beside it",
                X::NAME
            ))
        };
        de::Deserialize::deserialize(from).map(|Empty {}| X::State::default()).map_err(needless)
    }
}

struct WriteState<'a, M>(&'a mut M);

impl<M: SerializeMap> VisitStored for WriteState<'_, M> {
    type Error = M::Error;

    fn visit<X: Status<State: Serialize + DeserializeOwned>>(
        self,
        cell: &mut Cell<X::State>,
    ) -> Result<(), M::Error> {
        if size_of::<X::State>() > 0 {
            self.0.serialize_entry(X::NAME, &cell.state)
        } else {
            self.0.serialize_entry(X::NAME, &Empty {})
        }
    }
}
