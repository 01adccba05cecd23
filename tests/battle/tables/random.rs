//! Random tables, in random fights.

use proptest::prelude::any;

use super::*;
use crate::{chaos::Choices, seeded::check};

fn random_move(name: &'static str, choices: &mut Choices) -> Move<Stock> {
    let share = |choices: &mut Choices| Ratio::percent(10 + choices.below(80));
    let targets = [Target::Default, Target::Random, Target::Weakest, Target::AllOpponents];
    let row = Move::new(name);
    let mut row = match choices.below(6) {
        0 => row.target(Target::WeakestAlly).does(Deed::heal(share(choices))),
        1 => row.does(Deed::summon("add").max_adds(2)).does(Deed::gain(Shield, 9, Lasts::Turns(2))),
        2 => row.does(Deed::strike(share(choices))).does(Deed::give(Stun, (), Lasts::Turns(1))),
        3 => row.does(Deed::give(Poison, 4, Lasts::Rounds(2))).does(Deed::gain(
            Reflect,
            HALF,
            Lasts::Turns(1),
        )),
        _ => row
            .target(targets[choices.below(4) as usize])
            .does(Deed::strike(9).blows(1 + choices.below(3))),
    };
    for _ in 0..choices.below(4) {
        row = match choices.below(11) {
            0 => row.sudden(),
            1 => row.urgent().every(2 + choices.below(3)),
            2 => row.once(),
            3 => row.max_in_a_row(1),
            4 => row.hp_below(share(choices)),
            5 => row.hp_above(share(choices)),
            6 => row.has(Poison),
            7 => row.lacks(Shield),
            8 => row.target_lacks(Poison),
            9 => row.allies_at_least(1),
            _ => row.weight(1 + choices.below(5)),
        };
    }
    row
}

/// Tables with slips are drawn again.
fn random_boss(choices: &mut Choices) -> Spawn<Stock> {
    loop {
        let mut phase = || Table::new(["A", "B", "C"].map(|name| random_move(name, choices)));
        let (first, second) = (phase(), phase());
        let table = match choices.below(3) {
            0 => first.opening(["B"]).sequence(["A or B", "C"]),
            1 => first.phase(Ratio::percent(30), second),
            _ => first,
        };
        let spawn = boss(table).stats(Stats::new(90, 20, 1, choices.below(3)));
        if Setup::new(Stock, [hero(9)], [spawn.clone()]).recipe("add", hero(9)).start().is_ok() {
            return spawn;
        }
    }
}

pub(super) fn random_battle(seed: u64) -> BattleEngine<Stock> {
    let choices = &mut Choices(seed);
    let [party, enemies] = [(); 2].map(|()| [(); 2].map(|()| random_boss(choices)));
    let setup = Setup::new(Stock, party, enemies).recipe("add", random_boss(choices).hp(20));
    setup.seed(seed).spread(Ratio::percent(10)).round_limit(15).start().unwrap()
}

#[test]
fn a_move_that_was_announced_strikes_as_it_said() {
    let kept = std::cell::Cell::new(0);
    check(150, any::<u64>(), |seed| {
        let (mut battle, mut events) = (random_battle(seed), Vec::new());
        battle.run(&mut events);
        let (mut announced, mut doing) = (std::collections::BTreeMap::new(), None);
        for event in events {
            match event {
                Event::Announced { entity, intent, .. } => {
                    assert_eq!(announced.insert(entity, intent), None)
                }
                Event::IntentCancelled { entity, .. } => {
                    assert!(announced.remove(&entity).is_some())
                }
                Event::IntentMoved { entity, target, .. } => {
                    announced.get_mut(&entity).unwrap().target = Some(target)
                }
                Event::IntentKept { entity, .. } => {
                    doing = Some((entity, announced.remove(&entity).unwrap(), 0))
                }
                Event::Hit { entity, attacker, damage, .. } if damage.kind == HitKind::Strike => {
                    if let Some((by, intent, hits)) = &mut doing {
                        assert!(
                            attacker == Some(*by)
                                && intent.target.is_none_or(|target| target == entity)
                        );
                        assert!(
                            damage.attack.abs_diff(intent.strike.power)
                                <= intent.strike.power.div_ceil(10)
                        );
                        *hits += 1;
                    }
                }
                Event::ActionEnded { .. } => {
                    if let Some((_, intent, hits)) = doing.take() {
                        assert_eq!(hits > 0, intent.times > 0);
                        kept.set(kept.get() + 1);
                    }
                }
                _ => {}
            }
        }
    });
    assert!(kept.get() > 1_000);
}

#[cfg(feature = "serde")]
#[test]
fn a_fight_of_tables_goes_on_the_same_from_a_save_in_any_format() {
    check(25, (any::<u64>(), 0..25), |(seed, turns)| {
        let mut battle = random_battle(seed);
        (0..turns).for_each(|_| _ = battle.step(&mut ()));
        let loaded = BattleEngine::load(&battle.save().unwrap()).unwrap();
        let ending = |mut battle: BattleEngine<Stock>| {
            let (before, mut events) = (battle.checksum().unwrap(), Vec::new());
            battle.run(&mut events);
            (before, events, battle.checksum().unwrap())
        };
        let expected = ending(battle.clone());
        for copy in crate::lab::through_other_formats(&battle).into_iter().chain([loaded]) {
            assert_eq!(ending(copy), expected);
        }
    });
}

#[cfg(feature = "serde")]
#[test]
fn a_replay_of_tables_plays_as_it_was_recorded() {
    check(5, any::<u64>(), |seed| {
        let (mut recorder, mut recorded, mut played) =
            (Recorder::new(random_battle(seed)), Vec::new(), Vec::new());
        recorder.run(&mut recorded);
        let replay = Replay::<Stock>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
        replay.play(&mut played).unwrap();
        assert_eq!(played, recorded);
    });
}
