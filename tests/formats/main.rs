//! A game's own types in saves, replays and other serde formats.

mod attributes;
mod bytes;
#[path = "../games/chaos.rs"]
mod chaos;
mod hostile;
mod mechanics;
#[path = "../games/museum.rs"]
mod museum;
mod other_formats;
mod patches;
mod renames;
mod replays;
#[path = "../games/seeded.rs"]
mod seeded;
mod stored;
#[path = "../games/tamper.rs"]
mod tamper;
mod versions;
