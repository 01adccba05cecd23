//! What the heroes can do with MP. How hard it hits is the referee's business.

use std::fmt;

use miniboss::*;

use crate::game::{FIRE, Focus, Game, ICE, Job, SpentMp, magic};

/// Its number goes in the tags of its strikes, where 0 is left for a plain attack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Art {
    /// A blow with the shield, which may stun.
    Bash = 1,
    /// A stab through armour, which poisons.
    Sting,
    /// Three wild cuts.
    Flurry,
    Fire,
    /// Ice, on every opponent.
    Blizzard,
    Cure,
    /// Gives an ally [`Focus`].
    Inspire,
}

impl Art {
    pub const ALL: [Self; 7] = {
        use Art::*;
        [Bash, Sting, Flurry, Fire, Blizzard, Cure, Inspire]
    };
    pub const FLURRY_CUTS: u32 = 3;
    const SHIFT: u32 = 24;

    /// The art that a strike serves. An Attack has no tags, and so no art.
    pub fn of(strike: Strike) -> Option<Self> {
        Self::ALL.into_iter().find(|&art| art as u32 == strike.tags.bits() >> Self::SHIFT)
    }

    /// Its strike, for the skill itself and for previews.
    pub fn strike(self, user: &Entity<Game>) -> Option<Strike> {
        let strike = match self {
            Self::Bash | Self::Sting | Self::Flurry => Strike::new(user.atk()),
            Self::Fire => Strike::new(magic(user)).tagged(FIRE),
            Self::Blizzard => Strike::new(magic(user)).tagged(ICE),
            Self::Cure | Self::Inspire => return None,
        };
        Some(strike.tagged(Tags::from_bits((self as u32) << Self::SHIFT)))
    }

    /// Who knows it, and its cost in MP.
    fn terms(self) -> (Job, u32) {
        match self {
            Self::Bash => (Job::Knight, 4),
            Self::Sting => (Job::Rogue, 3),
            Self::Flurry => (Job::Rogue, 4),
            Self::Fire => (Job::Mage, 5),
            Self::Blizzard => (Job::Mage, 7),
            Self::Cure => (Job::Cleric, 4),
            Self::Inspire => (Job::Cleric, 5),
        }
    }
}

/// An art and its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move(pub Art, pub EntityId);

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum MoveError {
    #[error("only a {0:?} knows that")]
    WrongJob(Job),
    #[error("that takes {0} MP")]
    NeedsMp(u32),
}

impl Skill<Game> for Move {
    type Error = MoveError;

    fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal<MoveError>> {
        let Self(art, target) = *self;
        let (job, cost) = art.terms();
        if user.data().job != Some(job) {
            return Err(Refusal::Skill(MoveError::WrongJob(job)));
        }
        if user.data().mp < cost {
            return Err(Refusal::Skill(MoveError::NeedsMp(cost)));
        }
        match art {
            Art::Cure | Art::Inspire => battle.ally(user, target)?,
            _ => battle.opponent(user, target)?,
        };
        Ok(())
    }

    /// For an AI's list of commands. `check` weeds out the wrong side, and what MP cannot pay for.
    fn candidates(user: &Entity<Game>, battle: &Battle<Game>) -> impl Iterator<Item = Self> {
        let known = Art::ALL.into_iter().filter(|art| user.data().job == Some(art.terms().0));
        known.flat_map(|art| battle.entities().map(move |target| Self(art, target.id())))
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        let Self(art, target) = *self;
        let (_, cost) = art.terms();
        ctx.my_data_mut().mp -= cost;
        ctx.note(ctx.id(), SpentMp(cost));

        match (art, art.strike(ctx.me())) {
            (Art::Flurry, Some(cut)) => _ = ctx.strike_times(target, cut, Art::FLURRY_CUTS),
            (Art::Blizzard, Some(storm)) => _ = ctx.strike_all(storm, Entity::opposes),
            // An ailment goes with the hit: to no one after a miss, and to a guardian after cover.
            (_, Some(strike)) => match (art, ctx.strike(target, strike)) {
                (Art::Bash, Some(hit)) => _ = ctx.apply(hit.target, Stun, (), Lasts::Turns(1)),
                (Art::Sting, Some(hit)) => _ = ctx.apply(hit.target, Poison, 4, Lasts::Turns(3)),
                _ => {}
            },
            (Art::Inspire, None) => _ = ctx.apply(target, Focus, (), Lasts::Turns(3)),
            (_, None) => _ = ctx.heal(target, 10 + 3 * magic(ctx.me())),
        }
    }
}
