//! Statuses as types, and the stack that holds their state.

mod apply;
mod duration;
mod layout;
mod stack;
#[cfg(feature = "serde")]
mod stack_form;
mod status;
#[cfg(feature = "serde")]
mod status_form;
mod upkeep;

pub use self::{
    apply::Applied,
    duration::Lasts,
    layout::Key,
    stack::{AbsorbSlot, Effects, MultiplySlot, PassiveSlot, ReflectSlot, Stack, check_stack},
    status::{Absorbs, Merge, Multiplies, Passive, Polarity, Reflects, Status, StatusInfo, Tick},
};
pub(crate) use self::{
    apply::{defend, merge_one, refuser},
    layout::{
        ABSORB, ALL, Cell, Column, MULTIPLY, REFLECT, Role, Slot, Visit, VisitColumn, VisitMut,
        bits, for_tuples, position, same,
    },
    stack::Layout,
    status::StatusName,
    upkeep::{Edge, Figure, Upkeep},
};
#[cfg(feature = "serde")]
pub(crate) use self::{
    stack_form::{
        HasRenames, Stored, StoredStack, read_info, read_lasts, read_name, read_stack, status_named,
    },
    status_form::{read_single, write_single},
};
