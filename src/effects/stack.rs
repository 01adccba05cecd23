//! The stack of statuses that one bearer holds.
//!
//! [`Layout`]'s methods are forced inline for the same reason as the walks in `layout::slot`.

use core::fmt;

use super::{
    ABSORB, Applied, Edge, Figure, Key, Lasts, MULTIPLY, REFLECT, Slot, Status, StatusInfo, Tick,
    Upkeep, Visit, VisitColumn, VisitMut, bits,
    layout::{Absorbing, Holds, Multiplying, PASSIVE, Passively, Reflecting, StatusTable, Walk},
    refuser,
};
use crate::stats::Stat;

macro_rules! slots {
    ($($slot:ident: $role:ident, $message:literal, $note:literal;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "wrong slot", note = $note)]
        /// A status or a tuple of them, for the slot of [`Effects`] with this role.
        pub trait $slot: Walk<$role> {}

        #[diagnostic::do_not_recommend]
        impl<T: Walk<$role>> $slot for T {}
    )*};
}

slots! {
    AbsorbSlot: Absorbing,
        "`{Self}` cannot go in the first slot of `Effects`, which absorbs",
        "the order is `Effects<absorb, reflect, multiply, passive>`: move it, or implement `Absorbs` for it";
    ReflectSlot: Reflecting,
        "`{Self}` cannot go in the second slot of `Effects`, which reflects",
        "the order is `Effects<absorb, reflect, multiply, passive>`: move it, or implement `Reflects` for it";
    MultiplySlot: Multiplying,
        "`{Self}` cannot go in the third slot of `Effects`, which multiplies",
        "the order is `Effects<absorb, reflect, multiply, passive>`: move it, or implement `Multiplies` for it";
    PassiveSlot: Passively,
        "`{Self}` cannot go in the fourth slot of `Effects`, which is passive",
        "the order is `Effects<absorb, reflect, multiply, passive>`: move it, or implement `Passive` for it";
}

/// The statuses of one bearer, with their state and durations. It is plain, copyable data.
///
/// Each slot takes a status, a tuple of up to 12 (tuples nest), or `()`:
///
/// Guide: [The pipeline, and why its order is in the types](crate::guide::_09_pipeline).
///
/// | Slot | Role | Stock statuses |
/// |---|---|---|
/// | `S` | [`Absorbs`](crate::Absorbs) | [`Shield`](crate::Shield) |
/// | `R` | [`Reflects`](crate::Reflects) | [`Reflect`](crate::Reflect) |
/// | `E` | [`Multiplies`](crate::Multiplies) | [`Enrage`](crate::Enrage) |
/// | `P` | [`Passive`](crate::Passive) | [`Poison`](crate::Poison), [`Stun`](crate::Stun), [`Guard`](crate::Guard) |
///
/// A slot's statuses run from left to right. A status in the wrong slot does not compile, and nor
/// does a stack with two of one name or more than [`MAX_STATUSES`](crate::limits::MAX_STATUSES).
/// The `Path` that some methods take is always inferred.
///
/// ```
/// use miniboss::{Effects, Enrage, Lasts, Ratio, Reflect, Shield};
///
/// let mut effects = Effects::<Shield, Reflect, Enrage>::default();
/// effects.apply(Shield, 6, Lasts::Forever);
/// effects.apply(Shield, 4, Lasts::Forever);
/// effects.apply(Reflect, Ratio::percent(50), Lasts::Turns(1));
/// assert_eq!(effects.status(Shield), Some(10));
///
/// effects.start_turn(|_, _| {});
/// effects.end_turn(|_, _| {});
/// assert_eq!(effects.status(Reflect), None);
/// ```
#[repr(C)] // The mask comes last, where an entity keeps its other hot fields beside it.
pub struct Effects<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot = ()> {
    cells: (S::Cells, R::Cells, E::Cells, P::Cells),
    held: u64,
}

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Effects<S, R, E, P> {
    /// Applies a status, unless a held one [refuses](Status::refuses) it. If it is already held,
    /// [`Status::merge`] decides.
    pub fn apply<X: Status, Path>(&mut self, _status: X, state: X::State, lasts: Lasts) -> Applied
    where
        (S, R, E, P): Holds<X, Path>,
    {
        let key = Key::<(S, R, E, P), X>::find();
        let Some(incoming) = key.offer(self, state, lasts) else { return Applied::NoEffect };
        if let Some(refuser) = refuser(self, &incoming.info()) {
            return Applied::Refused { by: refuser.name };
        }
        key.accept(self, incoming);
        Applied::Took
    }

    /// The state of a status, if it is held.
    pub fn status<X: Status, Path>(&self, _status: X) -> Option<X::State>
    where
        (S, R, E, P): Holds<X, Path>,
    {
        Key::<(S, R, E, P), X>::find().get(self)
    }

    /// Removes a status, and returns the state that it had.
    pub fn remove<X: Status, Path>(&mut self, _status: X) -> Option<X::State>
    where
        (S, R, E, P): Holds<X, Path>,
    {
        let key = Key::<(S, R, E, P), X>::find();
        let state = key.get(self);
        self.release(key.bit);
        state
    }

    /// Removes each held status that `matches` picks, and returns how many there were.
    pub fn dispel(&mut self, matches: impl FnMut(&StatusInfo) -> bool) -> u32 {
        let picked = self.picked(self.held, matches);
        self.release(picked);
        picked.count_ones()
    }

    /// The held statuses, in the order of the type.
    pub fn statuses(&self) -> impl Iterator<Item = StatusInfo> + '_ {
        self.list()
    }

    /// `base` as the held statuses change it.
    pub fn stat(&self, stat: Stat, base: u32) -> u32 {
        self.changed_stat(stat, base)
    }

    /// `base` of the game's own stat `key`, as the held statuses [change](Status::game_stat) it.
    pub fn game_stat(&self, key: u32, base: u32) -> u32 {
        self.changed(Figure::GameStat(key), base)
    }

    /// `amount` of healing, as the held statuses [scale](Status::healing_taken) it. A game with its
    /// own turn loop passes [`Tick::Heal`] through here too.
    pub fn healing_taken(&self, amount: u32) -> u32 {
        self.changed(Figure::Healing, amount)
    }

    /// Whether a held status [stuns](Status::STUNS).
    pub fn is_stunned(&self) -> bool {
        self.stuns()
    }

    /// For a game with its own turn loop: ends what lasts until this turn, then hands each
    /// status's turn-start effect to `on_tick`.
    pub fn start_turn(&mut self, on_tick: impl FnMut(&mut Self, Tick)) {
        self.count_down(Edge::Start);
        self.tick_all(Edge::Start, on_tick);
    }

    /// For a game with its own turn loop: hands each status's turn-end effect to `on_tick`, then
    /// counts durations down.
    pub fn end_turn(&mut self, on_tick: impl FnMut(&mut Self, Tick)) {
        self.tick_all(Edge::End, on_tick);
        self.count_down(Edge::End);
    }

    /// For a game with its own turn loop: counts down the durations that go by rounds.
    pub fn end_round(&mut self) {
        self.count_this_round(true);
        self.count_down_rounds();
    }

    fn tick_all(&mut self, edge: Edge, mut on_tick: impl FnMut(&mut Self, Tick)) {
        for bit in bits(self.held) {
            if let Some(tick) = self.first_tick(edge, bit).and_then(|ticked| ticked.tick) {
                on_tick(self, tick);
            }
        }
    }
}

/// Any [`Effects`], for code that is generic over the statuses. It is sealed.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an `Effects<S, R, E, P>`")]
pub trait Stack: Layout + Copy + Default + PartialEq + fmt::Debug + Send + Sync + 'static {}

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Stack for Effects<S, R, E, P> {}

/// Fails to evaluate if the stack has too many statuses, or two of one name.
#[doc(hidden)]
pub const fn check_stack<S: Slot>() {
    let _ = S::TABLE.len;
}

/// The inside of a stack.
#[doc(hidden)]
pub trait Layout {
    type Slots: Slot;
    const TABLE: &'static StatusTable = &Self::Slots::TABLE;

    /// One bit for each status that is held.
    fn held(&self) -> u64;
    fn cells(&self) -> &<Self::Slots as Slot>::Cells;
    fn parts(&mut self) -> (&mut u64, &mut <Self::Slots as Slot>::Cells);
    fn visit<V: Visit>(&self, mask: u64, visitor: &mut V);
    fn visit_mut<V: VisitMut>(&mut self, mask: u64, visitor: &mut V);
    fn visit_columns<V: VisitColumn>(columns: &mut <Self::Slots as Slot>::Columns, visitor: &mut V);
}

/// Runs `$walk` on each slot that the visitor `V` asks for.
macro_rules! each_slot {
    ($walk:ident($($borrow:tt)*) $(at $mask:ident)?, $visitor:ident) => {
        each_slot!(@ S ABSORB 0, 0, $walk($($borrow)*) $($mask)?, $visitor);
        each_slot!(@ R REFLECT 1, S::LEN, $walk($($borrow)*) $($mask)?, $visitor);
        each_slot!(@ E MULTIPLY 2, S::LEN + R::LEN, $walk($($borrow)*) $($mask)?, $visitor);
        each_slot!(@ P PASSIVE 3, S::LEN + R::LEN + E::LEN, $walk($($borrow)*) $($mask)?, $visitor);
    };
    (@ $slot:ident $role:ident $index:tt, $first:expr, $walk:ident($($borrow:tt)*) $($mask:ident)?, $visitor:ident) => {
        if const { V::SLOTS & $role != 0 } {
            $slot::$walk($($borrow)*.$index, $($first, $mask,)? $visitor);
        }
    };
}

#[doc(hidden)]
impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Layout
    for Effects<S, R, E, P>
{
    type Slots = (S, R, E, P);

    #[inline(always)]
    fn held(&self) -> u64 {
        self.held
    }

    #[inline(always)]
    fn cells(&self) -> &<Self::Slots as Slot>::Cells {
        &self.cells
    }

    #[inline(always)]
    fn parts(&mut self) -> (&mut u64, &mut <Self::Slots as Slot>::Cells) {
        (&mut self.held, &mut self.cells)
    }

    #[inline(always)]
    fn visit<V: Visit>(&self, mask: u64, visitor: &mut V) {
        each_slot!(visit(&self.cells) at mask, visitor);
    }

    #[inline(always)]
    fn visit_mut<V: VisitMut>(&mut self, mask: u64, visitor: &mut V) {
        each_slot!(visit_mut(&mut self.cells) at mask, visitor);
    }

    #[inline(always)]
    fn visit_columns<V: VisitColumn>(
        columns: &mut <Self::Slots as Slot>::Columns,
        visitor: &mut V,
    ) {
        each_slot!(visit_columns(&mut columns), visitor);
    }
}

// Written out because `derive` would ask each trait of the markers too.

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Default
    for Effects<S, R, E, P>
{
    fn default() -> Self {
        const { check_stack::<(S, R, E, P)>() };
        Self { held: 0, cells: Default::default() }
    }
}

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Clone for Effects<S, R, E, P> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> Copy for Effects<S, R, E, P> {}

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> PartialEq
    for Effects<S, R, E, P>
{
    fn eq(&self, other: &Self) -> bool {
        self.held == other.held && self.without_leftovers().cells == other.without_leftovers().cells
    }
}

impl<S: AbsorbSlot, R: ReflectSlot, E: MultiplySlot, P: PassiveSlot> fmt::Debug
    for Effects<S, R, E, P>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(f)
    }
}
