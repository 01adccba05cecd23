//! A game's controllers, directors and skills, and calling them.

mod compose;
mod controller;
mod director;
mod dispatch;
mod list;
mod phases;
mod skill;
mod written;

pub use self::{
    controller::{Choice, Controller, Player},
    director::{Director, Reacts},
    dispatch::{Hook, Loan, OnEvent, OnTurnEnd, OnTurnStart},
    list::{DoesNotReact, Probe},
    phases::{Cadence, Phases},
    skill::{NoSkill, Skill},
    written::Ran,
};
pub(crate) use self::{
    dispatch::{OnAct, OnAnswer, OnCrossed, OnPerform, OnPlan, OnStart},
    list::{Cue, Member},
};
