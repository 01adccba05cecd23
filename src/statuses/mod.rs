//! The stock statuses, written as a game would write them.

pub(crate) mod enrage;
pub(crate) mod guard;
pub(crate) mod poison;
pub(crate) mod reflect;
pub(crate) mod shield;
pub(crate) mod stun;
