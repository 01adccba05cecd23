//! A battle in motion: its state, its sink and the work that the current step has left.
//!
//! The engine's own code is generic over the sink. Hooks get a scene whose sink is a buffer, which
//! is what keeps `Ctx` one concrete type.

use smallvec::SmallVec;

use super::{
    arena::Arena,
    ctx::{Call, Ctx},
    event::Event,
    rules::Rules,
    sink::{Cast, Sink},
    state::Battle,
    step::Step,
};
use crate::effects::{stack::Layout, upkeep::Upkeep};

pub(crate) struct Scene<'a, R: Rules, K> {
    pub battle: &'a mut Battle<R>,
    pub step: &'a mut Step<R>,
    pub sink: &'a mut K,
}

/// Holds a hook's events until it returns.
pub(crate) struct Buffer<R: Rules> {
    on: bool,
    events: SmallVec<[Event<R>; 8]>,
}

impl<R: Rules> Sink<R> for Buffer<R> {
    #[inline]
    fn record(&mut self, event: Event<R>, _: Cast<'_, R>) {
        self.events.push(event);
    }

    #[inline]
    fn is_on(&self) -> bool {
        self.on
    }
}

impl<R: Rules, K: Sink<R>> Scene<'_, R, K> {
    /// Reports an event to the sink alone.
    #[inline(always)]
    pub fn record(&mut self, event: Event<R>) {
        if self.sink.is_on() {
            self.sink.record(event, self.battle.cast());
        }
    }

    /// Reports an event about the entity `at` to the sink, and to the controllers that listen.
    #[inline(always)]
    pub fn emit(&mut self, at: usize, event: impl Fn() -> Event<R>) {
        if self.sink.is_on() || self.battle.roster.anyone_listens() {
            self.arena().emit(at, event);
        }
    }

    #[inline(always)]
    pub(super) fn arena(&mut self) -> Arena<'_, R, K> {
        let Battle { roster, order, clock, dice, settings, .. } = &mut *self.battle;
        let (entities, watchers) = roster.parts();
        Arena {
            entities,
            watchers,
            round: clock.round,
            dice,
            spread: settings.spread,
            order_is_stale: &mut order.stale,
            step: self.step,
            sink: self.sink,
        }
    }

    /// Follows up on the statuses in `mask`, which have changed or ended.
    #[inline(always)]
    pub fn statuses_changed(&mut self, at: usize, mask: u64) {
        if mask != 0 {
            self.arena().statuses_changed(at, mask, false);
        }
    }

    /// Follows up on the statuses in `mask`, which have been applied.
    #[inline]
    pub fn statuses_applied(&mut self, at: usize, mask: u64) {
        self.arena().statuses_changed(at, mask, true);
    }

    /// Ends those statuses in `mask` that the entity holds, and returns how many that is.
    #[inline]
    pub fn release(&mut self, at: usize, mask: u64) -> u32 {
        let effects = &mut self.battle.roster[at].effects;
        let held = effects.held() & mask;
        effects.release(held);
        self.statuses_changed(at, held);
        held.count_ones()
    }

    /// Runs a game's code as the entity `at`.
    #[inline(always)]
    pub fn with_ctx<T>(
        &mut self,
        at: usize,
        call: Call<'_, R>,
        code: impl FnOnce(&mut Ctx<'_, R>) -> T,
    ) -> T {
        let mut buffer = Buffer { on: self.sink.is_on(), events: SmallVec::new() };
        let scene = Scene { battle: &mut *self.battle, step: &mut *self.step, sink: &mut buffer };
        let result = code(&mut Ctx::new(scene, at, call));
        if self.sink.is_on() {
            for &event in &buffer.events {
                self.sink.record(event, self.battle.cast());
            }
        }
        result
    }

    /// Runs a hook of the entity's controller, if it has one.
    #[inline(always)]
    pub fn hook<T>(
        &mut self,
        at: usize,
        call: Call<'_, R>,
        hook: impl FnOnce(&mut R::Controller, &mut Ctx<'_, R>) -> T,
    ) -> Option<T> {
        // The `Option` is moved whole: unwrapped, it is copied in pieces that stall the next load.
        let mut taken = self.battle.roster[at].controller.take();
        let controller = taken.as_mut()?;
        let result = self.with_ctx(at, call, |ctx| hook(controller, ctx));
        self.battle.roster.seat(at, &mut taken);
        Some(result)
    }
}
