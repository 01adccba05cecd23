//! Holds the events, draws and checksums of the release still.
//!
//! A change that moves a digest changes how users' replays go on. Only a correction that the
//! changelog lists may do that, in a commit of its own.

#[path = "games/chaos.rs"]
mod chaos;

use std::{fmt::Debug, hash::Hasher};

use miniboss::*;
use twox_hash::XxHash64;

use self::chaos::{Chaos, Choices};

type Start = fn(&mut Choices) -> BattleEngine<Chaos>;
type Advance = fn(&mut BattleEngine<Chaos>, &mut Digest);

const RUN: Advance = |battle, digest| _ = battle.run(digest);
const STEP: Advance = |battle, digest| _ = battle.step(digest);

struct Digest(XxHash64);

impl Digest {
    /// Takes the names of variants, and numbers.
    fn add(&mut self, name: &str, numbers: &[u32]) {
        self.0.write(name.as_bytes());
        numbers.iter().for_each(|number| self.0.write(&number.to_le_bytes()));
    }

    fn add_debug(&mut self, name: &str, value: impl Debug) {
        self.add(&format!("{name} {value:?}"), &[]);
    }

    fn add_status(&mut self, name: &str, status: StatusInfo) {
        self.add_debug(name, (status.name, status.strength, status.lasts, status.polarity));
    }

    fn add_checksum(&mut self, battle: &BattleEngine<Chaos>) {
        self.0.write(&battle.checksum().unwrap().to_le_bytes());
    }
}

/// Field by field, since an event may gain fields.
impl Sink<Chaos> for Digest {
    fn record(&mut self, event: Event<Chaos>, cast: Cast<Chaos>) {
        // The release had no such marks.
        if let Event::ActionBegan { action: None, .. } | Event::ActionEnded { .. } = event {
            return;
        }
        let number = |id: Option<EntityId>| id.map_or(u32::MAX, EntityId::number);
        self.add("", &[cast.round(), number(event.entity())]);
        match event {
            Event::RoundStarted { round, .. } => self.add("RoundStarted", &[round]),
            Event::Joined { side, hp, stats, summoner, .. } => {
                self.add_debug("Joined", (side, hp, stats, summoner));
            }
            Event::TurnStarted { .. } => self.add("TurnStarted", &[]),
            Event::Stunned { .. } => self.add("Stunned", &[]),
            Event::ActionBegan { action: Some(action), .. } => self.add_debug("Acted", action),
            Event::Refused { action, .. } => self.add_debug("Refused", action),
            Event::Hit { attacker, damage: hit, .. } => {
                self.add("Hit", &[number(attacker), hit.kind as u32, hit.tags.bits()]);
                self.add("", &[hit.attack, hit.damage, hit.absorbed, hit.lost, hit.reflected]);
            }
            Event::Healed { amount, .. } => self.add("Healed", &[amount]),
            Event::StatsChanged { stats, hp, .. } => self.add_debug("StatsChanged", (stats, hp)),
            Event::StatusApplied { status, .. } => self.add_status("StatusApplied", status),
            Event::StatusChanged { status, .. } => self.add_status("StatusChanged", status),
            Event::StatusEnded { name, .. } => self.add_debug("StatusEnded", name),
            Event::TargetableChanged { targetable, .. } => {
                self.add("TargetableChanged", &[targetable.into()]);
            }
            Event::Fell { .. } => self.add("Fell", &[]),
            Event::Revived { hp, .. } => self.add("Revived", &[hp]),
            Event::Left { fled, .. } => self.add("Left", &[fled.into()]),
            Event::PhaseEntered { phase, .. } => self.add("PhaseEntered", &[phase]),
            Event::Telegraphed { telegraph, .. } => self.add_debug("Telegraphed", telegraph),
            Event::Announced {
                intent: Intent { telegraph, target, strike, times, .. }, ..
            } => {
                self.add_debug("Announced", telegraph);
                self.add("", &[number(target), strike.power, strike.tags.bits(), times]);
            }
            Event::IntentKept { .. } => self.add("IntentKept", &[]),
            Event::IntentDelayed { .. } => self.add("IntentDelayed", &[]),
            Event::IntentMoved { target, .. } => self.add("IntentMoved", &[target.number()]),
            Event::IntentCancelled { .. } => self.add("IntentCancelled", &[]),
            Event::LimitReached { limit, .. } => self.add_debug("LimitReached", limit),
            Event::Ended { outcome, .. } => self.add_debug("Ended", outcome),
            new => panic!("a game that uses nothing new got {new:?}"),
        }
    }
}

/// The events of every battle, and its checksum after each `advance` and each command.
fn digest(battles: u64, start: Start, advance: Advance) -> u64 {
    let mut digest = Digest(XxHash64::with_seed(0));
    for seed in 0..battles {
        let mut choices = Choices(seed);
        let mut battle = start(&mut choices);
        while battle.outcome().is_none() {
            if battle.prompt().is_some() {
                let taken = battle
                    .submit(battle.prompt().unwrap().id(), choices.command(), &mut digest)
                    .is_ok();
                digest.add("Command", &[taken.into()]);
            } else {
                advance(&mut battle, &mut digest);
            }
            digest.add_checksum(&battle);
        }
    }
    digest.0.finish()
}

#[test]
fn battles_that_are_run_go_as_they_did() {
    assert_eq!(digest(3_000, Choices::battle, RUN), 0xbea5_9447_4c5f_3d14);
}

#[test]
fn battles_that_are_stepped_go_as_they_did() {
    assert_eq!(digest(3_000, Choices::battle, STEP), 0xd54a_7161_4162_9dd9);
}

#[test]
fn crowded_battles_go_as_they_did() {
    assert_eq!(digest(60, Choices::crowd, RUN), 0x002e_9622_7e48_0cdd);
}
