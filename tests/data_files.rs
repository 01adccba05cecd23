//! Stats and bosses as a designer writes them.

use std::fmt::Debug;

use miniboss::*;
use serde::de::DeserializeOwned;

/// One setting in TOML, JSON and RON.
fn read<T: DeserializeOwned>(key: &str, value: &str) -> [Result<T, String>; 3] {
    [
        toml::from_str(&format!("{key} = {value}")).map_err(|error| error.message().to_owned()),
        serde_json::from_str(&format!(r#"{{"{key}": {value}}}"#))
            .map_err(|error| error.to_string()),
        ron::from_str(&format!("({key}: {value})")).map_err(|error| error.to_string()),
    ]
}

fn reads_as<T: DeserializeOwned + PartialEq + Debug>(key: &str, value: &str, expected: T) {
    for found in read::<T>(key, value) {
        assert_eq!(found.as_ref(), Ok(&expected));
    }
}

fn refuses<T: DeserializeOwned + Debug>(key: &str, value: &str, right_form: &str) {
    for found in read::<T>(key, value) {
        let message = found.unwrap_err();
        assert!(message.contains(&format!("`{key}`")) && message.contains(right_form), "{message}");
    }
}

#[test]
fn what_is_left_out_takes_its_default() {
    reads_as("atk", "7", Stats::new(1, 7, 0, 0));
    reads_as(
        "shield",
        r#""12.5 %""#,
        ShieldedMiniboss::default().shield(Ratio::from_basis_points(1_250)),
    );
    reads_as("count", "5", SummonerMiniboss::default().count(5));
    reads_as("multiplier", r#""200%""#, EnragedMiniboss::default().multiplier(Ratio::percent(200)));
    reads_as("turns", "1", ReflectMiniboss::default().turns(1));
    let rats =
        SummonerMiniboss::default().max_adds(0).adds(Recipe::plain("Rat", Stats::new(10, 1, 0, 5)));
    assert_eq!(toml::from_str("max_adds = 0\nadds = { name = 'Rat', atk = 1 }"), Ok(rats));
}

#[test]
fn a_bad_ratio_names_its_key_and_shows_the_right_form() {
    for value in ["30", "0.3", r#""30""#, r#""-5%""#, r#""0.125%""#, r#""99999999999%""#, "true"] {
        refuses::<ShieldedMiniboss>("shield", value, r#""30%""#);
        refuses::<EnragedMiniboss>("threshold", value, r#""30%""#);
        refuses::<EnragedMiniboss>("multiplier", value, r#""30%""#);
        refuses::<ReflectMiniboss>("ratio", value, r#""30%""#);
    }
    let bare = serde_json::from_str::<Ratio>("30").unwrap_err().to_string();
    assert!(bare.contains("expected a percentage in quotes"), "{bare}");
}

#[test]
fn a_figure_out_of_range_names_its_key_and_the_range() {
    for value in ["-1", "4294967296", "2.5", r#""3""#] {
        refuses::<Stats>("def", value, "from 0 to 4294967295");
    }
    refuses::<Stats>("max_hp", "0", "from 1 to");
    refuses::<SummonerMiniboss>("every", "0", "from 1 to");
    refuses::<SummonerMiniboss>("count", "0", "from 1 to");
    refuses::<ReflectMiniboss>("turns", "0", "from 1 to");
    assert!(
        toml::from_str::<SummonerMiniboss>("max_adds = -1")
            .unwrap_err()
            .message()
            .contains("`max_adds`")
    );
}

#[test]
fn an_unknown_key_is_named_beside_the_known_ones() {
    refuses::<Stats>("attack", "1", "`atk`");
    refuses::<ShieldedMiniboss>("sheild", r#""1%""#, "`shield`");
    refuses::<SummonerMiniboss>("cap", "1", "`max_adds`");
    refuses::<EnragedMiniboss>("treshold", r#""1%""#, "`threshold`");
    refuses::<ReflectMiniboss>("duration", "1", "`turns`");
}

#[test]
fn a_whole_entity_reads_from_a_file() {
    let text = r#"
        name = "Mirror Queen"
        stats = { max_hp = 200, atk = 16 }
        hp = 150
        statuses = { Shield = { state = 20 }, Stun = { lasts = { Turns = 1 } }, Guard = { lasts = { Rounds = 2 } } }
        controller.Reflect = { ratio = "75%" }
    "#;
    let expected: Spawn<Stock> = Spawn::new("Mirror Queen", Stats::new(200, 16, 0, 0))
        .hp(150)
        .status(Shield, 20, Lasts::Forever)
        .status(Stun, (), Lasts::Turns(1))
        .status(Guard, (), Lasts::Rounds(2))
        .controller(ReflectMiniboss::default().ratio(Ratio::percent(75)));
    assert_eq!(
        format!("{:?}", toml::from_str::<Spawn<Stock>>(text).unwrap()),
        format!("{expected:?}")
    );
    let text = r#"(
        name: "Mirror Queen",
        stats: (max_hp: 200, atk: 16),
        hp: Some(150),
        statuses: { "Shield": (state: 20), "Stun": (lasts: Turns(1)), "Guard": (lasts: Rounds(2)) },
        controller: Some({ "Reflect": (ratio: "75%") }),
    )"#;
    assert_eq!(
        format!("{:?}", ron::from_str::<Spawn<Stock>>(text).unwrap()),
        format!("{expected:?}")
    );
    assert!(
        toml::to_string(&expected.status(Guard, (), Lasts::Turns(0)))
            .unwrap_err()
            .to_string()
            .contains("`lasts`")
    );
}

#[test]
fn a_muddled_entity_says_what_is_wrong() {
    for (fields, cause) in [
        (r#""controller": "Player""#, r#"one key out of ["Player", "Shielded""#),
        (r#""controller": {}"#, "one key out of"),
        (r#""controller": {"Player": {}, "Enraged": {}}"#, "not `Player` and `Enraged`"),
        (
            r#""controller": {"Summoner": {"adds": {"recipe": "imp", "atk": 1}}}"#,
            "either `recipe`, or",
        ),
        (r#""statuses": {"Stun": {}, "Stun": {}}"#, "listed twice"),
        (r#""statuses": ["Stun"]"#, "statuses by name"),
        (r#""statuses": {"Enrage": {}}"#, "`Enrage` needs a `state`"),
        (r#""statuses": {"Shield": 20}"#, "`statuses` to be a table, such as { state = 20"),
        (r#""hp": "full""#, "`hp` to be a whole number"),
    ] {
        let error =
            serde_json::from_str::<Spawn<Stock>>(&format!(r#"{{"name": "Imp", {fields}}}"#))
                .unwrap_err()
                .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_whole_number_may_be_written_as_a_float() {
    reads_as("max_hp", "200.0", Stats::new(200, 0, 0, 0));
    reads_as("every", "2e0", SummonerMiniboss::default().every(2));
    refuses::<Stats>("max_hp", "200.5", "a whole number");
    refuses::<Stats>("max_hp", "1e10", "a whole number");
}

#[test]
fn a_value_of_the_wrong_kind_is_shown_the_right_form() {
    for (line, right_form) in [
        ("stats = 60", "{ max_hp = 60"),
        (r#"controller = "Player""#, "{ Player = {} }"),
        ("controller.Player = true", "{}"),
        (r#"controller.Shielded = "30%""#, r#"{ shield = "30%" }"#),
        ("controller.Summoner = 3", "{ every = 3"),
        (r#"controller.Summoner.adds = "imp""#, r#"{ recipe = "imp" }"#),
        ("statuses.Stun.lasts = 2", "{ Turns = 2 }"),
        (r#"statuses.Stun.lasts = "Turns""#, "{ Turns = 2 }"),
        ("statuses.Stun.state = 2", "the status `Stun` has no `state`"),
        (r#"statuses.Shield.state = "20""#, "`state` to be a whole number"),
        ("statuses.Reflect.state = 50", r#""30%""#),
        ("data = 5", "has no `data`"),
    ] {
        let error = toml::from_str::<Spawn<Stock>>(&format!("name = 'Imp'\n{line}")).unwrap_err();
        assert!(error.message().contains(right_form), "{line}: {error}");
    }
}

/// The path of every value in `value`, as a JSON pointer.
fn pointers(value: &serde_json::Value) -> Vec<String> {
    let inner = value.as_object().into_iter().flatten().flat_map(|(key, child)| {
        pointers(child).into_iter().map(move |rest| format!("/{key}{rest}"))
    });
    inner.chain([String::new()]).collect()
}

#[test]
fn no_message_names_a_rust_type() {
    use serde_json::json;

    let held = Spawn::new("Imp", Stats::default())
        .status(Shield, 1, Lasts::Turns(2))
        .status(Enrage, Ratio::ONE, Lasts::Forever)
        .status(Stun, (), Lasts::UntilNextTurn)
        .controller(Player);
    let spawns: [Spawn<Stock>; 5] =
        [held, shielded_miniboss(), summoner_miniboss(), enraged_miniboss(), reflect_miniboss()];
    let wrong = [json!(-1), json!(2.5), json!("x"), json!(true), json!([[]]), json!({ "x": 1 })];
    let rust = ["struct", "enum", "variant", "tuple", "unit", "u8", "u32", "u64", "i128", "Option"];
    let mut refused = 0;
    for spawn in spawns.map(|spawn| serde_json::to_value(spawn).unwrap()) {
        for (pointer, wrong) in
            pointers(&spawn).iter().flat_map(|at| wrong.iter().map(move |w| (at, w)))
        {
            let mut file = spawn.clone();
            *file.pointer_mut(pointer).unwrap() = wrong.clone();
            let Err(error) = serde_json::from_str::<Spawn<Stock>>(&file.to_string()) else {
                continue;
            };
            let message = error.to_string();
            assert!(!rust.iter().any(|word| message.contains(word)), "{pointer}: {message}");
            refused += 1;
        }
    }
    assert!(refused > 400, "{refused}");
}

#[test]
fn a_state_of_none_survives_toml_which_cannot_write_it() {
    struct Marked;

    impl Status for Marked {
        const NAME: &'static str = "Marked";
        type State = Option<EntityId>;
    }

    impl Passive for Marked {}

    for by in [None, Some(EntityId::new(2))] {
        let mut effects = Effects::<(), (), (), Marked>::default();
        effects.apply(Marked, by, Lasts::Turns(2));
        assert_eq!(toml::from_str(&toml::to_string(&effects).unwrap()), Ok(effects));
    }
}

#[test]
fn a_number_of_128_bits_is_read_if_it_fits_and_is_never_a_ratio() {
    use serde::de::{IntoDeserializer, value::Error};

    fn read<T: DeserializeOwned>(from: impl IntoDeserializer<'static, Error>) -> Option<T> {
        T::deserialize(from.into_deserializer()).ok()
    }
    assert_eq!([read(7u128), read(7i128)], [Some(EntityId::new(7)); 2]);
    assert_eq!([read::<EntityId>(u128::MAX), read(i128::MIN)], [None; 2]);
    assert_eq!([read::<Ratio>(30u128), read(30i128)], [None; 2]);
}

#[test]
fn a_controller_with_no_settings_refuses_a_list_of_them() {
    assert!(serde_json::from_str::<StockController>(r#"{ "Player": [] }"#).is_ok());
    let error = serde_json::from_str::<StockController>(r#"{ "Player": [1] }"#).unwrap_err();
    assert!(error.to_string().contains("an empty table"), "{error}");
}
