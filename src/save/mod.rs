//! Saves, checksums and replays.

mod agenda;
mod check;
mod checksum;
mod envelope;
mod error;
mod file;
mod form;
mod format_1;
mod format_3;
mod hashing;
mod invariants;
mod marks;
mod moved;
mod place;
mod players;
mod recorder;
mod replay;
mod replay_form;
mod shapes;
mod stage;
mod step;
mod variant;
mod view;

use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    error::{LoadError, SaveError},
    recorder::Recorder,
    replay::{Replay, ReplayError},
    variant::{ReadVariant, read_variant, write_variant},
};
use crate::{Rules, effects::Stored};

/// [`Rules`] whose types all implement serde's traits: status states, controllers, skills,
/// telegraphs, questions and data. Such rules get it without asking.
///
/// Needs the feature `serde`. Guide: [Saves](crate::guide::_08_saves).
pub trait Savable:
    Rules<
        Slots: Stored,
        Effects: Serialize + DeserializeOwned,
        Controller: Serialize + DeserializeOwned,
        Skill: Serialize + DeserializeOwned,
        Telegraph: Serialize + DeserializeOwned,
        Data: Serialize + DeserializeOwned,
        Shared: Serialize + DeserializeOwned,
        Question: Serialize + DeserializeOwned,
    >
{
}

impl<R> Savable for R where
    R: Rules<
            Slots: Stored,
            Effects: Serialize + DeserializeOwned,
            Controller: Serialize + DeserializeOwned,
            Skill: Serialize + DeserializeOwned,
            Telegraph: Serialize + DeserializeOwned,
            Data: Serialize + DeserializeOwned,
            Shared: Serialize + DeserializeOwned,
            Question: Serialize + DeserializeOwned,
        >
{
}
