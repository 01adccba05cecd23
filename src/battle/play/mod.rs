//! When things happen: a battle is rounds of turns, and a turn is steps.

mod action;
pub(crate) mod engine;
mod forecast;
mod outcome;
mod planning;
pub(crate) mod prompt;
mod round;
pub(crate) mod setup;
pub(crate) mod step;
mod turn;
