use std::iter;

use miniboss::{limits::*, *};

use crate::lab::*;

fn reached<R: Rules>(events: &[Event<R>]) -> Vec<Limit> {
    events
        .iter()
        .filter_map(
            |event| if let Event::LimitReached { limit, .. } = event { Some(*limit) } else { None },
        )
        .collect()
}

fn crowd(count: usize, hp: u32) -> impl Iterator<Item = Spawn<Lab>> {
    iter::repeat_n(unit("B", 1, 0, 0).hp(hp), count)
}

fn on_a_stack_of(bytes: usize, work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work).unwrap();
    });
}

#[test]
fn a_setup_holds_4096_living_and_no_more() {
    let start = |up, fallen| {
        Setup::new(Lab, crowd(1, 1), crowd(up, 1).chain(crowd(fallen, 0)))
            .start()
            .map(drop)
            .map_err(|error| error.to_string())
    };
    assert_eq!(start(4_095, MAX_SETUP - 4_096), Ok(()));
    assert_eq!(
        start(4_096, 0),
        Err("there are 4097 living entities, and the limit is 4096".into())
    );
    assert_eq!(
        start(1, MAX_SETUP - 1),
        Err("there are 65537 entities, and the limit is 65536".into())
    );
}

#[test]
fn a_full_battle_takes_no_add_and_no_revival() {
    let mut fight = fight([player("A", 9, 9)], crowd(1, 0).chain(crowd(MAX_LIVING - 2, 1)));
    fight.act(|ctx| {
        assert!(ctx.summon(dummy("fits", 1)).is_ok());
        assert_eq!(
            (ctx.summon(dummy("does not", 1)), ctx.revive(B, 1)),
            (Err(SummonError::Full), false)
        );
    });
    assert_eq!(reached(&fight.sink.1), [Limit::Entities; 2]);
}

#[test]
fn endless_summoning_stops_at_the_limit() {
    let breeder =
        SummonerMiniboss::default().every(1).count(u32::MAX).adds(Recipe::registered("spore"));
    let spore = unit("spore", 1, 0, 0).controller(breeder);
    let setup = Setup::new(Lab, [dummy("A", u32::MAX)], [spore.clone()])
        .recipe("spore", spore)
        .round_limit(4);
    let mut fight = Fight::of(setup);
    assert_eq!(
        (fight.run().battle.entities().count(), fight.battle.outcome()),
        (MAX_LIVING, Some(Outcome::Timeout))
    );
    assert!(reached(&fight.sink.1).contains(&Limit::Entities));
}

#[test]
fn two_that_answer_every_hit_stop_at_the_limit_without_deep_recursion() {
    let answers = Script { react: |ctx, _| _ = ctx.strike(ctx.target().unwrap(), 1), ..PLAIN };
    let [a, b] = ["A", "B"].map(|name| unit(name, 1_000_000, 1, 0).controller(answers));
    let mut fight = fight([a], [b]);
    on_a_stack_of(256 << 10, || _ = fight.turns(1));
    assert_eq!(2_000_000 - fight.hp().iter().sum::<u32>(), 1 + 65_536);
    assert_eq!(reached(&fight.sink.1), [Limit::Reactions]);
}

#[test]
fn a_debug_build_plays_the_four_minibosses_on_a_small_stack() {
    let bosses = [shielded_miniboss(), summoner_miniboss(), enraged_miniboss(), reflect_miniboss()];
    let mut fight = fight([unit("A", 1_000_000, 30, 5)], bosses);
    on_a_stack_of(96 << 10, || _ = fight.run());
    assert_eq!(fight.battle.outcome(), Some(Outcome::PartyWon));
}

#[test]
fn falls_and_the_outcome_resolve_past_the_limit_on_reactions() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 70_000)]);
    fight.act(|ctx| _ = ctx.strike_times(B, 1, u32::MAX));
    assert_eq!(
        (reached(&fight.sink.1), fight.battle.outcome()),
        (vec![Limit::Reactions], Some(Outcome::PartyWon))
    );
}

#[test]
fn a_threshold_that_never_stops_moving_stops_at_the_limit() {
    let mut fight = fight([unit("A", 9, 5, 9)], [unit("B", 100, 0, 0).controller(Stuck(true))]);
    assert_eq!(reached(&fight.turns(1).sink.1), [Limit::Reactions]);
}

#[test]
fn a_turn_ends_after_256_actions() {
    let tireless = Script {
        act: |ctx| {
            _ = ctx.grant_action();
            Choice::Defer
        },
        turn_end: |ctx| note(ctx, "end"),
        ..PLAIN
    };
    let mut fight = fight([unit("A", 9, 1, 9).controller(tireless)], [dummy("B", 1_000)]);
    assert_eq!((fight.turns(1).get(B).hp(), fight.notes().len()), (1_000 - 256, 1));
    assert_eq!(reached(&fight.sink.1), [Limit::Actions]);
}

#[test]
fn an_announced_action_has_at_most_1024_blows() {
    let volleys: [(Hook, _); 2] = [
        (|ctx| ctx.announce(Intent::new(Telegraph::Fury).strikes(1, 1_024)), vec![]),
        (|ctx| ctx.announce(Intent::new(Telegraph::Fury).strikes(1, 1_025)), vec![Limit::Blows]),
    ];
    for (start, limits) in volleys {
        let mut fight =
            fight([unit("A", 9, 1, 9).controller(Script { start, ..IDLE })], [dummy("B", 2_000)]);
        assert_eq!((fight.turns(1).get(B).hp(), reached(&fight.sink.1)), (2_000 - 1_024, limits));
    }
}

/// Counts hits, where a million would be slow to keep.
#[derive(Default)]
struct Blows(u32, Vec<Event<Lab>>);

impl Sink<Lab> for Blows {
    fn record(&mut self, event: Event<Lab>, _: Cast<Lab>) {
        if let Event::Hit { .. } = event { self.0 += 1 } else { self.1.push(event) }
    }
}

#[test]
fn a_flurry_stops_at_the_limit_and_says_so_only_if_blows_were_left() {
    let guarded = unit("B", 9, 0, 0).status(Guard, (), Lasts::Forever);
    for (target, limits) in [(guarded, vec![Limit::Blows]), (unit("B", 1 << 20, 0, 0), vec![])] {
        let mut fight = fight([player("A", 9, 9)], [target]);
        let (flurry, mut blows) =
            (Do(|ctx| _ = ctx.strike_times(B, 1, u32::MAX)), Blows::default());
        fight.run().battle.submit(A, Action::Skill(flurry), &mut blows).unwrap();
        assert_eq!((blows.0, reached(&blows.1)), (1_048_576, limits));
    }
}

/// Counts in its data the hits that it hears of.
const WITNESS: Script = Script {
    hears: Listens::EVERYONE.only(Listens::HITS),
    react: |ctx, _| *ctx.my_data_mut() += 1,
    ..IDLE
};

#[test]
fn everyone_in_a_crowd_hears_all_of_one_strike_on_it() {
    // Only every third listens on one side, so the hearers are not all neighbours.
    let allies =
        (0..300).map(|at| dummy("Ally", 9).controller(if at % 3 == 0 { WITNESS } else { IDLE }));
    let mut fight = fight(
        iter::once(player("A", 9, 9)).chain(allies),
        iter::repeat_n(dummy("B", 9).controller(WITNESS), 600),
    );
    fight.act(|ctx| _ = ctx.strike_all(1, Entity::opposes));
    let heard = |side| fight.battle.living(side).filter(|one| *one.data() == 600).count();
    assert_eq!([Side::Party, Side::Enemies].map(heard), [100, 600]);
    assert_eq!(fight.battle.entities().map(|one| one.data()).sum::<u32>(), 700 * 600);
    assert_eq!(reached(&fight.sink.1), []);
}

#[test]
fn an_endless_chain_in_a_crowd_stops_at_the_limit() {
    let answers = Script { react: |ctx, _| _ = ctx.damage(B, 1), ..WITNESS };
    let mut fight =
        fight([player("A", 9, 9)], iter::repeat_n(dummy("B", u32::MAX).controller(answers), 500));
    fight.act(|ctx| _ = ctx.strike(B, 1));
    assert_eq!(reached(&fight.sink.1), [Limit::Reactions]);
    assert!(u32::MAX - fight.get(B).hp() <= 2 * MAX_REACTIONS as u32);
}

#[test]
fn everyone_in_a_crowd_can_answer_every_hit_of_one_strike_on_it() {
    let hardens = Script { react: |ctx, _| _ = ctx.gain(Shield, 1, Lasts::Forever), ..WITNESS };
    // It hears each answer, so that all of them are queued.
    let watcher = dummy("A", 9).controller((
        Script { hears: Listens::EVERYONE, ..PLAIN },
        Script {
            act: |ctx| {
                ctx.strike_all(1, Entity::opposes);
                Choice::Done
            },
            ..PLAIN
        },
        PLAIN,
    ));
    let mut fight = fight([watcher], iter::repeat_n(dummy("B", 9).controller(hardens), 300));
    assert!(fight.turns(1).battle.living(Side::Enemies).all(|one| one.status(Shield) == Some(300)));
    assert_eq!(reached(&fight.sink.1), []);
}
