use miniboss::*;

use crate::{facts::*, lab::*};

/// A lead that the test plays, a reserve, and an enemy.
fn team(lead: Spawn<Lab>, reserve: Spawn<Lab>, enemy: Spawn<Lab>) -> Fight {
    Fight::of(Setup::new(Lab, [lead, reserve.in_reserve()], [enemy]))
}

#[test]
fn a_lead_that_swaps_out_is_not_hit_and_returns_as_it_left() {
    let storms = Script { turn_end: |ctx| _ = ctx.strike_all(3, |_, _| true), ..IDLE };
    let lead = player("A", 50, 9).hp(40).data(7).status(Shield, 4, Lasts::Turns(2));
    let mut fight = team(lead, player("B", 50, 9), dummy("C", 50).controller(storms));
    assert_eq!(fight.facts()[1..], [Benched(B)]);
    fight.act(|ctx| assert!(ctx.bench(A) && ctx.recall(B)));
    assert_eq!(
        (fight.facts(), fight.get(A).presence()),
        (vec![Benched(A), Recalled(B)], Presence::Reserve)
    );
    fight.command(Action::Pass).command(Action::Pass).act(|ctx| assert!(ctx.recall(A)));

    assert_eq!((fight.order(), fight.hp()), ("|AC|BC|BC|B".into(), vec![40, 41, 41]));
    let shield = fight.get(A).statuses().next().unwrap();
    assert_eq!((shield.strength, shield.lasts, *fight.get(A).data()), (4, Lasts::Turns(2), 7));
    assert_eq!(fight.run().order(), "|AC|BC|BC|BC|A");
}

#[test]
fn going_into_reserve_ends_the_turn_which_counts_toward_nothing() {
    let restless = Script {
        act: |ctx| {
            _ = ctx.grant_action();
            assert!(ctx.bench(A) && ctx.recall(A));
            // This is longer than what is held only if the turn has counted.
            ctx.gain(Bleed, 1, Lasts::UntilNextTurn);
            Choice::Defer
        },
        turn_end: |_| panic!("the turn is over"),
        ..PLAIN
    };
    let lead = unit("A", 9, 1, 1).controller(restless).status(Bleed, 1, Lasts::Turns(1));
    let mut fight = fight([lead], [dummy("B", 9)]);
    assert_eq!((fight.turns(1).hp(), fight.battle.actions()), (vec![9, 9], 1));
    assert_eq!(fight.get(A).statuses().next().unwrap().lasts, Lasts::Turns(1));
}

#[test]
fn nothing_reaches_a_reserve() {
    let deaf = Script {
        hears: Listens::EVERYONE,
        start: |_| panic!("it has not started"),
        react: |_, _| panic!("it hears nothing"),
        ..IDLE
    };
    let mut fight =
        team(player("A", 9, 1), dummy("B", 9).hp(5).controller(deaf), player("C", 9, 9));
    let refusal = fight.run().battle.submit(C, Action::Attack(B), &mut ());
    assert_eq!(refusal, Err(TargetError::NotUp(B).into()));
    fight.act(|ctx| {
        assert!(ctx.strike(B, 1).is_none() && ctx.pierce(B, 1).is_none() && ctx.heal(B, 1) == 0);
        assert!(!ctx.apply(B, Stun, (), Lasts::Forever) && !ctx.revive(B, 1) && !ctx.dismiss(B));
        ctx.strike_all(1, |_, _| true);
    });
    assert_eq!(fight.hp(), [8, 5, 8]);
}

#[test]
fn a_reserve_starts_once_when_it_first_comes_and_its_threshold_is_checked() {
    let script = Script {
        threshold: Some(Ratio::percent(50)),
        start: |ctx| note(ctx, "start"),
        crossed: |ctx| note(ctx, "crossed"),
        ..IDLE
    };
    let mut fight = team(player("A", 9, 9), dummy("B", 10).controller(script), dummy("C", 9));
    assert_eq!(fight.act(|ctx| _ = ctx.recall(B)).notes(), ["start"]);
    assert_eq!(fight.act(|ctx| _ = (ctx.pierce(B, 5), ctx.bench(B))).notes(), ["start"]);
    assert_eq!(fight.act(|ctx| _ = ctx.recall(B)).notes(), ["start", "crossed"]);
}

#[test]
fn a_reserve_loses_its_claims_and_intents_move_off_it() {
    let aims = |script| dummy("Aimer", 9).controller(script);
    let at_b = Script { start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(B)), ..IDLE };
    let at_c = Script { start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(C)), ..IDLE };
    let mut fight = fight([player("A", 9, 9), aims(at_c)], [aims(at_b)]);
    fight.facts();
    fight.act(|ctx| _ = ctx.bench(B));
    assert_eq!(fight.facts(), [Benched(B), IntentCancelled(B), IntentMoved { of: C, to: A }]);
}

#[test]
fn a_side_with_only_reserves_has_lost_unless_its_last_fall_is_answered() {
    let tags_in = Script {
        react: |ctx, event| _ = matches!(event, Event::Fell { .. }) && ctx.recall(B),
        ..IDLE
    };
    for (script, outcome) in [(IDLE, Some(Outcome::EnemiesWon)), (tags_in, None)] {
        let mut fight = team(dummy("A", 1).controller(script), dummy("B", 9), unit("C", 9, 1, 9));
        assert_eq!(fight.turns(1).battle.outcome(), outcome);
    }
}

#[test]
fn only_those_from_the_setup_who_are_up_go_and_only_reserves_return() {
    let mut fight = team(player("A", 9, 9), dummy("B", 9), dummy("C", 9));
    fight.act(|ctx| {
        let add = ctx.summon(dummy("D", 9)).unwrap();
        assert!(!ctx.bench(add) && !ctx.bench(B) && !ctx.bench(EntityId::new(9)));
        assert!(ctx.dismiss(add) && !ctx.recall(add) && !ctx.recall(A));
    });
    assert_eq!(fight.facts()[1..], [Summoned { by: A, add: D }, Dismissed(D)]);
}

#[test]
fn a_full_battle_has_no_room_for_a_reserve() {
    let enemies = (1..limits::MAX_LIVING).map(|_| dummy("Enemy", 9));
    let mut fight =
        Fight::of(Setup::new(Lab, [player("A", 9, 9), dummy("B", 9).in_reserve()], enemies));
    assert_eq!(
        fight.act(|ctx| assert!(!ctx.recall(B))).facts()[1..],
        [LimitReached(Limit::Entities)]
    );
}

#[test]
fn a_bad_reserve_is_refused() {
    let (up, reserve) = (dummy("A", 9), dummy("B", 9).in_reserve());
    for (setup, message) in [
        (Setup::new(Lab, [reserve.clone()], [up.clone()]), "`party` has no one up"),
        (Setup::new(Lab, [up.clone()], [reserve.clone()]), "`enemies` has no one up"),
        (
            Setup::new(Lab, [up.clone(), reserve.clone().hp(0)], [up.clone()]),
            "entity 1 (B): `in_reserve` is set, but it has fallen",
        ),
        (
            Setup::new(Lab, [up.clone()], [up.clone()]).recipe("b", reserve),
            "recipe \"b\": `in_reserve` is set, but an add cannot be in reserve",
        ),
    ] {
        assert_eq!(setup.start().unwrap_err().to_string(), message);
    }
    fight([player("A", 9, 9)], [up])
        .act(|ctx| assert!(ctx.summon(dummy("C", 9).in_reserve()).is_err()));
}

#[test]
fn a_status_that_ends_with_the_round_waits_in_reserve() {
    let guarded = dummy("B", 9).status(Guard, (), Lasts::UntilRoundEnd);
    let mut fight = team(player("A", 9, 9), guarded, dummy("C", 9));
    fight.command(Action::Pass).act(|ctx| _ = ctx.recall(B));
    assert!(fight.turns(1).get(B).status(Guard).is_some());
    assert!(fight.run().get(B).status(Guard).is_none());
}
