//! The five stages of a hit, for one hit at a time or for columns of them.

pub(crate) mod batch;
pub(crate) mod columns;
pub(crate) mod hit;
mod kernel;
pub(crate) mod pass;
pub mod stage;
pub(crate) mod vector;
