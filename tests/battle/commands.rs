use miniboss::*;

use crate::{facts::*, lab::*};

#[test]
fn a_refused_command_names_the_cause_and_changes_nothing() {
    let hides = Script { start: |ctx| ctx.set_targetable(ctx.id(), false), ..IDLE };
    let setup = Setup::new(
        Lab,
        [player("A", 9, 9)],
        [player("B", 9, 8), unit("C", 9, 0, 0).controller(hides), dummy("D", 1)],
    );
    let mut fight = Fight::of(setup.no_fleeing());
    assert_eq!(fight.battle.submit(A, Action::Pass, &mut ()), Err(Refusal::NoPrompt));
    fight.command(Action::Attack(D)).act(|ctx| _ = ctx.summon(dummy("add", 9))).run();

    let before = format!("{:?}", fight.battle);
    let mut events = Vec::new();
    for (command, cause) in [
        (Action::Attack(D), "entity 3 has fallen, has left or is in reserve"),
        (Action::Attack(C), "entity 2 cannot be targeted"),
        (Action::Attack(A), "entity 0 is on the wrong side for that"),
        (Action::Attack(EntityId::new(5)), "there is no entity 5"),
        (Action::Flee, "there is no fleeing from this battle"),
    ] {
        assert_eq!(fight.battle.submit(A, command, &mut events).unwrap_err().to_string(), cause);
    }
    assert_eq!((format!("{:?}", fight.battle), events.len()), (before, 0));

    let prompt = fight.battle.prompt().unwrap();
    let legal = [Action::Attack(B), Action::Attack(EntityId::new(4)), Action::Defend, Action::Pass];
    assert_eq!((prompt.entity().id(), prompt.commands().collect::<Vec<_>>()), (A, legal.into()));
}

#[test]
fn a_command_for_a_forgotten_add_does_not_hit_its_successor() {
    let mut fight = fight([player("A", 9, 9), dummy("B", 9)], [player("C", 9, 8)]);
    fight.command(Action::Pass).act(|ctx| _ = ctx.summon(dummy("D", 1)));
    fight.command(Action::Attack(D)).act(|ctx| _ = ctx.summon(dummy("E", 1))).run();
    assert_eq!(
        fight.battle.submit(A, Action::Attack(D), &mut ()),
        Err(Refusal::Target(TargetError::NotUp(D)))
    );
    assert_eq!((fight.hp(), fight.battle.progress()), (vec![9, 9, 9, 1], Progress::Prompt));
}

#[test]
fn stepping_at_a_prompt_does_nothing() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 9)]);
    assert!(fight.battle.prompt().is_none());
    assert_eq!(fight.turns(5).order(), "|A");
    assert_eq!(
        fight.battle.submit(A, Action::Attack(B), &mut ()),
        Ok(Progress::Over(Outcome::PartyWon))
    );
}

#[test]
fn a_controllers_illegal_choice_is_reported_and_replaced() {
    let confused = Script { act: |_| Choice::Take(Action::Attack(A)), ..PLAIN };
    let mut fight = fight([unit("A", 9, 2, 9).controller(confused)], [dummy("B", 9)]);
    assert_eq!(
        fight.turns(1).facts(),
        [Refused(A, Action::Attack(A)), Struck { by: A, on: B, lost: 2, absorbed: 0 }]
    );
}

mod inventory {
    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Potion(EntityId);

    impl std::fmt::Display for Potion {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a potion")
        }
    }

    #[derive(Debug, PartialEq, thiserror::Error)]
    #[error("the bag is empty")]
    pub struct EmptyBag;

    impl Skill<Bag> for Potion {
        type Error = EmptyBag;

        fn check(&self, user: &Entity<Bag>, battle: &Battle<Bag>) -> Result<(), Refusal<EmptyBag>> {
            battle.ally(user, self.0)?;
            if *battle.shared() == 0 { Err(Refusal::Skill(EmptyBag)) } else { Ok(()) }
        }

        fn perform(&self, ctx: &mut Ctx<Bag>) {
            *ctx.shared_mut() -= 1;
            ctx.heal(self.0, 5);
        }
    }

    rules! {
        pub struct Bag {
            type Effects = Effects<(), (), ()>;
            enum BagMind { Player(Player) }
            type Shared = u32;
            type Skill = Potion;
        }
    }

    #[test]
    fn items_come_from_a_shared_inventory_and_refuse_with_the_games_error() {
        let hero = Spawn::new("A", Stats::new(20, 0, 0, 9)).hp(10).controller(Player);
        let mut fight =
            Fight::of(Setup::new(Bag, [hero], [Spawn::new("B", Stats::default())]).shared(1));
        let check =
            |fight: &mut Fight<Bag>, action| fight.run().battle.prompt().unwrap().check(action);
        assert_eq!(
            check(&mut fight, Action::Skill(Potion(B))),
            Err(TargetError::WrongSide(B).into())
        );
        assert_eq!(check(&mut fight, Action::Defend), Err(Refusal::CannotDefend));
        let before = fight.sink.1.len();
        assert_eq!(fight.command(Action::Skill(Potion(A))).facts(), [Healed(A, 5)]);
        assert!(matches!(
            fight.sink.1[before..],
            [
                Event::ActionBegan { entity: A, action: Some(Action::Skill(Potion(A))), .. },
                Event::Healed { .. },
                Event::ActionEnded { .. }
            ]
        ));
        assert_eq!(check(&mut fight, Action::Skill(Potion(A))), Err(Refusal::Skill(EmptyBag)));
    }
}

#[test]
fn different_commands_hash_apart() {
    use std::hash::{BuildHasher, RandomState};

    let hasher = RandomState::new();
    let commands = [Action::<Stock>::Attack(A), Action::Attack(B), Action::Defend, Action::Pass];
    let hashes = commands.map(|command| hasher.hash_one(command));
    assert_eq!(std::collections::HashSet::from(hashes).len(), 4);
}
