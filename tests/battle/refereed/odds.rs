//! The odds of a strike, and of any play.

use std::collections::{BTreeMap, BTreeSet};

use miniboss::*;
use proptest::prop_oneof;

use super::court::*;
use crate::{
    script::{Do, Hook},
    seeded::{any_figure, check},
};

const PERCENT: u64 = CERTAIN / 100;

/// Hits nine times in ten, and one hit in ten is tripled.
const KEEN: Rulings = Rulings {
    accuracy: |_| Ratio::percent(90),
    damage: |attack, _, rolls| match rolls.chance(Ratio::percent(10)) {
        true => (3 * attack, CRITICAL),
        false => (attack, Tags::NONE),
    },
    ..STOCK
};

fn at_prompt(setup: Setup<Court>) -> BattleEngine<Court> {
    let mut battle = setup.start().unwrap();
    battle.run(&mut ());
    battle
}

fn duel(rulings: Rulings) -> BattleEngine<Court> {
    at_prompt(rulings.setup([hero()], [post(50, 0)]))
}

/// The odds of what `code` leaves in the hero's data.
fn odds_of(limit: u32, code: Hook<Court>) -> Odds<u32> {
    duel(STOCK).odds(limit, |copy| {
        copy.submit(A, Action::Skill(Do(code)), &mut ()).unwrap();
        *copy.entity(A).unwrap().data()
    })
}

/// The ways, once it is checked that they are whole.
fn ways<T: Copy>(odds: &Odds<T>) -> Vec<(T, u64)> {
    assert!(odds.ways().all(|(_, weight)| weight > 0));
    assert_eq!(odds.ways().map(|(_, weight)| weight).sum::<u64>(), CERTAIN);
    odds.ways().map(|(&result, weight)| (result, weight)).collect()
}

#[test]
fn a_strike_that_may_miss_or_be_critical_has_three_ways() {
    let odds = duel(KEEN).strike_odds(A, B, 20, 3).unwrap();
    let summary = |(way, weight): (StrikeResult, u64)| (way.lost(), way.fells, weight);
    assert_eq!(
        ways(&odds).into_iter().map(summary).collect::<Vec<_>>(),
        [(0, false, 10 * PERCENT), (20, false, 81 * PERCENT), (50, true, 9 * PERCENT)]
    );
    assert!(odds.is_exact());
    assert_eq!(odds.chance(|way| way.hit.is_none()), Ratio::percent(10));
    assert!((odds.mean(StrikeResult::lost) - 20.7).abs() < 1e-9);
}

#[test]
fn a_strikes_odds_need_both_entities_up() {
    let battle = at_prompt(STOCK.setup([hero()], [post(9, 0).hp(0), post(9, 0)]));
    for (attacker, target) in [(A, B), (B, A), (A, D), (D, A)] {
        assert_eq!(battle.strike_odds(attacker, target, 1, 9), None);
    }
}

#[test]
fn a_strikes_odds_are_those_of_the_attack_through_cover_and_statuses() {
    let rulings = Rulings { cover: |blow| (blow.attack > 30).then_some(C), ..KEEN };
    let hero = hero().status(Enrage, Ratio::percent(150), Lasts::Forever);
    let shielded = post(60, 0).status(Shield, 7, Lasts::Forever).status(Frail, 90, Lasts::Forever);
    let thorny = post(33, 0).status(Reflect, Ratio::percent(20), Lasts::Forever);
    let battle = at_prompt(rulings.setup([hero], [shielded, thorny]).spread(Ratio::percent(25)));

    let played = battle.odds(999, |copy| {
        let mut events = Vec::new();
        copy.submit(A, Action::Attack(B), &mut events).unwrap();
        let blow = events.iter().find_map(|event| match *event {
            Event::Hit { entity, damage, .. } => Some((entity, Some(damage))),
            Event::Missed { entity, .. } => Some((entity, None)),
            _ => None,
        });
        blow.map(|(target, hit)| (target, hit, !copy.entity(target).unwrap().is_up()))
    });
    let foreseen = ways(&battle.strike_odds(A, B, 20, 999).unwrap());
    assert!(played.is_exact() && foreseen.len() == 33);
    for target in [B, C] {
        assert!(foreseen.iter().any(|(way, _)| way.target == target && way.fells));
    }
    let foreseen = foreseen.iter().map(|&(way, n)| (Some((way.target, way.hit, way.fells)), n));
    assert!(foreseen.eq(ways(&played)));
}

#[test]
fn the_spread_has_one_way_for_each_of_its_results() {
    let spreads = prop_oneof![0..40u32, 0..=10_000u32];
    check(150, (any_figure(), spreads), |(power, spread)| {
        let mut rolls = BTreeMap::<u32, u64>::new();
        for scale in 10_000 - spread..=10_000 + spread {
            *rolls.entry(Ratio::from_basis_points(scale).scale(power)).or_default() += 1;
        }
        let setup = STOCK.setup([hero()], [post(9, 0)]).spread(Ratio::from_basis_points(spread));
        let odds = at_prompt(setup).strike_odds(A, B, power, 20_001).unwrap();
        assert!(odds.is_exact() && odds.ways().len() == rolls.len());
        for ((way, weight), (attack, rolls)) in ways(&odds).into_iter().zip(rolls) {
            let due = u128::from(CERTAIN) * u128::from(rolls) / u128::from(2 * spread + 1);
            assert_eq!(way.hit.unwrap().attack, attack);
            assert!(weight.abs_diff(due as u64) <= 1);
        }
    });
}

#[test]
fn a_roll_has_a_way_for_each_face_and_a_certainty_has_one() {
    let third = CERTAIN / 3;
    let roll = odds_of(3, |ctx| *ctx.my_data_mut() = ctx.roll(3));
    assert_eq!(ways(&roll), [(0, third), (1, third), (2, third + 1)]);

    let certain = odds_of(1, |ctx| {
        let chances = [0, 100, 250].map(|percent| ctx.chance(Ratio::percent(percent)));
        *ctx.my_data_mut() = ctx.roll(0) + ctx.roll(1) + u32::from(chances == [false, true, true]);
    });
    assert_eq!((ways(&certain), certain.is_exact()), (vec![(1, CERTAIN)], true));
}

#[test]
fn a_later_draw_may_depend_on_an_earlier_one() {
    let odds = odds_of(9, |ctx| {
        *ctx.my_data_mut() = if ctx.chance(Ratio::percent(20)) { 1 + ctx.roll(2) } else { 0 };
    });
    assert_eq!(ways(&odds), [(0, 80 * PERCENT), (1, 10 * PERCENT), (2, 10 * PERCENT)]);
}

#[test]
fn a_chance_is_0_or_100_percent_only_when_it_is_so() {
    let odds = odds_of(9, |ctx| {
        let rare = Ratio::from_basis_points(1);
        *ctx.my_data_mut() = u32::from(ctx.chance(rare) && ctx.chance(rare));
    });
    let tests: [fn(&u32) -> bool; 4] = [|&n| n == 2, |&n| n == 1, |&n| n == 0, |&n| n < 2];
    assert_eq!(tests.map(|test| odds.chance(test).basis_points()), [0, 1, 9_999, 10_000]);
}

#[test]
fn past_the_limit_the_answer_is_a_fair_sample_and_says_so() {
    let two_dice: Hook<Court> = |ctx| *ctx.my_data_mut() = ctx.roll(40) + ctx.roll(40);
    assert!(odds_of(1_600, two_dice).is_exact());
    let sample = odds_of(1_599, two_dice);
    assert_eq!((sample.is_exact(), ways(&sample).len()), (false, 1_599));
    assert!((sample.mean(|&sum| sum) - 39.0).abs() < 1.5);
    assert_eq!(sample, odds_of(1_599, two_dice));
    assert_eq!(ways(&odds_of(0, two_dice)).len(), 1);
}

#[test]
fn a_loop_that_draws_until_it_is_content_ends() {
    let until_high: Hook<Court> = |ctx| {
        while !ctx.chance(Ratio::percent(50)) {
            *ctx.my_data_mut() += 1;
        }
    };
    let until_low: Hook<Court> = |ctx| {
        while ctx.chance(Ratio::percent(50)) {
            *ctx.my_data_mut() += 1;
        }
    };
    for code in [until_high, until_low] {
        let odds = odds_of(200, code);
        assert!(odds.is_exact() && ways(&odds).len() > 50);
        assert_eq!(odds.chance(|&retries| retries == 2), Ratio::from_basis_points(1_250));
        assert!((odds.mean(|&retries| retries) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn asking_draws_nothing_and_ignores_the_battles_luck() {
    let [mut asked, mut untouched] = [(); 2].map(|()| KEEN.fight([hero()], [post(50, 0)]));
    let ask = |battle: &BattleEngine<Court>| {
        let played = battle.odds(2, |copy| {
            copy.submit(A, Action::Attack(B), &mut ()).unwrap();
            copy.entity(B).unwrap().hp()
        });
        (battle.strike_odds(A, B, 20, 9), played)
    };
    let answer = ask(&asked.run().battle);
    for luck in [Luck::Low, Luck::High, Luck::Seed(9)] {
        assert_eq!(ask(&asked.battle.fork(luck)), answer);
    }
    assert_eq!(next_draws(&mut asked), next_draws(&mut untouched));
}

#[test]
fn a_clone_of_the_copy_rolls_as_an_ordinary_battle() {
    let children = duel(STOCK).odds(1, |copy| copy.clone());
    let (child, _) = children.ways().next().unwrap();
    let mut fight = Fight { battle: child.clone(), sink: Default::default() };
    let draws = [(); 3].map(|()| next_draws(&mut fight));
    assert!(children.is_exact() && draws[0] != draws[1] && draws[1] != draws[2]);
}

#[test]
fn a_draw_by_a_clone_or_a_fork_makes_the_answer_a_fair_sample() {
    let battle = duel(Rulings { accuracy: |_| Ratio::percent(75), ..STOCK });
    let hits = |battle: &mut BattleEngine<Court>| {
        battle.submit(A, Action::Attack(B), &mut ()).unwrap();
        battle.entity(B).unwrap().hp() < 50
    };
    let mut reused = battle.clone();
    let on_clones = [
        battle.odds(4_000, |copy| hits(&mut copy.clone())),
        battle.odds(4_000, |copy| hits(&mut copy.clone().clone())),
        battle.odds(4_000, |copy| {
            reused.clone_from(copy);
            hits(&mut reused)
        }),
    ];
    for odds in on_clones {
        let chance = odds.chance(|&hit| hit);
        assert!(
            !odds.is_exact() && (Ratio::percent(73)..Ratio::percent(77)).contains(&chance),
            "{chance}"
        );
    }
    for luck in [Luck::Seed(1), Luck::High] {
        assert!(!battle.odds(9, |copy| hits(&mut copy.fork(luck))).is_exact());
    }
    assert!(battle.odds(9, |copy| copy.clone().submit(A, Action::Pass, &mut ())).is_exact());
    assert!(battle.odds(9, |copy| copy.clone().odds(9, hits).is_exact()).is_exact());
}

#[test]
fn clones_from_ways_of_equal_weight_have_different_luck() {
    let children = duel(STOCK).odds(9, |copy| {
        copy.submit(A, Action::Skill(Do(|ctx| _ = ctx.roll(8))), &mut ()).unwrap();
        copy.clone()
    });
    let draw = |(child, _): (&BattleEngine<Court>, u64)| {
        next_draws(&mut Fight { battle: child.clone(), sink: Default::default() })
    };
    assert!(children.is_exact());
    assert_eq!(children.ways().map(draw).collect::<BTreeSet<_>>().len(), 8);
}

#[test]
fn a_play_that_changes_its_luck_gets_a_sample() {
    let battle = duel(STOCK);
    assert!(!battle.odds(5, |copy| copy.reseed(Luck::Seed(1))).is_exact());
    assert!(!battle.odds(5, |copy| copy.clone_from(&battle)).is_exact());
}

#[test]
fn odds_within_odds_leave_the_outer_ways_alone() {
    let odds = duel(KEEN).odds(9, |copy| {
        copy.submit(A, Action::Attack(B), &mut ()).unwrap();
        let seen = copy.preview(A, B, 20).map(|preview| preview.high.lost);
        (seen, copy.strike_odds(A, B, 30, 9).map(|next| next.chance(|way| way.fells)))
    });
    let way = |seen, fells, percent| ((Some(seen), Some(Ratio::percent(fells))), percent * PERCENT);
    assert_eq!(ways(&odds), [way(50, 9, 10), way(30, 90, 81), ((None, None), 9 * PERCENT)]);
}

#[test]
fn a_chance_is_rounded_to_the_nearest_basis_point() {
    let mut fight = STOCK.fight([hero()], [post(99, 0)]);
    let odds = fight.run().battle.odds(3, |copy| {
        let strike = Do(|ctx| {
            let power = ctx.roll(3);
            ctx.pierce(B, power);
        });
        copy.submit(A, Action::Skill(strike), &mut ()).unwrap();
        copy.entity(B).unwrap().hp()
    });
    let chances = [odds.chance(|&hp| hp == 99), odds.chance(|&hp| hp < 99)];
    assert_eq!(chances.map(Ratio::basis_points), [3_333, 6_667]);
}
