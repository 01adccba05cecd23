//! What recording costs, and opening large files.

use std::hint::black_box;

use criterion::Throughput;
use miniboss::*;

use crate::{Group, scaling::bench};

pub fn all(group: &mut Group) {
    growing(group);
    unused_recipes(group);
    large_files(group);
}

fn recorded(group: &mut Group, name: &str, setup: Setup<Stock>) {
    let start = setup.start().unwrap();
    let record = || {
        let mut recorder = Recorder::new(start.clone());
        recorder.run(&mut ());
        recorder
    };
    let recorder = record();
    assert_eq!(recorder.outcome(), Some(Outcome::Timeout));
    group.throughput(Throughput::Elements(recorder.turns()));
    group.bench_function(name, |bencher| bencher.iter(record));
}

/// Two whom no one can fell.
fn endless(enemy: Spawn<Stock>, rounds: u32) -> Setup<Stock> {
    let hero = Spawn::new("Hero", Stats::new(u32::MAX, 1, 0, 12));
    Setup::new(Stock, [hero], [enemy.stats(Stats::new(u32::MAX, 1, 0, 9))]).round_limit(rounds)
}

fn rat() -> Spawn<Stock> {
    Spawn::new("Rat", Stats::default())
}

/// A default summoner's adds pile up. The time for a turn should not grow with the rounds.
fn growing(group: &mut Group) {
    for rounds in [500, 2_000] {
        let setup = endless(summoner_miniboss(), rounds);
        bench(group, &format!("unrecorded_{rounds}"), setup.clone(), Outcome::Timeout);
        recorded(group, &format!("recorded_{rounds}"), setup);
    }
}

/// Nor should it grow with the recipes.
fn unused_recipes(group: &mut Group) {
    for recipes in [0, 1_000] {
        let add = |setup: Setup<Stock>, number: u32| setup.recipe(format!("rat {number}"), rat());
        recorded(
            group,
            &format!("recorded_recipes_{recipes}"),
            (0..recipes).fold(endless(rat(), 500), add),
        );
    }
}

/// Files of 60 MB, or a small part of that in a debug build, which only checks the results.
fn large_files(group: &mut Group) {
    let len = if cfg!(debug_assertions) { 60_000 } else { 60_000_000 };
    group.sample_size(10).throughput(Throughput::Elements(1));

    // A step takes 16 bytes, and a round has two.
    let mut recorder = Recorder::new(endless(rat(), len / 32).start().unwrap());
    recorder.run(&mut ());
    let replay = recorder.replay().unwrap().save().unwrap();
    assert!(replay.len().abs_diff(len as usize) < len as usize / 20, "{}", replay.len());
    group.bench_function("load_long_replay", |bencher| {
        bencher.iter(|| Replay::<Stock>::load(black_box(&replay)).unwrap());
    });

    rules! {
        struct Picky {
            type Effects = Effects<(), (), ()>;
            type Data = Option<Side>;
        }
    }
    rules! {
        struct Wordy {
            type Effects = Effects<(), (), ()>;
            type Data = String;
        }
    }
    let [hero, rat] =
        [len as usize, 0].map(|len| Spawn::new("Rat", Stats::default()).data("x".repeat(len)));
    let save = Setup::new(Wordy, [hero], [rat]).start().unwrap().save().unwrap();
    let refuse = || BattleEngine::<Picky>::load(black_box(&save)).unwrap_err().to_string();
    assert!(refuse().len() < 300 && refuse().contains("unknown variant"), "{:.300}", refuse());
    group.bench_function("refuse_long_name", |bencher| bencher.iter(refuse));
}
