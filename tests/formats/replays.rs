//! Replays in a patched game, in a large battle, and with tables that are not saved.

use std::sync::Arc;

use miniboss::*;
use proptest::prelude::any;
use serde::{Deserialize, Serialize};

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
fn a_patched_game_plays_an_old_replay_by_its_commands() {
    let bytes = recorded().replay().unwrap().save().unwrap();
    let mut replay = Replay::<second::Game>::load(&bytes).unwrap();
    replay.shared_mut().powers = [6].into();
    assert_eq!(turn(replay.play(&mut ())), 0);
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

/// The steps that have a checksum, counted from 1.
fn checked(replay: &serde_json::Value) -> Vec<usize> {
    let none = serde_json::to_value([0_u8; 8]).unwrap();
    let steps = replay["steps"].as_array().unwrap().iter().zip(1..);
    steps.filter(|(step, _)| step["checksum"] != none).map(|(_, number)| number).collect()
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
