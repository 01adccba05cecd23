//! The four minibosses and move tables, written as a game would write them.

pub(crate) mod enraged;
pub(crate) mod recipe;
pub(crate) mod reflect;
pub(crate) mod shielded;
pub(crate) mod stock;
pub(crate) mod summoner;
pub(crate) mod table;
pub(crate) mod telegraph;
