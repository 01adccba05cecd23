//! What the menu and the save file need of a fight's rules.

use miniboss::{Action, Battle, EntityId, Prompt};

#[cfg(not(feature = "serde"))]
use miniboss::Rules as Savable;
#[cfg(feature = "serde")]
use miniboss::Savable;

/// The gauntlet's own rules, or those of an encounter file. The defaults are for heroes with no skills.
#[allow(unused_variables)]
pub trait Playable: Savable {
    /// What its saves begin with, so that `--resume` knows their rules.
    const MARK: &[u8];
    /// The menu's commands for skills.
    const SKILL_COMMANDS: &[&str] = &[];

    /// What one of those commands may lead to.
    fn skills(command: &str, battle: &Battle<Self>, prompt: Prompt<Self>) -> Vec<Offer<Self>> {
        Vec::new()
    }

    /// A hero's command when no one is playing.
    fn autopilot(battle: &Battle<Self>, prompt: Prompt<Self>) -> Action<Self> {
        prompt.default_action()
    }
}

/// A line of a menu.
pub struct Offer<R: Playable> {
    pub action: Action<R>,
    /// What stands before the target's name.
    pub words: String,
    pub target: EntityId,
    /// That of its strike, if it has one.
    pub power: Option<u32>,
}
