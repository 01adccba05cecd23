//! A client's words. `CombatLog` words only a battle that is being played, not received events.

use std::io::{self, Write};

use miniboss::*;

use crate::{game::*, moves::*};

pub fn team(side: Side) -> &'static str {
    if side == Side::Party { "Red" } else { "Blue" }
}

/// The view is later than the event, so it gives names and no figures.
pub fn line(event: Event<Game>, view: &Battle<Game>) -> Option<String> {
    let one = event.entity().and_then(|id| view.entity(id));
    let deed = match event {
        Event::RoundStarted { round, .. } => return Some(format!("\nRound {round}.")),
        Event::Narrated { note, .. } => return Some(format!("  {note}")),
        Event::Ended { outcome: Outcome::PartyWon, .. } => return Some("\nRed wins.".into()),
        Event::Ended { outcome: Outcome::EnemiesWon, .. } => return Some("\nBlue wins.".into()),
        Event::Ended { .. } => return Some("\nNo one wins.".into()),
        Event::ActionBegan { action: Some(Action::Skill(Play::Use(slot))), .. } => {
            format!("uses {}", one?.data().moves.get(slot)?.0)
        }
        Event::Hit { damage, .. } => match damage.tags {
            tags if tags.contains(STRONG) => format!("reels, and loses {} HP", damage.lost),
            tags if tags.contains(FEEBLE) => format!("shrugs, and loses {} HP", damage.lost),
            // Poison, a storm and recoil read alike, since a hit does not say what dealt it.
            _ => format!("loses {} HP", damage.lost),
        },
        Event::Missed { .. } => "dodges".into(),
        Event::StatusApplied { status, .. } => format!("has {status}"),
        Event::StatusEnded { name, .. } if one?.hp() > 0 => format!("no longer has {name}"),
        Event::Stunned { .. } => "is stunned".into(),
        Event::Recalled { .. } => "comes in".into(),
        Event::Fell { .. } => "falls".into(),
        _ => return None,
    };
    Some(format!("  {} {} {deed}.", team(one?.side()), one?.name()))
}

pub fn menu(view: &Battle<Game>, prompt: Prompt<Game>, out: &mut impl Write) -> io::Result<()> {
    for one in view.entities().filter(|one| one.hp() > 0) {
        let (mark, element) = (if one.is_up() { '*' } else { ' ' }, one.data().element);
        let held: String = one.statuses().map(|status| format!(", {status}")).collect();
        let (team, name, hp) = (team(one.side()), one.name(), one.hp());
        writeln!(out, "    {mark} {team} {name} ({element:?}): {hp}/{} HP{held}", one.max_hp())?;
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
