//! A game's controllers, directors and skills: their traits, calling them, and composing them.

mod compose;
mod controller;
mod director;
mod dispatch;
mod members;
mod phases;
mod skill;
mod written;

pub use self::{
    controller::{Choice, Controller, Player},
    director::{Director, Reacts},
    dispatch::{Hook, HookCall, OnEvent, OnTurnEnd, OnTurnStart},
    members::{DoesNotReact, Probe},
    phases::{Cadence, Phases},
    skill::{NoSkill, Skill},
    written::Ran,
};
pub(crate) use self::{
    dispatch::{OnAct, OnAnswer, OnCrossed, OnPerform, OnPlan, OnStart},
    members::{DirectorHook, Member},
};
