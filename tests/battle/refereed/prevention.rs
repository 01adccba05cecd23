//! Preventing damage, in a battle, a `Hit` and a batch.

use miniboss::*;
use proptest::prelude::*;

use super::court::*;
use crate::seeded::{any_figure, check};

#[test]
fn a_cap_holds_against_a_reflection_a_strike_and_a_piercing_hit() {
    let capped = hero().hp(30).status(Cap, 2, Lasts::Forever);
    let mirror = actor(Script {
        act: |ctx| {
            ctx.strike(A, 25);
            ctx.pierce(A, 40);
            Choice::Done
        },
        ..Script::PLAIN
    });
    let mut fight = STOCK.fight([capped], [mirror.status(Reflect, Ratio::ONE, Lasts::Forever)]);
    fight.act(|ctx| _ = ctx.strike(B, 6)).run();
    let taken: Vec<_> = hits(&fight.sink.1)[1..]
        .iter()
        .map(|hit| (hit.kind, hit.absorbed, hit.prevented))
        .collect();
    assert_eq!(
        taken,
        [(HitKind::Reflected, 0, 4), (HitKind::Strike, 0, 23), (HitKind::Indirect, 0, 38)]
    );
    assert_eq!(fight.get(A).hp(), 24);
}

#[test]
fn prevention_follows_shields_in_the_order_of_the_type_and_spends_only_when_it_acts() {
    let target = post(5, 0)
        .status(Endure, 1, Lasts::Forever)
        .status(Cap, 8, Lasts::Forever)
        .status(Shield, 30, Lasts::Forever)
        .status(Reflect, Ratio::ONE, Lasts::Forever);
    let mut fight = STOCK.fight([hero()], [target]);
    assert_eq!(fight.command(Action::Attack(B)).get(B).status(Endure), Some(1));

    let preview = fight.battle.preview(A, B, 20).unwrap();
    fight.run().facts();
    let facts = fight.command(Action::Attack(B)).facts();
    let hit = hits(&fight.sink.1)[1];
    assert_eq!((hit.absorbed, hit.prevented, hit.lost, hit.reflected), (10, 6, 4, 4));
    assert_eq!(preview.low, hit);
    assert_eq!(facts[1..3], [StatusEnded(B, "Shield"), StatusEnded(B, "Endure")]);
}

#[test]
fn a_preventer_cannot_raise_damage_and_overkill_is_not_prevented() {
    let mut effects = <Court as Rules>::Effects::default();
    effects.apply(Cap, 50, Lasts::Forever);
    let mut pierce = |power, mut hp| {
        let hit = Hit::indirect(power).pierce().land(&mut effects, &mut hp).finish();
        (hit.prevented, hit.lost)
    };
    assert_eq!([pierce(10, 99), pierce(60, 5)], [(0, 10), (10, 5)]);
}

#[test]
fn a_batch_of_a_stack_that_cannot_prevent_reports_none() {
    let mut effects =
        [(); 2].map(|()| EffectColumns::from_iter([Effects::<Shield, (), ()>::default()]));
    let [attackers, defenders] = &mut effects;
    let mut results = DamageColumns::default();

    let (mut attacker_hp, mut defender_hp) = ([9], [9]);
    let attackers = Rows::new(&[5], &mut attacker_hp, attackers);
    Batch::new(attackers, Rows::new(&[0], &mut defender_hp, defenders)).run(&mut results).unwrap();
    assert_eq!([results.lost[0], results.prevented(0), results.rebound_prevented(0)], [5, 0, 0]);
}

rules! {
    /// Few enough statuses that a hit and a batch run the absent ones too.
    struct Small {
        type Effects = Effects<Shield, Reflect, (), (Cap, Endure)>;
        enum SmallMind { Striker(Striker) }
        type Data = Tags;
    }
}

/// Strikes with its ATK, and with the tags in its data.
#[derive(Clone, Debug)]
struct Striker;

impl Controller<Small> for Striker {
    fn act(&mut self, ctx: &mut Ctx<Small>) -> Choice<Small> {
        ctx.strike(B, Strike::new(ctx.me().atk()).tagged(*ctx.me().data()));
        Choice::Done
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Fighter {
    stat: u32,
    hp: u32,
    effects: <Small as Rules>::Effects,
}

fn any_fighter() -> impl Strategy<Value = Fighter> {
    let statuses = prop::array::uniform4(prop::option::of(any_figure()));
    (any_figure(), any_figure(), statuses).prop_map(|(stat, hp, statuses)| {
        let [shield, reflect, cap, endure] = statuses.map(Option::unwrap_or_default);
        let mut effects = <Small as Rules>::Effects::default();
        effects.apply(Shield, shield / 4, Lasts::Forever);
        effects.apply(Reflect, Ratio::percent(reflect % 300), Lasts::Forever);
        effects.apply(Cap, cap, Lasts::Forever);
        effects.apply(Endure, endure % 3, Lasts::Forever);
        Fighter { stat, hp: hp.max(1), effects }
    })
}

/// A hit and its rebound, and both fighters after them.
fn by_hit([mut a, mut d]: [Fighter; 2], tags: Tags) -> ([DamageEvent; 2], [Fighter; 2]) {
    let hit = Hit::new(Strike::new(a.stat).tagged(tags))
        .multiply(&a.effects)
        .mitigate(d.stat, &d.effects);
    let hit = hit.absorb(&mut d.effects).land(&mut d.effects, &mut d.hp).reflect(&d.effects);
    ([hit, hit.rebound(&mut a.effects, &mut a.hp)], [a, d])
}

fn assert_a_battle_agrees(pair: [Fighter; 2], tags: Tags) {
    let [a, d] = pair.map(|one| {
        Spawn::<Small>::new("One", Stats::new(one.hp, one.stat, one.stat, 0)).effects(one.effects)
    });
    let mut fight = crate::lab::fight([a.data(tags).controller(Striker)], [d]);
    let (expected, after) = by_hit(pair, tags);
    let dealt = if expected[0].reflected == 0 { &expected[..1] } else { &expected };
    assert_eq!(hits(&fight.turns(1).sink.1), dealt);
    for (entity, fighter) in fight.battle.entities().zip(after) {
        assert_eq!(entity.hp(), fighter.hp);
        assert!(!entity.is_up() || *entity.effects() == fighter.effects);
    }
}

fn assert_a_batch_agrees(
    rows: &[([Fighter; 2], Tags)],
    level: VectorLevel,
    out: &mut DamageColumns,
) {
    let mut sides = [0, 1].map(|side| {
        let fighters = rows.iter().map(|(pair, _)| pair[side]);
        let (stat, hp): (Vec<_>, Vec<_>) = fighters.clone().map(|one| (one.stat, one.hp)).unzip();
        (stat, hp, fighters.map(|one| one.effects).collect::<EffectColumns<_>>())
    });
    let tags: Vec<_> = rows.iter().map(|row| row.1).collect();

    let [attackers, defenders] =
        sides.each_mut().map(|(stat, hp, effects)| Rows::new(stat, hp, effects));
    Batch::new(attackers, defenders).tags(&tags).limit(level).run(out).unwrap();

    for (row, &(pair, tags)) in rows.iter().enumerate() {
        let (expected, after) = by_hit(pair, tags);
        let figures = [
            [out.absorbed[row], out.prevented(row), out.lost[row]],
            [out.rebound_absorbed[row], out.rebound_prevented(row), out.rebound_lost[row]],
        ];
        assert_eq!(figures, expected.map(|hit| [hit.absorbed, hit.prevented, hit.lost]));
        let left = sides.each_ref().map(|(_, hp, effects)| (hp[row], effects.get(row)));
        assert_eq!(left, after.map(|one| (one.hp, Some(one.effects))));
    }
}

#[test]
fn prevention_is_the_same_in_a_battle_a_hit_and_a_batch() {
    let prevented = std::cell::Cell::new([0; 2]);
    // Reused, so that what one batch leaves in it must not show in the next.
    let out = std::cell::RefCell::new(DamageColumns::default());
    for len in [1, 7, 513, 33, 1_031] {
        let row = ([any_fighter(), any_fighter()], (0..2u32).prop_map(Tags::from_bits));
        check(2, prop::collection::vec(row, len), |rows| {
            for &(pair, tags) in &rows {
                assert_a_battle_agrees(pair, tags);
                let (hits, counts) = (by_hit(pair, tags).0, prevented.get());
                prevented.set([0, 1].map(|at| counts[at] + u32::from(hits[at].prevented != 0)));
            }
            for level in [VectorLevel::Baseline, VectorLevel::Avx2, VectorLevel::Avx512] {
                assert_a_batch_agrees(&rows, level, &mut out.borrow_mut());
            }
        });
    }
    assert!(prevented.get().iter().all(|&count| count > 50), "too few hits prevent: {prevented:?}");
}

#[test]
fn a_preventer_is_not_run_when_a_shield_has_left_no_damage() {
    struct Blink;

    impl Status for Blink {
        const NAME: &'static str = "Blink";
        fn prevent(uses: &mut u32, _: u32, _: u32, _: &HitView) -> u32 {
            *uses += 1;
            0
        }
        type State = u32;
    }

    impl Passive for Blink {}

    let mut effects = Effects::<Shield, (), (), Blink>::default();
    effects.apply(Shield, 5, Lasts::Forever);
    effects.apply(Blink, 0, Lasts::Forever);
    let uses = [5, 5].map(|power| {
        Hit::indirect(power).absorb(&mut effects).land(&mut effects, &mut 9).finish();
        effects.status(Blink)
    });
    assert_eq!(uses, [Some(0), Some(1)]);
}
