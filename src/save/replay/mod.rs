//! A recorded battle, and playing it back.
//!
//! A replay is a battle's start and a list of entries. Each `entry` is a command or a call of
//! `step`, and may have a `check` of the battle after it, made of the hashes in `hashing`. The
//! `recorder` makes a replay, and `form` stores one.

mod check;
mod entry;
mod form;
mod hashing;
mod recorder;

use alloc::vec::Vec;

pub(crate) use self::entry::read_plan;
pub use self::recorder::Recorder;
use self::{
    check::{Check, PARTS, Shapes},
    entry::{Command, ReplayEntries},
    form::Legend,
};
use crate::{
    Battle, BattleEngine, Progress, Sink,
    save::{LoadError, Savable, SaveError, file},
};

/// A battle's start and its commands, with checks along the way. A
/// [`Recorder`] makes one.
///
/// Needs the feature `serde`. Guide: [Replays](crate::guide::_08_saves#replays).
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
#[derive(Clone, Debug)]
pub struct Replay<R: Savable> {
    start: BattleEngine<R>,
    /// A replay of 0.1 has none, and its checks are checksums.
    legend: Option<Legend>,
    entries: ReplayEntries<R>,
}

impl<R: Savable> Replay<R> {
    /// Plays it back into `sink`, and returns the battle as the recording left it.
    ///
    /// It plays after any patch that changes no result. It always checks the library's own state, and the
    /// game's data unless the patch has changed that data's fields.
    ///
    /// # Errors
    ///
    /// Names the first turn after which the battle's state differs, or past 64 entities the first
    /// [check](crate::Recorder) that fails. `sink` has the events up to and including it. A change
    /// of rules that alters only events, such as a telegraph, is no error.
    pub fn play(&self, sink: &mut impl Sink<R>) -> Result<BattleEngine<R>, ReplayError> {
        self.play_and(sink, |_, _| {})
    }

    /// Plays it, and calls `after` with each entry's command and the battle.
    fn play_and(
        &self,
        sink: &mut impl Sink<R>,
        mut after: impl FnMut(Option<Command<R>>, &BattleEngine<R>),
    ) -> Result<BattleEngine<R>, ReplayError> {
        let renamed = self.legend.as_ref().map_or(Vec::new(), Legend::renamed::<R>);
        let (mut shapes, mut is_patched) = (Shapes::default(), [false; PARTS]);
        let mut agrees = |battle: &BattleEngine<R>, check: Check| {
            let Some(legend) = &self.legend else {
                return battle.has_old_checksum(check.number() as u64);
            };
            Ok(Check::of(battle, &mut shapes, &renamed)?.agrees(check, |part| {
                is_patched[part] = is_patched[part]
                    || shapes.has_changed(part, &legend.shapes)
                    || legend.has_renamed_variant::<R>(part);
                is_patched[part]
            }))
        };
        let mut battle = self.start.clone();
        for entry in self.entries.iter() {
            let played = match entry.command {
                Some(command) => command.play(&mut battle, sink).is_ok(),
                None if battle.progress() != Progress::Ongoing => false,
                None => {
                    battle.step(sink);
                    true
                }
            };
            if !(played && entry.check.map_or(Ok(true), |check| agrees(&battle, check))?) {
                return Err(ReplayError::at(&battle));
            }
            after(entry.command, &battle);
        }
        Ok(battle)
    }

    /// Gives each command to its entity at the next prompt, and checks nothing: for a patch that
    /// has changed results. Before a change by the host, and at the end, it plays as many steps as the
    /// recording did.
    ///
    /// # Errors
    ///
    /// Names the turn at which a command is refused, or the battle ends with commands left.
    pub fn play_commands(&self, sink: &mut impl Sink<R>) -> Result<BattleEngine<R>, ReplayError> {
        let mut battle = self.start.clone();
        for entry in self.entries.iter() {
            let Some(command) = entry.command else {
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
    /// A check could not be taken.
    #[error(transparent)]
    Checksum(#[from] SaveError),
}

impl ReplayError {
    fn at<R: Savable>(battle: &Battle<R>) -> Self {
        Self::Diverged { turn: battle.turns(), round: battle.round() }
    }
}
