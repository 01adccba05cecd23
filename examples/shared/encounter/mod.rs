//! Reading an encounter file, and saying where it is wrong.

mod fight;
mod locate;
mod table_warnings;
mod warnings;

use std::{error::Error, fs, path::Path};

use miniboss::{Entity, Invalid, SetupError, Side, Stock};
use toml::Value;

pub use self::fight::*;
use self::locate::{line_at, located, owners, place, place_of};

pub type Result<T, E = Box<dyn Error>> = std::result::Result<T, E>;

pub struct Encounter {
    pub title: String,
    text: String,
    /// It is one that [`Fight::of`] takes.
    pub document: Value,
}

impl Encounter {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&decode(&fs::read(path)?)?);
        read().map_err(|error| format!("{}: {error}", path.display()).into())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let explain = |error: toml::de::Error| {
            let at = error.span().map_or(0, |span| span.start);
            let source = text.lines().nth(line_at(text, at) - 1).unwrap_or_default().trim();
            let (owners, cause) = (printable(&owners(text, at)), error.message());
            located(
                text,
                at,
                &format!("{owners}{cause}\n    {source}{}{}", pasted(source), misplaced(cause)),
            )
        };
        let document = Value::Table(toml::from_str(text).map_err(explain)?);
        check_shape(&document, text)?;
        // Read from the text, a mistake has a place. The schedule makes no difference to that.
        let file: File<Stock> = toml::from_str(text).map_err(explain)?;
        let (heroes, order) =
            (file.party.len(), if file.is_timeline { ", on the timeline" } else { "" });
        let battle = file.start().map_err(|error| {
            located(
                text,
                place_of(&error, heroes, text),
                &format!("{error}{}", advice(&error, &document)),
            )
        })?;
        let [party, enemies] = [Side::Party, Side::Enemies].map(|side| {
            let members = battle.entities().filter(|one| one.side() == side);
            members.map(Entity::name).collect::<Vec<_>>().join(", ")
        });
        let title = printable(&format!("{party} vs {enemies}{order}"));
        Ok(Self { title, text: text.into(), document })
    }

    /// What opens but is unlikely to be meant, in its `document` or in a changed copy of that.
    pub fn warnings(&self, document: &Value) -> Vec<String> {
        let locate = |warnings::Warning { path, text }| {
            let line = line_at(&self.text, place(&self.text, &path, ""));
            (line, printable(&format!("line {line}, {}: {text}", path.join("."))))
        };
        let mut found: Vec<_> =
            warnings::find(document, &self.text).into_iter().map(locate).collect();
        found.sort();
        found.into_iter().map(|(_, warning)| warning).collect()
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
        _ if line.contains(['“', '”', '‘', '’']) && !line.contains('"') => {
            "\nThis line has curly quotes: type straight ones."
        }
        _ if line.contains('\u{a0}') => "\nThis line has a no-break space: type a plain one.",
        _ => "",
    }
}

/// Points out a table's key that stands on its entity.
fn misplaced(cause: &str) -> &'static str {
    let is_tables = |key: &&str| cause.starts_with(&format!("unknown field `{key}`"));
    match ["moves", "opening", "sequence", "phases"].iter().find(|key| is_tables(key)) {
        Some(_) => "\nThat is a key of a move table, as in [[enemies.controller.Table.moves]].",
        None => "",
    }
}

/// What the file shows of a slip in a table, and the library cannot know.
fn advice(error: &SetupError, document: &Value) -> String {
    let (SetupError::Entity { cause, .. } | SetupError::Recipe { cause, .. }) = error else {
        return String::new();
    };
    match cause {
        Invalid::Nested { path, .. } if cause.field() == "moves" && path.starts_with("phases") => {
            "\nA phase's moves go under [[enemies.controller.Table.phases.moves]].".into()
        }
        Invalid::Nested { .. } if cause.field() == "summon" => {
            let recipes = document.get("recipes").and_then(Value::as_table).into_iter().flatten();
            let headings: Vec<String> =
                recipes.map(|(key, _)| format!("[recipes.{}]", printable(key))).collect();
            format!(
                "\nThe file has {}.",
                if headings.is_empty() { "no [recipes.KEY]".into() } else { headings.join(", ") }
            )
        }
        _ => String::new(),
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

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../../encounter.toml");
    const BESTIARY: &str = include_str!("../../bestiary.toml");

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
    fn each_encounter_in_the_guide_opens_with_no_warning() {
        let page = include_str!("../../../docs/guide/move-tables.md");
        let files = page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
        let warnings = files
            .map(|file| Encounter::parse(file).unwrap())
            .map(|it| it.warnings(&it.document).len());
        assert!(warnings.eq([0, 0]));
    }

    #[test]
    fn a_slip_in_a_table_gets_its_line_boss_move_key_and_form() {
        for (right, wrong, expected) in [
            (
                "weight = 5",
                "weight = -1",
                ["moves.1.weight", "Brine Hag", "Lash", "as in weight = 2"],
            ),
            ("weight = 5", "weight = 'lots'", ["moves.1.weight", "Brine Hag", "Lash", "such as 2"]),
            ("weight = 5", "wieght = 5", ["moves.1.wieght", "Brine Hag", "Lash", "`weight`"]),
            (
                "{ Poison = 4 }",
                "{ Posion = 4 }",
                ["moves.2.does.2.give", "Brine Hag", "Spit", "\"Poison\""],
            ),
            (
                "{ Poison = 4 }",
                "{ Poison = 'a' }",
                ["does.2.give.Poison", "Brine Hag", "Spit", "whole number"],
            ),
            (
                "summon = \"moth\"",
                "summon = \"mot\"",
                ["does.1.summon", "Lantern Keeper", "Kindle", "no recipe"],
            ),
            (
                "name = \"Spit\"",
                "name = \"Lash\"",
                ["moves.2.name", "Brine Hag", "Lash", "its own"],
            ),
            (
                "\"Kindle\", ",
                "\"Kindel\", ",
                ["Table.sequence", "Lantern Keeper", "Kindel", "\"Kindle\""],
            ),
            (
                "blows = 3",
                "blows = 0",
                ["phases.1.moves.1.does.1.blows", "Slag Colossus", "Shrapnel", "at least 1"],
            ),
        ] {
            let line = line_at(BESTIARY, BESTIARY.find(right).unwrap());
            let error =
                Encounter::parse(&BESTIARY.replacen(right, wrong, 1)).err().unwrap().to_string();
            assert!(error.starts_with(&format!("line {line}, ")), "{line}: {error}");
            assert!(expected.iter().all(|part| error.contains(part)), "{error}");
        }
    }

    #[test]
    fn a_table_that_is_unlikely_to_be_meant_gets_a_warning() {
        let warnings = |right: &str, wrong: &str| {
            let encounter = Encounter::parse(&BESTIARY.replacen(right, wrong, 1)).unwrap();
            encounter.warnings(&encounter.document)
        };
        assert_eq!(warnings("", ""), [""; 0]);
        for (right, wrong, expected) in [
            ("\"Stun\", turns = 1", "\"Stun\"", "for the rest of the battle"),
            ("\"Stun\", turns = 1", "\"Stun\", lasts = 'UntilNextTurn'", "before it does anything"),
            ("weight = 5", "has = 'Enrage'", "nothing in the file gives"),
            ("gain = { Shield", "give = { Shield", "helps an opponent"),
            ("weight = 5", "every = 3", "urgent = true"),
            ("{ summon = \"moth\", count = 2, max_adds = 3 }", "{ heal = 1 }", "no one summons it"),
        ] {
            let found = warnings(right, wrong);
            assert!(matches!(&found[..], [one] if one.contains(expected)), "{wrong}: {found:?}");
        }

        let row = |owner: &str, keys: &str| {
            format!(
                "[[enemies.controller.Table.{owner}]]\nname = '{}'\ndoes = []\n{keys}\n",
                keys.len()
            )
        };
        let (first, phase) =
            (row("moves", ""), "[[enemies.controller.Table.phases]]\nhp_below = '50%'\n");
        for (moves, expected) in [
            (row("moves", "allies_at_least = 1"), "it has no allies"),
            (
                format!("{first}{phase}{}", row("phases.moves", "hp_above = '60%'")),
                "nothing in the file heals",
            ),
            (
                format!("{first}{phase}{}{}", row("phases.moves", ""), row("moves", " ")),
                "phase 1 of Aegis Warden",
            ),
        ] {
            let encounter = Encounter::parse(
                &SAMPLE.replace("controller.Shielded = { shield = \"30%\" }", &moves),
            )
            .unwrap();
            let found = encounter.warnings(&encounter.document);
            assert!(matches!(&found[..], [one] if one.contains(expected)), "{moves}: {found:?}");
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
        let encounter = Encounter::parse(&text).unwrap();
        encounter.warnings(&encounter.document)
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
}
