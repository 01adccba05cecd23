//! A boss as a move table, against the same boss written by hand. An element is a turn, or a table
//! that is built.

use std::hint::black_box;

use criterion::Throughput;
use miniboss::{moves::*, *};

use crate::Group;

const HALF: Ratio = Ratio::percent(50);
const NAMES: [&str; 4] = ["Chomp", "Thrash", "Bellow", "Mend"];
const WEIGHTS: [u32; 3] = [45, 35, 20];
const MAX_IN_A_ROW: [u32; 3] = [2, 1, 1];

rules! {
    pub struct Lair {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison,)>;
        enum Mind { Table(MoveTable<Lair>), Hand(Worm) }
    }
}

fn table() -> MoveTable<Lair> {
    let [chomp, thrash, bellow] =
        [0, 1, 2].map(|at| Move::new(NAMES[at]).weight(WEIGHTS[at]).max_in_a_row(MAX_IN_A_ROW[at]));
    MoveTable::new([
        chomp.does(Deed::strike(11)),
        thrash.does(Deed::strike(6).blows(2)).does(Deed::give(Poison, 2, Lasts::Turns(2))),
        bellow.does(Deed::gain(Shield, 6, Lasts::Forever)),
        Move::new(NAMES[3]).urgent().once().hp_below(HALF).does(Deed::heal(20)),
    ])
}

/// The same, with each move as its place in [`NAMES`].
#[derive(Clone, Debug, Default)]
pub struct Worm {
    next: usize,
    last: usize,
    run: u32,
    has_mended: bool,
}

impl Worm {
    fn draw(&mut self, ctx: &mut Ctx<Lair>) {
        let Some(target) = ctx.target() else { return };
        let mut weights = WEIGHTS;
        if MAX_IN_A_ROW.get(self.last).is_some_and(|&most| self.run >= most) {
            weights[self.last] = 0;
        }
        self.next = ctx.rolls().weighted(weights).unwrap_or(0);
        let intent = Intent::new(Telegraph::Move(self.next as u32));
        ctx.announce(match self.next {
            0 => intent.at(target).strikes(11, 1),
            1 => intent.at(target).strikes(6, 2),
            _ => intent,
        });
    }
}

impl Controller<Lair> for Worm {
    fn start(&mut self, ctx: &mut Ctx<Lair>) {
        self.draw(ctx);
    }

    fn threshold(&self) -> Option<Ratio> {
        (!self.has_mended).then_some(HALF)
    }

    fn crossed(&mut self, ctx: &mut Ctx<Lair>) {
        (self.next, self.has_mended) = (3, true);
        ctx.announce(Intent::new(Telegraph::Move(3)));
    }

    fn perform(&mut self, ctx: &mut Ctx<Lair>) {
        self.run = if self.next == self.last { self.run + 1 } else { 1 };
        self.last = self.next;
        match self.next {
            1 => {
                if let Some(hit) = ctx.deliver().last() {
                    ctx.apply(hit.target, Poison, 2, Lasts::Turns(2));
                }
            }
            2 => _ = ctx.gain(Shield, 6, Lasts::Forever),
            3 => _ = ctx.heal(ctx.id(), 20),
            _ => {}
        }
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Lair>) -> impl Ran {
        self.draw(ctx);
    }
}

/// A table of this many strikes, each of which has a condition.
fn wide(moves: u32) -> MoveTable<Lair> {
    let row = |at: u32| {
        Move::new(at.to_string())
            .weight(1 + at % 5)
            .max_in_a_row(1)
            .lacks(Shield)
            .does(Deed::strike(9))
    };
    MoveTable::new((0..moves).map(row))
}

/// The turns of 256 fights, setup included, and a digest of how they end.
#[inline(never)]
fn play_lairs(heroes: u32, mind: &Mind) -> (u64, u64) {
    let (mut turns, mut digest) = (0, 0_u64);
    for seed in 0..256 {
        let party = (0..heroes).map(|_| Spawn::new("Hero", Stats::new(140 / heroes, 12, 2, 9)));
        let boss = Spawn::new("Worm", Stats::new(110 * heroes, 0, 1, 5)).controller(mind.clone());
        let mut battle = Setup::new(Lair, party, [boss]).seed(seed).start().unwrap();
        battle.run(&mut ());
        turns += battle.turns();
        digest = battle
            .entities()
            .fold(digest, |digest, one| digest.wrapping_mul(31) ^ u64::from(one.hp()));
    }
    (turns, digest)
}

pub fn all(group: &mut Group) {
    let mut compare = |heroes: u32, minds: [(&str, Mind); 2]| {
        let expected = play_lairs(heroes, &minds[0].1);
        for (name, mind) in minds {
            assert_eq!(play_lairs(heroes, &mind), expected, "`{name}` plays other fights");
            group.throughput(Throughput::Elements(expected.0));
            group.bench_function(name, |bencher| {
                bencher.iter(|| play_lairs(heroes, black_box(&mind)))
            });
        }
    };
    compare(4, [("boss_by_hand", Worm::default().into()), ("boss_table", table().into())]);
    compare(1, [("duel_by_hand", Worm::default().into()), ("duel_table", table().into())]);
    compare(1, [("table_of_20", wide(20).into()), ("table_of_200", wide(200).into())]);

    for moves in [20, 200] {
        group.throughput(Throughput::Elements(1));
        group.bench_function(format!("build_table_of_{moves}"), |bencher| {
            bencher.iter(|| wide(black_box(moves)))
        });
    }
}
