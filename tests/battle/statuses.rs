use miniboss::*;

use crate::{facts::*, lab::*};

fn figures(status: StatusInfo) -> (&'static str, i64, Lasts) {
    (status.name, status.strength, status.lasts)
}

fn lasts(fight: &Fight, id: EntityId) -> Option<Lasts> {
    fight.get(id).statuses().next().map(|status| status.lasts)
}

#[test]
fn a_turn_that_has_begun_does_not_count() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 99)]);
    fight.act(|ctx| assert!(ctx.gain(Boost, (Some(Stat::Atk), 5), Lasts::Turns(1))));
    assert_eq!(fight.command(Action::Attack(B)).hp(), [9, 84]);
    assert_eq!((lasts(&fight, A), fight.get(A).atk()), (None, 10));
}

#[test]
fn a_one_turn_stun_costs_one_action_whoever_is_faster() {
    for (a, b, round_1, round_2) in [(10, 5, 0, 1), (5, 10, 1, 0)] {
        let stunner = Script {
            act: |ctx| {
                ctx.apply(B, Stun, (), Lasts::Turns(u32::from(ctx.round() == 1)));
                Choice::Done
            },
            ..PLAIN
        };
        let mut fight = fight([unit("A", 9, 0, a).controller(stunner)], [unit("B", 9, 1, b)]);
        assert_eq!(
            [(); 3].map(|()| 9 - fight.turns(2).get(A).hp()),
            [round_1, round_1 + round_2, 2]
        );
    }
}

#[test]
fn a_stun_skips_hooks_but_not_ticks_or_reactions() {
    let script = Script {
        turn_start: |ctx| note(ctx, "start"),
        turn_end: |ctx| note(ctx, "end"),
        react: |ctx, event| {
            if let Event::Hit { damage, .. } = event {
                note(ctx, damage.lost);
                ctx.remove(A, Stun);
            }
        },
        ..PLAIN
    };
    let victim =
        unit("A", 20, 5, 9).status(Stun, (), Lasts::Forever).status(Poison, 2, Lasts::Turns(1));
    let mut fight =
        fight([victim.status(Bleed, 1, Lasts::Forever).controller(script)], [dummy("B", 9)]);
    assert_eq!(fight.turns(1).notes(), ["2", "1"]);
    assert_eq!((fight.hp(), lasts(&fight, A)), (vec![17, 9], None));
}

#[test]
fn defending_halves_hits_until_the_next_turn_starts() {
    let looks = Script {
        turn_start: |ctx| note(ctx, ctx.me().status(Guard).is_some()),
        act: |_| Choice::Take(Action::Defend),
        ..PLAIN
    };
    let defender = unit("A", 50, 0, 9).status(Poison, 4, Lasts::Forever).controller(looks);
    let mut fight = fight([defender], [unit("B", 9, 9, 5), unit("C", 9, 1, 1)]);
    assert_eq!([(); 4].map(|()| fight.turns(1).get(A).hp()), [46, 42, 42, 38]);
    assert_eq!(fight.notes(), ["false", "false"]);
}

#[test]
fn statuses_change_def_and_leave_base_stats_alone() {
    let mut fight = fight(
        [unit("A", 9, 10, 9)],
        [dummy("B", 50).status(Boost, (Some(Stat::Def), 4), Lasts::Forever)],
    );
    assert_eq!(
        (fight.turns(1).get(B).hp(), fight.get(B).def(), fight.get(B).base_stats().def),
        (44, 4, 0)
    );
}

#[test]
fn each_status_says_how_it_merges() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 99)]);
    fight.act(|ctx| {
        let mut boost = |by, lasts| {
            (
                ctx.apply(B, Boost, (None, by), lasts),
                ctx.entity(B).unwrap().statuses().next().unwrap().lasts,
            )
        };
        assert_eq!(boost(2, Lasts::Turns(3)), (true, Lasts::Turns(3)));
        assert_eq!(boost(1, Lasts::Turns(9)), (false, Lasts::Turns(3)));
        assert_eq!(boost(2, Lasts::Turns(2)), (true, Lasts::Turns(5)));
        assert_eq!(boost(2, Lasts::UntilNextTurn), (true, Lasts::Turns(5)));
        assert_eq!(boost(2, Lasts::Turns(u32::MAX)), (true, Lasts::Turns(u32::MAX / 2)));
        assert_eq!(boost(3, Lasts::Turns(1)), (true, Lasts::Turns(1)));
        assert_eq!(boost(3, Lasts::Forever), (true, Lasts::Forever));

        for (damage, turns) in [(4, 3), (4, 2)] {
            ctx.gain(Bleed, damage, Lasts::Turns(turns));
        }
        for (damage, turns) in [(4, 2), (1, 3)] {
            ctx.gain(Poison, damage, Lasts::Turns(turns));
            ctx.gain(Stun, (), Lasts::Turns(4 - turns));
            ctx.gain(Guard, (), Lasts::Turns(4 - turns));
        }
        let held: Vec<_> = ctx.me().statuses().map(figures).collect();
        assert_eq!(
            held,
            [
                ("Poison", 4, Lasts::Turns(2)),
                ("Stun", 0, Lasts::Turns(2)),
                ("Guard", 0, Lasts::Turns(2)),
                ("Bleed", 5, Lasts::Turns(3))
            ]
        );
    });
}

#[test]
fn merging_in_the_bearers_turn_counts_that_turn_only_for_what_was_there() {
    let cases: [(Hook, _); 5] = [
        (
            |ctx| _ = ctx.gain(Boost, (None, 1), Lasts::Turns(2)),
            [Some(Lasts::Turns(1)), Some(Lasts::Turns(3))],
        ),
        (
            |ctx| _ = ctx.gain(Boost, (None, 2), Lasts::Turns(2)),
            [Some(Lasts::Turns(1)), Some(Lasts::Turns(2))],
        ),
        (
            |ctx| _ = ctx.gain(Shield, 1, Lasts::Turns(2)),
            [Some(Lasts::Turns(2)), Some(Lasts::Turns(1))],
        ),
        (
            |ctx| _ = ctx.gain(Shield, 1, Lasts::Turns(1)),
            [Some(Lasts::Turns(1)), Some(Lasts::Turns(1))],
        ),
        (
            |ctx| _ = ctx.gain(Shield, 1, Lasts::UntilNextTurn),
            [Some(Lasts::Turns(1)), Some(Lasts::Turns(1))],
        ),
    ];
    for (code, expected) in cases {
        let bearer = player("A", 9, 9).status(Shield, 1, Lasts::Turns(2)).status(
            Boost,
            (None, 1),
            Lasts::Turns(2),
        );
        let mut fight = fight([bearer], [dummy("B", 99)]);
        let left: Vec<_> =
            fight.act(code).get(A).statuses().map(|status| Some(status.lasts)).collect();
        assert_eq!(left, expected);
    }
}

#[test]
fn a_status_can_change_and_spend_itself() {
    let bearer =
        unit("A", 20, 0, 9).status(Shield, 9, Lasts::Forever).status(Bleed, 2, Lasts::Forever);
    let mut fight = fight([bearer], [unit("B", 99, 0, 0).status(Age, 0, Lasts::Forever)]);
    assert_eq!(
        (fight.turns(6).get(A).hp(), fight.get(A).status(Bleed), fight.get(B).status(Age)),
        (17, None, Some(3))
    );
}

#[test]
fn dispels_take_buffs_or_debuffs_or_a_name() {
    let target = dummy("B", 9)
        .status(Shield, 1, Lasts::Forever)
        .status(Poison, 1, Lasts::Forever)
        .status(Stun, (), Lasts::Forever);
    let mut fight = fight([player("A", 9, 9)], [target.status(Guard, (), Lasts::Forever)]);
    fight.facts();
    fight.act(|ctx| {
        assert_eq!(ctx.dispel(B, |status| status.polarity == Polarity::Debuff), 2);
        assert_eq!(ctx.dispel(B, |status| status.name == "Guard"), 1);
        assert_eq!([ctx.remove(B, Shield), ctx.remove(B, Shield)], [Some(1), None]);
    });
    assert_eq!(
        fight.facts(),
        ["Poison", "Stun", "Guard", "Shield"].map(|name| StatusEnded(B, name))
    );
}

#[test]
fn a_shorter_duration_does_not_cut_a_long_one_in_the_bearers_turn() {
    let mut fight = fight([player("A", 9, 9).status(Shield, 1, Lasts::Turns(5))], [dummy("B", 9)]);
    assert_eq!(
        lasts(fight.act(|ctx| _ = ctx.gain(Shield, 1, Lasts::Turns(3))), A),
        Some(Lasts::Turns(4))
    );
}

#[test]
fn only_a_status_that_counts_down_is_reported_as_changed() {
    let bearer = dummy("A", 9).status(Shield, 1, Lasts::Forever).status(Guard, (), Lasts::Turns(2));
    let mut fight = fight([bearer], [dummy("B", 9)]);
    let changed = fight.turns(1).sink.1.iter().filter_map(|event| match event {
        Event::StatusChanged { status, .. } => Some(figures(*status)),
        _ => None,
    });
    assert_eq!(changed.collect::<Vec<_>>(), [("Guard", 0, Lasts::Turns(1))]);
    assert!(fight.battle.active().is_none());
}

#[test]
fn a_status_that_a_reflected_hit_wakes_acts_at_the_end_of_that_turn() {
    for (spread, stepped) in [(0, false), (0, true), (1, false), (1, true)] {
        let warded = unit("A", 9, 6, 9).status(Ward, 0, Lasts::Forever);
        let mirror = unit("B", 99, 0, 0).status(Reflect, Ratio::percent(50), Lasts::Forever);
        let mirror = mirror.status(Stun, (), Lasts::Forever);
        let setup = Setup::new(Lab, [warded], [mirror]).spread(Ratio::percent(spread));
        let mut fight = Fight::of(setup.round_limit(1));
        fight.battle.reseed(Luck::High);
        let fight = if stepped { fight.turns(2) } else { fight.run() };
        assert_eq!(fight.get(A).status(Ward), Some(2), "it takes 3, and mends 1");
    }
}

#[test]
fn a_status_can_last_until_the_round_ends() {
    let renews = Script {
        react: |ctx, event| {
            if matches!(event, Event::StatusEnded { .. }) && ctx.round() == 1 {
                assert!(ctx.active().is_none() && ctx.gain(Guard, (), Lasts::UntilRoundEnd));
            }
        },
        ..IDLE
    };
    let guarded = unit("A", 99, 0, 9).controller(renews).status(Guard, (), Lasts::UntilRoundEnd);
    let mut fight = Fight::of(Setup::new(Lab, [guarded], [unit("B", 9, 10, 1)]).round_limit(3));
    let hit = |lost| Struck { by: B, on: A, lost, absorbed: 0 };
    let (began, ended) =
        (StatusApplied(A, "Guard", 0, Lasts::UntilRoundEnd), StatusEnded(A, "Guard"));
    let expected = [began, hit(5), ended, began, hit(5), ended, hit(10), Ended(Outcome::Timeout)];
    assert_eq!(fight.run().facts(), expected);
}

#[test]
fn the_end_of_the_last_round_can_still_decide_the_battle() {
    let bursts = Script { react: |ctx, _| _ = ctx.pierce(B, 9), ..IDLE };
    let bomb = dummy("A", 9).controller(bursts).status(Guard, (), Lasts::UntilRoundEnd);
    let mut fight = Fight::of(Setup::new(Lab, [bomb], [dummy("B", 9)]).round_limit(1));
    assert_eq!(fight.run().battle.outcome(), Some(Outcome::PartyWon));
}

#[test]
fn the_rounds_end_outlasts_only_the_turn_in_progress() {
    let merged = |held: Lasts, turns: u32| {
        let hero = player("A", 9, 9).status(Guard, (), held);
        let mut fight = fight([hero], [dummy("B", 9)]);
        (1..turns).for_each(|_| _ = fight.command(Action::Pass));
        fight.act(|ctx| _ = ctx.gain(Guard, (), Lasts::UntilRoundEnd));
        fight.get(A).statuses().next().unwrap().lasts
    };
    assert_eq!(merged(Lasts::Turns(1), 1), Lasts::UntilRoundEnd);
    assert_eq!(merged(Lasts::Turns(2), 1), Lasts::Turns(1));
    assert_eq!(merged(Lasts::Forever, 1), Lasts::Forever);
    // The round's end is stored as a number of turns, which must still count down as turns.
    for turns in 1..4 {
        assert_eq!(merged(Lasts::Turns(2_000_000_012), turns), Lasts::Turns(2_000_000_012 - turns));
    }
}

#[test]
fn a_status_that_everyone_joins_with_ends_with_the_first_round() {
    let guarded = |name| dummy(name, 9).status(Guard, (), Lasts::UntilRoundEnd);
    let mut fight = fight([guarded("A")], [guarded("B")]);
    assert_eq!(lasts(fight.turns(2), A), Some(Lasts::UntilRoundEnd));
    assert_eq!(lasts(fight.turns(1), A), None);
}

#[test]
fn a_status_leaves_a_games_own_stats_alone_unless_it_says_otherwise() {
    let fight = fight([dummy("A", 9).status(Shield, 5, Lasts::Forever)], [dummy("B", 9)]);
    assert_eq!(fight.get(A).game_stat(0, 7), 7);
}

#[test]
fn two_poisons_deal_no_more_than_the_stronger() {
    let dealt = |first: (u32, u32), second: (u32, u32)| {
        let victim =
            [first, second].into_iter().fold(dummy("B", 1_000), |victim, (damage, turns)| {
                victim.status(Poison, damage, Lasts::Turns(turns))
            });
        1_000 - fight([dummy("A", 9)], [victim]).turns(30).get(B).hp()
    };
    assert_eq!([dealt((50, 1), (1, 10)), dealt((1, 10), (50, 1))], [50; 2]);
    assert_eq!([dealt((5, 1), (5, 3)), dealt((5, 3), (5, 1))], [15; 2]);
}

#[test]
fn a_timed_enrage_does_not_replace_a_stronger_or_a_lasting_one() {
    let mut fight = fight([player("A", 999, 99)], [enraged_miniboss().hp(10)]);
    for weaker_or_stronger in [
        (|ctx| assert!(!ctx.apply(B, Enrage, Ratio::percent(110), Lasts::Turns(1)))) as Hook,
        |ctx| assert!(!ctx.apply(B, Enrage, Ratio::percent(200), Lasts::UntilRoundEnd)),
    ] {
        assert_eq!(fight.act(weaker_or_stronger).get(B).status(Enrage), Some(Ratio::percent(150)));
        assert_eq!(fight.run().get(B).status(Enrage), Some(Ratio::percent(150)));
    }

    let mut effects = Effects::<(), (), Enrage>::default();
    let applied = [
        (150, Lasts::Turns(1)),
        (110, Lasts::Turns(9)),
        (150, Lasts::Turns(2)),
        (120, Lasts::Forever),
    ]
    .map(|(percent, lasts)| effects.apply(Enrage, Ratio::percent(percent), lasts));
    assert_eq!(applied, [Applied::Took, Applied::NoEffect, Applied::Took, Applied::Took]);
}
