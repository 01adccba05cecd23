//! How the time of a turn grows with entities under each kind of schedule.

use std::hint::black_box;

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
    ($($rules:ident $mind:ident $schedule:ty;)*) => {$(
        rules! {
            pub struct $rules {
                type Effects = Effects<(), (), ()>;
                enum $mind { Player(Player) }
                type Schedule = $schedule;
            }
        }
    )*};
}

games! {
    OnTimeline TimelineMind Timeline;
    InPlannedRounds PlannedMind Planned;
    InPhases PhasesMind SidePhases;
}

pub fn all(group: &mut Group) {
    bench::<OnTimeline>(group, "timeline");
    bench::<InPlannedRounds>(group, "planned");
    bench::<InPhases>(group, "phases");
}

/// Everyone is a player, so each turn has its prompt. All pass, so no one falls.
fn bench<R: Rules<Controller: From<Player>>>(group: &mut Group, name: &str) {
    for entities in [64, 4_096] {
        let start = armies::<R>(entities, |soldier| soldier.controller(Player)).start().unwrap();
        let mut battle = start.clone();
        let mut play = || {
            battle.clone_from(&start);
            while black_box(&mut battle).run(&mut ()).is_none() {
                battle.submit(Action::Pass, &mut ()).unwrap();
            }
            (battle.outcome(), battle.turns())
        };
        let (outcome, turns) = play();
        assert!(outcome == Some(Outcome::Timeout) && turns >= 10 * entities as u64, "`{name}`");
        group.throughput(Throughput::Elements(turns));
        group.bench_function(format!("{name}_entities_{entities}"), |bencher| {
            bencher.iter(&mut play)
        });
    }
}
