//! Plays every battle of the conformance files by `run` and by `step`, and compares all that it expects.
//!
//! `MINIBOSS_BATTLES=path cargo test --test conformance` plays another file in their place.

use std::{
    env,
    fs::File,
    io::{BufRead, BufReader},
};

use miniboss::*;
use serde::Deserialize;

rules! {
    /// The stock rules, on the timeline.
    struct Timed {
        type Effects = Effects<Shield, Reflect, Enrage>;
        enum Mind {
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
        }
        type Schedule = schedule::Timeline;
    }
}

/// Rules that have what a file can name.
trait Game:
    Has<Shield>
    + Rules<
        Controller: From<ShieldedMiniboss>
                        + From<SummonerMiniboss>
                        + From<EnragedMiniboss>
                        + From<ReflectMiniboss>,
    >
{
}

impl Game for Stock {}
impl Game for Timed {}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Timeline,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    schedule: Option<Order>,
    round_limit: u32,
    party: Vec<Member>,
    enemies: Vec<Member>,
    expect: Facts,
}

#[derive(Deserialize)]
struct Member {
    max_hp: u32,
    atk: u32,
    def: u32,
    spd: u32,
    hp: Option<u32>,
    #[serde(default)]
    shield: u32,
    boss: Option<Boss>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Boss {
    Shielded { shield_bp: u32 },
    Summoner { every: u32, count: u32, add: Box<Member>, max_adds: Option<u32> },
    Enraged { threshold_bp: u32, multiplier_bp: u32 },
    Reflect { every: u32, turns: u32, ratio_bp: u32 },
}

#[derive(Default, Deserialize)]
struct Facts {
    outcome: String,
    rounds: u32,
    hp: Vec<u32>,
    trace: Vec<String>,
}

impl Member {
    /// Adds go into `recipes`, where their keys are their indices.
    fn spawn<R: Game>(&self, recipes: &mut Vec<Spawn<R>>) -> Spawn<R> {
        let spawn = Spawn::new("Member", Stats::new(self.max_hp, self.atk, self.def, self.spd))
            .hp(self.hp.unwrap_or(self.max_hp))
            .status(Shield, self.shield, Lasts::Forever);
        let ratio = Ratio::from_basis_points;
        match self.boss {
            None => spawn,
            Some(Boss::Shielded { shield_bp }) => {
                spawn.controller(ShieldedMiniboss::default().shield(ratio(shield_bp)))
            }
            Some(Boss::Enraged { threshold_bp, multiplier_bp }) => spawn.controller(
                EnragedMiniboss::default()
                    .threshold(ratio(threshold_bp))
                    .multiplier(ratio(multiplier_bp)),
            ),
            Some(Boss::Reflect { every, turns, ratio_bp }) => spawn.controller(
                ReflectMiniboss::default().every(every).turns(turns).ratio(ratio(ratio_bp)),
            ),
            Some(Boss::Summoner { every, count, ref add, max_adds }) => {
                let add = add.spawn(recipes);
                let adds = Recipe::registered(recipes.len().to_string());
                recipes.push(add);
                let summoner = SummonerMiniboss::default().every(every).count(count).adds(adds);
                spawn.controller(max_adds.into_iter().fold(summoner, SummonerMiniboss::max_adds))
            }
        }
    }
}

impl<R: Rules> Sink<R> for Facts {
    fn record(&mut self, event: Event<R>, cast: Cast<R>) {
        let subject = event.entity().map_or(0, EntityId::number);
        let fact = match event {
            Event::Hit { attacker: Some(attacker), damage, .. } => {
                let kind = if damage.kind == HitKind::Reflected { "reflect" } else { "hit" };
                format!(
                    "{kind} {}>{subject} absorbed {} lost {}",
                    attacker.number(),
                    damage.absorbed,
                    damage.lost
                )
            }
            Event::Joined { summoner, .. } => {
                self.hp.push(0);
                let Some(summoner) = summoner else { return };
                format!("summon {}>{subject}", summoner.number())
            }
            Event::Fell { .. } => format!("down {subject}"),
            _ => {
                let Some(key) = event.telegraph() else { return };
                format!("telegraph {subject} {}", format!("{key:?}").to_lowercase())
            }
        };
        self.trace.push(format!("{} {fact}", cast.round()));
    }
}

/// A way to play a battle to its end.
type Drive<R> = fn(&mut BattleEngine<R>, &mut Facts);

fn fault<R: Game>(case: &Case) -> Option<String> {
    let drives: [(&str, Drive<R>); 2] = [
        ("run", |battle, facts| _ = battle.run(facts)),
        ("step", |battle, facts| while battle.step(facts) == Progress::Ongoing {}),
    ];
    drives.into_iter().find_map(|(name, drive)| match play(case, drive) {
        Ok(found) => Some(format!("by `{name}`, {}", first_difference(&case.expect, &found)?)),
        Err(error) => Some(error.to_string()),
    })
}

fn play<R: Game>(case: &Case, drive: Drive<R>) -> Result<Facts, SetupError> {
    let mut recipes = Vec::new();
    let [party, enemies] = [&case.party, &case.enemies]
        .map(|side| side.iter().map(|member| member.spawn(&mut recipes)).collect::<Vec<_>>());
    let mut setup = Setup::new(R::default(), party, enemies).round_limit(case.round_limit);
    for (key, add) in recipes.into_iter().enumerate() {
        setup = setup.recipe(key.to_string(), add);
    }
    let mut battle = setup.start()?;
    let mut facts = Facts::default();
    drive(&mut battle, &mut facts);
    facts.outcome = match battle.outcome() {
        Some(Outcome::PartyWon) => "party".into(),
        Some(Outcome::EnemiesWon) => "enemies".into(),
        Some(Outcome::Draw) => "draw".into(),
        Some(Outcome::Timeout) => "timeout".into(),
        other => format!("{other:?}"),
    };
    facts.rounds = battle.round();
    // Fallen adds are forgotten, and keep their 0.
    for entity in battle.entities() {
        facts.hp[entity.id().number() as usize] = entity.hp();
    }
    Ok(facts)
}

fn first_difference(expected: &Facts, found: &Facts) -> Option<String> {
    fn compare<T: PartialEq + std::fmt::Debug>(
        what: &str,
        expected: T,
        found: T,
    ) -> Option<String> {
        (expected != found).then(|| format!("{what}: expected {expected:?}, found {found:?}"))
    }
    (0..expected.trace.len().max(found.trace.len()))
        .find_map(|at| {
            compare(&format!("fact {}", at + 1), expected.trace.get(at), found.trace.get(at))
        })
        .or_else(|| compare("outcome", &expected.outcome, &found.outcome))
        .or_else(|| compare("rounds", expected.rounds, found.rounds))
        .or_else(|| compare("hp", &expected.hp, &found.hp))
}

#[test]
fn every_battle_goes_as_the_file_says() {
    let Ok(path) = env::var("MINIBOSS_BATTLES") else {
        play_file(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/battles.jsonl"));
        return play_file(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/timelines.jsonl"));
    };
    play_file(&path);
}

fn play_file(path: &str) {
    let file = File::open(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let (mut played, mut failures) = (0, Vec::new());
    for (number, line) in (1..).zip(BufReader::new(file).lines().map(Result::unwrap)) {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let case: Case =
            serde_json::from_str(line).unwrap_or_else(|error| panic!("{path}:{number}: {error}"));
        let fault = match case.schedule {
            None => fault::<Stock>(&case),
            Some(Order::Timeline) => fault::<Timed>(&case),
        };
        failures.extend(fault.map(|fault| format!("line {number}, {:?}: {fault}", case.name)));
        played += 1;
    }
    assert!(played > 0, "{path} holds no battles");
    assert!(
        failures.is_empty(),
        "{path}: {} of {played} battles differ:\n{}",
        failures.len(),
        failures.join("\n")
    );
    println!("{played} battles conform");
}
