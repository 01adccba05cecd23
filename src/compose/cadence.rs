//! Doing something every few turns.

/// Counts an entity's own turns. Ask it once a turn, from a turn hook, and a stun makes it wait.
///
/// ```
/// use miniboss::Cadence;
///
/// let mut late = Cadence::default();
/// assert_eq!([(); 6].map(|()| late.every(3)), [false, false, true, false, false, true]);
///
/// let mut early = Cadence::default();
/// assert_eq!([(); 4].map(|()| early.first_then_every(3)), [true, false, false, true]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Cadence {
    /// Turns counted in this cycle.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::keys::number"))]
    counted: u32,
}

impl Cadence {
    /// Counts a turn, and returns whether it is turn `n`, `2n`, `3n`… An `n` of 0 acts as 1.
    #[inline]
    pub fn every(&mut self, n: u32) -> bool {
        let counted = self.counted.saturating_add(1);
        self.counted = if counted >= n { 0 } else { counted };
        self.counted == 0
    }

    /// Counts a turn, and returns whether it is turn 1, `1 + n`, `1 + 2n`…
    #[inline]
    pub fn first_then_every(&mut self, n: u32) -> bool {
        let due = self.counted == 0;
        self.every(n);
        due
    }
}
