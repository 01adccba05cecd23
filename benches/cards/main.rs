//! The `cards` group: whole fights of `examples/cards`. Criterion's elements are commands.

#![expect(clippy::duplicate_mod, reason = "the game is built twice")]

#[path = "../../examples/cards/deck.rs"]
mod deck;
mod dice;
mod flat;
#[path = "../../examples/cards/moves.rs"]
mod moves;

/// The game as it is first written.
#[path = ""]
mod ordinary {
    const TUNED: bool = false;
    pub mod engine;
}

/// The same source, with its options for speed on.
#[path = ""]
mod tuned {
    const TUNED: bool = true;
    pub mod engine;
}

use std::{hint::black_box, time::Duration};

use criterion::{
    BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
    measurement::WallTime,
};

use self::{
    deck::Piles,
    flat::Flat,
    moves::{FIGHTS, FOES, Fight},
};

/// So many that the processor cannot learn their branches.
const SEEDS: u64 = 512;

#[derive(Debug, PartialEq)]
pub struct Ending<'a> {
    rounds: u32,
    commands: u64,
    /// The keeper's, then the foes'.
    hp: [u32; 1 + FOES],
    /// Their order follows from every draw.
    piles: &'a Piles,
}

pub trait Contestant {
    /// Plays a fight under the random policy, and hands its end to `look`.
    fn play<T>(&mut self, fight: Fight, seed: u64, look: impl FnOnce(Ending) -> T) -> T;
}

fn fights() -> impl Iterator<Item = (Fight, u64)> {
    FIGHTS.into_iter().flat_map(|fight| (0..SEEDS).map(move |seed| (fight, seed)))
}

/// Times all the fights, once it has seen that they end as they do with no engine.
fn bench(group: &mut BenchmarkGroup<WallTime>, name: &str, mut contestant: impl Contestant) {
    let mut commands = 0;
    for (fight, seed) in fights() {
        contestant.play(fight, seed, |ending| {
            commands += ending.commands;
            Flat.play(fight, seed, |flat| assert_eq!(ending, flat, "`{name}`: {fight:?}, {seed}"));
        });
    }
    group.throughput(Throughput::Elements(commands));
    group.bench_function(name, |bencher| bencher.iter(|| play_all(&mut contestant)));
}

#[inline(never)]
fn play_all(contestant: &mut impl Contestant) {
    for (fight, seed) in fights() {
        contestant.play(black_box(fight), black_box(seed), |ending| _ = black_box(ending));
    }
}

fn cards(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("cards");
    // Many short samples, so that on a shared machine some fall between the spells of noise.
    group.sampling_mode(SamplingMode::Flat).sample_size(1_000).nresamples(2_000);
    group.warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(10));
    bench(group, "flat", Flat);
    bench(group, "engine", ordinary::engine::Engine::default());
    bench(group, "engine_tuned", tuned::engine::Engine::default());
}

criterion_group!(benches, cards);
criterion_main!(benches);
