//! The five stages of a hit, for one hit at a time or for columns of them.
//!
//! `hit` runs one hit and `batch` runs many. Both take what a status does in a stage from `pass`,
//! so they cannot disagree. `route` has the stages that a battle's hits go through.

mod batch;
mod hit;
mod pass;
pub mod stage;

pub use self::{
    batch::{Batch, BatchError, DamageColumns, EffectColumns, Rows, VectorLevel},
    hit::Hit,
};
pub(crate) use self::{
    hit::{Landing, Route, receive, take_hit, unaimed},
    pass::{Mode, after_armour},
};
