//! Statuses as types, and the stack that holds their state.

pub(crate) mod apply;
pub(crate) mod duration;
pub(crate) mod layout;
#[cfg(feature = "serde")]
pub(crate) mod named;
#[cfg(feature = "serde")]
pub(crate) mod single;
pub(crate) mod stack;
pub(crate) mod status;
pub(crate) mod upkeep;
