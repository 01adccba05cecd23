//! What an encounter holds, and its battle under the order of turns that it names.

use std::collections::BTreeMap;

use miniboss::*;
use serde::{Deserialize, Deserializer, de::Error};

rules! {
    /// The stock rules, on the timeline.
    pub struct Timed {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard)>;
        enum TimedController {
            Player(Player),
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
            Table(MoveTable<Timed>),
        }
        type Schedule = schedule::Timeline;
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
pub struct File<R: Savable> {
    #[serde(default)]
    spread: Ratio,
    #[serde(default, deserialize_with = "round_limit")]
    round_limit: Option<u32>,
    #[serde(default, rename = "schedule", deserialize_with = "is_timeline")]
    pub is_timeline: bool,
    pub party: Vec<Spawn<R>>,
    enemies: Vec<Spawn<R>>,
    #[serde(default)]
    recipes: BTreeMap<String, Spawn<R>>,
}

impl<R: Savable> File<R> {
    pub fn start(self) -> Result<BattleEngine<R>, SetupError> {
        let setup = Setup::new(R::default(), self.party, self.enemies).spread(self.spread);
        let setup = self.round_limit.into_iter().fold(setup, Setup::round_limit);
        self.recipes.into_iter().fold(setup, |setup, (key, add)| setup.recipe(key, add)).start()
    }
}

fn round_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    let whole = f64::deserialize(from).ok().filter(|&number| number == f64::from(number as u32));
    let form = || Error::custom("`round_limit` must be a whole number, such as 1000");
    whole.map(|number| Some(number as u32)).ok_or_else(form)
}

fn is_timeline<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    match String::deserialize(from).unwrap_or_default().trim().to_lowercase().as_str() {
        "rounds" => Ok(false),
        "timeline" => Ok(true),
        _ => Err(Error::custom(r#"`schedule` must be "rounds" or "timeline""#)),
    }
}

/// A schedule is part of the rules' type, so a choice made at run time is an enum.
#[derive(Clone, Debug)]
pub enum Fight {
    Rounds(Box<BattleEngine<Stock>>),
    Timeline(Box<BattleEngine<Timed>>),
}

impl Fight {
    pub fn of(document: &toml::Value) -> super::Result<Self> {
        fn read<R: Savable>(document: &toml::Value) -> Result<File<R>, String> {
            document.clone().try_into().map_err(|error: toml::de::Error| error.message().into())
        }
        let file = read::<Stock>(document)?;
        Ok(if file.is_timeline {
            Self::Timeline(Box::new(read(document)?.start()?))
        } else {
            Self::Rounds(Box::new(file.start()?))
        })
    }
}
