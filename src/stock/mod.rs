//! The four minibosses and move tables, written as a game would write them.

mod enraged;
#[cfg(feature = "serde")]
mod forms;
mod recipe;
mod reflect;
mod rules;
mod shielded;
mod statuses;
mod summoner;
mod table;

pub use self::{
    enraged::{EnragedMiniboss, enraged_miniboss},
    recipe::Recipe,
    reflect::{ReflectMiniboss, reflect_miniboss},
    rules::{Stock, StockController, Telegraph},
    shielded::{ShieldedMiniboss, opening_shield, shielded_miniboss},
    statuses::{Enrage, Guard, Poison, Reflect, Shield, Stun},
    summoner::{SummonerMiniboss, summoner_miniboss},
    table::{Amount, Deed, Move, MoveTable, NoDeed, OwnDeed, Target},
};
