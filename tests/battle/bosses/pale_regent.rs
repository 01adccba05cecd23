use miniboss::*;

use super::{Game, Omen, combo, hero};
use crate::lab::{C, fight};

pub type PaleRegent = Phases<
    (ShieldedMiniboss, SummonerMiniboss),
    Phases<(ReflectMiniboss, SummonerMiniboss), (EnragedMiniboss, Doom)>,
>;

/// A hit on the whole party, announced a turn ahead.
#[derive(Clone, Debug, Default)]
pub struct Doom {
    cadence: Cadence,
}

impl Controller<Game> for Doom {
    fn turn_end(&mut self, ctx: &mut Ctx<Game>) {
        if self.cadence.first_then_every(2) {
            ctx.announce(Intent::new(Omen::Own("Doom")).strikes(20, 1));
        }
    }
}

fn regent() -> Spawn<Game> {
    let later = Phases::new(Default::default(), Ratio::percent(33), Default::default());
    let phases: PaleRegent = Phases::new(Default::default(), Ratio::percent(66), later);
    Spawn::new("Regent", Stats::new(600, 10, 0, 10)).controller(phases)
}

#[test]
fn it_goes_through_three_phases_of_unchanged_templates() {
    let mut fight = fight(
        [hero(), Spawn::new("Squire", Stats::new(1_000, 0, 0, 0)).controller(Player)],
        [regent()],
    );
    assert_eq!(fight.get(C).status(Shield), Some(180));
    let mut round = |action| {
        fight.sink.0.clear();
        fight.command(action).command(Action::Pass);
        let lines = fight.told().into_iter().filter(|line| {
            line.ends_with('!') || line.contains("phase") || line.contains("cancel")
        });
        lines.collect::<Vec<_>>().join(" ")
    };
    assert_eq!([(); 3].map(|()| round(Action::Pass)), ["", "", "Chant!"]);
    // The new phase drops the chant, and its own cadences count from here.
    assert_eq!(
        round(combo(C, 180 + 204, 1)),
        "Regent's move is cancelled. Regent enters phase 2. Veil!"
    );
    // The announced summon goes before the veil's claim, which is kept.
    assert_eq!([(); 4].map(|()| round(Action::Pass)), ["", "Chant!", "", "Veil!"]);
    assert_eq!(round(combo(C, 198, 1)), "Regent enters phase 3. Fury! Doom!");

    let blows: Vec<_> = fight
        .command(Action::Pass)
        .run()
        .told()
        .into_iter()
        .filter(|line| line.starts_with("Regent hits"))
        .collect();
    assert_eq!(
        blows[blows.len() - 2..],
        ["Regent hits Hero for 30.", "Regent hits Squire for 30."]
    );
}
