//! A referee that asks the battle what it is being asked itself.

use std::panic::{AssertUnwindSafe, catch_unwind};

use miniboss::*;

use super::court::*;

fn preview(blow: &Blow<Court>) -> Preview {
    blow.battle.preview(blow.attacker.id(), blow.target.id(), blow.strike).unwrap()
}

#[test]
fn each_ruling_on_a_blow_gets_the_stock_rule_for_itself_and_the_referees_for_the_others() {
    let rulings = Rulings {
        cover: |blow| {
            let seen = preview(blow);
            (seen.target == B && seen.high.lost == blow.target.hp()).then_some(C)
        },
        accuracy: |blow| {
            let odds =
                blow.battle.strike_odds(blow.attacker.id(), blow.target.id(), blow.strike, 9);
            odds.unwrap().chance(|way| way.hit.is_some())
        },
        damage: |_, blow, _| (2 * preview(blow).low.damage, Tags::NONE),
        ..STOCK
    };
    for (hp, victim) in [(41, B), (40, C)] {
        let mut fight = rulings.fight([hero()], [post(hp, 0), post(99, 0)]);
        let seen = fight.battle.preview(A, B, 20).unwrap();
        assert_eq!((seen.target, seen.accuracy, seen.low.lost), (victim, Ratio::ONE, 40));
        assert_eq!(fight.command(Action::Attack(B)).facts().last(), Some(&struck(A, victim, 40)));
    }
}

#[test]
fn allows_gets_the_stock_default_target_and_check() {
    let not_the_first = Rulings {
        allows: |user, action, _, battle| {
            let first = battle.default_target(user).map(|first| Action::Attack(first.id()));
            battle.check(user, action).is_ok() && Some(action) != first
        },
        ..STOCK
    };
    let mut fight = not_the_first.fight([hero()], [post(99, 0), post(99, 0)]);
    let prompt = fight.run().battle.prompt().unwrap();
    assert!(prompt.targets().map(Entity::id).eq([C]));
    assert_eq!(
        (prompt.default_action(), prompt.check(Action::Attack(B))),
        (Action::Attack(C), Err(Refusal::Forbidden))
    );
}

#[test]
fn a_ruling_that_panics_is_asked_again_afterwards() {
    let rulings = Rulings { damage: |attack, _, _| (100 / attack, Tags::NONE), ..STOCK };
    let battle = rulings.fight([hero()], [post(99, 0)]).battle;
    assert!(catch_unwind(AssertUnwindSafe(|| battle.preview(A, B, 0))).is_err());
    assert_eq!(battle.preview(A, B, 4).unwrap().low.lost, 25);
}
