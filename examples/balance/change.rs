//! Changing one figure of an encounter, by its key.

use toml::Value;

use crate::{
    Result,
    encounter::{Encounter, Fight},
};

impl Encounter {
    /// Its document and its battle with one figure changed. `key` is a dotted path, as in
    /// `enemies.1.stats.atk`.
    pub fn with(&self, key: &str, value: Value) -> Result<(Value, Fight)> {
        let change = || -> Result<_> {
            let mut document = self.document.clone();
            let figure = descend(&mut document, key)?;
            // A strike and a heal take either kind, so nothing else would refuse it.
            let is_share = |figure: &Value| figure.as_str().is_some_and(|text| text.contains('%'));
            if !figure.is_table() && is_share(figure) != is_share(&value) {
                let form = if is_share(figure) { "50%..150%" } else { "5..15" };
                return Err(
                    format!("the file has {figure} there, so write the range like {form}").into()
                );
            }
            *figure = value.clone();
            Fight::of(&document).map(|fight| (document, fight))
        };
        change().map_err(|error| format!("cannot set {key} to {value}: {error}").into())
    }
}

/// The value at a dotted path. Keys that the file leaves to their defaults are added.
fn descend<'a>(value: &'a mut Value, path: &str) -> Result<&'a mut Value> {
    if let Some(way) = left_out(value, path)? {
        return descend(value, &format!("{way}.{path}"));
    }
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if path.is_empty() => Ok(value),
        Value::Table(table) => {
            descend(table.entry(step).or_insert(Value::Table(toml::Table::new())), rest)
        }
        Value::Array(items) => {
            if let Some(at) =
                step.parse::<usize>().ok().filter(|number| (1..=items.len()).contains(number))
            {
                return descend(&mut items[at - 1], rest);
            }
            match named(items, path)[..] {
                [(at, rest)] => descend(&mut items[at], rest),
                [] => Err(format!(
                    "`{step}` is neither a name nor a number from 1 to {}",
                    items.len()
                )
                .into()),
                _ => Err(format!("several are called `{step}`: use a number").into()),
            }
        }
        _ => Err(format!("there is no `{step}` inside {value}").into()),
    }
}

/// The place of each item whose name begins `path`, with the rest of that. A name may hold dots.
fn named<'a>(items: &[Value], path: &'a str) -> Vec<(usize, &'a str)> {
    let after_name =
        |item: &Value| path.strip_prefix(item.get("name")?.as_str()?)?.strip_prefix('.');
    items.iter().enumerate().filter_map(|(at, item)| Some((at, after_name(item)?))).collect()
}

/// The steps that a path may leave out: from a boss to its table or to a move's phase, and from a move to the
/// deed that has a figure.
fn left_out(value: &Value, path: &str) -> Result<Option<String>> {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    let table = value.get("controller").and_then(|controller| controller.get("Table"));
    let ways: Vec<String> = match (table, step) {
        (Some(_), "phases") => vec!["controller.Table".into()],
        (Some(table), "moves") => {
            let later = (1..)
                .zip(list(table, "phases"))
                .map(|(at, phase)| (format!("controller.Table.phases.{at}"), phase));
            let phases = [("controller.Table".into(), table)].into_iter().chain(later);
            let mut ways: Vec<String> = phases
                .filter(|(_, phase)| !named(list(phase, "moves"), rest).is_empty())
                .map(|(way, _)| way)
                .collect();
            ways.extend(ways.is_empty().then(|| "controller.Table".into()));
            ways
        }
        _ => {
            let verbs: &[&str] = match step {
                "blows" => &["strike"],
                "turns" | "rounds" => &["gain", "give"],
                "count" | "max_adds" => &["summon"],
                _ => &[step],
            };
            let has_verb = |deed: &Value| verbs.iter().any(|verb| deed.get(verb).is_some());
            let listed = (1..)
                .zip(list(value, "does"))
                .filter(|(_, deed)| has_verb(deed))
                .map(|(at, _)| format!("does.{at}"));
            listed
                .chain(value.get("does").filter(|deed| has_verb(deed)).map(|_| "does".into()))
                .collect()
        }
    };
    match &ways[..] {
        [] | [_] => Ok(ways.into_iter().next()),
        _ => {
            Err(format!("there are several: before `{step}`, put `{}`", ways.join("` or `")).into())
        }
    }
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../encounter.toml");
    const BESTIARY: &str = include_str!("../bestiary.toml");

    #[test]
    fn a_file_can_choose_the_timeline_and_a_sweep_keeps_it() {
        // The hero needs three turns, which on the timeline are at ticks 334, 667 and 1,000.
        let duel = "party = [{ name = 'A', stats = { max_hp = 9, atk = 1, spd = 30 } }]\n\
                    enemies = [{ name = 'B', stats.max_hp = 3 }]";
        for (line, rounds) in
            [("", 3.0), ("schedule = 'rounds'", 3.0), ("schedule = 'Timeline '", 1.0)]
        {
            let encounter = Encounter::parse(&format!("{line}\n{duel}")).unwrap();
            let swept = encounter.with("party.1.hp", 8.into()).unwrap().1;
            assert_eq!(
                [Fight::of(&encounter.document).unwrap(), swept].map(|one| one
                    .simulate(0..1)
                    .unwrap()
                    .tally
                    .mean_rounds()),
                [rounds; 2]
            );
        }
    }

    #[test]
    fn a_swept_key_counts_as_written() {
        let encounter = Encounter::parse(&SAMPLE.replace("max_hp = 120, ", "")).unwrap();
        let count = |key| encounter.warnings(&encounter.with(key, 7.into()).unwrap().0).len();
        assert_eq!(["enemies.1.stats.max_hp", "enemies.1.stats.atk"].map(count), [0, 1]);
    }

    #[test]
    fn a_sweep_finds_an_entity_by_number_or_by_name() {
        let encounter = Encounter::parse(&SAMPLE.replace("Aegis Warden", "Dr. No")).unwrap();
        let boss_hp = |key| {
            encounter.with(key, 7.into()).map(|(_, fight)| match fight {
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

    #[test]
    fn a_sweep_finds_a_figure_inside_a_move() {
        for (key, right, changed) in [
            ("Brine Hag.moves.Lash.weight", "weight = 5", "weight = 7"),
            ("1.moves.Spit.give.Poison", "Poison = 4", "Poison = 7"),
            ("1.controller.Table.moves.2.does.2.give.Poison", "Poison = 4", "Poison = 7"),
            ("Lantern Keeper.moves.Kindle.max_adds", "max_adds = 3", "max_adds = 7"),
            ("Slag Colossus.moves.Shrapnel.blows", "blows = 3", "blows = 7"),
            ("3.moves.Stomp.strike", "strike = 13", "strike = 7"),
            ("3.moves.Stomp.blows", "strike = 13", "strike = 13, blows = 7"),
        ] {
            let swept =
                Encounter::parse(BESTIARY).unwrap().with(&format!("enemies.{key}"), 7.into());
            let edited = Encounter::parse(&BESTIARY.replacen(right, changed, 1)).unwrap();
            assert_eq!(swept.unwrap().0, edited.document, "{key}");
        }
        let flat =
            Encounter::parse(BESTIARY).unwrap().with("enemies.1.moves.Lash.strike", 100.into());
        assert!(flat.unwrap_err().to_string().ends_with("like 50%..150%"));
        let twins = Encounter::parse(&BESTIARY.replace("Shrapnel", "Stomp")).unwrap();
        let error = twins.with("enemies.3.moves.Stomp.strike", 7.into()).unwrap_err().to_string();
        assert!(error.ends_with("`controller.Table` or `controller.Table.phases.1`"), "{error}");
    }
}
