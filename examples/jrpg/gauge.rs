//! The game's order of turns: the stock timeline, on which some actions take longer than others.

use miniboss::{schedule::*, *};

use crate::{
    game::Game,
    skills::{Art, Move},
};

pub struct Gauge;

impl Schedule<Game> for Gauge {
    const TICKS: u32 = <Timeline as Schedule<Game>>::TICKS;
    const NAME: &'static str = "Gauge";

    fn due(entity: &Entity<Game>, when: When<Game>, battle: &Battle<Game>) -> Option<Due> {
        Timeline::due(entity, when, battle)
    }

    fn cost(_: &Entity<Game>, action: Action<Game>, _: &Battle<Game>) -> Ratio {
        Ratio::percent(match action {
            Action::Defend | Action::Skill(Move(Art::Cure | Art::Inspire, _)) => 50,
            Action::Skill(Move(Art::Sting, _)) => 75,
            Action::Skill(Move(Art::Fire | Art::Flurry, _)) => 120,
            Action::Skill(Move(Art::Blizzard, _)) => 150,
            _ => 100,
        })
    }
}

/// Who acts next if `user` takes `action`, as a menu shows it while that is highlighted.
pub fn turn_bar(user: &Entity<Game>, action: Action<Game>, battle: &Battle<Game>) -> String {
    let turns = battle.forecast(Gauge::cost(user, action, battle)).take(5);
    turns.map(|(_, entity)| entity.name()).collect::<Vec<_>>().join(" > ")
}
