//! A party of four meets each miniboss in turn. Watch it, or fight with `--play`. `--encounter` shows
//! the fight of a file in their place.

mod commands;
#[cfg(feature = "serde")]
#[path = "../shared/encounter/mod.rs"]
mod encounter;
#[cfg(feature = "serde")]
mod from_file;
mod game;
mod menu;
mod playable;
mod saving;
mod screen;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::Parser;
use miniboss::{BattleEngine, CombatLog, Entity, Event, Outcome, Progress, Side};

use self::{
    game::{FIGHTS, Game},
    menu::Menu,
    playable::Playable,
    saving::SaveFile,
};

/// A party of four meets each miniboss in turn.
#[derive(Parser)]
struct Options {
    /// Show the fight of this encounter file in place of the four
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    encounter: Option<PathBuf>,
    /// Give the party's commands yourself
    #[arg(long)]
    play: bool,
    /// Play on from the save file
    #[arg(long)]
    resume: bool,
    /// Where to save, and to resume from
    #[arg(long, value_name = "FILE", default_value = "gauntlet.save")]
    save_file: PathBuf,
    /// The seed of the rolls
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Options {
    fn menu(&self, save_file: SaveFile) -> Option<Menu> {
        (self.play || self.resume).then(|| Menu::new(io::stdin().lock(), save_file))
    }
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
    match &options.encounter {
        #[cfg(feature = "serde")]
        Some(path) => from_file::start(path, options, out),
        #[cfg(not(feature = "serde"))]
        Some(_) => Err(io::Error::other(
            "files need a feature: cargo run --release --features serde --example gauntlet -- --encounter FILE",
        )),
        #[cfg(feature = "serde")]
        None if options.resume && from_file::resume(options, out)? => Ok(()),
        None => run_gauntlet(options, out),
    }
}

fn run_gauntlet(options: &Options, out: &mut impl Write) -> io::Result<()> {
    let mut save_file = SaveFile::new(options.save_file.clone());
    let saved = if options.resume { save_file.load::<Game>()? } else { None };
    let mut battle =
        saved.map_or_else(|| game::first_fight(options.seed), Ok).map_err(io::Error::other)?;
    let mut menu = options.menu(save_file);
    loop {
        let boss = battle
            .entities()
            .find(|entity| entity.side() == Side::Enemies)
            .map_or("", Entity::name);
        let number = u32::from(battle.shared().fights_won) + 1;
        screen::title(out, &format!("Fight {number} of {FIGHTS}: {boss}"))?;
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
fn fight<R: Playable>(
    battle: &mut BattleEngine<R>,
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
                    None => battle.prompt().map(|prompt| R::autopilot(battle, prompt)),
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
                    screen::telegraph(out, speaker, entry)?
                }
                _ => writeln!(out, "  {}", entry.text)?,
            }
        }
        log.clear();
    }
}
