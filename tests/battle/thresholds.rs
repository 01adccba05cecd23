use miniboss::*;

use crate::lab::*;

macro_rules! says {
    ($hook:ident, $text:literal $(, $percent:literal)?) => {
        Script { $hook: |ctx| note(ctx, $text), $(threshold: Some(Ratio::percent($percent)),)? ..IDLE }
    };
}

fn phased(first: Script) -> Spawn<Lab> {
    let last = Phases::new(says!(start, "50"), Ratio::percent(25), says!(start, "25"));
    let phases = Phases::new(
        first,
        Ratio::percent(75),
        Phases::new(says!(start, "75"), Ratio::percent(50), last),
    );
    unit("B", 100, 0, 0).controller(phases)
}

#[test]
fn one_hit_fires_every_phase_that_it_crosses_once_and_in_order() {
    let mut fight = fight([player("A", 9, 9)], [phased(IDLE)]);
    fight
        .act(|ctx| _ = ctx.strike(B, 80))
        .act(|ctx| _ = ctx.heal(B, 80))
        .act(|ctx| _ = ctx.strike(B, 80));
    assert_eq!((fight.notes().join(" "), fight.get(B).phase()), ("75 50 25".into(), 4));
}

#[test]
fn a_killing_blow_fires_none() {
    let mut fight = fight([player("A", 9, 9)], [phased(IDLE)]);
    assert!(fight.act(|ctx| _ = ctx.strike(B, 100)).notes().is_empty());
}

#[test]
fn a_phases_own_threshold_fires_only_if_it_comes_before_the_change() {
    for (first, expected) in
        [(says!(crossed, "own", 75), "own 75"), (says!(crossed, "own", 74), "75")]
    {
        let mut fight = fight([player("A", 9, 9)], [phased(first)]);
        assert_eq!(fight.act(|ctx| _ = ctx.strike(B, 30)).notes().join(" "), expected);
    }
}

#[test]
fn the_thresholds_of_a_tuple_fire_from_the_highest() {
    let boss = unit("B", 100, 0, 0).controller((
        says!(crossed, "30", 30),
        says!(crossed, "60", 60),
        says!(crossed, "also 30", 30),
    ));
    let mut fight = fight([player("A", 9, 9)], [boss]);
    assert_eq!(fight.act(|ctx| _ = ctx.damage(B, 70)).notes(), ["60", "30", "also 30"]);
}

#[test]
fn a_threshold_follows_max_hp() {
    let mut fight =
        fight([player("A", 9, 9)], [unit("B", 100, 0, 0).controller(says!(crossed, "50", 50))]);
    assert!(
        fight
            .act(|ctx| ctx.set_stats(B, Stats::new(40, 0, 0, 0)))
            .act(|ctx| _ = ctx.strike(B, 19))
            .notes()
            .is_empty()
    );
    assert_eq!(fight.act(|ctx| _ = ctx.strike(B, 1)).notes(), ["50"]);
}

#[test]
fn a_change_of_max_hp_checks_thresholds() {
    let swell: Hook = |ctx| ctx.set_stats(B, Stats::new(300, 0, 0, 0));
    let mut by_another = fight([player("A", 9, 9)], [phased(IDLE)]);
    assert_eq!(by_another.act(swell).notes(), ["75", "50"]);

    let mut by_itself = fight([dummy("A", 9)], [phased(Script { turn_end: swell, ..IDLE })]);
    assert_eq!((by_itself.turns(2).get(B).phase(), by_itself.get(B).hp()), (3, 100));
}

#[test]
fn a_phase_gets_every_hook_and_the_last_gets_none() {
    let every = Script {
        turn_start: |ctx| note(ctx, "start"),
        turn_end: |ctx| note(ctx, "end"),
        react: |ctx, _| note(ctx, "heard"),
        ..IDLE
    };
    let mut fight = fight([player("A", 9, 9)], [phased(every)]);
    fight.command(Action::Pass).act(|ctx| _ = ctx.strike(B, 25)).run();
    assert_eq!(fight.notes(), ["start", "end", "heard", "75"]);
    assert_eq!(fight.get(A).hp(), 9);
}

#[test]
fn a_carried_boss_starts_its_phases_again() {
    let mut first = fight([player("A", 9, 9)], [phased(IDLE)]);
    first.act(|ctx| _ = ctx.strike(B, 55));
    let second = fight([player("A", 9, 9)], [first.get(B).carry().hp(70)]);
    assert_eq!(second.notes(), ["75"]);
}
