//! The `battle` group. Criterion's elements are turns, unless a function's name says otherwise.

mod boxed;
mod crowds;
#[path = "../shared/dyn_status.rs"]
mod dyn_status;
mod fights;
mod flat;
mod library;
mod questions;
mod reacting;
#[cfg(feature = "serde")]
mod recording;
mod scaling;
mod schedules;
mod search;
#[path = "../shared/seeded.rs"]
mod seeded;
mod tables;
mod timeline;
mod weasel;

use std::{hint::black_box, time::Duration};

use criterion::{
    BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
    measurement::WallTime,
};

use self::fights::{Ending, Fight};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Times all the fights, setup included, once it has seen that they end as in the flat loop.
fn bench(group: &mut Group, name: &str, fights: &[Fight], play: impl FnMut(&Fight) -> Ending) {
    bench_against(flat::play, group, name, fights, play);
}

fn bench_against(
    expected: fn(&Fight) -> Ending,
    group: &mut Group,
    name: &str,
    fights: &[Fight],
    mut play: impl FnMut(&Fight) -> Ending,
) {
    let mut turns = 0;
    for fight in fights {
        let ending = play(fight);
        assert_eq!(ending, expected(fight), "`{name}` is wrong about {fight:?}");
        turns += ending.turns;
    }
    group.throughput(Throughput::Elements(turns));
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            for fight in fights {
                black_box(play(black_box(fight)));
            }
        });
    });
}

fn battle(criterion: &mut Criterion) {
    let group = &mut criterion.benchmark_group("battle");
    // Many short samples, so that on a shared machine some fall between the spells of noise.
    group.sampling_mode(SamplingMode::Flat).sample_size(1_000).nresamples(2_000);
    group.warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(10));

    let fights = &fights::seeded(4_096);
    let (mut events, mut boxed_events) = (Vec::new(), Vec::new());
    for fight in fights {
        library::play_recorded(fight, &mut events);
        boxed::play(fight, &mut boxed_events);
        assert_eq!(events.len(), boxed_events.len(), "`boxed` must report as much as the library");
    }
    bench(group, "flat", fights, flat::play);
    bench(group, "engine", fights, library::play);
    bench(group, "engine_events", fights, |fight| library::play_recorded(fight, &mut events));
    bench(group, "boxed", fights, |fight| boxed::play(fight, &mut boxed_events));
    bench(group, "engine_own_controller", fights, library::play_controlled);
    bench(group, "engine_refereed", fights, library::play_refereed);
    bench(group, "engine_directed", fights, library::play_directed);
    bench_against(timeline::ending, group, "engine_timeline", fights, library::play_timeline);
    bench(group, "boxed_quiet", fights, boxed::play_quiet);
    search::both(group, fights);
    group.sample_size(60).measurement_time(Duration::from_secs(18));
    bench(group, "weasel", fights, weasel::play);

    group.sample_size(300).measurement_time(Duration::from_secs(4));
    bench(group, "engine_stepped", fights, library::play_stepped);
    library::copies(group, fights);
    questions::all(group);
    tables::all(group);
    schedules::all(group);
    scaling::all(group, fights);
    group.sample_size(30).measurement_time(Duration::from_secs(2));
    crowds::all(group);
    reacting::all(group);
    #[cfg(feature = "serde")]
    recording::all(group);
}

criterion_group!(benches, battle);
criterion_main!(benches);
