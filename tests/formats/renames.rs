//! A load never drops a value and invents another, and a game can declare what it has renamed or removed.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use miniboss::*;
use serde::{Deserialize, Serialize};

use crate::versions::{message, opened, patched, refused, saved};

saved! {
    struct Kit { level: u8, weapon: Option<String> }
    struct Renamed { level: u8, main_hand: Option<String> }
    struct Aliased { level: u8, #[serde(alias = "weapon")] main_hand: Option<String> }
    struct Unarmed { level: u8 }
    struct Lucky { level: u8, weapon: Option<String>, #[serde(default)] luck: u8 }

    struct Sparse { level: u8, #[serde(default, skip_serializing_if = "Option::is_none")] pet: Option<u8> }
    struct PetOnly { #[serde(default, skip_serializing_if = "Option::is_none")] pet: Option<u8> }
    struct Ranked { #[serde(alias = "level", alias = "grade")] rank: u8 }

    struct Rated { #[serde(alias = "level")] rating: f32 }

    #[serde(tag = "kind")] enum Tagged<T> { #[default] Idle, Holds(T) }
    #[serde(untagged)] enum Untagged<T> { #[default] Nothing, Holds(T) }
    struct Flat<T> { slot: u8, #[serde(flatten)] inner: T }
    struct Field<T> { value: T }
}

fn kit() -> Kit {
    Kit { level: 3, weapon: axe() }
}

fn axe() -> Option<String> {
    Some("Axe".into())
}

fn flat<T>(inner: T) -> Flat<T> {
    Flat { slot: 1, inner }
}

#[test]
fn a_field_that_is_renamed_with_no_alias_is_an_error_that_names_both() {
    assert_eq!(
        message(patched!(Some(kit()), Option<Kit> => Option<Renamed>)),
        "`data` of entity 1 (Warden) cannot be read: it has `weapon`, which nothing reads, and lacks \
         `main_hand`: declare a rename with #[serde(alias = \"weapon\")], or a removal by listing \
         \"weapon\" in `RETIRED` in `rules!`"
    );
}

#[test]
fn so_it_is_in_a_variant_beside_aliases_and_in_serdes_buffers() {
    saved! {
        enum Class { #[default] Monk, Knight { weapon: Option<String> } }
        enum LaterClass { #[default] Monk, Knight { main_hand: Option<String> } }
        struct Both { #[serde(alias = "level")] rank: u8, main_hand: Option<String> }
        struct Hidden { level: u8, #[serde(default, skip_serializing_if = "Option::is_none")] main_hand: Option<String> }
        struct Tamer { pet: Option<String> }
    }
    refused! {
        variant: Class::Knight { weapon: axe() }, Class => LaterClass, "`weapon`, which nothing reads, and lacks `main_hand`";
        beside_an_alias: kit(), Kit => Both, "`main_hand`";
        skipped: kit(), Kit => Hidden, "lacks `main_hand`";
        skipped_elsewhere: (Field { value: axe() }, Sparse::default()), (Field<Option<String>>, Sparse) => (Tamer, Sparse), "lacks `pet`";
        tagged: Tagged::Holds(kit()), Tagged<Kit> => Tagged<Renamed>, "`weapon`, which nothing reads, and lacks `main_hand`";
        untagged: Untagged::Holds(kit()), Untagged<Kit> => Untagged<Hidden>, "lacks `main_hand`";
        flattened: flat(kit()), Flat<Kit> => Flat<Renamed>, "lacks `main_hand`";
        in_a_map: flat([("a".into(), kit())].into()), Flat<BTreeMap<String, Kit>> => Flat<BTreeMap<String, Renamed>>, "lacks `main_hand`";
    }
}

#[test]
fn serdes_buffers_misread_nothing_else() {
    saved! {
        struct Gold(u32);
        struct Gems(u32);
        struct Badge;
        #[serde(untagged)] enum Spell<T> { Burn { power: u8, turns: T }, Hit { power: u8 }, #[default] Fizzle }
    }
    type In<T> = Flat<Field<T>>;
    let within = |value| flat(Field { value });
    refused! {
        list: within(vec![3]), In<Vec<u8>> => In<Unarmed>, "it is a list";
        set: within(vec![3, 3]), In<Vec<u8>> => In<BTreeSet<u8>>, "would drop an item";
        rounded: flat(Field { value: (1 << 24) + 1 }), In<u32> => In<f32>, "rounded";
        badge: flat(Field { value: Badge }), In<Badge> => In<Option<Badge>>, "a unit";
        tuple: flat(Field { value: (Gold(7), Gems(1)) }), In<(Gold, Gems)> => In<(Gems, Gold)>, "reordered";
        emptied: flat(Some(Field { value: 700 })), Flat<Option<Field<u32>>> => Flat<Option<Field<u8>>>, "no longer fits";
        fallen_through: Spell::Burn { power: 1, turns: 300 }, Spell<u32> => Spell<u8>, "no longer fits";
    }
}

#[test]
fn only_adding_only_removing_or_an_alias_opens() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Mark {
        Scar { depth: u8 },
        Tattoo { colour: u8 },
    }
    let marks = || (0..20).flat_map(|at| [Mark::Scar { depth: at }, Mark::Tattoo { colour: at }]);
    let (unarmed, aliased) = (Unarmed { level: 3 }, Aliased { level: 3, main_hand: axe() });
    let lucky = Lucky { level: 3, weapon: axe(), luck: 0 };
    opened! {
        removed_beside_an_alias: kit(), Kit => Ranked, Ranked { rank: 3 };
        removed_beside_a_skipped: Sparse { level: 3, pet: None }, Sparse => PetOnly, PetOnly { pet: None };
        tagged_removed: Tagged::Holds(kit()), Tagged<Kit> => Tagged<Unarmed>, Tagged::Holds(unarmed.clone());
        tagged_skipped: Tagged::Holds(Sparse::default()), Tagged<Sparse> => Tagged<PetOnly>, Tagged::Holds(PetOnly::default());
        flat_added: flat(kit()), Flat<Kit> => Flat<Lucky>, flat(lucky.clone());
        flat_aliased: flat(kit()), Flat<Kit> => Flat<Aliased>, flat(aliased.clone());
        flat_removed_and_aliased: flat(kit()), Flat<Kit> => Flat<Ranked>, flat(Ranked { rank: 3 });
        aliased_and_widened: Tagged::Holds(kit()), Tagged<Kit> => Tagged<Rated>, Tagged::Holds(Rated { rating: 3.0 });
        beside_untagged: Untagged::Holds(3), Untagged<u8> => Untagged<u8>, Untagged::Holds(3);
        hashed: marks().collect(), HashSet<Mark> => HashSet<Mark>, marks().collect();
    }
}

#[test]
fn a_field_that_is_declared_retired_may_go_as_another_comes() {
    saved! { #[serde(deny_unknown_fields)] struct Strict { level: u8 } }
    let renamed = Renamed { level: 3, main_hand: None };
    opened! {
        plain: kit(), Kit => Renamed, renamed.clone();
        strict: kit(), Kit => Strict, Strict { level: 3 };
        flattened: flat(kit()), Flat<Kit> => Flat<Renamed>, flat(renamed.clone());
        untagged: Untagged::Holds(kit()), Untagged<Kit> => Untagged<Unarmed>, Untagged::Holds(Unarmed { level: 3 });
        still_in_use_elsewhere: kit(), Kit => Kit, kit();
        [const RETIRED: &[&str] = &["weapon"];]
    }
}

#[test]
fn a_file_of_format_2_opens_as_it_did() {
    saved! {
        struct Two { first: u16, second: u16 }
        struct Later { uncounted: Two, #[serde(default)] new: u8, pair: (Option<u8>, String) }
    }
    rules! {
        struct Patched {
            type Effects = Effects<(), Reflect, ()>;
            enum Staff { Player(Player), Keeper((Player, ReflectMiniboss)) }
            type Shared = Later;
        }
    }
    let battle = BattleEngine::<Patched>::load(include_bytes!("../data/format-2/values.save"));
    let expected =
        Later { uncounted: Two { first: 7, second: 300 }, new: 0, pair: (None, "12.5%".into()) };
    assert_eq!(battle.unwrap().shared(), &expected);
}

/// `Poison` under another name.
struct Venom;

impl Status for Venom {
    const NAME: &'static str = "Venom";
    type State = u32;
    const POLARITY: Polarity = Polarity::Debuff;

    fn turn_start(state: &mut u32) -> Option<Tick> {
        Poison::turn_start(state)
    }
}

impl Passive for Venom {}

rules! {
    struct Patched {
        type Effects = Effects<(), Reflect, (), Venom>;
        enum Mind { Player(Player), Caller(SummonerMiniboss), Mirror(ReflectMiniboss) }
        const RENAMED: &[(&str, &str)] = &[
            ("Toxin", "Venom"),
            ("Poison", "Toxin"),
            ("Summoner", "Caller"),
            // The status of this name stays.
            ("Reflect", "Mirror"),
        ];
        const RETIRED: &[&str] = &["Guard"];
    }
}

fn stock(hero: impl FnOnce(Spawn<Stock>) -> Spawn<Stock>) -> BattleEngine<Stock> {
    let hero =
        hero(Spawn::new("Hero", Stats::new(200, 20, 2, 12)).status(Poison, 4, Lasts::Turns(9)));
    Setup::new(Stock, [hero], [reflect_miniboss()]).start().unwrap()
}

#[test]
fn an_old_save_opens_with_the_new_names_and_without_what_is_retired() {
    let old = stock(|hero| {
        hero.status(Guard, (), Lasts::Forever).status(Reflect, Ratio::ONE, Lasts::Forever)
    });
    let from_json = serde_json::from_str(&serde_json::to_string(&old).unwrap()).unwrap();
    for battle in [BattleEngine::<Patched>::load(&old.save().unwrap()).unwrap(), from_json] {
        let [hero, boss] = [0, 1].map(|id| battle.entity(EntityId::new(id)).unwrap());
        assert_eq!((hero.status(Venom), hero.status(Reflect)), (Some(4), Some(Ratio::ONE)));
        assert_eq!(hero.statuses().count(), 2);
        assert!(matches!(boss.controller(), Some(Mind::Mirror(_))));
    }

    let ended = r#"{"StatusEnded": {"entity": 0, "name": "Poison"}}"#;
    let event: Event<Patched> = serde_json::from_str(ended).unwrap();
    assert!(matches!(event, Event::StatusEnded { name: "Venom", .. }));
    assert!(serde_json::from_str::<Event<Patched>>(&ended.replace("Poison", "Guard")).is_err());
}

#[test]
fn declared_names_hold_for_formats_1_and_2() {
    let files: [&[u8]; 2] = [
        include_bytes!("../data/format-1/stock.save"),
        include_bytes!("../data/format-2/stock.save"),
    ];
    for bytes in files {
        let battle = BattleEngine::<Patched>::load(bytes).unwrap();
        assert!(matches!(
            battle.entity(EntityId::new(1)).unwrap().controller(),
            Some(Mind::Caller(_))
        ));
    }
}

#[test]
fn a_replay_plays_under_the_new_names() {
    let mut recorder = Recorder::new(stock(|hero| hero));
    recorder.run(&mut ());
    let replay = Replay::<Patched>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
    let battle = replay.play(&mut ()).unwrap();
    assert_eq!((battle.outcome(), battle.turns()), (recorder.outcome(), recorder.turns()));
}

#[test]
fn a_schedule_may_be_renamed() {
    rules! {
        struct Timed {
            type Effects = Effects<(), (), ()>;
            type Schedule = schedule::Timeline;
            const RENAMED: &[(&str, &str)] = &[("Clock", "Timeline")];
        }
    }
    let battle = crate::versions::duel(Timed, (), ());
    let text = serde_json::to_string(&battle).unwrap();
    let load = |name| serde_json::from_str::<BattleEngine<Timed>>(&text.replace("Timeline", name));
    assert_eq!(load("Clock").unwrap().checksum(), battle.checksum());
    assert!(load("Dial").unwrap_err().to_string().contains("the schedule `Dial`"));
}
