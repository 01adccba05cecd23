//! How often something happened, and how sure that figure is.

use std::fmt;

use miniboss::{Outcome, Tally};

/// A share, and its 95% confidence interval.
#[derive(Clone, Copy)]
pub struct Rate {
    pub low: f64,
    pub share: f64,
    pub high: f64,
}

impl Rate {
    pub fn of(tally: &Tally, outcome: Outcome) -> Self {
        Self::wilson(tally.count(outcome) as f64, tally.battles() as f64)
    }

    /// Wilson's score interval, which stays honest near 0% and 100%.
    fn wilson(count: f64, total: f64) -> Self {
        const Z: f64 = 1.959_964;
        let share = count / total;
        let centre = (count + Z * Z / 2.0) / (total + Z * Z);
        let margin = Z * (count * (1.0 - share) + Z * Z / 4.0).sqrt() / (total + Z * Z);
        Self {
            low: (centre - margin).clamp(0.0, share),
            share,
            high: (centre + margin).clamp(share, 1.0),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [low, share, high] = [self.low, self.share, self.high].map(|rate| rate * 100.0);
        write!(f, "{share:6.2}%  ({low:6.2} to {high:6.2})")
    }
}

#[test]
fn intervals_are_wilsons() {
    assert_eq!(Rate::wilson(50.0, 100.0).to_string(), " 50.00%  ( 40.38 to  59.62)");
    assert_eq!(Rate::wilson(0.0, 10.0).to_string(), "  0.00%  (  0.00 to  27.75)");
}
