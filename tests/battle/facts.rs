//! Events in a form that a test can write down, which `Event` is not: it is non-exhaustive.

use miniboss::*;

pub use self::Fact::*;

/// What happened, and to whom. A status is given by its name, strength and duration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact<R: Rules> {
    Summoned { by: EntityId, add: EntityId },
    Stunned(EntityId),
    Defended(EntityId),
    Passed(EntityId),
    Refused(EntityId, Action<R>),
    Struck { by: EntityId, on: EntityId, lost: u32, absorbed: u32 },
    Countered { by: EntityId, on: EntityId, lost: u32, absorbed: u32 },
    Reflected { by: EntityId, on: EntityId, lost: u32, absorbed: u32 },
    Suffered { on: EntityId, lost: u32, absorbed: u32 },
    Covered { by: EntityId, on: EntityId },
    Missed { by: EntityId, on: EntityId },
    Deflected { by: EntityId, on: EntityId, how: Deflect },
    Healed(EntityId, u32),
    StatsChanged(EntityId, Stats),
    StatusApplied(EntityId, &'static str, i64, Lasts),
    StatusResisted(EntityId, &'static str),
    StatusRefused(EntityId, &'static str),
    StatusEnded(EntityId, &'static str),
    Targetable(EntityId, bool),
    Fell(EntityId),
    Revived(EntityId, u32),
    Fled(EntityId),
    Dismissed(EntityId),
    Benched(EntityId),
    Recalled(EntityId),
    Delayed(EntityId, i32),
    PhaseEntered(EntityId, u32),
    Telegraphed(EntityId, R::Telegraph),
    Announced(EntityId, R::Telegraph),
    IntentDelayed(EntityId),
    IntentMoved { of: EntityId, to: EntityId },
    IntentCancelled(EntityId),
    Noted(EntityId, R::Note),
    LimitReached(Limit),
    Ended(Outcome),
    Other(Event<R>),
}

impl<R: Rules> Fact<R> {
    /// `None` for bookkeeping, and for an action that shows in what comes of it.
    pub fn of(event: Event<R>) -> Option<Self> {
        Some(match event {
            Event::Joined { entity, summoner: Some(by), .. } => Summoned { by, add: entity },
            Event::Stunned { entity, .. } => Stunned(entity),
            Event::ActionBegan { entity, action: Some(Action::Defend), .. } => Defended(entity),
            Event::ActionBegan { entity, action: Some(Action::Pass), .. } => Passed(entity),
            Event::Refused { entity, action, .. } => Refused(entity, action),
            Event::Hit { entity: on, attacker, damage, .. } => {
                let DamageEvent { kind, lost, absorbed, .. } = damage;
                match (kind, attacker) {
                    (HitKind::Strike, Some(by)) => Struck { by, on, lost, absorbed },
                    (HitKind::Counter, Some(by)) => Countered { by, on, lost, absorbed },
                    (HitKind::Reflected, Some(by)) => Reflected { by, on, lost, absorbed },
                    (HitKind::Indirect, None) => Suffered { on, lost, absorbed },
                    _ => Other(event),
                }
            }
            Event::Covered { entity, covered, .. } => Covered { by: entity, on: covered },
            Event::Missed { entity, attacker, .. } => Missed { by: attacker, on: entity },
            Event::Deflected { entity, attacker, how, .. } => {
                Deflected { by: entity, on: attacker, how }
            }
            Event::Healed { entity, amount, .. } => Healed(entity, amount),
            Event::StatsChanged { entity, stats, .. } => StatsChanged(entity, stats),
            Event::StatusApplied { entity, status, .. } => {
                StatusApplied(entity, status.name, status.strength, status.lasts)
            }
            Event::StatusRefused { entity, status, resisted: true, .. } => {
                StatusResisted(entity, status.name)
            }
            Event::StatusRefused { entity, status, .. } => StatusRefused(entity, status.name),
            Event::StatusEnded { entity, name, .. } => StatusEnded(entity, name),
            Event::TargetableChanged { entity, targetable, .. } => Targetable(entity, targetable),
            Event::Fell { entity, .. } => Fell(entity),
            Event::Revived { entity, hp, .. } => Revived(entity, hp),
            Event::Left { entity, fled: true, .. } => Fled(entity),
            Event::Left { entity, fled: false, .. } => Dismissed(entity),
            Event::Benched { entity, .. } => Benched(entity),
            Event::Recalled { entity, .. } => Recalled(entity),
            Event::Delayed { entity, ticks, .. } => Delayed(entity, ticks),
            Event::PhaseEntered { entity, phase, .. } => PhaseEntered(entity, phase),
            Event::Telegraphed { entity, telegraph, .. } => Telegraphed(entity, telegraph),
            Event::Announced { entity, intent, .. } => Announced(entity, intent.telegraph),
            Event::IntentDelayed { entity, .. } => IntentDelayed(entity),
            Event::IntentMoved { entity, target, .. } => IntentMoved { of: entity, to: target },
            Event::IntentCancelled { entity, .. } => IntentCancelled(entity),
            Event::Noted { entity, note, .. } => Noted(entity, note),
            Event::LimitReached { limit, .. } => LimitReached(limit),
            Event::Ended { outcome, .. } => Ended(outcome),
            Event::RoundStarted { .. }
            | Event::TurnStarted { .. }
            | Event::Joined { .. }
            | Event::StatusChanged { .. }
            | Event::ActionBegan { .. }
            | Event::ActionEnded { .. }
            | Event::IntentKept { .. } => return None,
            _ => Other(event),
        })
    }
}

/// A sink that keeps facts.
#[derive(Default)]
pub struct Facts<R: Rules>(pub Vec<Fact<R>>);

impl<R: Rules> Sink<R> for Facts<R> {
    fn record(&mut self, event: Event<R>, _: Cast<'_, R>) {
        self.0.extend(Fact::of(event));
    }
}
