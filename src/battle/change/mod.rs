//! Every change to a battle. A file holds a rule, and the `Ctx` methods that offer it to a game.

pub(crate) mod audience;
mod booking;
mod claims;
pub(crate) mod ctx;
mod endings;
pub(crate) mod hit;
pub(crate) mod pending;
mod position;
pub(crate) mod presence;
mod questions;
mod statuses;
mod thresholds;
pub(crate) mod view;
