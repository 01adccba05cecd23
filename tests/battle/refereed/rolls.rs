//! Previews and fixed luck, however a formula reads its rolls.

use miniboss::*;

use super::court::*;
use crate::script::Hook;

type Formula = fn(u32, &Blow<Court>, &mut Rolls) -> (u32, Tags);

fn range(damage: Formula) -> (u32, u32) {
    let battle = Rulings { damage, ..STOCK }.fight([hero()], [post(u32::MAX, 0)]).battle;
    let preview = battle.preview(A, B, 20).unwrap();
    (preview.low.lost, preview.high.lost)
}

fn tenth(rolls: &mut Rolls) -> bool {
    rolls.chance(Ratio::percent(10))
}

fn again_on_a_1(rolls: &mut Rolls) -> u32 {
    std::iter::repeat_with(|| 1 + rolls.roll(6)).find(|&face| face != 1).unwrap()
}

#[test]
fn a_preview_has_the_least_and_the_most() {
    assert_eq!(
        range(|attack, _, rolls| (if tenth(rolls) { 1 } else { attack }, Tags::NONE)),
        (1, 20)
    );
    assert_eq!(range(|attack, _, rolls| (attack + 99 - rolls.roll(100), Tags::NONE)), (20, 119));
    assert_eq!(range(|_, _, rolls| ([10, 30, 2, 20][rolls.roll(4) as usize], Tags::NONE)), (2, 30));
    let d100: Formula = |attack, _, rolls| {
        (
            match rolls.roll(100) {
                0..5 => 3 * attack,
                5..10 => 0,
                _ => attack,
            },
            Tags::NONE,
        )
    };
    assert_eq!(range(d100), (0, 60));
    let fumbles_or_crits: Formula = |_, _, rolls| {
        let dice: u32 = (0..4).map(|_| 1 + rolls.roll(6)).sum();
        (
            if tenth(rolls) {
                1
            } else if tenth(rolls) {
                3 * dice
            } else {
                dice
            },
            Tags::NONE,
        )
    };
    assert_eq!(range(fumbles_or_crits), (1, 72));
    assert_eq!(
        range(|_, _, rolls| ((0..100).map(|_| 1 + rolls.roll(6)).sum(), Tags::NONE)),
        (100, 600)
    );
}

#[test]
fn a_loop_of_rolls_ends_in_a_preview() {
    assert_eq!(range(|_, _, rolls| (again_on_a_1(rolls), Tags::NONE)), (2, 6));
    let explodes: Formula =
        |_, _, rolls| (1 + (0..).take_while(|_| tenth(rolls)).count() as u32, Tags::NONE);
    assert_eq!(range(explodes).0, 1);
    let waits_for_the_middle: Formula = |_, _, rolls| {
        (
            std::iter::repeat_with(|| rolls.roll(100))
                .find(|&roll| (40..60).contains(&roll))
                .unwrap(),
            Tags::NONE,
        )
    };
    assert_eq!(range(waits_for_the_middle), (40, 59));
}

#[test]
fn a_loop_of_rolls_ends_under_fixed_luck_and_the_next_turns_are_fixed_again() {
    let rulings = Rulings {
        accuracy: |_| Ratio::percent(50),
        damage: |_, _, rolls| (again_on_a_1(rolls), Tags::NONE),
        ..STOCK
    };
    let loops: [Hook<Court>; 2] =
        [|ctx| while ctx.roll(9) == ctx.roll(9) {}, |ctx| while ctx.strike(B, 1).is_none() {}];
    for (luck, next) in [(Luck::Low, 0), (Luck::High, u32::MAX - 1)] {
        for code in loops {
            let mut fight = rulings.fight([hero()], [post(99, 0)]);
            fight.battle.reseed(luck);
            assert!(fight.battle.preview(A, B, 1).unwrap().low.lost > 1);
            assert_eq!(next_draws(fight.act(code)), next);
        }
    }
}

#[test]
fn fixed_luck_counts_its_rolls_by_the_turn_whether_it_is_run_or_stepped() {
    let gambler = Script {
        turn_end: |ctx| *ctx.my_data_mut() += (0..40_000).map(|_| ctx.roll(9)).sum::<u32>(),
        ..Script::IDLE
    };
    let start = STOCK.setup([actor(gambler)], [post(9, 0)]).round_limit(3).start().unwrap();
    let mut battle = start.fork(Luck::Low);
    assert_eq!(
        (battle.run(&mut ()), battle.entity(A).unwrap().data()),
        (Some(Outcome::Timeout), &0)
    );
}
