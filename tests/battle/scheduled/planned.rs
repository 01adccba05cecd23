//! Planned rounds.

use std::fmt;

use miniboss::*;

use super::games::{Plotted, forecast, idle, player, unit};
use crate::{
    facts::*,
    lab::{A, B, C, D, Fight, fight},
    pantry::{Pantry, Potion},
    script::{self, Do},
};

type Script = script::Script<Plotted>;

const PLAIN: Script = Script::PLAIN;

/// Plans to run `code`.
macro_rules! plans {
    ($code:expr) => {
        Script { plan: |_| Choice::Take(Action::Skill(Do($code))), ..PLAIN }
    };
}

#[test]
fn defend_goes_first_and_ends_with_the_round() {
    let mut fight = fight([player(1)], [unit(9, PLAIN)]);
    assert_eq!(
        fight.command(Action::Defend).run().facts(),
        [
            Defended(A),
            StatusApplied(A, "Guard", 0, Lasts::UntilRoundEnd),
            Struck { by: B, on: A, lost: 5, absorbed: 0 },
            StatusEnded(A, "Guard"),
        ]
    );
    assert_eq!(fight.command(Action::Attack(B)).run().hp(), [85, 90]);
    assert_eq!(fight.order(), "|AB|BA|");
}

/// Three wounded heroes, each faster than the last, and one potion.
pub fn pantry() -> Fight<Pantry> {
    let hero = |spd| Spawn::new("Hero", Stats::new(20, 1, 0, spd)).hp(10).controller(Player);
    let rat = Spawn::new("Rat", Stats::new(20, 1, 0, 0));
    Fight::of(Setup::new(Pantry, [1, 2, 3].map(hero), [rat]).shared(1).spread(Ratio::percent(9)))
}

#[test]
fn of_two_who_plan_the_last_potion_the_slower_passes_and_an_event_says_why() {
    let (mut fight, potion) = (pantry(), Action::Skill(Potion));
    fight.command(potion).command(potion).command(Action::Pass).turns(3);
    assert_eq!(fight.facts(), [Passed(C), Healed(B, 5), Refused(A, potion), Passed(A)]);
    let prompt = fight.run().battle.prompt().unwrap();
    assert_eq!(prompt.check(potion), Err(Refusal::Skill(fmt::Error)));
}

#[test]
fn controllers_plan_first_and_then_players_in_joining_order() {
    let notes = Script {
        plan: |ctx| {
            let id = ctx.id().number();
            ctx.shared_mut().push(id.into());
            Choice::Take(Action::Defend)
        },
        ..PLAIN
    };
    let mut fight = fight([player(1), unit(2, notes), player(3)], [unit(4, notes)]);
    assert_eq!(fight.asks(), (A, true));
    assert_eq!(fight.battle.shared(), &[1, 3]);
    assert_eq!([A, B].map(|id| fight.battle.plan(id)), [None, Some(Action::Defend)]);
    assert_eq!(fight.command(Action::Defend).asks(), (C, true));

    let battle = &fight.battle;
    let waiting = |battle: &Battle<_>| battle.waiting().map(Entity::id).collect::<Vec<_>>();
    assert!(battle.active().is_none() && battle.tick() == 0 && battle.turns() == 0);
    assert_eq!(waiting(battle), [D, C, B, A], "no plan counts until the last is given");
    assert_eq!(fight.battle.step(&mut ()), Progress::Prompt);
    assert_eq!(fight.battle.submit(C, Action::Attack(D), &mut ()), Ok(Progress::Ongoing));
    assert_eq!(waiting(&fight.battle), [D, B, A, C]);
    assert_eq!(forecast(&fight.battle, 100, 5), [(1, D), (1, B), (1, A), (1, C), (2, D)]);
    assert_eq!((fight.turns(4).battle.plan(C), fight.get(D).hp()), (None, 95));
}

#[test]
fn a_player_can_replace_its_plans_until_the_last_is_given() {
    let mut fight = fight([player(1), player(1), player(1)], [unit(1, plans!(|_| {}))]);
    fight.command(Action::Defend).command(Action::Flee);
    assert_eq!(fight.picks(), [A, B, C]);
    assert!(fight.battle.prompts().map(Prompt::id).eq([C]));
    assert_eq!(fight.battle.submit(D, Action::Pass, &mut ()), Err(Refusal::NotAsked(D)));
    assert_eq!(fight.command_for(A, Action::Pass).asks(), (C, true));
    let given = [A, B, C].map(|id| fight.battle.prompt_for(id).unwrap().given());
    assert_eq!(given, [Some(Action::Pass), Some(Action::Flee), None]);
    fight.command(Action::Attack(D));
    assert_eq!(fight.battle.submit(A, Action::Defend, &mut ()), Err(Refusal::NoPrompt));
    assert_eq!(fight.facts(), []);
}

#[test]
fn a_planning_prompt_lists_and_checks_actions_as_any_other() {
    let mut fight = Fight::of(Setup::new(Plotted, [player(1)], [idle(1), idle(1)]).no_fleeing());
    let listed: Vec<_> = fight.run().battle.prompt().unwrap().commands().collect();
    assert_eq!(listed, [Action::Attack(B), Action::Attack(C), Action::Defend, Action::Pass]);
    assert_eq!(fight.battle.submit(A, Action::Flee, &mut ()), Err(Refusal::CannotFlee));
    assert_eq!((fight.asks(), fight.battle.plan(A)), ((A, true), None));
}

#[test]
fn the_stunned_and_those_with_a_claim_do_not_plan() {
    const NEVER: Script = Script { plan: |_| panic!("it cannot plan"), ..PLAIN };
    let stunned = unit(1, NEVER).status(Stun, (), Lasts::Turns(1));
    let stuns_c = Script {
        plan: |ctx| {
            ctx.apply(C, Stun, (), Lasts::Turns(1));
            Choice::Done
        },
        ..PLAIN
    };
    let party = [stunned, unit(1, Script { start: |ctx| ctx.claim(), ..NEVER }), player(1)];
    let mut fight = Fight::of(Setup::new(Plotted, party, [unit(1, stuns_c)]).round_limit(1));
    assert_eq!(fight.run().battle.outcome(), Some(Outcome::Timeout));
}

#[test]
fn one_who_could_not_plan_and_recovers_is_prompted_in_its_turn() {
    let party = [
        player(1).status(Stun, (), Lasts::Forever),
        unit(9, plans!(|ctx| _ = ctx.remove(A, Stun))),
    ];
    let mut fight = fight(party, [idle(0)]);
    assert_eq!((fight.asks(), fight.picks()), ((A, false), vec![]));
}

#[test]
fn act_can_override_a_plan_and_only_the_first_prompt_is_answered_by_it() {
    let confused =
        Script { act: |_| Choice::Take(Action::Pass), ..plans!(|_| panic!("overridden")) };
    let twice = Script { turn_start: |ctx| _ = ctx.grant_action(), ..PLAIN };
    let nested = Box::new(Phases::new((twice, Player), Ratio::ZERO, Player));
    let mut fight = fight([idle(1).controller(nested)], [unit(9, confused)]);
    assert_eq!(fight.command(Action::Attack(B)).asks(), (A, false));
    assert_eq!(fight.facts(), [Passed(B), Struck { by: A, on: B, lost: 10, absorbed: 0 }]);
}

#[test]
fn a_claim_goes_before_a_plan_which_then_needs_another_action() {
    let healed = |turn_start| {
        let script = Script { turn_start, ..plans!(|ctx| _ = ctx.heal(A, 1)) };
        let mut fight = fight([unit(1, script).hp(1)], [idle(0)]);
        assert_eq!(fight.turns(1).battle.plan(A), None);
        fight.get(A).hp() == 2
    };
    assert!(!healed(|ctx| ctx.claim()));
    assert!(healed(|ctx| {
        ctx.claim();
        _ = ctx.grant_action();
    }));
}

#[test]
fn a_stun_a_fall_the_reserve_or_the_rounds_end_drops_a_plan() {
    for spoiler in [
        plans!(|ctx| _ = ctx.apply(A, Stun, (), Lasts::Turns(1))),
        plans!(|ctx| _ = ctx.pierce(A, 100).map(|_| ctx.revive(A, 1))),
        plans!(|ctx| _ = ctx.bench(A) && ctx.recall(A)),
        plans!(|ctx| _ = ctx.delay(A, 1)),
    ] {
        let mut fight = fight([player(1)], [unit(9, spoiler)]);
        assert_eq!(fight.command(Action::Attack(B)).asks(), (A, true));
        assert_eq!((fight.battle.round(), fight.battle.plan(A), fight.get(B).hp()), (2, None, 100));
    }
}

#[test]
fn an_attack_on_one_who_is_gone_goes_to_the_default_target_or_becomes_a_pass() {
    let mut fight = fight::<Plotted>([player(2), player(1)], [idle(0), idle(0).hp(1)]);
    fight.command(Action::Attack(D)).command(Action::Attack(D)).turns(2);
    assert_eq!(fight.facts()[1..], [Fell(D), Struck { by: B, on: C, lost: 10, absorbed: 0 }]);
    fight.act(|ctx| ctx.set_targetable(C, false)).command(Action::Attack(C)).turns(2);
    assert_eq!(fight.facts()[1..], [Refused(B, Action::Attack(C)), Passed(B)]);
}

#[test]
fn the_game_may_mend_a_plan_and_its_answer_is_checked() {
    let flees = || unit(1, Script { plan: |_| Choice::Take(Action::Flee), ..PLAIN });
    let mut fight = Fight::of(Setup::new(Plotted, [flees().hp(1)], [flees()]).no_fleeing());
    assert_eq!(fight.turns(2).facts()[..3], [Refused(A, Action::Flee), Passed(A), Defended(B)]);
}

#[test]
fn a_priority_may_draw_once_planning_is_over() {
    let order = |luck| {
        let mut fight = fight::<Plotted>([player(5)], [idle(9)]);
        fight.run().battle.reseed(luck);
        fight.command(Action::Pass).turns(2).order()
    };
    assert_eq!([Luck::Low, Luck::High].map(order), ["|BA", "|AB"]);
}

#[test]
fn a_delay_is_in_rounds_whether_or_not_its_target_has_acted() {
    let mut fight = fight::<Plotted>([player(5)], [idle(9), idle(1)]);
    fight.act(|ctx| assert!(ctx.delay(B, 3) && ctx.delay(C, 2)));
    (0..4).for_each(|_| _ = fight.act(|_| {}));
    assert_eq!(fight.run().order(), "|BA|A|AC|AC|BAC|");
}

#[test]
fn a_plan_is_a_step_whose_reactions_run_and_which_can_end_the_battle() {
    let snipes = Script {
        plan: |ctx| {
            ctx.pierce(A, 100);
            Choice::Prompt
        },
        ..PLAIN
    };
    let mut fight = fight([player(1)], [unit(1, snipes)]);
    assert_eq!(fight.turns(1).battle.progress(), Progress::Over(Outcome::EnemiesWon));
}

#[test]
fn a_delay_of_nothing_leaves_no_trace() {
    let state_after = |code: script::Hook<Plotted>| {
        let mut fight = fight::<Plotted>([player(5)], [unit(1, PLAIN)]);
        format!("{:?}", fight.act(code).turns(1).battle)
    };
    let untouched = state_after(|_| {});
    assert_eq!(state_after(|ctx| assert!(ctx.delay(B, 0))), untouched);
    assert_ne!(state_after(|ctx| assert!(ctx.delay(B, 1))), untouched);
}
