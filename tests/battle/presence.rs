use miniboss::*;

use crate::{facts::*, lab::*};

#[test]
fn a_fallen_add_is_forgotten_and_its_id_is_never_reused() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 9)]);
    fight.act(|ctx| {
        let add = ctx.summon(dummy("C", 1)).unwrap();
        assert_eq!((ctx.me().adds(), ctx.entity(add).unwrap().summoner()), (1, Some(A)));
        ctx.strike(add, 1);
        assert_eq!(
            (ctx.me().adds(), ctx.entity(add).map(Entity::presence)),
            (0, Some(Presence::Fallen))
        );
    });
    assert!(fight.battle.entity(C).is_none());
    fight.act(|ctx| assert_eq!((ctx.revive(C, 1), ctx.summon(dummy("D", 1))), (false, Ok(D))));
}

#[test]
fn a_forgotten_add_is_gone_even_from_a_large_battle() {
    let mut fight = fight([player("A", 9, 9)], (0..40).map(|_| dummy("B", 9)));
    const ADD: EntityId = EntityId::new(41);
    fight.act(|ctx| _ = ctx.summon(dummy("add", 1)).map(|add| ctx.strike(add, 1)));
    assert_eq!((fight.battle.entities().count(), fight.battle.entity(ADD).is_none()), (41, true));
    fight.act(|ctx| assert!(!ctx.revive(ADD, 1) && ctx.data_mut(ADD).is_none()));
}

#[test]
fn only_the_fallen_are_revived() {
    let mut fight = fight([player("A", 9, 9), dummy("B", 9), dummy("C", 9).hp(0)], [dummy("D", 9)]);
    fight.act(|ctx| {
        assert_eq!([ctx.dismiss(B), ctx.dismiss(B), ctx.flee(C)], [true, false, false]);
        assert_eq!([A, B, C].map(|id| ctx.revive(id, 0)), [false, false, true]);
    });
    assert_eq!((fight.hp(), fight.get(B).presence()), (vec![9, 9, 1, 9], Presence::Dismissed));
}

#[test]
fn an_invalid_add_is_refused() {
    fight([player("A", 9, 9)], [dummy("B", 9)]).act(|ctx| {
        for (add, field) in [
            (dummy("C", 0), "max_hp"),
            (dummy("C", 1).hp(0), "hp"),
            (dummy("C", 1).status(Stun, (), Lasts::Turns(0)), "lasts"),
        ] {
            assert_eq!(ctx.summon(add), Err(SummonError::Invalid(Invalid::Zero { field })));
        }
    });
}

#[test]
fn an_add_starts_as_a_reaction_or_when_it_is_revived() {
    const STARTS: Script = Script { start: |ctx| note(ctx, ctx.me().name().to_owned()), ..IDLE };
    let necromancer = Script {
        hears: Listens::EVERYONE,
        react: |ctx, event| _ = ctx.revive(event.entity().unwrap(), 1),
        ..IDLE
    };
    let mut fight = fight(
        [player("A", 9, 9), unit("late", 9, 0, 0).hp(0).controller(STARTS)],
        [unit("C", 9, 0, 0).controller(necromancer)],
    );
    fight.act(|ctx| {
        ctx.summon(unit("add", 1, 0, 0).controller(STARTS)).unwrap();
        let slain = ctx.summon(unit("slain", 1, 0, 0).controller(STARTS)).unwrap();
        ctx.strike(slain, 1);
        ctx.revive(B, 1);
        note(ctx, "acted");
    });
    assert_eq!(fight.notes(), ["acted", "add", "late", "slain"]);
}

#[test]
fn the_default_action_skips_the_untargetable_and_passes_with_no_target() {
    let hides = Script { start: |ctx| ctx.set_targetable(ctx.id(), false), ..IDLE };
    let mut fight =
        fight([unit("A", 9, 5, 9)], [unit("B", 9, 0, 0).controller(hides), dummy("C", 5)]);
    assert_eq!(
        fight.turns(3).facts(),
        [Targetable(B, false), Struck { by: A, on: C, lost: 5, absorbed: 0 }, Fell(C), Passed(A)]
    );
}

#[test]
fn a_party_that_flees_has_its_own_outcome() {
    let mut split = fight([player("A", 9, 9), dummy("B", 1)], [unit("C", 9, 5, 0)]);
    assert_eq!(split.command(Action::Flee).run().battle.outcome(), Some(Outcome::Fled));

    let mut routed = fight([dummy("A", 1)], [player("B", 9, 9)]);
    assert_eq!(routed.command(Action::Flee).battle.outcome(), Some(Outcome::PartyWon));

    let mut rearguard = fight([dummy("A", 1)], [player("B", 9, 9), unit("C", 9, 5, 0)]);
    assert_eq!(rearguard.command(Action::Flee).run().battle.outcome(), Some(Outcome::EnemiesWon));
}

#[test]
fn a_party_is_carried_wounded_or_fallen() {
    let hero = player("B", 30, 1).data(7).status(Shield, 50, Lasts::Forever);
    let mut first = fight([dummy("A", 4).data(1), hero.hp(20)], [unit("C", 10, 5, 9)]);
    first
        .act(|ctx| *ctx.my_data_mut() += std::mem::replace(ctx.data_mut(A).unwrap(), 0))
        .command(Action::Attack(C));

    let mut second = fight(
        first.battle.entities().filter(|one| one.side() == Side::Party).map(Entity::carry),
        [dummy("C", 9)],
    );
    assert_eq!((second.hp(), second.get(A).presence()), (vec![0, 20, 9], Presence::Fallen));
    assert_eq!((second.get(B).data(), second.get(B).status(Shield)), (&8, None));
    assert!(matches!(second.get(B).controller(), Some(Mind::Player(_))));
    second.act(|ctx| assert!(ctx.revive(A, 4)));

    let third = fight([first.get(B).carry().effects(*first.get(B).effects())], [dummy("C", 9)]);
    assert_eq!(third.get(A).status(Shield), Some(45));
}

#[test]
fn a_crowd_keeps_its_order_and_its_targets_as_most_of_its_adds_go() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 9)]);
    fight.act(|ctx| (0..200).for_each(|_| _ = ctx.summon(dummy("Add", 1)).unwrap()));
    fight.act(|ctx| {
        for number in (2..202).filter(|number| number % 3 != 0) {
            assert!(ctx.dismiss(EntityId::new(number)));
        }
    });
    let numbers = |one: &Entity<Lab>| one.id().number();
    let kept = (3..202).step_by(3);
    assert!(fight.battle.living(Side::Party).map(numbers).eq((0..1).chain(kept.clone())));
    assert!(fight.battle.waiting().map(numbers).eq((1..2).chain(kept)));
}

const PHOENIX: Script = Script {
    start: |ctx| note(ctx, "started"),
    react: |ctx, _| _ = ctx.revive(ctx.id(), 5),
    ..IDLE
};

#[test]
fn one_that_falls_before_it_starts_and_revives_itself_starts() {
    let ambush = Script { start: |ctx| _ = ctx.strike(B, 99), ..IDLE };
    let ambushed = fight([dummy("A", 9).controller(ambush)], [dummy("B", 9).controller(PHOENIX)]);
    assert_eq!((ambushed.notes(), ambushed.get(B).hp()), (&["started".to_owned()][..], 5));

    let mut summoned = fight([player("A", 9, 9)], [dummy("B", 9)]);
    summoned.act(|ctx| {
        let add = ctx.summon(dummy("C", 9).controller(PHOENIX)).unwrap();
        ctx.strike(add, 99);
    });
    assert_eq!(summoned.notes(), ["started"]);
}

/// Splits once, in its action.
const SLIME: Script = Script {
    start: |ctx| note(ctx, format!("{} starts", ctx.id().number())),
    act: |ctx| {
        if ctx.id() == B {
            let copy = ctx.summon(ctx.me().carry()).unwrap();
            ctx.damage(copy, 1);
        }
        note(ctx, format!("{} acts", ctx.id().number()));
        Choice::Done
    },
    react: |ctx, event| {
        if let Event::Hit { .. } = event {
            note(ctx, format!("{} is hit", ctx.id().number()))
        }
    },
    ..IDLE
};

#[test]
fn a_copy_that_is_summoned_in_a_hook_has_the_controller() {
    for controller in [Mind::from(SLIME), (PLAIN, SLIME, PLAIN).into()] {
        let mut fight = fight([dummy("A", 9)], [dummy("B", 9).controller(controller)]);
        assert_eq!(fight.turns(2).notes(), ["1 starts", "1 acts", "2 starts", "2 is hit"]);
        assert_eq!(
            format!("{:?}", fight.get(C).controller()),
            format!("{:?}", fight.get(B).controller())
        );
        assert_eq!(fight.turns(3).notes().last().unwrap(), "2 acts");
    }
}

#[test]
fn a_spawn_that_lacks_its_controller_is_refused_anywhere_else() {
    let hoards = Script {
        start: |ctx| {
            let (copy, foe) = (ctx.me().carry(), dummy("C", 9));
            assert!(
                Setup::new(Lab, [copy.clone().controller(IDLE)], [foe.clone()]).start().is_ok()
            );
            note(ctx, Setup::new(Lab, [copy], [foe]).start().unwrap_err());
        },
        ..IDLE
    };
    assert_eq!(
        fight([dummy("A", 9).controller(hoards)], [dummy("B", 9)]).notes(),
        [
            "entity 0 (A): `controller` was carried while its hook ran or after that panicked, so only its own entity can summon the spawn"
        ]
    );
}
