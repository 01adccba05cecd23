//! The fight of an encounter file, under the rules that `balance` gives it.

use std::{
    io::{Error, Result, Write},
    path::Path,
};

use miniboss::{BattleEngine, Luck, Stock};
use toml::Value;

use crate::{
    Options,
    encounter::{Encounter, Fight, Timed},
    fight,
    playable::Playable,
    saving::SaveFile,
    screen,
};

impl Playable for Stock {
    const MARK: &[u8] = b"encounter in rounds\n";
}

impl Playable for Timed {
    const MARK: &[u8] = b"encounter on the timeline\n";
}

pub fn start(path: &Path, options: &Options, out: &mut impl Write) -> Result<()> {
    let failed = |error: Box<dyn std::error::Error>| Error::other(error.to_string());
    let mut encounter = Encounter::read(path).map_err(failed)?;
    for warning in encounter.warnings(&encounter.document) {
        eprintln!("gauntlet: warning: {}: {warning}", path.display());
    }
    let party = encounter.document.get_mut("party").and_then(Value::as_array_mut);
    for hero in party.into_iter().flatten().filter_map(Value::as_table_mut).filter(|_| options.play)
    {
        hero.entry("controller").or_insert_with(|| toml::toml!(Player = {}).into());
    }
    screen::title(out, &encounter.title)?;
    match Fight::of(&encounter.document).map_err(failed)? {
        Fight::Rounds(battle) => play_seeded(*battle, options, out),
        Fight::Timeline(battle) => play_seeded(*battle, options, out),
    }
}

fn play_seeded<R: Playable>(
    mut battle: BattleEngine<R>,
    options: &Options,
    out: &mut impl Write,
) -> Result<()> {
    battle.reseed(Luck::Seed(options.seed));
    play(battle, options, SaveFile::new(options.save_file.clone()), out)
}

/// Plays on from the save file, if that is of an encounter under the rules `R`.
fn resume_as<R: Playable>(options: &Options, out: &mut impl Write) -> Result<bool> {
    let mut save_file = SaveFile::new(options.save_file.clone());
    let Some(battle) = save_file.load::<R>()? else { return Ok(false) };
    play(battle, options, save_file, out).map(|()| true)
}

/// Returns whether the save file is of an encounter.
pub fn resume(options: &Options, out: &mut impl Write) -> Result<bool> {
    Ok(resume_as::<Stock>(options, out)? || resume_as::<Timed>(options, out)?)
}

fn play<R: Playable>(
    mut battle: BattleEngine<R>,
    options: &Options,
    save_file: SaveFile,
    out: &mut impl Write,
) -> Result<()> {
    match fight(&mut battle, options.menu(save_file).as_mut(), out)? {
        Some(_) => Ok(()),
        None => writeln!(out, "\nFarewell."),
    }
}
