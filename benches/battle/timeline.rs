//! How the fights end on a timeline. It checks `engine_timeline`, and is not timed.

use std::cmp::Reverse;

use crate::fights::{ADD, Ending, Fight, Figures, Kind};

const BOSS: usize = 4;

struct Unit {
    hp: u32,
    atk: u32,
    def: u32,
    spd: u32,
    due: u32,
    /// What its last wait overpaid.
    carry: u32,
}

impl Unit {
    fn wait(&mut self) {
        let ticks = (10_000 - self.carry).div_ceil(self.spd);
        (self.due, self.carry) = (self.due + ticks, ticks * self.spd + self.carry - 10_000);
    }
}

fn unit([hp, atk, def, spd]: Figures, now: u32) -> Unit {
    let mut unit = Unit { hp, atk, def, spd, due: now, carry: 0 };
    unit.wait();
    unit
}

pub fn ending(fight: &Fight) -> Ending {
    let figures = fight.party.into_iter().chain([fight.boss]);
    let mut units: Vec<Unit> = figures.map(|figures| unit(figures, 0)).collect();
    let max_hp = fight.boss[0];
    let mut shield = if fight.kind == Kind::Shielded { max_hp * 3 / 10 } else { 0 };
    let (mut boss_turns, mut turns, mut now) = (0, 0, 0);
    loop {
        let living = (0..units.len()).filter(|&at| units[at].hp > 0);
        let hero = living.clone().find(|&at| at < BOSS);
        let enemy = living.clone().find(|&at| at >= BOSS);
        let next = living.min_by_key(|&at| (units[at].due, Reverse(units[at].spd)));
        let (Some(hero), Some(enemy), Some(at)) = (hero, enemy, next) else {
            let hp = std::array::from_fn(|at| units[at].hp);
            return Ending {
                party_won: hero.is_some(),
                rounds: u32::div_ceil(now, 1_000),
                turns,
                hp,
            };
        };
        (now, turns) = (units[at].due, turns + 1);
        units[at].wait();
        boss_turns += u32::from(at == BOSS);

        let mut atk = units[at].atk;
        match fight.kind {
            _ if at != BOSS => {}
            Kind::Reflect if boss_turns % 3 == 1 => continue,
            Kind::Summoner if boss_turns % 3 == 1 && boss_turns > 1 => {
                units.extend([unit(ADD, now), unit(ADD, now)]);
                continue;
            }
            Kind::Enraged if units[BOSS].hp <= max_hp / 2 => atk = atk * 3 / 2,
            _ => {}
        }
        let target = if at < BOSS { enemy } else { hero };
        let damage = atk.saturating_sub(units[target].def).max(1);
        let absorbed = if target == BOSS { damage.min(shield) } else { 0 };
        let lost = (damage - absorbed).min(units[target].hp);
        shield -= absorbed;
        units[target].hp -= lost;
        if fight.kind == Kind::Reflect && target == BOSS && boss_turns % 3 != 0 {
            units[at].hp = units[at].hp.saturating_sub(lost / 2);
        }
    }
}
