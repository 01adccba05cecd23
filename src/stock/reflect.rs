//! The Mirror Shade, who returns damage.

use super::{Reflect, Telegraph};
use crate::{
    Battle, Cadence, Controller, Ctx, Has, Invalid, Lasts, Ran, Ratio, Rules, Spawn, Stats,
};

/// The Mirror Shade (110/13/3/11), with a default [`ReflectMiniboss`].
///
/// The rules' enum must have that controller alone in a variant, even if you then replace it.
pub fn reflect_miniboss<R: Rules<Controller: From<ReflectMiniboss>>>() -> Spawn<R> {
    Spawn::new("Mirror Shade", Stats::new(110, 13, 3, 11)).controller(ReflectMiniboss::default())
}

/// Spends its action on its first turn, and every few turns after, to telegraph
/// [`Veil`](Telegraph::Veil) and gain [`Reflect`]. A recast replaces the old veil.
///
/// Guide: [The four minibosses](crate::guide::minibosses).
///
/// ```
/// use miniboss::*;
///
/// let flicker = ReflectMiniboss::default().every(2).turns(1).ratio(Ratio::ONE);
/// let shade: Spawn<Stock> = reflect_miniboss().controller(flicker);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        default,
        deny_unknown_fields,
        expecting = r#"a table of settings, such as { every = 3, turns = 2, ratio = "50%" }"#
    )
)]
#[must_use]
pub struct ReflectMiniboss {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::every"))]
    every: u32,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::turns"))]
    turns: u32,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::ratio"))]
    ratio: Ratio,
    cadence: Cadence,
}

impl ReflectMiniboss {
    /// The turns from one cast to the next. The default is 3: turns 1, 4, 7…
    pub fn every(self, every: u32) -> Self {
        Self { every, ..self }
    }

    /// The turns that a veil lasts. The default is 2.
    pub fn turns(self, turns: u32) -> Self {
        Self { turns, ..self }
    }

    /// The share of lost HP that a veil returns. The default is 50%.
    pub fn ratio(self, ratio: Ratio) -> Self {
        Self { ratio, ..self }
    }
}

impl Default for ReflectMiniboss {
    #[inline]
    fn default() -> Self {
        Self { every: 3, turns: 2, ratio: Ratio::percent(50), cadence: Cadence::default() }
    }
}

impl<R: Has<Reflect, Telegraph: From<Telegraph>>> Controller<R> for ReflectMiniboss {
    #[inline]
    fn check(&self, _: &Battle<R>) -> Result<(), Invalid> {
        Invalid::if_zero("every", self.every)?;
        Invalid::if_zero("turns", self.turns)
    }

    fn start(&mut self, _: &mut Ctx<'_, R>) {
        self.cadence = Cadence::default();
    }

    fn turn_start(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
        if self.cadence.first_then_every(self.every) {
            ctx.claim();
        }
    }

    fn perform(&mut self, ctx: &mut Ctx<'_, R>) {
        ctx.gain_telegraphed(Telegraph::Veil, Reflect, self.ratio, Lasts::Turns(self.turns));
    }
}
