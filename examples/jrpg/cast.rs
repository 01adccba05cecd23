//! The heroes, and the stock minibosses with this game's sheets.

use miniboss::*;

use crate::game::{FIRE, Game, ICE, Job, Sheet};

/// In marching order: the minibosses attack whoever is first.
pub fn party() -> [Spawn<Game>; 4] {
    let hero = |job: Job, stats: Stats, sheet: Sheet| {
        let sheet = Sheet { job: Some(job), ..sheet };
        Spawn::new(format!("{job:?}"), stats).data(sheet).controller(Player)
    };
    let plain = Sheet { mp: 8, critical: Ratio::percent(10), ..Sheet::default() };
    let nimble = Sheet { evasion: Ratio::percent(20), critical: Ratio::percent(25), ..plain };
    [
        hero(Job::Rogue, Stats::new(70, 5, 4, 13), nimble),
        hero(Job::Knight, Stats::new(120, 4, 8, 9), plain),
        hero(Job::Mage, Stats::new(50, 3, 2, 9), Sheet { mp: 22, magic: 7, ..plain }),
        hero(Job::Cleric, Stats::new(65, 3, 4, 8), Sheet { mp: 17, magic: 5, ..plain }),
    ]
}

pub fn minibosses() -> [Spawn<Game>; 4] {
    let boss = Sheet {
        magic: 4,
        critical: Ratio::percent(5),
        willpower: Ratio::percent(70),
        ..Sheet::default()
    };
    [
        shielded_miniboss().data(Sheet { weak_to: FIRE, magic: 7, ..boss }),
        summoner_miniboss().data(Sheet { strong_against: FIRE | ICE, ..boss }),
        enraged_miniboss().data(Sheet { weak_to: ICE, strong_against: FIRE, magic: 8, ..boss }),
        reflect_miniboss().data(Sheet { evasion: Ratio::percent(20), ..boss }),
    ]
}
