//! Acting as anyone, and who is named for a fall.

use miniboss::*;

use super::theatre::*;
use crate::facts::*;

#[test]
fn a_fall_to_a_counter_a_reflection_or_thorns_names_the_hero() {
    let counters = Script { react: |ctx, _| _ = ctx.counter(B, 6), ..Script::IDLE };
    let heroes = [
        dummy(99).controller(counters),
        dummy(99).status(Reflect, Ratio::ONE, Lasts::Forever),
        dummy(99).status(Thorns, 6, Lasts::Forever),
        unit(99, 6, 9),
    ];
    for hero in heroes {
        assert_eq!(fight(QUIET, [hero], [unit(6, 10, 5)]).run().falls(), [(B, Some(A))]);
    }
}

#[test]
fn a_fall_to_a_tick_or_a_scene_names_no_one_and_one_as_an_entity_names_that() {
    let cues = Cues {
        round_end: |scene| {
            scene.damage(C, 9);
            _ = scene.as_entity(A, |ctx| ctx.pierce(D, 9));
        },
        ..QUIET
    };
    let enemies = [dummy(9).status(Poison, 9, Lasts::Forever), dummy(9), dummy(9)];
    assert_eq!(
        fight(cues, [dummy(9)], enemies).run().falls(),
        [(B, None), (C, None), (D, Some(A))]
    );
}

#[test]
fn a_director_brings_the_next_wave_after_a_fall_or_a_flight() {
    let cues = Cues {
        react: |scene, _| {
            if scene.living(Side::Enemies).next().is_none() {
                let add =
                    scene.as_entity(B, |ctx| (ctx.strike(A, 1), ctx.summon(dummy(1)).is_ok()));
                assert_eq!(add, Some((None, true)));
                assert_eq!(scene.as_entity(EntityId::new(9), |_| ()), None);
            }
        },
        ..QUIET
    };
    let mut fight = fight(cues, [player(9)], [dummy(9)]);
    assert_eq!(fight.act(|ctx| _ = ctx.flee(B)).facts()[1..], [Summoned { by: B, add: C }]);
    assert_eq!(fight.command(Action::Attack(C)).facts().last(), Some(&Summoned { by: B, add: D }));
    assert_eq!(fight.battle.outcome(), None);
}

#[test]
fn in_perform_only_the_performers_own_blows_replace_what_it_announced() {
    let losses = |perform| {
        let start =
            |ctx: &mut Ctx<Theatre>| ctx.announce(Intent::new(Telegraph::Fury).at(C).strikes(5, 1));
        let performer = unit(9, 0, 9).controller(Script { start, perform, ..Script::IDLE });
        fight(QUIET, [performer, dummy(9)], [dummy(99)]).turns(1).losses()
    };
    assert_eq!(losses(|ctx| _ = ctx.as_entity(A, |ctx| ctx.strike(C, 2))), [2]);
    assert_eq!(losses(|ctx| _ = ctx.as_entity(B, |ctx| ctx.strike(C, 2))), [2, 5]);
}

#[test]
fn a_move_that_a_director_announces_for_an_entity_is_dealt_in_its_turn() {
    let start = |scene: &mut Scene<Theatre>| {
        _ = scene
            .as_entity(B, |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(A).strikes(4, 2)));
    };
    assert_eq!(
        fight(Cues { start, ..QUIET }, [dummy(99)], [unit(9, 1, 9)]).turns(3).losses(),
        [4, 4, 1]
    );
}

#[test]
fn odds_follow_a_directors_rolls() {
    let round_end =
        |scene: &mut Scene<Theatre>| _ = scene.chance(Ratio::percent(25)) && scene.dismiss(B);
    let battle =
        setup(Cues { round_end, ..QUIET }, [dummy(9)], [dummy(9)]).round_limit(2).start().unwrap();
    let odds = battle.odds(9, |copy| copy.run(&mut ()));
    assert!(odds.is_exact());
    assert_eq!(odds.chance(|&end| end == Some(Outcome::Timeout)), Ratio::from_basis_points(5_625));
}
