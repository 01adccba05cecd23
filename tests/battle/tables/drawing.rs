//! Which move comes.

use super::*;
use crate::{facts::*, lab::C};

/// The chance of each move that the boss may announce after the next round.
fn odds(fight: &mut Fight<Stock>) -> Vec<(String, String)> {
    let odds = fight.run().battle.odds(100, |copy| {
        copy.submit(A, Action::Pass, &mut ()).unwrap();
        copy.run(&mut ());
        let boss = copy.entity(B).unwrap();
        boss.intent().map(|intent| boss.telegraph_text(intent.telegraph)).unwrap_or_default()
    });
    assert!(odds.is_exact());
    odds.ways()
        .map(|(name, _)| (name.clone(), odds.chance(|way| way == name).to_string()))
        .collect()
}

#[test]
fn weights_give_one_way_for_each_move_and_another_list_takes_over_below_half() {
    let mut fight = duel(Table::new([
        hit("Jab", 1).weight(3).hp_above(HALF),
        hit("Hook", 1).hp_above(HALF),
        hit("Bite", 1).hp_below(HALF),
    ]));
    assert_eq!(odds(&mut fight), [("Jab".into(), "75%".into()), ("Hook".into(), "25%".into())]);
    assert_ne!(fight.wound(B, 49).warned(B), "Bite");
    assert_eq!(fight.wound(B, 1).warned(B), "Bite");
    assert_eq!(odds(&mut fight), [("Bite".into(), "100%".into())]);
    assert_ne!(fight.meddle(|scene| _ = scene.heal(B, 1)).warned(B), "Bite");
    assert_eq!(fight.wound(B, 1).warned(B), "Bite");
}

#[test]
fn no_run_is_longer_than_its_limit_and_every_blow_is_as_announced() {
    let moves = [("Jab", 45, 2, 3), ("Hook", 35, 1, 5), ("Bite", 20, 1, 7)];
    let table = Table::new(
        moves.map(|(name, weight, most, power)| hit(name, power).weight(weight).max_in_a_row(most)),
    );
    let mut fight =
        Fight::of(Setup::new(Stock, [hero(1_000_000)], [boss(table)]).round_limit(20_000));
    let (mut longest, mut last, mut run) = ([0; 3], 0, 0);
    for _ in 0..10_000 {
        let at = moves.iter().position(|(name, ..)| *name == fight.warned(B)).unwrap();
        assert_eq!(fight.get(B).intent().unwrap().strike.power, moves[at].3);
        assert_eq!(fight.losses(), [moves[at].3]);
        (run, last) = (if at == last { run + 1 } else { 1 }, at);
        longest[at] = longest[at].max(run);
    }
    assert_eq!(longest, [2, 1, 1]);
}

#[test]
fn an_urgent_move_takes_the_place_of_the_announced_one_and_comes_once() {
    let mend = Move::new("Mend").urgent().once().hp_below(HALF).does(Deed::heal(20));
    let mut fight = duel(Table::new([hit("Jab", 3), mend]));
    fight.wound(B, 45).facts();
    let facts = fight.command(Action::Attack(B)).facts();
    assert!(matches!(facts[..], [Struck { .. }, IntentCancelled(B), Announced(B, _)]), "{facts:?}");
    assert_eq!(fight.warned(B), "Mend");
    assert_eq!(fight.run().hp(), [1_000_000, 65]);
    assert_eq!(fight.wound(B, 40).warned(B), "Jab");
}

#[test]
fn a_once_move_that_is_cancelled_can_still_come() {
    let mut fight = duel(Table::new([hit("Bash", 9).once().has(Shield)]));
    let shield = |scene: &mut Scene<Stock>| _ = scene.apply(B, Shield, 1, Lasts::Forever);
    assert_eq!(fight.meddle(shield).wait().warned(B), "Bash");
    assert_eq!(fight.wound(B, 1).warned(B), "");
    assert_eq!(fight.meddle(shield).losses(), [1, 9, 1, 1]);
}

#[test]
fn an_opening_comes_once_and_an_urgent_move_takes_no_step() {
    let moves = [hit("Roar", 2), hit("Jab", 3), hit("Hook", 4), hit("Nova", 9).urgent().every(4)];
    let table = Table::new(moves).opening(["Roar"]).sequence(["Jab", "Hook"]);
    assert_eq!(duel(table).losses(), [2, 3, 4, 9, 3, 4, 3, 9, 4]);

    let table = Table::new([hit("Roar", 2).weight(0), hit("Jab", 3)]).opening(["Roar", "Roar"]);
    assert_eq!(duel(table).losses(), [2, 2, 3, 3, 3]);
}

#[test]
fn a_step_draws_among_its_moves_and_with_none_is_a_plain_attack() {
    let moves = [hit("Jab", 3).weight(3), hit("Hook", 4), hit("Bash", 9).has(Shield)];
    let mut fight = duel(Table::new(moves).sequence(["Bash", "Jab, Hook or Bash"]));
    assert_eq!(odds(&mut fight), [("Jab".into(), "75%".into()), ("Hook".into(), "25%".into())]);
    assert!(matches!(fight.losses(), [1, 3 | 4, 1, 3 | 4]));
}

#[test]
fn a_stun_puts_a_move_off_and_an_interruption_loses_it() {
    let table = Table::new([hit("Jab", 3), hit("Hook", 4), hit("Nova", 9).urgent().every(3)]);
    let mut fight = duel(table.sequence(["Jab", "Hook"]));
    assert_eq!(
        fight.meddle(|scene| _ = scene.apply(B, Stun, (), Lasts::Turns(1))).losses(),
        [0, 3]
    );
    assert_eq!(fight.meddle(|scene| _ = scene.interrupt(B)).losses(), [1, 9, 3]);
}

#[test]
fn the_count_of_allies_is_watched() {
    let table = Table::new([hit("Order", 2).allies_at_least(1), hit("Rage", 9).allies_at_most(0)]);
    let mut fight = fight([hero(99)], [boss(table), Spawn::new("Imp", Stats::new(5, 0, 0, 0))]);
    assert_eq!(fight.warned(B), "Order");
    assert_eq!(fight.wound(C, 5).warned(B), "Rage");
    assert_eq!(fight.meddle(|scene| _ = scene.revive(C, 1)).warned(B), "Order");
}

#[test]
fn phases_follow_one_another_even_in_one_hit_and_count_turns_afresh() {
    let second = Table::new([hit("Hook", 4), hit("Nova", 9).urgent().every(2)]);
    let table = Table::new([hit("Jab", 3)])
        .phase(HALF, second)
        .phase(Ratio::percent(10), Table::new([hit("Bite", 7)]));
    let mut fight = duel(table.clone());
    assert_eq!(fight.losses(), [3]);
    assert_eq!(fight.wound(B, 50).losses(), [4, 9, 4]);
    assert_eq!(fight.meddle(|scene| _ = scene.heal(B, 50)).losses(), [9, 4]);

    let wounded = Fight::of(Setup::new(Stock, [hero(9)], [boss(table.clone()).hp(5)])).facts();
    assert!(
        matches!(wounded[..], [PhaseEntered(B, 2), PhaseEntered(B, 3), Announced(..)]),
        "{wounded:?}"
    );

    let mut fight = duel(table);
    let facts = fight.wound(B, 95).facts();
    assert!(
        matches!(
            facts[..],
            [.., IntentCancelled(B), PhaseEntered(B, 2), PhaseEntered(B, 3), Announced(..)]
        ),
        "{facts:?}"
    );
    assert_eq!(fight.losses(), [7]);
}

#[test]
fn a_boss_that_comes_back_announces_a_move() {
    let mut fight = fight(
        [hero(99)],
        [boss(Table::new([hit("Jab", 3)])), boss(Table::new([Move::new("Rest")]))],
    );
    assert_eq!(fight.wound(B, 100).warned(B), "");
    assert_eq!(fight.meddle(|scene| _ = scene.revive(B, 5)).warned(B), "Jab");
}

#[test]
fn no_view_shows_which_sudden_move_will_come() {
    let table = Table::new([hit("Nip", 2).sudden().weight(3), hit("Maul", 9).sudden()]);
    let mut fight = duel(table);
    assert_eq!(fight.get(B).intent(), None);
    let odds = fight.run().battle.view(Side::Party, 1).odds(100, |copy| {
        copy.submit(A, Action::Pass, &mut ()).unwrap();
        copy.run(&mut ());
        1_000_000 - copy.entity(A).unwrap().hp()
    });
    assert_eq!((odds.ways().len(), odds.chance(|&lost| lost == 9)), (2, Ratio::percent(25)));
}

#[test]
fn a_status_that_will_have_ended_by_the_move_counts_as_gone() {
    let brace = Move::new("Brace").lacks(Guard).does(Deed::gain(Guard, (), Lasts::Turns(1)));
    assert_eq!(
        duel(Table::new([brace, hit("Club", 8)]).sequence(["Brace", "Club"])).losses(),
        [0, 8, 0, 8]
    );

    let breath = || hit("Breath", 9).urgent().has(Enrage);
    let inhale = |lasts| Move::new("Inhale").does(Deed::gain(Enrage, Ratio::percent(200), lasts));
    for (lasts, expected) in [(Lasts::Turns(1), [0, 18, 0, 18]), (Lasts::UntilNextTurn, [0; 4])] {
        let mut fight = duel(Table::new([inhale(lasts), breath()]));
        assert_eq!(fight.losses(), expected);
        assert!(!fight.facts().contains(&IntentCancelled(B)));
    }
}
