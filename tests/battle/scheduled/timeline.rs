//! The timeline, costs and delays.

use miniboss::*;

use super::games::{Slow, Timed, forecast, idle, player, unit};
use crate::{
    facts::*,
    lab::{A, B, C, Fight, fight},
    script,
};

type Script = script::Script<Timed>;

const IDLE: Script = Script::IDLE;

/// The ticks of A's turns in the first rounds, against a B that does nothing.
fn ticks_of(a: Spawn<Timed>, rounds: u32) -> Vec<u64> {
    let turns = Fight::of(Setup::new(Timed, [a], [idle(10)]).round_limit(rounds)).ticks(999);
    turns.into_iter().filter(|&(_, id)| id == A).map(|(tick, _)| tick).collect()
}

#[test]
fn cheap_actions_bring_more_turns_and_so_more_poison() {
    let quick = Script {
        act: |ctx| {
            assert!(ctx.set_cost(Ratio::percent(50)));
            Choice::Defer
        },
        ..IDLE
    };
    let a = unit(10, quick).status(Poison, 2, Lasts::Forever);
    assert_eq!(ticks_of(a.clone(), 3), [1_000, 1_500, 2_000, 2_500, 3_000]);
    let mut fight = Fight::of(Setup::new(Timed, [a], [idle(10)]).round_limit(3));
    assert_eq!(fight.run().hp(), [90, 50]);
    assert_eq!((fight.battle.outcome(), fight.battle.tick()), (Some(Outcome::Timeout), 3_000));
}

#[test]
fn a_stun_lasts_until_its_slow_bearer_has_lost_one_turn() {
    let slow = unit(2, Script::PLAIN).status(Stun, (), Lasts::Turns(1));
    let mut fight = fight::<Timed>([slow], [idle(20), idle(20)]);
    assert_eq!(fight.ticks(20).last(), Some(&(5_000, C)));
    assert!(fight.get(A).status(Stun).is_some());
    assert_eq!(fight.ticks(1), [(5_000, A)]);
    assert_eq!(fight.facts()[1..], [Stunned(A), StatusEnded(A, "Stun")]);
    assert_eq!(fight.ticks(21).last(), Some(&(10_000, A)));
    assert_eq!(fight.hp(), [100, 90, 100]);
}

#[test]
fn two_that_hasten_each_other_without_limit_time_out() {
    let hastens = Script {
        act: |ctx| {
            assert!(ctx.delay(A, i32::MIN) && ctx.delay(B, i32::MIN));
            Choice::Done
        },
        ..IDLE
    };
    let setup = Setup::new(Timed, [unit(10, hastens)], [unit(10, hastens)]);
    let mut fight = Fight::of(setup.round_limit(3));
    assert_eq!(fight.run().battle.outcome(), Some(Outcome::Timeout));
    assert_eq!(fight.battle.turns(), 2 * 2_001, "one each on every tick from 1,000");
}

#[test]
fn play_goes_as_forecast() {
    let mut fight = fight::<Timed>([player(13), player(7)], [idle(10), idle(26)]);
    assert_eq!(fight.asks(), (A, false));
    let expected = forecast(&fight.battle, 60, 10);
    assert_ne!(expected, forecast(&fight.battle, 100, 10));
    assert_eq!(fight.command(Action::Defend).ticks(10), expected);
}

#[test]
fn a_forecast_before_the_start_and_in_a_start_hook_is_of_the_first_turns() {
    let looks = Script {
        start: |ctx| *ctx.shared_mut() = forecast(ctx, 100, 3).iter().map(|turn| turn.0).collect(),
        ..IDLE
    };
    let setup = Setup::new(Timed, [unit(20, looks)], [idle(10)]);
    let expected = [(500, A), (1_000, A), (1_000, B)];
    assert_eq!(forecast(&setup.clone().start().unwrap(), 1, 3), expected);
    assert_eq!(Fight::of(setup).battle.shared(), &[500, 1_000, 1_000]);
}

#[test]
fn a_forecast_adds_the_turns_earlier_actions_and_ends_with_the_last_round() {
    let mut fight = Fight::of(Setup::new(Timed, [player(10)], [idle(1)]).round_limit(4));
    fight.act(|ctx| _ = ctx.grant_action());
    assert_eq!(forecast(&fight.battle, 60, 9), [(2_600, A), (3_600, A)]);
    assert_eq!(fight.command(Action::Defend).ticks(9), [(2_600, A), (3_600, A)]);
    assert_eq!(forecast(&fight.battle, 100, 9), []);
}

#[test]
fn a_wait_carries_what_it_rounds_up_and_is_at_least_a_tick() {
    assert_eq!(ticks_of(idle(3), 14), [3_334, 6_667, 10_000, 13_334]);
    assert_eq!(ticks_of(idle(0), 20), [10_000, 20_000]);
    assert_eq!(ticks_of(idle(u32::MAX), 1)[..3], [1, 2, 3]);
    let free = Script { turn_end: |ctx| _ = ctx.set_cost(Ratio::ZERO), ..IDLE };
    assert_eq!(ticks_of(unit(10, free), 2)[..3], [1_000, 1_001, 1_002]);
}

#[test]
fn a_turn_costs_the_sum_of_its_actions() {
    let second_turn = |script| ticks_of(unit(10, script), 5)[1];
    let defends = Script { act: |_| Choice::Take(Action::Defend), ..IDLE };
    assert_eq!(second_turn(defends), 1_600);
    assert_eq!(second_turn(Script { turn_start: |ctx| _ = ctx.grant_action(), ..defends }), 2_200);
    assert_eq!(second_turn(Script { turn_start: |ctx| ctx.claim(), ..defends }), 2_000);
    let cheap_claim = Script {
        turn_start: |ctx| {
            ctx.claim();
            _ = ctx.grant_action();
        },
        perform: |ctx| _ = ctx.set_cost(Ratio::percent(10)),
        ..defends
    };
    assert_eq!(second_turn(cheap_claim), 1_700);
    let overridden = Script { turn_start: |ctx| _ = ctx.set_cost(Ratio::percent(300)), ..defends };
    assert_eq!(second_turn(overridden), 4_000);
    assert_eq!(ticks_of(unit(10, defends).status(Stun, (), Lasts::Turns(1)), 2), [1_000, 2_000]);
}

#[test]
fn a_dropped_action_is_free_but_a_turn_with_none_is_not() {
    let first = Script {
        act: |ctx| {
            _ = ctx.set_cost(Ratio::ZERO);
            ctx.cut_turn_short();
            Choice::Defer
        },
        ..IDLE
    };
    assert_eq!(ticks_of(unit(10, first), 2), [1_000, 2_000]);
    let second = Script {
        act: |ctx| {
            _ = ctx.grant_action();
            if ctx.actions() > 1 {
                ctx.cut_turn_short();
            }
            Choice::Take(Action::Defend)
        },
        ..IDLE
    };
    assert_eq!(ticks_of(unit(10, second), 2), [1_000, 1_600]);
}

#[test]
fn a_reaction_in_anothers_turn_costs_no_one_anything() {
    let counters = Script {
        react: |ctx, _| {
            assert!(!ctx.set_cost(Ratio::ZERO));
            ctx.counter(A, 1);
        },
        ..IDLE
    };
    let mut fight = fight([unit(10, Script::PLAIN)], [unit(5, counters)]);
    assert_eq!(fight.ticks(3), [(1_000, A), (2_000, A), (2_000, B)]);
    assert_eq!(fight.hp(), [98, 80]);
}

#[test]
fn a_change_of_spd_counts_from_the_next_wait_and_ties_go_by_spd_as_it_was() {
    let mut fight = fight::<Timed>([player(10)], [idle(5)]);
    fight.act(|ctx| ctx.set_stats(B, Stats::new(100, 10, 0, 100)));
    assert_eq!(fight.ticks(3), [(2_000, A), (2_000, B), (2_100, B)]);
}

#[test]
fn the_next_wait_is_set_before_durations_count_down() {
    let slowed = |turns| ticks_of(idle(10).status(Slow, (), Lasts::Turns(turns)), 7);
    assert_eq!(slowed(1), [2_000, 4_000, 5_000, 6_000, 7_000]);
    assert_eq!(slowed(2), [2_000, 4_000, 6_000, 7_000]);
}

/// How many turns A and B have in 100 rounds.
fn turns_in_100_rounds(a: Spawn<Timed>, b: Spawn<Timed>) -> [usize; 2] {
    let order = Fight::of(Setup::new(Timed, [a], [b]).round_limit(100)).run().order();
    ['A', 'B'].map(|letter| order.matches(letter).count())
}

#[test]
fn turns_are_in_exact_proportion_to_spd() {
    assert_eq!(turns_in_100_rounds(idle(910), idle(999)), [9_100, 9_990]);
    assert_eq!(turns_in_100_rounds(idle(7), idle(6_001)), [70, 60_010]);
}

#[test]
fn a_slow_of_one_turn_before_each_turn_halves_the_turns() {
    let slows = Script { turn_end: |ctx| _ = ctx.apply(A, Slow, (), Lasts::Turns(1)), ..IDLE };
    let slowed = idle(10).status(Slow, (), Lasts::Turns(1));
    assert_eq!(turns_in_100_rounds(slowed, unit(20, slows)), [50, 200]);
}

#[test]
fn one_who_returns_has_no_carry() {
    let mut fight = fight::<Timed>([player(3), idle(0)], [idle(0)]);
    fight.act(|ctx| assert!(ctx.bench(A) && ctx.recall(A) && !ctx.set_cost(Ratio::ZERO)));
    assert_eq!(fight.run().battle.tick(), 2 * 3_334);
}

#[test]
fn once_the_next_wait_is_set_a_cost_is_refused_and_a_delay_moves_it() {
    let late = Script {
        react: |ctx, _| assert!(!ctx.set_cost(Ratio::ZERO) && ctx.delay(A, 7)),
        hears: Listens::STATUSES_ENDED,
        ..IDLE
    };
    let guarded = unit(10, late).status(Guard, (), Lasts::Turns(1));
    assert_eq!(ticks_of(guarded, 3), [1_000, 2_007]);
}

#[test]
fn a_delay_moves_a_turn_but_not_to_before_the_next_tick() {
    let mut fight = fight::<Timed>([player(10)], [idle(5), idle(10)]);
    fight.act(|ctx| {
        for (id, ticks) in [(B, 300), (B, -5_000), (B, -1), (C, -9), (A, -200), (A, 50), (A, 0)] {
            assert!(ctx.delay(id, ticks));
        }
        assert!(!ctx.delay(EntityId::new(3), 1));
    });
    assert_eq!(
        fight.facts(),
        [Delayed(B, 300), Delayed(B, -1_299), Delayed(A, -200), Delayed(A, 50)]
    );
    assert_eq!(fight.ticks(5), [(1_000, C), (1_001, B), (1_850, A), (2_000, C), (2_850, A)]);
}

#[test]
fn a_start_hook_can_win_the_first_turn() {
    let ambush = Script { start: |ctx| _ = ctx.delay(A, i32::MIN), ..IDLE };
    assert_eq!(ticks_of(unit(10, ambush), 2), [1, 1_001]);
}

#[test]
fn one_who_comes_is_due_a_wait_after_that_step() {
    const HASTY: Script =
        Script { start: |ctx| ctx.set_stats(ctx.id(), Stats::new(9, 0, 0, 80)), ..IDLE };
    let party = [player(10), idle(50).hp(0), idle(40).in_reserve()];
    let mut fight = Fight::of(Setup::new(Timed, party, [idle(1)]));
    fight.act(|ctx| {
        assert!(ctx.revive(B, 1) && ctx.recall(C) && ctx.summon(unit(1, HASTY)).is_ok())
    });
    assert_eq!(fight.ticks(3), [(1_125, EntityId::new(4)), (1_200, B), (1_250, EntityId::new(4))]);
    assert_eq!(fight.ticks(1), [(1_250, C)]);
}

#[test]
fn one_who_falls_and_rises_in_its_own_turn_waits_as_a_newcomer() {
    let mut fight = fight::<Timed>([player(10)], [idle(1)]);
    fight.act(|ctx| {
        _ = ctx.set_cost(Ratio::percent(10));
        _ = ctx.delay(A, 400);
        ctx.pierce(A, 100);
        ctx.revive(A, 1);
    });
    assert_eq!(fight.ticks(2), [(2_000, A), (3_000, A)]);
}

#[test]
fn a_round_with_no_turn_still_begins_and_is_a_step() {
    let mut fight = fight::<Timed>([idle(4)], [idle(2)]);
    assert_eq!((fight.turns(2).order(), fight.battle.tick()), ("||".into(), 1_000));
    assert_eq!((fight.battle.waiting().count(), fight.battle.next_to_act().unwrap().id()), (0, A));
    assert_eq!(fight.turns(4).order(), "|||A||AB");
}
