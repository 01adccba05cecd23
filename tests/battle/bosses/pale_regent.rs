use miniboss::{moves::*, *};

use super::{Game, Omen, combo, hero};
use crate::{
    facts::*,
    lab::{A, B, C, fight},
};

pub type PaleRegent = Phases<
    (ShieldedMiniboss, SummonerMiniboss),
    Phases<(ReflectMiniboss, SummonerMiniboss), (EnragedMiniboss, MoveTable<Game>)>,
>;

fn regent() -> Spawn<Game> {
    let doom = Move::new("Doom").every(2).target(Target::AllOpponents).does(Deed::strike(20));
    let last = (EnragedMiniboss::default(), MoveTable::new([doom]));
    let later = Phases::new(Default::default(), Ratio::percent(33), last);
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
        fight.facts();
        let mut facts = fight.command(action).command(Action::Pass).named_facts();
        facts.retain(|fact| {
            matches!(fact, Telegraphed(..) | Announced(..) | PhaseEntered(..) | IntentCancelled(_))
        });
        facts
    };
    let chant = Announced(C, Telegraph::Chant.into());
    let [veil, fury] = [Telegraph::Veil, Telegraph::Fury].map(|key| Telegraphed(C, key.into()));
    assert_eq!([(); 3].map(|()| round(Action::Pass)), [vec![], vec![], vec![chant]]);
    // The new phase drops the chant, and its own cadences count from here.
    assert_eq!(round(combo(C, 180 + 204, 1)), [IntentCancelled(C), PhaseEntered(C, 2), veil]);
    // The announced summon goes before the veil's claim, which is kept.
    assert_eq!([(); 4].map(|()| round(Action::Pass)), [vec![], vec![chant], vec![], vec![veil]]);
    assert_eq!(
        round(combo(C, 198, 1)),
        [PhaseEntered(C, 3), fury, Announced(C, Omen::Own("Doom"))]
    );

    let mut blows = fight.command(Action::Pass).run().facts();
    blows.retain(|fact| matches!(fact, Struck { by: C, .. }));
    assert_eq!(
        blows[blows.len() - 2..],
        [A, B].map(|on| Struck { by: C, on, lost: 30, absorbed: 0 })
    );
}
