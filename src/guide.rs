//! The design guide: how to use the library, why it is built this way, and what that costs.
//!
//! 1. [A first battle](_01_first_battle)
//! 2. [The pipeline](_02_pipeline)
//! 3. [Why the order is in the types](_03_order_in_types)
//! 4. [The rules of combat](_04_rules)
//! 5. [Writing a status](_05_statuses)
//! 6. [Writing a boss](_06_bosses)
//! 7. [Players and UIs](_07_players)
//! 8. [Saves, replays and rollback](_08_saves)
//! 9. [Embedding](_09_embedding)
//! 10. [Performance](_10_performance)
//! 11. [Your own arithmetic](_11_referee)
//! 12. [Your own order of turns](_12_schedules)
//! 13. [Odds, search and simulation](_13_search)

#[doc = include_str!("../docs/guide/01-first-battle.md")]
#[doc = ""]
#[doc = "Next: [The pipeline](_02_pipeline)."]
pub mod _01_first_battle {}

#[doc = include_str!("../docs/guide/02-pipeline.md")]
#[doc = ""]
#[doc = "Previous: [A first battle](_01_first_battle)."]
#[doc = "Next: [Why the order is in the types](_03_order_in_types)."]
pub mod _02_pipeline {}

#[doc = include_str!("../docs/guide/03-order-in-types.md")]
#[doc = ""]
#[doc = "Previous: [The pipeline](_02_pipeline)."]
#[doc = "Next: [The rules of combat](_04_rules)."]
pub mod _03_order_in_types {}

#[doc = include_str!("../docs/guide/04-rules.md")]
#[doc = ""]
#[doc = "Previous: [Why the order is in the types](_03_order_in_types)."]
#[doc = "Next: [Writing a status](_05_statuses)."]
pub mod _04_rules {}

#[doc = include_str!("../docs/guide/05-statuses.md")]
#[doc = ""]
#[doc = "Previous: [The rules of combat](_04_rules)."]
#[doc = "Next: [Writing a boss](_06_bosses)."]
pub mod _05_statuses {}

#[doc = include_str!("../docs/guide/06-bosses.md")]
#[doc = ""]
#[doc = "Previous: [Writing a status](_05_statuses)."]
#[doc = "Next: [Players and UIs](_07_players)."]
pub mod _06_bosses {}

#[doc = include_str!("../docs/guide/07-players.md")]
#[doc = ""]
#[doc = "Previous: [Writing a boss](_06_bosses)."]
#[doc = "Next: [Saves, replays and rollback](_08_saves)."]
pub mod _07_players {}

#[doc = include_str!("../docs/guide/08-saves.md")]
#[doc = ""]
#[doc = include_str!("../docs/save-format.md")]
#[doc = ""]
#[doc = include_str!("../docs/data-files.md")]
#[doc = ""]
#[doc = "Previous: [Players and UIs](_07_players)."]
#[doc = "Next: [Embedding](_09_embedding)."]
pub mod _08_saves {}

#[doc = include_str!("../docs/guide/09-embedding.md")]
#[doc = ""]
#[doc = "Previous: [Saves, replays and rollback](_08_saves)."]
#[doc = "Next: [Performance](_10_performance)."]
pub mod _09_embedding {}

#[doc = include_str!("../docs/guide/10-performance.md")]
#[doc = ""]
#[doc = "Previous: [Embedding](_09_embedding)."]
#[doc = "Next: [Your own arithmetic](_11_referee)."]
pub mod _10_performance {}

#[doc = include_str!("../docs/guide/11-referee.md")]
#[doc = ""]
#[doc = "Previous: [Performance](_10_performance)."]
#[doc = "Next: [Your own order of turns](_12_schedules)."]
pub mod _11_referee {}

#[doc = include_str!("../docs/guide/12-schedules.md")]
#[doc = ""]
#[doc = "Previous: [Your own arithmetic](_11_referee)."]
#[doc = "Next: [Odds, search and simulation](_13_search)."]
pub mod _12_schedules {}

#[doc = include_str!("../docs/guide/13-search.md")]
#[doc = ""]
#[doc = "Previous: [Your own order of turns](_12_schedules)."]
pub mod _13_search {}
