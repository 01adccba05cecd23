//! What one status does in one stage of a hit. A single hit and the batch share these.
//!
//! All of it is forced inline, so that the [`Mode`] is a constant and the batch's loops hold no
//! calls.

use core::hint::select_unpredictable;

use crate::{
    damage::{DamageEvent, HitView},
    effects::{ABSORB, ALL, MULTIPLY, REFLECT, Role, Stack, Status},
};

/// One stage's use of a status.
pub(crate) trait Pass {
    /// The slots whose statuses take part.
    const SLOTS: u8;

    /// Whether a status may change its state.
    const WRITES: bool = false;

    /// Whether the stage has written `figure` before any status runs, as armour does.
    const IS_PREFILLED: bool = false;

    /// The figure of the hit that the stage works out.
    fn figure(hit: &mut DamageEvent) -> &mut u32;

    /// Whether there is anything for a status to do.
    #[inline(always)]
    fn applies(_: &DamageEvent) -> bool {
        true
    }

    /// The figure after this status. `hp` is the bearer's, in the one stage that reads it.
    fn run<X: Status, K: Role<X>>(state: &mut X::State, hit: &HitView, hp: u32) -> u32;
}

pub(crate) struct Multiply;

impl Pass for Multiply {
    const SLOTS: u8 = MULTIPLY;

    #[inline(always)]
    fn figure(hit: &mut DamageEvent) -> &mut u32 {
        &mut hit.attack
    }

    #[inline(always)]
    fn run<X: Status, K: Role<X>>(state: &mut X::State, hit: &HitView, _: u32) -> u32 {
        K::hook(state, hit.attack, hit)
    }
}

pub(crate) struct Mitigate;

impl Pass for Mitigate {
    const SLOTS: u8 = ALL;
    const IS_PREFILLED: bool = true;

    #[inline(always)]
    fn figure(hit: &mut DamageEvent) -> &mut u32 {
        &mut hit.damage
    }

    #[inline(always)]
    fn run<X: Status, K: Role<X>>(state: &mut X::State, hit: &HitView, _: u32) -> u32 {
        X::damage_taken(*state, hit.damage, hit)
    }
}

pub(crate) struct Absorb;

impl Pass for Absorb {
    const SLOTS: u8 = ABSORB;
    const WRITES: bool = true;

    #[inline(always)]
    fn figure(hit: &mut DamageEvent) -> &mut u32 {
        &mut hit.absorbed
    }

    #[inline(always)]
    fn applies(hit: &DamageEvent) -> bool {
        hit.damage != hit.absorbed
    }

    #[inline(always)]
    fn run<X: Status, K: Role<X>>(state: &mut X::State, hit: &HitView, _: u32) -> u32 {
        let left = hit.damage - hit.absorbed;
        hit.absorbed + K::hook(state, left, hit).min(left)
    }
}

pub(crate) struct Prevent;

impl Pass for Prevent {
    const SLOTS: u8 = ALL;
    const WRITES: bool = true;

    #[inline(always)]
    fn figure(hit: &mut DamageEvent) -> &mut u32 {
        &mut hit.prevented
    }

    #[inline(always)]
    fn applies(hit: &DamageEvent) -> bool {
        hit.unstopped() != 0
    }

    #[inline(always)]
    fn run<X: Status, K: Role<X>>(state: &mut X::State, hit: &HitView, hp: u32) -> u32 {
        let left = hit.unstopped();
        let through = X::prevent(state, left, hp, hit);
        hit.prevented + left.saturating_sub(through)
    }
}

pub(crate) struct Reflect;

impl Pass for Reflect {
    const SLOTS: u8 = REFLECT;

    #[inline(always)]
    fn figure(hit: &mut DamageEvent) -> &mut u32 {
        &mut hit.reflected
    }

    #[inline(always)]
    fn applies(hit: &DamageEvent) -> bool {
        hit.lost != 0
    }

    #[inline(always)]
    fn run<X: Status, K: Role<X>>(state: &mut X::State, hit: &HitView, _: u32) -> u32 {
        hit.reflected.saturating_add(K::hook(state, hit.lost, hit))
    }
}

/// Whether running a stack's absent statuses costs less than the branches that it saves. That cost
/// grows with each status of the type, so it is paid only up to eight.
#[inline(always)]
pub(crate) fn is_small<T: Stack>() -> bool {
    const { T::TABLE.len <= 8 }
}

/// How to run statuses. It is a constant once inlined, and never changes a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Test for each. Best where the branches are predictable, as in a battle.
    Tested,
    /// Run branch-free statuses even where they are absent, and drop the result.
    Masked,
    /// Likewise, in a loop over columns.
    Lanes,
}

/// All ones or all zeros. Arithmetic on these stays free of branches, where `if` may not.
#[inline(always)]
pub(crate) fn mask(set: bool) -> u32 {
    u32::from(set).wrapping_neg()
}

/// Runs one status in one stage, and returns a [`mask`] of whether that spent it.
#[inline(always)]
pub(crate) fn run<P: Pass, X: Status, K: Role<X>>(
    state: &mut X::State,
    held: u32,
    mode: Mode,
    hit: &mut DamageEvent,
    hp: u32,
) -> u32 {
    let (applies, so_far) =
        (P::applies(hit), &HitView { event: *hit, in_lanes: mode == Mode::Lanes });
    let before = *state;
    if mode != Mode::Tested && X::BRANCH_FREE {
        let mut next = *state;
        let result = P::run::<X, K>(&mut next, so_far, hp);
        let figure = P::figure(hit);
        let change = select_unpredictable(applies, result.wrapping_sub(*figure), 0);
        *figure = figure.wrapping_add(change & held);
        // An absent status's state means nothing, so it may change too.
        *state = select_unpredictable(applies, next, *state);
    } else if held != 0 && applies {
        *P::figure(hit) = P::run::<X, K>(state, so_far, hp);
    } else {
        return 0;
    }
    // Most statuses do not prevent. Testing for a change lets that pass compile to nothing for them.
    held & mask(X::is_spent(*state)) & mask(P::SLOTS != ALL || *state != before)
}

/// `a.min(b)`. In a loop of single hits the compiler turns `min` into a branch that is often
/// mispredicted, so there it is arithmetic on the borrow. Vectors want the plain form.
#[inline(always)]
fn min(a: u32, b: u32, mode: Mode) -> u32 {
    if mode != Mode::Masked {
        return a.min(b);
    }
    let difference = u64::from(a).wrapping_sub(u64::from(b));
    b.wrapping_add((difference & difference >> 32) as u32)
}

/// Stage 2 before statuses: armour never stops the last point.
#[inline(always)]
pub(crate) fn after_armour(attack: u32, def: u32, mode: Mode) -> u32 {
    (attack - min(attack, def, mode)).max(1)
}

/// Stage 4: takes the damage that was not stopped from `hp`, and returns the loss.
#[inline(always)]
pub(crate) fn lose_hp(unstopped: u32, hp: &mut u32, mode: Mode) -> u32 {
    let lost = min(unstopped, *hp, mode);
    *hp -= lost;
    lost
}
