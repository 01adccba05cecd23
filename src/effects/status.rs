//! What a game implements to add a status.

use core::fmt::{self, Debug};

use super::Lasts;
use crate::{
    damage::{Deflect, HitView, Strike},
    stats::Stat,
};

/// A status: a zero-sized marker, whose state lives in an [`Effects`](crate::Effects).
///
/// Every status also has a role, which decides its slot: [`Absorbs`], [`Reflects`],
/// [`Multiplies`] or [`Passive`]. The hooks here work in any slot.
/// They must depend on their arguments alone: previews and the engine also call them on copies.
///
/// Guide: [Writing a status](crate::guide::_06_statuses).
///
/// ```
/// use miniboss::{Effects, Lasts, Passive, Stat, Status};
///
/// struct Haste;
///
/// impl Status for Haste {
///     const NAME: &'static str = "Haste";
///     type State = u32;
///
///     fn stat(bonus: u32, stat: Stat, value: u32) -> u32 {
///         if stat == Stat::Spd { value.saturating_add(bonus) } else { value }
///     }
/// }
///
/// impl Passive for Haste {}
///
/// let mut effects = Effects::<(), (), (), Haste>::default();
/// effects.apply(Haste, 5, Lasts::Forever);
/// assert_eq!(effects.stat(Stat::Spd, 10), 15);
/// ```
#[allow(unused_variables)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a status",
    note = "if it is a tuple or an alias of one, write its statuses out in `rules!`, as one flat list",
    note = "if it is your own type, implement `Status` for it, and one of `Absorbs`, `Reflects`, `Multiplies` and `Passive`"
)]
pub trait Status: Sized + 'static {
    /// The name in lists, logs and saves. No two statuses of a stack may share one.
    const NAME: &'static str;

    /// What one bearer holds: points, a ratio, an `Option<EntityId>`, or `()`.
    type State: Copy + Default + PartialEq + Debug + Send + Sync + 'static;

    /// Whether a dispel takes it as a buff or as a debuff, unless
    /// [`polarity_of`](Self::polarity_of) decides by its state.
    const POLARITY: Polarity = Polarity::Buff;

    /// Whether its bearer loses the turns that begin while it is held.
    const STUNS: bool = false;

    /// Whether [`Action::Defend`](crate::Action::Defend) applies it, in its default state, until
    /// the bearer's next turn, or under planned rounds until the round ends.
    const DEFENDS: bool = false;

    /// Lets the pipeline call this status's hit hooks even where it is absent, and discard the
    /// result. That removes a branch, so a [`Batch`](crate::Batch) can use vector instructions.
    ///
    /// Set it when those hooks are plain arithmetic that cannot panic on any state. Mark them
    /// `#[inline]`, and scale with [`HitView::scale`]. Results are the same either way.
    const BRANCH_FREE: bool = false;

    /// How a second application joins the first. By default it replaces it.
    fn merge(held: Self::State, new: Self::State) -> Merge<Self::State> {
        Merge::Replace(new)
    }

    /// Whether the held status stays as it is, for a rule that depends on durations. It is asked
    /// before [`merge`](Self::merge), which sees only states.
    fn stays(held: (Self::State, Lasts), new: (Self::State, Lasts)) -> bool {
        false
    }

    /// Whether this state is used up, which ends the status.
    fn is_spent(state: Self::State) -> bool {
        false
    }

    /// The number that a UI shows beside the name, or 0 for none. It may be negative.
    fn strength(state: Self::State) -> impl Into<i64> {
        0
    }

    /// Whether this state is a buff or a debuff, as for stages from -2 to +2.
    fn polarity_of(state: Self::State) -> Polarity {
        Self::POLARITY
    }

    /// Whether it keeps a status off its bearer. `incoming` is that status as it was given, before
    /// any merging, and is one that would otherwise take effect.
    ///
    /// Held statuses are asked in the order of the type, until one refuses. A change to `state`,
    /// such as spending a charge, is kept only by the one that does. The statuses that an entity
    /// joins or is loaded with, and those of Defend, are never refused.
    fn refuses(state: &mut Self::State, incoming: &StatusInfo) -> bool {
        false
    }

    /// Changes the bearer's ATK, DEF or SPD.
    fn stat(state: Self::State, stat: Stat, value: u32) -> u32 {
        value
    }

    /// Changes a stat of the game's own, such as magic or evasion. The game numbers those with
    /// `key`, and reads them with [`Entity::game_stat`](crate::Entity::game_stat).
    fn game_stat(state: Self::State, key: u32, value: u32) -> u32 {
        value
    }

    /// Scales the healing that the bearer gets, before it is cut to max HP. It may return 0.
    /// Reviving is not healing.
    fn healing_taken(state: Self::State, amount: u32) -> u32 {
        amount
    }

    /// Scales the damage of a strike on the bearer, at the end of stage 2. It may return 0.
    fn damage_taken(state: Self::State, damage: u32, hit: &HitView) -> u32 {
        damage
    }

    /// Returns how much of `damage` to let through as it lands on the bearer, in a hit of any kind:
    /// piercing and reflected ones too. It runs after stage 3, if any damage is left, and cannot raise
    /// it. `hp` is the bearer's before the hit, and `damage` may be more than that.
    ///
    /// ```
    /// use miniboss::{Effects, Hit, HitView, Lasts, Passive, Status};
    ///
    /// /// Leaves its bearer 1 HP.
    /// struct Endure;
    ///
    /// impl Status for Endure {
    ///     const NAME: &'static str = "Endure";
    ///     type State = ();
    ///
    ///     fn prevent(_: &mut (), damage: u32, hp: u32, _: &HitView) -> u32 {
    ///         damage.min(hp.saturating_sub(1))
    ///     }
    /// }
    ///
    /// impl Passive for Endure {}
    ///
    /// let (mut effects, mut hp) = (Effects::<(), (), (), Endure>::default(), 10);
    /// effects.apply(Endure, (), Lasts::Forever);
    /// let hit = Hit::indirect(25).pierce().land(&mut effects, &mut hp).finish();
    /// assert_eq!((hit.prevented, hit.lost, hp), (16, 9, 1));
    /// ```
    fn prevent(state: &mut Self::State, damage: u32, hp: u32, hit: &HitView) -> u32 {
        damage
    }

    /// Runs as the bearer [turns a blow aside](crate::Referee::deflects), so that a mirror or a parry can
    /// spend a charge before the next blow.
    fn deflected(state: &mut Self::State, how: Deflect) {}

    /// Runs as the bearer's turn starts.
    fn turn_start(state: &mut Self::State) -> Option<Tick> {
        None
    }

    /// Runs as the bearer's turn ends, before durations count down.
    #[inline]
    fn turn_end(state: &mut Self::State) -> Option<Tick> {
        None
    }
}

/// The role of the `S` slot: takes damage before it lands.
pub trait Absorbs: Status {
    /// Returns how much of `damage` this status takes. It has no effect where `damage` is 0.
    fn absorb(state: &mut Self::State, damage: u32, hit: &HitView) -> u32;
}

/// The role of the `R` slot: sends damage back at the attacker.
pub trait Reflects: Status {
    /// Returns the damage to send back for `lost` HP. It has no effect where `lost` is 0, and
    /// what several statuses return adds up.
    fn reflect(state: Self::State, lost: u32, hit: &HitView) -> u32;
}

/// The role of the `E` slot: changes the bearer's strikes.
pub trait Multiplies: Status {
    /// Returns the new attack. A flat bonus goes here too.
    fn multiply(state: Self::State, attack: u32, hit: &HitView) -> u32;
}

/// The role of the `P` slot: a status that needs only the hooks of [`Status`].
pub trait Passive: Status {}

/// What comes of applying a status that is already held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Merge<State> {
    /// This state, with the new duration.
    Replace(State),
    /// This state, with the longer of the two durations.
    Combine(State),
    /// This state, with the two durations added. Of one in turns and one in rounds, the longer stays.
    Extend(State),
    /// No change, as when the held one is the stronger.
    Keep,
}

/// What a status does to its bearer as a turn starts or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tick {
    /// Damage that shields absorb, and that nothing reflects.
    Damage(Strike),
    /// Damage that goes past shields.
    Pierce(Strike),
    /// Healing, which statuses then [scale](Status::healing_taken).
    Heal(u32),
}

/// Which dispels remove a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Polarity {
    /// It helps its bearer.
    Buff,
    /// It harms its bearer.
    Debuff,
    /// Neither, such as a stance or a mark of the story.
    Neutral,
}

/// A [`Status::NAME`]. Serde would try to borrow a field that is written as `&'static str`.
pub(crate) type StatusName = &'static str;

/// A held status, as a UI lists it.
///
/// With the feature `serde` it serialises. It deserialises as part of an [`Event`](crate::Event),
/// whose rules have its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct StatusInfo {
    /// [`Status::NAME`].
    pub name: &'static str,
    /// [`Status::strength`].
    pub strength: i64,
    /// What is left of its duration. A turn in progress counts until it ends.
    pub lasts: Lasts,
    /// [`Status::polarity_of`] its state.
    pub polarity: Polarity,
}

impl StatusInfo {
    #[inline]
    pub(super) fn of<X: Status>(state: X::State, lasts: Lasts) -> Self {
        Self {
            name: X::NAME,
            strength: X::strength(state).into(),
            lasts,
            polarity: X::polarity_of(state),
        }
    }
}

/// As in `Shield 36` or `Reflect 50 (2 turns)`.
impl fmt::Display for StatusInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        if self.strength != 0 {
            write!(f, " {}", self.strength)?;
        }
        match self.lasts {
            Lasts::Forever => Ok(()),
            Lasts::UntilNextTurn => f.write_str(" (until next turn)"),
            Lasts::UntilRoundEnd => f.write_str(" (this round)"),
            Lasts::Turns(1) => f.write_str(" (1 turn)"),
            Lasts::Turns(turns) => write!(f, " ({turns} turns)"),
            Lasts::Rounds(1) => f.write_str(" (1 round)"),
            Lasts::Rounds(rounds) => write!(f, " ({rounds} rounds)"),
        }
    }
}
