//! A game's own types in saves, replays and other serde formats.

mod attributes;
#[path = "../games/chaos.rs"]
mod chaos;
mod other_formats;
mod patches;
mod replays;
#[path = "../games/seeded.rs"]
mod seeded;
#[path = "../games/tamper.rs"]
mod tamper;
mod versions;
