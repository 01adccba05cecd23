//! The Bloodreaver, who hits harder once it is wounded.

use super::{Enrage, Telegraph};
use crate::{Controller, Ctx, Has, Lasts, Ratio, Rules, Spawn, Stats};

/// The Bloodreaver (140/14/2/8), with a default [`EnragedMiniboss`].
///
/// The rules' enum must have that controller alone in a variant, even if you then replace it.
pub fn enraged_miniboss<R: Rules<Controller: From<EnragedMiniboss>>>() -> Spawn<R> {
    Spawn::new("Bloodreaver", Stats::new(140, 14, 2, 8)).controller(EnragedMiniboss::default())
}

/// The first time in a battle that it is up with HP at or below a threshold, telegraphs
/// [`Fury`](Telegraph::Fury) and gains a lasting [`Enrage`]. Nothing re-arms it.
///
/// Guide: [The four minibosses](crate::guide::minibosses).
///
/// ```
/// use miniboss::*;
///
/// let last_stand = EnragedMiniboss::default().threshold(Ratio::percent(10)).multiplier(Ratio::percent(300));
/// let berserker: Spawn<Stock> = enraged_miniboss().controller(last_stand);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        default,
        deny_unknown_fields,
        expecting = r#"a table of settings, such as { threshold = "50%", multiplier = "150%" }"#
    )
)]
#[must_use]
pub struct EnragedMiniboss {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::threshold"))]
    threshold: Ratio,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::multiplier"))]
    multiplier: Ratio,
    spent: bool,
}

impl EnragedMiniboss {
    /// The threshold as a share of max HP. The default is 50%.
    pub fn threshold(self, threshold: Ratio) -> Self {
        Self { threshold, ..self }
    }

    /// What Enrage multiplies its strikes by. The default is 150%.
    pub fn multiplier(self, multiplier: Ratio) -> Self {
        Self { multiplier, ..self }
    }
}

impl Default for EnragedMiniboss {
    #[inline]
    fn default() -> Self {
        Self { threshold: Ratio::percent(50), multiplier: Ratio::percent(150), spent: false }
    }
}

impl<R: Has<Enrage, Telegraph: From<Telegraph>>> Controller<R> for EnragedMiniboss {
    fn threshold(&self) -> Option<Ratio> {
        (!self.spent).then_some(self.threshold)
    }

    fn start(&mut self, _: &mut Ctx<'_, R>) {
        self.spent = false;
    }

    fn crossed(&mut self, ctx: &mut Ctx<'_, R>) {
        self.spent = true;
        ctx.gain_telegraphed(Telegraph::Fury, Enrage, self.multiplier, Lasts::Forever);
    }
}
