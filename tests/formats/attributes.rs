//! `save` gives a file that loads with the same values, or it fails and says where.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use miniboss::{limits::MAX_NESTING, *};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{SeqAccess, Visitor},
};

use crate::{
    tamper,
    versions::{duel, saved, version, wardens_data},
};

/// Saves and loads `data`, and gives the file's format.
fn round_trip<R: Savable<Data: PartialEq>>(rules: R, data: R::Data) -> u8 {
    let bytes = duel(rules, data.clone(), R::Shared::default()).save().unwrap();
    assert_eq!(wardens_data(&BattleEngine::<R>::load(&bytes).unwrap()), data);
    bytes[4]
}

saved! {
    struct Loot {
        #[serde(default, skip_serializing_if = "Option::is_none")] gold: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")] gems: Option<u32>,
    }

    #[serde(tag = "kind")]
    enum Tagged { #[default] Idle, Charging { share: Ratio, at: Option<EntityId>, stats: Stats } }

    #[serde(tag = "kind", content = "with")]
    enum Adjacent { #[default] Idle, Pair(Ratio, i8) }

    #[serde(untagged)]
    enum Untagged { #[default] Nothing, Count(u32), Share(Ratio), Words(Vec<String>) }

    struct Flat { level: u8, #[serde(flatten)] loot: Loot, #[serde(flatten)] more: BTreeMap<String, i32> }
}

#[test]
fn serdes_common_attributes_save_load_sum_and_record() {
    type All = (Loot, Tagged, Adjacent, Vec<Untagged>, Flat);
    version!(Game, All, ());
    let loot = Loot { gold: None, gems: Some(5) };
    let share = Ratio::from_basis_points(1_250);
    let all = (
        loot.clone(),
        Tagged::Charging { share, at: None, stats: Stats::new(4, 3, 2, 1) },
        Adjacent::Pair(share, -1),
        vec![
            Untagged::Share(share),
            Untagged::Count(7),
            Untagged::Nothing,
            Untagged::Words(vec![]),
        ],
        Flat { level: 2, loot, more: BTreeMap::from([("luck".into(), -2)]) },
    );
    assert_eq!(round_trip(Game, all.clone()), 3);

    let mut recorder = Recorder::new(duel(Game, all, ()));
    recorder.run(&mut ());
    let replay = Replay::<Game>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
    assert_eq!(replay.play(&mut ()).unwrap().checksum().unwrap(), recorder.checksum().unwrap());
}

#[test]
fn skipped_and_flattened_fields_count_in_a_checksum() {
    version!(Game, Flat, Loot);
    let [gold, gems] = [Loot { gold: Some(5), gems: None }, Loot { gold: None, gems: Some(5) }];
    let flat = |loot| Flat { loot, ..Flat::default() };
    let sums = [
        (Flat::default(), Loot::default()),
        (Flat::default(), gold.clone()),
        (Flat::default(), gems.clone()),
        (flat(gold), Loot::default()),
        (flat(gems), Loot::default()),
    ]
    .map(|(data, shared)| duel(Game, data, shared).checksum().unwrap());
    assert_eq!(HashSet::from(sums).len(), 5);
}

#[test]
fn a_replay_from_before_skipped_fields_were_marked_is_checked_as_it_was_written() {
    version!(Game, (), Loot);
    let mut battle = duel(Game, (), Loot { gold: Some(5), gems: None });
    let start = serde_json::to_value(&battle).unwrap();
    battle.step(&mut ());
    let unmarked = twox_hash::XxHash64::oneshot(0, &tamper::as_first_written(&battle));
    assert_ne!(battle.checksum(), Ok(unmarked));
    let plays = |checksum: u64| {
        let step = serde_json::json!({ "command": null, "checksum": checksum.to_le_bytes() });
        let replay = serde_json::json!({ "start": start, "steps": [step] });
        serde_json::from_value::<Replay<Game>>(replay).unwrap().play(&mut ()).is_ok()
    };
    assert_eq!([unmarked, unmarked ^ 1].map(plays), [true, false]);
}

#[test]
fn what_formats_with_names_often_lose_is_kept() {
    saved! {
        struct Unit;
        struct Maybe(Option<u8>);
        struct Awkward {
            nested: Vec<Option<Option<Option<u8>>>>,
            units: Vec<Option<()>>,
            wrapped: Vec<(Option<Unit>, Option<Maybe>)>,
            wide: (u128, i128, i128, u64, i64),
            floats: (f32, f64),
            text: (char, String),
            keys: BTreeMap<(EntityId, Option<Ratio>), [u8; 2]>,
            address: Option<std::net::IpAddr>,
            bytes: std::ffi::CString,
        }
    }
    version!(Game, Awkward, ());
    let awkward = Awkward {
        nested: vec![None, Some(None), Some(Some(None)), Some(Some(Some(0)))],
        units: vec![None, Some(())],
        wrapped: vec![(None, None), (Some(Unit), Some(Maybe(None)))],
        wide: (u128::MAX, i128::MIN, -1 << 64, u64::MAX, i64::MIN),
        floats: (f32::MIN_POSITIVE, f64::NEG_INFINITY),
        text: ('€', "a\0b".into()),
        keys: BTreeMap::from([((EntityId::new(3), Some(Ratio::ONE)), [0, 255])]),
        address: Some([192, 0, 2, 1].into()),
        bytes: c"\xff raw".into(),
    };
    assert_eq!(round_trip(Game, awkward), 3);
}

#[test]
fn equal_hash_maps_and_sets_give_equal_checksums_keys_and_saves_and_their_replays_play() {
    saved! {
        struct Hashed { sets: HashMap<u32, HashSet<u32>>, flat: Loose<HashMap<String, u32>>, tagged: Kind }
        struct Sorted { sets: BTreeMap<u32, BTreeSet<u32>>, flat: Loose<BTreeMap<String, u32>>, tagged: Kind }
        struct Loose<T> { before: u8, #[serde(flatten)] items: T, after: u8 }
        #[serde(tag = "kind")] enum Kind { #[default] Poor, Rich(HashMap<String, u32>) }
    }
    version!(Game, (), Hashed);
    version!(InOrder, (), Sorted);
    // Each has a hasher of its own, and so an order.
    macro_rules! filled {
        ($kind:ident, $last:expr) => {{
            let items = || (0..20).map(|at| ((at * 7).to_string(), at.min($last)));
            $kind {
                sets: (0..20).map(|key| (key * 19, (0..key).collect())).collect(),
                flat: Loose { before: 1, items: items().collect(), after: 2 },
                tagged: Kind::Rich(items().collect()),
            }
        }};
    }
    let [one, two, other] = [19, 19, 18].map(|last| duel(Game, (), filled!(Hashed, last)));
    assert_eq!((one.checksum(), one.position_key()), (two.checksum(), two.position_key()));
    assert_eq!(one.checksum(), duel(InOrder, (), filled!(Sorted, 19)).checksum());
    assert_ne!(one.checksum(), other.checksum());
    let unflattened = || Hashed { sets: filled!(Hashed, 19).sets, ..Hashed::default() };
    assert_eq!(
        duel(Game, (), unflattened()).save().unwrap(),
        duel(Game, (), unflattened()).save().unwrap()
    );

    let mut recorder = Recorder::new(one);
    recorder.run(&mut ());
    let mut replay = Replay::<Game>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
    assert_eq!(replay.play(&mut ()).unwrap().checksum(), recorder.checksum());
    replay.shared_mut().sets.get_mut(&19).unwrap().insert(5);
    assert!(replay.play(&mut ()).is_err());
}

#[test]
fn data_may_hold_a_spawn_of_its_own_rules() {
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    struct Egg(Option<Box<Spawn<Game>>>);
    version!(Game, Egg, ());
    let battle = duel(Game, Egg(Some(Box::new(Spawn::new("Chick", Stats::default())))), ());
    let text = serde_json::to_string(&battle).unwrap();
    let loaded: [BattleEngine<Game>; 2] = [
        BattleEngine::load(&battle.save().unwrap()).unwrap(),
        serde_json::from_str(&text).unwrap(),
    ];
    assert_eq!(loaded.map(|copy| copy.checksum()), [battle.checksum(), battle.checksum()]);
}

#[test]
fn a_spawn_with_no_data_may_be_flattened() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Wave {
        count: u8,
        #[serde(flatten)]
        spawn: Spawn<Stock>,
    }
    version!(Game, (), Vec<Wave>);
    let spawn = reflect_miniboss().status(Guard, (), Lasts::Turns(2));
    let battle = duel(Game, (), vec![Wave { count: 2, spawn }]);
    let loaded = BattleEngine::<Game>::load(&battle.save().unwrap()).unwrap();
    assert_eq!(format!("{:?}", loaded.shared()), format!("{:?}", battle.shared()));
}

#[test]
fn a_field_that_is_renamed_in_one_direction_is_named() {
    saved! { struct OneWay { #[serde(default, rename(serialize = "lvl"))] level: u32 } }
    version!(Game, (), OneWay);
    let battle = duel(Game, (), OneWay { level: 5 });
    for saved in [battle.save(), Recorder::new(battle).replay().unwrap().save()] {
        let said = saved.unwrap_err().to_string();
        assert!(
            said.contains(
                "`shared` cannot be read: it has `lvl`, which nothing reads, and lacks `level`"
            ),
            "{said}"
        );
    }
}

#[test]
fn a_reader_written_for_postcard_is_told_a_lists_length() {
    struct Counted;

    impl<'de> Visitor<'de> for Counted {
        type Value = Vec<u8>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<u8>, A::Error> {
            (0..items.size_hint().unwrap())
                .map(|_| items.next_element().map(Option::unwrap))
                .collect()
        }
    }

    fn counted<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        from.deserialize_seq(Counted)
    }
    saved! { struct Bag(#[serde(deserialize_with = "counted")] Vec<u8>); }
    version!(Game, Bag, ());
    assert_eq!(round_trip(Game, Bag(vec![4, 5, 6])), 3);
}

#[test]
fn a_file_that_would_not_load_is_not_written() {
    saved! { struct Bag { size: u8, #[serde(skip_serializing_if = "Vec::is_empty")] items: Vec<u8> } }
    version!(Game, (), Bag);
    assert_eq!(
        duel(Game, (), Bag::default()).save().unwrap_err().to_string(),
        "the file would not load: `shared` cannot be read: missing field `items`"
    );
}

#[test]
fn a_file_that_would_load_with_other_values_is_not_written() {
    fn five() -> u8 {
        5
    }
    saved! {
        #[serde(untagged)]
        enum Alike { #[default] Nothing, Small(u8), Large(u64) }
        struct Lossy {
            hashed: HashSet<u32>,
            #[serde(skip_deserializing)] unread: u8,
            #[serde(default = "five", skip_serializing_if = "is_one")] misjudged: u8,
            alike: Alike,
            #[serde(deserialize_with = "swapped")] pair: (u8, u8),
        }
    }
    fn swapped<'de, D: Deserializer<'de>>(from: D) -> Result<(u8, u8), D::Error> {
        Deserialize::deserialize(from).map(|(first, second)| (second, first))
    }
    fn is_one(value: &u8) -> bool {
        *value == 1
    }
    version!(Game, Lossy, ());
    let whole = Lossy { hashed: (0..50).collect(), ..Lossy::default() };
    assert_eq!(round_trip(Game, whole.clone()), 3);
    for (lossy, place) in [
        (Lossy { unread: 1, ..whole.clone() }, "`data.unread` of entity 1 (Warden)"),
        (Lossy { misjudged: 1, ..whole.clone() }, "`data.misjudged` of entity 1 (Warden)"),
        (Lossy { pair: (1, 2), ..whole.clone() }, "`data.pair.0` of entity 1 (Warden)"),
        (Lossy { alike: Alike::Large(1), ..whole }, "an `untagged` enum"),
    ] {
        assert_eq!(duel(Game, lossy, ()).save(), Err(SaveError::Altered(place.into())));
    }
}

#[test]
fn a_type_that_cannot_be_written_is_an_error_and_the_game_goes_on() {
    fn refuse<S: Serializer>(_: &u8, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("no"))
    }
    saved! { struct Handle { path: String, #[serde(serialize_with = "refuse")] file: u8 } }
    version!(Game, Vec<Handle>, ());
    // A large save is measured before it is written.
    for len in [0, 2 << 20] {
        let handle = Handle { path: "x".repeat(len), file: 0 };
        let mut recorder = Recorder::new(duel(Game, vec![handle], ()));
        assert_eq!(recorder.run(&mut ()), Some(Outcome::PartyWon));
        let errors = [recorder.save().unwrap_err(), recorder.replay().unwrap_err()];
        let places = ["`data.0.file` of entity 1 (Warden)", "the battle"];
        assert_eq!(errors, places.map(|place| SaveError::Unserialisable(place.into())));
    }
}

/// A save of a game with no shared data, with `value` put in for some.
fn with_shared(value: &[u8]) -> Vec<u8> {
    version!(Plain, (), ());
    let bytes = duel(Plain, (), ()).save().unwrap();
    let (open, end) = bytes.split_at(bytes.len() - tamper::FOOTER - 1);
    let mut bytes = [open, b"\x66shared", value, end].concat();
    tamper::mend(&mut bytes);
    bytes
}

#[test]
fn nesting_is_limited_on_writing_and_on_reading() {
    saved! { #[serde(transparent)] struct Tree(Vec<Tree>); }
    version!(Game, (), Tree);
    let tree = |depth| (1..depth).fold(Tree::default(), |inner, _| Tree(vec![inner]));
    let lists = |depth| [vec![0x81; depth - 1], vec![0x80]].concat();
    // The battle is a level too.
    let deepest = MAX_NESTING - 1;
    let format = |depth| duel(Game, (), tree(depth)).save().map(|bytes| bytes[4]);
    assert_eq!(format(deepest), Ok(3));
    let error = format(deepest + 1).unwrap_err().to_string();
    assert!(
        error.starts_with("`shared.0.0.0") && error.ends_with("…` is nested more than 512 deep"),
        "{error}"
    );
    let load = |depth| BattleEngine::<Game>::load(&with_shared(&lists(depth))).map(drop);
    assert_eq!(load(deepest), Ok(()));
    assert_eq!([deepest + 1, 1_000_000].map(load), [(); 2].map(|()| Err(LoadError::TooDeep)));
}

#[test]
fn deep_nesting_is_refused_wherever_it_is() {
    saved! {
        struct Chain(Option<Box<Chain>>);
        struct Anything { #[serde(default)] chain: Chain, #[serde(default)] buffered: Untagged }
    }
    version!(Game, (), Anything);
    let [lists, maps, somes]: [&[u8]; 3] = [b"\x9f", b"\xa1\x00", b"\xd9\x4d\x42"];
    for key in [&b"\x67ignored"[..], b"\x68buffered"] {
        for level in [lists, maps, somes] {
            let bytes = with_shared(&[b"\xbf", key, &level.repeat(100_000)].concat());
            assert_eq!(BattleEngine::<Game>::load(&bytes).map(drop), Err(LoadError::TooDeep));
        }
    }
    // A `Some` takes no bytes, so one number can be an endless chain of them.
    let endless = with_shared(b"\xbf\x65chain\x00\xff");
    assert_eq!(BattleEngine::<Game>::load(&endless).map(drop), Err(LoadError::TooDeep));
}
