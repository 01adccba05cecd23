//! Pacing a boss: changing mechanics as HP falls, and doing something every few turns.

use super::{
    Choice, Controller, Ran,
    compose::{hear, run_part},
    controller::Seal,
};
use crate::{
    battle::{
        Event,
        change::Ctx,
        rules::Rules,
        state::{Battle, Caption, Intent, Invalid, Listens, Wants},
    },
    ratio::Ratio,
};

/// One controller until HP is at or below a threshold, and another from then on. For more phases,
/// make the second a `Phases` too.
///
/// The change happens once. It cancels the old phase's claims and runs the new one's start hook,
/// and leaves statuses alone. A hit that crosses several thresholds fires each in order, and a
/// killing blow fires none. The old phase gets no last hook: undo its work in the new one's `start`.
/// The new phase hears the events that are still to be delivered as it begins.
///
/// Guide: [A boss in code](crate::guide::_03_boss_in_code).
///
/// ```
/// use miniboss::{EnragedMiniboss, Phases, Ratio, ReflectMiniboss, ShieldedMiniboss};
///
/// let tyrant = Phases::new(
///     ShieldedMiniboss::default(),
///     Ratio::percent(66),
///     Phases::new(ReflectMiniboss::default(), Ratio::percent(33), EnragedMiniboss::default()),
/// );
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        deny_unknown_fields,
        bound(
            serialize = "First: serde::Serialize, Then: serde::Serialize",
            deserialize = "First: serde::Deserialize<'de>, Then: serde::Deserialize<'de>"
        ),
        expecting = r#"phases to be a table, such as { first = {}, threshold = "50%", then = {} }"#
    )
)]
pub struct Phases<First, Then> {
    #[cfg_attr(feature = "serde", serde(with = "crate::codec::mechanic"))]
    first: First,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::threshold"))]
    threshold: Ratio,
    #[cfg_attr(feature = "serde", serde(with = "crate::codec::mechanic"))]
    then: Then,
    #[cfg_attr(feature = "serde", serde(default))]
    changed: bool,
}

impl<First, Then> Phases<First, Then> {
    /// `first` above `threshold` of max HP, and `then` from there on.
    pub const fn new(first: First, threshold: Ratio, then: Then) -> Self {
        Self { first, threshold, then, changed: false }
    }

    /// The highest threshold that has yet to fire: its own, or the present phase's.
    fn armed<R: Rules>(&self, ctx: &Ctx<'_, R>) -> Ratio
    where
        First: Controller<R>,
        Then: Controller<R>,
    {
        if self.changed {
            ctx.armed(1, &self.then)
        } else {
            ctx.armed(0, &self.first).max(self.threshold)
        }
    }
}

/// Runs `$hook` on the current phase's controller.
macro_rules! current {
    ($phases:ident, $ctx:ident, $hook:expr) => {
        if $phases.changed {
            run_part(&mut $phases.then, $ctx, $hook)
        } else {
            run_part(&mut $phases.first, $ctx, $hook)
        }
    };
}

impl<R: Rules, First: Controller<R>, Then: Controller<R>> Controller<R> for Phases<First, Then> {
    fn hears(&self) -> Listens {
        Wants::events(self.first.hears()).and(Wants::events(self.then.hears())).listens()
    }

    fn __wants(&self, _: Seal) -> Wants {
        let (first, then) = (Wants::of(&self.first), Wants::of(&self.then));
        // The phase can change between an event and its delivery, so both phases' are queued.
        let events = Wants::events(first.and(then).listens());
        events.and(if self.changed { then } else { first })
    }

    fn threshold(&self) -> Option<Ratio> {
        if self.changed {
            self.then.threshold()
        } else {
            self.first.threshold().max(Some(self.threshold))
        }
    }

    fn check(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        self.first.check(battle)?;
        self.then.check(battle)
    }

    fn caption(&self, telegraph: R::Telegraph) -> Option<Caption<'_>> {
        self.first.caption(telegraph).or_else(|| self.then.caption(telegraph))
    }

    fn before_preview(&self, ctx: &mut Ctx<'_, R>, intent: &mut Intent<R>) {
        if self.changed {
            self.then.before_preview(ctx, intent)
        } else {
            self.first.before_preview(ctx, intent)
        }
    }

    fn start(&mut self, ctx: &mut Ctx<'_, R>) {
        self.changed = false;
        run_part(&mut self.first, ctx, First::start);
    }

    fn plan(&mut self, ctx: &mut Ctx<'_, R>) -> Choice<R> {
        current!(self, ctx, |phase, ctx| phase.plan(ctx))
    }

    fn turn_start(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
        current!(self, ctx, |phase, ctx| _ = phase.turn_start(ctx));
    }

    fn act(&mut self, ctx: &mut Ctx<'_, R>) -> Choice<R> {
        current!(self, ctx, |phase, ctx| phase.act(ctx))
    }

    fn answer(&mut self, ctx: &mut Ctx<'_, R>, question: R::Question) -> Choice<R> {
        current!(self, ctx, |phase, ctx| phase.answer(ctx, question))
    }

    fn perform(&mut self, ctx: &mut Ctx<'_, R>) {
        current!(self, ctx, |phase, ctx| phase.perform(ctx));
    }

    fn turn_end(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
        current!(self, ctx, |phase, ctx| _ = phase.turn_end(ctx));
    }

    fn crossed(&mut self, ctx: &mut Ctx<'_, R>) {
        let armed = self.armed(ctx);
        if !ctx.is_due(armed, Controller::<R>::threshold(self)) {
            return ctx.call_again_at(armed);
        }
        if self.changed || ctx.armed(0, &self.first) == armed {
            let index = self.changed.into();
            current!(self, ctx, |phase, ctx| ctx.cross(index, phase));
        } else {
            self.changed = true;
            ctx.enter_phase();
            run_part(&mut self.then, ctx, Then::start);
        }
        ctx.call_again_at(self.armed(ctx));
    }

    fn react(&mut self, ctx: &mut Ctx<'_, R>, event: &Event<R>) -> impl Ran {
        current!(self, ctx, |phase, ctx| hear(phase, ctx, event));
    }
}

/// Counts an entity's own turns. Ask it once a turn, from a turn hook, and a stun makes it wait.
///
/// ```
/// use miniboss::Cadence;
///
/// let mut late = Cadence::default();
/// assert_eq!([(); 6].map(|()| late.every(3)), [false, false, true, false, false, true]);
///
/// let mut early = Cadence::default();
/// assert_eq!([(); 4].map(|()| early.first_then_every(3)), [true, false, false, true]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Cadence {
    /// Turns counted in this cycle.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    counted: u32,
}

impl Cadence {
    /// Counts a turn, and returns whether it is turn `n`, `2n`, `3n`… An `n` of 0 acts as 1.
    #[inline]
    pub fn every(&mut self, n: u32) -> bool {
        let counted = self.counted.saturating_add(1);
        self.counted = if counted >= n { 0 } else { counted };
        self.counted == 0
    }

    /// Counts a turn, and returns whether it is turn 1, `1 + n`, `1 + 2n`…
    #[inline]
    pub fn first_then_every(&mut self, n: u32) -> bool {
        let due = self.counted == 0;
        self.every(n);
        due
    }
}
