//! Running reactions between blows.

use miniboss::*;

use super::theatre::*;
use crate::facts::*;

/// Counters for 7, once in an action.
const FENCER: Script = Script {
    react: |ctx, event| {
        if let Event::Hit { attacker: Some(attacker), .. } = *event
            && ctx.me().data().countered_in != ctx.actions()
        {
            ctx.my_data_mut().countered_in = ctx.actions();
            ctx.counter(attacker, 7);
        }
    },
    ..Script::IDLE
};

fn one_two(ctx: &mut Ctx<Theatre>) {
    ctx.strike(B, 10);
    ctx.settle();
    ctx.strike(B, 10);
}

/// A controller whose first action is `perform`, and that traces what it hears.
fn performer(perform: fn(&mut Ctx<Theatre>)) -> Script {
    Script {
        start: |ctx| ctx.claim(),
        perform,
        react: |ctx, event| trace(ctx, kind(event)),
        ..Script::IDLE
    }
}

#[test]
fn a_counter_comes_between_two_blows_and_may_prevent_the_second() {
    let losses =
        |hp| fight(QUIET, [player(hp)], [dummy(99).controller(FENCER)]).act(one_two).losses();
    assert_eq!((losses(90), losses(7)), (vec![10, 7, 10], vec![10, 7]));
}

#[test]
fn the_outcome_is_not_judged() {
    let mut fight = fight(QUIET, [player(9)], [dummy(9)]);
    fight.act(|ctx| {
        ctx.strike(B, 9);
        ctx.settle();
        assert!(ctx.outcome().is_none() && ctx.revive(B, 1));
    });
    assert_eq!(fight.battle.outcome(), None);
}

#[test]
fn the_hooks_own_controller_hears_its_events_afterwards_and_in_order() {
    let script = performer(|ctx| {
        for word in ["one", "two"] {
            ctx.strike(B, 1);
            ctx.settle();
            trace(ctx, word);
            ctx.heal(A, 1);
        }
        ctx.settle();
        ctx.settle();
    });
    let thorny = dummy(99).status(Thorns, 5, Lasts::Forever);
    let mut fight = fight(QUIET, [unit(99, 0, 9).controller(script)], [thorny]);
    assert_eq!(fight.turns(1).trace(), "one two Hit Healed Hit Healed");
}

#[test]
fn one_among_several_watchers_hears_afterwards_too() {
    let watcher = Script {
        hears: Listens::EVERYONE,
        react: |ctx, _| trace(ctx, ctx.id().number()),
        ..Script::IDLE
    };
    let striker = Script {
        start: |ctx| ctx.claim(),
        perform: |ctx| {
            ctx.strike(D, 1);
            ctx.settle();
            trace(ctx, "settled");
        },
        ..watcher
    };
    let party = [
        dummy(9).controller(watcher),
        unit(9, 0, 9).controller(striker),
        dummy(9).controller(watcher),
    ];
    assert_eq!(fight(QUIET, party, [dummy(9)]).turns(1).trace(), "0 2 settled 1");
}

#[test]
fn its_own_threshold_fires_afterwards() {
    let first = performer(|ctx| {
        one_two(ctx);
        trace(ctx, "done");
    });
    let first = Script { hears: Listens::NOTHING, ..first };
    let then = Script { start: |ctx| trace(ctx, "phase"), ..Script::IDLE };
    let boss = unit(10, 0, 9).controller(Phases::new(first, Ratio::percent(50), then));
    assert_eq!(fight(QUIET, [boss], [dummy(99).controller(FENCER)]).turns(1).trace(), "done phase");
}

#[test]
fn a_copy_of_the_hooks_own_entity_starts_afterwards() {
    let script = Script {
        start: |ctx| {
            if ctx.me().summoner().is_none() { ctx.claim() } else { trace(ctx, "started") }
        },
        ..performer(|ctx| {
            ctx.summon(ctx.me().carry()).unwrap();
            ctx.settle();
            trace(ctx, "settled");
        })
    };
    let mut fight = fight(QUIET, [unit(9, 0, 9).controller(script)], [dummy(9)]);
    assert_eq!(fight.turns(1).trace(), "settled started Joined");
}

#[test]
fn inside_a_reaction_it_does_nothing() {
    let cues = Cues {
        husk: |_, ctx, _| {
            ctx.strike(A, 2);
            ctx.settle();
            ctx.strike(A, 3);
        },
        ..QUIET
    };
    let target = dummy(99).status(Husk, 99, Lasts::Forever);
    let counters =
        Script { act: |_| Choice::Defer, react: |ctx, _| _ = ctx.heal(A, 1), ..Script::IDLE };
    let mut fight = fight(
        cues,
        [unit(99, 1, 9).controller(Script { hears: Listens::HITS, ..counters })],
        [target],
    );
    let hit = |lost| Struck { by: B, on: A, lost, absorbed: 0 };
    assert_eq!(fight.turns(1).facts()[1..], [hit(2), hit(3), Healed(A, 1), Healed(A, 1)]);
}

#[test]
fn an_endless_chain_stops_at_the_limit_and_the_hook_goes_on() {
    let cues = Cues {
        react: |scene, event| _ = event.entity() == Some(C) && scene.damage(C, 1).is_some(),
        ..QUIET
    };
    let mut fight = fight(cues, [player(9)], [dummy(9), dummy(u32::MAX)]);
    fight.act(|ctx| {
        ctx.damage(C, 1);
        ctx.settle();
        ctx.damage(B, 1);
    });
    assert!(
        fight
            .facts()
            .ends_with(&[LimitReached(Limit::Reactions), Suffered { on: B, lost: 1, absorbed: 0 }])
    );
}

#[test]
fn an_attacker_that_falls_strikes_no_more_though_a_reaction_raises_it() {
    let cues = Cues { react: |scene, _| _ = scene.revive(A, 1), ..QUIET };
    let targets =
        [dummy(99).controller(FENCER), dummy(99).status(Reflect, Ratio::ONE, Lasts::Forever)];
    for target in targets {
        assert_eq!(fight(cues.clone(), [player(7)], [target]).act(one_two).hp(), [1, 89]);
    }
}
