//! Prints the events and checksums of random battles, and of each stored save played to its end.

#[path = "../../../../../tests/games/carnival.rs"]
mod carnival;
#[path = "../../../../../tests/games/chaos.rs"]
mod chaos;
#[path = "../../../../../tests/games/hourglass.rs"]
mod hourglass;
#[allow(dead_code, reason = "one of its games is enough")]
#[path = "../../../../../tests/games/mayhem.rs"]
mod mayhem;
#[allow(dead_code, reason = "its values come from the files")]
#[path = "../../../../../tests/games/museum.rs"]
mod museum;
#[path = "../../../../../tests/games/pantry.rs"]
mod pantry;
#[path = "../../../../../tests/games/picks.rs"]
mod picks;
#[path = "../../../../../tests/games/schedules.rs"]
mod schedules;
#[allow(dead_code, reason = "its values come from the files")]
#[path = "../../../../../tests/games/vault.rs"]
mod vault;

use std::{error::Error, fs, path::Path};

use carnival::{InPlans, InRounds, Paced};
use chaos::{Chaos, Choices};
use host_arm64::{digest, introduce};
use hourglass::Hourglass;
use miniboss::*;
use museum::Museum;
use pantry::Pantry;
use picks::{PickPhases, PickRounds};
use vault::Vault;

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    introduce();
    for seed in 0..200 {
        let choices = &mut Choices(seed);
        let battle = if seed % 100 == 0 { choices.crowd() } else { choices.battle() };
        let played = finish(battle, |battle, events| _ = choices.advance(battle, events))?;
        println!("battle {seed}: {played}");
    }
    for seed in 0..50 {
        let choices = &mut Choices(seed);
        let battle = mayhem::battle::<mayhem::OnTimeline>(choices);
        let played = finish(battle, |battle, events| mayhem::advance(choices, battle, events))?;
        println!("timeline {seed}: {played}");
    }

    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/data");
    for format in names(&data)?.iter().filter(|name| name.starts_with("format-")) {
        for name in names(&data.join(format))? {
            let bytes = fs::read(data.join(format).join(&name))?;
            let play = if format == "format-3" { of_format_3 } else { stored };
            println!("{format}/{name}: {}", play(&name, &bytes)?);
        }
    }
    Ok(())
}

fn names(folder: &Path) -> Fallible<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    Ok(names)
}

fn stored(name: &str, bytes: &[u8]) -> Fallible<String> {
    match name {
        "stock.save" => resume::<Stock>(BattleEngine::load(bytes)?),
        "stock.json" => resume::<Stock>(serde_json::from_slice(bytes)?),
        "game.save" => resume::<Chaos>(BattleEngine::load(bytes)?),
        "game.replay" => resume::<Chaos>(Replay::load(bytes)?.play(&mut Vec::new())?),
        "pick-phases.save" => resume::<PickPhases>(BattleEngine::load(bytes)?),
        "pick-phases.replay" => resume::<PickPhases>(Replay::load(bytes)?.play(&mut Vec::new())?),
        "pick-plan.save" | "pick-rounds.save" => resume::<PickRounds>(BattleEngine::load(bytes)?),
        "pick-rounds.replay" => resume::<PickRounds>(Replay::load(bytes)?.play(&mut Vec::new())?),
        "planned.save" => resume::<Pantry>(BattleEngine::load(bytes)?),
        "timeline.save" => resume::<Hourglass>(BattleEngine::load(bytes)?),
        "timeline.replay" => resume::<Hourglass>(Replay::load(bytes)?.play(&mut Vec::new())?),
        "values.save" => resume::<Museum>(BattleEngine::load(bytes)?),
        "values.replay" => resume::<Museum>(Replay::load(bytes)?.play(&mut Vec::new())?),
        // These test other crates' formats, and a depth that can no longer be saved.
        _ if name.starts_with("slot") || name == "deep.save" => Ok("not played".into()),
        _ => Err(format!("the rules of {name} are not known here").into()),
    }
}

/// These files' names begin with their game.
fn of_format_3(name: &str, bytes: &[u8]) -> Fallible<String> {
    fn open<R: Savable>(name: &str, bytes: &[u8]) -> Fallible<String> {
        match name.rsplit('.').next() {
            Some("save") => resume::<R>(BattleEngine::load(bytes)?),
            Some("replay") => resume::<R>(Replay::load(bytes)?.play(&mut Vec::new())?),
            _ => Ok("not played".into()),
        }
    }
    match name.split(['-', '.']).next().unwrap_or(name) {
        "hourglass" => open::<Hourglass>(name, bytes),
        "paced" => open::<Paced>(name, bytes),
        "phases" => open::<PickPhases>(name, bytes),
        "planned" => open::<InPlans>(name, bytes),
        "rounds" => open::<InRounds>(name, bytes),
        "stock" | "slot" | "slots" | "encounter" => open::<Stock>(name, bytes),
        "vault" => open::<Vault>(name, bytes),
        _ => Err(format!("the rules of {name} are not known here").into()),
    }
}

/// Saves a battle again, and plays it out with default actions.
fn resume<R: Savable>(battle: BattleEngine<R>) -> Fallible<String> {
    let saved = digest(battle.save()?);
    let played = finish(battle, |battle, events| match battle.prompt() {
        Some(prompt) => {
            assert!(battle.submit(prompt.id(), prompt.default_action(), events).is_ok())
        }
        None => _ = battle.step(events),
    })?;
    Ok(format!("saves as {saved}, {played}"))
}

/// Digests every event to the end of a battle, and its checksum after each `advance`.
fn finish<R: Savable>(
    mut battle: BattleEngine<R>,
    mut advance: impl FnMut(&mut BattleEngine<R>, &mut Vec<Event<R>>),
) -> Fallible<String> {
    let (mut events, mut checksums) = (Vec::new(), vec![battle.checksum()?]);
    while battle.outcome().is_none() {
        advance(&mut battle, &mut events);
        checksums.push(battle.checksum()?);
    }
    Ok(format!("events {}, checksums {}", digest(events), digest(checksums)))
}
