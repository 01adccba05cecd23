//! The game on the engine: a lighthouse keeper against what comes out of the sea.

mod foes;
mod keeper;
mod statuses;

use arrayvec::ArrayVec;
use miniboss::*;

pub use self::keeper::Play;
use self::{
    foes::{Captain, Crab, Eel, Jelly},
    keeper::{Burnt, Keeper, WhichToBurn},
    statuses::*,
};
use super::TUNED;
use crate::{
    deck::{HAND, Piles},
    moves::{FOES, Fight, HP_ROLL, KEEPER_HP, Move},
};

pub const KEEPER: EntityId = EntityId::new(0);

rules! {
    pub struct Game {
        type Effects = Effects<
            Shield,
            (),
            (Might, Sapped),
            (Exposed, Footing, Charm, Salvage, Barbs, Swell, Spite, Barnacles),
        >;
        enum Mind {
            Keeper((Keeper, Player)),
            Eel(Eel),
            Jelly(Jelly),
            Captain(Captain),
            Crab(Crab),
        }
        type Skill = Play;
        type Shared = Piles;
        type Telegraph = Move;
        type Referee = OnlyCards;
        type Note = Burnt;
        type Question = WhichToBurn;
        type Director = (Salvage, Barbs, Swell, Spite, Barnacles);
    }
}

pub struct OnlyCards;

impl Referee<Game> for OnlyCards {
    // There is no DEF, and a blow may come to 0.
    fn damage(attack: u32, _: &Blow<Game>, _: &mut Rolls) -> (u32, Tags) {
        (attack, Tags::NONE)
    }

    fn allows(_: &Entity<Game>, _: Action<Game>, _: &Battle<Game>, _: bool) -> bool {
        false
    }
}

pub fn setup(fight: Fight) -> Setup<Game> {
    let keeper = Spawn::new("Keeper", Stats::new(KEEPER_HP, 0, 0, 2)).controller((Keeper, Player));
    // A foe joins with the most HP that it can have, and rolls its own as it starts.
    let foe = |name| Spawn::new(name, Stats::new(fight.least_hp() + HP_ROLL - 1, 0, 0, 1));
    let jelly = |name, next| foe(name).controller(Jelly(next)).status(Charm, 1, Lasts::Forever);
    let mut foes = ArrayVec::<_, FOES>::new();
    match fight {
        Fight::Eel => foes.push(foe("Eel").controller(Eel::default())),
        Fight::Captain => foes.push(foe("Drowned Captain").controller(Captain::default())),
        Fight::Jellies => foes.extend([
            jelly("Blue Jelly", Move::Tangle),
            jelly("Pink Jelly", Move::Sting),
            jelly("Pale Jelly", Move::Tangle),
        ]),
        Fight::Crab => foes.push(
            foe("Old Crab")
                .controller(Crab::default())
                .status(Barnacles, 8, Lasts::Forever)
                .status(Shield, 8, Lasts::UntilNextTurn),
        ),
    }
    Setup::new(Game, [keeper], foes)
}

/// Plays any card that it can, and passes when there is none. `roll(n)` gives a number below `n`.
pub fn at_random(prompt: Prompt<Game>, roll: impl FnOnce(u32) -> u32) -> Action<Game> {
    let mut plays = ArrayVec::<_, { HAND * FOES }>::new();
    prompt.commands().filter(|&command| command != Action::Pass).for_each(|play| plays.push(play));
    plays.get(roll(plays.len() as u32) as usize).copied().unwrap_or(Action::Pass)
}
