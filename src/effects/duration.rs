//! How long a status lasts.

/// How long a status lasts. Turns are its bearer's own.
///
/// Guide: [The rules of combat](crate::guide::_07_rules).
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
    Turns(#[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))] u32),
    /// Until the present round ends, or before the battle's first round until that one does. In
    /// reserve it waits, as every duration does.
    ///
    /// Where durations merge, it is shorter than any that goes on past the turn in progress.
    UntilRoundEnd,
    /// Until N rounds have ended. The present one counts, unless it is already ending. Where durations
    /// merge, each round after the present one is as long as a turn.
    ///
    /// 0 applies nothing, and a setup refuses it. N stops at 65,535.
    Rounds(#[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))] u32),
}

/// A duration packed into 32 bits. As an enum it would take 64, and make every entity larger.
///
/// | Value | Meaning |
/// |---|---|
/// | 0 | Forever |
/// | 1 | Until the next turn |
/// | `2 * n` | `n` turns, of which none has begun |
/// | `2 * n + 1` | `n` turns, of which the first has begun |
/// | 131,072 even values from `FIRST_ROUND_CODE` | [`Rounds`] |
///
/// So turns are counted in halves. A turn's start sets the low bit, and its end counts only if that
/// is set. Applying a status therefore need not know whose turn it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timer(u32);

/// A timer that goes by rounds.
#[derive(Clone, Copy)]
struct Rounds {
    /// 0 for [`Lasts::UntilRoundEnd`].
    left: u32,
    /// Whether the first of them is ending. One that is applied after that is not counted down.
    is_ending: bool,
}

impl Rounds {
    /// The limit that [`Lasts::Rounds`] documents. It keeps the range that rounds take from turns
    /// small.
    const MAX: u32 = 0xffff;

    #[inline]
    fn timer(self) -> Timer {
        Timer(
            Timer::FIRST_ROUND_CODE.0
                + 4 * self.left.min(Self::MAX)
                + 2 * u32::from(self.is_ending),
        )
    }
}

impl Timer {
    pub(crate) const FOREVER: Self = Self(0);
    /// The code of [`Lasts::UntilRoundEnd`], which the other codes for rounds follow. Turns already
    /// use every value, so these are taken from a count of turns that no game is likely to choose.
    const FIRST_ROUND_CODE: Self = Self(2 * 2_000_000_011);

    /// A timer of turns. A count that falls on a code for rounds is marked as begun instead. It
    /// may then end one turn early, out of about two billion.
    #[inline]
    fn from_halves(halves: u32) -> Self {
        Self(halves + u32::from(Self(halves).goes_by_rounds()))
    }

    /// `None` for 0 turns or rounds.
    #[inline]
    pub(crate) fn new(lasts: Lasts) -> Option<Self> {
        match lasts {
            Lasts::Forever => Some(Self::FOREVER),
            Lasts::UntilNextTurn => Some(Self(1)),
            Lasts::Turns(0) | Lasts::Rounds(0) => None,
            Lasts::Turns(turns) => Some(Self::from_halves(turns.min(u32::MAX / 2) * 2)),
            Lasts::UntilRoundEnd => Some(Self::FIRST_ROUND_CODE),
            Lasts::Rounds(left) => Some(Rounds { left, is_ending: false }.timer()),
        }
    }

    #[inline]
    fn rounds(self) -> Option<Rounds> {
        // The codes for rounds are even. Rotating halves those, and moves an odd number far out of
        // range.
        let place = self.0.wrapping_sub(Self::FIRST_ROUND_CODE.0).rotate_right(1);
        (place / 2 <= Rounds::MAX).then_some(Rounds { left: place / 2, is_ending: place % 2 == 1 })
    }

    #[inline]
    pub(crate) fn goes_by_rounds(self) -> bool {
        self.rounds().is_some()
    }

    #[inline]
    pub(crate) fn lasts(self) -> Lasts {
        match (self.0, self.rounds()) {
            (0, _) => Lasts::Forever,
            (1, _) => Lasts::UntilNextTurn,
            (halves, None) => Lasts::Turns(halves / 2),
            (_, Some(Rounds { left: 0, .. })) => Lasts::UntilRoundEnd,
            (_, Some(Rounds { left, .. })) => Lasts::Rounds(left),
        }
    }

    /// Whether the turn in progress counts toward it.
    #[inline]
    pub(crate) fn has_begun(self) -> bool {
        self.0 > 1 && self.0 % 2 == 1
    }

    /// Returns whether the status goes on.
    #[inline]
    pub(crate) fn start_turn(&mut self) -> bool {
        if self.0 > 1 && !self.goes_by_rounds() {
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
        *self = Self::from_halves(self.0 - 3);
        self.0 != 0
    }

    /// Says whether the present round's end counts toward it.
    #[inline]
    pub(crate) fn count_this_round(&mut self, is_ending: bool) {
        if let Some(Rounds { left: left @ 1.., .. }) = self.rounds() {
            *self = Rounds { left, is_ending }.timer();
        }
    }

    /// `None` if the round's end leaves it as it is, and else whether the status goes on.
    #[inline]
    pub(crate) fn end_round(&mut self) -> Option<bool> {
        let Rounds { left, .. } = self.rounds().filter(|it| it.is_ending || it.left == 0)?;
        *self = Rounds { left: left.saturating_sub(1), is_ending: false }.timer();
        Some(left > 1)
    }

    /// Makes neither the turn in progress nor the round that is ending count.
    pub(crate) fn pause(&mut self) {
        self.count_this_round(false);
        if self.has_begun() {
            *self = Self::from_halves(self.0 - 1);
        }
    }

    /// A key by which durations compare. It counts the starts and ends of turns that are left after
    /// any turn in progress, and breaks a tie by the ends of rounds.
    #[inline]
    fn reach(self) -> (u32, u32) {
        match (self.0, self.rounds()) {
            (0, _) => (u32::MAX, 0),
            (halves, None) => (if self.has_begun() { halves - 3 } else { halves }, 0),
            (_, Some(Rounds { left, is_ending })) => {
                let left = left - u32::from(is_ending);
                (2 * left.saturating_sub(1), left + 1)
            }
        }
    }

    #[inline]
    pub(crate) fn longer(self, new: Self) -> Self {
        if new.reach() > self.reach() { new } else { self }
    }

    pub(crate) fn extended(self, new: Self) -> Self {
        match (self.lasts(), new.lasts(), self.rounds()) {
            (Lasts::Turns(held), Lasts::Turns(more), _) => {
                Self::from_halves((held + more).min(u32::MAX / 2) * 2 + self.0 % 2)
            }
            (Lasts::Rounds(held), Lasts::Rounds(more), Some(rounds)) => {
                Rounds { left: held + more, ..rounds }.timer()
            }
            _ => self.longer(new),
        }
    }
}
