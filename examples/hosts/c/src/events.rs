//! Turning the library's events into the view's.

use miniboss::*;

use crate::{
    game::Game,
    scene::{describe_action, who},
    store::Store,
    view::{DuelEvent, DuelEventKind as Kind},
};

/// A sink that gathers a view's events. It copies names at once, since an entity may be gone by the
/// end of the step.
#[derive(Default)]
pub struct Events {
    pub list: Vec<DuelEvent>,
    pub store: Store,
}

impl Sink<Game> for Events {
    fn record(&mut self, event: Event<Game>, cast: Cast<Game>) {
        let (kind, other, amount, key) = figures(event);
        let mut log = CombatLog::new();
        log.record(event, cast);

        let store = &mut self.store;
        self.list.push(DuelEvent {
            kind,
            entity: who(event.entity().and_then(|id| cast.entity(id)), store),
            other: who(other.and_then(|id| cast.entity(id)), store),
            amount,
            absorbed: if let Event::Hit { damage, .. } = event { damage.absorbed } else { 0 },
            key: store.text(key),
            text: store.text(log.entries().first().map_or("", |entry| &entry.text)),
        });
    }
}

/// An event's `kind`, `other`, `amount` and `key`.
fn figures(event: Event<Game>) -> (Kind, Option<EntityId>, i64, String) {
    let no_key = String::new();
    match event {
        Event::RoundStarted { round, .. } => (Kind::RoundStarted, None, round.into(), no_key),
        Event::Joined { summoner, hp, .. } => (Kind::Joined, summoner, hp.into(), no_key),
        Event::TurnStarted { .. } => (Kind::TurnStarted, None, 0, no_key),
        Event::ActionBegan { action: Some(action), .. } => {
            let (key, target) = describe_action(action);
            (Kind::Acted, target, 0, key)
        }
        Event::Hit { attacker, damage, .. } => (Kind::Hit, attacker, damage.lost.into(), no_key),
        Event::Healed { amount, .. } => (Kind::Healed, None, amount.into(), no_key),
        Event::StatusApplied { status, .. } => {
            (Kind::StatusApplied, None, status.strength, status.name.into())
        }
        Event::StatusChanged { status, .. } => {
            (Kind::StatusChanged, None, status.strength, status.name.into())
        }
        Event::StatusEnded { name, .. } => (Kind::StatusEnded, None, 0, name.into()),
        Event::Telegraphed { telegraph, .. } => (Kind::Telegraphed, None, 0, telegraph.key()),
        Event::Announced { intent, .. } => {
            (Kind::Announced, intent.target, 0, intent.telegraph.key())
        }
        Event::IntentMoved { target, .. } => (Kind::IntentMoved, Some(target), 0, no_key),
        Event::IntentKept { .. } => (Kind::IntentKept, None, 0, no_key),
        Event::IntentCancelled { .. } => (Kind::IntentCancelled, None, 0, no_key),
        Event::Fell { by, .. } => (Kind::Fell, by, 0, no_key),
        Event::Left { .. } => (Kind::Left, None, 0, no_key),
        Event::Ended { .. } => (Kind::Ended, None, 0, no_key),
        _ => (Kind::Other, None, 0, no_key),
    }
}
