//! Other orders of turns.

mod any;
mod games;
mod phases;
mod planned;
#[cfg(feature = "serde")]
mod saves;
mod timeline;
