//! What the referee allows.

use miniboss::*;

use super::court::*;

/// An entity whose data is 1 attacks its own side.
const CHARM: Rulings = Rulings {
    allows: |user, action, usual, _| {
        usual != (*user.data() == 1 && matches!(action, Action::Attack(_)))
    },
    ..STOCK
};

fn charmed() -> Spawn<Court> {
    Spawn::new("Charmed", Stats::new(30, 9, 0, 5)).data(1)
}

fn listed(fight: &mut Fight<Court>) -> Vec<Action<Court>> {
    fight.run().battle.prompt().unwrap().commands().collect()
}

#[test]
fn a_charmed_enemy_attacks_its_ally_and_with_none_left_itself() {
    let mut fight = CHARM.fight([post(50, 0)], [charmed(), post(20, 0)]);
    assert_eq!(fight.battle.default_target(fight.get(B)).map(Entity::id), Some(C));
    assert_eq!(fight.turns(1).hp(), [50, 30, 11]);
    assert_eq!(fight.turns(8).hp(), [50, 21, 0]);
}

#[test]
fn a_prompt_lists_opponents_then_allies_then_itself_but_no_one_untargetable() {
    let rulings = Rulings { allows: |_, action, _, _| action != Action::Flee, ..STOCK };
    let mut fight = rulings.fight([hero(), post(99, 0)], [post(9, 0), post(9, 0)]);
    let [a, b, c, d] = [A, B, C, D].map(Action::Attack);
    assert_eq!(listed(&mut fight), [c, d, b, a, Action::Defend, Action::Pass]);
    assert_eq!(fight.command(b).command(a).hp(), [30, 79, 9, 9]);

    fight.act(|ctx| [A, B, C].into_iter().for_each(|id| ctx.set_targetable(id, false)));
    assert_eq!(listed(&mut fight), [d, Action::Defend, Action::Pass]);
    assert_eq!(fight.battle.submit(A, b, &mut ()), Err(TargetError::WrongSide(B).into()));
    assert_eq!(fight.battle.submit(A, c, &mut ()), Err(TargetError::Untargetable(C).into()));
}

#[test]
fn a_forbidden_command_is_refused_and_passing_and_skills_never_are() {
    let rulings = Rulings { allows: |_, _, _, _| false, ..STOCK };
    let mut fight = rulings.fight([hero()], [post(9, 0)]);
    assert_eq!(listed(&mut fight), [Action::Pass]);
    for action in [Action::Attack(B), Action::Defend, Action::Flee] {
        assert_eq!(fight.battle.submit(A, action, &mut ()), Err(Refusal::Forbidden));
    }
    assert_eq!(
        fight.battle.submit(A, Action::Attack(A), &mut ()),
        Err(TargetError::WrongSide(A).into())
    );
    assert_eq!(fight.act(|ctx| _ = ctx.strike(B, 2)).hp(), [50, 7]);
}

#[test]
fn the_referee_cannot_allow_fleeing_that_the_setup_forbids() {
    let setup = Rulings { allows: |_, _, _, _| true, ..STOCK }.setup([hero()], [post(9, 0)]);
    let mut fight = Fight::of(setup.no_fleeing());
    assert_eq!(fight.run().battle.submit(A, Action::Flee, &mut ()), Err(Refusal::CannotFlee));
}

#[test]
fn a_forbidden_choice_gives_way_to_the_first_attack_allowed_or_a_pass() {
    let facts = |allows| {
        let chooser = actor(Script { act: |_| Choice::Take(Action::Attack(B)), ..Script::PLAIN });
        Rulings { allows, ..STOCK }.fight([chooser], [post(20, 0), post(20, 0)]).turns(1).facts()
    };
    let refused = Refused(A, Action::Attack(B));
    assert_eq!(facts(|_, action, _, _| action == Action::Attack(C)), [refused, struck(A, C, 9)]);
    assert_eq!(facts(|_, _, _, _| false), [refused, Passed(A)]);
}

#[test]
fn a_move_that_loses_its_target_is_cancelled_if_no_opponent_is_allowed() {
    let aims = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(B).strikes(4, 1)),
        ..Script::PLAIN
    };
    let mut fight = CHARM.fight([hero(), post(9, 0)], [actor(aims).data(1), post(9, 0)]);
    fight.facts();
    fight.act(|ctx| _ = ctx.dismiss(B)).turns(1);
    assert_eq!(fight.facts(), [Dismissed(B), IntentCancelled(C), struck(C, D, 9), Fell(D)]);
}

#[test]
fn a_move_that_loses_its_target_moves_to_one_that_is_allowed() {
    // An entity's data is its rank, and the middle one steps up as it hears the front one leave.
    let front_only = Rulings {
        allows: |_, action, usual, battle| match action {
            Action::Attack(target) => {
                usual && battle.entity(target).is_some_and(|target| *target.data() == 0)
            }
            _ => usual,
        },
        ..STOCK
    };
    let steps_up =
        Script { hears: Listens::SIDE, react: |ctx, _| *ctx.my_data_mut() = 0, ..Script::IDLE };
    let aims = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(C).strikes(4, 1)),
        ..Script::IDLE
    };
    let party = [post(9, 0).data(2), post(9, 0).data(1).controller(steps_up), hero()];
    let mut fight = front_only.fight(party, [actor(aims)]);
    assert_eq!(fight.command(Action::Flee).facts()[1..], [Fled(C), IntentMoved { of: D, to: B }]);
}

#[test]
fn a_simulation_answers_prompts_with_what_is_allowed() {
    let start = CHARM.setup([hero().data(1)], [post(9, 0)]).start().unwrap();
    assert_eq!(simulate(&start, 0..3).count(Outcome::EnemiesWon), 3);
}

#[test]
fn a_referee_that_overrides_nothing_resists_nothing_and_allows_the_usual() {
    struct Silent;

    impl Referee<Game> for Silent {}

    rules! {
        struct Game {
            type Effects = Effects<Shield, (), ()>;
            enum Mind { Warden(ShieldedMiniboss) }
            type Referee = Silent;
        }
    }
    let hero = Spawn::new("Hero", Stats::new(60, 9, 4, 12));
    let fight = crate::lab::fight::<Game>([hero], [shielded_miniboss()]);
    assert_eq!(fight.get(B).status(Shield), Some(36));
    let attack = |target| fight.battle.check(fight.get(A), Action::Attack(target));
    assert_eq!([B, A].map(attack), [Ok(()), Err(TargetError::WrongSide(A).into())]);
}
