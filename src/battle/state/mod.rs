//! What a battle is. Each cache is private to the file that keeps it, and `audit` checks them all.

pub(crate) mod action;
pub(crate) mod agenda;
pub(crate) mod any_status;
mod audit;
pub(crate) mod battle;
pub(crate) mod claims;
pub(crate) mod clock;
pub(crate) mod id;
pub(crate) mod intent;
pub(crate) mod invalid;
pub(crate) mod list;
pub(crate) mod listens;
pub(crate) mod maybe;
pub(crate) mod order;
pub(crate) mod questions;
pub(crate) mod queue;
pub(crate) mod recipes;
pub(crate) mod roster;
pub(crate) mod rulings;
pub(crate) mod spawn;
