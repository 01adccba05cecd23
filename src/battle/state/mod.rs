//! What a battle is. Each cache is private to the file that keeps it, and `Battle::audit` checks them all.

mod action;
mod any_status;
mod battle;
mod claims;
mod clock;
mod id;
mod inline_list;
mod listens;
mod questions;
mod roster;
mod rulings;
mod spawn;

pub use self::{
    action::Action,
    any_status::AnyStatus,
    battle::Battle,
    claims::{Caption, Intent},
    clock::Outcome,
    id::{EntityId, Side},
    listens::{Listens, Wants},
    questions::{NoQuestion, Questions},
    roster::{Entity, Presence},
    spawn::{Invalid, Spawn},
};
#[cfg(feature = "serde")]
pub(crate) use self::{battle::Settings, clock::Clock};
pub(crate) use self::{
    claims::{Claim, Claims, Mechanic},
    clock::{Lifecycle, Turn, TurnPart},
    inline_list::{INLINE, InlineList},
    listens::{Kind, Whose},
    questions::{Asked, MaybeQuestions, Resume, Standing},
    roster::{Fired, Group, Roster},
    rulings::Ruling,
    spawn::Flaw,
};
