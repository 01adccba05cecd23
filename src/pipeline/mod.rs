//! The five stages of a hit, for one hit at a time or for columns of them.

pub(crate) mod batch;
pub(crate) mod hit;
pub(crate) mod pass;
pub mod stage;
