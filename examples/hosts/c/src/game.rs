//! The game: two heroes against a tyrant. Nothing here knows of C.

use std::{convert::Infallible, fmt};

use miniboss::*;
use serde::{Deserialize, Serialize};

rules! {
    pub struct Game {
        type Effects = Effects<Shield, (), Enrage, Guard>;
        enum Mind {
            Player(Player),
            Tyrant((ShieldedMiniboss, SummonerMiniboss, EnragedMiniboss, Crushing)),
        }
        type Skill = Spell;
        type Telegraph = Omen;
    }
}

pub fn setup(hero_hp: u32, boss_hp: u32) -> Setup<Game> {
    let party = [
        Spawn::new("Knight", Stats::new(hero_hp, 26, 4, 12)).controller(Player),
        Spawn::new("Zoë", Stats::new(hero_hp, 16, 2, 11)).controller(Player),
    ];
    let tyrant = Spawn::new("Tyrant", Stats::new(boss_hp, 15, 4, 10))
        .controller(Mind::Tyrant(Default::default()));
    Setup::new(Game, party, [tyrant]).spread(Ratio::percent(10))
}

/// What the heroes can do besides the stock actions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spell {
    Heal(EntityId),
    /// Hurts everyone, on both sides, through any shield.
    Quake,
}

impl Skill<Game> for Spell {
    type Error = Infallible;

    fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal> {
        if let Self::Heal(target) = *self {
            battle.ally(user, target)?;
        }
        Ok(())
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        match *self {
            Self::Heal(target) => _ = ctx.heal(target, 25),
            Self::Quake => {
                let everyone: Vec<_> = ctx.entities().map(Entity::id).collect();
                for target in everyone {
                    ctx.pierce(target, 12);
                }
            }
        }
    }

    fn candidates(user: &Entity<Game>, battle: &Battle<Game>) -> impl Iterator<Item = Self> {
        battle.living(user.side()).map(|ally| Self::Heal(ally.id())).chain([Self::Quake])
    }
}

impl fmt::Display for Spell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Heal(_) => "Heal",
            Self::Quake => "Quake",
        })
    }
}

/// After its first turn and every fourth from then, announces two blows on one hero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Crushing(Cadence);

impl Controller<Game> for Crushing {
    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        if self.0.first_then_every(4)
            && let Some(target) = ctx.target()
        {
            ctx.announce(Intent::new(Omen::Crush).at(target).strikes(18, 2));
        }
    }
}

/// The game's telegraphs, which include the stock ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Omen {
    Stock(Telegraph),
    Crush,
}

impl Omen {
    /// The name by which a screen picks its art or its translation.
    pub fn key(self) -> String {
        match self {
            Self::Stock(telegraph) => format!("{telegraph:?}"),
            Self::Crush => "Crush".into(),
        }
    }
}

impl From<Telegraph> for Omen {
    fn from(telegraph: Telegraph) -> Self {
        Self::Stock(telegraph)
    }
}

impl fmt::Display for Omen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stock(telegraph) => telegraph.fmt(f),
            Self::Crush => f.write_str("The great maul rises..."),
        }
    }
}
