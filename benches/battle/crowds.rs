//! Work that must take time in proportion to a crowd. Each case runs at two sizes, ten times apart,
//! and the time for one element should be about the same at both.

use criterion::Throughput;
use miniboss::*;

use crate::{Group, scaling::bench, seeded::Seeded};

#[derive(Clone, Copy, Debug)]
pub enum Habit {
    /// Listens to its side, to which nothing happens.
    Listens,
    /// Announces a blow on the opponent with this number, every turn.
    Aims(u32),
    /// Announces a blow on every opponent, every turn.
    Volleys,
    /// Answers its fall by rising again.
    Rises,
}

impl Controller<Crowd> for Habit {
    fn listens(&self) -> Listens {
        match self {
            Self::Listens => Listens::SIDE,
            Self::Aims(_) | Self::Volleys => Listens::TURN_END,
            Self::Rises => Listens::OWN,
        }
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Crowd>) {
        let blow = Intent::new(Telegraph::Fury).strikes(1, 1);
        ctx.announce(if let Self::Aims(at) = *self { blow.at(EntityId::new(at)) } else { blow });
    }

    fn react(&mut self, ctx: &mut Ctx<Crowd>, _: &Event<Crowd>) {
        ctx.revive(ctx.id(), 1);
    }
}

rules! {
    pub struct Crowd {
        type Effects = Effects<(), (), ()>;
        enum CrowdMind { Habit(Habit) }
    }
}

fn unit(max_hp: u32) -> Spawn<Crowd> {
    Spawn::new("Someone", Stats::new(max_hp, 1, 0, 1))
}

/// Ten rounds in which `size` enemies all go for one hero.
fn mob(hero: Spawn<Crowd>, size: u32, enemy: Spawn<Crowd>) -> Setup<Crowd> {
    Setup::new(Crowd, [hero], (0..size).map(|_| enemy.clone())).round_limit(10)
}

/// Each enemy aims at a hero of its own, and in the second round they fell one after another.
fn duels(size: u32) -> Setup<Crowd> {
    let heroes = (0..size / 2).map(|at| unit(if at == 0 { u32::MAX } else { 1 }));
    let enemies = (0..size / 2).map(|at| unit(u32::MAX).controller(Habit::Aims(at)));
    Setup::new(Crowd, heroes, enemies).round_limit(2)
}

pub fn all(group: &mut Group) {
    for size in [400, 4_000] {
        let (wall, enemy) = (|| unit(u32::MAX), |habit| unit(99).controller(habit));
        let cases = [
            ("listeners", mob(wall(), size, enemy(Habit::Listens))),
            ("aimers", mob(wall(), size, enemy(Habit::Aims(0)))),
            ("duels", duels(size)),
            ("volleys", mob(wall(), size, enemy(Habit::Volleys))),
            ("risings", mob(unit(1).controller(Habit::Rises), size, unit(99))),
            ("fallen", fallen(size)),
        ];
        for (name, setup) in cases {
            bench(group, &format!("{name}_{size}"), setup, Outcome::Timeout);
        }
    }
    [3_000, 30_000].into_iter().for_each(|count| recipes(group, count));
}

/// As many rounds as there are fallen, each of which needs a new order.
fn fallen(size: u32) -> Setup<Crowd> {
    let enemies = (0..size).map(|at| unit(u32::MAX).hp(if at == 0 { u32::MAX } else { 0 }));
    Setup::new(Crowd, [unit(1).controller(Habit::Rises)], enemies).round_limit(size)
}

/// Registering recipes in no order. The elements are recipes.
fn recipes(group: &mut Group, count: u32) {
    let mut seeded = Seeded::new(4);
    let keys: Vec<Name> =
        (0..count).map(|at| format!("{}-{at}", seeded.within(0..=999_999)).into()).collect();
    let register = || {
        let setup = mob(unit(1), 1, unit(1));
        keys.iter().fold(setup, |setup, key| setup.recipe(key.clone(), unit(1))).start().unwrap()
    };
    let battle = register();
    assert!(keys.iter().all(|key| battle.recipe(key).is_some()));
    group.throughput(Throughput::Elements(count.into()));
    group.bench_function(format!("recipes_{count}"), |bencher| bencher.iter(register));
}
