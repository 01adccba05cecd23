//! A game's own hits: the referee, and what statuses can do beyond the five stages.

mod actions;
mod court;
mod hits;
mod legality;
mod log;
mod odds;
mod prevention;
mod questions;
mod rolls;
mod statuses;
