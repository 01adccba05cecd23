//! The stock statuses, the four minibosses and move tables.
//!
//! They are written as a game would write them, on the public API. The one exception is `forms`,
//! which reads them from files with the crate's private readers, so that their errors are worded as
//! the library's are. No other file here names a private layer.

mod enraged;
#[cfg(feature = "serde")]
mod forms;
mod reflect;
mod rules;
mod shielded;
mod statuses;
mod summoner;
mod table;

pub use self::{
    enraged::{EnragedMiniboss, enraged_miniboss},
    reflect::{ReflectMiniboss, reflect_miniboss},
    rules::{Stock, StockController, Telegraph},
    shielded::{ShieldedMiniboss, opening_shield, shielded_miniboss},
    statuses::{Enrage, Guard, Poison, Reflect, Shield, Stun},
    summoner::{Recipe, SummonerMiniboss, summoner_miniboss},
    table::{Amount, Deed, Move, MoveTable, NoDeed, OwnDeed, Target},
};
