//! A hand-written loop for exactly these fights.

use crate::fights::{ADD, Ending, Fight, Figures, Kind, ROUND_LIMIT};

const BOSS: usize = 4;
/// More entities than any of these fights has.
const ROOM: usize = 32;

#[derive(Clone, Copy, Default)]
struct Unit {
    hp: u32,
    atk: u32,
    def: u32,
}

fn unit([hp, atk, def, _]: Figures) -> Unit {
    Unit { hp, atk, def }
}

pub fn play(fight: &Fight) -> Ending {
    let mut units = [Unit::default(); ROOM];
    let mut order: [u8; ROOM] = std::array::from_fn(|at| at as u8);
    let figures = |at: usize| if at == BOSS { fight.boss } else { fight.party[at] };
    for (at, slot) in units.iter_mut().enumerate().take(BOSS + 1) {
        *slot = unit(figures(at));
    }
    // Adds are slower than everyone else, so they only ever join the end of the order.
    order[..=BOSS].sort_by_key(|&at| !figures(at.into())[3]);

    let max_hp = fight.boss[0];
    let mut shield = if fight.kind == Kind::Shielded { (max_hp * 3 / 10).max(1) } else { 0 };
    let mut fury_at = if fight.kind == Kind::Enraged { max_hp / 2 } else { 0 };
    let (mut boss_turns, mut veiled) = (0, false);
    // Each side falls in joining order, but for a hero who falls to a reflection.
    let (mut joined, mut first_hero, mut first_enemy, mut heroes) = (BOSS + 1, 0, BOSS, BOSS);
    let (mut rounds, mut turns) = (0, 0);

    'battle: while rounds < ROUND_LIMIT {
        rounds += 1;
        for &at in &order[..joined] {
            let at = usize::from(at) % ROOM;
            let Unit { hp, atk, .. } = units[at];
            if hp == 0 {
                continue;
            }
            turns += 1;
            let mut hurt = at;
            if at < BOSS {
                let target = &mut units[first_enemy % ROOM];
                let mut damage = atk.saturating_sub(target.def).max(1);
                let absorbed = damage.min(shield);
                shield -= absorbed;
                damage = (damage - absorbed).min(target.hp);
                target.hp -= damage;
                if target.hp == 0 {
                    first_enemy += 1;
                } else if target.hp <= fury_at {
                    (target.atk, fury_at) = (target.atk * 3 / 2, 0);
                }
                if veiled {
                    units[at].hp = hp.saturating_sub(damage / 2);
                }
            } else {
                if at == BOSS {
                    boss_turns += 1;
                    if fight.kind == Kind::Reflect {
                        veiled = boss_turns % 3 != 0;
                        if boss_turns % 3 == 1 {
                            continue;
                        }
                    } else if fight.kind == Kind::Summoner && boss_turns % 3 == 1 && boss_turns > 1
                    {
                        units[joined..joined + 2].fill(unit(ADD));
                        joined += 2;
                        continue;
                    }
                }
                hurt = first_hero % ROOM;
                let target = &mut units[hurt];
                target.hp = target.hp.saturating_sub(atk.saturating_sub(target.def).max(1));
            }
            if units[hurt].hp == 0 {
                heroes -= 1;
                if heroes == 0 {
                    break 'battle;
                }
                while units[first_hero % ROOM].hp == 0 {
                    first_hero += 1;
                }
            }
            if first_enemy == joined {
                break 'battle;
            }
        }
    }
    let party_won = heroes > 0 && first_enemy == joined;
    Ending { party_won, rounds, turns, hp: std::array::from_fn(|at| units[at].hp) }
}
