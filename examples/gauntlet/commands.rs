//! The party's skills in the menu, and its commands when no one is playing.

use miniboss::{Action, Battle, Prompt};

use crate::{
    game::{Game, ITEMS, Kind, Move},
    playable::{Offer, Playable},
};

impl Playable for Game {
    const MARK: &[u8] = b"";
    const SKILL_COMMANDS: &[&str] = &["Skill", "Item"];

    fn skills(command: &str, battle: &Battle<Self>, prompt: Prompt<Self>) -> Vec<Offer<Self>> {
        let user = prompt.entity();
        let kinds = if command == "Item" { &ITEMS[..] } else { user.data().skill.as_slice() };
        let on_everyone = |&kind: &Kind| {
            battle.entities().map(move |target| Offer {
                action: Action::Skill(Move(kind, target.id())),
                words: format!(
                    "{kind:?} ({}; {} left) on",
                    kind.effect(),
                    kind.left(user, battle.shared())
                ),
                target: target.id(),
                power: kind.power(user),
            })
        };
        kinds
            .iter()
            .flat_map(on_everyone)
            .filter(|offer| prompt.check(offer.action).is_ok())
            .collect()
    }

    /// Revives, heals the badly hurt, uses skills every fifth round, and otherwise attacks.
    fn autopilot(battle: &Battle<Self>, prompt: Prompt<Self>) -> Action<Self> {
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
}
