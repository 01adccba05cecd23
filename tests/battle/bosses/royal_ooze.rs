use miniboss::{moves::*, *};

use super::{Game, Omen, combo, hero};
use crate::{
    facts::*,
    lab::{A, B, C, D, fight},
};

/// Leaves two oozes in its place, each of which may split this many times more.
#[derive(Clone, Debug)]
pub struct Split(u32);

impl OwnDeed<Game> for Split {
    fn perform(&self, ctx: &mut Ctx<Game>, _: &[EntityId]) {
        ctx.dismiss(ctx.id());
        for _ in 0..2 {
            ctx.summon(ooze(ctx.me().hp(), self.0)).ok();
        }
    }
}

/// Winds up and slams, until at half HP it splits in two.
fn ooze(hp: u32, splits: u32) -> Spawn<Game> {
    let split = |left| {
        Move::new("Split").urgent().hp_below(Ratio::percent(50)).does(Deed::own(Split(left)))
    };
    let moves = [Move::new("Wind up"), Move::new("Slam").does(Deed::strike(35))];
    let table = MoveTable::new(moves.into_iter().chain(splits.checked_sub(1).map(split)));
    Spawn::new("Ooze", Stats::new(hp, 0, 0, 1)).controller(table.sequence(["Wind up", "Slam"]))
}

#[test]
fn it_winds_up_and_then_hits_for_35() {
    let mut fight = fight([hero()], [ooze(140, 2)]);
    assert_eq!(
        [(); 4].map(|()| fight.command(Action::Pass).run().get(A).hp()),
        [1_000, 965, 965, 930]
    );
}

#[test]
fn it_splits_without_falling_and_each_half_splits_once_more() {
    let mut fight = fight([hero()], [ooze(140, 2)]);
    fight.command(Action::Pass).run().facts();
    fight.command(combo(B, 80, 1)).run();
    let summons = |add| Summoned { by: B, add };
    assert_eq!(
        fight.named_facts()[1..6],
        [
            IntentCancelled(B),
            Announced(B, Omen::Own("Split")),
            Dismissed(B),
            summons(C),
            summons(D)
        ]
    );
    assert_eq!([C, D].map(|half| fight.get(half).name()), ["Ooze"; 2]);
    assert_eq!(
        (fight.hp(), fight.get(B).presence()),
        (vec![1_000, 60, 60, 60], Presence::Dismissed)
    );

    let standing = |fight: &crate::lab::Fight<Game>| {
        fight.battle.living(Side::Enemies).map(Entity::hp).collect::<Vec<_>>()
    };
    assert_eq!(standing(fight.command(combo(C, 35, 1)).run()), [60, 25, 25]);
    assert_eq!(standing(fight.command(combo(EntityId::new(4), 20, 1)).run()), [60, 5, 25]);
}
