//! Reading an encounter file, and saying where it is wrong.

use std::{collections::BTreeMap, fs, path::Path};

use miniboss::{BattleEngine, Entity, Ratio, Setup, SetupError, Side, Spawn, Stock};
use serde::Deserialize;
use toml::{
    Spanned, Value,
    de::{DeTable, DeValue},
};

use crate::Result;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    spread: Ratio,
    round_limit: Option<u32>,
    party: Vec<Spawn<Stock>>,
    enemies: Vec<Spawn<Stock>>,
    #[serde(default)]
    recipes: BTreeMap<String, Spawn<Stock>>,
}

impl File {
    fn start(self) -> Result<BattleEngine<Stock>, SetupError> {
        let setup = Setup::new(Stock, self.party, self.enemies).spread(self.spread);
        let setup = self.round_limit.into_iter().fold(setup, Setup::round_limit);
        self.recipes.into_iter().fold(setup, |setup, (key, add)| setup.recipe(key, add)).start()
    }
}

pub struct Encounter {
    pub battle: BattleEngine<Stock>,
    document: Value,
}

impl Encounter {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&decode(fs::read(path)?)?);
        read().map_err(|error| format!("{}: {error}", path.display()).into())
    }

    fn parse(text: &str) -> Result<Self> {
        let file: File = toml::from_str(text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let source =
                text.lines().nth(line_at(text.as_bytes(), at) - 1).unwrap_or_default().trim();
            located(text, at, &format!("{}\n    {source}", error.message()))
        })?;
        let heroes = file.party.len();
        let battle = file
            .start()
            .map_err(|error| located(text, place_of(&error, heroes, text), &error.to_string()))?;
        Ok(Self { battle, document: Value::Table(toml::from_str(text)?) })
    }

    /// The battle with one figure changed. `key` is a dotted path, as in `enemies.1.stats.atk`.
    pub fn with(&self, key: &str, value: Value) -> Result<BattleEngine<Stock>> {
        let change = || -> Result<_> {
            let mut document = self.document.clone();
            *descend(&mut document, key)? = value.clone();
            let file: File =
                document.try_into().map_err(|error: toml::de::Error| error.message().to_owned())?;
            Ok(file.start()?)
        };
        change().map_err(|error| format!("cannot set {key} to {value}: {error}").into())
    }

    pub fn title(&self) -> String {
        let names = |side| {
            let names: Vec<_> =
                self.battle.entities().filter(|one| one.side() == side).map(Entity::name).collect();
            // Control characters would break a terminal, and are not legal in XML.
            names
                .join(", ")
                .replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ")
        };
        format!("{} vs {}", names(Side::Party), names(Side::Enemies))
    }
}

/// UTF-8, or UTF-16 with its byte-order mark, as Windows editors may save it.
fn decode(bytes: Vec<u8>) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            format!(
                "line {}: this is not UTF-8; save the file as UTF-8",
                line_at(error.as_bytes(), error.utf8_error().valid_up_to())
            )
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn line_at(text: &[u8], at: usize) -> usize {
    1 + text.iter().take(at).filter(|&&byte| byte == b'\n').count()
}

/// Puts the line and the key before a cause.
fn located(text: &str, at: usize, cause: &str) -> String {
    let (document, _) = DeTable::parse_recoverable(text);
    let key =
        key_at(&DeValue::Table(document.into_inner()), at).map(|key| format!(", {}", &key[1..]));
    format!("line {}{}: {cause}", line_at(text.as_bytes(), at), key.unwrap_or_default())
}

fn children<'a, 'i>(value: &'a DeValue<'i>) -> Vec<(String, usize, &'a Spanned<DeValue<'i>>)> {
    match value {
        DeValue::Table(table) => table
            .iter()
            .map(|(key, child)| (key.get_ref().to_string(), key.span().start, child))
            .collect(),
        DeValue::Array(items) => (1..)
            .zip(items.iter())
            .map(|(number, item): (u32, _)| (number.to_string(), item.span().start, item))
            .collect(),
        _ => Vec::new(),
    }
}

/// The path, with a dot before it, of the innermost key whose name or value is at this byte.
fn key_at(value: &DeValue, at: usize) -> Option<String> {
    children(value).into_iter().find_map(|(key, key_start, child)| {
        let inner = key_at(child.get_ref(), at);
        (inner.is_some() || key_start == at || child.span().contains(&at))
            .then(|| format!(".{key}{}", inner.unwrap_or_default()))
    })
}

/// The byte at which the cause of a setup error is written, or else its entity.
fn place_of(error: &SetupError, heroes: usize, text: &str) -> usize {
    let (owner, field) = match error {
        SetupError::Entity { id, cause, .. } => match (id.number() as usize).checked_sub(heroes) {
            None => (vec!["party".into(), (id.number() + 1).to_string()], cause.field()),
            Some(enemy) => (vec!["enemies".into(), (enemy + 1).to_string()], cause.field()),
        },
        SetupError::Recipe { key, cause, .. } => {
            (vec!["recipes".into(), key.clone()], cause.field())
        }
        SetupError::Setting(cause) => (vec![cause.field().into()], ""),
        SetupError::NoOneUp(side) => (vec![side.to_string()], ""),
        _ => return 0,
    };
    fn find(value: &DeValue, field: &str) -> Option<usize> {
        children(value).into_iter().find_map(|(key, at, child)| {
            if key == field { Some(at) } else { find(child.get_ref(), field) }
        })
    }
    let document = DeValue::Table(DeTable::parse_recoverable(text).0.into_inner());
    let (mut value, mut at) = (&document, 0);
    for step in owner {
        let Some((_, start, child)) = children(value).into_iter().find(|(key, ..)| *key == step)
        else {
            return at;
        };
        (value, at) = (child.get_ref(), start);
    }
    find(value, field.rsplit('.').next().unwrap_or(field)).unwrap_or(at)
}

/// The value at a dotted path. Keys that the file leaves to their defaults are added.
fn descend<'a>(value: &'a mut Value, path: &str) -> Result<&'a mut Value> {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if path.is_empty() => Ok(value),
        Value::Table(table) => {
            descend(table.entry(step).or_insert(Value::Table(toml::Table::new())), rest)
        }
        Value::Array(entities) => {
            if let Some(at) =
                step.parse::<usize>().ok().filter(|number| (1..=entities.len()).contains(number))
            {
                return descend(&mut entities[at - 1], rest);
            }
            // A name may hold dots.
            let after_name = |entity: &Value| {
                path.strip_prefix(entity.get("name")?.as_str()?)?.strip_prefix('.')
            };
            let named: Vec<_> = entities
                .iter()
                .enumerate()
                .filter_map(|(at, entity)| Some((at, after_name(entity)?)))
                .collect();
            match named[..] {
                [(at, rest)] => descend(&mut entities[at], rest),
                [] => Err(format!(
                    "`{step}` is neither a name nor a number from 1 to {}",
                    entities.len()
                )
                .into()),
                _ => Err(format!("several are called `{step}`: use a number").into()),
            }
        }
        _ => Err(format!("there is no `{step}` inside {value}").into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../encounter.toml");

    #[test]
    fn a_file_reads_however_it_was_saved() {
        let text = format!("\u{feff}{}", SAMPLE.replace("Knight", "騎士").replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        for bytes in [
            text.clone().into_bytes(),
            text.replace('\n', "").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(
                Encounter::parse(&decode(bytes).unwrap()).unwrap().title(),
                "騎士, Rogue, Mage, Cleric vs Aegis Warden"
            );
        }
        assert!(
            decode(b"\n\nname = 'Zo\xeb'".into()).unwrap_err().to_string().starts_with("line 3")
        );
    }

    #[test]
    fn a_mistake_gets_its_line_key_and_cause() {
        for (right, wrong, expected) in [
            (
                "\"30%\"",
                "30",
                "line 25, enemies.1.controller.Shielded.shield: invalid type: integer `30`, expected `shield`",
            ),
            ("atk = 11", "attack = 11", "line 12, party.2.stats.attack: unknown field `attack`"),
            (
                "\"20%\"",
                "0.2",
                "line 4, spread: invalid type: floating point `0.2`, expected a percentage",
            ),
            ("\"20%\"", "\"120%\"", "line 4, spread: `spread` is 120%, above 100%"),
            (
                "name = \"Mage\"",
                "name = \"Mage\"\nhp = 51",
                "line 16, party.3.hp: entity 2 (Mage): `hp` is 51",
            ),
            (
                "Shielded = { shield = \"30%\" }",
                "Summoner.adds.recipe = \"imp\"",
                "line 25, enemies.1.controller.Summoner.adds.recipe:",
            ),
            ("\"Rogue\"", "Rogue", "line 11, party.2.name: "),
        ] {
            let error = Encounter::parse(&SAMPLE.replace(right, wrong)).err().unwrap().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn a_sweep_finds_an_entity_by_number_or_by_name() {
        let encounter = Encounter::parse(&SAMPLE.replace("Aegis Warden", "Dr. No")).unwrap();
        let boss_hp = |key| {
            encounter.with(key, 7.into()).map(|battle| battle.entities().last().unwrap().hp())
        };
        for key in ["enemies.1.stats.max_hp", "enemies.Dr. No.stats.max_hp", "enemies.1.hp"] {
            assert_eq!(boss_hp(key).unwrap(), 7);
        }
        for key in ["enemies.2.hp", "enemies.1.stats.mp", "spread.x", "spread"] {
            assert!(
                boss_hp(key)
                    .unwrap_err()
                    .to_string()
                    .starts_with(&format!("cannot set {key} to 7: "))
            );
        }
    }
}
