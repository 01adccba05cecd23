//! Building a boss out of mechanics.

mod boxed;
pub(crate) mod cadence;
pub(crate) mod phases;
mod tuple;
