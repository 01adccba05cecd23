//! Controllers made of others: tuples of mechanics, and boxes.
//!
//! A controller hears an event if it wants it both when it happens and when it is delivered. Events
//! are queued for a whole entity, so one may be there only because a mechanic's neighbour wanted it.
//! To hear just what it would alone, a mechanic notes its old wants in the queue when they change.

use alloc::boxed::Box;

use super::{Choice, Controller, Ran, controller::Seal};
use crate::{
    battle::{
        Event,
        change::Ctx,
        rules::Rules,
        state::{Battle, Caption, Intent, Invalid, Listens, Wants},
    },
    effects::for_tuples,
    ratio::Ratio,
};

/// Runs a hook of a mechanic that is part of a larger controller.
#[inline]
pub(super) fn run_part<R: Rules, C: Controller<R>, T>(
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
#[inline]
pub(super) fn hear<R: Rules>(
    part: &mut impl Controller<R>,
    ctx: &mut Ctx<'_, R>,
    event: &Event<R>,
) {
    let Some(wanted) = ctx.wanted_for(event) else { return };
    if Wants::of(part).any_of(wanted) && ctx.earlier_wants().is_none_or(|it| it.any_of(wanted)) {
        part.react(ctx, event);
    }
}

/// Runs a member's hook, unless the entity has fallen or left meanwhile.
#[inline]
fn forward<R: Rules, C: Controller<R>, T>(
    member: &mut C,
    index: u64,
    ctx: &mut Ctx<'_, R>,
    hook: impl FnOnce(&mut C, &mut Ctx<'_, R>) -> T,
) -> Option<T> {
    ctx.can_go_on().then(|| ctx.as_member(index, |ctx| run_part(member, ctx, hook)))
}

/// The choice of the first member that does not defer.
macro_rules! first_choice {
    ($tuple:ident, $ctx:ident, [$($index:tt)*], $hook:expr) => {{
        $(match forward(&mut $tuple.$index, $index, $ctx, $hook) {
            None | Some(Choice::Defer) => {}
            Some(choice) => return choice,
        })*
        Choice::Defer
    }};
}

/// Runs a hook of each member that wants it.
macro_rules! each_that_wants {
    ($tuple:ident, $ctx:ident, [$($index:tt)*], $wanted:expr, $hook:expr) => {
        $(if Wants::of(&$tuple.$index).any_of($wanted) {
            forward(&mut $tuple.$index, $index, $ctx, $hook);
        })*
    };
}

macro_rules! tuple_controller {
    ($($member:ident $index:tt)*) => {
        /// Each member gets every hook, from left to right. A plan, a question, or an action that none
        /// has claimed, goes to the first that does not defer.
        impl<R: Rules, $($member: Controller<R>),*> Controller<R> for ($($member,)*) {
            fn hears(&self) -> Listens {
                Wants::NOTHING$(.and(Wants::events(self.$index.hears())))*.listens()
            }

            fn __wants(&self, _: Seal) -> Wants {
                Wants::NOTHING$(.and(Wants::of(&self.$index)))*
            }

            fn threshold(&self) -> Option<Ratio> {
                None$(.max(self.$index.threshold()))*
            }

            fn check(&self, battle: &Battle<R>) -> Result<(), Invalid> {
                $(self.$index.check(battle)?;)*
                Ok(())
            }

            fn caption(&self, telegraph: R::Telegraph) -> Option<Caption<'_>> {
                None$(.or_else(|| self.$index.caption(telegraph)))*
            }

            fn before_preview(&self, ctx: &mut Ctx<'_, R>, intent: &mut Intent<R>) {
                $(self.$index.before_preview(ctx, intent);)*
            }

            fn start(&mut self, ctx: &mut Ctx<'_, R>) {
                $(forward(&mut self.$index, $index, ctx, $member::start);)*
            }

            fn plan(&mut self, ctx: &mut Ctx<'_, R>) -> Choice<R> {
                first_choice!(self, ctx, [$($index)*], |member, ctx| member.plan(ctx))
            }

            fn turn_start(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
                each_that_wants!(self, ctx, [$($index)*], Wants::TURN_START, |member, ctx| _ = member.turn_start(ctx));
            }

            #[inline]
            fn act(&mut self, ctx: &mut Ctx<'_, R>) -> Choice<R> {
                first_choice!(self, ctx, [$($index)*], |member, ctx| member.act(ctx))
            }

            fn answer(&mut self, ctx: &mut Ctx<'_, R>, question: R::Question) -> Choice<R> {
                first_choice!(self, ctx, [$($index)*], |member, ctx| member.answer(ctx, question))
            }

            #[inline]
            fn perform(&mut self, ctx: &mut Ctx<'_, R>) {
                $(if ctx.as_member($index, |ctx| ctx.owns_action()) {
                    return ctx.as_member($index, |ctx| run_part(&mut self.$index, ctx, $member::perform));
                })*
                // The claim is that of a controller which wraps this tuple.
                ctx.deliver_and_drop();
            }

            #[inline]
            fn turn_end(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
                each_that_wants!(self, ctx, [$($index)*], Wants::TURN_END, |member, ctx| _ = member.turn_end(ctx));
            }

            // Only the highest threshold fires: the engine comes back for the next.
            fn crossed(&mut self, ctx: &mut Ctx<'_, R>) {
                let highest = |this: &Self, ctx: &Ctx<'_, R>| Ratio::ZERO$(.max(ctx.armed($index, &this.$index)))*;
                let armed = highest(self, ctx);
                if ctx.is_due(armed, self.threshold()) {
                    $(if ctx.armed($index, &self.$index) == armed {
                        ctx.as_member($index, |ctx| run_part(&mut self.$index, ctx, |member, ctx| ctx.cross($index, member)));
                    } else)* {}
                }
                ctx.call_again_at(highest(self, ctx));
            }

            #[inline]
            fn react(&mut self, ctx: &mut Ctx<'_, R>, event: &Event<R>) -> impl Ran {
                each_that_wants!(self, ctx, [$($index)*], Wants::EVENTS, |member, ctx| hear(member, ctx, event));
            }
        }
    };
}

for_tuples!(tuple_controller);

/// Hands each hook on to what is in the box.
macro_rules! unbox {
    ($($hook:ident($($borrow:tt)+) ($($argument:ident: $kind:ty),*) -> $output:ty;)*) => {$(
        #[inline]
        fn $hook($($borrow)+ self, $($argument: $kind),*) -> $output {
            C::$hook(self, $($argument),*)
        }
    )*};
}

/// Every entity has room for the largest controller, so box one that is much larger than the rest.
/// Cloning the battle then allocates.
impl<R: Rules, C: Controller<R>> Controller<R> for Box<C> {
    unbox! {
        __wants(&) (seal: Seal) -> Wants;
        hears(&) () -> Listens;
        threshold(&) () -> Option<Ratio>;
        check(&) (battle: &Battle<R>) -> Result<(), Invalid>;
        caption(&) (telegraph: R::Telegraph) -> Option<Caption<'_>>;
        before_preview(&) (ctx: &mut Ctx<'_, R>, intent: &mut Intent<R>) -> ();
        start(&mut) (ctx: &mut Ctx<'_, R>) -> ();
        plan(&mut) (ctx: &mut Ctx<'_, R>) -> Choice<R>;
        turn_start(&mut) (ctx: &mut Ctx<'_, R>) -> impl Ran;
        act(&mut) (ctx: &mut Ctx<'_, R>) -> Choice<R>;
        answer(&mut) (ctx: &mut Ctx<'_, R>, question: R::Question) -> Choice<R>;
        perform(&mut) (ctx: &mut Ctx<'_, R>) -> ();
        turn_end(&mut) (ctx: &mut Ctx<'_, R>) -> impl Ran;
        crossed(&mut) (ctx: &mut Ctx<'_, R>) -> ();
        react(&mut) (ctx: &mut Ctx<'_, R>, event: &Event<R>) -> impl Ran;
    }
}
