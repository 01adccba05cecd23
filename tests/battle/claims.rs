use miniboss::*;

use crate::{facts::*, lab::*};

const BLOW: Script =
    Script { start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(A).strikes(32, 1)), ..IDLE };

fn boss(controller: impl Into<Mind>) -> Spawn<Lab> {
    unit("Boss", 100, 1, 0).controller(controller)
}

fn lost(ctx: &mut Ctx<Lab>) -> u32 {
    ctx.deliver().iter().map(|hit| hit.lost).sum()
}

#[test]
fn a_stun_delays_an_announced_blow() {
    let mut fight = fight([player("A", 99, 9)], [boss(BLOW)]);
    assert_eq!(
        fight.get(B).intent().map(|intent| (intent.target, intent.strike.power)),
        Some((Some(A), 32))
    );
    fight.act(|ctx| _ = ctx.apply(B, Stun, (), Lasts::Turns(1))).facts();
    assert_eq!(fight.run().facts(), [Stunned(B), IntentDelayed(B), StatusEnded(B, "Stun")]);
    assert_eq!(
        fight.command(Action::Pass).run().facts(),
        [Passed(A), Struck { by: B, on: A, lost: 32, absorbed: 0 }]
    );
    assert_eq!(fight.get(B).intent(), None);
}

#[test]
fn a_blow_whose_target_goes_moves_to_the_default_target() {
    let ways: [Hook; 3] =
        [|ctx| _ = ctx.strike(A, 99), |ctx| _ = ctx.flee(A), |ctx| ctx.set_targetable(A, false)];
    for way in ways {
        let mut fight = fight([dummy("A", 50), player("B", 50, 9), dummy("C", 50)], [boss(BLOW)]);
        assert_eq!(fight.act(way).facts().last(), Some(&IntentMoved { of: D, to: B }));
        assert_eq!(fight.get(D).intent().unwrap().target, Some(B));
        assert_eq!(fight.run().facts(), [Struck { by: D, on: B, lost: 32, absorbed: 0 }]);
    }
}

#[test]
fn a_blow_with_no_one_to_aim_at_is_cancelled() {
    let mut fight = fight([player("A", 50, 9)], [boss(BLOW)]);
    assert_eq!(
        fight.act(|ctx| ctx.set_targetable(A, false)).facts().last(),
        Some(&IntentCancelled(B))
    );
    assert_eq!(fight.get(B).intent(), None);
}

#[test]
fn a_skills_announcement_is_delivered_whatever_the_controller() {
    const CHARGE: Do<Lab> =
        Do(|ctx| ctx.announce(Intent::new(Telegraph::Fury).at(A).strikes(40, 1)));
    let charges = Script {
        act: |_| Choice::Take(Action::Skill(CHARGE)),
        perform: |ctx| note(ctx, "not its claim"),
        ..PLAIN
    };
    for controller in [Mind::from(charges), (PLAIN, charges, PLAIN).into()] {
        let mut fight = fight([dummy("A", 50)], [boss(controller)]);
        assert_eq!((fight.turns(4).get(A).hp(), fight.notes().len()), (10, 0));
    }
}

#[test]
fn announced_strikes_are_dealt_once() {
    let greedy = Script { perform: |ctx| assert_eq!([lost(ctx), lost(ctx)], [32, 0]), ..BLOW };
    assert_eq!(fight([dummy("A", 99)], [boss(greedy)]).turns(2).get(A).hp(), 67);
}

#[test]
fn a_blow_can_be_taunted_or_interrupted() {
    let mut fight = fight([dummy("A", 50), player("B", 50, 9)], [boss(BLOW)]);
    fight.act(|ctx| {
        assert_eq!(
            [(C, C), (C, A), (A, C), (C, B)].map(|(entity, target)| ctx.retarget(entity, target)),
            [false, false, false, true]
        );
        assert_eq!([D, A, C, C].map(|entity| ctx.interrupt(entity)), [false, false, true, false]);
    });
    assert_eq!(
        fight.run().facts(),
        [Announced(C, Telegraph::Fury), IntentMoved { of: C, to: B }, IntentCancelled(C)]
    );
}

#[test]
fn help_for_an_ally_who_goes_is_cancelled() {
    let healer = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(C)),
        perform: |ctx| note(ctx, "healed"),
        ..IDLE
    };
    let mut fight = fight([player("A", 50, 9)], [boss(healer), dummy("C", 1)]);
    assert_eq!(fight.command(Action::Attack(C)).facts().last(), Some(&IntentCancelled(B)));
    assert!(fight.run().notes().is_empty());
}

#[test]
fn a_fall_cancels_and_a_revival_does_not_restore() {
    let mut fight = fight([player("A", 50, 9)], [boss(BLOW), dummy("C", 1)]);
    fight.act(|ctx| assert!(ctx.strike(B, 100).is_some() && ctx.revive(B, 500)));
    assert_eq!(
        fight.facts(),
        [
            Announced(B, Telegraph::Fury),
            Struck { by: A, on: B, lost: 100, absorbed: 0 },
            Fell(B),
            IntentCancelled(B),
            Revived(B, 100)
        ]
    );
    assert_eq!(fight.command(Action::Pass).run().get(A).hp(), 50);
}

#[test]
fn a_change_of_move_cancels_the_old_one_and_repeating_it_does_not() {
    let fickle = Script {
        turn_start: |ctx| {
            assert!(ctx.has_claim());
            ctx.announce(ctx.me().intent().unwrap());
            ctx.announce(Intent::new(Telegraph::Veil).strikes(2, 2));
        },
        perform: |ctx| assert_eq!((ctx.has_claim(), lost(ctx)), (false, 8)),
        ..BLOW
    };
    let mut fight = fight([dummy("A", 50), dummy("B", 50)], [boss(fickle)]);
    let change = [Announced(C, Telegraph::Fury), IntentCancelled(C), Announced(C, Telegraph::Veil)];
    let hits = [A, B, A, B].map(|on| Struck { by: C, on, lost: 2, absorbed: 0 });
    assert_eq!(fight.turns(3).facts(), [&change[..], &hits].concat());
}

#[test]
fn an_announced_volley_ends_when_no_one_is_left() {
    let endless = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).strikes(1, u32::MAX)),
        ..IDLE
    };
    assert_eq!(fight([dummy("A", 5)], [boss(endless)]).run().hp(), [0, 100]);
    let mirror = dummy("A", 500).status(Reflect, Ratio::ONE, Lasts::Forever);
    assert_eq!(fight([mirror], [boss(endless)]).run().hp(), [400, 0]);
}

#[test]
fn the_oldest_claim_goes_first_announced_or_not_and_then_the_leftmost() {
    let late = Script {
        turn_start: |ctx| {
            if ctx.round() == 1 {
                ctx.claim()
            }
        },
        perform: |ctx| note(ctx, "late"),
        ..PLAIN
    };
    let early = Script { start: |ctx| ctx.claim(), perform: |ctx| note(ctx, "early"), ..PLAIN };
    let announced = Script {
        turn_start: |ctx| {
            if ctx.round() == 1 {
                ctx.announce(Intent::new(Telegraph::Fury))
            }
        },
        perform: |ctx| note(ctx, "announced"),
        ..PLAIN
    };
    let right = Script { perform: |ctx| note(ctx, "right"), ..late };
    let mut flat = fight([dummy("A", 50)], [boss((late, early, announced))]);
    assert_eq!(flat.turns(8).notes(), ["early", "late", "announced"]);
    assert_eq!(flat.get(A).hp(), 49);
    let mut nested =
        fight([dummy("A", 50)], [boss(((late, right), Phases::new(early, Ratio::ZERO, IDLE)))]);
    assert_eq!(nested.turns(8).notes(), ["early", "late", "right"]);
}

#[test]
fn a_second_announcement_waits_until_it_is_the_next_action() {
    let chant = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Chant)),
        perform: |ctx| note(ctx, "chanted"),
        ..IDLE
    };
    let mut fight = fight([dummy("A", 50)], [boss((BLOW, chant, IDLE))]);
    assert_eq!(
        fight.turns(2).facts(),
        [
            Announced(B, Telegraph::Fury),
            Struck { by: B, on: A, lost: 32, absorbed: 0 },
            Announced(B, Telegraph::Chant)
        ]
    );
    assert_eq!(fight.turns(2).notes(), ["chanted"]);
}

#[test]
fn a_phase_change_cancels_only_that_phases_claims() {
    let other = Script {
        react: |ctx, _| ctx.claim(),
        perform: |ctx| note(ctx, "kept"),
        hears: Listens::EVERYONE.only(Listens::ACTED),
        ..IDLE
    };
    let mut fight = fight(
        [player("A", 50, 9)],
        [boss(((other, IDLE), Phases::new(BLOW, Ratio::percent(95), IDLE)))],
    );
    assert_eq!(
        fight.command(Action::Attack(B)).facts()[2..],
        [IntentCancelled(B), PhaseEntered(B, 2)]
    );
    assert_eq!((fight.run().notes().len(), fight.get(A).hp()), (1, 50));
}

#[test]
fn an_unclaimed_action_goes_to_the_first_that_does_not_defer() {
    let coward = Script { act: |_| Choice::Take(Action::Flee), ..PLAIN };
    let guard = Script { act: |_| Choice::Take(Action::Defend), ..PLAIN };
    let mut fight = fight([dummy("A", 50)], [boss((PLAIN, guard, coward))]);
    assert_eq!(
        fight.turns(2).facts(),
        [Defended(B), StatusApplied(B, "Guard", 0, Lasts::UntilNextTurn)]
    );
}

#[test]
fn the_battles_end_withdraws_every_intent() {
    let mut fight = fight([player("A", 50, 9)], [boss(BLOW)]);
    assert_eq!(fight.command(Action::Flee).facts()[1..], [Fled(A), Ended(Outcome::Fled)]);
    assert_eq!(fight.get(B).intent(), None);
}

#[test]
fn a_boxed_controller_gets_every_hook() {
    let script = Script {
        threshold: Some(Ratio::percent(50)),
        start: |ctx| note(ctx, "start"),
        turn_start: |ctx| note(ctx, "turn_start"),
        act: |ctx| {
            note(ctx, "act");
            Choice::Done
        },
        turn_end: |ctx| note(ctx, "turn_end"),
        crossed: |ctx| note(ctx, "crossed"),
        react: |ctx, event| {
            if let Event::Hit { .. } = event {
                note(ctx, "react");
            }
        },
        ..PLAIN
    };
    let boss = |veil| unit("B", 10, 0, 0).controller(Box::new((script, veil)));
    let mut fight = fight([unit("A", 99, 6, 9)], [boss(ReflectMiniboss::default())]);
    fight.turns(2);
    assert_eq!(fight.notes(), ["start", "react", "crossed", "turn_start", "turn_end"]);
    assert_eq!(fight.get(B).status(Reflect), Some(Ratio::percent(50)));

    let mut fight = crate::lab::fight([dummy("A", 9)], [boss(ReflectMiniboss::default())]);
    assert_eq!(fight.turns(4).notes()[3..], ["turn_start", "act", "turn_end"]);
    let invalid = boss(ReflectMiniboss::default().every(0));
    assert!(Setup::new(Lab, [dummy("A", 9)], [invalid]).start().is_err());
}

#[test]
fn a_skill_that_claims_spends_its_users_next_action() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 9)]);
    fight.act(|ctx| ctx.claim()).run();
    assert_eq!((fight.battle.round(), fight.hp()), (3, vec![9, 9]));
}

#[test]
fn an_entity_that_loses_several_claims_at_once_acts_as_usual_again() {
    let claimant = Script { start: |ctx| ctx.claim(), ..PLAIN };
    let boss = unit("B", 9, 2, 0).controller((claimant, claimant, claimant));
    let mut fight = fight([player("A", 9, 9)], [boss]);
    fight.act(|ctx| {
        ctx.strike(B, 9);
        ctx.revive(B, 9);
    });
    assert_eq!(fight.command(Action::Pass).run().hp(), [7, 9]);
}

#[test]
fn a_mechanic_cannot_cancel_anothers_claim() {
    let claimant =
        Script { start: |ctx| ctx.claim(), perform: |ctx| note(ctx, "performed"), ..IDLE };
    let meddler = Script { turn_start: |ctx| ctx.cancel_claim(), ..IDLE };
    let boss = unit("A", 9, 0, 9).controller((claimant, meddler, IDLE));
    assert_eq!(fight([boss], [dummy("B", 9)]).turns(1).notes(), ["performed"]);
}

#[test]
fn a_move_at_a_forgotten_add_is_cancelled_unless_it_has_strikes() {
    let moves: [(Hook, _); 2] = [
        (|ctx| ctx.announce(Intent::new(Telegraph::Fury).at(C)), None),
        (|ctx| ctx.announce(Intent::new(Telegraph::Fury).at(C).strikes(1, 1)), Some(Some(A))),
    ];
    for (turn_end, aim) in moves {
        let caller = Script { start: |ctx| _ = ctx.summon(dummy("C", 1)), turn_end, ..IDLE };
        let mut fight = fight([player("A", 9, 9)], [boss(caller)]);
        fight.command(Action::Attack(C)).turns(1);
        assert_eq!(fight.get(B).intent().map(|intent| intent.target), aim);
        let cancelled = matches!(fight.sink.1.last(), Some(Event::IntentCancelled { .. }));
        assert_eq!(cancelled, aim.is_none());
    }
}

#[test]
fn a_move_that_waits_to_be_announced_cannot_be_taunted() {
    let first = Script { perform: |ctx| assert!(!ctx.retarget(C, B)), ..BLOW };
    let mut fight = fight([dummy("A", 99), dummy("B", 99)], [boss((first, BLOW, IDLE))]);
    assert_eq!(fight.turns(3).get(C).intent().unwrap().target, Some(A));
    assert!(!fight.sink.1.iter().any(|event| matches!(event, Event::IntentMoved { .. })));
}

#[test]
fn a_move_announced_in_perform_waits_behind_an_older_one() {
    let again = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(A).strikes(1, 1)),
        perform: |ctx| {
            ctx.deliver();
            ctx.announce(Intent::new(Telegraph::Fury).at(A).strikes(2, 1));
        },
        ..IDLE
    };
    let mut fight = fight([dummy("A", 99)], [boss((again, BLOW, IDLE))]);
    let powers = fight.turns(6).sink.1.iter().filter_map(|event| match event {
        Event::Announced { intent, .. } => Some(intent.strike.power),
        _ => None,
    });
    assert_eq!(powers.collect::<Vec<_>>(), [1, 32, 2, 2]);
}

#[test]
fn a_copy_made_after_a_revival_still_follows_its_targets() {
    let party = [dummy("A", 50), player("B", 50, 9), dummy("C", 50).hp(0)];
    let mut fight = fight(party, [boss(BLOW)]);
    fight.act(|ctx| {
        ctx.revive(C, 1);
        _ = ctx.grant_action();
    });
    fight.battle = fight.battle.clone();
    assert!(fight.act(|ctx| _ = ctx.flee(A)).facts().contains(&IntentMoved { of: D, to: B }));
}

#[test]
fn a_plain_claim_gets_its_action_beside_a_mechanic_that_always_announces() {
    let jab: Hook = |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(A).strikes(1, 1));
    let jabs = Script { start: jab, turn_end: jab, ..IDLE };
    let mut fight = fight([dummy("A", 99)], [boss((ReflectMiniboss::default(), jabs))]);
    let casts =
        fight.turns(40).facts().into_iter().filter(|&fact| fact == Telegraphed(B, Telegraph::Veil));
    assert_eq!((casts.count(), fight.get(A).hp()), (7, 99 - 13));
}

#[test]
fn a_mechanic_that_keeps_changing_its_move_still_gets_its_turn() {
    let fickle = Script {
        turn_end: |ctx| ctx.announce(Intent::new(Telegraph::Fury).strikes(ctx.round(), 0)),
        ..IDLE
    };
    let [first, second] = [
        Script { perform: |ctx| note(ctx, 1), ..fickle },
        Script { perform: |ctx| note(ctx, 2), ..fickle },
    ];
    let mut fight = fight([dummy("A", 99)], [boss((first, second, IDLE))]);
    assert_eq!(fight.turns(10).notes(), ["1", "2", "1", "2"]);
}

#[test]
fn cancelling_a_plain_claim_announces_the_move_behind_it() {
    let plain = Script { start: |ctx| ctx.claim(), react: |ctx, _| ctx.cancel_claim(), ..IDLE };
    let mut fight = fight([player("A", 99, 9)], [boss((plain, BLOW, IDLE))]);
    assert_eq!((fight.facts(), fight.get(B).intent()), (vec![], None));
    assert_eq!(
        fight.command(Action::Attack(B)).facts().last(),
        Some(&Announced(B, Telegraph::Fury))
    );
}

#[test]
fn announced_strikes_land_unless_they_are_replaced_or_cancelled() {
    let performs: [(Hook, u32); 14] = [
        (|ctx| _ = (ctx.pierce(C, 5), ctx.strike(C, 5)), 32),
        (|ctx| _ = (ctx.strike(EntityId::new(9), 5), ctx.strike_all(5, |_, _| false)), 32),
        (|ctx| _ = ctx.damage(B, 3), 32),
        (|ctx| _ = ctx.strike(B, 3), 0),
        (|ctx| _ = ctx.apply(A, Poison, 1, Lasts::Turns(1)), 32),
        (|ctx| _ = (ctx.damage(D, 5), ctx.strike(D, 5)), 32),
        (|ctx| ctx.announce(Intent::new(Telegraph::Veil).at(A).strikes(1, 1)), 32),
        (|ctx| _ = (ctx.strike(A, 7), ctx.deliver()), 39),
        (|ctx| _ = ctx.strike(A, 7), 7),
        (|ctx| _ = ctx.strike_times(A, 7, 2), 14),
        (|ctx| _ = ctx.strike_all(7, Entity::opposes), 7),
        (|ctx| _ = ctx.pierce(A, 7), 7),
        (|ctx| ctx.cancel_claim(), 0),
        (|ctx| assert!(!ctx.interrupt(D), "the action has begun"), 32),
    ];
    for (row, (perform, expected)) in performs.into_iter().enumerate() {
        let script = Script { perform, ..BLOW };
        for controller in [Mind::from(script), (PLAIN, script, PLAIN).into()] {
            let mut fight =
                fight([dummy("A", 99), dummy("B", 99)], [dummy("C", 99), boss(controller)]);
            assert_eq!(99 - fight.turns(4).get(A).hp(), expected, "row {row}");
        }
    }
}

#[test]
fn deliver_gives_each_hit_and_who_took_it() {
    let volley = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).strikes(4, 2)),
        perform: |ctx| {
            for hit in ctx.deliver() {
                note(ctx, format!("{}: {}", hit.target.number(), hit.lost));
            }
        },
        ..IDLE
    };
    let mut fight = fight([dummy("A", 3), dummy("B", 50)], [boss(volley)]);
    assert_eq!(fight.turns(3).notes(), ["0: 3", "1: 4", "1: 4"]);
}
