//! Move tables: a mechanic whose behaviour is data.
//!
//! What a designer wrote is kept as it is, for saves. It is also compiled: each move into a
//! **row**, and each entry of an `opening` or a `sequence` into a **pool** of moves that a turn
//! draws among. The public API and files call a pool a step.
//!
//! | Module | What it has |
//! |---|---|
//! | `moves`, `deeds` | What a designer wrote, key by key |
//! | `compile_move` | Checking one move, and turning it into a row |
//! | `compile` | The same for a whole table |
//! | `reachability` | Finding moves that can never come |
//! | `errors` | Wording an error, and looking up a name that a designer typed |
//! | `row` | One move in play: its conditions, its target and its deeds |
//! | `play` | The controller: drawing moves, reviewing them, and phases |

use alloc::{sync::Arc, vec::Vec};
use core::{ops::Deref, ptr};

pub(crate) use self::play::TableProgress;
#[cfg(feature = "serde")]
pub(crate) use self::{
    compile::CompiledPhase,
    deeds::{NamedStatus, Own},
    errors::{find, find_renamed, is_like},
    play::Next,
};
use self::{compile::CompiledTable, row::Row};
pub use self::{
    deeds::{Amount, Deed, NoDeed, OwnDeed},
    moves::{Move, Target},
};
#[cfg(feature = "serde")]
use crate::stock::forms::SavedProgress;
use crate::{Caption, Listens, Name, Ratio, Rules};

/// Declares a struct with an `Option` for each key that a designer may write. Nothing has a default
/// yet, so that a key which has no effect can be reported.
macro_rules! settings {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($key:ident: $value:ty,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug)]
        #[cfg_attr(not(feature = "serde"), allow(dead_code))]
        $visibility struct $name<R: crate::Rules, D = crate::moves::NoDeed> {
            $(pub(in crate::stock) $key: Option<$value>,)*
        }

        impl<R: crate::Rules, D> $name<R, D> {
            #[cfg_attr(not(feature = "serde"), allow(dead_code))]
            pub(in crate::stock) const fn empty() -> Self {
                Self { $($key: None,)* }
            }
        }

        #[cfg(feature = "serde")]
        crate::stock::forms::keyed!($name { $($key)* });
    };
}

// These come after `settings!`, which they use.
mod compile;
mod compile_move;
mod deeds;
mod errors;
mod reachability;

mod moves;
mod play;
mod row;

#[cfg(not(feature = "serde"))]
type SavedProgress = ();

/// A mechanic that draws each next move from a list, and warns of it. It is built in Rust, or with the
/// feature `serde` read from a file. `D` is the game's [own deeds](crate::moves::OwnDeed).
///
/// A slip in it is an error as the battle is set up. In a tuple it claims each action for which it has a
/// move. Its telegraph is [`Telegraph::Move`](crate::Telegraph::Move), whose words are the entity's
/// [caption](crate::Entity::caption).
///
/// Clones share the moves, but a save or a checksum goes through each entity's in full.
/// [`RENAMED`](Rules::RENAMED) and [`RETIRED`](Rules::RETIRED) cover the statuses and tags that it names, in
/// saves and in files alike: a deed with a retired status does nothing.
///
/// Guide: [A boss from a file](crate::guide::_02_boss_from_a_file), and
/// [every key](crate::guide::move_tables).
///
/// ```
/// use miniboss::{moves::*, *};
///
/// let table = MoveTable::new([
///     Move::new("Brace").does(Deed::gain(Shield, 9, Lasts::Forever)),
///     Move::new("Crush").warning("It raises both fists...").does(Deed::strike(32)),
/// ]);
/// let golem = Spawn::new("Golem", Stats::new(30, 0, 0, 1)).controller(table.sequence(["Brace", "Crush"]));
/// let hero = Spawn::new("Hero", Stats::new(60, 10, 0, 9));
///
/// let mut log = CombatLog::new();
/// Setup::new(Stock, [hero], [golem]).start()?.run(&mut log);
/// assert!(log.to_string().contains("It raises both fists... (aimed at Hero)"));
/// # Ok::<(), SetupError>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct MoveTable<R: Rules, D = NoDeed> {
    pub(super) table: Shared<CompiledTable<R, D>>,
    /// Kept outside the `Arc`, where the compiler can see that no hook changes it. The engine's
    /// check for a change after each hook then compiles to nothing.
    hears: Listens,
    pub(super) progress: TableProgress,
}

settings! {
    /// A whole table. Its own moves are its first phase.
    pub(crate) struct Source {
        opening: Vec<Name>,
        sequence: Vec<Name>,
        moves: Vec<Move<R, D>>,
        phases: Vec<Phase<R, D>>,
        progress: SavedProgress,
    }
}

settings! {
    pub(crate) struct Phase {
        hp_below: Ratio,
        opening: Vec<Name>,
        sequence: Vec<Name>,
        moves: Vec<Move<R, D>>,
    }
}

impl<R: Rules, D: Clone> MoveTable<R, D> {
    /// A table that draws among these moves by weight.
    pub fn new(moves: impl IntoIterator<Item = Move<R, D>>) -> Self {
        Self::of(Source { moves: Some(moves.into_iter().collect()), ..Source::empty() })
    }

    /// Steps that it goes through once, before its sequence or its draws by weight.
    pub fn opening(self, steps: impl IntoIterator<Item: Into<Name>>) -> Self {
        self.with(|source| source.opening = Some(steps.into_iter().map(Into::into).collect()))
    }

    /// Steps that it goes through over and over, one a turn. A step is a move's name, or several to draw
    /// among, as in `"Bite or Claw"`.
    pub fn sequence(self, steps: impl IntoIterator<Item: Into<Name>>) -> Self {
        self.with(|source| source.sequence = Some(steps.into_iter().map(Into::into).collect()))
    }

    /// Changes to the table `then`, for good, once HP is at or below this share. Add phases from the
    /// highest share to the lowest.
    pub fn phase(self, hp_below: Ratio, then: Self) -> Self {
        let Source { opening, sequence, moves, phases, .. } = then.table.source.clone();
        let next = Phase { hp_below: Some(hp_below), opening, sequence, moves };
        let added = [next].into_iter().chain(phases.into_iter().flatten());
        self.with(|source| source.phases.get_or_insert_default().extend(added))
    }

    /// The name and the text of each move, phase by phase: what a translator needs.
    pub fn captions(&self) -> impl Iterator<Item = Caption<'_>> {
        self.table.phases.iter().flat_map(|phase| &phase.rows).map(Row::caption)
    }

    fn with(self, change: impl FnOnce(&mut Source<R, D>)) -> Self {
        let mut source = self.table.source.clone();
        change(&mut source);
        Self::of(source)
    }

    pub(super) fn of(source: Source<R, D>) -> Self {
        let table = Shared(Some(Arc::new(CompiledTable::new(source))));
        // `start` sets this too, but `Ctx::replace` puts a controller in without starting it.
        let threshold = table.phases.first().map_or(Ratio::ZERO, |phase| phase.threshold(|_| true));
        let progress = TableProgress { threshold, ..TableProgress::default() };
        Self { hears: table.hears(), table, progress }
    }
}

impl<R: Rules, D> Clone for MoveTable<R, D> {
    #[inline]
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), ..*self }
    }

    /// Leaves the `Arc` alone if it is the same one. A search restores one position over and over,
    /// and its threads would contend for the reference count.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !ptr::eq(&*self.table, &*source.table) {
            self.table = source.table.clone();
        }
        (self.hears, self.progress) = (source.hears, source.progress);
    }
}

/// An `Arc` that is dropped by value. The engine moves a controller out for each hook, and must
/// drop it if the hook panics. Dropping a plain `Arc` takes its address, which would force the
/// whole `MoveTable` out of registers and into memory. `deref` and `drop` are forced inline for the
/// same reason: a call would take the address too.
#[derive(Debug)]
pub(super) struct Shared<T>(Option<Arc<T>>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("only `drop` takes it")
    }
}

impl<T> Drop for Shared<T> {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn release<T>(_: Option<Arc<T>>) {}

        release(self.0.take());
    }
}
