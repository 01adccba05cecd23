//! Playing one battle under many seeds.

use core::ops::Range;

use crate::{Action, BattleEngine, Luck, Outcome, Rules, Side};

/// Plays `battle` to its end once for each seed, from wherever it stands, and tallies the results.
/// At a prompt it takes the default action.
///
/// With the feature `rayon` it uses every thread of the current pool. The tally is the same for
/// any number of threads, and memory does not grow with the number of seeds.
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
    #[cfg(feature = "rayon")]
    {
        use rayon::iter::{ParallelIterator, split};

        /// Enough battles to make a task's overhead vanish, and few enough to balance threads.
        const TASK: u64 = 256;
        let halve = |seeds: Range<u64>| match seeds.end.saturating_sub(seeds.start) {
            0..=TASK => (seeds, None),
            len => (seeds.start..seeds.start + len / 2, Some(seeds.start + len / 2..seeds.end)),
        };
        split(seeds, halve).map(|seeds| play(battle, seeds)).reduce(
            Tally::default,
            |mut sum, part| {
                sum.merge(&part);
                sum
            },
        )
    }
    #[cfg(not(feature = "rayon"))]
    play(battle, seeds)
}

fn play<R: Rules>(start: &BattleEngine<R>, seeds: Range<u64>) -> Tally {
    let mut tally = Tally::default();
    let mut battle = start.clone();
    for seed in seeds {
        battle.clone_from(start);
        battle.reseed(Luck::Seed(seed));
        let outcome = loop {
            if let Some(outcome) = battle.run(&mut ()) {
                break outcome;
            }
            let default = battle.prompt().and_then(|prompt| battle.default_target(prompt.entity()));
            let action = default.map_or(Action::Pass, |target| Action::Attack(target.id()));
            battle.submit(action, &mut ()).ok();
        };
        tally.outcomes[outcome as usize] += 1;
        tally.rounds += u128::from(battle.round());
        for entity in battle.entities() {
            tally.hp_left[entity.side() as usize] += u128::from(entity.hp());
        }
    }
    tally
}

/// What came of many battles. It holds exact sums, so tallies merge in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields, expecting = "a tally")
)]
pub struct Tally {
    /// In the order of `Outcome`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::keys::number"))]
    outcomes: [u64; 5],
    #[cfg_attr(feature = "serde", serde(with = "crate::keys::sum"))]
    rounds: u128,
    #[cfg_attr(feature = "serde", serde(with = "crate::keys::sum::pair"))]
    hp_left: [u128; 2],
}

impl Tally {
    /// How many battles were played.
    pub fn battles(&self) -> u64 {
        self.outcomes.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// How many ended with `outcome`.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize]
    }

    /// The mean number of rounds begun, or 0 for no battles.
    pub fn mean_rounds(&self) -> f64 {
        self.mean(self.rounds)
    }

    /// The mean of a side's total HP at the end, or 0 for no battles. Those who fled or are in
    /// reserve count.
    pub fn mean_hp_left(&self, side: Side) -> f64 {
        self.mean(self.hp_left[side as usize])
    }

    /// Adds in the tally of other seeds, such as one from another machine.
    pub fn merge(&mut self, other: &Self) {
        for (count, more) in self.outcomes.iter_mut().zip(other.outcomes) {
            *count = count.saturating_add(more);
        }
        for (hp, more) in self.hp_left.iter_mut().zip(other.hp_left) {
            *hp = hp.saturating_add(more);
        }
        self.rounds = self.rounds.saturating_add(other.rounds);
    }

    fn mean(&self, sum: u128) -> f64 {
        sum as f64 / self.battles().max(1) as f64
    }
}
