//! The four roles as types, so that one piece of machinery serves every slot.

use crate::{
    damage::HitView,
    effects::{Absorbs, Multiplies, Passive, Reflects, Status},
};

/// Sets of slots.
pub(crate) const ABSORB: u8 = 1;
pub(crate) const REFLECT: u8 = 2;
pub(crate) const MULTIPLY: u8 = 4;
pub(crate) const PASSIVE: u8 = 8;
pub(crate) const ALL: u8 = 15;

#[derive(Debug)]
pub enum Absorbing {}
#[derive(Debug)]
pub enum Reflecting {}
#[derive(Debug)]
pub enum Multiplying {}
#[derive(Debug)]
pub enum Passively {}

/// A role, with the hook that it gives the status `X`.
pub trait Role<X: Status> {
    fn hook(state: &mut X::State, amount: u32, hit: &HitView) -> u32;
}

impl<X: Absorbs> Role<X> for Absorbing {
    #[inline(always)]
    fn hook(state: &mut X::State, damage: u32, hit: &HitView) -> u32 {
        X::absorb(state, damage, hit)
    }
}

impl<X: Reflects> Role<X> for Reflecting {
    #[inline(always)]
    fn hook(state: &mut X::State, lost: u32, hit: &HitView) -> u32 {
        X::reflect(*state, lost, hit)
    }
}

impl<X: Multiplies> Role<X> for Multiplying {
    #[inline(always)]
    fn hook(state: &mut X::State, attack: u32, hit: &HitView) -> u32 {
        X::multiply(*state, attack, hit)
    }
}

impl<X: Passive> Role<X> for Passively {
    #[inline(always)]
    fn hook(_: &mut X::State, amount: u32, _: &HitView) -> u32 {
        amount
    }
}
