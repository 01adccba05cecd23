//! Several players at once, questions, views and the host.

mod commands;
mod game;
mod host;
mod questions;
#[cfg(feature = "serde")]
mod saves;
mod views;
