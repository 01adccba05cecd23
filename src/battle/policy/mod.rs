//! What the rules decide: who acts, what it may do, and what a blow comes to. Nothing here
//! changes a battle.

pub(crate) mod blow;
pub(crate) mod legality;
pub(crate) mod odds;
mod plans;
pub(crate) mod preview;
pub(crate) mod referee;
pub(crate) mod schedule;
