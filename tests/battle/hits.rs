use miniboss::*;

use crate::{facts::*, lab::*};

const HALF: Ratio = Ratio::percent(50);

fn mirrored(spawn: Spawn<Lab>) -> Spawn<Lab> {
    spawn.status(Reflect, HALF, Lasts::Forever)
}

#[test]
fn a_reflected_hit_is_absorbed_and_not_reflected_again() {
    let ready = |spawn| mirrored(spawn).status(Shield, 20, Lasts::Forever);
    let mut fight = fight([ready(unit("A", 100, 30, 9))], [ready(dummy("B", 100))]);
    fight.turns(1);
    assert_eq!(
        fight.facts()[4..],
        [
            Struck { by: A, on: B, lost: 10, absorbed: 20 },
            StatusEnded(B, "Shield"),
            Reflected { by: B, on: A, lost: 0, absorbed: 5 }
        ]
    );
    assert_eq!((fight.hp(), fight.get(A).status(Shield)), (vec![100, 90], Some(15)));
}

#[test]
fn a_hit_on_oneself_is_not_reflected() {
    let mut fight = fight([mirrored(player("A", 100, 9))], [dummy("B", 100)]);
    assert_eq!(fight.battle.preview(A, A, 10).unwrap().low.reflected, 0);
    assert_eq!(fight.act(|ctx| _ = ctx.strike(A, 10)).hp(), [90, 100]);
}

#[test]
fn healing_stops_at_max_hp_and_does_not_raise_the_fallen() {
    let party = [player("A", u32::MAX, 9), dummy("B", 10).hp(4), dummy("C", 10).hp(0)];
    let mut fight = fight(party, [dummy("D", 1)]);
    fight.act(|ctx| assert_eq!([ctx.heal(A, 1), ctx.heal(B, 99), ctx.heal(C, 5)], [0, 6, 0]));
    assert_eq!(fight.hp(), [u32::MAX, 10, 0, 1]);
    assert_eq!(fight.facts(), [Healed(B, 6)]);
}

#[test]
fn one_action_that_fells_both_sides_is_a_draw() {
    let mut fight = fight([player("A", 3, 9)], [dummy("B", 3)]);
    fight.act(|ctx| assert_eq!(ctx.strike_all(5, |_, _| true), 6));
    assert_eq!(fight.battle.outcome(), Some(Outcome::Draw));
}

#[test]
fn poison_fells_the_faster_first() {
    let poisoned = |name, spd| unit(name, 3, 0, spd).status(Poison, 5, Lasts::Forever);
    let mut fight = fight([poisoned("A", 9)], [poisoned("B", 1)]);
    assert_eq!(fight.run().battle.outcome(), Some(Outcome::EnemiesWon));
    assert_eq!(fight.hp(), [0, 3]);
}

#[test]
fn fury_follows_the_action_that_caused_it() {
    let twice = Script {
        act: |_| Choice::Take(Action::Skill(Do(|ctx| _ = ctx.strike_times(A, 14, 2)))),
        ..PLAIN
    };
    let fury = Script {
        threshold: Some(HALF),
        crossed: |ctx| _ = ctx.gain(Enrage, Ratio::percent(150), Lasts::Forever),
        ..IDLE
    };
    let reaver = enraged_miniboss().hp(72).controller((twice, fury, IDLE));
    let mut fight = fight([mirrored(dummy("A", 100))], [reaver]);
    fight.facts();
    let hit = Struck { by: B, on: A, lost: 14, absorbed: 0 };
    let back = Reflected { by: A, on: B, lost: 7, absorbed: 0 };
    assert_eq!(
        fight.turns(1).facts(),
        [hit, back, hit, back, StatusApplied(B, "Enrage", 150, Lasts::Forever)]
    );
}

#[test]
fn a_preview_equals_the_strike() {
    let target =
        mirrored(Spawn::new("B", Stats::new(50, 0, 4, 0))).status(Shield, 6, Lasts::Forever);
    let mut fight = fight([player("A", 50, 9), dummy("fallen", 1).hp(0)], [target]);
    fight.act(|ctx| {
        let preview = ctx.preview(A, C, 15).unwrap();
        assert_eq!((preview.low.absorbed, preview.low.lost, preview.low.reflected), (6, 5, 2));
        assert_eq!(
            (ctx.strike(C, 15).map(|hit| *hit), preview.high),
            (Some(preview.low), preview.low)
        );
        assert_eq!((ctx.preview(A, B, 15), ctx.preview(B, A, 15)), (None, None));
    });
    assert_eq!(fight.hp(), [48, 0, 45]);
}

#[test]
fn several_hits_stop_when_either_falls() {
    let mut fight =
        fight([player("A", 7, 9), dummy("B", 1)], [dummy("C", 12), mirrored(dummy("D", 100))]);
    assert_eq!(fight.act(|ctx| assert_eq!(ctx.strike_times(C, 5, 9), 12)).facts().len(), 1 + 3 + 1);
    fight.act(|ctx| {
        assert_eq!(ctx.strike_times(D, 10, 9), 20);
        assert_eq!(ctx.strike_all(10, Entity::opposes), 0);
    });
    assert_eq!(fight.hp(), [0, 1, 0, 80]);
}

#[test]
fn a_hit_on_many_finishes_as_it_began_though_its_attacker_falls() {
    let attacker = player("A", 1, 9).status(Enrage, Ratio::percent(200), Lasts::Forever);
    let mut fight =
        fight([attacker, dummy("B", 1)], [mirrored(dummy("C", 50)), mirrored(dummy("D", 50))]);
    fight.facts();
    fight.act(|ctx| _ = ctx.strike_all(5, Entity::opposes));
    assert_eq!(
        fight.facts(),
        [
            Struck { by: A, on: C, lost: 10, absorbed: 0 },
            Reflected { by: C, on: A, lost: 1, absorbed: 0 },
            Fell(A),
            Struck { by: A, on: D, lost: 10, absorbed: 0 },
            StatusEnded(A, "Enrage")
        ]
    );
}

#[test]
fn a_counter_is_a_full_hit_and_is_not_countered() {
    let counters = Script {
        react: |ctx, event| {
            if let Event::Hit { attacker: Some(attacker), damage, .. } = *event
                && damage.kind != HitKind::Reflected
            {
                ctx.counter(attacker, 4);
            }
        },
        ..PLAIN
    };
    let mut fight = fight(
        [mirrored(unit("A", 50, 9, 9)).controller(counters)],
        [unit("B", 50, 0, 1).controller(counters)],
    );
    assert_eq!(
        fight.turns(1).facts()[1..],
        [
            Struck { by: A, on: B, lost: 9, absorbed: 0 },
            Countered { by: B, on: A, lost: 4, absorbed: 0 },
            Reflected { by: A, on: B, lost: 2, absorbed: 0 }
        ]
    );
}

#[test]
fn indirect_damage_meets_shields_unless_it_pierces() {
    let target = mirrored(dummy("B", 50)).status(Shield, 3, Lasts::Forever).status(
        Guard,
        (),
        Lasts::Forever,
    );
    let mut fight = fight([player("A", 50, 9)], [target]);
    fight.facts();
    fight.act(|ctx| {
        assert_eq!([ctx.pierce(B, 4), ctx.damage(B, 4)].map(|hit| hit.unwrap().lost), [4, 1])
    });
    assert_eq!(
        fight.facts(),
        [
            Suffered { on: B, lost: 4, absorbed: 0 },
            Suffered { on: B, lost: 1, absorbed: 3 },
            StatusEnded(B, "Shield")
        ]
    );
}

#[test]
fn lowering_max_hp_lowers_hp_and_is_no_damage() {
    let mut fight = fight([player("A", 50, 9)], [dummy("B", 50).status(Shield, 5, Lasts::Forever)]);
    fight.facts();
    fight.act(|ctx| ctx.set_stats(B, Stats::new(0, 1, 2, 3)));
    assert_eq!(fight.facts(), [StatsChanged(B, Stats::new(1, 1, 2, 3))]);
    assert_eq!((fight.hp(), fight.get(B).status(Shield)), (vec![50, 1], Some(5)));
}

#[test]
fn a_hit_carries_its_tags() {
    let mut fight = fight([player("A", 50, 9)], [dummy("B", 50)]);
    fight.act(|ctx| {
        let strike = Strike::new(1)
            .tagged(Tags::from_bits(3))
            .tagged(Tags::from_bits(6) | Tags::from_bits(12));
        assert_eq!(ctx.strike(B, strike).unwrap().tags.bits(), 15);
    });
}
