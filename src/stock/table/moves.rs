//! A move, as a designer writes it.

use alloc::vec::Vec;

use super::Deed;
use crate::{Has, Name, Ratio, Rules, Status};

settings! {
    /// A row of a [`MoveTable`](crate::MoveTable): a name, a warning, when it may come, and what it does.
    /// Each method is a key of the [file](crate::guide::move_tables).
    ///
    /// ```
    /// use miniboss::{moves::*, *};
    ///
    /// let mend: Move<Stock> = Move::new("Mend")
    ///     .warning("Its wounds begin to close...")
    ///     .hp_below(Ratio::percent(50))
    ///     .once()
    ///     .urgent()
    ///     .does(Deed::heal(Ratio::percent(25)));
    /// ```
    #[must_use]
    pub struct Move {
        name: Name,
        warning: Name,
        sudden: bool,
        says: Name,
        urgent: bool,
        weight: i64,
        once: bool,
        max_in_a_row: i64,
        every: i64,
        from_turn: i64,
        hp_above: Ratio,
        hp_below: Ratio,
        has: Name,
        lacks: Name,
        target_has: Name,
        target_lacks: Name,
        allies_at_least: i64,
        allies_at_most: i64,
        target: Target,
        does: Vec<Deed<R, D>>,
    }
}

/// # What it is, and does
impl<R: Rules, D> Move<R, D> {
    /// A move of weight 1 that does nothing yet. Its warning is its name.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: Some(name.into()), does: Some(Vec::new()), ..Self::empty() }
    }

    /// Adds a deed. They are done in order.
    pub fn does(mut self, deed: Deed<R, D>) -> Self {
        self.does.get_or_insert_default().push(deed);
        self
    }

    /// Whom its deeds are aimed at.
    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// What the player is told as it is drawn.
    pub fn warning(self, text: impl Into<Name>) -> Self {
        Self { warning: Some(text.into()), ..self }
    }

    /// Gives it no warning. Which of the sudden moves comes, and at whom, is settled only as it happens, so
    /// no [view](crate::BattleEngine::view) can give that away. It is telegraphed then.
    pub fn sudden(self) -> Self {
        Self { sudden: Some(true), ..self }
    }

    /// What the player is told as a sudden move happens. By default that is its name.
    pub fn says(self, text: impl Into<Name>) -> Self {
        Self { says: Some(text.into()), ..self }
    }
}

/// # When it comes
///
/// Turns are its entity's own, from 1 as the table or the phase begins. One that a stun takes does not
/// count.
impl<R: Rules, D> Move<R, D> {
    /// How likely it is, beside the others that may come. At 0 it comes only where a step names it alone.
    pub fn weight(self, weight: u32) -> Self {
        Self { weight: Some(weight.into()), ..self }
    }

    /// Makes it come whenever its conditions hold, even in place of a move that is announced. Of two, the
    /// earlier in the table comes first.
    pub fn urgent(self) -> Self {
        Self { urgent: Some(true), ..self }
    }

    /// Only once in a battle. Being cancelled does not use it up.
    pub fn once(self) -> Self {
        Self { once: Some(true), ..self }
    }

    /// At most this many times running.
    pub fn max_in_a_row(self, times: u32) -> Self {
        Self { max_in_a_row: Some(times.into()), ..self }
    }

    /// Only on turns `n`, `2n`, `3n`… or every `n` turns [from another](Self::from_turn).
    pub fn every(self, n: u32) -> Self {
        Self { every: Some(n.into()), ..self }
    }

    /// Not before this turn.
    pub fn from_turn(self, turn: u32) -> Self {
        Self { from_turn: Some(turn.into()), ..self }
    }

    /// Only with HP above this share of its max.
    pub fn hp_above(self, share: Ratio) -> Self {
        Self { hp_above: Some(share), ..self }
    }

    /// Only with HP at or below this share of its max.
    pub fn hp_below(self, share: Ratio) -> Self {
        Self { hp_below: Some(share), ..self }
    }

    /// Only if its entity [will hold](crate::Battle::will_hold) this status.
    pub fn has<X: Status>(self, _status: X) -> Self
    where
        R: Has<X>,
    {
        Self { has: Some(X::NAME.into()), ..self }
    }

    /// Only if it will not.
    pub fn lacks<X: Status>(self, _status: X) -> Self
    where
        R: Has<X>,
    {
        Self { lacks: Some(X::NAME.into()), ..self }
    }

    /// Only on a target that holds this status.
    pub fn target_has<X: Status>(self, _status: X) -> Self
    where
        R: Has<X>,
    {
        Self { target_has: Some(X::NAME.into()), ..self }
    }

    /// Only on a target that does not.
    pub fn target_lacks<X: Status>(self, _status: X) -> Self
    where
        R: Has<X>,
    {
        Self { target_lacks: Some(X::NAME.into()), ..self }
    }

    /// Only with at least this many others up on its side.
    pub fn allies_at_least(self, count: u32) -> Self {
        Self { allies_at_least: Some(count.into()), ..self }
    }

    /// Only with at most this many.
    pub fn allies_at_most(self, count: u32) -> Self {
        Self { allies_at_most: Some(count.into()), ..self }
    }
}

/// Whom a [`Move`] is aimed at. A tie goes to whoever joined first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The [default target](crate::Battle::default_target), or else the first that fits the conditions.
    #[default]
    Default,
    /// One of the opponents that it may attack, each as likely.
    Random,
    /// The one of those with the least HP.
    Weakest,
    /// Every opponent, targetable or not.
    AllOpponents,
    /// Its own entity.
    Itself,
    /// Whoever on its side, itself included, has the least share of their max HP.
    WeakestAlly,
}

impl Target {
    pub(super) fn is_friendly(self) -> bool {
        matches!(self, Self::Itself | Self::WeakestAlly)
    }
}
