//! The rules of combat, each as a small battle.

mod allocation;
mod bosses;
mod candidates;
mod chance;
#[path = "../games/chaos.rs"]
mod chaos;
mod claims;
mod commands;
mod constant_thresholds;
mod directed;
mod display;
mod facts;
mod hearing;
mod hits;
mod hooks;
mod keys;
mod lab;
mod limits;
mod log;
#[path = "../games/mayhem.rs"]
mod mayhem;
mod mayhem_properties;
mod minibosses;
mod order;
mod panics;
#[path = "../games/pantry.rs"]
mod pantry;
#[cfg(feature = "serde")]
#[path = "../games/picks.rs"]
mod picks;
mod players;
mod presence;
mod properties;
mod reactions;
mod refereed;
mod reserves;
mod scheduled;
#[path = "../games/schedules.rs"]
mod schedules;
mod script;
#[path = "../games/seeded.rs"]
mod seeded;
mod setup;
mod simulation;
mod statuses;
mod tables;
mod thresholds;
