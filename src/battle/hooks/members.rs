//! The members of `type Director`, as the engine walks them. Each is a director, or a status that reacts.
//!
//! A walk hands a closure each [`Member`] in turn. All of it is forced inline, so a member is a constant: its
//! hook is called directly, and a member that has no such hook leaves no code.

use core::marker::PhantomData;

use super::{Director, OnEvent, OnStart, OnTurnEnd, OnTurnStart, Ran, Reacts, written::Unwritten};
use crate::{
    battle::{
        Event,
        change::{Ctx, Scene},
        rules::{Has, Rules},
        state::{Kind, Wants, Whose},
    },
    effects::{Status, for_tuples},
};

/// Which hook of a member to run.
#[derive(Clone, Copy)]
pub(crate) enum DirectorHook<'a, R: Rules> {
    Start,
    RoundStart,
    TurnStart,
    TurnEnd,
    RoundEnd,
    Event(&'a Event<R>),
}

impl<R: Rules> DirectorHook<'_, R> {
    /// What a member must want, to be called for it.
    #[inline(always)]
    pub fn wants(self) -> Wants {
        match self {
            Self::Start => Wants::START,
            Self::RoundStart => Wants::ROUND_START,
            Self::TurnStart => Wants::TURN_START,
            Self::TurnEnd => Wants::TURN_END,
            Self::RoundEnd => Wants::ROUND_END,
            Self::Event(_) => Wants::EVENTS,
        }
    }
}

// They name the hooks that no controller has, for `Unwritten`.
pub(super) struct OnRoundStart;

pub(super) struct OnRoundEnd;

/// A director, or a status that reacts.
#[expect(missing_debug_implementations, reason = "no game sees one")]
pub struct Member<R: Rules> {
    /// A status's bit in the stack, or 0 for a director.
    pub(crate) bit: u64,
    /// The hooks that it has written, and the events that it hears. To a director, all are its own.
    pub(crate) wants: Wants,
    /// Runs a hook. The index is that of the bearer, or of the entity whose turn it is.
    pub(crate) run: fn(&mut Scene<'_, R>, usize, DirectorHook<'_, R>),
}

impl<R: Rules> Member<R> {
    /// Whether it is one of the directors, or of the statuses in `held`.
    #[inline(always)]
    pub(crate) fn is_among(&self, held: u64) -> bool {
        self.bit == 0 || self.bit & held != 0
    }

    /// Whether it hears this kind of event about an entity that has the statuses in `held`.
    #[inline(always)]
    pub(crate) fn hears_own(&self, kind: Kind, held: u64) -> bool {
        self.wants.any_of(Wants::event(kind, Whose::Own)) && self.is_among(held)
    }

    #[inline]
    pub(super) fn director<D: Director<R>>() -> Self {
        let react = |(scene, event)| D::react(scene, event);
        let wants = Unwritten::<D, OnStart>::or(D::start, Wants::START)
            .and(Unwritten::<D, OnRoundStart>::or(D::round_start, Wants::ROUND_START))
            .and(Unwritten::<D, OnTurnStart>::or(D::turn_start, Wants::TURN_START))
            .and(Unwritten::<D, OnTurnEnd>::or(D::turn_end, Wants::TURN_END))
            .and(Unwritten::<D, OnRoundEnd>::or(D::round_end, Wants::ROUND_END))
            .and(Unwritten::<D, OnEvent<R>>::or(react, Wants::kinds(D::hears())));
        Self { bit: 0, wants, run: run_director::<R, D> }
    }

    #[inline]
    fn status<X: Reacts<R>>() -> Self
    where
        R: Has<X>,
    {
        let turn_start = |(state, ctx)| X::on_turn_start(state, ctx);
        let turn_end = |(state, ctx)| X::on_turn_end(state, ctx);
        let round_end = |(state, ctx)| X::on_round_end(state, ctx);
        let react = |(state, ctx, event)| <X as Reacts<R>>::react(state, ctx, event);
        let wants = Unwritten::<X, OnTurnStart>::or(turn_start, Wants::TURN_START)
            .and(Unwritten::<X, OnTurnEnd>::or(turn_end, Wants::TURN_END))
            .and(Unwritten::<X, OnRoundEnd>::or(round_end, Wants::ROUND_END))
            .and(Unwritten::<X, OnEvent<R>>::or(react, Wants::events(<X as Reacts<R>>::hears())));
        Self { bit: <R as Has<X>>::KEY.bit, wants, run: run_status::<R, X> }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn run_director<R: Rules, D: Director<R>>(
    scene: &mut Scene<'_, R>,
    at: usize,
    hook: DirectorHook<'_, R>,
) {
    match hook {
        DirectorHook::Start => _ = D::start(scene),
        DirectorHook::RoundStart => _ = D::round_start(scene),
        DirectorHook::TurnStart => scene.act_as(at, |ctx| _ = D::turn_start(ctx)),
        DirectorHook::TurnEnd => scene.act_as(at, |ctx| _ = D::turn_end(ctx)),
        DirectorHook::RoundEnd => _ = D::round_end(scene),
        DirectorHook::Event(event) => _ = D::react(scene, event),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn run_status<R: Has<X>, X: Reacts<R>>(
    scene: &mut Scene<'_, R>,
    at: usize,
    hook: DirectorHook<'_, R>,
) {
    let key = <R as Has<X>>::KEY;
    let state = match hook {
        DirectorHook::Event(_) => {
            scene.stack_that_hears(at, key.bit).map(|stack| key.last_state(stack))
        }
        _ => key.get(&scene.roster[at].effects),
    };
    let Some(state) = state else { return };
    scene.act_as(at, |ctx| match hook {
        DirectorHook::Start | DirectorHook::RoundStart => {}
        DirectorHook::TurnStart => _ = X::on_turn_start(state, ctx),
        DirectorHook::TurnEnd => _ = X::on_turn_end(state, ctx),
        DirectorHook::RoundEnd => _ = X::on_round_end(state, ctx),
        DirectorHook::Event(event) => _ = <X as Reacts<R>>::react(state, ctx, event),
    });
}

/// The hooks of a tuple or of a status as a director. The engine walks the list and never calls them. For a
/// game that did, they would do nothing, so such a call does not compile. The assertion names `R`, so that
/// only a call evaluates it.
macro_rules! no_hooks {
    () => {
        no_hooks! {
            start(Scene);
            round_start(Scene);
            turn_start(Ctx);
            turn_end(Ctx);
            round_end(Scene);
            react(Scene, Event);
        }
    };
    ($($hook:ident($ctx:ident $(, $event:ident)?);)*) => {$(
        fn $hook(_: &mut $ctx<'_, R> $(, _: &$event<R>)?) -> impl Ran {
            const { assert!(size_of::<R>() == usize::MAX, "only `type Director` in `rules!` can run a tuple or a status") }
        }
    )*};
}

/// A status that reacts takes its place in the list as a director does.
#[diagnostic::do_not_recommend]
impl<R: Has<X>, X: Status + Reacts<R>> Director<R> for X {
    const __STATUSES: u64 = <R as Has<X>>::KEY.bit;

    no_hooks!();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __for_each(visit: &mut impl FnMut(Member<R>)) {
        visit(Member::status::<X>());
    }
}

macro_rules! tuple_director {
    ($($member:ident $index:tt)*) => {
        /// Its members run from left to right.
        #[allow(unused)]
        impl<R: Rules, $($member: Director<R>),*> Director<R> for ($($member,)*) {
            const __LEN: usize = 0 $(+ $member::__LEN)*;
            const __STATUSES: u64 = each_once(&[$($member::__STATUSES),*]);

            no_hooks!();

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn __for_each(visit: &mut impl FnMut(Member<R>)) {
                $($member::__for_each(visit);)*
            }
        }
    };
}

tuple_director!();
for_tuples!(tuple_director);

const fn each_once(masks: &[u64]) -> u64 {
    let [first, rest @ ..] = masks else { return 0 };
    let rest = each_once(rest);
    assert!(*first & rest == 0, "a status is in `type Director` twice");
    *first | rest
}

/// Lets `rules!` ask whether the status `X` reacts: an inherent constant goes before a trait's.
#[derive(Debug)]
pub struct Probe<R, X>(PhantomData<(R, X)>);

impl<R: Has<X>, X: Reacts<R>> Probe<R, X> {
    /// Whether the rules leave it off their list.
    pub const IS_UNLISTED: bool = R::Director::__STATUSES & <R as Has<X>>::KEY.bit == 0;
}

/// What a [`Probe`] says of a status that does not react.
pub trait DoesNotReact {
    /// It has no place in the list.
    const IS_UNLISTED: bool = false;
}

impl<R, X> DoesNotReact for Probe<R, X> {}
