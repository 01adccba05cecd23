use miniboss::*;

use crate::{facts::*, lab::*};

#[test]
fn a_round_goes_by_spd_and_ties_by_joining() {
    let mut fight = fight(
        [unit("A", 99, 1, 5), unit("B", 99, 1, 9)],
        [unit("C", 99, 1, 5), unit("D", 99, 1, 7)],
    );
    assert_eq!(fight.battle.next_to_act().map(Entity::id), Some(B));
    fight.turns(2);
    assert_eq!(fight.battle.waiting().map(Entity::id).collect::<Vec<_>>(), [A, C]);
    assert_eq!(fight.battle.next_to_act().map(Entity::id), Some(A));
    assert_eq!(fight.turns(6).order(), "|BDAC|BDAC");
    assert_eq!(
        (fight.battle.turns(), fight.battle.actions(), fight.battle.active().map(Entity::id)),
        (8, 8, None)
    );
}

#[test]
fn a_turn_runs_its_parts_in_order() {
    let script = Script {
        turn_start: |ctx| note(ctx, format!("start at {}", ctx.active().unwrap().hp())),
        act: |ctx| {
            note(ctx, "act");
            Choice::Done
        },
        turn_end: |ctx| note(ctx, format!("end at {}", ctx.me().hp())),
        ..PLAIN
    };
    let sick =
        unit("A", 20, 0, 9).status(Poison, 4, Lasts::Turns(1)).status(Bleed, 3, Lasts::Turns(1));
    let mut fight = fight([sick.controller(script)], [dummy("B", 1)]);
    assert_eq!(fight.turns(1).notes(), ["start at 16", "act", "end at 16"]);
    assert_eq!(
        fight.facts()[2..],
        [
            Suffered { on: A, lost: 4, absorbed: 0 },
            Suffered { on: A, lost: 3, absorbed: 0 },
            StatusEnded(A, "Poison"),
            StatusEnded(A, "Bleed")
        ]
    );
}

#[test]
fn a_change_of_spd_counts_from_the_next_round() {
    let changes: [Hook; 2] = [
        |ctx| _ = ctx.apply(C, Boost, (Some(Stat::Spd), 20), Lasts::Turns(2)),
        |ctx| ctx.set_stats(C, Stats::new(99, 0, 0, 20)),
    ];
    for (change, expected) in changes.into_iter().zip(["|ABC|CAB|A", "|ABC|CAB|CA"]) {
        let mut fight = fight([player("A", 99, 9)], [unit("B", 99, 0, 5), unit("C", 99, 0, 1)]);
        assert_eq!(fight.act(change).command(Action::Pass).run().order(), expected);
    }
}

#[test]
fn a_fall_makes_no_one_lose_or_repeat_a_turn() {
    let party = [unit("A", 1, 0, 9), unit("B", 99, 1, 1).hp(0)];
    let mut plain = fight(
        party.into_iter().chain([unit("C", 99, 0, 5), unit("D", 99, 0, 4)]),
        [unit("E", 99, 5, 7)],
    );
    assert_eq!(plain.turns(7).order(), "|AECD|ECD");

    let mut own_side =
        fight([unit("A", 1, 0, 9), player("B", 9, 8)], [dummy("C", 9), dummy("D", 9)]);
    assert_eq!(own_side.act(|ctx| _ = ctx.strike(A, 1)).run().order(), "|ABCD|B");
}

#[test]
fn the_revived_act_from_the_next_round_without_their_statuses() {
    let poisoned = dummy("C", 9).status(Poison, 2, Lasts::Forever);
    let mut fight = fight([player("A", 9, 9)], [player("B", 9, 8), poisoned]);
    fight.act(|ctx| _ = ctx.strike(C, 9)).act(|ctx| assert!(ctx.revive(C, 5)));
    fight.command(Action::Pass).command(Action::Pass).run();
    assert_eq!((fight.order(), fight.get(C).hp()), ("|AB|ABC|A".into(), 5));
}

#[test]
fn a_joiner_first_acts_in_the_next_round() {
    let mut fight = fight([player("A", 9, 5)], [dummy("B", 9)]);
    fight.act(|ctx| assert_eq!(ctx.summon(unit("C", 1, 0, 9)), Ok(C)));
    assert_eq!(fight.run().order(), "|AB|CA");
}

#[test]
fn forgetting_adds_in_mid_round_disturbs_no_one() {
    let mut fight = fight([player("A", 9, 5)], [dummy("B", 99)]);
    fight
        .act(|ctx| [9, 4, 8, 3].into_iter().for_each(|spd| _ = ctx.summon(unit("add", 1, 0, spd))));
    fight.act(|ctx| [C, D].into_iter().for_each(|add| _ = ctx.dismiss(add)));
    assert_eq!(fight.run().order(), "|AB|CEAFB|EA");
}

#[test]
fn an_action_may_grant_another_in_the_same_turn() {
    let meddler =
        Script { hears: Listens::EVERYONE, react: |ctx, _| _ = ctx.grant_action(), ..PLAIN };
    let mut fight = fight([player("A", 9, 5)], [unit("B", 99, 0, 0).controller(meddler)]);
    assert_eq!(fight.act(|ctx| _ = ctx.grant_action()).battle.progress(), Progress::Prompt);
    assert_eq!(fight.command(Action::Attack(B)).battle.progress(), Progress::Ongoing);
    assert_eq!((fight.order(), fight.battle.actions()), ("|A".into(), 2));
}

#[test]
fn a_reaction_can_lengthen_a_plain_turn() {
    let riposte = Script { hears: Listens::OWN, react: |ctx, _| _ = ctx.grant_action(), ..PLAIN };
    let mirror = dummy("B", 99).status(Reflect, Ratio::ONE, Lasts::Forever);
    let mut fight = fight([unit("A", 10, 4, 5).controller(riposte)], [mirror]);
    assert_eq!((fight.turns(1).hp(), fight.battle.actions()), (vec![0, 87], 3));
}

#[test]
fn the_last_round_ends_in_a_timeout() {
    let mut fight = Fight::of(Setup::new(Lab, [dummy("A", 1)], [dummy("B", 1)]).round_limit(2));
    assert!(fight.turns(4).battle.next_to_act().is_none());
    assert_eq!(
        (fight.run().order(), fight.battle.outcome()),
        ("|AB|AB".into(), Some(Outcome::Timeout))
    );
    let events = fight.sink.1.len();
    assert_eq!(fight.turns(3).run().sink.1.len(), events);
}

#[test]
fn a_hook_can_end_the_battle_and_nothing_runs_after_that_step() {
    let quitter = Script {
        turn_start: |ctx| {
            [Outcome::Draw, Outcome::Fled].into_iter().for_each(|outcome| ctx.end_battle(outcome))
        },
        ..PLAIN
    };
    let mut fight = fight([unit("A", 9, 5, 5).controller(quitter)], [dummy("B", 9)]);
    assert_eq!(fight.run().facts(), [Ended(Outcome::Draw)]);
    assert!(fight.battle.next_to_act().is_none());
}

#[test]
fn every_start_hook_runs_before_the_outcome_is_judged() {
    let slayer = Script { start: |ctx| _ = ctx.strike(C, 9), ..PLAIN };
    let healer = Script { start: |ctx| _ = ctx.revive(C, 2), ..PLAIN };
    let side =
        |second| [unit("A", 9, 0, 0).controller(slayer), unit("B", 9, 0, 0).controller(second)];
    assert_eq!(fight(side(healer), [dummy("C", 9)]).battle.outcome(), None);
    assert_eq!(fight(side(PLAIN), [dummy("C", 9)]).battle.outcome(), Some(Outcome::PartyWon));
}

#[test]
fn a_tick_is_a_round_and_a_forecast_follows_the_rounds() {
    let setup = Setup::new(Lab, [player("A", 9, 5), dummy("B", 9)], [player("C", 9, 3)]);
    let mut fight = Fight::of(setup.round_limit(2));
    fight.act(|ctx| ctx.set_stats(B, Stats::new(9, 0, 0, 7)));
    let forecast = fight.battle.forecast(Ratio::ZERO).map(|(tick, entity)| (tick, entity.id()));
    assert_eq!(forecast.collect::<Vec<_>>(), [(1, C), (1, B), (2, B), (2, A), (2, C)]);
    assert_eq!(fight.battle.tick(), 1);
}

#[test]
fn costs_delays_and_plans_do_nothing_in_rounds() {
    let planner = dummy("B", 9).controller(Script { plan: |_| panic!("no one plans"), ..IDLE });
    let mut fight = fight([player("A", 9, 5)], [planner]);
    fight.act(|ctx| assert!(!ctx.delay(B, 5) && !ctx.set_cost(Ratio::ZERO)));
    assert_eq!((fight.run().order(), fight.facts()), ("|AB|A".into(), vec![]));
    assert!(!fight.battle.prompt().unwrap().is_plan());
}

#[test]
fn a_grant_says_whether_its_action_can_come() {
    fn grant(ctx: &mut Ctx<Lab>) {
        let comes = ctx.grant_action();
        note(ctx, comes);
    }
    let poisoned = |script| unit("A", 5, 0, 9).status(Poison, 1, Lasts::Forever).controller(script);
    let hears = Script { react: |ctx, _| grant(ctx), hears: Listens::HITS, ..IDLE };
    let idle = |script| unit("A", 5, 0, 9).controller(script);
    for (row, (entity, actions, comes)) in [
        (idle(Script { turn_start: grant, ..IDLE }), 2, true),
        (poisoned(hears), 2, true),
        (poisoned(hears).status(Stun, (), Lasts::Forever), 0, false),
        (idle(Script { start: grant, ..IDLE }), 1, false),
        (idle(Script { turn_end: grant, ..IDLE }), 1, false),
        (
            idle(Script {
                turn_start: |ctx| (ctx.end_battle(Outcome::Draw), grant(ctx)).1,
                ..IDLE
            }),
            0,
            false,
        ),
        (idle(Script { turn_start: |ctx| (ctx.cut_turn_short(), grant(ctx)).1, ..IDLE }), 0, false),
        (
            idle(Script {
                turn_start: |ctx| (ctx.pierce(A, 9), ctx.revive(A, 1), grant(ctx)).2,
                ..IDLE
            }),
            0,
            false,
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let mut fight = fight([entity], [dummy("B", 9)]);
        assert_eq!(fight.turns(1).notes(), [comes.to_string()], "row {row}");
        assert_eq!(fight.battle.actions(), actions, "row {row}");
    }

    let greedy = Script {
        turn_start: |ctx| {
            let granted = (0..999).filter(|_| ctx.grant_action()).count();
            note(ctx, granted)
        },
        ..IDLE
    };
    let mut fight = fight([idle(greedy)], [dummy("B", 9)]);
    assert_eq!((fight.turns(1).notes()[0].clone(), fight.battle.actions()), ("255".into(), 256));
}
