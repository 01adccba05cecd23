//! The one type parameter that bundles a game's types, and the checks of its old names.

mod declare;

use core::fmt::{Debug, Display};

use crate::{
    battle::{
        hooks::{Hook, HookCall},
        order::Schedule,
        referee::Referee,
        state::{MaybeQuestions, Wants},
    },
    damage::Tags,
    effects::{Key, Slot, Stack, Status, position, same},
};

// Earlier layers call what the bounds below promise, and take the traits from here.
pub(super) use super::{
    change::Scene,
    hooks::{Controller, Director, Member, Skill},
    order::TurnOrder,
};

/// A game's types. [`rules!`](crate::rules) implements it, and nothing else should.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of rules",
    note = "declare one with `miniboss::rules!`"
)]
pub trait Rules: Declared + Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The statuses that an entity can hold.
    type Effects: Stack<Slots = Self::Slots>;
    // The statuses, unchecked for their roles. `Has` goes by this and not by `Effects`, or one status in the
    // wrong slot would be an error for every status.
    #[doc(hidden)]
    type Slots: Slot;
    /// An enum of the game's controllers.
    type Controller: Controller<Self> + Variants + Clone + Debug;
    /// The game's own actions.
    type Skill: Skill<Self>;
    /// The keys of telegraphs. `Display` gives their text in the log.
    type Telegraph: Copy + Debug + Display + PartialEq;
    /// What the game keeps in each entity, such as mana.
    type Data: Clone + Debug + Default;
    /// What the game keeps for the whole battle, such as an inventory.
    type Shared: Clone + Debug + Default;
    /// The game's own formula, accuracy, cover, resistance and legality.
    type Referee: Referee<Self>;
    /// The game's own [events](crate::Ctx::note). The log shows the entity's name and then its
    /// `Display`, as in "Mage" and "spends 5 MP."
    type Note: Copy + Debug + Display + PartialEq;

    /// The order of turns.
    type Schedule: Schedule<Self>;

    /// The battle's own code and the statuses that react, in the order in which they run.
    type Director: Director<Self>;
    /// What the game [asks](crate::Ctx::ask) outside a turn's own actions.
    type Question: Copy + Debug + PartialEq;

    /// The word for each of the game's [`Tags`] in a [move table](crate::MoveTable), as in
    /// `&[("fire", FIRE)]`.
    const TAGS: &'static [(&'static str, Tags)] = &[];

    /// The old and the new name of each status, tag, controller variant, schedule or type in a tuple that
    /// a patch has renamed. [Old saves](crate::guide::save_format) then open with the new one.
    const RENAMED: &'static [(&'static str, &'static str)] = &[];
    /// The statuses, tags and fields that a patch has removed. Old saves then open without them.
    const RETIRED: &'static [&'static str] = &[];

    // What keeps the order of turns: the default rounds, or the agenda of a schedule.
    #[doc(hidden)]
    type __Order: TurnOrder<Self>;
    // What a battle keeps of its questions.
    #[doc(hidden)]
    type __Questions: MaybeQuestions<Self>;

    // Matches on the entity's controller, and runs the hook on that variant.
    #[doc(hidden)]
    fn __dispatch<H: Hook<Self>>(call: HookCall<'_, Self>, hook: H) -> Option<H::Output>;
    // `clone_from`, which a derived `Clone` does not pass on to the variant.
    #[doc(hidden)]
    fn __overwrite(controller: &mut Self::Controller, source: &Self::Controller);
}

/// Says that the rules' stack holds the status `X`. [`rules!`](crate::rules) implements it.
#[diagnostic::on_unimplemented(
    message = "the rules `{Self}` have no status `{X}`",
    label = "this needs `{X}`",
    note = "add `{X}` to `type Effects` in `rules!`, or in generic code add the bound `{Self}: Has<{X}>`"
)]
pub trait Has<X: Status>: Rules {
    #[doc(hidden)]
    const KEY: Key<Self::Slots, X>;
}

/// Only `rules!` implements this. It keeps games from writing `Rules` by hand, so that it can gain items.
#[doc(hidden)]
pub trait Declared {}

/// A controller enum: the names under which its variants are saved, and what the one it holds wants.
#[doc(hidden)]
pub trait Variants {
    const NAMES: &'static [&'static str];
    fn name(&self) -> &'static str;
    fn wants(&self) -> Wants;
}

/// Refuses an old name that is in use again, since a save would not show which it meant.
pub const fn check_renames<R: Rules>() {
    let (statuses, controllers) = (R::Slots::TABLE, R::Controller::NAMES);
    let statuses = statuses.names();
    let mut at = 0;
    while at < R::RENAMED.len() {
        let (old, new) = R::RENAMED[at];
        let is_status = has(statuses, old) && leads_to::<R>(statuses, new);
        let is_controller = has(controllers, old) && leads_to::<R>(controllers, new);
        assert!(
            !(is_status || is_controller),
            "an old name in `RENAMED` is in use again, so a save could mean either: choose another"
        );
        at += 1;
    }
    let mut at = 0;
    while at < R::RETIRED.len() {
        assert!(
            !has(statuses, R::RETIRED[at]),
            "a status in `RETIRED` is still in `Effects`: remove it, or give the new one another name"
        );
        at += 1;
    }
}

/// Whether `name`, or one that it has had since, is among `names`.
const fn leads_to<R: Rules>(names: &[&str], mut name: &str) -> bool {
    let (mut tries, count) = (0, R::RENAMED.len());
    while tries < count * count && !has(names, name) {
        let (old, new) = R::RENAMED[tries % count];
        if same(old.as_bytes(), name.as_bytes()) {
            name = new;
        }
        tries += 1;
    }
    has(names, name)
}

const fn has(names: &[&str], name: &str) -> bool {
    position(names, name).is_some()
}

#[cfg(feature = "serde")]
impl<R: Rules> crate::effects::HasRenames for R {
    type Stack = R::Effects;
    const RENAMES: crate::codec::cbor::Renames =
        crate::codec::cbor::Renames { renamed: R::RENAMED, retired: R::RETIRED };
}
