use miniboss::*;

use super::{Game, Omen, combo, hero};
use crate::{
    facts::*,
    lab::{A, B, C, D, fight},
};

const SPLIT: Omen = Omen::Own("Split");

/// Winds up and slams, until at half HP it splits in two.
#[derive(Clone, Debug)]
pub struct RoyalOoze {
    splits_left: u32,
    splitting: bool,
}

fn ooze(hp: u32, splits_left: u32) -> Spawn<Game> {
    Spawn::new("Ooze", Stats::new(hp, 0, 0, 1))
        .controller(RoyalOoze { splits_left, splitting: false })
}

impl Controller<Game> for RoyalOoze {
    fn act(&mut self, ctx: &mut Ctx<Game>) -> Choice<Game> {
        let Some(target) = ctx.target() else { return Choice::Defer };
        ctx.announce(Intent::new(Omen::Own("Wind up")).at(target).strikes(35, 1));
        Choice::Done
    }

    fn threshold(&self) -> Option<Ratio> {
        (self.splits_left > 0 && !self.splitting).then_some(Ratio::percent(50))
    }

    fn crossed(&mut self, ctx: &mut Ctx<Game>) {
        self.splitting = true;
        ctx.announce(Intent::new(SPLIT));
    }

    fn perform(&mut self, ctx: &mut Ctx<Game>) {
        ctx.deliver();
        if ctx.performing().is_some_and(|intent| intent.telegraph == SPLIT) {
            ctx.dismiss(ctx.id());
            for _ in 0..2 {
                ctx.summon(ooze(ctx.me().hp(), self.splits_left - 1)).ok();
            }
        }
    }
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
    fight.command(Action::Pass).command(combo(B, 80, 1)).run();
    let summons = |add| Summoned { by: B, add };
    assert_eq!(
        fight.facts()[3..],
        [IntentCancelled(B), Announced(B, SPLIT), Dismissed(B), summons(C), summons(D)]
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
