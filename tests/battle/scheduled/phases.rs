//! Side phases, written outside the library: the player picks who acts next.

use miniboss::*;

use super::games::{Phased, forecast, idle, player, unit};
use crate::{
    facts::*,
    lab::{A, B, C, D, fight},
    script::{Do, Script},
};

#[test]
fn the_player_picks_who_plans_and_acts_next() {
    let mut fight = fight::<Phased>([player(3), player(2), player(1)], [idle(99)]);
    assert_eq!((fight.asks(), fight.picks()), ((A, true), vec![A, B, C]));
    assert!(fight.battle.prompts().map(Prompt::id).eq([A, B, C]));
    assert_eq!(forecast(&fight.battle, 100, 5), [(1, A), (1, B), (1, C), (1, D), (2, A)]);
    assert!(fight.battle.waiting().map(Entity::id).eq([A, B, C, D]));
    assert!(fight.battle.active().is_none() && fight.battle.tick() == 1);

    assert_eq!(fight.battle.submit(C, Action::Attack(D), &mut fight.sink), Ok(Progress::Ongoing));
    assert_eq!(fight.facts(), [Struck { by: C, on: D, lost: 10, absorbed: 0 }]);
    assert_eq!((fight.asks(), fight.picks()), ((A, true), vec![A, B]));
    fight.command_for(B, Action::Defend).command(Action::Pass);
    assert_eq!((fight.run().order(), fight.picks()), ("|CBAD|".into(), vec![A, B, C]));
    assert!(fight.get(B).status(Guard).is_some(), "Defend lasts until the next turn here");
}

#[test]
fn only_the_players_own_who_can_plan_may_be_picked() {
    let party = [player(9), player(1).status(Stun, (), Lasts::Forever), idle(1), player(1)];
    let mut fight = fight::<Phased>(party, [player(1)]);
    assert_eq!(fight.run().picks(), [A, D]);
    fight.command_for(D, Action::Skill(Do(|ctx| _ = ctx.remove(B, Stun))));
    assert_eq!(fight.run().picks(), [A, B]);
}

#[test]
fn a_controller_plans_once_just_before_its_turn() {
    let notes = Script::<Phased> {
        plan: |ctx| {
            let turns = ctx.turns();
            ctx.shared_mut().push(turns);
            Choice::Take(Action::Defend)
        },
        ..Script::PLAIN
    };
    let mut fight = fight([player(1), player(1)], [unit(1, notes), unit(1, notes)]);
    fight.command(Action::Pass).command(Action::Pass).run();
    assert_eq!(fight.battle.shared(), &[2, 3]);
    assert!(fight.facts().contains(&Defended(D)));
}

#[test]
fn one_who_is_freed_in_its_phase_can_be_picked_at_the_next_prompt() {
    let stunned = || player(1).status(Stun, (), Lasts::Forever);
    let mut fight = fight::<Phased>([stunned(), player(9), player(8), stunned()], [idle(1)]);
    assert_eq!(fight.run().picks(), [B, C]);
    fight.act(|ctx| _ = (ctx.remove(D, Stun), ctx.remove(A, Stun)));
    assert_eq!(fight.run().picks(), [A, C, D]);
}
