use miniboss::{moves::*, *};

use super::{Game, Omen, combo, hero};
use crate::{
    facts::*,
    lab::{A, B, fight},
};

/// Cycles through announced moves, and curls up each time that it has lost enough HP.
pub type IronSentinel = (Shell, MoveTable<Game>);

#[derive(Clone, Copy, Debug, Default)]
pub struct Curled;

impl Status for Curled {
    const NAME: &'static str = "Curled";
    type State = ();
}

impl Passive for Curled {}

#[derive(Clone, Debug, Default)]
pub struct Shell {
    lost: u32,
    curls: u32,
    /// The last action that its spikes answered.
    answered: u64,
}

impl Controller<Game> for Shell {
    fn react(&mut self, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        let Event::Hit { attacker, damage, .. } = *event else { return };
        let first_of_action = std::mem::replace(&mut self.answered, ctx.actions()) != ctx.actions();
        if ctx.me().status(Curled).is_some() {
            let spiked = attacker.filter(|_| first_of_action && damage.kind == HitKind::Strike);
            return spiked.into_iter().for_each(|attacker| _ = ctx.damage(attacker, 3));
        }
        self.lost += damage.lost;
        if self.lost >= 30 + 10 * self.curls {
            (self.lost, self.curls) = (0, self.curls + 1);
            ctx.gain_telegraphed(Omen::Own("Curl"), Shield, 20, Lasts::Forever);
            ctx.gain(Curled, (), Lasts::Turns(2));
        }
    }
}

fn sentinel() -> Spawn<Game> {
    let table = MoveTable::new([
        Move::new("Brace").does(Deed::gain(Shield, 9, Lasts::Forever)),
        Move::new("Crush").does(Deed::strike(32)),
        Move::new("Flurry").does(Deed::strike(5).blows(4)),
        Move::new("Rest").sudden().urgent().has(Curled),
    ]);
    let mind = (Shell::default(), table.sequence(["Brace", "Crush", "Flurry"]));
    Spawn::new("Sentinel", Stats::new(240, 0, 0, 1)).controller(mind)
}

#[test]
fn it_cycles_through_announced_moves() {
    let mut fight = fight([hero()], [sentinel()]);
    let mut seen = Vec::new();
    for _ in 0..4 {
        seen.push((
            fight.omen(B, fight.get(B).intent().unwrap().telegraph),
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
            Telegraphed(B, Omen::Own("Curl")),
            StatusApplied(B, "Shield", 20, Lasts::Forever),
            StatusApplied(B, "Curled", 0, Lasts::Turns(2)),
            IntentCancelled(B)
        ]
    );
    assert_eq!(fight.command(combo(B, 5, 4)).get(A).hp(), 997);
    assert!(
        fight
            .run()
            .named_facts()
            .ends_with(&[Announced(B, Omen::Own("Brace")), StatusEnded(B, "Curled")])
    );
    assert!(fight.command(combo(B, 39, 1)).get(B).intent().is_some());
    assert!(fight.command(combo(B, 10, 1)).get(B).intent().is_none());
    assert_eq!(fight.get(A).hp(), 997);
}
