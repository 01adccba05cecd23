//! Planned rounds with one skill. `tests/data/format-2/planned.save` is of this game.

use std::fmt;

use miniboss::*;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Potion;

impl fmt::Display for Potion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Potion")
    }
}

impl Skill<Pantry> for Potion {
    type Error = fmt::Error;

    fn check(
        &self,
        _: &Entity<Pantry>,
        battle: &Battle<Pantry>,
    ) -> Result<(), Refusal<fmt::Error>> {
        if *battle.shared() > 0 { Ok(()) } else { Err(Refusal::Skill(fmt::Error)) }
    }

    fn perform(&self, ctx: &mut Ctx<Pantry>) {
        *ctx.shared_mut() -= 1;
        ctx.heal(ctx.id(), 5);
    }
}

rules! {
    pub struct Pantry {
        type Effects = Effects<(), (), (), Guard>;
        enum PantryMind { Player(Player) }
        type Skill = Potion;
        type Shared = u32;
        type Schedule = schedule::Planned;
    }
}
