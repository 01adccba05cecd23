//! The `pipeline` group. Criterion's elements are hits, each with its reflected hit.

mod boxed;
#[path = "../shared/dyn_status.rs"]
mod dyn_status;
mod flat;
mod library;
#[path = "../shared/seeded.rs"]
mod seeded;
mod stacks;

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use criterion::{
    BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
    measurement::WallTime,
};

use self::{
    boxed::Boxed,
    flat::Flat,
    library::{Batched, PlainPass, Typed},
    seeded::Seeded,
    stacks::{Classic, Own, Wide},
};

const SETS: usize = 64;
const PAIRS: usize = 4_096;

/// One entity, in no contestant's form. A status that it lacks is 0.
#[derive(Clone, Copy)]
pub struct Fighter {
    hp: u32,
    atk: u32,
    def: u32,
    shield: u32,
    reflect: u32,
    enrage: u32,
}

/// Attack, damage, absorbed, lost and reflected, then what the attacker absorbed and lost.
pub type Figures = [u32; 7];

/// A row of results: the hit's figures, then the attacker's and the defender's HP and shield.
pub type Row = (Figures, [u32; 4]);

pub trait Contestant: Clone {
    fn new(pairs: &[[Fighter; 2]]) -> Self;
    fn play(&mut self);
    fn rows(&self) -> Vec<Row>;
}

/// Each status is on one entity in `one_in`.
fn sets(count: usize, pairs: usize, one_in: u32) -> Vec<Vec<[Fighter; 2]>> {
    let mut seeded = Seeded::new(1);
    let mut fighter = || {
        let [shield, reflect, enrage] = [1..=36, 2_500..=7_500, 11_000..=20_000]
            .map(|range| if seeded.within(1..=one_in) == 1 { seeded.within(range) } else { 0 });
        let [hp, atk, def] = [1..=140, 1..=30, 0..=10].map(|range| seeded.within(range));
        Fighter { hp, atk, def, shield, reflect, enrage }
    };
    (0..count).map(|_| (0..pairs).map(|_| [fighter(), fighter()]).collect()).collect()
}

fn played<C: Contestant>(pairs: &[[Fighter; 2]]) -> Vec<Row> {
    let mut contestant = C::new(pairs);
    contestant.play();
    contestant.rows()
}

fn bench<C: Contestant>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    sets: &[Vec<[Fighter; 2]>],
) {
    for pairs in sets {
        assert!(played::<C>(pairs) == played::<Flat>(pairs), "`{name}` and `flat` disagree");
    }
    time::<C>(group, name, sets);
}

/// Each iteration takes the next set, or the branch predictor would learn the one.
fn time<C: Contestant>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    sets: &[Vec<[Fighter; 2]>],
) {
    let pairs = sets[0].len();
    // Reading the clock costs as much as a tiny set, so those are timed many at a time.
    let together = (256 / pairs).max(1);
    let fresh: Vec<C> = sets.iter().map(|pairs| C::new(pairs)).collect();
    let mut next = fresh.chunks(together).cycle();
    group.throughput(Throughput::Elements((pairs * together) as u64));
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|iterations| {
            let timed = next.by_ref().take(iterations as usize).map(|sets| {
                let mut restored = sets.to_vec();
                let start = Instant::now();
                black_box(&mut restored).iter_mut().for_each(C::play);
                start.elapsed()
            });
            timed.sum()
        });
    });
}

fn pipeline(criterion: &mut Criterion) {
    println!("The batch runs on {:?}.", miniboss::VectorLevel::detect());
    let group = &mut criterion.benchmark_group("pipeline");
    // Many short samples, so that on a shared machine some fall between the spells of noise.
    group.sampling_mode(SamplingMode::Flat).sample_size(500).nresamples(2_000);
    group.warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(10));

    let half = &sets(SETS, PAIRS, 2);
    bench::<Flat>(group, "flat", half);
    bench::<Boxed>(group, "boxed", half);
    bench::<Typed<Classic>>(group, "typed", half);
    bench::<Batched<Classic>>(group, "batch", half);

    group.sample_size(100).measurement_time(Duration::from_secs(2));
    bench::<Typed<Wide>>(group, "typed_24_statuses", half);
    bench::<Batched<Wide>>(group, "batch_24_statuses", half);
    bench::<Typed<Own>>(group, "typed_own_statuses", half);
    bench::<Batched<Own>>(group, "batch_own_statuses", half);

    let sparse = &sets(SETS, PAIRS, 10);
    bench::<Boxed>(group, "boxed_sparse", sparse);
    bench::<Typed<Classic>>(group, "typed_sparse", sparse);
    bench::<Batched<Classic>>(group, "batch_sparse", sparse);

    for rows in [16, 256, 4_096, 65_536, 1_000_000] {
        let sets = &sets((SETS * PAIRS / rows).clamp(1, SETS), rows, 2);
        bench::<Batched<Classic>>(group, &format!("batch_rows_{rows}"), sets);
        time::<PlainPass>(group, &format!("plain_pass_rows_{rows}"), sets);
    }
}

criterion_group!(benches, pipeline);
criterion_main!(benches);
