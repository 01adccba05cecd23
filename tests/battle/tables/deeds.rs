//! What a move does, and to whom.

use super::*;
use crate::{
    facts::*,
    lab::{C, D},
};

/// Three heroes, of whom `B` is the weakest, against the boss `D`.
fn against_three(row: Move<Stock>) -> Fight<Stock> {
    fight([hero(90), hero(30), hero(60)], [boss(Table::new([row]))])
}

#[test]
fn a_preview_totals_the_blows_through_a_shield_that_breaks() {
    let enraged = boss(Table::new([Move::new("Pair").does(Deed::strike(4).blows(2))])).status(
        Enrage,
        Ratio::percent(150),
        Lasts::Forever,
    );
    let mut fight = fight([hero(60).status(Shield, 7, Lasts::Forever)], [enraged]);
    let [total] = fight.battle.preview_intent(B)[..] else { panic!("one entity takes them") };
    assert_eq!((total.target, total.low.lost, total.high.lost, total.high.absorbed), (A, 5, 5, 7));
    assert_eq!(fight.losses(), [5]);
    assert!(fight.battle.preview_intent(A).is_empty());
}

#[test]
fn a_preview_stops_where_the_blows_would() {
    let sweep = Move::new("Sweep").target(Target::AllOpponents).does(Deed::strike(25).blows(3));
    let lost = |fight: &Fight<Stock>, by| {
        fight.battle.preview_intent(by).iter().map(|total| total.high.lost).collect::<Vec<_>>()
    };
    assert_eq!(lost(&against_three(sweep), D), [75, 30, 60]);

    // The second blow's reflection fells the boss.
    let mirror = hero(900).status(Reflect, Ratio::ONE, Lasts::Forever);
    let mut fight =
        fight([mirror], [boss(Table::new([Move::new("Rush").does(Deed::strike(60).blows(5))]))]);
    assert_eq!(lost(&fight, B), [120]);
    assert_eq!(fight.command(Action::Pass).run().hp(), [780, 0]);
}

#[test]
fn each_target_is_whom_it_says() {
    let after = |target| against_three(hit("Jab", 5).target(target)).wait().hp();
    assert_eq!(after(Target::Default), [85, 30, 60, 100]);
    assert_eq!(after(Target::Weakest), [90, 25, 60, 100]);
    assert_eq!(after(Target::AllOpponents), [85, 25, 55, 100]);

    let mut fight = against_three(hit("Jab", 1).target(Target::Random));
    fight.meddle(|scene| scene.set_targetable(A, false)).wait();
    let mut aimed: Vec<_> =
        (0..20).map(|_| fight.wait().get(D).intent().unwrap().target.unwrap()).collect();
    aimed.sort();
    aimed.dedup();
    assert_eq!(aimed, [B, C]);
}

#[test]
fn a_heal_goes_to_the_weakest_ally_or_to_itself() {
    let mend = |target| Move::new("Mend").target(target).does(Deed::heal(Ratio::percent(10)));
    let after = |row| {
        let ally =
            |max, hp| boss(Table::new([Move::new("Rest")])).stats(Stats::new(max, 0, 0, 0)).hp(hp);
        fight([hero(9)], [boss(Table::new([row])).hp(60), ally(20, 15), ally(400, 100)]).wait().hp()
    };
    assert_eq!(after(mend(Target::WeakestAlly)), [9, 60, 15, 140]);
    assert_eq!(after(mend(Target::Itself)), [9, 70, 15, 100]);
    assert_eq!(after(hit("Drain", 2).does(Deed::heal(2))), [7, 62, 15, 100]);
}

#[test]
fn a_move_leaves_a_target_that_no_longer_fits() {
    let mut fight = against_three(hit("Spit", 1).target(Target::Weakest).target_lacks(Poison));
    let mut poison = |id| {
        fight.meddle(|scene| _ = scene.apply(id, Poison, 1, Lasts::Forever));
        fight.get(D).intent().and_then(|intent| intent.target)
    };
    assert_eq!([A, B, C].map(&mut poison), [Some(B), Some(C), None]);
}

#[test]
fn a_share_of_atk_is_announced_again_when_atk_changes() {
    let mut fight = duel(Table::new([Move::new("Slam").does(Deed::strike(Ratio::percent(300)))]));
    fight.meddle(|scene| scene.set_stats(B, Stats::new(100, 5, 0, 1)));
    assert_eq!(fight.get(B).intent().unwrap().strike.power, 15);
    assert_eq!(fight.losses(), [15]);
}

#[test]
fn statuses_are_gained_given_lost_and_dispelled() {
    let row = Move::new("Turn")
        .does(Deed::lose("debuffs"))
        .does(Deed::dispel("Shield"))
        .does(Deed::gain(Guard, (), Lasts::Turns(1)))
        .does(Deed::give(Poison, 2, Lasts::Rounds(3)));
    let burdened = |spawn: Spawn<Stock>| {
        spawn.status(Shield, 50, Lasts::Forever).status(Poison, 1, Lasts::Forever)
    };
    let mut fight = fight([burdened(hero(9))], [burdened(boss(Table::new([row])))]);
    let mut facts = fight.command(Action::Pass).turns(1).facts();
    facts.retain(|fact| {
        matches!(fact, StatusEnded(..) | StatusApplied(_, "Guard", ..) | StatusApplied(_, _, 2, _))
    });
    assert_eq!(
        facts,
        [
            StatusEnded(B, "Poison"),
            StatusEnded(A, "Shield"),
            StatusApplied(B, "Guard", 0, Lasts::Turns(1)),
            StatusApplied(A, "Poison", 2, Lasts::Rounds(3))
        ]
    );
}

#[test]
fn a_summon_stops_at_its_cap_and_waits_for_room() {
    let call = Move::new("Call").does(Deed::summon("imp").count(2).max_adds(3));
    let imp = boss(Table::new([Move::new("Rest")]));
    let mut fight =
        Fight::of(Setup::new(Stock, [hero(99)], [boss(Table::new([call]))]).recipe("imp", imp));
    assert_eq!([(); 3].map(|()| fight.wait().get(B).adds()), [2, 3, 3]);
    assert_eq!(fight.warned(B), "");
    assert_eq!(fight.wound(C, 100).wait().warned(B), "Call");
}

const FIRE: Tags = Tags::from_bits(4);

/// A strike on `A` misses if it is fire, and is otherwise covered by `B`.
struct Bodyguard;

impl Referee<Guarded> for Bodyguard {
    fn accuracy(blow: &Blow<Guarded>) -> Ratio {
        if blow.strike.tags.contains(FIRE) { Ratio::ZERO } else { Ratio::ONE }
    }

    fn cover(blow: &Blow<Guarded>) -> Option<EntityId> {
        (blow.target.id() == A).then_some(B)
    }
}

/// Dismisses its targets.
#[derive(Clone, Debug)]
struct Banish(u32);

impl OwnDeed<Guarded> for Banish {
    fn perform(&self, ctx: &mut Ctx<Guarded>, targets: &[EntityId]) {
        targets.iter().for_each(|&target| _ = ctx.dismiss(target));
    }

    fn check(&self, _: &Battle<Guarded>) -> Result<(), Invalid> {
        Invalid::if_zero("depth", self.0)
    }
}

rules! {
    struct Guarded {
        type Effects = Effects<(), (), (), Poison>;
        enum Mind { Player(Player), Table(MoveTable<Guarded, Banish>) }
        type Referee = Bodyguard;
        const TAGS: &[(&str, Tags)] = &[("fire", FIRE)];
    }
}

#[test]
fn what_rides_on_a_strike_goes_to_whoever_took_it() {
    let setup = |strike, rider| {
        let hero = Spawn::new("Hero", Stats::new(50, 1, 0, 9)).controller(Player);
        let table = MoveTable::new([Move::new("Sting").does(strike).does(rider)]);
        Setup::new(
            Guarded,
            [hero.clone(), hero],
            [Spawn::new("Wasp", Stats::new(9, 0, 0, 20)).controller(table)],
        )
    };
    let riders = |strike, rider| {
        let mut facts = Fight::of(setup(strike, rider)).turns(1).facts();
        facts.retain(|fact| matches!(fact, StatusApplied(..) | Dismissed(_)));
        facts
    };
    let poison = || Deed::give(Poison, 2, Lasts::Forever);
    assert_eq!(
        riders(Deed::strike(1).blows(3), poison()),
        [StatusApplied(B, "Poison", 2, Lasts::Forever)]
    );
    assert_eq!(riders(Deed::strike(1).tags(["fire"]), poison()), []);
    assert_eq!(riders(Deed::strike(1), Deed::own(Banish(1))), [Dismissed(B)]);

    let error = setup(Deed::strike(1), Deed::own(Banish(0))).start().unwrap_err().to_string();
    assert!(["Wasp", "Sting", "`depth`"].iter().all(|part| error.contains(part)), "{error}");
}

/// Forbids attacking whom the stock rules would attack by default.
struct SparesTheFirst;

impl Referee<Sparing> for SparesTheFirst {
    fn allows(
        user: &Entity<Sparing>,
        action: Action<Sparing>,
        battle: &Battle<Sparing>,
        usual: bool,
    ) -> bool {
        usual
            && battle.default_target(user).is_none_or(|first| action != Action::Attack(first.id()))
    }
}

rules! {
    struct Sparing {
        type Effects = Effects<(), (), ()>;
        enum Wolf { Table(MoveTable<Sparing>) }
        type Referee = SparesTheFirst;
    }
}

#[test]
fn a_table_picks_among_those_whom_the_engine_would_let_it_attack() {
    let table = MoveTable::new([Move::new("Hunt").target(Target::Weakest).does(Deed::strike(1))]);
    let heroes = [10, 20, 30].map(|hp| Spawn::new("Hero", Stats::new(hp, 1, 0, 9)));
    let wolf = Spawn::new("Wolf", Stats::new(99, 0, 0, 1)).controller(table);
    let mut battle = Setup::new(Sparing, heroes, [wolf]).start().unwrap();
    battle.step(&mut ());

    let wolf = battle.entity(D).unwrap();
    assert_eq!(wolf.intent().unwrap().target, Some(B));
    let allowed: Vec<bool> =
        battle.entities().map(|other| battle.may_attack(wolf, other)).collect();
    assert_eq!(allowed, [false, true, true, false]);
}

#[test]
fn a_preview_allows_for_the_deeds_before_the_strike_and_for_what_will_have_ended() {
    let rage = |lasts| Deed::gain(Enrage, Ratio::percent(200), lasts);
    let strip = Move::new("Rend")
        .does(rage(Lasts::UntilNextTurn))
        .does(Deed::dispel("Shield"))
        .does(Deed::strike(10));
    let late = hit("Club", 10).does(Deed::dispel("Shield")).does(rage(Lasts::UntilNextTurn));
    for (row, expected) in [(strip, [20, 20]), (late, [3, 10])] {
        let mut fight =
            fight([hero(99).status(Shield, 7, Lasts::Forever)], [boss(Table::new([row]))]);
        for lost in expected {
            assert_eq!(fight.battle.preview_intent(B)[0].high.lost, lost);
            assert_eq!(fight.losses(), [lost]);
        }
    }
}

#[test]
fn the_default_target_is_the_first_that_fits() {
    let mut fight = against_three(hit("Feast", 9).urgent().target_has(Poison));
    fight.meddle(|scene| _ = scene.apply(C, Poison, 1, Lasts::Forever));
    assert_eq!(fight.get(D).intent().unwrap().target, Some(C));
}
