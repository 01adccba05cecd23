//! Commands name their entities.

use miniboss::*;

use super::game::*;
use crate::{
    facts::*,
    lab::{A, B, C, Fight, fight},
};

fn rivals() -> Fight<Secret> {
    let mut fight = fight([player(5)], [player(9)]);
    fight.run();
    fight
}

fn prompted<R: Rules>(battle: &BattleEngine<R>) -> Vec<EntityId> {
    battle.prompts().map(Prompt::id).collect()
}

#[test]
fn a_command_that_arrives_twice_does_not_play_for_the_rival() {
    let mut fight = rivals();
    fight.command_for(A, Action::Pass).command_for(A, Action::Pass);
    assert_eq!((fight.battle.plan(B), prompted(&fight.battle)), (None, vec![B]));
}

#[test]
fn the_second_player_can_answer_first() {
    let mut fight = rivals();
    assert_eq!(prompted(&fight.battle), [A, B]);
    assert_eq!(fight.battle.submit(B, Action::Attack(A), &mut ()), Ok(Progress::Prompt));
    assert_eq!(prompted(&fight.battle), [A]);
    assert_eq!(fight.command_for(A, Action::Defend).run().hp(), [95, 100]);
}

#[test]
fn nothing_that_a_player_sends_touches_the_rivals_plan() {
    let mut fight = fight::<Secret>([player(5), player(5)], [player(9)]);
    fight.command_for(A, Action::Defend);
    let aimed =
        [A, B, C].into_iter().flat_map(|id| [Action::Attack(id), Action::Skill(Move::Slap(id))]);
    for command in aimed.chain([Action::Pass, Action::Flee, Action::Skill(Move::Smite)]) {
        fight.battle.submit(C, command, &mut ()).ok();
        assert_eq!(fight.battle.plan(A), Some(Action::Defend));
    }
}

#[test]
fn a_command_for_one_who_is_not_asked_is_refused_and_changes_nothing() {
    let mut fight = fight::<Open>([player(9), player(5)], [monster(1)]);
    let before = format!("{:?}", fight.run().battle);
    for entity in [B, C, EntityId::new(u32::MAX)] {
        let refusal = fight.battle.submit(entity, Action::Pass, &mut fight.sink).unwrap_err();
        assert_eq!(refusal, Refusal::NotAsked(entity));
        assert_eq!(refusal.to_string(), format!("{entity} is not being asked for a command"));
        assert!(fight.battle.prompt_for(entity).is_none());
    }
    assert_eq!((format!("{:?}", fight.battle), fight.facts()), (before, vec![]));
}

#[test]
fn a_serial_lasts_as_long_as_its_prompt() {
    let mut fight = rivals();
    let serial = fight.battle.prompt_for(A).unwrap().serial();
    fight.command_for(B, Action::Pass);
    assert_eq!(fight.battle.check_serial(A, serial), Ok(()));
    assert_eq!(fight.battle.view(Side::Party, 1).check_serial(A, serial), Ok(()));
    fight.command_for(A, Action::Pass);
    assert_eq!(fight.battle.check_serial(A, serial), Err(Refusal::NoPrompt));
    assert_eq!(fight.run().battle.check_serial(A, serial), Err(Refusal::Stale(A)));
    assert_eq!(fight.battle.check_serial(C, serial), Err(Refusal::NotAsked(C)));
}

fn asleep(spawn: Spawn<Secret>) -> Spawn<Secret> {
    spawn.status(Stun, (), Lasts::Forever)
}

#[test]
fn a_sleeper_whom_the_rival_wakes_is_not_asked_after_seeing_that() {
    // Whether or not the engine can tell from their types that they are players.
    for mind in [|spd| player(spd), |spd| monster(spd).controller(Remote)] {
        let mut fight = fight([asleep(mind(5))], [mind(9)]);
        fight.command_for(B, Action::Skill(Move::Slap(A))).run();
        assert_eq!(fight.facts()[2..], [StatusEnded(A, "Stun"), Passed(A)]);
        assert_eq!((fight.battle.round(), prompted(&fight.battle)), (2, vec![A, B]));
    }
}

#[test]
fn of_two_sleepers_who_wake_neither_is_asked() {
    let mut fight = fight([asleep(player(5))], [asleep(player(9)), monster(20)]);
    fight
        .turns(1)
        .battle
        .intervene(&mut (), |scene| [A, B].map(|id| scene.remove(id, Stun)))
        .unwrap();
    assert_eq!(fight.run().facts()[3..], [Passed(B), Passed(A)]);
}

#[test]
fn against_no_player_a_sleeper_who_wakes_is_asked() {
    let mut fight = fight([asleep(player(5)), player(9)], [monster(1)]);
    let prompt = fight.command_for(B, Action::Skill(Move::Slap(A))).run().battle.prompt().unwrap();
    assert_eq!((prompt.id(), prompt.is_plan()), (A, false));
}

#[test]
fn a_check_does_not_count_the_plan_that_is_being_replaced() {
    let setup = Setup::new(Secret, [player(1), player(1)], [monster(1)]);
    let mut fight = Fight::of(setup.shared(Table { potions: 1, ..Table::default() }));
    let potion = |target| Action::Skill(Move::Potion(target));
    fight.command_for(A, potion(B));
    assert_eq!(fight.battle.submit(B, potion(B), &mut ()), Err(Refusal::Skill(std::fmt::Error)));
    let prompt = fight.battle.prompt_for(A).unwrap();
    assert!(prompt.commands().any(|command| command == potion(A)));
    prompt.commands().for_each(|_| assert_eq!(fight.battle.plan(A), Some(potion(B))));
    assert_eq!(fight.command_for(A, potion(A)).battle.plan(A), Some(potion(A)));
}

#[test]
fn the_referee_can_forbid_passing_unless_nothing_else_is_legal() {
    let setup = Setup::new(Open, [player(9)], [monster(1)]).no_fleeing();
    let mut fight = Fight::of(setup.shared(Table { forbids_passing: true, ..Table::default() }));
    assert_eq!(fight.run().battle.submit(A, Action::Pass, &mut ()), Err(Refusal::CannotPass));
    assert!(fight.battle.prompt().unwrap().commands().eq([Action::Attack(B), Action::Defend]));

    fight.battle.intervene(&mut (), |scene| scene.set_targetable(B, false)).unwrap();
    assert_eq!(fight.battle.prompt().unwrap().default_action(), Action::Defend);

    fight.battle.intervene(&mut (), |scene| scene.ask(A, Ask::Discard)).unwrap();
    assert!(fight.battle.prompt().unwrap().commands().eq([Action::Pass]), "the hand is empty");
    assert_eq!(fight.command(Action::Pass).battle.question(A), None);
}

#[test]
fn a_controller_can_pass_where_a_player_may_not() {
    let setup = Setup::new(Open, [monster(9).controller(Dozer)], [player(1)]);
    let mut fight = Fight::of(setup.shared(Table { forbids_passing: true, ..Table::default() }));
    assert_eq!(fight.run().facts(), [Passed(A)]);
}

#[test]
fn no_refusal_gives_the_rivals_plan_away() {
    let ambush = Action::Skill(Move::Ambush(B));
    let mut fight = fight::<Secret>([player(9)], [player(5)]);
    fight.command_for(B, Action::Defend);
    assert_eq!(fight.battle.check(fight.get(A), ambush), Err(Refusal::Skill(std::fmt::Error)));
    assert_eq!(fight.battle.prompt().unwrap().check(ambush), Ok(()));
    assert_eq!(fight.battle.submit(A, ambush, &mut ()), Ok(Progress::Ongoing));
}
