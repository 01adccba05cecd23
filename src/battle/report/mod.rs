//! Events, and where they go.

pub(crate) mod event;
pub(crate) mod sink;
