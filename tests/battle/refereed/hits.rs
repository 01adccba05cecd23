//! The formula, accuracy and cover.

use miniboss::*;

use super::court::*;

fn four_and_two(attack: u32, blow: &Blow<Court>) -> u32 {
    (4 * attack).saturating_sub(2 * blow.target.def())
}

const FORMULA: Rulings =
    Rulings { damage: |attack, blow, _| (four_and_two(attack, blow), Tags::NONE), ..STOCK };
const BLIND: Rulings = Rulings { accuracy: |_| Ratio::ZERO, ..STOCK };
const C_COVERS: Rulings = Rulings { cover: |_| Some(C), ..STOCK };

fn sting(ctx: &mut Ctx<Court>) {
    if let Some(hit) = ctx.strike(B, 12) {
        ctx.apply(hit.target, Poison, 1, Lasts::Forever);
    }
}

/// Counters every blow that it hears of, whether that hit or not.
const VENGEFUL: Script = Script {
    react: |ctx, event| {
        if let Event::Hit { attacker: Some(attacker), .. }
        | Event::Missed { attacker, .. }
        | Event::Covered { attacker, .. } = *event
        {
            ctx.counter(attacker, 1);
        }
    },
    ..Script::PLAIN
};

#[test]
fn a_formula_replaces_the_stock_one_and_may_give_0() {
    let mut fight = FORMULA.fight([hero()], [post(99, 15), post(99, 45)]);
    fight.command(Action::Attack(B)).command(Action::Attack(C));
    assert_eq!(fight.facts(), [struck(A, B, 50), struck(A, C, 0)]);
}

#[test]
fn a_critical_is_tagged_and_then_guarded_and_absorbed() {
    let rulings =
        Rulings { damage: |attack, blow, _| (3 * four_and_two(attack, blow), CRITICAL), ..STOCK };
    let target = post(99, 15).status(Guard, (), Lasts::Forever).status(Shield, 30, Lasts::Forever);
    let mut fight =
        rulings.fight([hero()], [target, post(999, 15).status(Frail, 100, Lasts::Forever)]);
    let hit = hits(&fight.command(Action::Attack(B)).sink.1)[0];
    assert_eq!((hit.damage, hit.absorbed, hit.lost, hit.tags), (75, 30, 45, CRITICAL));

    // Statuses see the formula's tags beside the strike's own.
    fight.act(|ctx| _ = ctx.strike(C, Strike::new(20).tagged(Tags::from_bits(8))));
    let hit = hits(&fight.sink.1)[1];
    assert_eq!((hit.lost, hit.tags.bits()), (300, 9));
}

#[test]
fn the_formula_sees_the_strike_as_given_and_the_attack_after_the_spread_and_enrage() {
    let rulings = Rulings {
        damage: |attack, blow, _| {
            (blow.strike.power * 1_000 + attack + blow.attacker.data(), Tags::NONE)
        },
        ..STOCK
    };
    let hero = hero().data(500).status(Enrage, Ratio::percent(200), Lasts::Forever);
    let setup = rulings.setup([hero], [post(99_999, 0)]).spread(Ratio::percent(50));
    let Preview { low, high, .. } = setup.start().unwrap().preview(A, B, 20).unwrap();
    assert_eq!((low.lost, high.lost), (20_520, 20_560));
}

#[test]
fn every_kind_of_strike_goes_through_the_referee_and_nothing_else_does() {
    let rulings = Rulings {
        damage: |_, blow, _| (if blow.kind == HitKind::Counter { 6 } else { 4 }, Tags::NONE),
        ..STOCK
    };
    let mirror = post(99, 0).status(Reflect, Ratio::percent(50), Lasts::Forever);
    let mut fight = rulings.fight([hero()], [post(99, 0), mirror]);
    fight.command(Action::Attack(B)).act(|ctx| {
        ctx.strike_times(B, 1, 2);
        ctx.strike_all(1, Entity::opposes);
        ctx.counter(B, 1);
        ctx.damage(B, 1);
        ctx.announce(Intent::new(Telegraph::Fury).at(B).strikes(1, 1));
    });
    let lost: Vec<_> = hits(&fight.run().sink.1).iter().map(|hit| hit.lost).collect();
    assert_eq!(lost, [4, 4, 4, 4, 4, 2, 6, 1, 4]);
}

#[test]
fn the_stock_minibosses_work_under_another_formula() {
    let play = |boss| {
        let hero = Spawn::new("Hero", Stats::new(999, 7, 10, 1));
        Fight::of(FORMULA.setup([hero], [boss]).round_limit(5)).run().facts()
    };
    assert!(play(shielded_miniboss()).contains(&Struck { by: A, on: B, lost: 4, absorbed: 16 }));
    assert!(play(summoner_miniboss()).contains(&struck(C, A, 0)));
    assert!(play(enraged_miniboss()).contains(&struck(B, A, 4 * 21 - 20)));
    assert!(play(reflect_miniboss()).contains(&Reflected { by: B, on: A, lost: 11, absorbed: 0 }));
}

#[test]
fn a_refereed_battle_is_played_and_previewed_without_allocating() {
    let rulings = Rulings { accuracy: |_| Ratio::percent(70), cover: |_| Some(C), ..FORMULA };
    let hero = Spawn::new("Hero", Stats::new(9_999, 5, 0, 9));
    // The cap keeps the battle within 8 entities.
    let summoner = summoner_miniboss().controller(SummonerMiniboss::default().max_adds(4));
    let setup = rulings.setup([hero], [summoner, reflect_miniboss()]);
    let mut battle = setup.start().unwrap();
    let counted = allocation_counter::measure(|| {
        assert_eq!(battle.preview(A, B, 5).map(|preview| preview.target), Some(C));
        assert_eq!(battle.clone().run(&mut ()), battle.run(&mut ()));
    });
    assert_eq!((counted.count_total, battle.outcome()), (0, Some(Outcome::PartyWon)));
}

#[test]
fn a_miss_is_no_hit_and_touches_no_status() {
    let mut fight = BLIND.fight([hero()], [post(9, 0).status(Shield, 5, Lasts::Forever)]);
    fight.facts();
    assert_eq!(fight.act(sting).facts(), [Missed { by: A, on: B }]);
    let target = fight.get(B);
    assert_eq!((target.hp(), target.status(Shield), target.status(Poison)), (9, Some(5), None));
}

#[test]
fn a_miss_does_not_stop_a_flurry_or_a_strike_on_many() {
    let rulings =
        Rulings { accuracy: |blow| Ratio::percent(100 * (blow.target.id() != B) as u32), ..STOCK };
    let mut fight = rulings.fight([hero()], [post(9, 0), post(9, 0)]);
    fight.act(|ctx| {
        assert_eq!(ctx.strike_all(3, Entity::opposes), 3);
        assert_eq!(ctx.strike_times(B, 3, 2), 0);
    });
    let missed = Missed { by: A, on: B };
    assert_eq!(fight.facts(), [missed, struck(A, C, 3), missed, missed]);
}

#[test]
fn a_flurry_of_misses_stops_at_the_limit() {
    // With a controller it would hear each miss, and reach the limit on reactions too.
    let deaf = Spawn::new("Post", Stats::new(9, 0, 0, 0));
    let mut battle = BLIND.setup([hero()], [deaf]).start().unwrap();
    battle.run(&mut ());
    let flurry = crate::script::Do(|ctx| _ = ctx.strike_times(B, 1, u32::MAX));
    let mut facts = Facts::default();
    battle.submit(A, Action::Skill(flurry), &mut facts).unwrap();
    assert_eq!(facts.0.pop(), Some(LimitReached(Limit::Blows)));
    assert_eq!(facts.0.len(), limits::MAX_FLURRY as usize);
}

#[test]
fn a_miss_is_heard_and_a_missed_counter_is_not_countered() {
    let mut fight = BLIND.fight([actor(VENGEFUL)], [actor(VENGEFUL)]);
    assert_eq!(fight.turns(1).facts(), [Missed { by: A, on: B }, Missed { by: B, on: A }]);
}

#[test]
fn accuracy_is_drawn_once_below_100_percent_and_otherwise_not() {
    let draws = |accuracy, code| {
        next_draws(Rulings { accuracy, ..STOCK }.fight([hero()], [post(99, 0)]).act(code))
    };
    let (none, one) =
        (draws(STOCK.accuracy, |_| {}), draws(STOCK.accuracy, |ctx| _ = ctx.roll(10_000)));
    assert_ne!(none, one);
    assert_eq!(draws(|_| Ratio::ONE, sting), none);
    assert_eq!(draws(|_| Ratio::percent(130), sting), none);
    assert_eq!(draws(|_| Ratio::percent(99), sting), one);
    assert_eq!(draws(|_| Ratio::ZERO, sting), one);
    assert_eq!(draws(|_| Ratio::percent(50), |ctx| _ = ctx.preview(A, B, 1)), none);
    assert_eq!(draws(STOCK.accuracy, |ctx| _ = ctx.rolls().chance(Ratio::ZERO)), one);
}

#[test]
fn a_preview_gives_the_accuracy_and_both_ends_and_play_agrees() {
    let rulings = Rulings {
        accuracy: |_| Ratio::percent(90),
        damage: |attack, _, rolls| match rolls.chance(Ratio::percent(10)) {
            true => (3 * attack, CRITICAL),
            false => (attack, Tags::NONE),
        },
        ..STOCK
    };
    let mut fight = rulings.fight([hero()], [post(50, 0)]);
    let Preview { accuracy, low, high, target, .. } = fight.run().battle.preview(A, B, 20).unwrap();
    assert_eq!((accuracy, low.lost, high.lost, target), (Ratio::percent(90), 20, 50, B));

    let hp_left = |luck| {
        let mut fork = fight.battle.fork(luck);
        fork.submit(A, Action::Attack(B), &mut ()).unwrap();
        fork.entity(B).unwrap().hp()
    };
    assert_eq!([Luck::Low, Luck::High].map(hp_left), [50, 0]);
    let left: Vec<_> = (0..10_000).map(|seed| hp_left(Luck::Seed(seed))).collect();
    for (hp, percent) in [(50, 10), (30, 81), (0, 9)] {
        let count = left.iter().filter(|&&left| left == hp).count();
        assert!(count.abs_diff(percent * 100) < 130, "{count} left {hp} HP");
    }
}

#[test]
fn a_previews_accuracy_stops_at_100_percent() {
    let fight =
        Rulings { accuracy: |_| Ratio::percent(130), ..STOCK }.fight([hero()], [post(9, 0)]);
    assert_eq!(fight.battle.preview(A, B, 1).unwrap().accuracy, Ratio::ONE);
}

#[test]
fn a_guardian_takes_the_blow_and_its_poison_as_the_preview_said() {
    let mut fight = C_COVERS.fight([hero()], [post(30, 0), post(30, 5)]);
    let seen = |preview: Option<Preview>| preview.map(|preview| (preview.target, preview.low.lost));
    assert_eq!(seen(fight.battle.preview(A, B, 12)), Some((C, 7)));
    assert_eq!(seen(fight.battle.preview_uncovered(A, B, 12)), Some((B, 12)));
    assert_eq!(
        fight.act(sting).facts(),
        [Covered { by: C, on: B }, struck(A, C, 7), StatusApplied(C, "Poison", 1, Lasts::Forever)]
    );
}

#[test]
fn accuracy_is_that_against_the_guardian() {
    let rulings = Rulings { accuracy: |blow| Ratio::percent(*blow.target.data()), ..C_COVERS };
    let mut fight = rulings.fight([hero()], [post(30, 0).data(100), post(30, 0)]);
    assert_eq!(fight.battle.preview(A, B, 12).unwrap().accuracy, Ratio::ZERO);
    assert_eq!(fight.act(sting).facts(), [Covered { by: C, on: B }, Missed { by: A, on: C }]);
}

#[test]
fn a_blow_moves_once_and_only_onto_another_that_is_up() {
    let facts = |cover| {
        let enemies = [post(30, 0), post(30, 0), post(30, 0).hp(0)];
        Rulings { cover, ..STOCK }.fight([hero()], enemies).command(Action::Attack(B)).facts()
    };
    let next: fn(&Blow<Court>) -> _ = |blow| Some(if blow.target.id() == B { C } else { B });
    assert_eq!(facts(next), [Covered { by: C, on: B }, struck(A, C, 20)]);
    for cover in [
        |_: &Blow<Court>| Some(A),
        |_: &Blow<Court>| Some(B),
        |_: &Blow<Court>| Some(D),
        |_: &Blow<Court>| Some(EntityId::new(9)),
    ] {
        assert_eq!(facts(cover), [struck(A, B, 20)]);
    }
}

#[test]
fn cover_is_not_asked_for_a_strike_on_many_or_on_oneself() {
    let rulings = Rulings { cover: |_| panic!("cover was asked"), ..STOCK };
    let mut fight = rulings.fight([hero()], [post(30, 0)]);
    fight.act(|ctx| {
        ctx.strike(A, 1);
        ctx.strike_all(2, Entity::opposes);
        ctx.counter_all(3, Entity::opposes);
        ctx.announce(Intent::new(Telegraph::Fury).strikes(4, 1));
    });
    assert_eq!(fight.run().hp(), [49, 21]);
}

#[test]
fn a_flurry_outlasts_its_guardian_and_stops_when_its_own_target_falls() {
    let mut fight = C_COVERS.fight([hero()], [post(5, 0), post(8, 0), post(9, 0)]);
    fight.act(|ctx| assert_eq!(ctx.strike_times(B, 5, 9), 13));
    let covered = Covered { by: C, on: B };
    assert_eq!(
        fight.facts(),
        [covered, struck(A, C, 5), covered, struck(A, C, 3), Fell(C), struck(A, B, 5), Fell(B)]
    );
}

#[test]
fn what_a_covered_flurry_took_does_not_wrap() {
    let mut fight = C_COVERS.fight([hero()], [post(u32::MAX, 0), post(u32::MAX, 0)]);
    fight.act(|ctx| assert_eq!(ctx.strike_times(B, u32::MAX, 2), u32::MAX));
    assert_eq!(fight.hp(), [50, 0, 0]);
}

#[test]
fn a_covered_counter_is_not_countered() {
    let mut fight = C_COVERS.fight([hero()], [post(9, 0), actor(VENGEFUL)]);
    fight.act(|ctx| _ = ctx.counter(B, 4));
    assert_eq!(fight.hp(), [50, 9, 46]);

    // It hears that it covered a strike, and the hit.
    assert_eq!(fight.act(|ctx| _ = ctx.strike(B, 4)).hp()[0], 50 - 9 - 2);
}

#[test]
fn cover_can_ask_what_the_blow_would_do() {
    let rulings = Rulings {
        cover: |blow| {
            let preview =
                blow.battle.preview_uncovered(blow.attacker.id(), blow.target.id(), blow.strike)?;
            (preview.high.lost == blow.target.hp()).then_some(C)
        },
        ..STOCK
    };
    let mut fight = rulings.fight([hero()], [post(30, 0), post(30, 0)]);
    assert_eq!(fight.command(Action::Attack(B)).command(Action::Attack(B)).hp(), [50, 10, 10]);
}

#[test]
fn a_counter_on_many_finishes_though_its_dealer_falls_and_is_not_countered() {
    let sweeper = Script {
        react: |ctx, event| {
            if let Event::Hit { attacker: Some(B), damage, .. } = event
                && damage.kind != HitKind::Reflected
            {
                ctx.counter_all(6, Entity::opposes);
            }
        },
        ..Script::IDLE
    };
    let mirror = hero().status(Reflect, Ratio::percent(999), Lasts::Forever);
    let mut fight = STOCK.fight([actor(sweeper)], [mirror, actor(VENGEFUL)]);
    assert_eq!(fight.act(|ctx| _ = ctx.counter(A, 1)).hp(), [49, 50, 50]);
    fight.facts();
    let countered = |on| Countered { by: A, on, lost: 6, absorbed: 0 };
    let facts = fight.act(|ctx| _ = ctx.strike(A, 1)).facts();
    assert_eq!(
        facts[facts.len() - 5..],
        [
            countered(B),
            Reflected { by: B, on: A, lost: 39, absorbed: 0 },
            Fell(A),
            countered(C),
            Ended(Outcome::EnemiesWon)
        ]
    );
}
