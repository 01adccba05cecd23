//! The game's rules, its heroes and their moves.

use std::fmt;

use miniboss::*;
use serde::{Deserialize, Serialize};

rules! {
    pub struct Game {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard)>;
        enum Mind {
            Player(Player),
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
        }
        type Skill = Move;
        type Data = Training;
        type Shared = Journey;
    }
}

/// What a hero knows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Training {
    pub skill: Option<Kind>,
    pub uses: u32,
}

/// What goes from fight to fight. It is in the battle, so a save holds the whole game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journey {
    pub fights_won: u8,
    pub potions: u32,
    pub feathers: u32,
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Bash,
    Venom,
    Firestorm,
    Ward,
    Potion,
    Feather,
}

pub const ITEMS: [Kind; 2] = [Kind::Potion, Kind::Feather];
pub const FIGHTS: usize = 4;
const SKILL_USES: u32 = 2;

impl Kind {
    /// The power of its strike, if it has one.
    pub fn power(self, user: &Entity<Game>) -> Option<u32> {
        match self {
            Self::Bash | Self::Venom => Some(user.atk()),
            Self::Firestorm => Some(user.atk().saturating_mul(2)),
            Self::Ward | Self::Potion | Self::Feather => None,
        }
    }

    pub fn left(self, user: &Entity<Game>, journey: &Journey) -> u32 {
        match self {
            Self::Potion => journey.potions,
            Self::Feather => journey.feathers,
            skill if user.data().skill == Some(skill) => user.data().uses,
            _ => 0,
        }
    }

    pub fn effect(self) -> &'static str {
        match self {
            Self::Bash => "stuns for a turn",
            Self::Venom => "poisons for 3 turns",
            Self::Firestorm => "hits every other enemy too",
            Self::Ward => "gives Shield 20",
            Self::Potion => "heals 30",
            Self::Feather => "revives with 25 HP",
        }
    }
}

/// A skill or an item, and its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Move(pub Kind, pub EntityId);

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum MoveError {
    #[error("no {0:?} is left")]
    UsedUp(Kind),
    #[error("a Feather is for a fallen friend")]
    NotFallen,
}

impl Skill<Game> for Move {
    type Error = MoveError;

    fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal<MoveError>> {
        let Self(kind, target) = *self;
        if kind.left(user, battle.shared()) == 0 {
            return Err(Refusal::Skill(MoveError::UsedUp(kind)));
        }
        let fallen_friend =
            |one: &&Entity<Game>| one.presence() == Presence::Fallen && !one.opposes(user);
        match kind {
            Kind::Bash | Kind::Venom | Kind::Firestorm => battle.opponent(user, target)?,
            Kind::Ward | Kind::Potion => battle.ally(user, target)?,
            Kind::Feather => battle
                .entity(target)
                .filter(fallen_friend)
                .ok_or(Refusal::Skill(MoveError::NotFallen))?,
        };
        Ok(())
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        let Self(kind, target) = *self;
        match kind {
            Kind::Potion => ctx.shared_mut().potions -= 1,
            Kind::Feather => ctx.shared_mut().feathers -= 1,
            _ => ctx.my_data_mut().uses -= 1,
        }
        let power = kind.power(ctx.me()).unwrap_or(0);
        match kind {
            Kind::Bash => {
                ctx.strike(target, power);
                ctx.apply(target, Stun, (), Lasts::Turns(1));
            }
            Kind::Venom => {
                ctx.strike(target, power);
                ctx.apply(target, Poison, 5, Lasts::Turns(3));
            }
            Kind::Firestorm => _ = ctx.strike_all(power, Entity::opposes),
            Kind::Ward => _ = ctx.apply(target, Shield, 20, Lasts::Forever),
            Kind::Potion => _ = ctx.heal(target, 30),
            Kind::Feather => _ = ctx.revive(target, 25),
        }
    }
}

type Started = Result<BattleEngine<Game>, SetupError>;

pub fn first_fight(seed: u64) -> Started {
    let party = [
        ("Knight", Stats::new(60, 9, 4, 12), Kind::Bash),
        ("Rogue", Stats::new(45, 11, 2, 7), Kind::Venom),
        ("Mage", Stats::new(50, 7, 3, 10), Kind::Firestorm),
        ("Cleric", Stats::new(70, 6, 6, 6), Kind::Ward),
    ];
    let party = party.map(|(name, stats, skill)| {
        Spawn::new(name, stats)
            .controller(Player)
            .data(Training { skill: Some(skill), uses: SKILL_USES })
    });
    start(party, Journey { fights_won: 0, potions: 4, feathers: 2, seed })
}

/// After a win. Resting restores skills and half of max HP, and does not raise the fallen.
pub fn next_fight(won: &Battle<Game>) -> Option<Started> {
    let rested = |hero: &Entity<Game>| {
        let gain = if hero.hp() == 0 { 0 } else { hero.max_hp() / 2 };
        let training = Training { uses: SKILL_USES, ..*hero.data() };
        hero.carry().hp(hero.hp().saturating_add(gain).min(hero.max_hp())).data(training)
    };
    let party = won.entities().filter(|entity| entity.side() == Side::Party).map(rested);
    let journey =
        Journey { fights_won: won.shared().fights_won.saturating_add(1), ..*won.shared() };
    (usize::from(journey.fights_won) < FIGHTS).then(|| start(party, journey))
}

fn start(party: impl IntoIterator<Item = Spawn<Game>>, journey: Journey) -> Started {
    let bosses: [_; FIGHTS] =
        [shielded_miniboss, summoner_miniboss, enraged_miniboss, reflect_miniboss];
    Setup::new(Game, party, [bosses[usize::from(journey.fights_won)]()])
        .seed(journey.seed.wrapping_add(journey.fights_won.into()))
        .spread(Ratio::percent(15))
        .shared(journey)
        .start()
}
