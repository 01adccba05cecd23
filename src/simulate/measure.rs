//! What a simulation collects beside its tally.

use crate::{Battle, Rules, Sink};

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
    #[inline]
    fn finish(&mut self, seed: u64, battle: &Battle<R>) {
        _ = (seed, battle);
    }

    /// Adds in the measure of the seeds that follow this one's.
    fn merge(&mut self, later: Self);
}

impl<R: Rules> Measure<R> for () {
    #[inline]
    fn merge(&mut self, (): ()) {}
}
