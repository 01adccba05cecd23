//! How the time of a turn grows with entities under each kind of schedule.

use std::{hint::black_box, iter};

use criterion::Throughput;
use miniboss::{schedule::*, *};

use crate::{Group, scaling::armies};

/// The party's phase and then the enemies', in which a player may pick who goes next.
pub struct SidePhases;

impl<R: Rules> Schedule<R> for SidePhases {
    const NAME: &'static str = "SidePhases";
    const TICKS: u32 = 1;
    const PLANS: Plans = Plans::EachTurn;

    fn due(entity: &Entity<R>, when: When<R>, _: &Battle<R>) -> Option<Due> {
        let priority = i32::from(entity.side() == Side::Party);
        matches!(when, When::Round(_)).then_some(Due::NEXT.priority(priority))
    }
}

macro_rules! games {
    ($($rules:ident $schedule:ty;)*) => {$(
        rules! {
            pub struct $rules {
                type Effects = Effects<(), (), (), Stun>;
                type Schedule = $schedule;
            }
        }
    )*};
}

games! {
    OnTimeline Timeline;
    InPlannedRounds Planned;
    InPhases SidePhases;
}

pub fn all(group: &mut Group) {
    for entities in [64, 4_096] {
        bench(group, "timeline", players::<OnTimeline>(entities), |_| ());
        bench(group, "planned", players::<InPlannedRounds>(entities), |_| ());
        bench(group, "phases", players::<InPhases>(entities), |_| ());
    }
    for entities in [400, 4_000] {
        bench(group, "next_to_act", players::<OnTimeline>(entities), |battle| {
            _ = black_box(battle.next_to_act())
        });
        bench(group, "phases_stunned", one_stunned(entities), |_| ());
    }
}

fn players<R: Rules<Controller: From<Player>>>(entities: usize) -> Setup<R> {
    armies(entities, |soldier| soldier.controller(Player))
}

/// The one who cannot plan comes last in its phase.
fn one_stunned(entities: usize) -> Setup<InPhases> {
    let soldier = |spd| Spawn::new("Soldier", Stats::new(9, 0, 0, spd)).controller(Player);
    let stunned = soldier(0).status(Stun, (), Lasts::Forever);
    let army = || iter::once(stunned.clone()).chain(iter::repeat_n(soldier(10), entities / 2 - 1));
    Setup::new(InPhases, army(), army()).round_limit(10)
}

/// Everyone is a player, so each turn has its prompt, at which `look` runs. All pass, so no one falls.
fn bench<R: Rules>(group: &mut Group, name: &str, setup: Setup<R>, look: impl Fn(&Battle<R>)) {
    let start = setup.start().unwrap();
    let (mut battle, entities) = (start.clone(), start.entities().count());
    let mut play = || {
        battle.clone_from(&start);
        while black_box(&mut battle).run(&mut ()).is_none() {
            look(&battle);
            battle.submit(battle.prompt().unwrap().id(), Action::Pass, &mut ()).unwrap();
        }
        (battle.outcome(), battle.turns())
    };
    let (outcome, turns) = play();
    assert!(outcome == Some(Outcome::Timeout) && turns >= 10 * entities as u64, "`{name}`");
    group.throughput(Throughput::Elements(turns));
    group.bench_function(format!("{name}_entities_{entities}"), |bencher| bencher.iter(&mut play));
}
