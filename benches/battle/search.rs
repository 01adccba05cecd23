//! What a search does at each node: restore a position, and look a few turns ahead.

use std::hint::black_box;

use criterion::Throughput;
use miniboss::BattleEngine;

use crate::{
    Group, boxed,
    fights::{Ending, Fight},
    library::Game,
};

const POSITIONS: usize = 16;
const TURNS_BEFORE: u64 = 12;
const TURNS_AHEAD: u64 = 6;

/// A fight between turns, whose heroes have controllers and whose events go nowhere.
pub trait Position {
    fn start(fight: &Fight) -> Self;
    fn restore(&mut self, source: &Self);
    fn play_turn(&mut self);
    fn standing(&self) -> Ending;
}

pub fn both(group: &mut Group, fights: &[Fight]) {
    // Like bosses together, so that the boxed engine can mostly reuse its boxes.
    let mut fights: Vec<_> = fights[..POSITIONS].iter().collect();
    fights.sort_by_key(|fight| fight.kind as u8);
    group.throughput(Throughput::Elements(POSITIONS as u64 * TURNS_AHEAD));
    assert_eq!(
        bench::<BattleEngine<Game>>(group, "search", &fights),
        bench::<boxed::search::Paused>(group, "boxed_search", &fights),
        "`search` and `boxed_search` disagree"
    );
}

/// Returns where each line of play ends.
fn bench<P: Position>(group: &mut Group, name: &str, fights: &[&Fight]) -> Vec<Ending> {
    let midway = |fight: &&Fight| {
        let mut position = P::start(fight);
        (0..TURNS_BEFORE).for_each(|_| position.play_turn());
        position
    };
    let positions: Vec<P> = fights.iter().map(midway).collect();
    let mut scratch = P::start(fights[0]);
    let look_ahead = |scratch: &mut P, position: &P| {
        scratch.restore(position);
        (0..TURNS_AHEAD).for_each(|_| scratch.play_turn());
    };
    let endings: Vec<Ending> = (positions.iter())
        .map(|position| {
            look_ahead(&mut scratch, position);
            scratch.standing()
        })
        .collect();
    assert!(endings.iter().all(|ending| ending.turns == TURNS_BEFORE + TURNS_AHEAD));
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            for position in &positions {
                look_ahead(black_box(&mut scratch), black_box(position));
            }
        });
    });
    endings
}
