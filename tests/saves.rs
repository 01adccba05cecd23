//! Saves, checksums and replays.

#[path = "games/chaos.rs"]
mod chaos;
#[path = "games/hourglass.rs"]
mod hourglass;
#[path = "games/seeded.rs"]
mod seeded;
#[path = "games/tamper.rs"]
mod tamper;

use chaos::{Chaos, Choices};
use miniboss::{limits::MAX_FILE_BYTES, *};
use proptest::prelude::any;
use seeded::check;
use serde_json::{Value, json};

type Engine = BattleEngine<Chaos>;

fn reloading_at_every_turn_changes_nothing(cases: u32, reload: fn(&Engine) -> Engine) {
    check(cases, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let mut plain = choices.battle();
        let (mut reloaded, mut same_choices) = (plain.clone(), Choices(choices.0));
        loop {
            reloaded = reload(&reloaded);
            assert_eq!(reloaded.checksum(), plain.checksum());
            if plain.outcome().is_some() {
                break;
            }
            let (mut expected, mut events) = (Vec::new(), Vec::new());
            choices.advance(&mut plain, &mut expected);
            same_choices.advance(&mut reloaded, &mut events);
            assert_eq!(events, expected);
        }
    });
}

#[test]
fn the_byte_format_changes_no_later_event() {
    reloading_at_every_turn_changes_nothing(150, |battle| {
        Engine::load(&battle.save().unwrap()).unwrap()
    });
}

#[test]
fn json_changes_no_later_event() {
    reloading_at_every_turn_changes_nothing(30, |battle| {
        serde_json::from_str(&serde_json::to_string(battle).unwrap()).unwrap()
    });
}

#[test]
fn toml_and_ron_change_no_later_event() {
    reloading_at_every_turn_changes_nothing(2, |battle| {
        toml::from_str(&toml::to_string(battle).unwrap()).unwrap()
    });
    reloading_at_every_turn_changes_nothing(2, |battle| {
        ron::from_str(&ron::to_string(battle).unwrap()).unwrap()
    });
}

fn stock_duel() -> Setup<Stock> {
    let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12))
        .status(Guard, (), Lasts::Turns(2))
        .controller(Player);
    Setup::new(Stock, [hero], [summoner_miniboss(), reflect_miniboss()])
        .seed(7)
        .spread(Ratio::percent(20))
}

/// At the hero's fourth prompt, with a chant announced.
fn stock_midway() -> BattleEngine<Stock> {
    let mut battle = stock_duel().start().unwrap();
    for _ in 0..3 {
        battle.run(&mut ());
        battle
            .submit(battle.prompt().unwrap().id(), Action::Attack(EntityId::new(2)), &mut ())
            .unwrap();
    }
    battle.run(&mut ());
    battle
}

#[test]
fn previews_and_saves_draw_nothing() {
    let play = |looks: bool| {
        let (mut battle, mut events) = (stock_duel().start().unwrap(), Vec::new());
        while battle.run(&mut events).is_none() {
            if looks {
                (0..100).for_each(|_| _ = battle.preview(EntityId::new(0), EntityId::new(1), 20));
                battle.save().unwrap();
            }
            let attack = battle.prompt().unwrap().commands().next().unwrap();
            battle.submit(battle.prompt().unwrap().id(), attack, &mut events).unwrap();
        }
        (events, battle.checksum())
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn known_checksums_never_change() {
    let start = stock_duel().start().unwrap();
    let found =
        [&start, &stock_midway(), &start.fork(Luck::High)].map(|battle| battle.checksum().unwrap());
    assert_eq!(found, [0x58d2f383eb0ef614, 0xf99a14760085066f, 0xd02b4cf2be3d7308]);
}

#[test]
fn the_checksum_is_the_hash_of_the_contents_in_postcard() {
    let battle = Setup::new(
        Stock,
        (0..40).map(|_| Spawn::new("Hero", Stats::default())),
        [Spawn::new("Rat", Stats::default())],
    );
    let battle = battle.start().unwrap();
    let contents = tamper::as_first_written(&battle);
    assert_eq!(battle.checksum(), Ok(twox_hash::XxHash64::oneshot(0, &contents)));
}

#[test]
fn the_checksum_covers_the_games_own_state() {
    let checksum = |data, shared, seed| {
        let [hero, enemy] =
            [data, 0].map(|data| Spawn::new("Someone", Stats::default()).data(data));
        Setup::new(Chaos, [hero], [enemy])
            .shared(shared)
            .seed(seed)
            .start()
            .unwrap()
            .checksum()
            .unwrap()
    };
    let distinct = std::collections::BTreeSet::from([
        checksum(0, 0, 0),
        checksum(1, 0, 0),
        checksum(0, 1, 0),
        checksum(0, 0, 1),
    ]);
    assert_eq!(distinct.len(), 4);
}

mod versions {
    use super::*;

    rules! {
        pub struct Reordered {
            type Effects = Effects<Shield, Reflect, Enrage, (chaos::Haste, Guard, Stun, Poison)>;
            enum Later { Enraged(EnragedMiniboss), Reflect(ReflectMiniboss), Summoner(SummonerMiniboss), Player(Player) }
        }
    }

    rules! {
        pub struct NoGuard {
            type Effects = Effects<(), Reflect, ()>;
            enum Same { Reflect(ReflectMiniboss), Summoner(SummonerMiniboss), Player(Player) }
        }
    }

    rules! {
        pub struct NoSummoner {
            type Effects = Effects<(), Reflect, (), Guard>;
            enum Fewer { Reflect(ReflectMiniboss), Player(Player) }
        }
    }

    #[test]
    fn a_game_may_add_and_reorder_statuses_and_controllers() {
        let sick = summoner_miniboss().status(Poison, 3, Lasts::Turns(9)).status(
            Stun,
            (),
            Lasts::Turns(1),
        );
        let mut old = Setup::new(Stock, [sick], [reflect_miniboss()]).start().unwrap();
        let mut new = BattleEngine::<Reordered>::load(&old.save().unwrap()).unwrap();
        assert_eq!(new.checksum(), old.checksum());
        assert_eq!((new.run(&mut ()), new.checksum()), (old.run(&mut ()), old.checksum()));
    }

    #[test]
    fn a_replay_plays_under_reordered_statuses_and_controllers() {
        let mut recorder = Recorder::new(stock_midway());
        while recorder.run(&mut ()).is_none() {
            recorder.submit(recorder.prompt().unwrap().id(), Action::Defend, &mut ()).unwrap();
        }
        let replay =
            Replay::<Reordered>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
        for played in [replay.play(&mut ()), replay.play_commands(&mut ())] {
            assert_eq!(played.unwrap().checksum(), recorder.checksum());
        }
    }

    #[test]
    fn format_1_names_what_is_gone_too() {
        let bytes = include_bytes!("data/format-1/stock.save");
        assert!(BattleEngine::<Reordered>::load(bytes).is_ok());
        assert_eq!(
            BattleEngine::<NoSummoner>::load(bytes).unwrap_err(),
            LoadError::UnknownController("Summoner".into())
        );
    }

    #[test]
    fn a_status_or_controller_that_is_gone_is_named() {
        let battle = stock_duel().start().unwrap();
        let (bytes, text) = (battle.save().unwrap(), serde_json::to_string(&battle).unwrap());
        assert_eq!(
            BattleEngine::<NoGuard>::load(&bytes).unwrap_err(),
            LoadError::UnknownStatus("Guard".into())
        );
        assert_eq!(
            BattleEngine::<NoSummoner>::load(&bytes).unwrap_err(),
            LoadError::UnknownController("Summoner".into())
        );
        assert!(
            serde_json::from_str::<BattleEngine<NoGuard>>(&text)
                .unwrap_err()
                .to_string()
                .contains("unknown status `Guard`")
        );
        assert!(
            serde_json::from_str::<BattleEngine<NoSummoner>>(&text)
                .unwrap_err()
                .to_string()
                .contains("controller `Summoner`")
        );
    }
}

#[test]
fn a_cut_or_altered_file_is_refused() {
    let bytes = stock_midway().save().unwrap();
    let load = |bytes: &[u8]| BattleEngine::<Stock>::load(bytes).unwrap_err();
    for at in 0..bytes.len() {
        let expected =
            if at < tamper::HEADER { tamper::HEADER + tamper::FOOTER } else { bytes.len() };
        assert_eq!(
            load(&bytes[..at]).to_string(),
            format!("the file is cut short: it has {at} bytes, and needs at least {expected}")
        );
        let mut altered = bytes.clone();
        altered[at] ^= 1;
        assert!(load(&altered) == LoadError::Damaged || at < tamper::HEADER);
    }
    let with = |at: usize, patch: &[u8]| {
        [&bytes[..at], patch, &bytes[(at + patch.len()).min(bytes.len())..]].concat()
    };
    assert_eq!(load(b"{}"), LoadError::WrongKind("save"));
    assert_eq!(Replay::<Stock>::load(&bytes).unwrap_err(), LoadError::WrongKind("replay"));
    assert_eq!(load(&with(4, &[4, 0])), LoadError::NewerFormat(4));
    assert_eq!(load(&with(6, &[255; 4])), LoadError::TooLarge);
    assert_eq!(load(&with(bytes.len(), &[0])), LoadError::Damaged);

    for (mut bytes, error) in
        [(with(bytes.len(), &[0]), LoadError::Mismatch), (with(4, &[0, 0]), LoadError::Damaged)]
    {
        tamper::mend(&mut bytes);
        assert_eq!(load(&bytes), error);
    }
}

#[test]
fn the_limit_of_64_mib_holds_on_writing_and_on_reading() {
    let battle = |name_len: usize| {
        let hero = Spawn::new("x".repeat(name_len), Stats::default());
        Setup::new(Stock, [hero], [Spawn::new("Rat", Stats::default())]).start().unwrap()
    };
    let save = |name_len| battle(name_len).save();
    // Lengths from 2 MiB up take four bytes to write.
    let overhead = save(1 << 21).unwrap().len() - (1 << 21);
    let too_large = battle(MAX_FILE_BYTES - overhead + 1);
    let counted = allocation_counter::measure(|| {
        assert_eq!(too_large.save(), Err(SaveError::TooLarge(MAX_FILE_BYTES + 1)));
    });
    assert!(counted.bytes_max <= 2 << 20, "{counted:?}");
    let mut largest = save(MAX_FILE_BYTES - overhead).unwrap();
    assert!(BattleEngine::<Stock>::load(&largest).is_ok());
    largest.push(0);
    let counted = allocation_counter::measure(|| {
        assert_eq!(BattleEngine::<Stock>::load(&largest).unwrap_err(), LoadError::TooLarge)
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_list_that_claims_to_be_huge_allocates_little() {
    let mut bytes =
        [b"MBSV\x01\0\0\0\0\0", &[0xff, 0xff, 0xff, 0xff, 0x0f][..], &[0; 500_000]].concat();
    tamper::mend(&mut bytes);
    let counted = allocation_counter::measure(|| {
        assert_eq!(BattleEngine::<Stock>::load(&bytes).unwrap_err(), LoadError::Mismatch)
    });
    assert!(counted.bytes_max <= 2 << 20, "{counted:?}");

    let huge_list = b"MBSV\x02\0\0\0\0\0\xbf\x67waiting\x9a\xff\xff\xff\xff";
    let mut bytes = [&huge_list[..], &[0; 500_000]].concat();
    tamper::mend(&mut bytes);
    let counted = allocation_counter::measure(|| {
        let error = BattleEngine::<Stock>::load(&bytes).unwrap_err().to_string();
        assert!(error.contains("at most 4096 items"), "{error}");
    });
    assert!(counted.bytes_max <= 2 << 20, "{counted:?}");
}

#[test]
fn loading_checks_every_invariant() {
    let mut battle = stock_midway();
    let chanting = serde_json::to_value(&battle).unwrap();
    battle.submit(battle.prompt().unwrap().id(), Action::Pass, &mut ()).unwrap();
    battle.run(&mut ());
    let with_adds = serde_json::to_value(&battle).unwrap();
    let unstarted = serde_json::to_value(
        stock_duel()
            .recipe("a", reflect_miniboss())
            .recipe("b", reflect_miniboss())
            .start()
            .unwrap(),
    )
    .unwrap();
    let claim = chanting["entities"][1]["claims"][0].clone();

    let refused = |save: &Value, edits: &[(&str, Value)], cause: &str| {
        assert!(serde_json::from_value::<BattleEngine<Stock>>(save.clone()).is_ok());
        let mut save = save.clone();
        edits.iter().for_each(|(path, value)| *save.pointer_mut(path).unwrap() = value.clone());
        let error = serde_json::from_value::<BattleEngine<Stock>>(save)
            .map(drop)
            .expect_err(cause)
            .to_string();
        assert!(error.contains(cause), "{edits:?}: {error}");
    };
    for (path, value, cause) in [
        ("/format", json!(2), "has format 2"),
        ("/format", json!(0), "starts at 1"),
        ("/round", json!(1_001), "within the limit"),
        ("/round", json!(0), "only in a round"),
        ("/settings/spread", json!("101%"), "`spread`"),
        ("/stage", json!("Running"), "only at a prompt"),
        ("/turn/taken", json!(0), "its turn allows"),
        ("/turn/taken", json!(2), "its turn allows"),
        ("/turn/entity", json!(9), "are up"),
        ("/waiting", json!([1, 1]), "have one"),
        ("/waiting", json!([0]), "have one"),
        ("/next_id", json!(2), "below the next id"),
        ("/entities/1/id", json!(0), "joining order"),
        ("/entities/0/body/hp", json!(201), "above `max_hp`"),
        ("/entities/0/body/hp", json!(0), "have fallen"),
        ("/entities/0/presence", json!("Fallen"), "have fallen"),
        ("/entities/0/started", json!(false), "start with the battle"),
        ("/entities/0/phase", json!(0), "count from 1"),
        ("/entities/0/side", json!("Enemies"), "`party` has no one up"),
        ("/entities/1/presence", json!("Fled"), "have claims"),
        ("/entities/1/claims", json!([claim, claim]), "at most one claim"),
        ("/entities/1/claims/0/intent/target", json!(2), "target is there"),
        ("/entities/1/claims/0/intent/times", json!(1_025), "blows"),
        ("/entities/1/body/controller/Summoner/adds/recipe", json!("imp"), "not registered"),
        ("/entities/0/body/statuses", json!({"Shield": {"state": 0}}), "not spent"),
        ("/entities/0/body/statuses", json!({"Stun": {"lasts": {"Turns": 0}}}), "at least 1 turn"),
    ] {
        refused(&chanting, &[(path, value)], cause);
    }
    for (path, value, cause) in [
        ("/entities/3/summoner", json!(3), "after its summoner"),
        ("/entities/4/summoner", json!(null), "after its summoner"),
        ("/entities/3/side", json!("Party"), "summoner's side"),
        ("/entities/3/presence", json!("Fled"), "is forgotten"),
    ] {
        refused(&with_adds, &[(path, value)], cause);
    }
    for (path, value, cause) in [
        ("/round", json!(1), "in round 0"),
        ("/turns", json!(1), "in round 0"),
        ("/actions", json!(1), "in round 0"),
        ("/recipes/0/0", json!("b"), "order of their keys"),
        ("/entities/0/presence", json!("Fled"), "have statuses"),
        ("/entities/2/summoner", json!(1), "before the start"),
        ("/entities/1/claims", json!([claim]), "have claims"),
    ] {
        refused(&unstarted, &[(path, value)], cause);
    }
    refused(&unstarted, &[("/next_id", json!(9)), ("/entities/2/id", json!(5))], "is missing");
    refused(
        &unstarted,
        &[("/entities/2/presence", json!("Fled")), ("/entities/2/started", json!(true))],
        "start with the battle",
    );
    refused(
        &chanting,
        &[
            ("/entities/1/claims/0/intent/target", json!(0)),
            ("/entities/1/claims/0/friendly", json!(true)),
        ],
        "is there",
    );
}

#[test]
fn a_battle_that_has_used_every_id_takes_no_more_adds() {
    let mut save = serde_json::to_value(stock_midway()).unwrap();
    save["next_id"] = json!(u32::MAX - 1);
    let mut battle: BattleEngine<Stock> = serde_json::from_value(save).unwrap();
    let mut events = Vec::new();
    battle.submit(battle.prompt().unwrap().id(), Action::Pass, &mut events).unwrap();
    battle.run(&mut events);
    let last_add = events.windows(2).find_map(|pair| match *pair {
        [
            Event::Joined { entity, summoner: Some(summoner), .. },
            Event::LimitReached { limit: Limit::Entities, .. },
        ] => Some([summoner, entity].map(|id| battle.entity(id).unwrap().name())),
        _ => None,
    });
    assert_eq!(last_add, Some(["Caller of Bones", "Skeleton"]));
}

fn record(choices: &mut Choices, events: &mut Vec<Event<Chaos>>) -> Recorder<Chaos> {
    let mut battle = choices.battle();
    (0..choices.below(3)).for_each(|_| _ = battle.step(&mut ()));
    let mut recorder = Recorder::new(battle);
    while recorder.run(events).is_none() {
        recorder.submit(recorder.prompt().unwrap().id(), choices.command(), events).ok();
    }
    recorder
}

/// Alters the `files` of random battles and replays in one or two places, and plays what loads.
fn fuzz(tries: u32, huge: &[u8], files: fn(&Engine, &Replay<Chaos>) -> [Vec<u8>; 2]) {
    let loaded = std::cell::Cell::new(0);
    check(40, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let mut battle = choices.battle();
        (0..choices.below(30)).for_each(|_| _ = choices.advance(&mut battle, &mut ()));
        let [save, replay] =
            files(&battle, &record(&mut choices, &mut Vec::new()).replay().unwrap());
        for (file, tries) in [(save, tries), (replay, tries / 10)] {
            for _ in 0..tries {
                let bytes = tamper::altered(&file, huge, &mut choices);
                loaded.set(loaded.get() + u32::from(tamper::load_and_play(&bytes)));
            }
        }
    });
    assert!(loaded.get() > 200, "only {} altered files got as far as playing", loaded.get());
}

/// Most of format 3's bytes are names, so it takes more tries to alter as many values.
#[test]
fn whatever_gets_past_the_integrity_check_is_refused_or_plays_on() {
    fuzz(240, &[0x1a, 255, 255, 255, 255], |battle, replay| {
        [battle.save().unwrap(), replay.save().unwrap()]
    });
}

#[test]
fn whatever_gets_past_it_in_format_1_is_refused_or_plays_on() {
    fuzz(60, &[255, 255, 255, 255, 15], |battle, replay| {
        [tamper::format_1(b"MBSV", battle), tamper::format_1(b"MBRP", replay)]
    });
}

#[test]
fn a_replay_gives_the_same_events() {
    check(30, any::<u64>(), |seed| {
        let mut events = Vec::new();
        let recorder = record(&mut Choices(seed), &mut events);
        let replay = recorder.replay().unwrap();
        let copies: [Replay<Chaos>; 2] = [
            Replay::load(&replay.save().unwrap()).unwrap(),
            serde_json::from_str(&serde_json::to_string(&replay).unwrap()).unwrap(),
        ];
        for copy in copies {
            let mut replayed = Vec::new();
            assert_eq!(copy.play(&mut replayed).unwrap().checksum(), recorder.checksum());
            assert_eq!(replayed, events);
        }
    });
}

#[test]
fn a_replay_that_goes_another_way_names_the_first_turn_that_differs() {
    let mut recorder = Recorder::new(stock_duel().start().unwrap());
    for _ in 0..3 {
        recorder.run(&mut ());
        recorder.step(&mut ());
        recorder
            .submit(recorder.prompt().unwrap().id(), Action::Attack(EntityId::new(1)), &mut ())
            .unwrap();
    }
    for command in [json!("Pass"), json!({"Attack": 0}), json!(null)] {
        let mut replay = serde_json::to_value(recorder.replay().unwrap()).unwrap();
        // The start, then a prompt, its command and two more turns to a round.
        replay["steps"][6]["command"] = command;
        let error =
            serde_json::from_value::<Replay<Stock>>(replay).unwrap().play(&mut ()).unwrap_err();
        assert_eq!(error.to_string(), "the replay goes another way at turn 4, in round 2");
    }
}

/// These files were written by released versions, and are never rewritten. Each format's hold the
/// same battles.
mod stored {
    use super::{hourglass::Hourglass, *};

    fn files(name: &str) -> [Vec<u8>; 2] {
        [1, 2].map(|format: u8| {
            let bytes = std::fs::read(format!("tests/data/format-{format}/{name}")).unwrap();
            assert_eq!(bytes[4], format);
            bytes
        })
    }

    fn finish<R: Savable>(mut battle: BattleEngine<R>) -> (Option<Outcome>, u32, u64) {
        while battle.run(&mut ()).is_none() {
            let default = battle.prompt().unwrap().commands().next().unwrap();
            battle.submit(battle.prompt().unwrap().id(), default, &mut ()).unwrap();
        }
        (battle.outcome(), battle.round(), battle.checksum().unwrap())
    }

    #[test]
    fn stock_saves_play_to_their_known_end() {
        let [one, two] = files("stock.save").map(|bytes| BattleEngine::load(&bytes).unwrap());
        let text: BattleEngine<Stock> =
            serde_json::from_str(include_str!("data/format-1/stock.json")).unwrap();
        assert_eq!(
            [one, two, text].map(finish),
            [(Some(Outcome::EnemiesWon), 13, 0x1549874678c5feff); 3]
        );
    }

    #[test]
    fn a_games_save_plays_to_its_known_end() {
        assert_eq!(
            files("game.save").map(|bytes| finish(Engine::load(&bytes).unwrap())),
            [(Some(Outcome::PartyWon), 5, 0x011a4384dc2f0f4d); 2]
        );
    }

    #[test]
    fn a_replay_plays_to_its_known_end() {
        let replays = files("game.replay").map(|bytes| Replay::<Chaos>::load(&bytes).unwrap());
        assert_eq!(
            replays.map(|replay| finish(replay.play(&mut ()).unwrap())),
            [(Some(Outcome::Fled), 12, 0x6b9b9f94a9be3447); 2]
        );
    }

    #[test]
    fn a_timeline_goes_on_as_it_was_stored() {
        let saved =
            BattleEngine::<Hourglass>::load(include_bytes!("data/format-2/timeline.save")).unwrap();
        assert_eq!(saved.checksum(), Ok(0xb9a7_4018_348c_c44d));
        let replay =
            Replay::<Hourglass>::load(include_bytes!("data/format-2/timeline.replay")).unwrap();
        let saved_again = BattleEngine::load(&saved.save().unwrap()).unwrap();
        let replayed_again = Replay::load(&replay.save().unwrap()).unwrap();
        let [played, played_again] =
            [replay, replayed_again].map(|replay| replay.play(&mut ()).unwrap());
        assert_eq!(
            [saved, saved_again, played, played_again].map(finish),
            [(Some(Outcome::PartyWon), 12, 0x7d72_4d7d_7f25_c87f); 4]
        );
    }

    #[test]
    fn the_same_battle_from_formats_1_and_2_saves_as_the_same_file_of_format_3() {
        let saved = [
            files("stock.save").map(|bytes| BattleEngine::<Stock>::load(&bytes).unwrap().save()),
            files("game.save").map(|bytes| Engine::load(&bytes).unwrap().save()),
            files("game.replay").map(|bytes| Replay::<Chaos>::load(&bytes).unwrap().save()),
        ];
        for [one, two] in saved.map(|pair| pair.map(Result::unwrap)) {
            assert_eq!((one[4], &one), (3, &two));
        }
    }
}

#[test]
fn a_file_that_claims_to_be_only_its_header_is_cut_short() {
    let error = BattleEngine::<Stock>::load(b"MBSV\x02\0\x0a\0\0\0").unwrap_err();
    assert!(matches!(error, LoadError::Truncated { expected: 18, found: 10, .. }), "{error}");
}
