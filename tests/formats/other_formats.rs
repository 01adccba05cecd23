//! The library's types in JSON, TOML, RON, CBOR and MessagePack, alone and inside a game's own wrappers.

use std::collections::BTreeMap;

use miniboss::*;
use proptest::prelude::any;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    chaos::{Chaos, Choices},
    seeded::check,
};

fn through_cbor<T: Serialize + DeserializeOwned>(value: &T) -> Result<T, String> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    ciborium::from_reader(&bytes[..]).map_err(|error| error.to_string())
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Through JSON, TOML, RON and CBOR.
fn copies<T: Serialize + DeserializeOwned>(value: &T) -> [T; 4] {
    [
        through_json(value),
        toml::from_str(&toml::to_string(value).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(value).unwrap()).unwrap(),
        through_cbor(value).unwrap(),
    ]
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "screen")]
enum Tagged<T> {
    Title,
    Fight { inner: T },
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Count(u32),
    Fight(T),
}

#[derive(Serialize, Deserialize)]
struct Flat<T> {
    slot: u8,
    #[serde(flatten)]
    inner: BTreeMap<String, T>,
}

/// A recording some way into a random battle.
fn recording(seed: u64, events: &mut Vec<Event<Chaos>>) -> Recorder<Chaos> {
    let mut choices = Choices(seed);
    let mut recorder = Recorder::new(choices.battle());
    for _ in 0..choices.below(30) {
        recorder.step(events);
        let first = recorder.prompt().map_or(EntityId::new(0), Prompt::id);
        recorder.submit(first, choices.command(), events).ok();
    }
    recorder
}

fn survives_wrappers<T: Clone + Serialize + DeserializeOwned>(value: &T) {
    let wrapped = (
        Tagged::Fight { inner: value.clone() },
        Untagged::Fight(value.clone()),
        Flat { slot: 1, inner: BTreeMap::from([("inner".into(), value.clone())]) },
    );
    let copies = [
        through_json(&wrapped),
        through_cbor(&wrapped).unwrap(),
        ron::from_str(&ron::to_string(&wrapped).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(&wrapped).unwrap()).unwrap(),
    ];
    let original = serde_json::to_string(&wrapped).unwrap();
    for (at, copy) in copies.iter().enumerate() {
        assert_eq!(serde_json::to_string(copy).unwrap(), original, "format {at}");
    }
}

#[test]
fn battles_replays_and_events_read_back_inside_a_games_wrappers() {
    check(20, any::<u64>(), |seed| {
        let mut events = Vec::new();
        let recorder = recording(seed, &mut events);
        survives_wrappers::<BattleEngine<Chaos>>(&recorder);
        survives_wrappers(&recorder.replay().unwrap());
        survives_wrappers(&events);
    });
    let hero = Spawn::new("Hero", Stats::new(99, 9, 0, 1));
    let uncapped = Setup::new(Stock, [hero], [summoner_miniboss()]).start().unwrap();
    survives_wrappers(&uncapped);
    survives_wrappers(&simulate(&uncapped, 0..3));
}

#[test]
fn a_bare_number_is_no_ratio_outside_a_battle_from_a_compact_format() {
    let battle = Setup::new(Stock, [reflect_miniboss()], [shielded_miniboss()]).start().unwrap();
    let mut text = serde_json::to_value(&battle).unwrap();
    let wrapped = |inner: &Value| json!({ "screen": "Fight", "inner": inner });
    assert!(through_cbor(&Tagged::Fight { inner: battle }).is_ok());
    assert!(serde_json::from_str::<Ratio>("30").is_err(), "that battle's form has outlasted it");

    text["entities"][1]["body"]["controller"]["Shielded"]["shield"] = json!(30);
    let in_battle = serde_json::from_value::<Tagged<BattleEngine<Stock>>>(wrapped(&text)).map(drop);
    text["settings"]["spread"] = json!(20);
    let spread = serde_json::from_value::<BattleEngine<Stock>>(text).map(drop);
    let alone = serde_json::from_value::<Tagged<Ratio>>(wrapped(&json!(30))).map(drop);
    let errors = [in_battle, spread, alone].map(|read| read.unwrap_err().to_string());
    // The exception that the docs name: nothing shows that this 3,000 is from a compact format.
    let compact = through_cbor(&Tagged::Fight { inner: Ratio::percent(30) }).map(drop).unwrap_err();
    for error in errors.into_iter().chain([compact]) {
        assert!(error.contains("a percentage in quotes"), "{error}");
    }
}

#[test]
fn a_battle_in_a_games_tag_enum_says_that_it_is_text() {
    let boss = shielded_miniboss().status(Shield, 5, Lasts::Forever);
    let battle = Setup::new(Stock, [boss], [reflect_miniboss()]).start().unwrap();
    let text = serde_json::to_string(&Tagged::Fight { inner: battle }).unwrap();
    let read = |text: &str| serde_json::from_str::<Tagged<BattleEngine<Stock>>>(text);

    let bare = text.replace(r#""spread":"0%""#, r#""spread":20"#);
    let format = r#""format":"text 3""#;
    let format_last = bare
        .replace(&format!("{format},"), "")
        .replace(r#""recipes""#, &format!(r#"{format},"recipes""#));
    for edited in [bare, format_last] {
        let error = read(&edited).map(drop).unwrap_err().to_string();
        assert!(error.contains("`spread` to be a percentage in quotes"), "{error}");
    }

    let Ok(Tagged::Fight { inner }) = read(&text.replace(r#""state":5"#, r#""state":200.0"#))
    else {
        panic!("a whole float was refused");
    };
    assert_eq!(inner.entity(EntityId::new(0)).unwrap().status(Shield), Some(200));
}

/// As Godot's JSON class rewrites it.
fn with_floats(value: &mut Value) {
    match value {
        Value::Number(number) => *value = json!(number.as_f64().unwrap()),
        Value::Array(items) => items.iter_mut().for_each(with_floats),
        Value::Object(table) => table.values_mut().for_each(with_floats),
        _ => {}
    }
}

fn survives_floats<T: Serialize + DeserializeOwned>(value: &T) {
    let original = serde_json::to_value(value).unwrap();
    let mut rewritten = original.clone();
    with_floats(&mut rewritten);
    assert_ne!(rewritten, original);
    let read: T = serde_json::from_str(&rewritten.to_string()).unwrap();
    assert_eq!(serde_json::to_value(read).unwrap(), original);
    let wrapped = |inner| json!({ "screen": "Fight", "inner": inner });
    let read: Tagged<T> = serde_json::from_value(wrapped(rewritten)).unwrap();
    assert_eq!(serde_json::to_value(read).unwrap(), wrapped(original));
}

#[test]
fn json_whose_integers_have_all_become_floats_reads_the_same() {
    let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12)).controller(Player);
    let enemies = [summoner_miniboss(), shielded_miniboss(), reflect_miniboss()];
    let battle =
        Setup::new(Stock, [hero.status(Poison, 1, Lasts::Turns(9))], enemies).start().unwrap();
    survives_floats(&simulate(&battle, 0..3));
    let (mut recorder, mut events) = (Recorder::new(battle), Vec::new());
    while recorder.run(&mut events).is_none() {
        survives_floats::<BattleEngine<Stock>>(&recorder);
        recorder
            .submit(recorder.prompt().unwrap().id(), Action::Attack(EntityId::new(2)), &mut events)
            .unwrap();
    }
    survives_floats(&recorder.replay().unwrap());
    survives_floats(&events);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Idle;

impl Controller<Sparse> for Idle {}

rules! {
    struct Sparse {
        type Effects = Effects<(), (), ()>;
        enum Mind { Idle(Idle), Boxed(Box<Idle>), Phased(Phases<Idle, (Player, (Idle, Idle))>) }
        type Data = Option<u8>;
        type Shared = Option<u8>;
    }
}

#[test]
fn none_and_unit_structs_go_there_and_back_though_toml_has_neither() {
    let spawn = || Spawn::new("Someone", Stats::default());
    let phased = Phases::new(Idle, Ratio::ONE, (Player, (Idle, Idle)));
    let enemies = [spawn().controller(Box::new(Idle)), spawn().controller(phased)];
    let battle = Setup::new(Sparse, [spawn().controller(Idle)], enemies).start().unwrap();
    for copy in copies(&battle) {
        assert_eq!(copy.checksum(), battle.checksum());
    }
    survives_wrappers(&battle);

    let named = ron::ser::PrettyConfig::new().struct_names(true);
    let text = ron::ser::to_string_pretty(&battle, named).unwrap();
    assert_eq!(ron::from_str::<BattleEngine<Sparse>>(&text).unwrap().checksum(), battle.checksum());
}

#[test]
fn a_unit_struct_controller_still_reads_as_a_unit() {
    assert!(matches!(serde_json::from_str(r#"{"Idle": null}"#), Ok(Mind::Idle(Idle))));
    for text in [r#"{"Idle": ()}"#, r#"{"Idle": Idle}"#] {
        assert!(matches!(ron::from_str(text), Ok(Mind::Idle(Idle))), "{text}");
    }
    let error = toml::from_str::<Mind>("Idle = { every = 2 }").unwrap_err();
    assert!(error.message().contains("`every`"), "{error}");
}

#[test]
fn a_tally_goes_there_and_back_however_large() {
    let battle = Setup::new(Stock, [reflect_miniboss()], [enraged_miniboss()]).start().unwrap();
    let small = simulate(&battle, 0..3);
    let huge: Tally = serde_json::from_value(
        json!({ "outcomes": [1, 0, 0, 0, 0], "rounds": u64::MAX, "hp_left": [u128::MAX.to_string(), 0] }),
    )
    .unwrap();
    for tally in [small, huge] {
        assert_eq!(copies(&tally), [(); 4].map(|()| tally.clone()));
    }
}

#[test]
fn previews_and_events_go_there_and_back() {
    let setup = Setup::new(Stock, [reflect_miniboss()], [shielded_miniboss()]);
    let (mut battle, mut events) = (setup.spread(Ratio::percent(20)).start().unwrap(), Vec::new());
    let preview = battle.preview(EntityId::new(0), EntityId::new(1), 20).unwrap();
    assert_eq!(copies(&preview), [preview; 4]);

    battle.run(&mut events);
    for event in &events {
        assert_eq!(copies(event), [*event; 4]);
    }
    let compact = postcard::to_allocvec(&events).unwrap();
    assert_eq!(postcard::from_bytes::<Vec<Event<Stock>>>(&compact).unwrap(), events);

    let limit = r#"{"LimitReached":{"limit":"Blows"}}"#;
    let event: Event<Stock> = serde_json::from_str(limit).unwrap();
    assert!(matches!(event, Event::LimitReached { limit: Limit::Blows, .. }));
    assert_eq!(serde_json::to_string(&event).unwrap(), limit);
}

#[test]
fn an_event_about_a_status_that_the_rules_lack_is_refused() {
    let text = r#"{"StatusEnded": {"entity": 0, "name": "Haste"}}"#;
    assert!(serde_json::from_str::<Event<Chaos>>(text).is_ok());
    let error = serde_json::from_str::<Event<Stock>>(text).unwrap_err().to_string();
    assert!(error.starts_with("unknown status `Haste`"), "{error}");
}

#[test]
fn an_id_can_be_the_key_of_a_map() {
    let threat = BTreeMap::from([(EntityId::new(3), 9)]);
    assert_eq!(through_json(&threat), threat);
}
