//! The party's commands when no one is playing.

use miniboss::{Action, Battle, Prompt};

use crate::game::{Game, Kind, Move};

/// Revives, heals the badly hurt, uses skills every fifth round, and otherwise attacks.
pub fn choose(battle: &Battle<Game>, prompt: Prompt<Game>) -> Action<Game> {
    let on = |kind, at_most_hp| {
        let targets = battle.entities().filter(move |target| target.hp() <= at_most_hp);
        targets.map(move |target| Action::Skill(Move(kind, target.id())))
    };
    let skill = prompt.entity().data().skill.filter(|_| battle.round().is_multiple_of(5));
    on(Kind::Feather, 0)
        .chain(on(Kind::Potion, 15))
        .chain(skill.into_iter().flat_map(|skill| on(skill, u32::MAX)))
        .chain(prompt.commands())
        .find(|&action| prompt.check(action).is_ok())
        .unwrap_or(Action::Pass)
}
