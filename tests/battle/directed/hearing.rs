//! What a status hears, and when it stops.

use miniboss::*;

use super::theatre::*;
use crate::facts::*;

/// What the husk of 12 points on `B`, which has 9 HP, hears of `code`. Each kind has the state after it.
fn heard(code: fn(&mut Ctx<Theatre>)) -> String {
    let cues = Cues {
        husk: |points, ctx, event| trace(ctx, format!("{}:{points}", kind(event))),
        ..QUIET
    };
    let bearer = unit(9, 0, 0).status(Husk, 12, Lasts::Forever);
    fight(cues, [player(9)], [bearer, dummy(9)]).act(code).trace()
}

#[test]
fn thorns_answer_every_blow_whether_their_bearer_lives_or_falls() {
    for hp in [41, 40] {
        let mut fight =
            fight(QUIET, [player(100)], [unit(hp, 0, 0).status(Thorns, 7, Lasts::Forever)]);
        assert_eq!(fight.act(|ctx| _ = ctx.strike_times(B, 10, 4)).hp(), [72, hp - 40]);
    }
}

#[test]
fn an_event_reaches_the_list_from_left_to_right_and_then_controllers() {
    let cues = Cues {
        react: |scene, _| trace(scene, "first"),
        scout: |_, ctx, _| trace(ctx, format!("scout{}", ctx.id().number())),
        husk: |_, ctx, _| trace(ctx, "husk"),
        last: |scene, event| trace(scene, format!("last:{}", kind(event))),
        ..QUIET
    };
    let scout = |spawn: Spawn<Theatre>| spawn.status(Scout, 1, Lasts::Forever);
    let listener = Script { react: |ctx, _| trace(ctx, "controller"), ..Script::IDLE };
    let target = scout(dummy(9)).status(Husk, 99, Lasts::Forever).controller(listener);
    let mut fight = fight(cues, [scout(player(9))], [target, dummy(9), scout(dummy(9))]);
    assert_eq!(
        fight.command(Action::Attack(B)).trace(),
        "last:ActionBegan first scout1 scout0 scout3 husk last:Hit controller"
    );
}

#[test]
fn it_hears_its_arrival_and_nothing_from_before() {
    let cues = Cues {
        husk: |_, ctx, event| trace(ctx, kind(event)),
        scout: |_, ctx, event| trace(ctx, kind(event).to_lowercase()),
        ..QUIET
    };
    let mut fight = fight(cues, [player(9)], [dummy(99)]);
    fight.act(|ctx| {
        ctx.strike(B, 1);
        ctx.apply(B, Husk, 5, Lasts::Forever);
        ctx.gain(Scout, 1, Lasts::Forever);
        ctx.heal(B, 1);
    });
    assert_eq!(fight.trace(), "StatusApplied statusapplied healed Healed");
    fight.act(|ctx| _ = (ctx.remove(A, Scout), ctx.note(B, "")));
    assert!(fight.trace().ends_with("Healed statusended Noted"));
}

#[test]
fn it_answers_the_hits_that_spend_it_and_none_after() {
    assert_eq!(heard(|ctx| _ = ctx.strike_times(B, 6, 3)), "Hit:0 Hit:0 StatusEnded:0");
}

#[test]
fn it_answers_a_refusal_that_spends_it() {
    let last_point = |ctx: &mut Ctx<Theatre>| {
        ctx.set_status(B, Husk, 1);
        ctx.apply(B, Stun, (), Lasts::Turns(1));
    };
    assert_eq!(heard(last_point), "StatusRefused:0 StatusEnded:0");
}

#[test]
fn its_bearers_fall_is_its_end_even_if_that_rises_at_once() {
    assert_eq!(heard(|ctx| _ = (ctx.pierce(B, 9), ctx.note(B, ""))), "Hit:12 Fell:12");
    assert_eq!(heard(|ctx| _ = (ctx.pierce(B, 9), ctx.revive(B, 1))), "Hit:12 Fell:12");
}

#[test]
fn any_other_ending_cancels_what_it_has_yet_to_hear() {
    assert_eq!(heard(|ctx| _ = (ctx.strike(B, 2), ctx.remove(B, Husk))), "StatusEnded:10");
    assert_eq!(heard(|ctx| _ = (ctx.strike(B, 2), ctx.dispel(B, |_| true))), "StatusEnded:10");
    assert_eq!(heard(|ctx| _ = (ctx.strike(B, 2), ctx.set_status(B, Husk, 0))), "StatusEnded:0");
    assert_eq!(heard(|ctx| _ = (ctx.strike(B, 2), ctx.dismiss(B))), "Left:10");
}

#[test]
fn it_can_be_removed_from_a_fallen_bearer_and_one_that_does_not_react_cannot() {
    assert_eq!(
        heard(|ctx| {
            ctx.apply(B, Guard, (), Lasts::Forever);
            ctx.pierce(B, 9);
            assert_eq!((ctx.remove(B, Husk), ctx.remove(B, Guard)), (Some(12), None));
            assert_eq!(ctx.dispel(B, |_| true), 0);
        }),
        "StatusEnded:12"
    );
}

#[test]
fn one_that_is_applied_again_does_not_take_over_what_the_old_one_hears() {
    let replant = |ctx: &mut Ctx<Theatre>| {
        ctx.strike(B, 2);
        ctx.remove(B, Husk);
        ctx.apply(B, Husk, 50, Lasts::Forever);
    };
    assert_eq!(heard(replant), "StatusEnded:10 StatusApplied:50");
    let come_and_go = |ctx: &mut Ctx<Theatre>| {
        ctx.strike(B, 12);
        ctx.apply(B, Husk, 50, Lasts::Forever);
        ctx.remove(B, Husk);
    };
    assert_eq!(heard(come_and_go), "Hit:0 StatusEnded:0 StatusEnded:50");
}

#[test]
fn a_reserve_hears_nothing() {
    assert_eq!(heard(|ctx| _ = (ctx.strike(B, 2), ctx.bench(B), ctx.note(B, ""))), "");
    assert_eq!(heard(|ctx| _ = (ctx.bench(B), ctx.note(B, ""), ctx.recall(B))), "Recalled:12");
}

#[test]
fn two_charges_answer_two_blows_even_for_a_fallen_bearer() {
    let cues = Cues {
        scout: |charges, ctx, event| {
            if let Event::Hit { attacker: Some(attacker), .. } = *event {
                ctx.damage(attacker, 7);
                assert!(ctx.set_status(ctx.id(), Scout, charges - 1));
            }
        },
        ..QUIET
    };
    for hp in [41, 40] {
        let mut fight =
            fight(cues.clone(), [player(100)], [unit(hp, 0, 0).status(Scout, 2, Lasts::Forever)]);
        assert_eq!(fight.act(|ctx| _ = ctx.strike_times(B, 10, 4)).hp()[0], 86);
    }
}

#[test]
fn setting_a_state_keeps_the_duration_and_what_else_the_hook_did_to_it() {
    let cues = Cues {
        husk_turn_start: |ctx| {
            assert!(ctx.set_status(A, Husk, 7) && !ctx.set_status(A, Thorns, 7));
            ctx.damage(A, 2);
        },
        ..QUIET
    };
    let mut fight = fight(cues, [player(9).status(Husk, 20, Lasts::Rounds(4))], [dummy(9)]);
    let held: Vec<_> = fight.run().get(A).statuses().map(|it| (it.strength, it.lasts)).collect();
    assert_eq!(held, [(5, Lasts::Rounds(4))]);
}

#[test]
fn a_fallen_bearer_strikes_only_in_answer_to_its_own_fall() {
    let cues = Cues {
        scout: |_, ctx, event| {
            if event.entity() == Some(B) {
                let dealt = ctx.strike(A, 1).is_some();
                trace(ctx, format!("{}:{dealt}", kind(event)));
            }
        },
        ..QUIET
    };
    let mut fight = fight(cues, [player(9)], [dummy(9).status(Scout, 1, Lasts::Forever)]);
    assert_eq!(fight.command(Action::Attack(B)).trace(), "Hit:false Fell:true");
}

#[test]
fn a_counter_from_the_list_does_not_answer_a_counter() {
    let cues = Cues {
        react: |scene, event| {
            if let Event::Hit { entity, attacker: Some(attacker), .. } = *event {
                _ = scene.as_entity(entity, |ctx| ctx.counter(attacker, 3));
            }
        },
        ..QUIET
    };
    assert_eq!(fight(cues, [player(99)], [dummy(99)]).command(Action::Attack(B)).losses(), [10, 3]);
}

#[test]
fn endless_reactions_of_the_list_stop_at_the_limit() {
    let directors = Cues { react: |scene, _| _ = scene.damage(B, 1), ..QUIET };
    let statuses = Cues { scout: |_, ctx, _| _ = ctx.damage(B, 1), ..QUIET };
    for cues in [directors, statuses] {
        let scout = || dummy(u32::MAX).status(Scout, 1, Lasts::Forever);
        let mut fight = fight(cues, [player(9)], [scout(), scout(), scout()]);
        assert_eq!(
            fight.command(Action::Attack(B)).facts().last(),
            Some(&LimitReached(Limit::Reactions))
        );
        assert!(fight.losses().len() < 4 * limits::MAX_REACTIONS);
    }
}
