//! What a screen reads, laid out for C.
//!
//! Every string is UTF-8 and ends with a zero. No string is null: one that does not apply is empty.

use std::ffi::c_char;

/// The id in a `DuelWho` that names no one.
pub const DUEL_NOBODY: u32 = 0xFFFF_FFFF;

/// Everything that a screen shows. Its lists and strings belong to the duel, and last until that
/// duel's next `duel_step`, `duel_choose` or `duel_free`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DuelView {
    pub state: DuelState,
    /// From 1, or 0 before the first round.
    pub round: u32,
    /// What happened in the last step or command, in order.
    pub events: *const DuelEvent,
    pub event_count: usize,
    /// Everyone, as those events left them. A summoned entity is dropped once it has fallen.
    pub entities: *const DuelEntity,
    pub entity_count: usize,
    /// Those who are to be given a command, in any order. Planned rounds and questions can have several.
    pub prompts: *const DuelPrompt,
    pub prompt_count: usize,
}

/// Where a duel stands. All but the first two are outcomes.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DuelState {
    /// It is ready for `duel_step`.
    Ongoing = 0,
    /// It waits for `duel_choose`.
    Prompt = 1,
    Won = 2,
    Lost = 3,
    /// Both sides fell at once.
    Draw = 4,
    /// The last round ended with both sides up.
    Timeout = 5,
    Fled = 6,
}

/// An entity's id, which is never reused, and its name.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DuelWho {
    pub id: u32,
    pub name: *const c_char,
}

/// Something that happened. Its kind says which of `other`, `amount` and `key` it sets.
#[repr(C)]
pub struct DuelEvent {
    pub kind: DuelEventKind,
    /// Whom it is about.
    pub entity: DuelWho,
    pub other: DuelWho,
    pub amount: i64,
    /// What a shield took of a hit.
    pub absorbed: u32,
    /// A name by which to pick art, a sound or a translation.
    pub key: *const c_char,
    /// Its line in the English log. Bookkeeping has none.
    pub text: *const c_char,
}

/// The events that this game's screen draws.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DuelEventKind {
    /// An event with only an entity and a text.
    Other = 0,
    /// `amount` is its number.
    RoundStarted = 1,
    /// `amount` is its HP, and `other` its summoner.
    Joined = 2,
    TurnStarted = 3,
    /// `key` is the action, and `other` its target. What came of it follows.
    Acted = 4,
    /// It lost `amount` HP. `other` is the attacker.
    Hit = 5,
    /// It regained `amount` HP.
    Healed = 6,
    /// `key` is the status, and `amount` its strength.
    StatusApplied = 7,
    /// `key` is the status, and `amount` its strength now.
    StatusChanged = 8,
    /// `key` is the status.
    StatusEnded = 9,
    /// `key` is the telegraph of something that happens at once.
    Telegraphed = 10,
    /// `key` is the telegraph of its next action, and `other` that action's target.
    Announced = 11,
    /// `other` is the announced action's new target.
    IntentMoved = 12,
    /// The announced action begins.
    IntentKept = 13,
    /// The announced action will not happen.
    IntentCancelled = 14,
    /// `other` is who dealt it, if anyone did.
    Fell = 15,
    /// It fled or was dismissed.
    Left = 16,
    /// The view's `state` is the outcome.
    Ended = 17,
}

/// A combatant.
#[repr(C)]
pub struct DuelEntity {
    pub who: DuelWho,
    pub side: DuelSide,
    pub presence: DuelPresence,
    pub hp: u32,
    pub max_hp: u32,
    pub statuses: *const DuelStatus,
    pub status_count: usize,
    /// Its announced action, or null.
    pub intent: *const DuelIntent,
}

#[repr(i32)]
pub enum DuelSide {
    Party = 0,
    Enemies = 1,
}

#[repr(i32)]
pub enum DuelPresence {
    Up = 0,
    Fallen = 1,
    /// Alive, but out of the fight.
    Away = 2,
}

/// A status that an entity holds.
#[repr(C)]
pub struct DuelStatus {
    pub key: *const c_char,
    /// Such as the points left in a shield.
    pub strength: i64,
    /// The turns that it has left, or 0 if it is not counted in turns.
    pub turns: u32,
    /// All of that in English.
    pub text: *const c_char,
}

/// What an entity has announced as its next action.
#[repr(C)]
pub struct DuelIntent {
    /// The telegraph's key.
    pub key: *const c_char,
    /// The telegraph in English.
    pub text: *const c_char,
    pub target: DuelWho,
    /// The power of each blow, before statuses and DEF.
    pub power: u32,
    /// 0 if it is not an attack.
    pub blows: u32,
}

/// A request for one entity's command.
#[repr(C)]
pub struct DuelPrompt {
    pub who: DuelWho,
    /// Tells it from that entity's other prompts.
    pub serial: u64,
    /// The legal commands.
    pub commands: *const DuelCommand,
    pub command_count: usize,
}

/// A legal command. `duel_choose` takes its index in the prompt.
#[repr(C)]
pub struct DuelCommand {
    /// The action, such as "Attack" or "Heal".
    pub key: *const c_char,
    pub target: DuelWho,
}
