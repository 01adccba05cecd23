//! Recording a battle.

use core::ops::Deref;

use super::{
    Replay, ReplayError,
    check::{Check, Shapes},
    entry::{Command, ReplayEntries, ReplayEntry},
    form::Legend,
};
use crate::{
    Action, BattleEngine, EntityId, Outcome, Progress, Sink,
    battle::{referee::RefusalOf, state::Lifecycle},
    save::{Savable, SaveError},
};

/// Up to this many entities, every entry gets a check. A check reads every entity, so larger
/// battles take fewer, or recording would cost the square of their size.
const ALWAYS_CHECKED_UP_TO: usize = 64;

/// A battle that keeps a [`Replay`] of itself. It is driven like a [`BattleEngine`], and
/// dereferences to one for reading.
///
/// It takes a check of the state after every step. A check reads every entity, so past 64 entities it
/// takes one in as many steps as there are entities, and one after the last step.
///
/// Needs the feature `serde`. Guide: [Replays](crate::guide::_08_saves#replays).
#[derive(Clone, Debug)]
pub struct Recorder<R: Savable> {
    battle: BattleEngine<R>,
    recording: Recording<R>,
}

#[derive(Clone, Debug)]
struct Recording<R: Savable> {
    start: BattleEngine<R>,
    /// The error of a check that could not be taken replaces them. The game goes on, and hears of
    /// it when it asks for the replay.
    entries: Result<ReplayEntries<R>, SaveError>,
    shapes: Shapes,
    /// Entries since the last check.
    unchecked: usize,
}

impl<R: Savable> Recording<R> {
    fn new(start: BattleEngine<R>) -> Self {
        Self {
            start,
            entries: Ok(ReplayEntries::default()),
            shapes: Shapes::default(),
            unchecked: 0,
        }
    }

    /// Adds an entry. `battle` is as that entry has left it.
    fn add(&mut self, command: Option<Command<R>>, battle: &BattleEngine<R>) {
        let Ok(entries) = &mut self.entries else { return };

        let entities = battle.roster.count_present();
        let due = entities <= ALWAYS_CHECKED_UP_TO || self.unchecked + 1 >= entities;
        self.unchecked = if due { 0 } else { self.unchecked + 1 };
        match due.then(|| Check::of(battle, &mut self.shapes, &[])).transpose() {
            Ok(check) => entries.push(ReplayEntry { command, check }),
            Err(error) => self.entries = Err(error),
        }
    }
}

impl<R: Savable> Recorder<R> {
    /// Records from here on, which may be the middle of a fight.
    pub fn new(battle: BattleEngine<R>) -> Self {
        Self { recording: Recording::new(battle.clone()), battle }
    }

    /// Goes on recording from the end of `replay`, which it plays first to get there. It takes each check
    /// afresh, so they are those of the present version of the game.
    ///
    /// # Errors
    ///
    /// As for [`Replay::play`].
    pub fn resume(replay: Replay<R>) -> Result<Self, ReplayError> {
        let mut recording = Recording::new(replay.start.clone());
        let battle = replay.play_and(&mut (), |command, battle| recording.add(command, battle))?;
        Ok(Self { battle, recording })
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
            self.recording.add(None, &self.battle);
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
        self.play(Command::By { entity, action }, sink)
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
        self.play(Command::Forced { entity, skill }, sink)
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
        self.recording.add(Some(command), &self.battle);
        Ok(self.progress())
    }

    /// A copy of the recording so far.
    ///
    /// # Errors
    ///
    /// If one of the game's types failed to serialise along the way.
    pub fn replay(&self) -> Result<Replay<R>, SaveError> {
        let Recording { start, entries, mut shapes, unchecked } = self.recording.clone();
        let mut entries = entries?;
        if unchecked > 0 {
            entries.check_last(Check::of(&self.battle, &mut shapes, &[])?);
        }
        Ok(Replay { start, legend: Some(Legend::new::<R>(&shapes)), entries })
    }
}

impl<R: Savable> Deref for Recorder<R> {
    type Target = BattleEngine<R>;

    fn deref(&self) -> &BattleEngine<R> {
        &self.battle
    }
}
