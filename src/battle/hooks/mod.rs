//! A game's controllers and skills, and calling them.

pub(crate) mod controller;
pub(crate) mod dispatch;
pub(crate) mod hearing;
pub(crate) mod player;
pub(crate) mod skill;
pub(crate) mod written;
