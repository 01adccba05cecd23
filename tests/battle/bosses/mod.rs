//! Four bosses that the library knows nothing of, written as a game would write them.

mod bone_marshal;
mod iron_sentinel;
mod pale_regent;
mod royal_ooze;

use std::fmt;

use miniboss::*;

use self::{
    bone_marshal::BoneMarshal,
    iron_sentinel::{Curled, IronSentinel},
    pale_regent::PaleRegent,
    royal_ooze::Split,
};

use crate::{facts::*, lab::Fight};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Omen {
    Stock(Telegraph),
    Own(&'static str),
}

impl From<Telegraph> for Omen {
    fn from(telegraph: Telegraph) -> Self {
        Self::Stock(telegraph)
    }
}

impl fmt::Display for Omen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stock(telegraph) => write!(f, "{telegraph:?}!"),
            Self::Own(text) => write!(f, "{text}!"),
        }
    }
}

/// `times` strikes of `power` on a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Combo {
    target: EntityId,
    power: u32,
    times: u32,
}

fn combo(target: EntityId, power: u32, times: u32) -> Action<Game> {
    Action::Skill(Combo { target, power, times })
}

impl fmt::Display for Combo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a skill")
    }
}

impl Skill<Game> for Combo {
    type Error = std::convert::Infallible;

    fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal> {
        battle.opponent(user, self.target)?;
        Ok(())
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        ctx.strike_times(self.target, self.power, self.times);
    }
}

rules! {
    pub struct Game {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Curled)>;
        enum Mind {
            Player(Player),
            Sentinel(IronSentinel),
            Ooze(MoveTable<Game, Split>),
            Marshal(BoneMarshal),
            Regent(PaleRegent),
        }
        type Skill = Combo;
        type Telegraph = Omen;
    }
}

fn hero() -> Spawn<Game> {
    Spawn::new("Hero", Stats::new(1_000, 10, 0, 20)).controller(Player)
}

impl Fight<Game> {
    /// A move of a table, by its name.
    fn omen(&self, of: EntityId, telegraph: Omen) -> Omen {
        let caption = self.get(of).caption(telegraph);
        caption.map_or(telegraph, |caption| Omen::Own(String::from(caption.name).leak()))
    }

    fn named_facts(&mut self) -> Vec<Fact<Game>> {
        let facts = self.facts().into_iter();
        facts
            .map(|fact| match fact {
                Announced(by, telegraph) => Announced(by, self.omen(by, telegraph)),
                other => other,
            })
            .collect()
    }
}
