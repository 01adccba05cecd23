//! A party of four meets each miniboss in turn. Watch it, or fight with `--play`.

mod autopilot;
mod game;
mod menu;
mod saving;
mod screen;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::Parser;
use miniboss::{BattleEngine, CombatLog, Event, Outcome, Progress};

use self::{game::Game, menu::Menu, saving::SaveFile};

/// A party of four meets each miniboss in turn.
#[derive(Parser)]
struct Options {
    /// Give the party's commands yourself
    #[arg(long)]
    play: bool,
    /// Play on from the save file
    #[arg(long)]
    resume: bool,
    /// Where to save, and to resume from
    #[arg(long, value_name = "FILE", default_value = "gauntlet.save")]
    save_file: PathBuf,
    /// The seed of the damage rolls
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> ExitCode {
    match run(&Options::parse(), &mut anstream::stdout().lock()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("gauntlet: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(options: &Options, out: &mut impl Write) -> io::Result<()> {
    let mut save_file = SaveFile::new(options.save_file.clone());
    let mut battle = if options.resume {
        save_file.load()?
    } else {
        game::first_fight(options.seed).map_err(io::Error::other)?
    };
    let mut menu =
        (options.play || options.resume).then(|| Menu::new(io::stdin().lock(), save_file));
    loop {
        screen::title(out, &battle)?;
        match fight(&mut battle, menu.as_mut(), out)? {
            None => return writeln!(out, "\nFarewell."),
            Some(Outcome::PartyWon) => {}
            Some(_) => return writeln!(out, "\nThe gauntlet stands."),
        }
        match game::next_fight(&battle) {
            Some(next) => battle = next.map_err(io::Error::other)?,
            None => return writeln!(out, "\nThe party has cleared the gauntlet."),
        }
        writeln!(out, "\nThe party rests.")?;
    }
}

/// Plays one battle, a turn at a time. `None` if the player quits.
fn fight(
    battle: &mut BattleEngine<Game>,
    mut menu: Option<&mut Menu>,
    out: &mut impl Write,
) -> io::Result<Option<Outcome>> {
    let mut log = CombatLog::new();
    loop {
        match battle.progress() {
            Progress::Over(outcome) => return screen::field(out, battle).map(|()| Some(outcome)),
            Progress::Ongoing => {
                let round_is_over = battle.waiting().next().is_none() && battle.round() > 0;
                if round_is_over && menu.is_none() {
                    screen::field(out, battle)?;
                }
                battle.step(&mut log);
            }
            Progress::Prompt => {
                let command = match &mut menu {
                    Some(menu) => menu.ask(battle, out)?,
                    None => battle.prompt().map(|prompt| autopilot::choose(battle, prompt)),
                };
                let Some((prompt, command)) = battle.prompt().zip(command) else { return Ok(None) };
                if let Err(refusal) = battle.submit(prompt.id(), command, &mut log) {
                    writeln!(out, "  No: {refusal}.")?;
                }
            }
        }
        for entry in log.entries() {
            let speaker = entry.event.entity().and_then(|id| battle.entity(id));
            match (entry.event, speaker) {
                (Event::RoundStarted { .. }, _) => screen::round(out, entry.round)?,
                (event, Some(speaker)) if event.telegraph().is_some() => {
                    screen::telegraph(out, speaker, &entry.text)?
                }
                _ => writeln!(out, "  {}", entry.text)?,
            }
        }
        log.clear();
    }
}
