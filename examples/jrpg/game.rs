//! The game's rules, and what it knows of each combatant.

use std::fmt;

use miniboss::*;

use crate::{gauge::Gauge, referee::Classic, skills::Move};

rules! {
    pub struct Game {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard, Focus)>;
        enum Mind {
            Player(Player),
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
        }
        type Skill = Move;
        type Data = Sheet;
        type Referee = Classic;
        type Note = SpentMp;
        type Schedule = Gauge;
    }
}

// The low 24 bits of the tags are labels. The high 8 hold a strike's `Art`.
pub const FIRE: Tags = Tags::from_bits(1 << 0);
pub const ICE: Tags = Tags::from_bits(1 << 1);
pub const CRITICAL: Tags = Tags::from_bits(1 << 2);
pub const WEAK: Tags = Tags::from_bits(1 << 3);

/// A combatant's figures beyond HP, ATK, DEF and SPD. A summoned add has the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sheet {
    pub job: Option<Job>,
    pub mp: u32,
    pub magic: u32,
    /// Taken off the hit rate of a weapon.
    pub evasion: Ratio,
    /// The chance of a critical with a weapon.
    pub critical: Ratio,
    /// The chance to resist an opponent's debuff.
    pub willpower: Ratio,
    /// Elements that deal double.
    pub weak_to: Tags,
    /// Elements that deal half.
    pub strong_against: Tags,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Knight,
    Rogue,
    Mage,
    Cleric,
}

/// The key of magic, for [`Status::game_stat`].
const MAGIC: u32 = 0;

/// Magic, as statuses change it.
pub fn magic(entity: &Entity<Game>) -> u32 {
    entity.game_stat(MAGIC, entity.data().magic)
}

/// Raises magic by half.
pub struct Focus;

impl Status for Focus {
    const NAME: &'static str = "Focus";
    type State = ();

    fn game_stat((): (), key: u32, value: u32) -> u32 {
        if key == MAGIC { Ratio::percent(150).scale(value) } else { value }
    }
}

impl Passive for Focus {}

/// The game's one event of its own. The log puts the entity's name before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpentMp(pub u32);

impl fmt::Display for SpentMp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "spends {} MP.", self.0)
    }
}
