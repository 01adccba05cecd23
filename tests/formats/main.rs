//! A game's own types in saves, replays and other serde formats.

mod attributes;
mod bytes;
#[path = "../games/carnival.rs"]
mod carnival;
#[path = "../games/chaos.rs"]
mod chaos;
mod format_3;
mod hostile;
#[path = "../games/hourglass.rs"]
mod hourglass;
mod mechanics;
#[path = "../games/museum.rs"]
mod museum;
mod other_formats;
mod patches;
#[allow(dead_code, reason = "one of its games is enough")]
#[path = "../games/picks.rs"]
mod picks;
mod renames;
mod replays;
#[path = "../games/schedules.rs"]
#[allow(dead_code, reason = "one of its schedules is enough")]
mod schedules;
#[path = "../games/seeded.rs"]
mod seeded;
mod stored;
#[path = "../games/tamper.rs"]
mod tamper;
#[path = "../games/vault.rs"]
mod vault;
mod versions;
