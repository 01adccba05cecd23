use miniboss::*;

fn close_fight() -> Setup<Stock> {
    let hero = Spawn::new("Hero", Stats::new(110, 20, 2, 12));
    Setup::new(Stock, [hero.controller(Player)], [enraged_miniboss()]).spread(Ratio::percent(30))
}

#[test]
fn a_tally_equals_playing_each_seed_by_hand() {
    let (mut won, mut rounds, mut hp) = (0, 0, [0, 0]);
    for seed in 100..700 {
        let mut battle = close_fight().seed(seed).start().unwrap();
        while battle.run(&mut ()).is_none() {
            battle.submit(Action::Attack(EntityId::new(1)), &mut ()).unwrap();
        }
        won += u64::from(battle.outcome() == Some(Outcome::PartyWon));
        rounds += battle.round();
        battle.entities().zip(&mut hp).for_each(|(entity, sum)| *sum += entity.hp());
    }
    let tally = simulate(&close_fight().start().unwrap(), 100..700);
    assert!((100..500).contains(&won));
    assert_eq!(
        (tally.battles(), tally.count(Outcome::PartyWon), tally.count(Outcome::EnemiesWon)),
        (600, won, 600 - won)
    );
    let means =
        [tally.mean_rounds(), tally.mean_hp_left(Side::Party), tally.mean_hp_left(Side::Enemies)];
    assert_eq!(means, [rounds, hp[0], hp[1]].map(|sum| f64::from(sum) / 600.0));
}

#[test]
fn tallies_of_separate_seeds_merge() {
    let battle = close_fight().start().unwrap();
    let (start, end) = (u64::MAX - 900, u64::MAX);
    let mut merged = simulate(&battle, end..start);
    assert_eq!((merged.battles(), merged.mean_rounds()), (0, 0.0));
    merged.merge(&simulate(&battle, start + 301..end));
    merged.merge(&simulate(&battle, start..start + 301));
    assert_eq!(merged, simulate(&battle, start..end));
}

#[cfg(feature = "rayon")]
#[test]
fn the_tally_does_not_depend_on_the_number_of_threads() {
    let battle = close_fight().start().unwrap();
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| simulate(&battle, 0..3_000))
    };
    assert_eq!([on(2), on(7)], [on(1), on(1)]);
}

#[test]
fn memory_does_not_grow_with_the_number_of_battles() {
    let battle = close_fight().start().unwrap();
    let measured = || {
        [300, 3_000]
            .map(|seeds| allocation_counter::measure(|| _ = simulate(&battle, 0..seeds)).bytes_max)
    };
    // Allocations are counted on one thread, so the work must be there too.
    #[cfg(feature = "rayon")]
    let measured =
        || rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(measured);
    let [few, many] = measured();
    assert!(many <= few, "{few} bytes, then {many}");
}
