//! A skill and a controller that run a test's code, under any rules.

use std::{convert::Infallible, fmt};

use miniboss::*;

pub type Hook<R> = fn(&mut Ctx<R>);

/// An action that runs a test's code.
#[derive(Clone, Copy, Debug)]
pub struct Do<R: Rules>(pub Hook<R>);

impl<R: Rules> PartialEq for Do<R> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<R: Rules> fmt::Display for Do<R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a skill")
    }
}

impl<R: Rules> Skill<R> for Do<R> {
    type Error = Infallible;

    fn check(&self, _: &Entity<R>, _: &Battle<R>) -> Result<(), Refusal> {
        Ok(())
    }

    fn perform(&self, ctx: &mut Ctx<R>) {
        self.0(ctx);
    }
}

/// A controller whose hooks are a test's code.
#[derive(Clone, Copy, Debug)]
pub struct Script<R: Rules> {
    pub hears: Listens,
    pub threshold: Option<Ratio>,
    pub start: Hook<R>,
    pub plan: fn(&mut Ctx<R>) -> Choice<R>,
    pub turn_start: Hook<R>,
    pub act: fn(&mut Ctx<R>) -> Choice<R>,
    pub perform: Hook<R>,
    pub turn_end: Hook<R>,
    pub crossed: Hook<R>,
    pub react: fn(&mut Ctx<R>, &Event<R>),
}

impl<R: Rules> Script<R> {
    /// Passes every turn.
    pub const IDLE: Self = Self { act: |_| Choice::Done, ..Self::PLAIN };

    /// Takes the default action.
    pub const PLAIN: Self = Self {
        hears: Listens::OWN,
        threshold: None,
        start: |_| {},
        plan: |_| Choice::Defer,
        turn_start: |_| {},
        act: |_| Choice::Defer,
        perform: |ctx| _ = ctx.deliver(),
        turn_end: |_| {},
        crossed: |_| {},
        react: |_, _| {},
    };
}

impl<R: Rules> Controller<R> for Script<R> {
    fn hears(&self) -> Listens {
        self.hears
    }

    fn threshold(&self) -> Option<Ratio> {
        self.threshold
    }

    fn start(&mut self, ctx: &mut Ctx<R>) {
        (self.start)(ctx);
    }

    fn plan(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        (self.plan)(ctx)
    }

    fn turn_start(&mut self, ctx: &mut Ctx<R>) -> impl Ran {
        (self.turn_start)(ctx);
    }

    fn act(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        (self.act)(ctx)
    }

    fn perform(&mut self, ctx: &mut Ctx<R>) {
        (self.perform)(ctx);
    }

    fn turn_end(&mut self, ctx: &mut Ctx<R>) -> impl Ran {
        (self.turn_end)(ctx);
    }

    fn crossed(&mut self, ctx: &mut Ctx<R>) {
        self.threshold = None;
        (self.crossed)(ctx);
    }

    fn react(&mut self, ctx: &mut Ctx<R>, event: &Event<R>) -> impl Ran {
        (self.react)(ctx, event);
    }
}
