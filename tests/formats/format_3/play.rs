//! Starting the stored encounter, and playing a battle out.

use std::collections::BTreeMap;

use miniboss::*;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Encounter {
    spread: Ratio,
    round_limit: u32,
    party: Vec<Spawn<Stock>>,
    enemies: Vec<Spawn<Stock>>,
    recipes: BTreeMap<String, Spawn<Stock>>,
}

pub fn encounter() -> BattleEngine<Stock> {
    let Encounter { spread, round_limit, party, enemies, recipes } =
        toml::from_str(include_str!("../../data/format-3/encounter.toml")).unwrap();
    let setup = Setup::new(Stock, party, enemies).spread(spread).round_limit(round_limit).seed(3);
    recipes.into_iter().fold(setup, |setup, (key, add)| setup.recipe(key, add)).start().unwrap()
}

/// A battle's checksum, and after default actions its outcome, its round and its last checksum.
pub type Figures = (u64, Outcome, u32, u64);

pub fn figures<R: Savable>(mut battle: BattleEngine<R>) -> Figures {
    let first = battle.checksum().unwrap();
    loop {
        if let Some(outcome) = battle.run(&mut ()) {
            return (first, outcome, battle.round(), battle.checksum().unwrap());
        }
        let prompt = battle.prompt().unwrap();
        assert!(battle.submit(prompt.id(), prompt.default_action(), &mut ()).is_ok());
    }
}
