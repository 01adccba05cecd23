//! The fights, and the foes' moves. Nothing here knows of the engine.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fight {
    Eel,
    Jellies,
    Captain,
    Crab,
}

pub const FIGHTS: [Fight; 4] = [Fight::Eel, Fight::Jellies, Fight::Captain, Fight::Crab];

/// The most foes in a fight.
pub const FOES: usize = 3;

pub const KEEPER_HP: u32 = 80;

/// A foe's HP is its fight's least, plus a roll below this.
pub const HP_ROLL: u32 = 5;

impl Fight {
    pub fn least_hp(self) -> u32 {
        match self {
            Self::Eel => 42,
            Self::Captain => 80,
            Self::Jellies => 36,
            Self::Crab => 105,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Snap,
    Lash,
    Coil,
    Curse,
    Hook,
    Cutlass,
    Sting,
    Tangle,
    Doze,
    Stir,
    Pinch,
    Silt,
}

/// A move, its weight, and how many times running it may come.
pub type Row = (Move, u32, u8);

pub const EEL: [Row; 3] = [(Move::Snap, 3, 1), (Move::Lash, 3, 2), (Move::Coil, 4, 1)];
pub const CAPTAIN: [Row; 2] = [(Move::Hook, 1, 3), (Move::Cutlass, 2, 2)];
pub const CRAB: [Move; 3] = [Move::Pinch, Move::Pinch, Move::Silt];

/// The round in which the Crab wakes by itself.
pub const CRAB_WAKES: u32 = 3;

impl Move {
    /// The power of its blow, or 0 if it has none.
    pub fn power(self) -> u32 {
        match self {
            Self::Hook => 6,
            Self::Lash => 7,
            Self::Sting => 9,
            Self::Snap => 11,
            Self::Cutlass => 14,
            Self::Pinch => 17,
            _ => 0,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Snap => "bares its teeth",
            Self::Lash => "raises its tail",
            Self::Coil => "begins to coil",
            Self::Curse => "mutters a curse",
            Self::Hook => "swings a hook",
            Self::Cutlass => "draws a cutlass",
            Self::Sting => "glows",
            Self::Tangle => "trails kelp",
            Self::Doze => "dozes",
            Self::Stir => "stirs",
            Self::Pinch => "opens a claw",
            Self::Silt => "churns the silt",
        })
    }
}

/// A foe's latest move, and how many times running it has come.
#[derive(Clone, Copy, Debug)]
pub struct Streak {
    pub latest: Move,
    times: u8,
}

impl Streak {
    pub fn new(first: Move) -> Self {
        Self { latest: first, times: 1 }
    }

    /// Draws the next move by weight, among those that may come. `roll(n)` gives a number below `n`.
    pub fn draw(&mut self, table: &[Row], roll: impl FnOnce(u32) -> u32) {
        let weight = |&(next, weight, most): &Row| {
            if next == self.latest && self.times >= most { 0 } else { weight }
        };
        let (point, mut sum) = (roll(table.iter().map(weight).sum()), 0);
        let drawn = table.iter().find(|row| {
            sum += weight(row);
            point < sum
        });
        match drawn {
            Some(&(next, ..)) if next != self.latest => *self = Self::new(next),
            _ => self.times += 1,
        }
    }
}
