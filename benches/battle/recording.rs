//! What a `Recorder` adds to a battle that keeps growing: a default summoner whom no one can fell.
//! The time for a turn should not grow with the rounds.

use criterion::Throughput;
use miniboss::*;

use crate::{Group, scaling::bench};

pub fn all(group: &mut Group) {
    for rounds in [500, 2_000] {
        let hero = Spawn::new("Hero", Stats::new(u32::MAX, 1, 0, 12));
        let summoner = summoner_miniboss().stats(Stats::new(u32::MAX, 1, 0, 9));
        let setup = Setup::new(Stock, [hero], [summoner]).round_limit(rounds);
        let start = setup.clone().start().unwrap();
        bench(group, &format!("unrecorded_{rounds}"), setup, Outcome::Timeout);

        let record = || {
            let mut recorder = Recorder::new(start.clone());
            recorder.run(&mut ());
            recorder
        };
        let recorder = record();
        assert_eq!(recorder.outcome(), Some(Outcome::Timeout));
        group.throughput(Throughput::Elements(recorder.turns()));
        group.bench_function(format!("recorded_{rounds}"), |bencher| bencher.iter(record));
    }
}
