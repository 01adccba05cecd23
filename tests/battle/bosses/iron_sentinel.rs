use miniboss::*;

use super::{Game, Omen, combo, hero};
use crate::{
    facts::*,
    lab::{A, B, fight},
};

/// Cycles through announced moves, and curls up each time that it has lost enough HP.
#[derive(Clone, Debug, Default)]
pub struct IronSentinel {
    next_move: u32,
    lost: u32,
    curls: u32,
    turns_curled: u32,
    /// The last action that its spikes answered.
    answered: u64,
}

impl IronSentinel {
    fn announce(&mut self, ctx: &mut Ctx<Game>) {
        let Some(target) = ctx.target() else { return };
        ctx.announce(match self.next_move % 3 {
            0 => Intent::new(Omen::Own("Brace")),
            1 => Intent::new(Omen::Own("Crush")).at(target).strikes(32, 1),
            _ => Intent::new(Omen::Own("Flurry")).at(target).strikes(5, 4),
        });
    }
}

impl Controller<Game> for IronSentinel {
    fn start(&mut self, ctx: &mut Ctx<Game>) {
        self.announce(ctx);
    }

    fn perform(&mut self, ctx: &mut Ctx<Game>) {
        if self.next_move.is_multiple_of(3) {
            ctx.gain(Shield, 9, Lasts::Forever);
        }
        ctx.deliver();
        self.next_move += 1;
    }

    // With no move announced, it is curled up.
    fn act(&mut self, _: &mut Ctx<Game>) -> Choice<Game> {
        self.turns_curled = self.turns_curled.saturating_sub(1);
        Choice::Done
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        if self.turns_curled == 0 {
            self.announce(ctx);
        }
    }

    fn react(&mut self, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        let Event::Hit { attacker, damage, .. } = *event else { return };
        let first_of_action = std::mem::replace(&mut self.answered, ctx.actions()) != ctx.actions();
        if self.turns_curled > 0 {
            if let Some(attacker) =
                attacker.filter(|_| first_of_action && damage.kind == HitKind::Strike)
            {
                ctx.damage(attacker, 3);
            }
            return;
        }
        self.lost += damage.lost;
        if self.lost >= 30 + 10 * self.curls {
            (self.lost, self.curls, self.turns_curled) = (0, self.curls + 1, 2);
            ctx.cancel_claim();
            ctx.telegraph(Omen::Own("Curl"));
            ctx.gain(Shield, 20, Lasts::Forever);
        }
    }
}

fn sentinel() -> Spawn<Game> {
    Spawn::new("Sentinel", Stats::new(240, 0, 0, 1)).controller(IronSentinel::default())
}

#[test]
fn it_cycles_through_announced_moves() {
    let mut fight = fight([hero()], [sentinel()]);
    let mut seen = Vec::new();
    for _ in 0..4 {
        seen.push((
            fight.get(B).intent().unwrap().telegraph,
            fight.command(Action::Pass).run().get(A).hp(),
        ));
    }
    assert_eq!(
        seen,
        [("Brace", 1_000), ("Crush", 968), ("Flurry", 948), ("Brace", 948)]
            .map(|(omen, hp)| (Omen::Own(omen), hp))
    );
    assert_eq!(fight.get(B).status(Shield), Some(18));
}

#[test]
fn it_curls_for_two_turns_and_then_needs_ten_more() {
    let mut fight = fight([hero()], [sentinel()]);
    assert_eq!(
        fight.command(combo(B, 30, 1)).facts()[2..],
        [
            IntentCancelled(B),
            Telegraphed(B, Omen::Own("Curl")),
            StatusApplied(B, "Shield", 20, Lasts::Forever)
        ]
    );
    assert_eq!(fight.command(combo(B, 5, 4)).get(A).hp(), 997);
    assert_eq!(fight.run().facts().last(), Some(&Announced(B, Omen::Own("Brace"))));
    assert!(fight.command(combo(B, 39, 1)).get(B).intent().is_some());
    assert!(fight.command(combo(B, 10, 1)).get(B).intent().is_none());
    assert_eq!(fight.get(A).hp(), 997);
}
