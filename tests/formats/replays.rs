//! Replays in a patched game, in a large battle, and with tables that are not saved.

use std::sync::Arc;

use miniboss::*;
use proptest::prelude::any;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{chaos::Choices, seeded::check};

/// A version of a game whose Warden strikes with the power in its shared data's table.
macro_rules! warden {
    ($module:ident: $($field:ident)?) => {
        mod $module {
            use super::*;

            #[derive(Clone, Debug, Default, Serialize, Deserialize)]
            pub struct World {
                #[serde(skip)]
                pub powers: Arc<[u32]>,
                pub blows: u32,
                $(#[serde(default)] pub $field: u32,)?
            }

            #[derive(Clone, Debug, Serialize, Deserialize)]
            pub struct Warden;

            impl Controller<Game> for Warden {
                fn act(&mut self, ctx: &mut Ctx<Game>) -> Choice<Game> {
                    ctx.shared_mut().blows += 1;
                    let power = ctx.shared().powers.first().copied().unwrap_or(1);
                    ctx.strike(EntityId::new(0), power);
                    Choice::Done
                }
            }

            rules! {
                pub struct Game {
                    type Effects = Effects<(), (), ()>;
                    enum Mind { Player(Player), Warden(Warden) }
                    type Shared = World;
                }
            }
        }
    };
}

warden!(first:);
warden!(second: weather);

fn duel() -> BattleEngine<first::Game> {
    let hero = Spawn::new("Hero", Stats::new(30, 5, 0, 1)).controller(Player);
    let warden = Spawn::new("Warden", Stats::new(20, 0, 0, 2)).controller(first::Warden);
    let world = first::World { powers: [6].into(), blows: 0 };
    Setup::new(first::Game, [hero], [warden]).shared(world).start().unwrap()
}

/// The hero wins in four rounds, with 30 - 4 × 6 HP left.
fn recorded() -> Recorder<first::Game> {
    let mut recorder = Recorder::new(duel());
    while recorder.run(&mut ()).is_none() {
        recorder
            .submit(recorder.prompt().unwrap().id(), Action::Attack(EntityId::new(1)), &mut ())
            .unwrap();
    }
    recorder
}

fn ending<R: Rules>(battle: BattleEngine<R>) -> (Option<Outcome>, u32) {
    (battle.outcome(), battle.entity(EntityId::new(0)).unwrap().hp())
}

fn turn<R: Rules>(played: Result<BattleEngine<R>, ReplayError>) -> u64 {
    match played {
        Err(ReplayError::Diverged { turn, .. }) => turn,
        other => panic!("{:?}", other.map(ending)),
    }
}

#[test]
fn a_game_attaches_its_tables_after_a_load_and_before_a_replay() {
    let bytes = recorded().replay().unwrap().save().unwrap();
    let mut replay = Replay::<first::Game>::load(&bytes).unwrap();
    assert_eq!(turn(replay.play(&mut ())), 1);
    replay.shared_mut().powers = [6].into();
    assert_eq!(replay.play(&mut ()).map(ending), Ok((Some(Outcome::PartyWon), 6)));

    let hero = Spawn::new("Hero", Stats::new(30, 5, 0, 1));
    let warden = Spawn::new("Warden", Stats::new(20, 0, 0, 2)).controller(first::Warden);
    let bytes = Setup::new(first::Game, [hero], [warden]).start().unwrap().save().unwrap();
    let mut loaded = BattleEngine::<first::Game>::load(&bytes).unwrap();
    loaded.shared_mut().powers = [7].into();
    loaded.run(&mut ());
    assert_eq!(ending(loaded), (Some(Outcome::PartyWon), 2));
}

#[test]
fn after_a_new_field_a_replay_plays_and_resumes_and_still_notices_other_results() {
    let mut recorder = Recorder::new(duel());
    recorder.run(&mut ());
    let load = |bytes: Vec<u8>, power| {
        let mut replay = Replay::<second::Game>::load(&bytes).unwrap();
        replay.shared_mut().powers = [power].into();
        replay
    };
    let old = recorder.replay().unwrap().save().unwrap();
    assert_eq!(turn(load(old.clone(), 7).play(&mut ())), 1);

    let mut resumed = Recorder::resume(load(old, 6)).unwrap();
    while resumed.run(&mut ()).is_none() {
        resumed.submit(EntityId::new(0), Action::Attack(EntityId::new(1)), &mut ()).unwrap();
    }
    let mut whole = load(resumed.replay().unwrap().save().unwrap(), 6);
    assert_eq!(whole.play(&mut ()).map(ending), Ok((Some(Outcome::PartyWon), 6)));
    whole.shared_mut().weather = 1;
    assert_eq!(turn(whole.play(&mut ())), 0, "the new field is checked from here on");
}

/// A version of a game whose Smith adds an item to its bag in round 2, which changes nothing else.
macro_rules! smith {
    ($module:ident: $shared:ty, $(#[$tag:meta])? { $($variants:tt)* } => $forged:expr $(, $renamed:expr)?) => {
        mod $module {
            use super::*;

            #[derive(Clone, Debug, Serialize, Deserialize)]
            $(#[$tag])?
            pub enum Item { $($variants)* }

            #[derive(Clone, Debug, Serialize, Deserialize)]
            pub struct Smith;

            impl Controller<Game> for Smith {
                fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
                    if ctx.round() == 2 {
                        ctx.data_mut(ctx.id()).unwrap().push($forged);
                    }
                }
            }

            rules! {
                pub struct Game {
                    type Effects = Effects<(), (), ()>;
                    enum Mind { Smith(Smith) }
                    type Data = Vec<Item>;
                    type Shared = $shared;
                    $(const RENAMED: &[(&str, &str)] = &[$renamed];)?
                }
            }
        }
    };
}

smith! { forge: (), { Nail, Axe { edge: u8 } } => Item::Axe { edge: 3 } }
smith! { reordered: u8, { Saw, Axe { edge: i64 }, Nail } => Item::Axe { edge: 3 } }
smith! { heavier: (), { Nail, Axe { edge: u8, weight: u8 } } => Item::Axe { edge: 3, weight: 9 } }
smith! { renamed: (), { Nail, Hatchet { edge: u8 } } => Item::Hatchet { edge: 3 } }
smith! { sharper: u8, { Nail, Axe { edge: u8 } } => Item::Axe { edge: 4 } }
smith! { nailer: (), { Nail, Axe { edge: u8 } } => Item::Nail }
smith! { tagged: (), #[serde(tag = "is")] { Axe { edge: u8 } } => Item::Axe { edge: 3 } }
smith! { sawyer: (), #[serde(tag = "is")] { Saw { teeth: u8 } } => Item::Saw { teeth: 3 } }
smith! { declared: (), #[serde(tag = "is")] { Saw { edge: u8 } } => Item::Saw { edge: 3 }, ("Axe", "Saw") }

fn forged<R: Savable>(rules: R, smith: impl Into<R::Controller>) -> Vec<u8> {
    let [first, second] = [2, 1].map(|spd| Spawn::new("Someone", Stats::new(9, 1, 0, spd)));
    let mut recorder =
        Recorder::new(Setup::new(rules, [first.controller(smith)], [second]).start().unwrap());
    recorder.run(&mut ());
    recorder.replay().unwrap().save().unwrap()
}

/// The error is the turn at which it stops.
fn played<R: Savable>(bytes: &[u8]) -> Result<(), u64> {
    let played = Replay::<R>::load(bytes).unwrap().play(&mut ());
    if played.is_ok() { Ok(()) } else { Err(turn(played)) }
}

#[test]
fn another_variant_of_an_enum_with_a_tag_is_no_patch_unless_it_is_declared() {
    let bytes = forged(tagged::Game, tagged::Smith);
    assert_eq!(
        [played::<sawyer::Game>(&bytes), played::<declared::Game>(&bytes)],
        [Err(3), Ok(())]
    );
}

#[test]
fn data_is_checked_unless_its_own_shape_has_changed_even_in_a_value_that_comes_later() {
    let bytes = forged(forge::Game, forge::Smith);
    let same = [played::<reordered::Game>, played::<heavier::Game>, played::<renamed::Game>];
    assert_eq!(same.map(|play| play(&bytes)), [Ok(()); 3]);
    // The first has new shared data too, which excuses nothing in an entity's.
    assert_eq!(
        [played::<sharper::Game>, played::<nailer::Game>].map(|play| play(&bytes)),
        [Err(3); 2]
    );
}

#[test]
fn a_check_covers_each_thing_that_the_library_owns() {
    let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12)).status(Shield, 50, Lasts::Turns(9));
    let setup = Setup::new(Stock, [hero], [summoner_miniboss(), reflect_miniboss()]);
    let mut battle = setup.spread(Ratio::percent(20)).start().unwrap();
    while battle.round() < 4 {
        battle.step(&mut ());
    }
    let mut recorder = Recorder::new(battle);
    recorder.step(&mut ());
    let recorded = serde_json::to_value(recorder.replay().unwrap()).unwrap();
    let plays = |path: &str, value| {
        let mut replay = recorded.clone();
        *replay["start"].pointer_mut(path).unwrap() = value;
        serde_json::from_value::<Replay<Stock>>(replay).unwrap().play(&mut ()).is_ok()
    };
    assert!(plays("/entities/0/body/name", json!("Heroine")));
    for (path, value) in [
        ("/entities/2/body/hp", json!(1)),
        ("/entities/1/body/stats/def", json!(1)),
        ("/entities/0/body/statuses/Shield/state", json!(999)),
        ("/entities/0/body/statuses/Shield/lasts", json!("Forever")),
        ("/entities/1/claims/0/intent/times", json!(2)),
        ("/entities/1/claims/0/intent/telegraph", json!("Fury")),
        ("/entities/1/body/controller/Summoner/count", json!(5)),
        ("/waiting", json!([2])),
        ("/dice", json!({ "Seeded": [1, 2] })),
    ] {
        assert!(!plays(path, value), "{path}");
    }
}

#[test]
fn a_command_goes_to_its_own_entity_after_a_patch_has_changed_the_order() {
    let [knight, mage] =
        [5, 4].map(|spd| Spawn::new("Hero", Stats::new(30, 1, 0, spd)).controller(Player));
    let setup = Setup::new(Stock, [knight, mage], [Spawn::new("Rat", Stats::new(30, 1, 0, 1))]);
    let mut recorder = Recorder::new(setup.start().unwrap());
    for (entity, action) in [(0, Action::Defend), (1, Action::Flee)] {
        recorder.run(&mut ());
        recorder.submit(EntityId::new(entity), action, &mut ()).unwrap();
    }
    let mut replay = serde_json::to_value(recorder.replay().unwrap()).unwrap();
    replay["start"]["entities"][1]["body"]["stats"]["spd"] = 6.into();
    let replay: Replay<Stock> = serde_json::from_value(replay).unwrap();
    assert_eq!(turn(replay.play_commands(&mut ())), 1);
}

#[test]
fn a_patched_game_plays_an_old_replay_by_its_commands() {
    let bytes = recorded().replay().unwrap().save().unwrap();
    let mut replay = Replay::<second::Game>::load(&bytes).unwrap();
    replay.shared_mut().powers = [6].into();
    assert_eq!(replay.play_commands(&mut ()).map(ending), Ok((Some(Outcome::PartyWon), 6)));

    replay.shared_mut().powers = [7].into();
    assert_eq!(replay.play_commands(&mut ()).map(ending), Ok((Some(Outcome::PartyWon), 2)));
    // Now the hero falls with commands left.
    replay.shared_mut().powers = [10].into();
    assert_eq!(turn(replay.play_commands(&mut ())), 5);
}

#[test]
fn under_the_same_rules_commands_alone_give_the_same_battle() {
    check(60, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let (mut recorder, mut events) = (Recorder::new(choices.battle()), Vec::new());
        for _ in 0..choices.below(80) {
            if recorder.step(&mut events) == Progress::Prompt && choices.below(3) > 0 {
                recorder
                    .submit(recorder.prompt().unwrap().id(), choices.command(), &mut events)
                    .ok();
            }
        }
        let mut replayed = Vec::new();
        let battle = recorder.replay().unwrap().play_commands(&mut replayed).unwrap();
        assert_eq!((replayed, battle.checksum()), (events, recorder.checksum()));
    });
}

/// After so many steps of `entities` who cannot fell one another.
fn crowd(entities: usize, steps: usize, looks: bool) -> serde_json::Value {
    let soldier = |_| Spawn::new("Soldier", Stats::new(100_000, 1, 0, 1));
    let setup = Setup::new(Stock, (0..1).map(soldier), (1..entities).map(soldier));
    let mut recorder = Recorder::new(setup.start().unwrap());
    for _ in 0..steps {
        recorder.step(&mut ());
        if looks {
            recorder.replay().unwrap();
        }
    }
    let replay = recorder.replay().unwrap();
    let loaded = Replay::<Stock>::load(&replay.save().unwrap()).unwrap();
    assert_eq!(loaded.play(&mut ()).unwrap().checksum(), recorder.checksum());
    serde_json::to_value(loaded).unwrap()
}

/// The steps that have a check, counted from 1.
fn checked(replay: &serde_json::Value) -> Vec<usize> {
    let steps = replay["steps"].as_array().unwrap().iter().zip(1..);
    steps.filter(|(step, _)| !step["check"].is_null()).map(|(_, number)| number).collect()
}

#[test]
fn past_64_entities_checks_are_spaced_out_and_the_last_step_has_one() {
    assert_eq!(checked(&crowd(64, 150, false)), Vec::from_iter(1..=150));
    assert_eq!(checked(&crowd(65, 150, false)), [65, 130, 150]);
    assert_eq!(crowd(65, 150, true), crowd(65, 150, false));
}

#[test]
fn a_large_replay_that_goes_another_way_names_the_first_check_that_fails() {
    // The first step is the start, and no turn.
    for (steps, first_check) in [(150, 99), (30, 29)] {
        let mut replay = crowd(100, steps, false);
        replay["start"]["entities"][5]["body"]["stats"]["atk"] = 2.into();
        let replay: Replay<Stock> = serde_json::from_value(replay).unwrap();
        assert_eq!(turn(replay.play(&mut ())), first_check);
    }
}

#[test]
fn a_resumed_recording_is_the_one_that_was_never_stopped() {
    let whole = recorded().replay().unwrap();
    let attack = Action::Attack(EntityId::new(1));
    let mut recorder = Recorder::new(duel());
    while recorder.run(&mut ()).is_none() {
        let bytes = recorder.replay().unwrap().save().unwrap();
        let mut stored = Replay::<first::Game>::load(&bytes).unwrap();
        let without_tables = Recorder::resume(stored.clone()).unwrap_err();
        assert!(matches!(without_tables, ReplayError::Diverged { turn: 1, .. }));

        stored.shared_mut().powers = [6].into();
        recorder = Recorder::resume(stored).unwrap();
        recorder.submit(recorder.prompt().unwrap().id(), attack, &mut ()).unwrap();
    }
    assert_eq!(recorder.replay().unwrap().save(), whole.save());
}
