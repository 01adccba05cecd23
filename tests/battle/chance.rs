use miniboss::*;

use crate::lab::*;

fn duel(seed: u64) -> Setup<Lab> {
    Setup::new(Lab, [player("A", 9, 9)], [dummy("B", 1_000_000)]).seed(seed)
}

fn rolls(mut fight: Fight) -> String {
    fight.act(|ctx| {
        let rolls = [6, 100, 1, 0, u32::MAX].map(|bound| ctx.roll(bound));
        let chances =
            [0, 1, 9_999, 10_000].map(|points| ctx.chance(Ratio::from_basis_points(points)));
        note(ctx, format!("{rolls:?} {chances:?}"));
    });
    fight.notes()[0].clone()
}

/// PCG32 and SplitMix64 as their authors define them, to pin the stream independently.
fn reference(seed: u64) -> impl FnMut(u32) -> u32 {
    let mixed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    let mut state = mixed ^ (mixed >> 31);
    move |bound| loop {
        let output = ((((state >> 18) ^ state) >> 27) as u32).rotate_right((state >> 59) as u32);
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let product = u64::from(output) * u64::from(bound);
        if product % (1 << 32) >= (1 << 32) % u64::from(bound) {
            return (product >> 32) as u32;
        }
    }
}

#[test]
fn the_generators_stream_never_changes() {
    let mut fight = Fight::of(duel(42));
    fight.act(|ctx| {
        let mut expected = reference(42);
        for bound in [2, 6, 10_000, 3_221_225_472, (1 << 31) + 1, u32::MAX].repeat(200) {
            assert_eq!((ctx.roll(bound), ctx.roll(1), ctx.roll(0)), (expected(bound), 0, 0));
        }
        note(ctx, "checked");
    });
    assert_eq!(fight.notes(), ["checked"]);
}

#[test]
fn draws_are_uniform_below_an_awkward_bound() {
    Fight::of(duel(1)).act(|ctx| {
        let draws: Vec<_> = (0..30_000).map(|_| ctx.roll(3_221_225_472)).collect();
        // A remainder would put half in the lowest third, and scaling alone half on multiples of 3.
        for share in [
            draws.iter().filter(|&&draw| draw < 1 << 30).count(),
            draws.iter().filter(|&&draw| draw % 3 == 0).count(),
        ] {
            assert!((9_700..10_300).contains(&share), "{share}");
        }
    });
}

#[test]
fn a_fork_has_its_own_luck_and_leaves_the_original_alone() {
    let original = duel(1).start().unwrap();
    let forked = |luck| rolls(Fight { battle: original.fork(luck), sink: Default::default() });
    assert_eq!(forked(Luck::Low), "[0, 0, 0, 0, 0] [false, false, false, true]");
    assert_eq!(forked(Luck::High), "[5, 99, 0, 0, 4294967294] [false, true, true, true]");
    assert_eq!(forked(Luck::Seed(2)), rolls(Fight::of(duel(2))));
    assert_ne!(
        forked(Luck::Seed(2)),
        rolls(Fight { battle: original.clone(), sink: Default::default() })
    );
}

#[test]
fn a_spread_stays_within_its_preview_and_reaches_both_ends() {
    let mut fight = Fight::of(duel(1).spread(Ratio::from_basis_points(2)));
    let ends = |battle: &BattleEngine<Lab>| {
        battle.preview(A, B, 10_000).map(|preview| (preview.low.lost, preview.high.lost))
    };
    assert_eq!(ends(&fight.battle), Some((9_998, 10_002)));
    assert_eq!(ends(&fight.battle.fork(Luck::High)), Some((10_002, 10_002)));
    fight.act(|ctx| {
        let seen: std::collections::BTreeSet<_> =
            (0..60).map(|_| ctx.strike(B, 10_000).unwrap().lost).collect();
        assert_eq!(seen, (9_998..=10_002).collect());
    });
}

#[test]
fn the_templates_and_a_battle_with_no_spread_draw_nothing() {
    let bosses =
        [shielded_miniboss(), summoner_miniboss(), enraged_miniboss().hp(1), reflect_miniboss()];
    let mut busy = Fight::of(Setup::new(Lab, [player("A", 9_999, 0)], bosses).seed(5));
    (0..6).for_each(|_| _ = busy.command(Action::Attack(B)));
    assert_eq!(rolls(busy), rolls(Fight::of(duel(5))));
}

#[test]
fn a_policys_rolls_differ_for_every_bit_of_the_seed() {
    let roll = |seed| Rolls::seeded(seed, |rolls| rolls.roll(u32::MAX));
    assert!((0..64).all(|bit| roll(1 << bit) != roll(0)));
}

#[test]
fn a_weighted_roll_has_one_way_for_each_entry() {
    fn ways(weights: &[u32]) -> Vec<(Option<usize>, Ratio)> {
        let battle = fight([player("A", 9, 5)], [dummy("B", 9)]).battle;
        let odds = battle.odds(9, |copy| {
            copy.intervene(&mut (), |scene| scene.rolls().weighted(weights)).unwrap()
        });
        assert!(odds.is_exact());
        odds.ways().map(|(&drawn, _)| (drawn, odds.chance(|&other| other == drawn))).collect()
    }
    let percent = Ratio::percent;
    assert_eq!(
        ways(&[0, 600, 0, 150, 250]),
        [(Some(1), percent(60)), (Some(3), percent(15)), (Some(4), percent(25))]
    );
    assert_eq!(ways(&[u32::MAX; 2]), [(Some(0), percent(50)), (Some(1), percent(50))]);
    assert_eq!(ways(&[1, u32::MAX, u32::MAX]).len(), 3, "a small weight is not scaled away");
    assert_eq!([ways(&[]), ways(&[0, 0])], [[(None, Ratio::ONE)]; 2]);
}

#[test]
fn a_weighted_roll_goes_by_its_weights_and_fixed_luck_takes_the_ends() {
    let mut counts = [0; 4];
    Rolls::seeded(1, |rolls| {
        (0..4_000).for_each(|_| counts[rolls.weighted([1, 0, 3, 0]).unwrap()] += 1)
    });
    assert!((900..1_100).contains(&counts[0]) && counts[0] + counts[2] == 4_000, "{counts:?}");

    let battle = fight([player("A", 9, 5)], [dummy("B", 9)]).battle;
    let draw = |luck| {
        battle.fork(luck).intervene(&mut (), |scene| scene.rolls().weighted([0, 1, 900, 1, 0]))
    };
    assert_eq!([Luck::Low, Luck::High].map(draw), [Ok(Some(1)), Ok(Some(3))]);
}

#[test]
fn a_shuffle_is_uniform_and_tells_nothing_of_the_old_order() {
    let battle = fight([player("A", 9, 5)], [dummy("B", 9)]).battle;
    let orders = |pile: [u8; 4]| {
        battle.odds(99, |copy| {
            let mut pile = pile;
            copy.intervene(&mut (), |scene| scene.rolls().shuffle(&mut pile)).unwrap();
            pile
        })
    };
    let odds = orders([1, 2, 3, 4]);
    let different: std::collections::BTreeSet<_> = odds.ways().map(|(pile, _)| pile).collect();
    assert_eq!((odds.is_exact(), odds.ways().len(), different.len()), (true, 24, 24));
    assert_eq!(orders([3, 1, 4, 2]), odds);
}
