//! What a move does, as a designer writes it.

use alloc::vec::Vec;

use crate::{AnyStatus, Battle, Ctx, EntityId, Has, Invalid, Lasts, Name, Ratio, Rules, Status};

settings! {
    /// One thing that a [`Move`](crate::moves::Move) does. Each method is a key of the
    /// [file](crate::guide::move_tables).
    ///
    /// What goes to the target after a strike goes to whoever took that strike, if it hit.
    ///
    /// ```
    /// use miniboss::{moves::*, *};
    ///
    /// let sting: Move<Stock> = Move::new("Sting")
    ///     .does(Deed::strike(Ratio::percent(60)).blows(2))
    ///     .does(Deed::give(Poison, 3, Lasts::Turns(2)));
    /// ```
    #[must_use]
    pub struct Deed {
        strike: Amount,
        blows: i64,
        tags: Vec<Name>,
        gain: NamedStatus<R>,
        give: NamedStatus<R>,
        turns: i64,
        rounds: i64,
        lasts: Lasts,
        lose: Name,
        dispel: Name,
        heal: Amount,
        summon: Name,
        count: i64,
        max_adds: i64,
        own: Own<D>,
    }
}

impl<R: Rules, D> Deed<R, D> {
    /// Strikes the target, with a fixed power or a share of ATK. A move has one strike at most, since its
    /// warning shows that.
    pub fn strike(power: impl Into<Amount>) -> Self {
        Self { strike: Some(power.into()), ..Self::empty() }
    }

    /// Makes a strike this many blows.
    pub fn blows(self, blows: u32) -> Self {
        Self { blows: Some(blows.into()), ..self }
    }

    /// Tags a strike, by the words in the rules' [`TAGS`](Rules::TAGS).
    pub fn tags(self, tags: impl IntoIterator<Item: Into<Name>>) -> Self {
        Self { tags: Some(tags.into_iter().map(Into::into).collect()), ..self }
    }

    /// Applies a status to itself.
    pub fn gain<X: Status>(status: X, state: X::State, lasts: Lasts) -> Self
    where
        R: Has<X>,
    {
        Self { gain: Some(NamedStatus::new(status, state)), lasts: Some(lasts), ..Self::empty() }
    }

    /// Applies a status to the target.
    pub fn give<X: Status>(status: X, state: X::State, lasts: Lasts) -> Self
    where
        R: Has<X>,
    {
        Self { give: Some(NamedStatus::new(status, state)), lasts: Some(lasts), ..Self::empty() }
    }

    /// Removes its own `"buffs"`, its `"debuffs"`, or the status of this name.
    pub fn lose(filter: impl Into<Name>) -> Self {
        Self { lose: Some(filter.into()), ..Self::empty() }
    }

    /// Removes the same from the target.
    pub fn dispel(filter: impl Into<Name>) -> Self {
        Self { dispel: Some(filter.into()), ..Self::empty() }
    }

    /// Heals the target if that is an ally, and otherwise itself: by a fixed amount, or a share of their
    /// max HP.
    pub fn heal(amount: impl Into<Amount>) -> Self {
        Self { heal: Some(amount.into()), ..Self::empty() }
    }

    /// Summons an add, by the key that it has in [`Setup::recipe`](crate::Setup::recipe).
    pub fn summon(recipe: impl Into<Name>) -> Self {
        Self { summon: Some(recipe.into()), ..Self::empty() }
    }

    /// Makes a summon this many adds.
    pub fn count(self, count: u32) -> Self {
        Self { count: Some(count.into()), ..self }
    }

    /// Caps its own living adds: a summon brings only as many as fit, and its move is not drawn while
    /// none would.
    pub fn max_adds(self, max_adds: u32) -> Self {
        Self { max_adds: Some(max_adds.into()), ..self }
    }

    /// Does one of the game's [own deeds](OwnDeed).
    pub fn own(deed: D) -> Self {
        Self { own: Some(Own(deed)), ..Self::empty() }
    }
}

/// A strike's power or a heal's HP. A `u32` and a [`Ratio`] convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Amount {
    /// This much.
    Fixed(u32),
    /// This share of ATK, or of max HP.
    Share(Ratio),
}

impl Amount {
    #[inline]
    pub(super) fn of(self, whole: impl FnOnce() -> u32) -> u32 {
        match self {
            Self::Fixed(amount) => amount,
            Self::Share(share) => share.scale(whole()),
        }
    }
}

impl From<u32> for Amount {
    fn from(amount: u32) -> Self {
        Self::Fixed(amount)
    }
}

impl From<Ratio> for Amount {
    fn from(share: Ratio) -> Self {
        Self::Share(share)
    }
}

/// A status as a table has it. It may be only a name: one that the rules lack, or one that needs a state.
#[derive(Clone, Debug)]
pub(crate) struct NamedStatus<R: Rules> {
    pub name: Name,
    pub status: Option<AnyStatus<R>>,
}

impl<R: Rules> NamedStatus<R> {
    fn new<X: Status>(status: X, state: X::State) -> Self
    where
        R: Has<X>,
    {
        Self { name: X::NAME.into(), status: AnyStatus::new(status, state) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Own<D>(pub D);

/// A game's own deeds, for a [`MoveTable`](crate::MoveTable): usually an enum. A file writes one under the
/// key `own`, as serde writes its type: `{ own = { Sap = 3 } }`.
///
/// ```
/// use miniboss::{moves::*, *};
///
/// #[derive(Clone, Debug)]
/// enum Trick {
///     /// Takes ATK from each target.
///     Sap(u32),
/// }
///
/// impl OwnDeed<Game> for Trick {
///     fn perform(&self, ctx: &mut Ctx<Game>, targets: &[EntityId]) {
///         let Self::Sap(amount) = *self;
///         for &target in targets {
///             let Some(stats) = ctx.entity(target).map(Entity::base_stats) else { continue };
///             ctx.set_stats(target, Stats { atk: stats.atk.saturating_sub(amount), ..stats });
///         }
///     }
/// }
///
/// rules! {
///     struct Game {
///         type Effects = Effects<(), (), ()>;
///         enum Mind { Leech(MoveTable<Game, Trick>) }
///         const TAGS: &[(&str, Tags)] = &[("frost", Tags::from_bits(1))];
///     }
/// }
///
/// fn main() -> Result<(), SetupError> {
///     let latch = Move::new("Latch").does(Deed::strike(4).tags(["frost"])).does(Deed::own(Trick::Sap(3)));
///     let leech = Spawn::new("Leech", Stats::new(25, 0, 0, 1)).controller(MoveTable::new([latch]));
///     let hero = Spawn::new("Hero", Stats::new(60, 15, 0, 9));
///     let mut battle = Setup::new(Game, [hero], [leech]).start()?;
///     battle.run(&mut ());
///     assert_eq!(battle.entity(EntityId::new(0)).unwrap().atk(), 12);
///     Ok(())
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a move table's own deed, for the rules `{R}`",
    note = "implement `OwnDeed<{R}>` for it"
)]
pub trait OwnDeed<R: Rules>: Clone + 'static {
    /// Does it. `targets` is whom the move is aimed at, or after a strike all who took that.
    fn perform(&self, ctx: &mut Ctx<'_, R>, targets: &[EntityId]);

    /// Checks its figures, as [`Controller::check`](crate::Controller::check) does.
    ///
    /// # Errors
    ///
    /// Names the setting that is wrong.
    #[allow(unused_variables)]
    fn check(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        Ok(())
    }
}

/// The [`OwnDeed`] of a game that has none. No value of it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoDeed {}

impl<R: Rules> OwnDeed<R> for NoDeed {
    fn perform(&self, _: &mut Ctx<'_, R>, _: &[EntityId]) {
        match *self {}
    }
}
