//! A game's controllers, directors and skills, and calling them.

pub(crate) mod controller;
pub(crate) mod director;
pub(crate) mod dispatch;
pub(crate) mod hearing;
pub(crate) mod list;
pub(crate) mod player;
pub(crate) mod skill;
pub(crate) mod written;
