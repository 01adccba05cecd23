//! Dividing seeds into tasks, and merging their results.
//!
//! The division depends only on the number of seeds. So even a measure that sums floating-point
//! numbers comes out the same on any number of threads.

use core::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{Measure, Tally};
use crate::{BattleEngine, Luck, Rules};

#[cfg(feature = "rayon")]
use rayon::join;

/// Enough to keep a large machine's threads busy to the end.
const MAX_TASKS: usize = 1_024;

pub(super) struct Tasks<'a, R: Rules, New, Play> {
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
