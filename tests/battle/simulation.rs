use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use miniboss::*;

use crate::lab::{A, B, D};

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
            battle.submit(A, Action::Attack(EntityId::new(1)), &mut ()).unwrap();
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

/// Each battle's seed, events and rounds, and a sum that depends on the order of its terms.
#[derive(Debug, Default, PartialEq)]
struct Diary {
    events: Vec<Event<Stock>>,
    battles: Vec<(u64, Vec<Event<Stock>>, u32)>,
    sum: f32,
}

impl Sink<Stock> for Diary {
    fn record(&mut self, event: Event<Stock>, _: Cast<Stock>) {
        self.events.push(event);
    }
}

impl Measure<Stock> for Diary {
    fn finish(&mut self, seed: u64, battle: &Battle<Stock>) {
        self.battles.push((seed, std::mem::take(&mut self.events), battle.round()));
        self.sum += 1.0 / (seed + 1) as f32;
    }

    fn merge(&mut self, later: Self) {
        self.battles.extend(later.battles);
        self.sum += later.sum;
    }
}

fn by_default(_: &BattleEngine<Stock>, prompt: Prompt<Stock>, _: &mut Rolls) -> Action<Stock> {
    prompt.default_action()
}

#[test]
fn a_measure_gets_every_event_in_the_order_of_the_seeds_and_a_policy_starts_afresh() {
    let mut prompts = 0;
    let mut guards_first = move || {
        prompts += 1;
        if prompts == 1 { Action::Defend } else { Action::Attack(B) }
    };
    // With more seeds than tasks, one task plays several battles.
    let by_hand = (5..1_500).map(move |seed| {
        let (mut policy, mut events) = (guards_first, Vec::new());
        let mut battle = close_fight().seed(seed).start().unwrap();
        while battle.run(&mut events).is_none() {
            battle.submit(A, policy(), &mut events).unwrap();
        }
        (seed, events, battle.round())
    });
    let battle = close_fight().start().unwrap();
    let (tally, diary) =
        simulate_with(&battle, 5..1_500, move |_, _, _| guards_first(), Diary::default).unwrap();
    assert!(tally.battles() == 1_495 && diary.battles.into_iter().eq(by_hand));
}

#[test]
fn a_policys_rolls_are_its_own() {
    let (battle, first) = (close_fight().start().unwrap(), AtomicU32::new(0));
    let rolling = |_: &_, prompt: Prompt<Stock>, rolls: &mut Rolls| {
        first.compare_exchange(0, rolls.roll(6_001) + 1, Relaxed, Relaxed).ok();
        prompt.default_action()
    };
    let (tally, ()) = simulate_with(&battle, 0..300, rolling, || ()).unwrap();
    assert_eq!(tally, simulate(&battle, 0..300));

    // The battle's first draw is the spread, which has the same bound.
    let foreseen = (0..50).filter(|&seed| {
        first.store(0, Relaxed);
        let (_, diary) = simulate_with(&battle, seed..seed + 1, rolling, Diary::default).unwrap();
        let guess = Ratio::from_basis_points(6_999 + first.load(Relaxed)).scale(20);
        let is_guessed = |event: &Event<Stock>| match event {
            Event::Hit { damage, .. } => Some(damage.attack == guess),
            _ => None,
        };
        diary.battles[0].1.iter().find_map(is_guessed).unwrap()
    });
    assert!(foreseen.count() < 15);
}

#[test]
fn an_illegal_command_stops_the_simulation_at_its_lowest_seed() {
    let battle = close_fight().start().unwrap();
    let slips = |_: &_, prompt: Prompt<Stock>, rolls: &mut Rolls| {
        if rolls.roll(500) == 0 { Action::Attack(D) } else { prompt.default_action() }
    };
    let play = |seeds| simulate_with(&battle, seeds, slips, || ());
    let error = play(0..u64::MAX).unwrap_err();
    let PolicyError::Refused { seed, entity: A, command, refusal, .. } = &error else {
        panic!("{error}")
    };
    assert_eq!(*command, format!("{:?}", Action::<Stock>::Attack(D)));
    assert!(matches!(refusal, Refusal::Target(_)), "{refusal}");
    assert!(*seed > 0 && play(0..*seed).is_ok());
    assert_eq!(play(*seed..seed + 1), Err(error));
}

#[test]
fn a_policy_that_only_passes_meets_the_round_limit() {
    let idler = || [Spawn::new("Idler", Stats::default()).controller(Player)];
    let battle = Setup::new(Stock, idler(), idler()).round_limit(9).start().unwrap();
    let (tally, ()) = simulate_with(&battle, 0..2, |_, _, _| Action::Pass, || ()).unwrap();
    assert_eq!(tally.count(Outcome::Timeout), 2);
}

#[cfg(feature = "rayon")]
#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let battle = close_fight().start().unwrap();
    let policy = |_: &_, prompt: Prompt<Stock>, rolls: &mut Rolls| {
        prompt.commands().nth(rolls.roll(2) as usize).unwrap()
    };
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            (
                simulate(&battle, 0..3_000),
                simulate_with(&battle, 0..1_200, policy, Diary::default).unwrap(),
            )
        })
    };
    let alone = on(1);
    assert!(on(2) == alone && on(7) == alone);
}

/// A measure that is on the heap, so that those alive at once can be counted.
struct Boxed(Box<u64>);

impl Sink<Stock> for Boxed {
    fn record(&mut self, _: Event<Stock>, _: Cast<Stock>) {
        *self.0 += 1;
    }
}

impl Measure<Stock> for Boxed {
    fn merge(&mut self, later: Self) {
        *self.0 += *later.0;
    }
}

#[test]
fn memory_does_not_grow_with_the_number_of_battles() {
    let battle = close_fight().start().unwrap();
    let play = |seeds| {
        simulate(&battle, 0..seeds);
        simulate_with(&battle, 0..seeds, by_default, || Boxed(Box::new(0))).unwrap();
    };
    let measured =
        || [1_024, 4_000].map(|seeds| allocation_counter::measure(|| play(seeds)).bytes_max);
    // Allocations are counted on one thread, so the work must be there too.
    #[cfg(feature = "rayon")]
    let measured =
        || rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(measured);
    let [few, many] = measured();
    assert!(many <= few, "{few} bytes, then {many}");
}
