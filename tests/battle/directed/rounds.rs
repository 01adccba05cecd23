//! Durations in rounds.

use miniboss::*;

use super::theatre::*;
use crate::lab::Boost;

/// What is left of `A`'s guard at each of its next prompts.
fn course(fight: &mut Fight, prompts: usize) -> Vec<Option<Lasts>> {
    let mut next = |_| {
        let left = fight.run().get(A).statuses().next().map(|status| status.lasts);
        fight.command(Action::Pass);
        left
    };
    (0..prompts).map(&mut next).collect()
}

const ONE: Option<Lasts> = Some(Lasts::Rounds(1));
const TWO: Option<Lasts> = Some(Lasts::Rounds(2));

#[test]
fn the_present_round_counts_and_round_0_does_not() {
    let mut fight = fight(QUIET, [player(9).status(Guard, (), Lasts::Rounds(2))], [dummy(9)]);
    assert_eq!(course(&mut fight, 3), [TWO, ONE, None]);
    fight.act(|ctx| _ = ctx.gain(Guard, (), Lasts::Rounds(2)));
    assert_eq!(course(&mut fight, 2), [ONE, None]);
}

#[test]
fn a_round_that_is_already_ending_does_not_count() {
    let in_a_hook = Cues {
        round_end: |scene| _ = scene.round() == 1 && scene.apply(A, Guard, (), Lasts::Rounds(1)),
        ..QUIET
    };
    let in_a_reaction =
        Cues { husk: |_, ctx, _| _ = ctx.apply(A, Guard, (), Lasts::Rounds(1)), ..QUIET };
    for cues in [in_a_hook, in_a_reaction] {
        let mut fight =
            fight(cues.clone(), [player(9)], [dummy(9).status(Husk, 1, Lasts::Rounds(1))]);
        assert_eq!(course(&mut fight, 3), [None, ONE, None]);
    }
}

#[test]
fn one_that_is_renewed_as_it_runs_out_lasts_another_round() {
    let cues = Cues {
        round_end: |scene| _ = scene.round() == 1 && scene.apply(A, Guard, (), Lasts::Rounds(1)),
        ..QUIET
    };
    for held in [Lasts::Rounds(1), Lasts::UntilRoundEnd] {
        let mut fight = fight(cues.clone(), [player(9).status(Guard, (), held)], [dummy(9)]);
        assert_eq!(course(&mut fight, 3), [Some(held), ONE, None]);
    }
}

#[test]
fn a_burn_of_three_rounds_burns_three_times() {
    let setup = setup(QUIET, [dummy(9).status(Burn, 1, Lasts::Rounds(3))], [dummy(9)]);
    assert_eq!(Fight::of(setup.round_limit(9)).run().hp(), [6, 9]);
}

#[test]
fn a_reserves_rounds_wait_even_if_it_goes_as_the_round_ends() {
    let cues = Cues {
        round_end: |scene| _ = scene.round() == 1 && scene.bench(A),
        round_start: |scene| _ = scene.round() == 4 && scene.recall(A),
        ..QUIET
    };
    let mut fight =
        fight(cues, [player(9).status(Guard, (), Lasts::Rounds(2)), dummy(9)], [dummy(9)]);
    assert_eq!(course(&mut fight, 4), [TWO, TWO, ONE, None]);
}

#[test]
fn a_battle_that_ends_as_a_round_does_leaves_durations_as_they_were() {
    let cues = Cues { round_end: |scene| scene.end_battle(Outcome::Draw), ..QUIET };
    let mut fight = fight(cues, [dummy(9).status(Guard, (), Lasts::Rounds(2))], [dummy(9)]);
    let before = *fight.get(A).effects();
    assert_eq!(*fight.run().get(A).effects(), before);
}

#[test]
fn rounds_merge_add_up_and_stop_at_their_limit() {
    use Lasts::*;
    let merged = |held, new| {
        let mut effects = Effects::<(), (), (), (Guard, Boost)>::default();
        for lasts in [held, new] {
            effects.apply(Guard, (), lasts);
            effects.apply(Boost, (None, 1), lasts);
        }
        effects.statuses().map(|status| status.lasts).collect::<Vec<_>>()
    };
    assert_eq!(merged(Rounds(3), Rounds(2)), [Rounds(3), Rounds(5)]);
    assert_eq!(merged(Turns(2), Rounds(2)), [Turns(2); 2]);
    assert_eq!(merged(Turns(2), Rounds(3)), [Rounds(3); 2]);
    assert_eq!(merged(Rounds(u32::MAX), Rounds(0)), [Rounds(65_535); 2]);
    assert_eq!(merged(Rounds(65_535), Rounds(9)), [Rounds(65_535); 2]);
    assert_eq!(merged(Rounds(9), Forever), [Forever; 2]);
}

#[test]
fn a_games_own_loop_counts_rounds_apart_from_turns() {
    let mut effects = Effects::<Shield, (), (), Guard>::default();
    effects.apply(Shield, 1, Lasts::Rounds(2));
    // Rounds are stored among such numbers of turns.
    effects.apply(Guard, (), Lasts::Turns(2_000_000_013));
    effects.start_turn(|_, _| {});
    effects.end_turn(|_, _| {});
    effects.end_round();
    let shown: Vec<_> = effects.statuses().map(|status| status.to_string()).collect();
    assert_eq!(shown, ["Shield 1 (1 round)", "Guard (2000000012 turns)"]);
    effects.end_round();
    assert_eq!((effects.status(Shield), effects.status(Guard)), (None, Some(())));
}

#[test]
fn a_setup_refuses_zero_rounds() {
    let setup = setup(QUIET, [dummy(9).status(Guard, (), Lasts::Rounds(0))], [dummy(9)]);
    assert!(matches!(
        setup.start(),
        Err(SetupError::Entity { cause: Invalid::Zero { field: "lasts", .. }, .. })
    ));
}
