//! The host's own steps.

use miniboss::*;

use super::game::*;
use crate::{
    facts::*,
    lab::{self, A, B, C, D, Fight, fight},
};

#[test]
fn a_bot_sets_up_round_3_and_gets_just_that() {
    fn check<R: Game>() {
        let hero = || monster(9).controller((Dealer, Player));
        let mut fight = fight::<R>([hero()], [monster(1)]);
        let set_up = |scene: &mut Scene<R>| {
            *scene.shared_mut() = Table { energy: 2, hand: 0b1_0000, ..Table::default() };
            scene.replace(A, hero().hp(40).status(Shield, 5, Lasts::Forever)).unwrap();
            scene.skip_to_round(3)
        };
        assert_eq!(fight.run().battle.intervene(&mut (), set_up), Ok(true));
        let (table, hero) = (fight.battle.shared(), fight.battle.prompt().unwrap().entity());
        assert_eq!((fight.battle.round(), table.energy, table.hand), (3, 2, 0b1_0000));
        assert_eq!((hero.id(), hero.hp(), hero.status(Shield)), (A, 40, Some(5)));
        assert_eq!(fight.command(Action::Attack(B)).run().hp(), [35, 90]);
        assert_eq!(fight.battle.round(), 4);
    }
    check::<Open>();
    check::<Secret>();
}

#[test]
fn rounds_are_skipped_only_forwards_and_within_the_battle() {
    let mut fight = Fight::of(Setup::new(Open, [player(9)], [monster(1)]).round_limit(5));
    assert_eq!(fight.battle.intervene(&mut (), |scene| scene.skip_to_round(2)), Ok(false));
    let skips = |scene: &mut Scene<Open>| [0, 6, 5, 4].map(|round| scene.skip_to_round(round));
    assert_eq!(fight.run().battle.intervene(&mut (), skips), Ok([false, false, true, false]));
}

#[test]
fn a_replacement_is_checked_and_the_fallen_stay_fallen() {
    let mut fight = fight::<Open>([player(9), player(1).hp(0)], [monster(1)]);
    let replacements = |scene: &mut Scene<Open>| {
        [(D, player(1)), (A, player(1).hp(101)), (A, player(1).hp(0)), (B, player(1).name("Ghost"))]
            .map(|(id, spawn)| scene.replace(id, spawn).map_err(|invalid| invalid.field()))
    };
    assert_eq!(
        fight.battle.intervene(&mut (), replacements),
        Ok([Err("entity"), Err("hp"), Err("hp"), Ok(())])
    );
    assert_eq!((fight.hp(), fight.get(B).name()), (vec![100, 0, 100], "Ghost"));

    let start = |ctx: &mut Ctx<lab::Lab>| {
        let cause = ctx.replace(A, lab::dummy("Other", 1)).unwrap_err();
        lab::note(ctx, cause);
    };
    let fight = lab::fight(
        [lab::dummy("A", 9).controller(lab::Script { start, ..lab::IDLE })],
        [lab::dummy("B", 9)],
    );
    assert_eq!(fight.notes(), ["`entity` cannot be replaced while a hook of its controller runs"]);
}

#[test]
fn it_is_one_step_with_its_reactions_and_its_outcome() {
    let mut fight = fight::<Open>([player(9), player(1).in_reserve()], [monster(1)]);
    fight.run().battle.intervene(&mut (), |scene| scene.pierce(A, 999)).unwrap();
    assert_eq!(fight.battle.progress(), Progress::Ongoing, "the turn has ended with its entity");
    assert_eq!(fight.run().open(), [(A, Some(Ask::SendIn))]);

    fight.battle.intervene(&mut fight.sink, |scene| scene.dismiss(C)).unwrap();
    assert_eq!(fight.facts().last(), Some(&Ended(Outcome::PartyWon)));
    assert_eq!(
        fight.battle.intervene(&mut (), |_| panic!("it is over")),
        Err::<(), _>(Refusal::Over)
    );
}

#[test]
fn cutting_a_turn_short_closes_its_prompt() {
    let mut fight = fight::<Open>([player(9), player(5)], [monster(1)]);
    fight.run().battle.intervene(&mut (), |scene| scene.cut_turn_short()).unwrap();
    assert_eq!(fight.run().open(), [(B, None)]);
}

#[test]
fn planning_follows_those_whom_the_host_frees_or_stuns() {
    let mut fight =
        fight::<Secret>([player(9), player(1).status(Stun, (), Lasts::Forever)], [player(1)]);
    let serial = fight.command_for(C, Action::Defend).battle.prompt().unwrap().serial();
    fight.battle.intervene(&mut (), |scene| scene.remove(B, Stun)).unwrap();
    assert_eq!(
        (fight.open(), fight.battle.plan(C)),
        (vec![(A, None), (B, None)], Some(Action::Defend))
    );
    assert_eq!(fight.battle.check_serial(A, serial), Err(Refusal::Stale(A)));

    fight.command_for(B, Action::Pass);
    fight.battle.intervene(&mut (), |scene| scene.apply(A, Stun, (), Lasts::Turns(1))).unwrap();
    assert_eq!(fight.battle.next_to_act().map(Entity::id), Some(C), "the plans are all in");
}

#[test]
fn a_player_who_takes_over_from_a_bot_plans_with_the_rest_and_so_does_a_bot() {
    let mut fight = fight::<Secret>([player(9)], [monster(1).controller(Coin), player(1)]);
    let swap = |scene: &mut Scene<Secret>| {
        scene.replace(B, player(1)).and(scene.replace(C, monster(1).controller(Coin)))
    };
    assert_eq!(fight.run().battle.intervene(&mut (), swap), Ok(Ok(())));
    assert_eq!(fight.open(), [(A, None), (B, None)]);
    assert_eq!([B, C].map(|id| fight.battle.plan(id).is_some()), [false, true]);
}

#[test]
fn a_bot_that_takes_a_players_place_is_asked_for_the_action_or_the_answer() {
    let mut fight = fight::<Open>([player(9)], [player(1)]);
    let take_over = |scene: &mut Scene<Open>| scene.replace(A, monster(9)).unwrap();
    fight.run().battle.intervene(&mut (), take_over).unwrap();
    assert_eq!(fight.run().hp(), [100, 90]);
    assert_eq!(fight.battle.prompt().map(Prompt::id), Some(B));

    let mut fight = lab::fight::<Open>([player(9), player(1).in_reserve()], [player(1)]);
    fight.run().command(Action::Skill(Move::HitAndRun(C)));
    fight.battle.intervene(&mut (), take_over).unwrap();
    assert!(fight.get(B).is_up());
}

#[test]
fn rising_withdraws_the_question_that_was_put_to_the_fallen() {
    let mut fight = fight::<Open>([player(9), player(1).in_reserve()], [monster(1)]);
    fight.run().battle.intervene(&mut (), |scene| scene.pierce(A, 100)).unwrap();
    fight.battle.intervene(&mut (), |scene| scene.revive(A, 50)).unwrap();
    assert_eq!(fight.run().battle.prompt().map(|it| (it.id(), it.question())), Some((A, None)));
}

#[test]
fn a_replaced_entitys_turn_is_ordered_by_its_new_spd() {
    for old_spd in [4, 6] {
        let mut fight = fight::<Secret>([player(5)], [player(old_spd)]);
        fight
            .run()
            .battle
            .intervene(&mut (), |scene| scene.replace(B, player(5)).unwrap())
            .unwrap();
        assert!(fight.battle.waiting().map(Entity::id).eq([A, B]));
    }
}
