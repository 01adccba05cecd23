//! What holds whatever a schedule and its game do.

use allocation_counter::measure;
use miniboss::*;

use super::games::{Game, Odd, Phased, Plotted, Timed, forecast, idle, player, unit};
use crate::{
    lab::{A, B, C, Fight},
    script::Script,
};

/// An entity that waits `wait` ticks, or is never due.
fn waits(wait: Option<u32>) -> Spawn<Odd> {
    idle(1).stats(Stats::new(9, wait.map_or(0, |wait| wait + 1), 0, 1))
}

#[test]
fn a_wait_of_0_is_a_tick_except_as_the_battle_starts() {
    let setup = Setup::new(Odd, [waits(Some(1))], [waits(Some(0))]).round_limit(2);
    let mut fight = Fight::of(setup);
    assert_eq!(fight.ticks(9), [(0, B), (1, A), (1, B), (2, A), (2, B)]);
    assert_eq!(fight.order(), "|BAB|AB");
}

#[test]
fn with_no_one_due_the_battle_times_out_and_no_call_waits_for_that() {
    let setup = Setup::new(Odd, [waits(None)], [waits(Some(u32::MAX - 1))]);
    assert_eq!(Fight::of(setup.clone()).run().battle.outcome(), Some(Outcome::Timeout));
    let mut fight = Fight::of(setup.round_limit(u32::MAX));
    assert_eq!(fight.turns(3).order(), "|||");
    assert!(fight.battle.next_to_act().is_none() && forecast(&fight.battle, 100, 1).is_empty());
}

#[test]
fn a_forecast_sees_past_a_thousand_empty_rounds() {
    let setup = Setup::new(Odd, [waits(None)], [waits(Some(1_024))]).round_limit(u32::MAX);
    assert_eq!(forecast(&Fight::of(setup).battle, 100, 2), [(1_024, B), (2_048, B)]);
}

#[test]
fn plans_that_bring_in_new_planners_come_to_an_end() {
    fn relay<R: Game>() -> Script<R> {
        Script {
            plan: |ctx| {
                if !(ctx.bench(ctx.id()) && ctx.recall(ctx.id())) {
                    ctx.dismiss(ctx.id());
                }
                ctx.summon(unit(1, relay())).unwrap();
                Choice::Prompt
            },
            ..Script::IDLE
        }
    }
    fn outcome<R: Game>() -> Option<Outcome> {
        let setup = Setup::new(R::default(), [unit(1, relay())], [idle(1)]);
        Fight::of(setup.round_limit(20)).run().battle.outcome()
    }
    assert_eq!([outcome::<Plotted>(), outcome::<Phased>()], [Some(Outcome::Timeout); 2]);
}

#[test]
fn a_crowd_goes_as_forecast() {
    fn check<R: Game>() {
        let side = |first: u32| (first..first + 150).map(|number| idle::<R>(number * 7 % 31));
        let mut fight = Fight::of(Setup::new(R::default(), side(0), side(150)));
        assert_eq!(forecast(&fight.battle, 100, 700), fight.ticks(700));
    }
    check::<Timed>();
    check::<Plotted>();
    check::<Phased>();
}

#[test]
fn eight_entities_are_set_up_played_cloned_and_forecast_without_allocating() {
    fn allocations<R: Game>() -> u64 {
        let swaps = Script {
            turn_end: |ctx| _ = ctx.delay(A, 1) && (ctx.bench(C) || ctx.recall(C)),
            ..Script::PLAIN
        };
        let counted = measure(|| {
            let enemies = [unit(9, swaps), idle(8), idle(7), idle(6)];
            let setup = Setup::new(
                R::default(),
                [player(5), player(10), player(15).in_reserve(), player(20)],
                enemies,
            );
            let mut battle = setup.start().unwrap();
            while battle.run(&mut ()).is_none() {
                assert!(battle.forecast(Ratio::ONE).take(20).count() > battle.waiting().count());
                let action = battle.prompt().unwrap().commands().next().unwrap();
                battle = battle.clone();
                battle.submit(battle.prompt().unwrap().id(), action, &mut ()).unwrap();
            }
        });
        counted.count_total
    }
    assert_eq!([allocations::<Timed>(), allocations::<Plotted>(), allocations::<Phased>()], [0; 3]);
}

#[test]
fn the_log_tells_of_delays_and_reserves() {
    let mut fight =
        Fight::of(Setup::new(Timed, [player(10).name("Ann"), idle(1).name("Bo")], [idle(1)]));
    let mut log = CombatLog::new();
    let command = Action::Skill(crate::script::Do(|ctx| {
        ctx.apply(B, Guard, (), Lasts::UntilRoundEnd);
        assert!(ctx.delay(B, 1) && ctx.delay(A, -1) && ctx.bench(B) && ctx.recall(B));
    }));
    fight.run().battle.submit(A, command, &mut log).unwrap();
    let expected = "Ann uses a skill.\nBo has Guard (this round).\nBo's next turn is delayed.\n\
        Ann's next turn is hastened.\nBo goes into reserve.\nBo steps in.\n";
    assert_eq!(log.to_string(), expected);
}
