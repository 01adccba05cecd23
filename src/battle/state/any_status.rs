//! A status that is chosen at run time.

use crate::{
    battle::rules::{Has, Rules},
    effects::{Lasts, Layout, Status},
};

/// One of the rules' statuses with its state, as a value: for a move or an item that is data.
/// [`Ctx::apply_any`](crate::Ctx::apply_any) applies it.
///
/// With the feature `serde` it reads from `{ Poison = 3 }`, or from `"Stun"` if it has no state.
///
/// ```
/// use miniboss::*;
///
/// let venom = AnyStatus::<Stock>::new(Poison, 3).unwrap();
/// assert_eq!(venom.name(), "Poison");
/// assert_eq!(AnyStatus::<Stock>::new(Poison, 0), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnyStatus<R: Rules> {
    /// It holds that status and no other.
    pub(crate) stack: R::Effects,
}

impl<R: Rules> AnyStatus<R> {
    /// The [name](Status::NAME) of each status that the rules have.
    pub const NAMES: &'static [&'static str] = R::Effects::TABLE.names();

    /// `None` if the state is [spent](Status::is_spent).
    pub fn new<X: Status>(_status: X, state: X::State) -> Option<Self>
    where
        R: Has<X>,
    {
        let (key, mut stack) = (<R as Has<X>>::KEY, R::Effects::default());
        let incoming = key.offer(&stack, state, Lasts::Forever)?;
        key.accept(&mut stack, incoming);
        Some(Self { stack })
    }

    /// Its [name](Status::NAME).
    pub fn name(&self) -> &'static str {
        Self::NAMES[self.stack.held().trailing_zeros() as usize]
    }
}

#[cfg(feature = "serde")]
mod form {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::{AnyStatus, Rules};
    use crate::{
        codec::cbor::excerpt,
        effects::{HasRenames, StoredStack, read_single, status_named, write_single},
    };

    impl<R: Rules<Effects: StoredStack>> Serialize for AnyStatus<R> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            write_single(self.stack, to)
        }
    }

    impl<'de, R: Rules<Effects: StoredStack>> Deserialize<'de> for AnyStatus<R> {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let place = |name: &str| status_named::<R::Effects>(name, <R as HasRenames>::RENAMES);
            let (name, stack) = read_single("status", place, from)?;
            stack.map(|stack| Self { stack }).ok_or_else(|| match place(&name) {
                Some(_) => Error::custom(format_args!(
                    "the status `{name}` needs a strength above 0, as in {{ {name} = 3 }}"
                )),
                None => Error::custom(format_args!(
                    "unknown status `{}`, expected one of {:?}",
                    excerpt(name),
                    Self::NAMES
                )),
            })
        }
    }
}
