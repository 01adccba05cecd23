//! What a simulation collects: its own tally, and a measure of the game's.

use crate::{Battle, Outcome, Rules, Side, Sink};

/// What came of many battles. It holds exact sums, so tallies merge in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields, expecting = "a tally")
)]
pub struct Tally {
    /// In the order of `Outcome`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
    outcomes: [u64; 5],
    #[cfg_attr(feature = "serde", serde(with = "crate::codec::sum"))]
    rounds: u128,
    #[cfg_attr(feature = "serde", serde(with = "crate::codec::sum::pair"))]
    hp_left: [u128; 2],
}

impl Tally {
    /// How many battles were played. One that has [panicked](Outcome::Panicked) cannot be.
    pub fn battles(&self) -> u64 {
        self.outcomes.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    /// How many ended with `outcome`.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.outcomes.get(outcome as usize).copied().unwrap_or(0)
    }

    /// The mean number of rounds begun, or 0 for no battles.
    pub fn mean_rounds(&self) -> f64 {
        self.mean(self.rounds)
    }

    /// The mean of a side's total HP at the end, or 0 for no battles. Adds count, and so do those
    /// who fled or are in reserve.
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

    /// Counts a battle that has ended. One that had panicked before it was simulated was not played.
    pub(super) fn add<R: Rules>(&mut self, battle: &Battle<R>) {
        let Some(outcome) = battle.outcome().filter(|&end| end != Outcome::Panicked) else {
            return;
        };
        self.outcomes[outcome as usize] += 1;
        self.rounds += u128::from(battle.round());
        for entity in battle.entities() {
            self.hp_left[entity.side() as usize] += u128::from(entity.hp());
        }
    }

    fn mean(&self, sum: u128) -> f64 {
        sum as f64 / self.battles().max(1) as f64
    }
}

/// What [`simulate_with`](crate::simulate_with) collects. It is a [`Sink`], which gets the events of
/// one battle after another. `()` collects nothing.
///
/// Guide: [Simulation](crate::guide::simulation).
///
/// ```
/// use miniboss::*;
///
/// /// The most HP that one hit took.
/// #[derive(Default)]
/// struct Hardest(u32);
///
/// impl Sink<Stock> for Hardest {
///     fn record(&mut self, event: Event<Stock>, _: Cast<Stock>) {
///         if let Event::Hit { damage, .. } = event {
///             self.0 = self.0.max(damage.lost);
///         }
///     }
/// }
///
/// impl Measure<Stock> for Hardest {
///     fn merge(&mut self, later: Self) {
///         self.0 = self.0.max(later.0);
///     }
/// }
///
/// let hero = Spawn::new("Hero", Stats::new(110, 50, 2, 12));
/// let battle = Setup::new(Stock, [hero], [enraged_miniboss()]).start()?;
/// let (_, hardest) =
///     simulate_with(&battle, 0..10, |_, prompt, _| prompt.default_action(), Hardest::default)?;
/// assert_eq!(hardest.0, 48);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a measure for the rules `{R}`",
    note = "implement `Sink` and `Measure` for it, or pass `|| ()` to collect nothing"
)]
pub trait Measure<R: Rules>: Sink<R> + Send + Sized {
    /// Sees a battle that has ended, after its last event. Reset here whatever is kept for one
    /// battle, because how many battles a measure gets depends on the number of seeds.
    fn finish(&mut self, seed: u64, battle: &Battle<R>) {
        _ = (seed, battle);
    }

    /// Adds in the measure of the seeds that follow this one's.
    fn merge(&mut self, later: Self);
}

impl<R: Rules> Measure<R> for () {
    fn merge(&mut self, (): ()) {}
}
