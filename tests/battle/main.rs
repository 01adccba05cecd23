//! The rules of combat, each as a small battle.

mod allocation;
mod bosses;
mod chance;
#[path = "../games/chaos.rs"]
mod chaos;
mod claims;
mod commands;
mod facts;
mod hits;
mod lab;
mod limits;
mod log;
mod minibosses;
mod order;
mod presence;
mod properties;
mod reactions;
#[path = "../games/seeded.rs"]
mod seeded;
mod setup;
mod simulation;
mod statuses;
mod thresholds;
