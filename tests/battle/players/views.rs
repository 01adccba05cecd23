//! One side's view, and what a search can learn.

use std::collections::BTreeSet;

use miniboss::*;

use super::game::*;
use crate::lab::{A, B, C, Fight, fight};

fn against_a_coin(seed: u64) -> BattleEngine<Secret> {
    let setup = Setup::new(Secret, [player(9)], [monster(1).controller(Coin)]).seed(seed);
    let mut battle = setup
        .shared(Table { hand: 0b110, pile: [3, 1, 4, 5, 2], ..Table::default() })
        .start()
        .unwrap();
    battle.run(&mut ());
    battle
}

/// Plays one round, and says whether the coin defended, which it then did first.
fn defends(battle: &mut BattleEngine<Secret>) -> bool {
    battle.submit(A, Action::Attack(B), &mut ()).unwrap();
    (0..2).for_each(|_| _ = battle.step(&mut ()));
    assert_eq!(battle.shared().tosses, 1, "what a guess changes is dropped");
    battle.entity(B).unwrap().hp() == 95
}

#[test]
fn forks_of_a_view_guess_at_a_monsters_plan() {
    for seed in 0..4 {
        let battle = against_a_coin(seed);
        let view = battle.view(Side::Party, 0);
        assert!(battle.plan(B).is_some() && view.plan(B).is_none());
        let count = |of: &BattleEngine<Secret>| {
            (0..100).filter(|&seed| defends(&mut of.fork(Luck::Seed(seed)))).count()
        };
        assert!([0, 100].contains(&count(&battle)));
        assert!((35..=65).contains(&count(&view)), "{}", count(&view));
    }
}

#[test]
fn the_odds_of_a_view_cover_the_hidden_plan_and_the_concealed_pile() {
    let view = against_a_coin(0).view(Side::Party, 0);
    let odds = view.odds(240, |copy| (defends(copy), copy.shared().pile[0]));
    assert!(odds.is_exact());
    assert_eq!(odds.chance(|&(defends, _)| defends), Ratio::percent(50));
    assert_eq!(odds.chance(|&(_, top)| top == 3), Ratio::percent(20));
}

#[test]
fn a_view_hides_the_rivals_plan_and_keeps_its_own() {
    let mut fight = fight::<Secret>([player(5), player(5)], [player(9)]);
    fight.command_for(A, Action::Defend).command_for(C, Action::Attack(A));
    let seen = |side| {
        let view = fight.battle.view(side, 1);
        ([A, C].map(|id| view.plan(id)), view.prompts().map(Prompt::id).collect::<Vec<_>>())
    };
    assert_eq!(seen(Side::Party), ([Some(Action::Defend), None], vec![B, C]));
    assert_eq!(seen(Side::Enemies), ([None, Some(Action::Attack(A))], vec![A, B]));
}

#[test]
fn a_view_hides_the_priority_that_a_plan_earned() {
    let mut fight = fight::<Secret>([player(9)], [player(1)]);
    fight.command(Action::Pass).command(Action::Defend);
    let first = |battle: &Battle<Secret>| battle.next_to_act().map(Entity::id);
    let views = [Side::Party, Side::Enemies].map(|side| first(&fight.battle.view(side, 1)));
    assert_eq!((first(&fight.battle), views), (Some(B), [Some(A), Some(B)]));
}

#[test]
fn a_view_hides_answers_and_guesses_at_a_controllers() {
    let mut fight = Fight { battle: against_a_coin(1), sink: Default::default() };
    let view = fight.ask(&[(B, Ask::Discard), (A, Ask::Revenge)]).battle.view(Side::Party, 1);
    let hands = |of: &BattleEngine<Secret>| -> BTreeSet<u8> {
        let hand_left = |seed| {
            let mut fork = of.fork(Luck::Seed(seed));
            fork.submit(A, Action::Skill(Move::Avenge(B)), &mut ()).unwrap();
            fork.shared().hand
        };
        (0..20).map(hand_left).collect()
    };
    assert_eq!((hands(&fight.battle).len(), hands(&view)), (1, [0b010, 0b100].into()));
}

#[test]
fn each_fork_conceals_afresh_and_nothing_depends_on_the_secret() {
    let view = |pile, bench: Spawn<Secret>| {
        let setup = Setup::new(Secret, [player(9)], [player(1), bench.in_reserve()]);
        setup.shared(Table { pile, ..Table::default() }).start().unwrap().view(Side::Party, 7)
    };
    let one = view([1, 2, 3, 4, 5], monster(4).name("Dragon").controller(Coin));
    let other = view([5, 3, 1, 2, 4], player(8).status(Shield, 3, Lasts::Forever));
    assert_eq!((one.shared(), one.entity(C).unwrap().name()), (other.shared(), "Unknown"));
    #[cfg(feature = "serde")]
    assert_eq!(one.save(), other.save());
    let piles: BTreeSet<_> = (0..50).map(|seed| one.fork(Luck::Seed(seed)).shared().pile).collect();
    assert!(piles.len() > 30, "{}", piles.len());
}

#[test]
fn a_view_with_the_battles_own_seed_has_other_dice() {
    let wins = |mut battle: BattleEngine<Open>| {
        battle.run(&mut ());
        battle.submit(A, Action::Skill(Move::Gamble(B)), &mut ())
            == Ok(Progress::Over(Outcome::PartyWon))
    };
    let foreseen = (0..200).filter(|&seed| {
        let battle = Setup::new(Open, [player(9)], [monster(1)]).seed(seed).start().unwrap();
        wins(battle.view(Side::Party, seed)) == wins(battle)
    });
    assert!((70..130).contains(&foreseen.count()));
}

#[test]
fn a_policy_that_clones_the_battle_to_look_ahead_still_loses_gambles() {
    let idler = monster(1).stats(Stats::new(9, 0, 0, 1));
    let battle = Setup::new(Open, [player(9)], [idler]).round_limit(50).start().unwrap();
    let gamble = Action::Skill(Move::Gamble(B));
    let peeks = |battle: &BattleEngine<Open>, _: Prompt<Open>, _: &mut Rolls| {
        let wins =
            battle.clone().submit(A, gamble, &mut ()) == Ok(Progress::Over(Outcome::PartyWon));
        if wins { gamble } else { Action::Pass }
    };
    let (tally, ()) = simulate_with(&battle, 0..1_000, peeks, || ()).unwrap();
    let counts = [Outcome::PartyWon, Outcome::EnemiesWon].map(|outcome| tally.count(outcome));
    assert!(counts.iter().all(|count| (430..570).contains(count)), "{counts:?}");
}

#[test]
fn what_a_question_holds_can_be_concealed() {
    let mut fight = fight::<Open>([player(9)], [player(1)]);
    let battle = &fight.ask(&[(B, Ask::Peek(7))]).battle;
    let questions = [battle.question(B), battle.view(Side::Party, 1).question(B)];
    assert_eq!(questions, [Some(Ask::Peek(7)), Some(Ask::Peek(0))]);
}

#[cfg(feature = "serde")]
#[test]
fn neither_the_dice_nor_a_monsters_plan_shows_in_a_views_bytes() {
    let (mut plans, mut views) = (BTreeSet::new(), BTreeSet::new());
    for mut battle in (0..8).map(against_a_coin) {
        plans.insert(battle.plan(B) == Some(Action::Defend));
        views.insert(battle.view(Side::Party, 1).save().unwrap());
        battle.submit(A, Action::Pass, &mut ()).unwrap();
        views.insert(battle.view(Side::Party, 1).save().unwrap());
    }
    assert_eq!((plans.len(), views.len()), (2, 2), "one view while planning, and one after");
}
