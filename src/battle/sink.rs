//! Where events go.

use alloc::{boxed::Box, vec::Vec};

use super::{
    Event,
    rules::Rules,
    state::{Battle, Entity, EntityId},
};

/// Where a battle's events go: `()` to drop them at no cost, a `Vec`, a
/// [`CombatLog`](crate::CombatLog), or the game's own. A pair of sinks is a sink, and so is a
/// `&mut` or a `Box` of one, which may be `dyn`.
///
/// Guide: [Players and UIs](crate::guide::_05_players).
///
/// ```
/// use miniboss::{Cast, Event, Rules, Sink};
///
/// struct CountFalls(u32);
///
/// impl<R: Rules> Sink<R> for CountFalls {
///     fn record(&mut self, event: Event<R>, _: Cast<'_, R>) {
///         self.0 += u32::from(matches!(event, Event::Fell { .. }));
///     }
/// }
/// ```
pub trait Sink<R: Rules> {
    /// Takes an event.
    fn record(&mut self, event: Event<R>, cast: Cast<'_, R>);

    /// Whether events are wanted. If not, none are built.
    fn is_on(&self) -> bool {
        true
    }
}

impl<R: Rules> Sink<R> for () {
    fn record(&mut self, _: Event<R>, _: Cast<'_, R>) {}

    fn is_on(&self) -> bool {
        false
    }
}

impl<R: Rules> Sink<R> for Vec<Event<R>> {
    // Otherwise the event is built on the stack and copied from there, which stalls the processor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(&mut self, event: Event<R>, _: Cast<'_, R>) {
        // With growing out of the way, the engine keeps its figures in registers across a push.
        while self.len() == self.capacity() {
            grow(self);
        }
        self.push(event);
    }
}

#[cold]
#[inline(never)]
fn grow<T>(list: &mut Vec<T>) {
    list.reserve(1);
}

impl<R: Rules, A: Sink<R>, B: Sink<R>> Sink<R> for (A, B) {
    fn record(&mut self, event: Event<R>, cast: Cast<'_, R>) {
        if self.0.is_on() {
            self.0.record(event, cast);
        }
        if self.1.is_on() {
            self.1.record(event, cast);
        }
    }

    fn is_on(&self) -> bool {
        self.0.is_on() || self.1.is_on()
    }
}

macro_rules! pointer_sinks {
    ($($pointer:ty),*) => {$(
        impl<R: Rules, K: Sink<R> + ?Sized> Sink<R> for $pointer {
            fn record(&mut self, event: Event<R>, cast: Cast<'_, R>) {
                K::record(self, event, cast);
            }

            fn is_on(&self) -> bool {
                K::is_on(self)
            }
        }
    )*};
}

pointer_sinks!(&mut K, Box<K>);

/// What a [`Sink`] can look up about an event: its round, and who it names.
#[derive(Clone, Copy, Debug)]
pub struct Cast<'a, R: Rules> {
    entities: &'a [Entity<R>],
    round: u32,
}

impl<'a, R: Rules> Cast<'a, R> {
    #[inline]
    pub(crate) fn of(battle: &'a Battle<R>) -> Self {
        Self { entities: battle.roster.all(), round: battle.round() }
    }

    /// The round of the event.
    pub fn round(self) -> u32 {
        self.round
    }

    /// An entity that the event names, even an add that has just fallen. It may already show the
    /// rest of the action, so take its name and data from here, and figures from the event.
    pub fn entity(self, id: EntityId) -> Option<&'a Entity<R>> {
        self.entities.binary_search_by_key(&id, Entity::id).ok().map(|at| &self.entities[at])
    }
}
