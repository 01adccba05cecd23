//! How the time of a turn grows with entities, rounds, statuses and threads.

use std::{hint::black_box, time::Duration};

use criterion::Throughput;
use miniboss::*;

use crate::{Group, fights::Fight, seeded::Seeded};

macro_rules! stacks {
    ($($rules:ident $mind:ident: $($status:ident)*;)*) => {$(
        $(
            pub struct $status;

            impl Status for $status {
                const NAME: &'static str = stringify!($status);
                type State = u32;

                fn damage_taken(extra: u32, damage: u32, _: &HitView) -> u32 {
                    damage.saturating_add(extra)
                }
            }

            impl Passive for $status {}
        )*

        rules! {
            pub struct $rules {
                type Effects = Effects<(), (), (), ($($status),*)>;
                enum $mind { Player(Player) }
            }
        }

        impl $rules {
            fn with_every_status(spawn: Spawn<Self>) -> Spawn<Self> {
                spawn$(.status($status, 1, Lasts::Turns(1_000)))*
            }
        }
    )*};
}

stacks! {
    Six SixMind: A0 A1 A2 A3 A4 A5;
    Sixty SixtyMind:
        B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 D0 D1 D2 D3 D4 D5 D6 D7 D8 D9
        E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 F0 F1 F2 F3 F4 F5 F6 F7 F8 F9 G0 G1 G2 G3 G4 G5 G6 G7 G8 G9;
}

/// Times copying a battle that has not started, and playing it to its end.
pub fn bench<R: Rules>(group: &mut Group, name: &str, setup: Setup<R>, expected: Outcome) {
    let start = setup.start().unwrap();
    let mut battle = start.clone();
    assert_eq!(battle.run(&mut ()), Some(expected), "`{name}`");
    group.throughput(Throughput::Elements(battle.turns()));
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            battle.clone_from(&start);
            black_box(&mut battle).run(&mut ())
        });
    });
}

/// Ten rounds between two armies of seeded speeds, in which one in forty turns fells someone.
pub fn armies<R: Rules>(entities: usize, equip: impl Fn(Spawn<R>) -> Spawn<R>) -> Setup<R> {
    let mut seeded = Seeded::new(3);
    let mut army = || -> Vec<_> {
        (0..entities / 2)
            .map(|_| {
                equip(Spawn::new("Soldier", Stats::new(4_000, 100, 0, seeded.within(1..=100))))
            })
            .collect()
    };
    Setup::new(R::default(), army(), army()).round_limit(10)
}

pub fn all(group: &mut Group, fights: &[Fight]) {
    for entities in [64, 1_024, 4_096] {
        bench::<Stock>(
            group,
            &format!("entities_{entities}"),
            armies(entities, |soldier| soldier),
            Outcome::Timeout,
        );
    }

    // The hero fells the adds as fast as they come, and cannot target their summoner.
    for rounds in [10_000, 100_000] {
        let hero = Spawn::new("Hero", Stats::new(u32::MAX, 10, 0, 1));
        let summoner = Spawn::new("Caller", Stats::new(1, 0, 0, 9))
            .controller((Hidden, SummonerMiniboss::default()));
        let setup = Setup::new(Endless, [hero], [summoner]).round_limit(rounds);
        bench(group, &format!("rounds_{rounds}"), setup, Outcome::Timeout);
    }

    bench(group, "statuses_6_held", armies(64, Six::with_every_status), Outcome::Timeout);
    bench(group, "statuses_60_held", armies(64, Sixty::with_every_status), Outcome::Timeout);
    bench::<Six>(group, "statuses_6_absent", armies(64, |soldier| soldier), Outcome::Timeout);
    bench::<Sixty>(group, "statuses_60_absent", armies(64, |soldier| soldier), Outcome::Timeout);

    simulation(group, &fights[0]);
}

#[derive(Clone, Debug)]
pub struct Hidden;

impl<R: Rules> Controller<R> for Hidden {
    fn start(&mut self, ctx: &mut Ctx<R>) {
        ctx.set_targetable(ctx.id(), false);
    }
}

rules! {
    pub struct Endless {
        type Effects = Effects<(), (), ()>;
        enum EndlessMind { Caller((Hidden, SummonerMiniboss)) }
    }
}

/// The elements are battles.
fn simulation(group: &mut Group, fight: &Fight) {
    const BATTLES: u64 = 20_000;
    let battle = crate::library::setup::<Stock>(fight, |hero| hero)
        .spread(Ratio::percent(20))
        .start()
        .unwrap();
    let run = || simulate(black_box(&battle), 0..BATTLES);
    let expected = run();
    assert_eq!(expected.battles(), BATTLES);
    group.throughput(Throughput::Elements(BATTLES)).measurement_time(Duration::from_secs(10));
    #[cfg(not(feature = "rayon"))]
    group.bench_function("simulate_threads_1", |bencher| bencher.iter(run));
    #[cfg(feature = "rayon")]
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(run), expected);
        group.bench_function(format!("simulate_threads_{threads}"), |bencher| {
            bencher.iter(|| pool.install(run))
        });
    }
}
