//! The four minibosses, written as a game would write them.

pub(crate) mod enraged;
pub(crate) mod recipe;
pub(crate) mod reflect;
pub(crate) mod shielded;
pub(crate) mod stock;
pub(crate) mod summoner;
pub(crate) mod telegraph;
