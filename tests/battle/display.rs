//! A display that is kept by events alone.

use std::collections::BTreeMap;

use miniboss::*;

/// What a UI knows of an entity.
#[derive(Debug, PartialEq)]
struct Shown<R: Rules> {
    presence: Presence,
    hp: u32,
    stats: Stats,
    targetable: bool,
    statuses: BTreeMap<&'static str, StatusInfo>,
    intent: Option<Intent<R>>,
}

/// A UI that sees nothing but events, and insists that they make sense.
#[derive(Default)]
pub struct Display<R: Rules> {
    shown: BTreeMap<EntityId, Shown<R>>,
    pub ended: bool,
    /// An entity whose turn has begun with an intent, and that has not yet accounted for it.
    owes: Option<EntityId>,
    /// Whose marked action is in progress.
    acting: Option<(EntityId, Option<Action<R>>)>,
}

impl<R: Rules> Sink<R> for Display<R> {
    fn record(&mut self, event: Event<R>, cast: Cast<R>) {
        assert!(event.entity().is_none_or(|id| cast.entity(id).is_some()));
        self.show(event);
    }
}

impl<R: Rules> Display<R> {
    pub fn show(&mut self, event: Event<R>) {
        assert!(!self.ended, "{event:?} follows the end");
        if let Event::Ended { .. } = event {
            assert_eq!(self.acting, None);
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
            Event::ActionBegan { action, .. } => {
                // In a game with questions, an answer can come first.
                let may_answer = size_of::<Option<R::Question>>() != 0
                    && matches!(action, Some(Action::Skill(_)));
                assert!(
                    action.is_none() || may_answer || self.owes.is_none(),
                    "{action:?} came before an announced action"
                );
                assert_eq!(self.acting.replace((id, action)), None);
            }
            Event::ActionEnded { action, .. } => assert_eq!(self.acting.take(), Some((id, action))),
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
            Event::Benched { .. } => shown.presence = Presence::Reserve,
            Event::Recalled { .. } => shown.presence = Presence::Up,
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

    pub fn compare(&mut self, battle: &Battle<R>) {
        self.shown
            .retain(|&id, shown| shown.presence == Presence::Up || battle.entity(id).is_some());
        assert_eq!(self.acting, None);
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
        }
    }
}
