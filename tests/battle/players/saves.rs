//! Saves and replays with several players, and those from when a command could be `Pick`.

use miniboss::*;
use serde_json::json;

use super::game::*;
use crate::{
    facts::*,
    lab::{A, B, C, D, Fight, fight, through_other_formats},
    picks::{PickPhases, PickRounds},
};

fn reloaded<R: Savable>(battle: &BattleEngine<R>) -> Fight<R> {
    Fight { battle: BattleEngine::load(&battle.save().unwrap()).unwrap(), sink: Default::default() }
}

/// At the question of a move that has struck, and is to swap its user.
fn mid_move() -> BattleEngine<Secret> {
    let party = [player(9), player(1).in_reserve(), player(1).in_reserve()];
    let mut fight = fight::<Secret>(party, [monster(5)]);
    fight.command(Action::Skill(Move::HitAndRun(D))).run();
    fight.battle
}

#[test]
fn a_save_at_a_moves_question_resumes_there() {
    let battle = mid_move();
    let mut fight = reloaded(&battle);
    assert_eq!(fight.open(), [(A, Some(Ask::SendIn))]);
    assert_eq!(fight.battle.check_serial(A, battle.prompt().unwrap().serial()), Ok(()));
    assert_eq!(fight.command(Action::Skill(Move::SendIn(C))).run().hp(), [100, 100, 90, 93]);
}

#[test]
fn a_view_at_a_question_goes_through_other_formats_and_stays_a_view() {
    let view = &mid_move().view(Side::Party, 1);
    let copies = through_other_formats(view);
    let forked = |view: &BattleEngine<Secret>| view.fork(Luck::Seed(2)).checksum().unwrap();
    assert_eq!(copies.each_ref().map(forked), [forked(view); 5]);
}

#[test]
fn a_save_remembers_who_missed_the_plans() {
    let mut fight = fight::<Secret>([player(5).status(Stun, (), Lasts::Forever)], [player(9)]);
    fight.command(Action::Skill(Move::Slap(A))).turns(1);
    assert_eq!(reloaded(&fight.battle).turns(1).facts(), [Passed(A)]);
}

#[test]
fn questions_that_play_cannot_reach_are_refused_with_their_rule() {
    let saved = serde_json::to_value(mid_move()).unwrap();
    let asked = &saved["stage"]["WithPlayers"]["players"]["questions"][0];
    for (path, value, rule) in [
        ("/questions/0/entity", json!(9), "a question is for someone"),
        ("/questions/0/standing", json!("Opened"), "a controller is called"),
        ("/questions/0/standing", json!("Due"), "a player has yet to answer"),
        ("/questions/0/answer", json!("Pass"), "a player has yet to answer"),
        ("/questions", json!([asked, asked]), "one question open at most"),
        ("/questions", json!(vec![asked; 257]), "256"),
        ("/resume", json!("AfterRound"), "from where it stopped"),
        ("/missed_plans", json!([1]), "miss a plan"),
    ] {
        let mut altered = saved.clone();
        *altered["stage"]["WithPlayers"]["players"].pointer_mut(path).unwrap() = value;
        let error = serde_json::from_value::<BattleEngine<Secret>>(altered).unwrap_err();
        assert!(error.to_string().contains(rule), "{path}: {error}");
    }
}

#[test]
fn a_replay_has_the_hosts_steps_and_the_forfeit_of_one_who_disconnects() {
    let mut recorder = Recorder::new(Setup::new(Secret, [player(5)], [player(9)]).start().unwrap());
    let mut played = Vec::new();
    recorder.intervene(A, &mut played, Move::Smite).unwrap();
    recorder.run(&mut played);
    assert_eq!(recorder.submit(B, Action::Skill(Move::Smite), &mut ()), Err(Refusal::NotAnAction));
    assert_eq!(recorder.intervene(C, &mut (), Move::Smite), Err(TargetError::Unknown(C).into()));
    recorder.submit(B, Action::Defend, &mut played).unwrap();
    recorder.end_battle(Outcome::EnemiesWon, &mut played).unwrap();
    assert_eq!(recorder.end_battle(Outcome::PartyWon, &mut ()), Err(Refusal::Over));

    let replay = Replay::<Secret>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
    for play in [Replay::play, Replay::play_commands] {
        let mut replayed = Vec::new();
        let battle = play(&replay, &mut replayed).unwrap();
        assert_eq!(
            (battle.outcome(), battle.entity(A).unwrap().hp()),
            (Some(Outcome::EnemiesWon), 60)
        );
        assert_eq!(replayed, played);
    }
}

macro_rules! stored {
    ($name:literal) => {
        include_bytes!(concat!("../../data/format-2/pick-", $name))
    };
}

// The checksums below are those that the release which wrote the files gave.

#[test]
fn stored_replays_that_hold_picks_play_with_their_checksums() {
    fn check<R: Savable>(bytes: &[u8], checksum: u64) {
        let replay = Replay::<R>::load(bytes).unwrap();
        assert!(serde_json::to_string(&replay).unwrap().contains("Pick"));
        let saved_again = Replay::<R>::load(&replay.save().unwrap()).unwrap();
        for played in
            [replay.play(&mut ()), replay.play_commands(&mut ()), saved_again.play(&mut ())]
        {
            assert_eq!(played.unwrap().checksum(), Ok(checksum));
        }
    }
    check::<PickRounds>(stored!("rounds.replay"), 0xf618_0255_92fa_db44);
    check::<PickPhases>(stored!("phases.replay"), 0xb005_e288_276f_edd3);
}

#[test]
fn stored_saves_at_a_prompt_that_a_pick_moved_play_on_as_they_did() {
    fn check<R: Savable>(bytes: &[u8], at_first: u64, at_the_end: u64) {
        let mut battle = BattleEngine::<R>::load(bytes).unwrap();
        assert_eq!((battle.checksum(), battle.prompt().map(Prompt::id)), (Ok(at_first), Some(C)));
        while battle.run(&mut ()).is_none() {
            let prompt = battle.prompt().unwrap();
            battle.submit(prompt.id(), prompt.default_action(), &mut ()).unwrap();
        }
        assert_eq!(battle.checksum(), Ok(at_the_end));
    }
    check::<PickRounds>(stored!("rounds.save"), 0xd315_6cbf_72e3_faca, 0xa897_6a94_c1c0_1d68);
    check::<PickPhases>(stored!("phases.save"), 0x93da_2355_6089_ce1e, 0xfbb5_a439_6e88_443c);
}

#[test]
fn a_stored_plan_to_pick_is_the_pass_that_it_came_to() {
    let mut fight = reloaded(&BattleEngine::<PickRounds>::load(stored!("plan.save")).unwrap());
    assert_eq!(fight.battle.plan(B), Some(Action::Pass));
    assert_eq!(
        fight.command(Action::Attack(B)).turns(2).battle.checksum(),
        Ok(0xe6bc_cd3c_e907_d3c7)
    );
}
