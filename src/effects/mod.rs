//! Statuses as types, and the stack that holds their state.

pub(crate) mod duration;
pub(crate) mod find;
#[cfg(feature = "serde")]
pub(crate) mod named;
pub(crate) mod role;
pub(crate) mod slot;
pub(crate) mod stack;
pub(crate) mod status;
pub(crate) mod table;
pub(crate) mod upkeep;
