use miniboss::*;

use super::{Game, combo, hero};
use crate::{
    facts::*,
    lab::{A, B, C, D, Fight, fight},
};

/// Hides behind its guards, grows with each that falls, and raises them again.
#[derive(Clone, Debug, Default)]
pub struct BoneMarshal {
    cadence: Cadence,
}

fn guards(ctx: &Ctx<Game>, presence: Presence) -> Vec<EntityId> {
    let allies = ctx.entities().filter(|other| !other.opposes(ctx.me()) && other.id() != ctx.id());
    allies.filter(|guard| guard.presence() == presence).map(Entity::id).collect()
}

fn take_cover(ctx: &mut Ctx<Game>) {
    ctx.set_targetable(ctx.id(), guards(ctx, Presence::Up).is_empty());
}

impl Controller<Game> for BoneMarshal {
    fn hears(&self) -> Listens {
        Listens::SIDE
    }

    fn start(&mut self, ctx: &mut Ctx<Game>) {
        take_cover(ctx);
    }

    fn turn_start(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        if self.cadence.every(4) && !guards(ctx, Presence::Fallen).is_empty() {
            ctx.claim();
        }
    }

    fn perform(&mut self, ctx: &mut Ctx<Game>) {
        if let Some(&guard) = guards(ctx, Presence::Fallen).first() {
            ctx.revive(guard, u32::MAX);
        }
    }

    fn react(&mut self, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        match *event {
            Event::Fell { entity, .. } if entity == ctx.id() => {
                guards(ctx, Presence::Up).into_iter().for_each(|guard| _ = ctx.flee(guard));
            }
            Event::Fell { .. } => {
                let stats = ctx.me().base_stats();
                ctx.set_stats(ctx.id(), Stats { atk: stats.atk + 2, ..stats });
            }
            _ => {}
        }
        take_cover(ctx);
    }
}

fn muster(marshal: impl FnOnce(Spawn<Game>) -> Spawn<Game>) -> Fight<Game> {
    let guard = || Spawn::new("Guard", Stats::new(10, 1, 0, 1));
    let leader = Spawn::new("Marshal", Stats::new(150, 8, 0, 5)).controller(BoneMarshal::default());
    fight([hero()], [marshal(leader), guard(), guard()])
}

#[test]
fn it_hides_grows_and_revives_a_guard_every_fourth_turn() {
    let mut fight = muster(|marshal| marshal);
    assert_eq!(
        fight.run().battle.submit(A, combo(B, 1, 1), &mut ()),
        Err(TargetError::Untargetable(B).into())
    );
    let mut after = |action| {
        (fight.command(action).run().get(B).is_targetable(), fight.get(B).atk(), fight.get(C).hp())
    };
    assert_eq!(after(Action::Attack(C)), (false, 10, 0));
    assert_eq!(after(Action::Attack(D)), (true, 12, 0));
    assert_eq!(after(Action::Attack(B)), (true, 12, 0));
    assert_eq!(after(Action::Attack(B)), (false, 12, 10));
}

#[test]
fn its_guards_flee_when_it_falls() {
    let mut fight = muster(|marshal| marshal.status(Poison, 150, Lasts::Forever));
    fight.command(Action::Pass).facts();
    assert_eq!(fight.run().facts()[1..4], [Fell(B), Fled(C), Fled(D)]);
    assert_eq!(fight.battle.outcome(), Some(Outcome::PartyWon));
}
