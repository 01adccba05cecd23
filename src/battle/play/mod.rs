//! When things happen: a battle is rounds of turns, and a turn is steps.

mod action;
mod directors;
mod engine;
mod intent_preview;
mod planning;
mod prompt;
mod questions;
mod reactions;
mod round;
mod setup;
mod step;
mod turn;
mod views;

pub use self::{
    engine::{BattleEngine, Progress},
    prompt::Prompt,
    setup::{Setup, SetupError},
};
