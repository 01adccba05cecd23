//! Recording a battle.

use alloc::vec::Vec;
use core::ops::Deref;

use super::{
    Savable,
    error::SaveError,
    replay::{Replay, ReplayError},
    step::{Command, Step},
};
use crate::{
    Action, BattleEngine, EntityId, Outcome, Progress, Sink,
    battle::{policy::legality::RefusalOf, state::clock::Lifecycle},
};

/// Up to this many entities, every step is checked.
const SMALL: usize = 64;

/// A battle that keeps a [`Replay`] of itself. It is driven like a [`BattleEngine`], and
/// dereferences to one for reading.
///
/// It takes a checksum after every step. A checksum reads every entity, so past 64 entities it
/// takes one in as many steps as there are entities, and one after the last step.
///
/// Needs the feature `serde`. Guide: [Replays](crate::guide::replays).
#[derive(Clone, Debug)]
pub struct Recorder<R: Savable> {
    battle: BattleEngine<R>,
    /// A failed checksum spoils the recording, and the game goes on.
    replay: Result<Replay<R>, SaveError>,
    /// Steps since the last checksum that was due.
    unchecked: usize,
}

impl<R: Savable> Recorder<R> {
    /// Records from here on, which may be the middle of a fight.
    pub fn new(battle: BattleEngine<R>) -> Self {
        Self {
            replay: Ok(Replay { start: battle.clone(), steps: Vec::new() }),
            battle,
            unchecked: 0,
        }
    }

    /// Goes on recording from the end of `replay`, which it plays first to get there.
    ///
    /// # Errors
    ///
    /// As for [`Replay::play`].
    pub fn resume(replay: Replay<R>) -> Result<Self, ReplayError> {
        Ok(Self { battle: replay.play(&mut ())?, replay: Ok(replay), unchecked: 0 })
    }

    /// As [`BattleEngine::run`].
    pub fn run(&mut self, sink: &mut impl Sink<R>) -> Option<Outcome> {
        while self.step(sink) == Progress::Ongoing {}
        self.outcome()
    }

    /// As [`BattleEngine::step`].
    pub fn step(&mut self, sink: &mut impl Sink<R>) -> Progress {
        if self.progress() == Progress::Ongoing {
            self.battle.step(sink);
            self.note(None);
        }
        self.progress()
    }

    /// As [`BattleEngine::submit`].
    ///
    /// # Errors
    ///
    /// A refused command changes nothing, and is not recorded.
    pub fn submit(
        &mut self,
        entity: EntityId,
        action: Action<R>,
        sink: &mut impl Sink<R>,
    ) -> Result<Progress, RefusalOf<R>> {
        self.play(Command::By(entity, action), sink)
    }

    /// As [`BattleEngine::intervene`], but a replay cannot hold a closure, so the change is a skill. It is
    /// performed as `entity`, and is not checked. So one whose [`answers`](crate::Skill::answers) is always
    /// `false` is the host's alone.
    ///
    /// # Errors
    ///
    /// If the battle is over, or has no such entity.
    pub fn intervene(
        &mut self,
        entity: EntityId,
        sink: &mut impl Sink<R>,
        skill: R::Skill,
    ) -> Result<Progress, RefusalOf<R>> {
        self.play(Command::Forced(entity, skill), sink)
    }

    /// Ends the battle at once, as for a forfeit.
    ///
    /// # Errors
    ///
    /// If it is over already.
    pub fn end_battle(
        &mut self,
        outcome: Outcome,
        sink: &mut impl Sink<R>,
    ) -> Result<(), RefusalOf<R>> {
        self.play(Command::End(outcome), sink).map(drop)
    }

    fn play(
        &mut self,
        command: Command<R>,
        sink: &mut impl Sink<R>,
    ) -> Result<Progress, RefusalOf<R>> {
        // The start may end the battle, and then it must be in the replay though the command is not.
        if !command.is_an_answer() && self.clock.lifecycle == Lifecycle::NotStarted {
            self.step(sink);
        }
        command.play(&mut self.battle, sink)?;
        self.note(Some(command));
        Ok(self.progress())
    }

    /// A copy of the recording so far.
    ///
    /// # Errors
    ///
    /// If one of the game's types failed to serialise along the way.
    pub fn replay(&self) -> Result<Replay<R>, SaveError> {
        let mut replay = self.replay.clone()?;
        if let Some(last) = replay.steps.last_mut().filter(|_| self.unchecked > 0) {
            last.checksum = Some(self.battle.checksum()?);
        }
        Ok(replay)
    }

    fn note(&mut self, command: Option<Command<R>>) {
        let Ok(replay) = &mut self.replay else { return };

        let entities = self.battle.roster.count_present();
        let due = entities <= SMALL || self.unchecked + 1 >= entities;
        self.unchecked = if due { 0 } else { self.unchecked + 1 };
        match due.then(|| self.battle.checksum()).transpose() {
            Ok(checksum) => replay.steps.push(Step { command, checksum }),
            Err(error) => self.replay = Err(error),
        }
    }
}

impl<R: Savable> Deref for Recorder<R> {
    type Target = BattleEngine<R>;

    fn deref(&self) -> &BattleEngine<R> {
        &self.battle
    }
}
