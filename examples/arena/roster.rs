//! Reading moves, species and teams from TOML, and naming the slips in them.

use miniboss::*;
use serde::Deserialize;

use crate::{Result, game::*, moves::Effect::*, moves::*, story};

pub const SHIPPED: &[u8] = include_bytes!("roster.toml");

/// Names are keys, so TOML itself refuses a duplicate.
type Named<T> = std::collections::BTreeMap<String, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Roster {
    red: Vec<String>,
    blue: Vec<String>,
    species: Named<Species>,
    moves: Named<Move>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Species {
    element: Element,
    hp: u32,
    atk: u32,
    def: u32,
    spd: u32,
    moves: Vec<String>,
}

pub fn read(path: &std::path::Path) -> Result<Setup<Game>> {
    let read = || parse(&std::fs::read(path)?);
    read().map_err(|error| format!("{}: {error}", path.display()).into())
}

pub fn parse(bytes: &[u8]) -> Result<Setup<Game>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure(!malformed, "this is not UTF-8; save the file as UTF-8")?;
    let Roster { red, blue, species, moves } = toml::from_str(&text)?;
    let moves = each("move", moves, |name, it| {
        let is_brief = matches!(it.effect, Some(Inflict { turns: 0, .. } | Gain { turns: 0, .. }));
        ensure(!is_brief, "`turns` is 0")?;
        let chance = if let Some(Inflict { chance, .. }) = it.effect { Some(chance) } else { None };
        ensure(chance.max(it.accuracy) <= Some(Ratio::ONE), "a chance or accuracy is above 100%")?;
        let is_whole = it.power > 0 || (it.effect.is_some() && it.accuracy.is_none());
        ensure(is_whole, "with no `power`, it needs an `effect` and takes no `accuracy`")?;
        Ok((name, it))
    })?;
    let species = each("species", species, |name, it| {
        let Species { element, hp, atk, def, spd, .. } = it;
        for (key, value) in [("hp", hp), ("atk", atk), ("def", def), ("spd", spd)] {
            ensure((1..=999).contains(&value), &format!("its `{key}` must be from 1 to 999"))?;
        }
        let data = Monster { element, moves: pick(&it.moves, &moves, 4, "moves")? };
        Ok((name.clone(), Spawn::new(name, Stats::new(hp, atk, def, spd)).data(data)))
    })?;
    let team = |key: &'static str, side, names| -> Result<_> {
        let members = pick(names, &species, 6, "species").map_err(|e| format!("`{key}`: {e}"))?;
        Ok((0..).zip(members).map(move |(place, (name, one))| {
            let one = one.name(format!("{} {name}", story::team(side))).controller(Player);
            if place == 0 { one } else { one.in_reserve() }
        }))
    };
    let (red, blue) = (team("red", Side::Party, &red)?, team("blue", Side::Enemies, &blue)?);
    let setup = Setup::new(Game, red, blue);
    Ok(setup.spread(Ratio::percent(10)).round_limit(100))
}

/// Builds on each entry, and puts the entry's name before a slip.
fn each<T, U>(kind: &str, all: Named<T>, f: impl Fn(String, T) -> Result<U>) -> Result<Named<U>> {
    let build = |(name, it): (String, T)| {
        let is_plain = !name.trim().is_empty() && !name.contains(char::is_control);
        let built = ensure(is_plain, "its name is blank or unprintable").and(f(name.clone(), it));
        Ok((name.clone(), built.map_err(|error| format!("{kind} {name:?}: {error}"))?))
    };
    all.into_iter().map(build).collect()
}

fn pick<T: Clone>(names: &[String], from: &Named<T>, most: usize, kind: &str) -> Result<Vec<T>> {
    let count = names.len();
    ensure((1..=most).contains(&count), &format!("it has {count} {kind}, and needs 1 to {most}"))?;
    let find = |(place, name)| {
        ensure(!names[..place].contains(name), &format!("it lists {name:?} twice"))?;
        Ok(from.get(name).ok_or(format!("{name:?} is not among the file's {kind}"))?.clone())
    };
    names.iter().enumerate().map(find).collect()
}

fn ensure(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
