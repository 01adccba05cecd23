//! The game of `examples/cards`, played as a simulation plays it.

#[path = "../../examples/cards/game/mod.rs"]
mod game;

use miniboss::{BattleEngine, Entity, Luck};

use self::game::{Game, KEEPER};
use super::TUNED;
use crate::{
    Contestant, Ending,
    dice::Dice,
    moves::{FIGHTS, Fight},
};

pub struct Engine {
    starts: [BattleEngine<Game>; FIGHTS.len()],
    battle: BattleEngine<Game>,
}

impl Default for Engine {
    fn default() -> Self {
        let starts = FIGHTS.map(|fight| game::setup(fight).start().unwrap());
        Self { battle: starts[0].clone(), starts }
    }
}

impl Contestant for Engine {
    fn play<T>(&mut self, fight: Fight, seed: u64, look: impl FnOnce(Ending) -> T) -> T {
        let (battle, mut policy, mut commands) = (&mut self.battle, Dice::new(!seed), 0);
        battle.clone_from(&self.starts[fight as usize]);
        battle.reseed(Luck::Seed(seed));
        while battle.run(&mut ()).is_none() {
            let command = game::at_random(battle.prompt().unwrap(), |bound| policy.roll(bound));
            battle.submit(KEEPER, command, &mut ()).unwrap();
            commands += 1;
        }
        let mut entities = battle.entities();
        let hp = std::array::from_fn(|_| entities.next().map_or(0, Entity::hp));
        look(Ending { rounds: battle.round(), commands, hp, piles: battle.shared() })
    }
}
