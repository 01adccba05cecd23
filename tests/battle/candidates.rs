//! A skill that vouches for its candidates.

use std::{convert::Infallible, fmt};

use miniboss::*;

use crate::lab::{A, B};

/// Legal on an opponent. Its one candidate is on the battle's shared id, be that legal or not.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Poke(EntityId);

impl Skill<Game> for Poke {
    type Error = Infallible;

    const CANDIDATES_ARE_LEGAL: bool = true;

    fn candidates(_: &Entity<Game>, battle: &Battle<Game>) -> impl Iterator<Item = Self> {
        battle.shared().map(Self).into_iter()
    }

    fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal> {
        battle.opponent(user, self.0)?;
        Ok(())
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        ctx.strike(self.0, 2);
    }
}

impl fmt::Display for Poke {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Poke")
    }
}

rules! {
    struct Game {
        type Effects = Effects<(), (), ()>;
        enum Mind { Player(Player) }
        type Skill = Poke;
        type Shared = Option<EntityId>;
    }
}

/// `A` is prompted, and its candidate is on `offered`.
fn prompted(offered: EntityId) -> BattleEngine<Game> {
    let unit = |name| Spawn::new(name, Stats::new(9, 0, 0, 1)).controller(Player);
    let setup = Setup::new(Game, [unit("A")], [unit("B")]).shared(Some(offered));
    let mut battle = setup.start().unwrap();
    battle.run(&mut ());
    battle
}

#[test]
fn its_candidates_are_listed_and_played() {
    let mut battle = prompted(B);
    assert_eq!(battle.prompt().unwrap().commands().last(), Some(Action::Skill(Poke(B))));
    battle.submit(A, Action::Skill(Poke(B)), &mut ()).unwrap();
    assert_eq!(battle.entities().map(Entity::hp).collect::<Vec<_>>(), [9, 7]);
}

#[test]
fn a_command_is_still_checked_as_it_is_submitted() {
    let mut battle = prompted(A);
    let refusal = battle.submit(A, Action::Skill(Poke(A)), &mut ()).unwrap_err();
    assert!(matches!(refusal, Refusal::Target(_)), "{refusal:?}");
    assert_eq!(battle.entities().map(Entity::hp).collect::<Vec<_>>(), [9, 9]);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "`CANDIDATES_ARE_LEGAL` is set, but the candidate Poke(")]
fn a_debug_build_names_a_candidate_that_is_not_legal() {
    prompted(A).prompt().unwrap().commands().count();
}
