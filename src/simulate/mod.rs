//! Playing one battle under many seeds.
//!
//! The seeds are divided into tasks in a way that depends only on their number. So even a measure
//! that sums floating-point numbers comes out the same on any number of threads.

mod tally;

use alloc::{format, string::String};
use core::{
    convert::Infallible,
    mem,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

pub use self::tally::{Measure, Tally};
use crate::{
    Action, BattleEngine, EntityId, Luck, Progress, Prompt, Refusal, Rolls, Rules, Skill,
    chance::Dice,
};

/// Plays `battle` to its end once for each seed, from wherever it stands, and tallies the results.
/// At a prompt it takes the [default action](Prompt::default_action), which is an attack if it can be.
/// [`simulate_with`] lets you choose the commands, and collect more.
///
/// With the feature `rayon` it uses every thread of the current pool. The tally is the same for
/// any number of threads, and memory does not grow with the number of seeds.
///
/// Guide: [Simulation](crate::guide::simulation).
///
/// ```
/// use miniboss::*;
///
/// let hero = Spawn::new("Hero", Stats::new(110, 20, 2, 12));
/// let setup = Setup::new(Stock, [hero], [enraged_miniboss()]);
/// let battle = setup.spread(Ratio::percent(30)).start()?;
///
/// let mut tally = simulate(&battle, 0..600);
/// tally.merge(&simulate(&battle, 600..1_000));
/// assert_eq!(tally, simulate(&battle, 0..1_000));
/// assert!(tally.count(Outcome::PartyWon) > 0 && tally.count(Outcome::EnemiesWon) > 0);
/// # Ok::<(), SetupError>(())
/// ```
// The bound does not depend on the feature, so that turning it on breaks no one.
pub fn simulate<R: Rules>(battle: &BattleEngine<R>, seeds: Range<u64>) -> Tally
where
    BattleEngine<R>: Sync,
{
    /// These battles are quick, and fewer would not pay for handing them to a thread.
    const SMALLEST_TASK: u64 = 256;
    let play = |battle: &mut BattleEngine<R>, _, (): &mut ()| {
        battle.run(&mut ());
        while let Some(prompt) = battle.prompt() {
            battle.submit(prompt.id(), prompt.default_action(), &mut ()).ok();
            battle.run(&mut ());
        }
        Ok::<(), Infallible>(())
    };
    let Ok((tally, ())) = Tasks::new(battle, || (), play, SMALLEST_TASK).run(seeds);
    tally
}

/// Like [`simulate`], but `policy` answers the prompts, and a [`Measure`] collects from the events.
///
/// - `policy` gets the battle, its first prompt, and rolls of its own. They follow from the seed, and
///   neither change nor reveal the battle's rolls. Nor does the battle that it is shown, which has
///   other dice, so a clone of that foresees nothing. Each battle starts with a fresh clone of
///   `policy`, so it may keep state.
/// - `measure` makes an empty measure. Pass `|| ()` if the tally is enough.
///
/// With the feature `rayon` it uses every thread of the current pool. The seeds are always divided
/// and merged in the same way, so the result is the same for any number of threads, and without the
/// feature. A thread holds about a dozen measures at most, however many seeds there are.
///
/// Guide: [Simulation](crate::guide::simulation).
///
/// ```
/// use miniboss::*;
///
/// let hero = Spawn::new("Hero", Stats::new(110, 20, 2, 12)).controller(Player);
/// let battle = Setup::new(Stock, [hero], [enraged_miniboss()]).start()?;
///
/// let (tally, ()) = simulate_with(
///     &battle,
///     0..100,
///     |_, prompt, rolls| {
///         let is_scared = prompt.entity().hp() < 40 && rolls.chance(Ratio::percent(50));
///         if is_scared { Action::Flee } else { prompt.default_action() }
///     },
///     || (),
/// )?;
/// assert!((1..100).contains(&tally.count(Outcome::Fled)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the policy gives a command that is refused. The simulation stops, and
/// the error is that of the lowest seed with one.
pub fn simulate_with<R, M, E>(
    battle: &BattleEngine<R>,
    seeds: Range<u64>,
    policy: impl FnMut(&BattleEngine<R>, Prompt<'_, R>, &mut Rolls<'_>) -> Action<R> + Clone + Sync,
    measure: impl Fn() -> M + Sync,
) -> Result<(Tally, M), PolicyError<E>>
where
    R: Rules<Skill: Skill<R, Error = E>>,
    BattleEngine<R>: Sync,
    M: Measure<R>,
    E: Send,
{
    let play = |battle: &mut BattleEngine<R>, seed: u64, measure: &mut M| {
        let mut policy = policy.clone();
        Rolls::seeded(seed, |rolls| {
            battle.run(measure);
            let mut decoys = Dice::decoys(seed);
            while battle.progress() == Progress::Prompt {
                let dice = mem::replace(&mut battle.battle.dice, decoys());
                let chosen =
                    battle.prompt().map(|prompt| (prompt.id(), policy(battle, prompt, rolls)));
                battle.battle.dice = dice;
                let (Some((entity, command)), round) = (chosen, battle.round()) else { break };
                battle.submit(entity, command, measure).map_err(|refusal| {
                    let command = format!("{command:?}");
                    PolicyError::Refused { seed, round, entity, command, refusal }
                })?;
                battle.run(measure);
            }
            Ok(())
        })
    };
    // A policy that searches can make one battle a long task.
    Tasks::new(battle, measure, play, 1).run(seeds)
}

/// Why [`simulate_with`] stopped. `E` is the game's [`Skill::Error`].
///
/// To see it happen again, simulate that one seed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError<E = Infallible> {
    /// The policy gave a command that is not legal.
    #[error(
        "seed {seed}, round {round}: the policy's `{command}` for {entity} was refused: {refusal}"
    )]
    #[non_exhaustive]
    Refused {
        /// The battle's seed.
        seed: u64,
        /// The round of the prompt.
        round: u32,
        /// Whom the prompt was for.
        entity: EntityId,
        /// The command, as `Debug` shows it.
        command: String,
        /// The cause.
        refusal: Refusal<E>,
    },
}

#[cfg(feature = "rayon")]
use rayon::join;

/// Enough to keep a large machine's threads busy to the end.
const MAX_TASKS: usize = 1_024;

/// Divides seeds into tasks, plays them, and merges their results in order.
struct Tasks<'a, R: Rules, New, Play> {
    start: &'a BattleEngine<R>,
    new_measure: New,
    /// Plays a battle with this seed to its end.
    play: Play,
    /// This many seeds are not divided further.
    smallest: u64,
    /// The first task that is known to have failed. Those after it give up.
    failed: AtomicUsize,
}

impl<'a, R: Rules, M: Measure<R>, E: Send, New, Play> Tasks<'a, R, New, Play>
where
    BattleEngine<R>: Sync,
    New: Fn() -> M + Sync,
    Play: Fn(&mut BattleEngine<R>, u64, &mut M) -> Result<(), E> + Sync,
{
    pub fn new(start: &'a BattleEngine<R>, new_measure: New, play: Play, smallest: u64) -> Self {
        Self { start, new_measure, play, smallest, failed: AtomicUsize::new(MAX_TASKS) }
    }

    /// The error is that of the lowest seed.
    pub fn run(&self, seeds: Range<u64>) -> Result<(Tally, M), E> {
        self.divide(seeds, 0..MAX_TASKS)
    }

    fn divide(&self, seeds: Range<u64>, tasks: Range<usize>) -> Result<(Tally, M), E> {
        let len = seeds.end.saturating_sub(seeds.start);
        if len <= self.smallest || tasks.len() == 1 {
            return self.play_task(seeds, tasks.start);
        }
        let (seed, task) = (seeds.start + len / 2, tasks.start + tasks.len() / 2);
        let (earlier, later) = join(
            || self.divide(seeds.start..seed, tasks.start..task),
            || self.divide(seed..seeds.end, task..tasks.end),
        );
        let ((mut tally, mut measure), later) = (earlier?, later?);
        tally.merge(&later.0);
        measure.merge(later.1);
        Ok((tally, measure))
    }

    /// Out of line, so that the battle is not in every frame of `divide`.
    #[inline(never)]
    fn play_task(&self, seeds: Range<u64>, task: usize) -> Result<(Tally, M), E> {
        let (mut tally, mut measure) = (Tally::default(), (self.new_measure)());
        let mut battle = self.start.clone();
        for seed in seeds.take_while(|_| task < self.failed.load(Relaxed)) {
            battle.clone_from(self.start);
            battle.reseed(Luck::Seed(seed));
            (self.play)(&mut battle, seed, &mut measure)
                .inspect_err(|_| _ = self.failed.fetch_min(task, Relaxed))?;
            tally.add(&battle);
            measure.finish(seed, &battle);
        }
        Ok((tally, measure))
    }
}

#[cfg(not(feature = "rayon"))]
fn join<T>(first: impl FnOnce() -> T, second: impl FnOnce() -> T) -> (T, T) {
    (first(), second())
}
