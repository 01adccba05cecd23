//! Building a boss out of mechanics.

pub(crate) mod cadence;
pub(crate) mod phases;
mod tuple;
