//! What a client shows: the story of its events, and a menu.

use std::io::{self, Write};

use miniboss::*;

use crate::{game::*, moves::*};

pub fn team(side: Side) -> &'static str {
    if side == Side::Party { "Red" } else { "Blue" }
}

/// The library's line, with what only this game knows.
pub fn line(event: Event<Game>, view: &Battle<Game>) -> Option<String> {
    let line = event.describe(view)?;
    Some(match event {
        Event::RoundStarted { .. } => format!("\n{line}"),
        Event::Ended { outcome: Outcome::PartyWon, .. } => "\nRed wins.".into(),
        Event::Ended { outcome: Outcome::EnemiesWon, .. } => "\nBlue wins.".into(),
        Event::Hit { damage, .. } if damage.tags.contains(STRONG) => format!("{line} It reels!"),
        Event::Hit { damage, .. } if damage.tags.contains(FEEBLE) => format!("{line} It shrugs."),
        _ => line,
    })
}

pub fn menu(view: &Battle<Game>, prompt: Prompt<Game>, out: &mut impl Write) -> io::Result<()> {
    for one in view.entities().filter(|one| one.hp() > 0) {
        let (mark, element) = (if one.is_up() { '*' } else { ' ' }, one.data().element);
        let held: String = one.statuses().map(|status| format!(", {status}")).collect();
        let (name, hp) = (one.name(), one.hp());
        writeln!(out, "    {mark} {name} ({element:?}): {hp}/{} HP{held}", one.max_hp())?;
    }
    for (number, action) in (1..).zip(prompt.commands()) {
        writeln!(out, "  {number} {}", choice(action, prompt.entity(), view).unwrap_or_default())?;
    }
    writeln!(out, "Type a number, or quit.")
}

fn choice(action: Action<Game>, user: &Entity<Game>, view: &Battle<Game>) -> Option<String> {
    let (name, Move { element, power, accuracy, quick, effect }) = match action {
        Action::Skill(Play::Use(slot)) => user.data().moves.get(slot)?,
        Action::Skill(Play::Swap(id)) => return Some(format!("Send {}", view.entity(id)?.name())),
        _ => return None,
    };
    let element = element.map_or(String::new(), |element| format!(" {element:?}"));
    let effect = effect.as_ref().map_or(String::new(), |effect| format!(", {effect}"));
    let (accuracy, quick) = (accuracy.unwrap_or(Ratio::ONE), if *quick { ", quick" } else { "" });
    Some(format!("{name}: {power}{element} power, {accuracy} to hit{quick}{effect}"))
}
