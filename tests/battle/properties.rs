//! What holds of every battle, checked on random setups and commands.

use std::collections::BTreeMap;

use miniboss::*;
use proptest::prelude::any;

use crate::{
    chaos::{Chaos, Choices},
    seeded::check,
};

/// What a UI knows of an entity.
#[derive(Debug, PartialEq)]
struct Shown {
    presence: Presence,
    hp: u32,
    stats: Stats,
    targetable: bool,
    statuses: BTreeMap<&'static str, StatusInfo>,
    intent: Option<Intent<Chaos>>,
}

/// A UI that sees nothing but events, and insists that they make sense.
#[derive(Default)]
struct Display {
    shown: BTreeMap<EntityId, Shown>,
    ended: bool,
    /// An entity whose turn has begun with an intent, and that has not yet accounted for it.
    owes: Option<EntityId>,
}

impl Sink<Chaos> for Display {
    fn record(&mut self, event: Event<Chaos>, cast: Cast<Chaos>) {
        assert!(event.entity().is_none_or(|id| cast.entity(id).is_some()));
        self.show(event);
    }
}

impl Display {
    fn show(&mut self, event: Event<Chaos>) {
        assert!(!self.ended, "{event:?} follows the end");
        if let Event::Ended { .. } = event {
            (self.ended, self.owes) = (true, None);
            self.shown.values_mut().for_each(|shown| shown.intent = None);
        }
        let Some(id) = event.entity() else { return };
        if let Event::Joined { hp, stats, .. } = event {
            let presence = if hp == 0 { Presence::Fallen } else { Presence::Up };
            let shown = Shown {
                presence,
                hp,
                stats,
                targetable: true,
                statuses: BTreeMap::new(),
                intent: None,
            };
            assert!(self.shown.insert(id, shown).is_none());
        }
        let shown = self.shown.get_mut(&id).unwrap();
        match event {
            Event::TurnStarted { .. } => {
                assert_eq!((self.owes, shown.presence), (None, Presence::Up));
                self.owes = shown.intent.map(|_| id);
            }
            Event::Acted { action, .. } => {
                assert!(self.owes.is_none(), "{action:?} came before an announced action")
            }
            Event::Hit { damage, .. } => shown.hp -= damage.lost,
            Event::Healed { amount, .. } => shown.hp += amount,
            Event::StatsChanged { stats, hp, .. } => (shown.stats, shown.hp) = (stats, hp),
            Event::StatusApplied { status, .. } => _ = shown.statuses.insert(status.name, status),
            Event::StatusChanged { status, .. } => {
                assert!(shown.statuses.insert(status.name, status).is_some())
            }
            Event::StatusEnded { name, .. } => {
                assert!(shown.statuses.remove(name).is_some(), "{event:?}")
            }
            Event::TargetableChanged { targetable, .. } => shown.targetable = targetable,
            Event::Fell { .. } => shown.presence = Presence::Fallen,
            Event::Revived { hp, .. } => (shown.presence, shown.hp) = (Presence::Up, hp),
            Event::Left { fled, .. } => {
                shown.presence = if fled { Presence::Fled } else { Presence::Dismissed }
            }
            Event::Announced { intent, .. } => assert_eq!(shown.intent.replace(intent), None),
            Event::IntentMoved { target, .. } => {
                shown.intent.as_mut().unwrap().target = Some(target)
            }
            Event::IntentKept { .. } | Event::IntentCancelled { .. } => {
                assert!(shown.intent.take().is_some())
            }
            _ => {}
        }
        if matches!(
            event,
            Event::IntentKept { .. } | Event::IntentCancelled { .. } | Event::IntentDelayed { .. }
        ) {
            self.owes.take_if(|owes| *owes == id);
        }
    }

    fn compare(&mut self, battle: &Battle<Chaos>) {
        self.shown
            .retain(|&id, shown| shown.presence == Presence::Up || battle.entity(id).is_some());
        assert_eq!(self.shown.len(), battle.entities().count());
        for entity in battle.entities() {
            let shown = &self.shown[&entity.id()];
            let real = Shown {
                presence: entity.presence(),
                hp: entity.hp(),
                stats: entity.base_stats(),
                targetable: if entity.is_up() { entity.is_targetable() } else { shown.targetable },
                statuses: entity.statuses().map(|status| (status.name, status)).collect(),
                intent: entity.intent(),
            };
            assert_eq!(*shown, real);
            assert!(entity.hp() <= entity.max_hp());
            assert!(
                entity
                    .intent()
                    .and_then(|intent| intent.target)
                    .is_none_or(|target| battle.entity(target).unwrap().is_up())
            );
            assert_eq!(entity.hp() == 0, entity.presence() == Presence::Fallen);
            let adds = battle.entities().filter(|add| add.summoner() == Some(entity.id())).count();
            assert_eq!(entity.adds() as usize, adds);
            let first =
                battle.entities().find(|other| other.opposes(entity) && other.is_targetable());
            assert_eq!(battle.default_target(entity).map(Entity::id), first.map(Entity::id));
        }
    }
}

#[test]
fn every_battle_ends_and_events_alone_keep_a_display_true() {
    check(600, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        let (mut battle, mut display) = (choices.battle(), Display::default());
        for _ in 0..20_000 {
            let goes_on = choices.advance(&mut battle, &mut display);
            display.compare(&battle);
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
    assert_eq!(kinds.borrow().len(), 24);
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
            assert_eq!(run.submit(command, &mut again), silent.submit(command, &mut ()));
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
