//! Recording a battle, and playing it back.

use alloc::vec::Vec;
use core::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{
    Savable,
    error::{LoadError, SaveError},
    file::REPLAY,
    form::BattleForm,
};
use crate::{Action, BattleEngine, Outcome, Progress, Sink, battle::policy::legality::RefusalOf};

/// A battle's start and its commands, with a checksum after every turn. A [`Recorder`] makes one.
///
/// ```
/// use miniboss::*;
///
/// let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12)).controller(Player);
/// let setup = Setup::new(Stock, [hero], [reflect_miniboss()]);
/// let mut recorder = Recorder::new(setup.spread(Ratio::percent(20)).start()?);
/// let mut played = Vec::new();
/// while recorder.run(&mut played).is_none() {
///     recorder.submit(Action::Attack(EntityId::new(1)), &mut played)?;
/// }
/// let bytes = recorder.replay()?.save()?;
///
/// let mut replayed = Vec::new();
/// Replay::<Stock>::load(&bytes)?.play(&mut replayed)?;
/// assert_eq!(replayed, played);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
pub struct Replay<R: Savable> {
    start: BattleEngine<R>,
    steps: Vec<Step<R>>,
}

/// A call of `submit`, or without a command of `step`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
struct Step<R: Savable> {
    command: Option<Action<R>>,
    /// Little-endian.
    checksum: [u8; 8],
}

impl<R: Savable> Replay<R> {
    /// Plays it back into `sink`, and returns the battle as the recording left it.
    ///
    /// # Errors
    ///
    /// Names the first turn after which the battle's state differs. `sink` has the events up to and
    /// including it. A change of rules that alters only events, such as a telegraph, is no error.
    pub fn play(&self, sink: &mut impl Sink<R>) -> Result<BattleEngine<R>, ReplayError> {
        let mut battle = self.start.clone();
        for step in &self.steps {
            let progress = match step.command {
                Some(command) => battle.submit(command, sink).ok(),
                None => Some(battle.step(sink)),
            };
            if progress.is_none() || battle.checksum()?.to_le_bytes() != step.checksum {
                return Err(ReplayError::Diverged { turn: battle.turns(), round: battle.round() });
            }
        }
        Ok(battle)
    }

    /// The replay in the library's byte format.
    ///
    /// # Errors
    ///
    /// As for [`BattleEngine::save`].
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        REPLAY.write(&self.start, self)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// As for [`BattleEngine::load`].
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        let (start, steps) = REPLAY.read::<R, (BattleForm<R>, _)>(bytes)?;
        Ok(Self { start: start.restore()?, steps })
    }
}

/// Why a [`Replay`] stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The battle went another way, so the rules have changed or are not deterministic.
    #[error("the replay goes another way at turn {turn}, in round {round}")]
    #[non_exhaustive]
    Diverged {
        /// The first turn that differs, as [`turns`](crate::Battle::turns) counts. 0 is the start.
        turn: u64,
        /// Its round.
        round: u32,
    },
    /// A checksum could not be taken.
    #[error(transparent)]
    Checksum(#[from] SaveError),
}

/// A battle that keeps a [`Replay`] of itself. It is driven like a [`BattleEngine`], and
/// dereferences to one for reading.
#[derive(Clone, Debug)]
pub struct Recorder<R: Savable> {
    battle: BattleEngine<R>,
    /// A failed checksum spoils the recording, and the game goes on.
    replay: Result<Replay<R>, SaveError>,
}

impl<R: Savable> Recorder<R> {
    /// Records from here on, which may be the middle of a fight.
    pub fn new(battle: BattleEngine<R>) -> Self {
        Self { replay: Ok(Replay { start: battle.clone(), steps: Vec::new() }), battle }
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
        action: Action<R>,
        sink: &mut impl Sink<R>,
    ) -> Result<Progress, RefusalOf<R>> {
        let progress = self.battle.submit(action, sink)?;
        self.note(Some(action));
        Ok(progress)
    }

    /// The recording so far.
    ///
    /// # Errors
    ///
    /// If one of the game's types failed to serialise along the way.
    pub fn replay(&self) -> Result<&Replay<R>, SaveError> {
        self.replay.as_ref().map_err(Clone::clone)
    }

    fn note(&mut self, command: Option<Action<R>>) {
        match (&mut self.replay, self.battle.checksum()) {
            (Ok(replay), Ok(checksum)) => {
                replay.steps.push(Step { command, checksum: checksum.to_le_bytes() })
            }
            (replay, Err(error)) => *replay = Err(error),
            (Err(_), Ok(_)) => {}
        }
    }
}

impl<R: Savable> Deref for Recorder<R> {
    type Target = BattleEngine<R>;

    fn deref(&self) -> &BattleEngine<R> {
        &self.battle
    }
}
