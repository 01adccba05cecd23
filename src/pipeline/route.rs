//! The target's part of a hit in a battle: stages 3 to 5, of which some hits skip some.

use super::{
    Hit, Mode,
    stage::{Mitigated, Multiplied},
};
use crate::{
    damage::{DamageEvent, HitKind, Strike, Tags},
    effects::Stack,
};

/// The target's part: the end of stage 2 and the stages after it, on its statuses and HP or on
/// copies of them.
#[inline(always)]
pub(crate) fn receive(
    hit: Hit<Multiplied>,
    formula: (u32, Tags),
    route: Route,
    effects: &mut impl Stack,
    hp: &mut u32,
) -> Landing {
    take_hit(hit.mitigate_to(formula, effects), route, effects, hp)
}

/// A hit that enters at stage 3: a reflection, or damage with no attacker.
#[inline]
pub(crate) fn unaimed(kind: HitKind, strike: Strike) -> Hit<Mitigated> {
    Hit::begin(kind, strike, Mode::Tested).unmitigated()
}

/// Which of stages 3 and 5 a hit goes through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    Full,
    Unreflected,
    /// Neither.
    Piercing,
}

impl Route {
    /// An entity's hit on itself is not reflected.
    pub fn of_strike<Who: PartialEq>(from: Who, at: Who) -> Self {
        if from == at { Self::Unreflected } else { Self::Full }
    }
}

pub(crate) struct Landing {
    pub damage: DamageEvent,
    /// The target's statuses that the hit changed.
    pub touched: u64,
}

/// Stages 3 to 5.
#[inline(always)]
pub(crate) fn take_hit(
    hit: Hit<Mitigated>,
    route: Route,
    effects: &mut impl Stack,
    hp: &mut u32,
) -> Landing {
    let hit = if route == Route::Piercing { hit.pierce() } else { hit.absorb(effects) };
    let hit = hit.land(effects, hp);
    let touched = hit.touched();
    let damage = if route == Route::Full { hit.reflect(effects) } else { hit.finish() };
    Landing { damage, touched }
}
