//! Drawing. `anstream` drops the styles when the output is not a terminal.

use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};
use miniboss::{Battle, Entity, LogEntry, Presence, Rules};

const BOLD: Style = Style::new().bold();
const OMEN: Style = AnsiColor::Magenta.on_default().bold();
const BAR_WIDTH: u64 = 20;

pub fn title(out: &mut impl Write, title: &str) -> Result<()> {
    writeln!(out, "\n{BOLD}=== {title} ==={BOLD:#}")
}

pub fn round(out: &mut impl Write, round: u32) -> Result<()> {
    writeln!(out, "\n{BOLD}Round {round}{BOLD:#}")
}

pub fn telegraph<R: Rules>(
    out: &mut impl Write,
    speaker: &Entity<R>,
    entry: &LogEntry<R>,
) -> Result<()> {
    let aim = entry.aimed_at.as_ref().map(|name| format!(" (at {name})")).unwrap_or_default();
    writeln!(out, "  {OMEN}>>> {}: {}{aim} <<<{OMEN:#}", speaker.name(), entry.text)
}

pub fn range(low: u32, high: u32) -> String {
    if low == high { format!("{low}") } else { format!("{low} to {high}") }
}

/// Everyone's HP, statuses and intent.
pub fn field<R: Rules>(out: &mut impl Write, battle: &Battle<R>) -> Result<()> {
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
            let name = entity.caption(intent.telegraph).map(|caption| caption.name.into());
            write!(
                out,
                "  {OMEN}next: {}{OMEN:#}",
                name.unwrap_or_else(|| intent.telegraph.to_string())
            )?;
            for total in battle.preview_intent(entity.id()) {
                let target = battle.entity(total.target).map_or("", Entity::name);
                write!(out, ", {} on {target}", range(total.low.lost, total.high.lost))?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
