//! A small JRPG with its own arithmetic: a party meets each stock miniboss, fresh each time.
//!
//! Start with `game.rs`, which names the types, and `referee.rs`, which has the formulas.

mod cast;
mod game;
mod referee;
mod skills;
mod tactics;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;
use miniboss::{BattleEngine, CombatLog, Event, LogEntry, Setup, Side};

use self::game::{CRITICAL, Game, WEAK};

/// A party meets each stock miniboss, under a game's own arithmetic.
#[derive(Parser)]
struct Options {
    /// The seed of the rolls
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> ExitCode {
    match run(&Options::parse(), &mut io::stdout().lock()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("jrpg: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(options: &Options, out: &mut impl Write) -> io::Result<()> {
    for (number, boss) in (0..).zip(cast::minibosses()) {
        let setup = Setup::new(Game, cast::party(), [boss]).seed(options.seed.wrapping_add(number));
        fight(setup.start().map_err(io::Error::other)?, out)?;
    }
    Ok(())
}

fn fight(mut battle: BattleEngine<Game>, out: &mut impl Write) -> io::Result<()> {
    for boss in battle.living(Side::Enemies) {
        writeln!(out, "=== {} ===", boss.name())?;
    }
    let mut log = CombatLog::new();
    battle.run(&mut log);
    while let Some(prompt) = battle.prompt() {
        let command = tactics::choose(&battle, prompt);
        battle.submit(command, &mut log).map_err(io::Error::other)?;
        battle.run(&mut log);
    }
    for entry in log.entries() {
        writeln!(out, "{}{entry}", lead(entry))?;
    }
    writeln!(out)
}

/// What goes before a line of the log. The library does not know what a critical is: a tag says so.
fn lead(entry: &LogEntry<Game>) -> &'static str {
    match entry.event {
        Event::RoundStarted { .. } | Event::Ended { .. } => "",
        Event::Missed { .. } => "  Miss! ",
        Event::Hit { damage, .. } if damage.tags.contains(CRITICAL) => "  Critical! ",
        Event::Hit { damage, .. } if damage.tags.contains(WEAK) => "  Weak point! ",
        event if event.telegraph().is_some() => "  >>> ",
        _ => "  ",
    }
}
