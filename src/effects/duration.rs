//! How long a status lasts.

/// How long a status lasts. Turns are its bearer's own.
///
/// Guide: [The rules of combat](crate::guide::_04_rules).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Lasts {
    /// Until it is spent or removed.
    #[default]
    Forever,
    /// Until the bearer's next turn starts. Given in a start hook, it is gone before the first action.
    UntilNextTurn,
    /// For the bearer's next N whole turns: one that has begun does not count.
    ///
    /// 0 applies nothing, and a setup refuses it. N stops at 2,147,483,647.
    Turns(#[cfg_attr(feature = "serde", serde(deserialize_with = "crate::keys::number"))] u32),
    /// Until the present round ends, or before the battle's first round until that one does. In
    /// reserve it waits, as every duration does.
    ///
    /// Where durations merge, it is shorter than any that goes on past the turn in progress.
    UntilRoundEnd,
}

/// 0 is forever and 1 is until the next turn. Otherwise it is twice the turns left, plus 1 once
/// the first of them has begun, so applying a status need not know whose turn it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timer(u32);

impl Timer {
    pub(crate) const FOREVER: Self = Self(0);
    /// Until the round ends. Every number was taken, so it has that of 2,000,000,011 turns that have
    /// not begun, and [`halves`](Self::halves) counts those as begun.
    pub(crate) const ROUND: Self = Self(2 * 2_000_000_011);

    #[inline]
    fn halves(halves: u32) -> Self {
        Self(halves + u32::from(halves == Self::ROUND.0))
    }

    /// `None` for 0 turns.
    #[inline]
    pub(crate) fn new(lasts: Lasts) -> Option<Self> {
        match lasts {
            Lasts::Forever => Some(Self::FOREVER),
            Lasts::UntilNextTurn => Some(Self(1)),
            Lasts::Turns(0) => None,
            Lasts::Turns(turns) => Some(Self::halves(turns.min(u32::MAX / 2) * 2)),
            Lasts::UntilRoundEnd => Some(Self::ROUND),
        }
    }

    #[inline]
    pub(crate) fn lasts(self) -> Lasts {
        match self.0 {
            0 => Lasts::Forever,
            1 => Lasts::UntilNextTurn,
            _ if self == Self::ROUND => Lasts::UntilRoundEnd,
            halves => Lasts::Turns(halves / 2),
        }
    }

    #[inline]
    pub(crate) fn has_begun(self) -> bool {
        self.0 > 1 && self.0 % 2 == 1
    }

    /// Returns whether the status goes on.
    #[inline]
    pub(crate) fn start_turn(&mut self) -> bool {
        if self.0 > 1 && *self != Self::ROUND {
            self.0 |= 1;
        }
        self.0 != 1
    }

    /// Returns whether the status goes on.
    #[inline]
    pub(crate) fn end_turn(&mut self) -> bool {
        if !self.has_begun() {
            return true;
        }
        *self = Self::halves(self.0 - 3);
        self.0 != 0
    }

    pub(crate) fn abandon_turn(&mut self) {
        if self.has_begun() {
            *self = Self::halves(self.0 - 1);
        }
    }

    /// The turn starts and ends that it has left after any turn in progress, and then whether it
    /// waits for the round's end.
    fn reach(self) -> (u32, bool) {
        match self.0 {
            0 => (u32::MAX, false),
            _ if self == Self::ROUND => (0, true),
            halves if self.has_begun() => (halves - 3, false),
            halves => (halves, false),
        }
    }

    pub(crate) fn longer(self, new: Self) -> Self {
        if new.reach() > self.reach() { new } else { self }
    }

    pub(crate) fn extended(self, new: Self) -> Self {
        match (self.lasts(), new.lasts()) {
            (Lasts::Turns(held), Lasts::Turns(more)) => {
                Self::halves((held + more).min(u32::MAX / 2) * 2 + self.0 % 2)
            }
            _ => self.longer(new),
        }
    }
}
