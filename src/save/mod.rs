//! Saves, checksums and replays.

mod agenda;
mod check;
mod checksum;
mod envelope;
pub(crate) mod error;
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
pub(crate) mod recorder;
pub(crate) mod replay;
mod replay_form;
mod shapes;
mod stage;
mod step;
pub(crate) mod variant;
mod view;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Rules, effects::named::Stored};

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
