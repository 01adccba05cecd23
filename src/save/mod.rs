//! Saves, checksums and replays.

mod agenda;
mod checksum;
mod envelope;
pub(crate) mod error;
mod file;
mod form;
mod format_1;
mod format_2;
mod invariants;
mod marks;
mod place;
mod players;
pub(crate) mod recorder;
pub(crate) mod replay;
mod stage;
mod step;
pub(crate) mod variant;
mod view;

use serde::{Serialize, de::DeserializeOwned};

use crate::Rules;

/// [`Rules`] whose types all implement serde's traits: status states, controllers, skills,
/// telegraphs, questions and data. Such rules get it without asking.
///
/// Needs the feature `serde`. Guide: [Saves](crate::guide::_08_saves).
pub trait Savable:
    Rules<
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
