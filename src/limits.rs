//! The limits that keep every step finite and every load small.
//!
//! A later version may raise them.

/// Statuses in one stack. More do not compile.
pub const MAX_STATUSES: usize = 64;

/// Entities that are up at once. A setup with more is refused; a summon or a revival fails, and
/// [`Event::LimitReached`](crate::Event::LimitReached) says so.
pub const MAX_LIVING: usize = 4_096;

/// Entities in a setup, the fallen included, and likewise its recipes. More are refused.
pub const MAX_SETUP: usize = 65_536;

/// Reactions in one step, or in one call of [`Ctx::settle`](crate::Ctx::settle). The rest are
/// dropped, and an event says so.
///
/// All the others who hear an event about an entity count as one. A crowd that hears of the step's own
/// hook or action also gets room for an answer from each, up to 16 times this in all.
pub const MAX_REACTIONS: usize = 65_536;

/// Actions in one turn. Then the turn ends, and an event says so.
pub const MAX_ACTIONS: u32 = 256;

/// Questions that wait at once, and likewise sets of them in a row. The rest are dropped, and an event says
/// so.
pub const MAX_QUESTIONS: usize = 256;

/// Blows in one announced action, so that a save cannot hold an endless one. More are cut to this
/// as it is announced, and an event says so.
pub const MAX_BLOWS: u32 = 1_024;

/// Blows in one call of [`Ctx::strike_times`](crate::Ctx::strike_times). The rest are dropped, and
/// an event says so.
pub const MAX_FLURRY: u32 = 1 << 20;

/// Moves in a [table](crate::MoveTable) or in one of its phases, and likewise the steps of its `opening` and
/// of its `sequence`. A setup with more is refused, as for the next three.
pub const MAX_MOVES: usize = 256;

/// Those of them that come only [once](crate::moves::Move::once).
pub const MAX_ONCE_MOVES: usize = 64;

/// Deeds in one move.
pub const MAX_DEEDS: usize = 64;

/// The phases of a table, after its first.
pub const MAX_PHASES: usize = 64;

/// Rolls in one turn that [fixed luck](crate::Luck) is sure to fix. Past that some are random, so
/// that a loop which rolls until it likes the result ends.
pub const MAX_FIXED_ROLLS: u32 = 65_536;

/// Ways in one [`Odds`](crate::Odds). A higher limit counts as this.
pub const MAX_WAYS: u32 = 1 << 20;

/// Bytes in a save or a replay. More is an error, on writing and on reading.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// What loading a save or a replay may cost, in bytes: the memory that its lists, maps and large structs
/// take, and a few bytes for each value that a patch makes it pass over. More is an error, on writing
/// and on reading.
pub const MAX_LOAD_BYTES: usize = 256 << 20;

/// Values inside one another in a save or a replay: each struct, list, map, `Some` and variant with
/// contents is a level. More is an error, on writing and on reading. A file of format 1 may have four times
/// as many.
pub const MAX_NESTING: usize = 512;
