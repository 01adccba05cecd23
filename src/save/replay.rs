//! A recorded battle, and playing it back.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{
    Savable,
    envelope::{Kind, REPLAY},
    error::{LoadError, SaveError},
    file::{self, Contents},
    form::BattleForm,
    format_1, format_2,
    step::{Pair, Step},
    view::List,
};
use crate::{Battle, BattleEngine, Progress, Sink, keys};

/// A battle's start and its commands, with checksums along the way. A
/// [`Recorder`](crate::Recorder) makes one.
///
/// Needs the feature `serde`. Guide: [Replays](crate::guide::replays).
///
/// ```
/// use miniboss::*;
///
/// let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12)).controller(Player);
/// let setup = Setup::new(Stock, [hero], [reflect_miniboss()]);
/// let mut recorder = Recorder::new(setup.spread(Ratio::percent(20)).start()?);
/// let mut played = Vec::new();
/// while recorder.run(&mut played).is_none() {
///     recorder.submit(EntityId::new(0), Action::Attack(EntityId::new(1)), &mut played)?;
/// }
/// let bytes = recorder.replay()?.save()?;
///
/// let mut replayed = Vec::new();
/// Replay::<Stock>::load(&bytes)?.play(&mut replayed)?;
/// assert_eq!(replayed, played);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(bound = "")]
pub struct Replay<R: Savable> {
    pub(super) start: BattleEngine<R>,
    pub(super) steps: Vec<Step<R>>,
}

impl<R: Savable> Replay<R> {
    /// Plays it back into `sink`, and returns the battle as the recording left it.
    ///
    /// # Errors
    ///
    /// Names the first turn after which the battle's state differs, or past 64 entities the first
    /// [check](crate::Recorder) that fails. `sink` has the events up to and including it. A change
    /// of rules that alters only events, such as a telegraph, is no error.
    pub fn play(&self, sink: &mut impl Sink<R>) -> Result<BattleEngine<R>, ReplayError> {
        let mut battle = self.start.clone();
        for step in &self.steps {
            let played = match step.command {
                Some(command) => command.play(&mut battle, sink).is_ok(),
                None if battle.progress() != Progress::Ongoing => false,
                None => {
                    battle.step(sink);
                    true
                }
            };
            if !(played && step.checksum.map_or(Ok(true), |sum| battle.sums_to(sum))?) {
                return Err(ReplayError::at(&battle));
            }
        }
        Ok(battle)
    }

    /// Gives each command to its entity at the next prompt, and compares no checksums: for a game that has
    /// been patched since. Before a change by the host, and at the end, it plays as many steps as the
    /// recording did.
    ///
    /// # Errors
    ///
    /// Names the turn at which a command is refused, or the battle ends with commands left.
    pub fn play_commands(&self, sink: &mut impl Sink<R>) -> Result<BattleEngine<R>, ReplayError> {
        let mut battle = self.start.clone();
        for step in &self.steps {
            let Some(command) = step.command else {
                battle.step(sink);
                continue;
            };
            if command.is_an_answer() {
                battle.run(sink);
            }
            command.play(&mut battle, sink).map_err(|_| ReplayError::at(&battle))?;
        }
        Ok(battle)
    }

    /// The game's shared data at the start, so that it can attach tables that it does not save.
    pub fn shared_mut(&mut self) -> &mut R::Shared {
        self.start.shared_mut()
    }

    /// The replay in the library's byte format.
    ///
    /// # Errors
    ///
    /// As for [`BattleEngine::save`].
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        file::save(self)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// As for [`BattleEngine::load`].
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        file::load(bytes)
    }
}

/// Why a [`Replay`] stopped.
///
/// Needs the feature `serde`.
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

impl ReplayError {
    fn at<R: Savable>(battle: &Battle<R>) -> Self {
        Self::Diverged { turn: battle.turns(), round: battle.round() }
    }
}

/// How a replay is read, with `S` for a step.
#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    bound = "S: Deserialize<'de>",
    rename = "Replay",
    expecting = "a replay"
)]
struct ReplayForm<R: Savable, S> {
    start: BattleForm<R>,
    steps: Vec<S>,
}

impl<R: Savable, S: Into<Step<R>>> ReplayForm<R, S> {
    fn restore(self) -> Result<Replay<R>, LoadError> {
        let steps = self.steps.into_iter().map(S::into).collect();
        Ok(Replay { start: self.start.restore()?, steps })
    }
}

impl<'de, R: Savable> Deserialize<'de> for Replay<R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let form = keys::within_battle(|| ReplayForm::<R, Step<R>>::deserialize(from))?;
        form.restore().map_err(Error::custom)
    }
}

impl<R: Savable> Contents for Replay<R> {
    type Rules = R;
    const KIND: Kind = REPLAY;

    fn battle(&self) -> &Battle<R> {
        &self.start
    }

    fn as_format_2(&self) -> Result<impl Serialize, SaveError> {
        #[derive(Serialize)]
        struct ReplayView<Start, Steps> {
            start: Start,
            steps: Steps,
        }

        let pairs = self.steps.iter().map(|step| (step.command, step.checksum));
        Ok(ReplayView { start: self.start.as_format_2()?, steps: List(pairs) })
    }

    fn from_format_1(body: &[u8]) -> Result<Self, LoadError> {
        format_1::read::<R, ReplayForm<R, Step<R>>>(body)?.restore()
    }

    fn from_format_2(body: &[u8]) -> Result<Self, LoadError> {
        format_2::read::<R, ReplayForm<R, Pair<R>>>(body)?.restore()
    }
}
