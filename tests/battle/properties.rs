//! What holds of every battle, checked on random setups and commands.

use miniboss::*;
use proptest::prelude::any;

use crate::{
    chaos::{Chaos, Choices},
    display::Display,
    seeded::check,
};

#[test]
fn every_battle_ends_and_events_alone_keep_a_display_true() {
    check(600, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let (mut battle, mut display) = (choices.battle(), Display::default());
        for _ in 0..20_000 {
            let goes_on = choices.advance(&mut battle, &mut display);
            display.compare(&battle);
            for entity in battle.entities() {
                let first =
                    battle.entities().find(|other| other.opposes(entity) && other.is_targetable());
                assert_eq!(battle.default_target(entity).map(Entity::id), first.map(Entity::id));
            }
            if !goes_on {
                return assert!(display.ended);
            }
        }
        panic!("the battle does not end");
    });
}

#[cfg(feature = "serde")]
#[test]
fn events_that_have_been_through_json_keep_a_display_true() {
    let kinds = std::cell::RefCell::new(std::collections::HashSet::new());
    check(150, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let (mut server, mut client) = (choices.battle(), Display::default());
        while server.outcome().is_none() {
            let mut sent = Vec::new();
            choices.advance(&mut server, &mut sent);
            let received: Vec<Event<Chaos>> =
                serde_json::from_str(&serde_json::to_string(&sent).unwrap()).unwrap();
            assert_eq!(received, sent);
            kinds.borrow_mut().extend(received.iter().map(std::mem::discriminant));
            received.into_iter().for_each(|event| client.show(event));
            client.compare(&server);
        }
    });
    // All but `LimitReached`, which no battle this small has.
    assert_eq!(kinds.borrow().len(), 25);
}

#[test]
fn who_acts_next_is_who_does() {
    check(200, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let mut battle = choices.battle();
        while choices.advance(&mut battle, &mut ()) {
            let mut events = Vec::new();
            if battle.clone().step(&mut events) != Progress::Prompt || !events.is_empty() {
                let actor = events.iter().find(|event| matches!(event, Event::TurnStarted { .. }));
                assert_eq!(battle.next_to_act().map(Entity::id), actor.and_then(Event::entity));
            }
        }
    });
}

#[test]
fn the_same_seed_gives_the_same_battle_however_it_is_driven_or_watched() {
    check(300, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let (mut stepped, mut events) = (choices.battle(), Vec::new());
        let (mut run, mut silent, mut scratch) =
            (stepped.clone(), stepped.clone(), Choices(1).battle());
        let (mut commands, mut again) = (Choices(choices.0), Vec::new());
        while choices.advance(&mut stepped, &mut events) {
            stepped.preview(EntityId::new(0), EntityId::new(1), 9);
            scratch.clone_from(&stepped);
            stepped = scratch.clone();
        }
        while run.run(&mut again).is_none() {
            let command = commands.command();
            silent.run(&mut ());
            let id = run.prompt().unwrap().id();
            assert_eq!(run.submit(id, command, &mut again), silent.submit(id, command, &mut ()));
        }
        silent.run(&mut ());
        assert_eq!(again, events);
        let summary = |battle: &Battle<Chaos>| {
            (
                battle.outcome(),
                battle.turns(),
                battle.actions(),
                battle.entities().map(Entity::hp).collect::<Vec<_>>(),
            )
        };
        assert_eq!([summary(&run), summary(&silent)], [summary(&stepped), summary(&stepped)]);
    });
}
