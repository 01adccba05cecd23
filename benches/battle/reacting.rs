//! Crowds in which everyone holds a status that reacts. Each case runs at two sizes, ten times apart, and
//! the time for a turn should be about the same at both.

use std::hint::black_box;

use miniboss::*;

use crate::{Group, scaling::bench};

macro_rules! statuses {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Status for $name {
            const NAME: &'static str = stringify!($name);
            type State = ();
        }

        impl Passive for $name {}
    )*};
}

statuses! {
    /// Hurts whoever hits its bearer.
    Thorns;
    /// Hurts its bearer as each round ends.
    Burn;
    /// Listens to its bearer's side, to which nothing happens.
    Vigil;
    /// Ends as its bearer is hit.
    Bubble;
}

impl Reacts<Horde> for Thorns {
    fn react((): (), ctx: &mut Ctx<Horde>, event: &Event<Horde>) -> impl Ran {
        if let Event::Hit { attacker: Some(attacker), .. } = *event {
            ctx.damage(attacker, 1);
        }
    }
}

impl Reacts<Horde> for Burn {
    fn on_round_end((): (), ctx: &mut Ctx<Horde>) -> impl Ran {
        ctx.damage(ctx.id(), 1);
    }
}

impl Reacts<Horde> for Vigil {
    fn hears() -> Listens {
        Listens::SIDE
    }

    fn react((): (), _: &mut Ctx<Horde>, event: &Event<Horde>) -> impl Ran {
        black_box(event);
    }
}

impl Reacts<Horde> for Bubble {
    fn react((): (), ctx: &mut Ctx<Horde>, event: &Event<Horde>) -> impl Ran {
        if let Event::Hit { .. } = event {
            ctx.remove(ctx.id(), Bubble);
        }
    }
}

/// Strikes every opponent.
#[derive(Clone, Debug)]
pub struct Sweeper;

impl Controller<Horde> for Sweeper {
    fn act(&mut self, ctx: &mut Ctx<Horde>) -> Choice<Horde> {
        ctx.strike_all(1, Entity::opposes);
        Choice::Done
    }
}

/// Gives itself a bubble.
#[derive(Clone, Debug)]
pub struct Blower;

impl Controller<Horde> for Blower {
    fn turn_start(&mut self, ctx: &mut Ctx<Horde>) -> impl Ran {
        ctx.gain(Bubble, (), Lasts::Forever);
    }
}

rules! {
    pub struct Horde {
        type Effects = Effects<(), (), (), (Thorns, Burn, Vigil, Bubble)>;
        enum HordeMind { Sweeper(Sweeper), Blower(Blower) }
        type Director = (Thorns, Burn, Vigil, Bubble);
    }
}

pub fn all(group: &mut Group) {
    let unit = || Spawn::new("Someone", Stats::new(u32::MAX, 1, 0, 1));
    let thorny = || unit().status(Thorns, (), Lasts::Forever);
    let cases = [
        ("thorns", thorny().controller(Sweeper), thorny()),
        ("burns", unit(), unit().status(Burn, (), Lasts::Forever)),
        ("vigils", unit(), unit().status(Vigil, (), Lasts::Forever)),
        ("bubbles", unit().controller(Sweeper), unit().controller(Blower)),
    ];
    for size in [400, 4_000] {
        for (name, hero, enemy) in cases.clone() {
            let setup = Setup::new(Horde, [hero], vec![enemy; size]).round_limit(10);
            bench(group, &format!("{name}_{size}"), setup, Outcome::Timeout);
        }
    }
}
