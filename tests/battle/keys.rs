//! Commands and positions as the keys of a search's tables.

use std::{
    collections::{BTreeSet, HashSet},
    convert::Infallible,
    fmt,
};

use miniboss::*;

use crate::lab::{A, B};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u32);

rules! {
    pub struct Cards {
        type Effects = Effects<(), (), (), ()>;
        enum Mind { Player(Player) }
        type Skill = Card;
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Skill<Cards> for Card {
    type Error = Infallible;

    fn check(&self, _: &Entity<Cards>, _: &Battle<Cards>) -> Result<(), Refusal> {
        Ok(())
    }

    fn perform(&self, _: &mut Ctx<Cards>) {}
}

#[test]
fn commands_are_keys_and_no_two_are_confused() {
    use Action::{Attack, Defend, Flee, Pass};
    let [one, two] = [1, 2].map(|card| Action::<Cards>::Skill(Card(card)));
    let all = [Attack(A), Attack(B), Defend, Flee, Pass, one, two];
    let twice = || all.into_iter().chain(all).rev();
    assert!(twice().collect::<BTreeSet<_>>().into_iter().eq(all));
    assert_eq!(twice().collect::<HashSet<_>>().len(), all.len());
    assert!(all.is_sorted_by(|earlier, later| earlier < later));
}

#[cfg(feature = "serde")]
mod positions {
    use serde_json::json;

    use super::*;

    fn at_prompt() -> BattleEngine<Stock> {
        let hero = Spawn::new("Hero", Stats::new(99, 20, 0, 12)).controller(Player);
        let setup = Setup::new(Stock, [hero], [enraged_miniboss()]).spread(Ratio::percent(10));
        let mut battle = setup.start().unwrap();
        battle.run(&mut ());
        battle
    }

    #[test]
    fn a_key_ignores_the_generator_and_nothing_else() {
        let battle = at_prompt();
        for (field, value, matters) in [
            ("/dice", json!("High"), false),
            ("/turns", json!(70), true),
            ("/actions", json!(70), true),
            ("/round", json!(7), true),
            ("/entities/1/body/hp", json!(139), true),
            ("/settings/round_limit", json!(7), true),
        ] {
            let mut state = serde_json::to_value(&battle).unwrap();
            *state.pointer_mut(field).expect(field) = value;
            let other: BattleEngine<Stock> = serde_json::from_value(state).unwrap();
            assert_ne!(other.checksum(), battle.checksum(), "{field}");
            assert_eq!(other.position_key() != battle.position_key(), matters, "{field}");
        }
    }

    #[test]
    fn two_paths_to_one_position_give_one_key() {
        let hero = Spawn::new("Hero", Stats::new(99, 5, 0, 12)).controller(Player);
        let post = || Spawn::new("Post", Stats::new(99, 0, 0, 1));
        let start = Setup::new(Stock, [hero], [post(), post()]).start().unwrap();
        let key = |targets: [u32; 2]| {
            let mut battle = start.fork(Luck::Seed(targets[0].into()));
            for target in targets {
                battle.run(&mut ());
                battle.submit(A, Action::Attack(EntityId::new(target)), &mut ()).unwrap();
            }
            battle.run(&mut ());
            battle.position_key().unwrap()
        };
        assert_eq!(key([1, 2]), key([2, 1]));
        assert_ne!(key([1, 2]), key([1, 1]));
    }

    #[test]
    fn the_copy_that_odds_play_on_has_a_key_but_only_its_clone_saves() {
        // The limit of 1 is too low, so the second answer is a sample.
        for limit in [99, 1] {
            let odds = at_prompt().odds(limit, |copy| {
                copy.submit(A, Action::Attack(B), &mut ()).unwrap();
                assert_eq!(copy.save(), Err(SaveError::WithinOdds));
                assert_eq!(copy.checksum(), Err(SaveError::WithinOdds));
                assert!(serde_json::to_string(copy).is_err());
                let loaded = BattleEngine::<Stock>::load(&copy.clone().save().unwrap()).unwrap();
                loaded.position_key().unwrap() == copy.position_key().unwrap()
            });
            assert_eq!((odds.chance(|&same| same), odds.is_exact()), (Ratio::ONE, limit == 99));
        }
    }
}
