//! When things happen: a battle is rounds of turns, and a turn is steps.

mod action;
mod directing;
pub(crate) mod engine;
mod forecast;
mod host;
mod intent_preview;
mod outcome;
mod planning;
pub(crate) mod prompt;
mod questions;
mod reactions;
mod round;
pub(crate) mod setup;
pub(crate) mod step;
mod turn;
mod views;
