//! Drawing. `anstream` drops the styles when the output is not a terminal.

use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};
use miniboss::{Battle, Entity, Presence, Side};

use crate::game::{FIGHTS, Game};

const BOLD: Style = Style::new().bold();
const OMEN: Style = AnsiColor::Magenta.on_default().bold();
const BAR_WIDTH: u64 = 20;

pub fn title(out: &mut impl Write, battle: &Battle<Game>) -> Result<()> {
    let boss =
        battle.entities().find(|entity| entity.side() == Side::Enemies).map_or("", Entity::name);
    let number = u32::from(battle.shared().fights_won) + 1;
    writeln!(out, "\n{BOLD}=== Fight {number} of {FIGHTS}: {boss} ==={BOLD:#}")
}

pub fn round(out: &mut impl Write, round: u32) -> Result<()> {
    writeln!(out, "\n{BOLD}Round {round}{BOLD:#}")
}

pub fn telegraph(out: &mut impl Write, speaker: &Entity<Game>, text: &str) -> Result<()> {
    writeln!(out, "  {OMEN}>>> {}: {text} <<<{OMEN:#}", speaker.name())
}

/// Everyone's HP, statuses and intent.
pub fn field(out: &mut impl Write, battle: &Battle<Game>) -> Result<()> {
    writeln!(out)?;
    for entity in battle.entities() {
        let filled = (u64::from(entity.hp()) * BAR_WIDTH).div_ceil(entity.max_hp().into());
        let colour = match filled {
            0..=5 => AnsiColor::Red,
            6..=10 => AnsiColor::Yellow,
            _ => AnsiColor::Green,
        };
        let (colour, bar) = (colour.on_default(), "#".repeat(filled as usize));
        let (width, hp) = (BAR_WIDTH as usize, format!("{}/{}", entity.hp(), entity.max_hp()));
        write!(out, "    {:<16}[{colour}{bar:.<width$}{colour:#}] {hp:>7}", entity.name())?;
        match entity.presence() {
            Presence::Up => entity.statuses().try_for_each(|status| write!(out, "  {status}"))?,
            Presence::Fallen => write!(out, "  fallen")?,
            _ => write!(out, "  gone")?,
        }
        if let Some(intent) = entity.intent() {
            write!(out, "  {OMEN}next: {}{OMEN:#}", intent.telegraph)?;
        }
        writeln!(out)?;
    }
    Ok(())
}
