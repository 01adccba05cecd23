//! Reading an encounter file, and saying where it is wrong.

use std::{fs, path::Path};

use miniboss::{Entity, Side, Stock};
use toml::Value;

use crate::{
    Result,
    fight::{Fight, File},
    locate::{line_at, located, place, place_of},
    warnings,
};

pub struct Encounter {
    pub fight: Fight,
    pub title: String,
    text: String,
    document: Value,
}

impl Encounter {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&decode(&fs::read(path)?)?);
        read().map_err(|error| format!("{}: {error}", path.display()).into())
    }

    fn parse(text: &str) -> Result<Self> {
        let explain = |error: toml::de::Error| {
            let at = error.span().map_or(0, |span| span.start);
            let source = text.lines().nth(line_at(text, at) - 1).unwrap_or_default().trim();
            located(text, at, &format!("{}\n    {source}{}", error.message(), pasted(source)))
        };
        let document = Value::Table(toml::from_str(text).map_err(explain)?);
        check_shape(&document, text)?;
        // Read from the text, a mistake has a place. The schedule makes no difference to that.
        let file: File<Stock> = toml::from_str(text).map_err(explain)?;
        let (heroes, order) =
            (file.party.len(), if file.is_timeline { ", on the timeline" } else { "" });
        let battle = file
            .start()
            .map_err(|error| located(text, place_of(&error, heroes, text), &error.to_string()))?;
        let [party, enemies] = [Side::Party, Side::Enemies].map(|side| {
            let members = battle.entities().filter(|one| one.side() == side);
            members.map(Entity::name).collect::<Vec<_>>().join(", ")
        });
        let title = printable(&format!("{party} vs {enemies}{order}"));
        Ok(Self { fight: Fight::of(&document)?, title, text: text.into(), document })
    }

    /// The battle with one figure changed. `key` is a dotted path, as in `enemies.1.stats.atk`.
    pub fn with(&self, key: &str, value: Value) -> Result<Fight> {
        let change = || -> Result<_> {
            let mut document = self.document.clone();
            *descend(&mut document, key)? = value.clone();
            Fight::of(&document)
        };
        change().map_err(|error| format!("cannot set {key} to {value}: {error}").into())
    }

    /// What opens but is unlikely to be meant, once any `swept` key has been given a value.
    pub fn warnings(&self, swept: Option<(&str, Value)>) -> Result<Vec<String>> {
        let mut document = self.document.clone();
        if let Some((key, value)) = swept {
            *descend(&mut document, key)? = value;
        }
        let locate = |warnings::Warning { path, text }| {
            let line = line_at(&self.text, place(&self.text, &path, ""));
            (line, printable(&format!("line {line}, {}: {text}", path.join("."))))
        };
        let mut found: Vec<_> = warnings::find(&document).into_iter().map(locate).collect();
        found.sort();
        Ok(found.into_iter().map(|(_, warning)| warning).collect())
    }
}

/// Control characters would break a terminal, and are not legal in XML.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ")
}

/// UTF-8, or UTF-16 with its byte-order mark, as Windows editors may save it.
fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let line = line_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        let encoding = encoding.name();
        return Err(format!("line {line}: this is not {encoding}; save the file as UTF-8").into());
    }
    Ok(text)
}

/// Points out what text from a web page or a chat brings with it.
fn pasted(line: &str) -> &'static str {
    match line {
        _ if line.starts_with("```") => "\nThis is Markdown's fence, and no part of the file.",
        _ if line.contains('\u{a0}') => "\nThis line has a no-break space: type a plain one.",
        _ => "",
    }
}

/// Serde would say that it expected "a sequence" or "a map", and not how to write one.
fn check_shape(document: &Value, text: &str) -> Result<()> {
    for (key, kind, form) in [
        ("party", "array", "each hero under [[party]]"),
        ("enemies", "array", "each enemy under [[enemies]]"),
        ("recipes", "table", "each recipe under its key, such as [recipes.imp]"),
    ] {
        if document.get(key).is_some_and(|value| value.type_str() != kind) {
            return Err(
                located(text, place(text, &[key.into()], ""), &format!("put {form}")).into()
            );
        }
    }
    Ok(())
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
                Encounter::parse(&decode(&bytes).unwrap()).unwrap().title,
                "騎士, Rogue, Mage, Cleric vs Aegis Warden"
            );
        }
        assert!(decode(b"\n\nname = 'Zo\xeb'").unwrap_err().to_string().starts_with("line 3"));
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
            ("[[enemies]]", "[enemies]", "line 22, enemies: put each enemy under [[enemies]]"),
            ("spread = \"20%\"", "recipes = 1", "line 4, recipes: put each recipe under its key"),
            ("spread = \"20%\"", "round_limit = 2.5", "line 4, round_limit: `round_limit` must be"),
            (
                "spread = \"20%\"",
                "schedule = 'ATB'",
                "line 4, schedule: `schedule` must be \"rounds",
            ),
            (
                "spread = \"20%\"",
                "schedule = true",
                "line 4, schedule: `schedule` must be \"rounds",
            ),
        ] {
            let error = Encounter::parse(&SAMPLE.replace(right, wrong)).err().unwrap().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn a_file_can_choose_the_timeline_and_a_sweep_keeps_it() {
        // The hero needs three turns, which on the timeline are at ticks 334, 667 and 1,000.
        let duel = "party = [{ name = 'A', stats = { max_hp = 9, atk = 1, spd = 30 } }]\n\
                    enemies = [{ name = 'B', stats.max_hp = 3 }]";
        for (line, rounds) in
            [("", 3.0), ("schedule = 'rounds'", 3.0), ("schedule = 'Timeline '", 1.0)]
        {
            let encounter = Encounter::parse(&format!("{line}\n{duel}")).unwrap();
            let swept = encounter.with("party.1.hp", 8.into()).unwrap();
            assert_eq!(
                [encounter.fight, swept].map(|one| one.simulate(0..1).unwrap().tally.mean_rounds()),
                [rounds; 2]
            );
        }
    }

    #[test]
    fn what_pasting_brings_is_named() {
        for (text, cause) in [("```toml", "fence"), ("spread =\u{a0}'20%'", "no-break space")] {
            assert!(Encounter::parse(text).err().unwrap().to_string().contains(cause));
        }
    }

    fn warnings(right: &str, wrong: &str) -> Vec<String> {
        let imp = "[recipes.imp]\nname = 'Imp'\nstats.max_hp = 9";
        let text = SAMPLE.replace(right, wrong).replace("IMP", imp);
        Encounter::parse(&text).unwrap().warnings(None).unwrap()
    }

    #[test]
    fn a_key_with_no_effect_or_a_missing_max_hp_gets_a_warning() {
        const BOSS: &str = "controller.Shielded = { shield = \"30%\" }";
        const STATS: &str = "stats = { max_hp = 120, atk = 15, def = 4, spd = 10 }";
        for (right, wrong, expected) in [
            (STATS, "", "line 22, enemies.1: Aegis Warden has no `max_hp`, and so has 1 HP"),
            (STATS, "stats.atk = 3", "line 22, enemies.1: Aegis Warden has no `max_hp`"),
            (BOSS, "controller.Summoner.cadence = 1", "Summoner.cadence: `cadence` has no effect"),
            (BOSS, "controller.Reflect.cadence = 1", "set `every`"),
            (BOSS, "controller.Enraged.spent = true", "`spent` has no effect"),
            (BOSS, "statuses.Stun.begun = true", "line 25, enemies.1.statuses.Stun.begun: `begun`"),
            (BOSS, "statuses.Stun.state = {}", "`state` has no effect"),
            (BOSS, "data = {}", "`data` has no effect"),
            (BOSS, "IMP", "line 25, recipes.imp: `imp` has no effect"),
            (
                BOSS,
                "controller.Summoner.adds = { recipe = 'imp', atk = 3 }\nIMP",
                "`atk` has no effect beside `recipe`",
            ),
            (
                BOSS,
                "IMP\ncontroller.Summoner.adds.recipe = 'imp'",
                "recipes.imp: `imp` has no effect",
            ),
            ("name = \"Mage\"", "name = 'Mage'\nhp = 0\nstatuses.Stun = {}", "at 0 HP"),
        ] {
            let found = warnings(right, wrong);
            assert!(matches!(&found[..], [one] if one.contains(expected)), "{wrong}: {found:?}");
        }
        for (right, sound) in [
            (BOSS, BOSS),
            (STATS, "stats = [120, 15, 4, 10]"),
            (BOSS, "controller.Summoner.adds = { name = 'Rat', atk = 3 }"),
            (
                BOSS,
                "controller.Summoner.adds.recipe = 'den'\n[recipes.den]\nname = 'Den'\n\
                 stats.max_hp = 9\ncontroller.Summoner.adds.recipe = 'imp'\nIMP",
            ),
        ] {
            assert_eq!(warnings(right, sound), [""; 0], "{sound}");
        }
    }

    #[test]
    fn a_swept_key_counts_as_written() {
        let encounter = Encounter::parse(&SAMPLE.replace("max_hp = 120, ", "")).unwrap();
        let count = |key| encounter.warnings(Some((key, 7.into()))).unwrap().len();
        assert_eq!(["enemies.1.stats.max_hp", "enemies.1.stats.atk"].map(count), [0, 1]);
    }

    #[test]
    fn a_sweep_finds_an_entity_by_number_or_by_name() {
        let encounter = Encounter::parse(&SAMPLE.replace("Aegis Warden", "Dr. No")).unwrap();
        let boss_hp = |key| {
            encounter.with(key, 7.into()).map(|fight| match fight {
                Fight::Rounds(battle) => battle.entities().last().unwrap().hp(),
                Fight::Timeline(_) => panic!("the file names no schedule"),
            })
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
