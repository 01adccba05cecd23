//! Which of an entity's mechanics hear an event.
//!
//! A controller hears an event if it wants it both when it happens and when it is delivered. Events
//! are queued for a whole entity, so one may be there only because a mechanic's neighbour wanted it.
//! To hear just what it would alone, a mechanic leaves a mark in the queue when its wants change.

use super::controller::Controller;
use crate::battle::{change::ctx::Ctx, report::event::Event, rules::Rules, state::listens::Wants};

/// Runs a hook of a mechanic that is part of a larger controller.
#[inline(always)]
pub(crate) fn run_part<R: Rules, C: Controller<R>, T>(
    part: &mut C,
    ctx: &mut Ctx<'_, R>,
    hook: impl FnOnce(&mut C, &mut Ctx<'_, R>) -> T,
) -> T {
    let (before, threshold) = (Wants::of(part), part.threshold());
    let output = hook(part, ctx);
    if Wants::of(part) != before {
        ctx.change_wants(before, Wants::of(part));
    }
    if part.threshold() != threshold {
        ctx.change_threshold(part.threshold());
    }
    output
}

/// Hands `event` to a mechanic that is part of a larger controller, if it hears it.
#[inline(always)]
pub(crate) fn hear<R: Rules>(
    part: &mut impl Controller<R>,
    ctx: &mut Ctx<'_, R>,
    event: &Event<R>,
) {
    let Some(wanted) = ctx.wanted_for(event) else { return };
    if Wants::of(part).any_of(wanted) && ctx.earlier_wants().is_none_or(|it| it.any_of(wanted)) {
        part.react(ctx, event);
    }
}
