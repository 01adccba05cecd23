//! Ratios, stacks, hits and batches, with no battle.

mod games {
    pub mod seeded;
}

use games::seeded::{any_figure, check};
use miniboss::*;
use proptest::prelude::*;

type Classic = Effects<Shield, Reflect, Enrage>;

const FIRE: Tags = Tags::from_bits(1);

/// Blocks whole hits, one for each charge. It divides by its state, so it must not run if absent.
struct Barrier;

impl Status for Barrier {
    const NAME: &'static str = "Barrier";
    type State = u32;

    fn is_spent(charges: u32) -> bool {
        charges == 0
    }
}

impl Absorbs for Barrier {
    fn absorb(charges: &mut u32, _: u32, _: &HitView) -> u32 {
        let everything = u32::MAX / *charges * *charges;
        *charges -= 1;
        everything
    }
}

/// Like `Barrier`, but branch-free, and it stops half of a hit.
struct Parry;

impl Status for Parry {
    const NAME: &'static str = "Parry";
    const BRANCH_FREE: bool = true;
    type State = u8;

    fn is_spent(charges: u8) -> bool {
        charges == 0
    }
}

impl Absorbs for Parry {
    fn absorb(charges: &mut u8, damage: u32, _: &HitView) -> u32 {
        *charges = charges.wrapping_sub(1);
        damage / 2
    }
}

/// A flat answer, and more for what shields took.
struct Thorns;

impl Status for Thorns {
    const NAME: &'static str = "Thorns";
    const BRANCH_FREE: bool = true;
    type State = u32;
}

impl Reflects for Thorns {
    fn reflect(damage: u32, _: u32, hit: &HitView) -> u32 {
        damage.saturating_add(hit.absorbed)
    }
}

struct Weaken;

impl Status for Weaken {
    const NAME: &'static str = "Weaken";
    const POLARITY: Polarity = Polarity::Debuff;
    type State = Ratio;
}

impl Multiplies for Weaken {
    fn multiply(ratio: Ratio, attack: u32, hit: &HitView) -> u32 {
        hit.scale(ratio, attack)
    }
}

struct Fireproof;

impl Status for Fireproof {
    const NAME: &'static str = "Fireproof";
    type State = ();

    fn damage_taken((): (), damage: u32, hit: &HitView) -> u32 {
        if hit.tags.contains(FIRE) { 0 } else { damage }
    }
}

impl Passive for Fireproof {}

type Mixed =
    Effects<(Parry, (Shield, Barrier)), (Reflect, Thorns), (Enrage, Weaken), (Guard, Fireproof)>;

fn strike<T: Stack>(
    strike: impl Into<Strike>,
    def: u32,
    attacker: &T,
    defender: &mut T,
    hp: &mut u32,
) -> DamageEvent {
    Hit::new(strike)
        .multiply(attacker)
        .mitigate(def, defender)
        .absorb(defender)
        .land(defender, hp)
        .reflect(defender)
}

#[test]
fn scale_is_the_exact_floor_and_saturates() {
    assert_eq!(Ratio::percent(29).scale(100), 29);
    assert_eq!(Ratio::from_basis_points(9_999).scale(u32::MAX), 4_294_537_798);
    assert_eq!(Ratio::from_basis_points(10_001).scale(u32::MAX), u32::MAX);
    assert_eq!(Ratio::percent(u32::MAX).basis_points(), u32::MAX);
}

#[test]
fn ratios_read_as_people_write_them() {
    for (text, points) in [
        ("30%", 3_000),
        (" 12.5 % ", 1_250),
        ("12,5\u{a0}%", 1_250),
        (".07％", 7),
        ("42949672.95%", u32::MAX),
    ] {
        assert_eq!(text.parse(), Ok(Ratio::from_basis_points(points)), "{text}");
    }
    use ParseRatioError::*;
    for (text, error) in [
        ("30", NoPercentSign),
        ("0.3", NoPercentSign),
        ("%", NotANumber),
        ("-5%", NotANumber),
        ("1,000%", TooPrecise),
        ("42949672.96%", TooLarge),
    ] {
        assert_eq!(text.parse::<Ratio>(), Err(error), "{text}");
    }
    assert_eq!(
        format!("{:?}", [3_000, 1_250, 7].map(Ratio::from_basis_points)),
        "[30%, 12.5%, 0.07%]"
    );
    check(256, any_figure(), |points| {
        let ratio = Ratio::from_basis_points(points);
        assert_eq!(ratio.to_string().parse(), Ok(ratio));
    });
}

#[test]
fn a_hit_reports_every_stage() {
    let (mut attacker, mut defender) = (Classic::default(), Classic::default());
    attacker.apply(Enrage, Ratio::percent(150), Lasts::Forever);
    attacker.apply(Shield, 3, Lasts::Forever);
    defender.apply(Shield, 6, Lasts::Forever);
    defender.apply(Reflect, Ratio::percent(50), Lasts::Forever);
    let (mut attacker_hp, mut defender_hp) = (50, 17);

    let hit = strike(20, 4, &attacker, &mut defender, &mut defender_hp);
    assert_eq!((hit.attack, hit.damage, hit.absorbed, hit.lost, hit.reflected), (30, 26, 6, 17, 8));
    let back = hit.rebound(&mut attacker, &mut attacker_hp);
    assert_eq!(
        (back.kind, back.damage, back.absorbed, back.lost, back.reflected),
        (HitKind::Reflected, 8, 3, 5, 0)
    );
    assert_eq!(
        (attacker_hp, defender_hp, attacker.status(Shield), defender.status(Shield)),
        (45, 0, None, None)
    );
}

#[test]
fn a_slot_runs_in_the_order_of_its_type() {
    macro_rules! attacks {
        ($slot:ty) => {
            [true, false].map(|enrage_first| {
                let mut effects = Effects::<(), (), $slot>::default();
                for enrage in [enrage_first, !enrage_first] {
                    if enrage {
                        effects.apply(Enrage, Ratio::percent(150), Lasts::Forever);
                    } else {
                        effects.apply(Weaken, Ratio::percent(50), Lasts::Forever);
                    }
                }
                strike(7, 0, &effects, &mut Effects::default(), &mut 99).attack
            })
        };
    }
    assert_eq!(attacks!((Enrage, Weaken)), [5, 5]);
    assert_eq!(attacks!((Weaken, Enrage)), [4, 4]);
}

#[test]
fn a_removed_status_leaves_nothing_behind() {
    let mut effects = Mixed::default();
    effects.apply(Weaken, Ratio::percent(50), Lasts::Forever);
    assert_ne!(effects, Mixed::default());
    assert_eq!(strike(15, 0, &effects, &mut Mixed::default(), &mut 99).lost, 7);
    assert_eq!(effects.remove(Weaken), Some(Ratio::percent(50)));
    assert_eq!(strike(15, 0, &effects, &mut Mixed::default(), &mut 99).lost, 15);
    assert_eq!(effects, Mixed::default());
}

#[test]
fn stacks_differ_by_state_and_duration() {
    let shield = |points, lasts| {
        let mut effects = Classic::default();
        effects.apply(Shield, points, lasts);
        effects
    };
    assert_ne!(shield(1, Lasts::Forever), shield(2, Lasts::Forever));
    assert_ne!(shield(1, Lasts::Forever), shield(1, Lasts::Turns(1)));
    assert_eq!(shield(1, Lasts::Turns(0)), shield(0, Lasts::Forever));
    assert_eq!(format!("{:?}", shield(4, Lasts::Turns(2))), r#"{"Shield": (4, Turns(2))}"#);
}

#[test]
fn a_hit_that_deals_nothing_spends_no_charge_and_wakes_no_thorns() {
    let mut defender = Mixed::default();
    defender.apply(Fireproof, (), Lasts::Forever);
    defender.apply(Barrier, 1, Lasts::Forever);
    defender.apply(Thorns, 3, Lasts::Forever);
    let before = defender;
    let hit = strike(Strike::new(9).tagged(FIRE), 0, &before, &mut defender, &mut 99);
    assert_eq!((hit.damage, hit.reflected, defender), (0, 0, before));

    let hit = strike(9, 0, &before, &mut defender, &mut 99);
    assert_eq!((hit.absorbed, hit.reflected, defender.status(Barrier)), (9, 0, None));
}

#[test]
fn absorbers_share_a_hit_and_reflectors_add_up() {
    let mut defender = Effects::<(Parry, Shield), (Reflect, Thorns), ()>::default();
    defender.apply(Parry, 2, Lasts::Forever);
    defender.apply(Shield, 4, Lasts::Forever);
    defender.apply(Reflect, Ratio::percent(50), Lasts::Forever);
    defender.apply(Thorns, 1, Lasts::Forever);
    let hit = strike(20, 0, &Effects::default(), &mut defender, &mut 99);
    assert_eq!((hit.absorbed, hit.lost, hit.reflected), (14, 6, 3 + 1 + 14));
    Hit::indirect(0).absorb(&mut defender).land(&mut defender, &mut 99).finish();
    assert_eq!(defender.status(Parry), Some(1));
}

#[test]
fn indirect_damage_skips_guard_and_reflect_and_may_pierce() {
    let mut effects = Mixed::default();
    effects.apply(Shield, 3, Lasts::Forever);
    effects.apply(Guard, (), Lasts::Forever);
    effects.apply(Reflect, Ratio::ONE, Lasts::Forever);
    assert_eq!(Hit::indirect(8).pierce().land(&mut effects, &mut 99).finish().lost, 8);
    let hit = Hit::indirect(8).absorb(&mut effects).land(&mut effects, &mut 99).reflect(&effects);
    assert_eq!((hit.absorbed, hit.lost, hit.reflected), (3, 5, 0));
}

#[test]
fn a_game_can_keep_its_own_turns() {
    let mut effects = Effects::<Shield, (), (), (Poison, Stun, Guard)>::default();
    effects.apply(Poison, 4, Lasts::Turns(2));
    effects.apply(Stun, (), Lasts::Turns(1));
    effects.apply(Guard, (), Lasts::UntilNextTurn);
    let list = |effects: &Effects<_, _, _, _>| {
        effects.statuses().map(|status| status.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(list(&effects), ["Poison 4 (2 turns)", "Stun (1 turn)", "Guard (until next turn)"]);

    let mut seen = Vec::new();
    for _ in 0..3 {
        let mut ticks = Vec::new();
        effects.start_turn(|_, tick| ticks.push(tick));
        seen.push((ticks, effects.is_stunned(), effects.status(Guard)));
        effects.end_turn(|_, _| panic!("nothing here ticks at a turn's end"));
    }
    let poison = vec![Tick::Damage(4.into())];
    assert_eq!(seen, [(poison.clone(), true, None), (poison, false, None), (vec![], false, None)]);
}

#[test]
fn a_dispel_takes_what_it_picks() {
    let mut effects = Mixed::default();
    effects.apply(Shield, 3, Lasts::Forever);
    effects.apply(Guard, (), Lasts::Forever);
    effects.apply(Weaken, Ratio::ONE, Lasts::Forever);
    assert_eq!(effects.dispel(|status| status.polarity == Polarity::Buff), 2);
    assert_eq!(effects.statuses().map(|status| status.name).collect::<Vec<_>>(), ["Weaken"]);
}

#[derive(Clone, Debug)]
struct Fighter<T> {
    stat: u32,
    hp: u32,
    effects: T,
}

fn any_fighter<T: Stack>(build: fn([Option<u32>; 9]) -> T) -> impl Strategy<Value = Fighter<T>> {
    let statuses = prop::array::uniform9(prop::option::of(any_figure()));
    (any_figure(), any_figure(), statuses).prop_map(move |(stat, hp, statuses)| Fighter {
        stat,
        hp,
        effects: build(statuses),
    })
}

macro_rules! build {
    ($stack:ty: $($index:literal $status:ident $state:expr),*) => {
        |figures: [Option<u32>; 9]| {
            let mut effects = <$stack>::default();
            $(if let Some(figure) = figures[$index] {
                effects.apply($status, $state(figure), Lasts::Turns(figure % 3 + 1));
            })*
            effects
        }
    };
}

fn batch_equals_scalar<T: Stack>(build: fn([Option<u32>; 9]) -> T) {
    let levels = [VectorLevel::Baseline, VectorLevel::Avx2, VectorLevel::Avx512];
    for len in [0, 1, 7, 8, 9, 15, 17, 31, 33, 255, 256, 257, 511, 512, 513, 1_031] {
        let row = (any_fighter(build), any_fighter(build), (0..2u32).prop_map(Tags::from_bits));
        check(2, prop::collection::vec(row, len), |rows| {
            let mut expected = rows.clone();
            let hits: Vec<_> = (expected.iter_mut())
                .map(|(a, d, tags)| {
                    let hit = strike(
                        Strike::new(a.stat).tagged(*tags),
                        d.stat,
                        &a.effects,
                        &mut d.effects,
                        &mut d.hp,
                    );
                    let back = hit.rebound(&mut a.effects, &mut a.hp);
                    [
                        hit.attack,
                        hit.damage,
                        hit.absorbed,
                        hit.lost,
                        hit.reflected,
                        back.absorbed,
                        back.lost,
                    ]
                })
                .collect();

            for level in levels.into_iter().filter(|&level| level <= VectorLevel::detect()) {
                let [mut a, mut d] = [0, 1].map(|side| {
                    let fighters = || rows.iter().map(|row| [&row.0, &row.1][side]);
                    let (stat, hp): (Vec<_>, Vec<_>) =
                        fighters().map(|one| (one.stat, one.hp)).unzip();
                    (stat, hp, fighters().map(|one| one.effects).collect::<EffectColumns<T>>())
                });
                let tags: Vec<_> = rows.iter().map(|row| row.2).collect();
                let mut out = DamageColumns::default();
                out.absorbed = vec![77; 20];
                out.reflected = vec![77; 20];
                out.rebound_absorbed = vec![77; 20];
                let batch = Batch::new(
                    Rows::new(&a.0, &mut a.1, &mut a.2),
                    Rows::new(&d.0, &mut d.1, &mut d.2),
                );
                batch.tags(&tags).limit(level).run(&mut out).unwrap();

                assert_eq!(out.lost.len(), len);
                let columns = [
                    out.attack,
                    out.damage,
                    out.absorbed,
                    out.lost,
                    out.reflected,
                    out.rebound_absorbed,
                    out.rebound_lost,
                ];
                for (row, (attacker, defender, _)) in expected.iter().enumerate() {
                    assert_eq!(
                        columns.each_ref().map(|column| column[row]),
                        hits[row],
                        "{level:?}, row {row}"
                    );
                    assert_eq!((a.1[row], a.2.get(row)), (attacker.hp, Some(attacker.effects)));
                    assert_eq!((d.1[row], d.2.get(row)), (defender.hp, Some(defender.effects)));
                }
            }
        });
    }
}

#[test]
fn a_batch_of_the_stock_statuses_equals_single_hits() {
    batch_equals_scalar(
        build!(Classic: 0 Shield u32::from, 1 Reflect Ratio::from_basis_points, 2 Enrage Ratio::from_basis_points),
    );
}

#[test]
fn a_batch_of_a_games_statuses_equals_single_hits() {
    batch_equals_scalar(build!(Mixed:
        0 Shield u32::from, 1 Reflect Ratio::from_basis_points, 2 Enrage Ratio::from_basis_points,
        3 Barrier |figure| u32::from(figure % 4 == 0), 4 Parry |figure| (figure % 3) as u8, 5 Thorns u32::from,
        6 Weaken Ratio::from_basis_points, 7 Guard |_| (), 8 Fireproof |_| ()));
}

#[test]
fn a_batch_scales_exactly_beside_every_kind_of_boundary() {
    // Products just below, at and above a multiple of 10,000, and either side of saturating.
    let ratios = [1, 7, 2_900, 9_999, 10_000, 10_001, 15_000, 65_537, 1 << 31, u32::MAX];
    for points in ratios {
        let saturating = ((1u64 << 32) * 10_000 / u64::from(points)).min(u32::MAX.into()) as u32;
        let powers: Vec<u32> = (0..10_001)
            .flat_map(|by| [by, saturating.wrapping_sub(by), saturating.wrapping_add(by)])
            .collect();
        let mut enraged = Classic::default();
        enraged.apply(Enrage, Ratio::from_basis_points(points), Lasts::Forever);
        let [mut a, mut d] =
            [(); 2].map(|()| (powers.clone(), powers.iter().map(|_| enraged).collect()));
        let mut out = DamageColumns::default();
        Batch::new(Rows::new(&powers, &mut a.0, &mut a.1), Rows::new(&powers, &mut d.0, &mut d.1))
            .run(&mut out)
            .unwrap();
        for (&power, attack) in powers.iter().zip(out.attack) {
            let exact = (u128::from(power) * u128::from(points) / 10_000).min(u32::MAX.into());
            assert_eq!(u128::from(attack), exact, "{power} at {points}");
        }
    }
}

#[test]
fn unequal_columns_are_refused_by_name_and_nothing_changes() {
    let names = [
        "attackers' HP",
        "attackers' effects",
        "defenders' DEF",
        "defenders' HP",
        "defenders' effects",
        "tags",
    ];
    for (short, name) in names.into_iter().enumerate() {
        let len = |column| if column == short { 2 } else { 3 };
        let effects = |column| vec![Classic::default(); len(column)].into_iter().collect();
        let mut hp = vec![9; len(3)];
        let error = Batch::new(
            Rows::new(&[5; 3], &mut vec![9; len(0)], &mut effects(1)),
            Rows::new(&vec![0; len(2)], &mut hp, &mut effects(4)),
        )
        .tags(&vec![FIRE; len(5)])
        .run(&mut DamageColumns::default());
        assert_eq!(
            error.unwrap_err().to_string(),
            format!("the column of {name} has 2 rows, but there are 3 strikes")
        );
        assert!(hp.iter().all(|&hp| hp == 9));
    }
}

#[test]
fn columns_have_no_rows_past_their_end() {
    let mut columns = EffectColumns::default();
    assert!(columns.is_empty());
    columns.push(Classic::default());
    assert_eq!((columns.get(1), columns.replace(1, Classic::default())), (None, None));
    assert_eq!((columns.clone().len(), columns.is_empty()), (1, false));
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[test]
fn the_widest_level_is_the_processors() {
    assert_eq!(VectorLevel::detect() >= VectorLevel::Avx2, is_x86_feature_detected!("avx2"));
    // VBMI2 marks the processors that AVX-512 does not slow down.
    let fast_avx512 =
        is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512vbmi2");
    assert_eq!(VectorLevel::detect() == VectorLevel::Avx512, fast_avx512);
}

#[test]
fn a_removed_shield_absorbs_nothing_in_a_hit_or_a_batch() {
    let mut bare = Classic::default();
    bare.apply(Shield, 50, Lasts::Forever);
    bare.remove(Shield);
    assert_eq!(strike(9, 0, &bare, &mut { bare }, &mut 99).lost, 9);

    let mut columns = EffectColumns::from_iter([Classic::default()]);
    assert_eq!(columns.replace(0, bare), Some(Classic::default()));
    let mut hp = [99];
    Batch::new(
        Rows::new(&[9], &mut [1], &mut columns.clone()),
        Rows::new(&[0], &mut hp, &mut columns),
    )
    .run(&mut DamageColumns::default())
    .unwrap();
    assert_eq!(hp, [90]);
}

#[test]
fn a_merge_that_spends_a_status_ends_it_and_no_other() {
    /// A second mark cancels the first. While held, it doubles ATK.
    struct Mark;

    impl Status for Mark {
        const NAME: &'static str = "Mark";
        type State = bool;

        fn merge(_: bool, _: bool) -> Merge<bool> {
            Merge::Replace(false)
        }

        fn is_spent(held: bool) -> bool {
            !held
        }

        fn stat(_: bool, _: Stat, value: u32) -> u32 {
            value * 2
        }
    }

    impl Passive for Mark {}

    let mut effects = Effects::<(), Reflect, (), (Mark, Poison)>::default();
    effects.apply(Reflect, Ratio::percent(50), Lasts::Forever);
    effects.apply(Poison, 0, Lasts::Forever);
    let atk = [(); 2].map(|()| {
        effects.apply(Mark, true, Lasts::Forever);
        effects.stat(Stat::Atk, 7)
    });
    assert_eq!(atk, [14, 7]);
    assert_eq!(
        effects.statuses().map(|status| status.to_string()).collect::<Vec<_>>(),
        ["Reflect 50"]
    );
}

#[test]
fn a_status_in_a_batch_sees_the_kind_and_the_attack_of_each_hit() {
    /// Stops nothing, and remembers what it saw.
    struct Witness;

    impl Status for Witness {
        const NAME: &'static str = "Witness";
        type State = Option<(HitKind, u32)>;
    }

    impl Absorbs for Witness {
        fn absorb(seen: &mut Self::State, _: u32, hit: &HitView) -> u32 {
            *seen = Some((hit.kind, hit.attack));
            0
        }
    }

    let mut effects = Effects::<Witness, Reflect, ()>::default();
    effects.apply(Witness, None, Lasts::Forever);
    effects.apply(Reflect, Ratio::percent(50), Lasts::Forever);
    let [mut attackers, mut defenders] = [[effects]; 2].map(EffectColumns::from_iter);
    Batch::new(
        Rows::new(&[20], &mut [99], &mut attackers),
        Rows::new(&[4], &mut [99], &mut defenders),
    )
    .run(&mut DamageColumns::default())
    .unwrap();
    let seen = [defenders, attackers].map(|columns| columns.get(0)?.status(Witness)?);
    assert_eq!(seen, [Some((HitKind::Strike, 20)), Some((HitKind::Reflected, 8))]);
}

#[test]
fn a_games_own_loop_ends_a_round() {
    let mut effects = Mixed::default();
    effects.apply(Guard, (), Lasts::UntilRoundEnd);
    effects.apply(Shield, 3, Lasts::Turns(2));
    effects.start_turn(|_, _| {});
    effects.end_turn(|_, _| {});
    assert_eq!(effects.status(Guard), Some(()));
    effects.end_round();
    assert_eq!((effects.status(Guard), effects.status(Shield)), (None, Some(3)));
}
