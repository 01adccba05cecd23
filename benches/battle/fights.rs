//! The fights that every contestant plays, in no contestant's form.

use crate::seeded::Seeded;

/// Max HP, ATK, DEF and SPD.
pub type Figures = [u32; 4];

pub const ADD: Figures = [10, 3, 0, 5];
pub const ROUND_LIMIT: u32 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Shielded,
    Summoner,
    Enraged,
    Reflect,
}

#[derive(Debug)]
pub struct Fight {
    pub party: [Figures; 4],
    pub kind: Kind,
    pub boss: Figures,
}

#[derive(Debug, PartialEq)]
pub struct Ending {
    pub party_won: bool,
    pub rounds: u32,
    pub turns: u64,
    /// The party's HP, then the boss's.
    pub hp: [u32; 5],
}

pub fn seeded(count: usize) -> Vec<Fight> {
    let party = [[60, 9, 4, 12], [45, 11, 2, 7], [50, 7, 3, 10], [70, 6, 6, 6]];
    let bosses = [
        (Kind::Shielded, [120, 15, 4, 10]),
        (Kind::Summoner, [100, 12, 3, 9]),
        (Kind::Enraged, [140, 14, 2, 8]),
        (Kind::Reflect, [110, 13, 3, 11]),
    ];
    let mut seeded = Seeded::new(2);
    let fight = |_| {
        let (kind, [hp, atk, def, spd]) = bosses[seeded.within(0..=3) as usize];
        let boss = [(hp, hp / 4), (atk, 2), (def, 1), (spd, 2)]
            .map(|(mean, by)| seeded.within(mean - by..=mean + by));
        Fight { party, kind, boss }
    };
    (0..count).map(fight).collect()
}
