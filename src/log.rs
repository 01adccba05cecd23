//! Events in plain English.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use crate::{
    Action, Battle, Cast, DamageEvent, Deflect, EntityId, Event, HitKind, Limit, Rules, Sink, Skill,
};

/// A [`Sink`] that writes a battle up in English, with its telegraphs kept apart from its messages.
/// It grows with the battle until you [`clear`](Self::clear) it.
///
/// Guide: [A first battle](crate::guide::_01_first_battle).
///
/// ```
/// use miniboss::*;
///
/// let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12));
/// let mut battle = Setup::new(Stock, [hero], [shielded_miniboss()]).start()?;
/// let mut log = CombatLog::new();
/// battle.run(&mut log);
///
/// assert_eq!(log.telegraphs().next().unwrap().text, "An Aegis shimmers into being!");
/// assert_eq!(log.messages().last().unwrap().text, "The battle ends: the party wins.");
/// # Ok::<(), SetupError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CombatLog<R: Rules> {
    entries: Vec<LogEntry<R>>,
}

/// One line of a [`CombatLog`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogEntry<R: Rules> {
    /// The round that it happened in.
    pub round: u32,
    /// The line, with entities' names. For a telegraph it is [its text](crate::Entity::telegraph_text), to
    /// the letter.
    pub text: String,
    /// For a telegraph of an aimed move, its target's name.
    pub aimed_at: Option<String>,
    /// What happened, for a game that styles or translates its lines.
    pub event: Event<R>,
}

impl<R: Rules> CombatLog<R> {
    /// An empty log.
    pub const fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// Messages and telegraphs together, in order.
    pub fn entries(&self) -> &[LogEntry<R>] {
        &self.entries
    }

    /// Everything but the telegraphs.
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &LogEntry<R>> {
        self.entries.iter().filter(|entry| entry.event.telegraph().is_none())
    }

    /// The telegraphs alone.
    pub fn telegraphs(&self) -> impl DoubleEndedIterator<Item = &LogEntry<R>> {
        self.entries.iter().filter(|entry| entry.event.telegraph().is_some())
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

impl<R: Rules> Sink<R> for CombatLog<R> {
    fn record(&mut self, event: Event<R>, cast: Cast<'_, R>) {
        if let Some(text) = describe(&event, cast) {
            let aimed_at = match event {
                Event::Announced { intent, .. } => intent.target.map(|id| name(id, cast).into()),
                _ => None,
            };
            self.entries.push(LogEntry { round: cast.round(), text, aimed_at, event });
        }
    }
}

/// Every entry, one to a line.
impl<R: Rules> fmt::Display for CombatLog<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.iter().try_for_each(|entry| writeln!(f, "{entry}"))
    }
}

/// The text, and for an aimed telegraph whom it marks: `It raises both fists... (aimed at Mage)`.
impl<R: Rules> fmt::Display for LogEntry<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.aimed_at.iter().try_for_each(|target| write!(f, " (aimed at {target})"))
    }
}

impl<R: Rules> Event<R> {
    /// The line that a [`CombatLog`] has for it, if any: for a client that gets events from a server.
    /// The names come from `battle`, in which an add that has since been forgotten is "Someone".
    pub fn describe(&self, battle: &Battle<R>) -> Option<String> {
        describe(self, Cast::of(battle))
    }
}

fn name<R: Rules>(id: EntityId, cast: Cast<'_, R>) -> &str {
    cast.entity(id).map_or("Someone", |entity| entity.name())
}

/// `None` for bookkeeping that a reader would not want.
fn describe<R: Rules>(event: &Event<R>, cast: Cast<'_, R>) -> Option<String> {
    let name = |id| name(id, cast);
    let who = event.entity().map_or("", name);
    Some(match *event {
        Event::RoundStarted { round } => format!("Round {round}."),
        Event::Joined { summoner: Some(summoner), .. } => {
            format!("{} summons {who}.", name(summoner))
        }
        Event::Stunned { .. } => format!("{who} is stunned."),
        Event::ActionBegan { action: Some(Action::Defend), .. } => format!("{who} defends."),
        Event::ActionBegan { action: Some(Action::Pass), .. } => format!("{who} waits."),
        Event::ActionBegan { action: Some(Action::Skill(skill)), .. } => {
            match event.entity().and_then(|user| skill.caption(cast.entity(user)?)) {
                Some(caption) => format!("{who} uses {caption}."),
                None => format!("{who} uses {skill}."),
            }
        }
        Event::Refused { .. } => format!("{who} cannot do what it chose."),
        Event::Hit { attacker, damage, .. } => hit(attacker.map_or("", name), who, &damage),
        Event::Covered { covered, .. } => format!("{who} covers {}.", name(covered)),
        Event::Deflected { attacker, how: Deflect::Back, .. } => {
            format!("{who} turns the blow back on {}.", name(attacker))
        }
        Event::Deflected { attacker, .. } => format!("{who} stops {}'s blow.", name(attacker)),
        Event::Missed { attacker, kind: HitKind::Counter, .. } => {
            format!("{}'s counter misses {who}.", name(attacker))
        }
        Event::Missed { attacker, .. } => format!("{} misses {who}.", name(attacker)),
        Event::Healed { amount, .. } => format!("{who} recovers {amount} HP."),
        Event::StatsChanged { stats, .. } => {
            format!(
                "{who} now has max HP {}, ATK {}, DEF {} and SPD {}.",
                stats.max_hp, stats.atk, stats.def, stats.spd
            )
        }
        Event::StatusApplied { status, .. } => format!("{who} has {status}."),
        Event::StatusRefused { status, resisted: true, .. } => {
            format!("{who} resists {}.", status.name)
        }
        Event::StatusRefused { status, .. } => format!("{who} is protected from {}.", status.name),
        Event::StatusEnded { entity, name } if cast.entity(entity)?.is_up() => {
            format!("{who}'s {name} ends.")
        }
        Event::TargetableChanged { targetable: true, .. } => format!("{who} can be targeted."),
        Event::TargetableChanged { .. } => format!("{who} cannot be targeted."),
        Event::Fell { .. } => format!("{who} falls."),
        Event::Revived { hp, .. } => format!("{who} rises with {hp} HP."),
        Event::Left { fled: true, .. } => format!("{who} flees."),
        Event::Left { .. } => format!("{who} leaves the battle."),
        Event::Benched { .. } => format!("{who} goes into reserve."),
        Event::Recalled { .. } => format!("{who} steps in."),
        Event::Delayed { ticks: 0.., .. } => format!("{who}'s next turn is delayed."),
        Event::Delayed { .. } => format!("{who}'s next turn is hastened."),
        Event::PhaseEntered { phase, .. } => format!("{who} enters phase {phase}."),
        Event::Telegraphed { entity, .. } | Event::Announced { entity, .. } => {
            cast.entity(entity)?.telegraph_text(event.telegraph()?)
        }
        Event::IntentDelayed { .. } => format!("{who}'s move is delayed."),
        Event::IntentMoved { target, .. } => format!("{who} turns on {}.", name(target)),
        Event::IntentCancelled { .. } => format!("{who}'s move is cancelled."),
        Event::Noted { note, .. } => format!("{who} {note}"),
        Event::Narrated { note } => format!("{note}"),

        Event::LimitReached { limit: Limit::Entities } => {
            "There is no room for anyone else.".into()
        }
        Event::LimitReached { limit: Limit::Reactions } => {
            "A chain of reactions is cut short.".into()
        }
        Event::LimitReached { limit: Limit::Actions } => "The turn is cut short.".into(),
        Event::LimitReached { limit: Limit::Blows } => "A flurry is cut short.".into(),
        Event::LimitReached { limit: Limit::Questions } => "A question is dropped.".into(),
        Event::Ended { outcome } => format!("The battle ends: {outcome}."),
        Event::Joined { .. }
        | Event::TurnStarted { .. }
        | Event::ActionBegan { .. }
        | Event::ActionEnded { .. }
        | Event::StatusChanged { .. }
        | Event::StatusEnded { .. }
        | Event::IntentKept { .. } => return None,
    })
}

fn hit(attacker: &str, target: &str, damage: &DamageEvent) -> String {
    let lost = damage.lost;
    let stopped = match (damage.absorbed, damage.prevented) {
        (0, 0) => String::new(),
        (absorbed, 0) => format!(" ({absorbed} absorbed)"),
        (0, prevented) => format!(" ({prevented} prevented)"),
        (absorbed, prevented) => format!(" ({absorbed} absorbed, {prevented} prevented)"),
    };
    match damage.kind {
        HitKind::Strike => format!("{attacker} hits {target} for {lost}{stopped}."),
        HitKind::Counter => format!("{attacker} counters {target} for {lost}{stopped}."),
        HitKind::Reflected => format!("{attacker} reflects {lost} onto {target}{stopped}."),
        HitKind::Indirect => format!("{target} suffers {lost}{stopped}."),
    }
}
