//! A small JRPG with its own arithmetic, on a timeline: a party meets each stock miniboss, fresh
//! each time.
//!
//! Start with `game.rs`, which names the types. `referee.rs` has the formulas, and `gauge.rs` the
//! order of turns.

mod cast;
mod game;
mod gauge;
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

/// A party meets each stock miniboss, under a game's own arithmetic and on a timeline.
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
        print(&mut log, out)?;
        let (hero, bar) = (prompt.entity(), gauge::turn_bar(prompt.entity(), command, &battle));
        writeln!(out, "  [{}'s turn. Next: {bar}]", hero.name())?;
        battle.submit(prompt.id(), command, &mut log).map_err(io::Error::other)?;
        battle.run(&mut log);
    }
    print(&mut log, out)?;
    writeln!(out)
}

/// Prints what has happened since the last call.
fn print(log: &mut CombatLog<Game>, out: &mut impl Write) -> io::Result<()> {
    log.entries().iter().try_for_each(|entry| writeln!(out, "{}{entry}", lead(entry)))?;
    log.clear();
    Ok(())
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
