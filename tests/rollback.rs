//! A battle with player input and chance, under ggrs's own test for desyncs.

#[path = "games/chaos.rs"]
mod chaos;

use chaos::{Chaos, Choices};
use ggrs::{Config, GgrsError, GgrsRequest, SessionBuilder};
use miniboss::*;

struct Netcode;

impl Config for Netcode {
    /// Most frames have no command.
    type Input = Option<Action<Chaos>>;
    type InputPredictor = ggrs::PredictDefault;
    type State = BattleEngine<Chaos>;
    type Address = ();
}

/// Plays to the end, rolling back seven frames on every frame. Returns the battle and the loads.
fn sync_test(
    seed: u64,
    mut after_load: impl FnMut(&mut BattleEngine<Chaos>),
) -> Result<(BattleEngine<Chaos>, u32), GgrsError> {
    let mut session = SessionBuilder::<Netcode>::new()
        .with_num_players(1)?
        .with_check_distance(7)
        .start_synctest_session()?;
    let mut choices = Choices(seed);
    let (mut battle, mut loads) = (choices.battle(), 0);
    while battle.outcome().is_none() {
        session.add_local_input(0, (choices.below(3) == 0).then(|| choices.command()))?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(battle.clone()), Some(battle.checksum().unwrap().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    battle.clone_from(&cell.data().unwrap());
                    after_load(&mut battle);
                    loads += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    if let (Progress::Prompt, Some(command)) = (battle.step(&mut ()), inputs[0].0) {
                        battle.submit(command, &mut ()).ok();
                    }
                }
            }
        }
    }
    Ok((battle, loads))
}

#[test]
fn rolling_back_on_every_frame_never_desyncs() {
    let loads: u32 = (0..12).map(|seed| sync_test(seed, |_| {}).unwrap().1).sum();
    assert!(loads > 300, "{loads}");
}

#[test]
fn the_sync_test_notices_a_generator_that_is_not_restored() {
    let mut fresh = 0;
    let desynced = (0..12).any(|seed| {
        let result = sync_test(seed, |battle| {
            fresh += 1;
            battle.reseed(Luck::Seed(fresh));
        });
        matches!(result, Err(GgrsError::MismatchedChecksum { .. }))
    });
    assert!(desynced);
}
