//! What holds of every refereed battle, checked on random setups and commands.

use std::{cell::RefCell, collections::BTreeSet};

use miniboss::*;
use proptest::prelude::any;

use crate::{
    chaos::Choices,
    display::Display,
    mayhem::{self, Mayhem, advance, assert_foreseen},
    seeded::check,
};

/// Plays random battles, and hands each to `visit` before every step or command.
fn each_position(cases: u32, visit: impl Fn(&BattleEngine<Mayhem>, &Choices)) {
    check(cases, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let mut battle = mayhem::battle(choices);
        while battle.outcome().is_none() {
            visit(&battle, choices);
            advance(choices, &mut battle, &mut ());
        }
    });
}

#[test]
fn every_battle_ends_and_events_alone_keep_a_display_true() {
    let seen = RefCell::new(BTreeSet::new());
    check(500, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let (mut battle, mut sink) = (mayhem::battle(choices), (Display::default(), Vec::new()));
        for _ in 0..20_000 {
            advance(choices, &mut battle, &mut sink);
            sink.0.compare(&battle);
            if battle.outcome().is_some() {
                break;
            }
        }
        assert!(sink.0.ended, "the battle does not end");
        seen.borrow_mut().extend(sink.1.iter().filter_map(|event| match event {
            Event::Covered { .. } => Some("cover"),
            Event::Missed { .. } => Some("miss"),
            Event::StatusRefused { resisted: true, .. } => Some("resistance"),
            Event::StatusRefused { .. } => Some("refusal"),
            Event::Noted { .. } => Some("note"),
            Event::ActionEnded { .. } => Some("mark"),
            Event::Hit { damage, .. } if damage.prevented != 0 => Some("prevention"),
            _ => None,
        }));
    });
    assert_eq!(seen.borrow().len(), 7, "{seen:?}");
}

#[test]
fn a_prompt_lists_just_the_legal_actions_and_previews_bound_each_attack() {
    each_position(150, |battle, _| {
        let Some(prompt) = battle.prompt() else { return };
        let (me, listed) = (prompt.entity(), prompt.actions().collect::<Vec<_>>());
        let default = battle.default_target(me).map(Entity::id);
        assert_eq!(prompt.targets().next().map(Entity::id), default);
        for target in battle.entities().map(Entity::id) {
            let (mut copy, mut events, action) =
                (battle.clone(), Vec::new(), Action::Attack(target));
            assert_eq!(copy.submit(action, &mut events).is_ok(), listed.contains(&action));
            let blow = events.iter().find_map(|event| match *event {
                Event::Hit { entity, damage, .. } => Some(Some((entity, damage))),
                Event::Missed { .. } => Some(None),
                _ => None,
            });
            assert_eq!(blow.is_some(), listed.contains(&action));
            blow.inspect(|&blow| {
                assert_foreseen(battle.preview(me.id(), target, me.atk()).unwrap(), blow)
            });
        }
    });
}

#[test]
fn running_unwatched_is_stepping_with_a_sink() {
    check(200, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let mut stepped = mayhem::battle(choices);
        let (mut run, commands) = (stepped.clone(), &mut Choices(choices.0));
        while stepped.outcome().is_none() {
            advance(choices, &mut stepped, &mut Vec::new());
        }
        while run.run(&mut ()).is_none() {
            run.submit(mayhem::command(commands), &mut ()).ok();
        }
        let summary = |battle: &Battle<Mayhem>| {
            let entities: Vec<_> =
                battle.entities().map(|one| (one.hp(), *one.effects())).collect();
            (battle.outcome(), battle.actions(), entities)
        };
        assert_eq!(summary(&run), summary(&stepped));
    });
}

#[cfg(feature = "serde")]
#[test]
fn a_reload_at_every_turn_changes_nothing_and_events_go_through_json() {
    each_position(60, |battle, choices| {
        let loaded = BattleEngine::<Mayhem>::load(&battle.save().unwrap()).unwrap();
        let [original, loaded] = [battle.clone(), loaded].map(|mut battle| {
            let mut events = Vec::new();
            advance(&mut Choices(choices.0), &mut battle, &mut events);
            (battle.checksum().unwrap(), events)
        });
        assert_eq!(original, loaded);
        let json = serde_json::to_string(&original.1).unwrap();
        assert_eq!(serde_json::from_str::<Vec<Event<Mayhem>>>(&json).unwrap(), original.1);
    });
}
