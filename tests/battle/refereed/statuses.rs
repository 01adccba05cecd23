//! Refusing and resisting statuses, scaling healing, and a game's own stats.

use miniboss::*;

use super::court::*;

type Bare = <Court as Rules>::Effects;

const STUBBORN: Rulings = Rulings { resists: |_, _, _, _| true, ..STOCK };

fn warded(charges: u32) -> Spawn<Court> {
    post(99, 0).status(Ward, charges, Lasts::Forever)
}

#[test]
fn a_ward_refuses_at_once_and_is_spent() {
    let mut fight = STOCK.fight([hero()], [warded(1)]);
    fight.facts();
    fight.act(|ctx| {
        assert!(!ctx.apply(B, Frail, 150, Lasts::Forever));
        ctx.strike(B, 10);
        assert!(ctx.apply(B, Frail, 150, Lasts::Forever));
    });
    assert_eq!(
        fight.facts(),
        [
            StatusRefused(B, "Frail"),
            StatusEnded(B, "Ward"),
            struck(A, B, 10),
            StatusApplied(B, "Frail", 150, Lasts::Forever)
        ]
    );
}

#[test]
fn only_the_first_refuser_changes_and_what_is_held_stays() {
    let mut effects = Bare::default();
    effects.apply(Poison, 2, Lasts::Turns(1));
    effects.apply(Ward, 2, Lasts::Forever);
    effects.apply(Seal, 5, Lasts::Forever);
    let refuser = |result| match result {
        Applied::Refused { by, .. } => by,
        other => panic!("{other:?}"),
    };

    let before = effects;
    assert_eq!(refuser(effects.apply(Shield, 5, Lasts::Forever)), "Seal");
    assert_eq!(effects, before);
    assert_eq!(refuser(effects.apply(Poison, 9, Lasts::Forever)), "Ward");
    assert_eq!(effects.status(Ward), Some(1));
    effects.apply(Poison, 9, Lasts::Forever);
    let held: Vec<_> =
        effects.statuses().map(|held| (held.name, held.strength, held.lasts)).collect();
    assert_eq!(held, [("Poison", 2, Lasts::Turns(1)), ("Seal", 5, Lasts::Forever)]);
}

#[test]
fn a_status_is_judged_by_its_incoming_state_and_not_the_merged_one() {
    let mut effects = Bare::default();
    effects.apply(Stages, -2, Lasts::Forever);
    effects.apply(Seal, 5, Lasts::Forever);
    effects.apply(Ward, 1, Lasts::Forever);
    for _ in 0..2 {
        assert_eq!(effects.apply(Shield, 4, Lasts::Forever), Applied::Took);
    }
    assert_eq!(effects.apply(Stages, 1, Lasts::Forever), Applied::Took);
    assert_ne!(effects.apply(Stages, -1, Lasts::Forever), Applied::Took);
    assert_eq!((effects.status(Shield), effects.status(Stages)), (Some(8), Some(-1)));
}

#[test]
fn no_one_is_asked_about_a_status_that_would_change_nothing() {
    let rulings = Rulings { resists: |_, _, _, _| panic!("the referee was asked"), ..STOCK };
    let mut fight = rulings.fight([hero()], [warded(1).status(Frail, 150, Lasts::Forever)]);
    fight.facts();
    fight.act(|ctx| {
        assert!(!ctx.apply(B, Poison, 0, Lasts::Forever));
        assert!(!ctx.apply(B, Poison, 1, Lasts::Turns(0)));
        assert!(!ctx.apply(B, Frail, 120, Lasts::Forever));
    });
    assert_eq!(fight.facts(), []);
    let mut effects = *fight.get(B).effects();
    assert_eq!(effects.apply(Frail, 120, Lasts::Forever), Applied::NoEffect);
    assert_eq!(effects.status(Ward), Some(1));
}

#[test]
fn the_referee_is_asked_before_a_ward_and_its_draws_count() {
    let rulings = Rulings {
        resists: |source, target, status, rolls| {
            assert_eq!(
                (source.id(), target.id(), status.strength, status.lasts),
                (A, B, 3, Lasts::Turns(2))
            );
            rolls.chance(Ratio::ONE)
        },
        ..STOCK
    };
    let mut fight = rulings.fight([hero()], [warded(1)]);
    fight.facts();
    fight.act(|ctx| assert!(!ctx.apply(B, Poison, 3, Lasts::Turns(2))));
    assert_eq!(fight.facts(), [StatusResisted(B, "Poison")]);
    assert_eq!(fight.get(B).status(Ward), Some(1));

    let mut once = STOCK.fight([hero()], [warded(1)]);
    assert_eq!(next_draws(&mut fight), next_draws(once.act(|ctx| _ = ctx.chance(Ratio::ONE))));
}

#[test]
fn joining_and_defending_are_never_refused() {
    struct Closed;

    impl Status for Closed {
        const NAME: &'static str = "Closed";
        type State = ();

        fn refuses((): &mut (), _: &StatusInfo) -> bool {
            true
        }
    }

    impl Passive for Closed {}

    rules! {
        struct Shut {
            type Effects = Effects<Shield, (), (), (Guard, Closed)>;
            enum Mind { Player(Player) }
        }
    }

    let shut = Spawn::new("Shut", Stats::default()).status(Closed, (), Lasts::Forever);
    let shut = shut.status(Shield, 1, Lasts::Forever).controller(Player);
    let mut fight = crate::lab::fight::<Shut>([shut.clone()], [shut]);
    assert_eq!(fight.command(Action::Defend).get(A).statuses().count(), 3);

    let mut fight = STUBBORN.fight([hero()], [warded(1).status(Poison, 1, Lasts::Forever)]);
    assert_eq!(fight.command(Action::Defend).get(A).status(Guard), Some(()));
    fight.act(|ctx| _ = ctx.summon(warded(1).status(Stun, (), Lasts::Forever)));
    assert_eq!([B, C].map(|id| fight.get(id).statuses().count()), [2, 2]);
}

#[test]
fn a_refusal_and_a_note_are_heard() {
    let heeds = Script {
        react: |ctx, event| match *event {
            Event::StatusRefused { status, .. } => ctx.note(ctx.id(), status.name),
            Event::Noted { note, .. } => *ctx.my_data_mut() += note.len() as u32,
            _ => {}
        },
        ..Script::IDLE
    };
    let mut fight = STUBBORN.fight([hero()], [actor(heeds), post(9, 0).hp(0)]);
    fight.act(|ctx| {
        ctx.apply(B, Stun, (), Lasts::Forever);
        ctx.note(C, "lies still");
        ctx.note(D, "is no one");
    });
    assert_eq!(
        fight.facts(),
        [StatusResisted(B, "Stun"), Noted(C, "lies still"), Noted(B, "Stun")]
    );
    assert_eq!(*fight.get(B).data(), 4);
}

#[test]
fn statuses_scale_healing_before_it_is_cut_but_not_reviving() {
    let wounded = |stage| post(40, 0).hp(10).status(Stages, stage, Lasts::Forever);
    let mut fight = STOCK.fight([hero()], [wounded(-2), wounded(-1), wounded(2)]);
    fight.facts();
    fight.act(|ctx| assert_eq!([B, C, D].map(|id| ctx.heal(id, 40)), [0, 20, 30]));
    assert_eq!(fight.facts(), [Healed(C, 20), Healed(D, 30)]);
    assert_eq!([B, C, D].map(|id| fight.get(id).effects().healing_taken(40)), [0, 20, 80]);

    fight.act(|ctx| {
        ctx.pierce(B, 99);
        ctx.revive(B, 7);
    });
    assert_eq!(fight.get(B).hp(), 7);
}

#[test]
fn statuses_change_a_games_own_stats() {
    let fight = STOCK.fight([hero().status(Stages, 1, Lasts::Forever)], [post(9, 0)]);
    let hero = fight.get(A);
    assert_eq!(
        (hero.game_stat(MAGIC, 10), hero.game_stat(MAGIC + 1, 10), hero.atk()),
        (15, 10, 20)
    );
    assert_eq!((hero.effects().game_stat(MAGIC, 10), fight.get(B).game_stat(MAGIC, 10)), (15, 10));
}

#[test]
fn a_dispel_takes_a_status_by_the_polarity_of_its_state() {
    let dispelled = |stage| {
        let mut effects = Bare::default();
        effects.apply(Stages, stage, Lasts::Forever);
        effects.dispel(|status| status.polarity == Polarity::Debuff)
    };
    assert_eq!([-1, 1].map(dispelled), [1, 0]);
}

#[test]
fn a_negative_strength_shows_as_it_is() {
    let mut fight = STOCK.fight([hero()], [post(9, 0)]);
    fight.act(|ctx| _ = ctx.apply(B, Stages, -1, Lasts::Forever));
    assert_eq!(fight.facts(), [StatusApplied(B, "Stages", -1, Lasts::Forever)]);
    assert_eq!(fight.get(B).statuses().next().unwrap().to_string(), "Stages -1");
}

/// The telegraphs of the three minibosses that gain a status, and whether each then holds that.
fn telegraphs(rulings: Rulings, change: fn(Spawn<Court>) -> Spawn<Court>) -> [(usize, bool); 3] {
    [
        (shielded_miniboss(), "Shield"),
        (enraged_miniboss().hp(9), "Enrage"),
        (reflect_miniboss(), "Reflect"),
    ]
    .map(|(boss, name)| {
        let mut fight = rulings.fight([post(999, 0)], [change(boss)]);
        let facts = fight.turns(1).facts();
        let count = facts.iter().filter(|fact| matches!(fact, Telegraphed(..))).count();
        (count, fight.get(B).statuses().any(|status| status.name == name))
    })
}

#[test]
fn a_miniboss_telegraphs_a_status_only_if_it_then_has_it() {
    let resists_all = Rulings { resists: |_, _, _, _| true, ..STOCK };
    assert_eq!(telegraphs(resists_all, |boss| boss), [(1, true); 3]);
    assert_eq!(telegraphs(STOCK, |boss| boss.status(Seal, 1, Lasts::Forever)), [(0, false); 3]);
}

#[test]
fn only_a_buff_that_an_entity_gives_itself_cannot_be_resisted() {
    let resists_all = Rulings { resists: |_, _, _, _| true, ..STOCK };
    resists_all.fight([hero()], [post(9, 0)]).act(|ctx| {
        let lasts = Lasts::Forever;
        assert!(ctx.apply(A, Shield, 1, lasts) && ctx.gain(Stages, 1, lasts));
        assert!(!ctx.apply(B, Shield, 1, lasts) && !ctx.gain(Stages, -1, lasts));
    });
}
