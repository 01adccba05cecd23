//! The games of the stored files `tests/data/format-2/pick-*`, from when a command could be `Pick`.
//! `format-3/phases.replay` is one of those, resumed.

use miniboss::*;

use crate::schedules::SidePhases;

/// In the stored save it has planned a `Pick`.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Ditherer;

impl<R: Rules> Controller<R> for Ditherer {}

rules! {
    pub struct PickRounds {
        type Effects = Effects<(), (), (), (Guard, Stun)>;
        enum RoundsMind { Player(Player), Ditherer(Ditherer) }
        type Schedule = schedule::Planned;
    }
}

rules! {
    pub struct PickPhases {
        type Effects = Effects<(), (), (), (Guard, Stun)>;
        type Schedule = SidePhases;
    }
}
