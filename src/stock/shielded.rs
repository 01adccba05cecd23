//! The Aegis Warden, who opens with a shield.

use super::{Shield, Telegraph};
use crate::{Controller, Ctx, Has, Lasts, Ratio, Rules, Spawn, Stats};

/// The Aegis Warden (120/15/4/10), with a default [`ShieldedMiniboss`].
///
/// The rules' enum must have that controller alone in a variant, even if you then replace it.
pub fn shielded_miniboss<R: Rules<Controller: From<ShieldedMiniboss>>>() -> Spawn<R> {
    Spawn::new("Aegis Warden", Stats::new(120, 15, 4, 10)).controller(ShieldedMiniboss::default())
}

/// On starting, telegraphs [`Aegis`](Telegraph::Aegis) and gains a [`Shield`].
///
/// Guide: [The four minibosses](crate::guide::minibosses).
///
/// ```
/// use miniboss::*;
///
/// let bulwark: Spawn<Stock> =
///     shielded_miniboss().controller(ShieldedMiniboss::default().shield(Ratio::percent(80)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        default,
        deny_unknown_fields,
        expecting = r#"a table of settings, such as { shield = "30%" }"#
    )
)]
#[must_use]
pub struct ShieldedMiniboss {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::forms::shield"))]
    shield: Ratio,
}

impl ShieldedMiniboss {
    /// The shield as a share of max HP, and at least 1 point. The default is 30%.
    pub fn shield(self, shield: Ratio) -> Self {
        Self { shield }
    }
}

impl Default for ShieldedMiniboss {
    #[inline]
    fn default() -> Self {
        Self { shield: Ratio::percent(30) }
    }
}

impl<R: Has<Shield, Telegraph: From<Telegraph>>> Controller<R> for ShieldedMiniboss {
    fn start(&mut self, ctx: &mut Ctx<'_, R>) {
        ctx.gain_telegraphed(Telegraph::Aegis, Shield, points(ctx, self.shield), Lasts::Forever);
    }
}

/// Gives the acting entity a lasting [`Shield`] of a `share` of its max HP, and at least 1 point.
pub fn opening_shield<R: Has<Shield>>(ctx: &mut Ctx<'_, R>, share: Ratio) {
    ctx.gain(Shield, points(ctx, share), Lasts::Forever);
}

fn points<R: Rules>(ctx: &Ctx<'_, R>, share: Ratio) -> u32 {
    share.scale(ctx.me().max_hp()).max(1)
}
