//! Work that must take time in proportion to a crowd. Each case runs at two sizes, ten times apart,
//! and the time for one element should be about the same at both.

use std::hint::black_box;

use criterion::Throughput;
use miniboss::*;

use crate::{Group, scaling::bench, seeded::Seeded};

/// Listens to its side, to which nothing happens.
#[derive(Clone, Debug)]
pub struct Listener;

impl Controller<Crowd> for Listener {
    fn hears(&self) -> Listens {
        Listens::SIDE
    }

    fn react(&mut self, _: &mut Ctx<Crowd>, event: &Event<Crowd>) -> impl Ran {
        black_box(event);
    }
}

/// Announces a blow every turn: on the opponent with this number, or else on every opponent.
#[derive(Clone, Debug)]
pub struct Announcer(Option<u32>);

impl Controller<Crowd> for Announcer {
    fn turn_end(&mut self, ctx: &mut Ctx<Crowd>) -> impl Ran {
        let blow = Intent::new(Telegraph::Fury).strikes(1, 1);
        ctx.announce(self.0.map_or(blow, |at| blow.at(EntityId::new(at))));
    }
}

/// Answers its fall by rising again.
#[derive(Clone, Debug)]
pub struct Riser;

impl Controller<Crowd> for Riser {
    fn react(&mut self, ctx: &mut Ctx<Crowd>, _: &Event<Crowd>) -> impl Ran {
        ctx.revive(ctx.id(), 1);
    }
}

rules! {
    pub struct Crowd {
        type Effects = Effects<(), (), ()>;
        enum CrowdMind { Listener(Listener), Announcer(Announcer), Riser(Riser) }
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
    let enemies = (0..size / 2).map(|at| unit(u32::MAX).controller(Announcer(Some(at))));
    Setup::new(Crowd, heroes, enemies).round_limit(2)
}

pub fn all(group: &mut Group) {
    for size in [400, 4_000] {
        let wall = || unit(u32::MAX);
        let cases = [
            ("listeners", mob(wall(), size, unit(99).controller(Listener))),
            ("aimers", mob(wall(), size, unit(99).controller(Announcer(Some(0))))),
            ("duels", duels(size)),
            ("volleys", mob(wall(), size, unit(99).controller(Announcer(None)))),
            ("risings", mob(unit(1).controller(Riser), size, unit(99))),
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
    Setup::new(Crowd, [unit(1).controller(Riser)], enemies).round_limit(size)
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
