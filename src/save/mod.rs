//! Saves, checksums and replays.
//!
//! | Module | What it has |
//! |---|---|
//! | `write`, `read` | A battle as serde sees it, and its checksum |
//! | `stage`, `agenda`,  `controller` | Parts of that, in both directions |
//! | `invariants` | What a battle that is read must satisfy |
//! | `reorder` | Mending a battle whose tuples a patch has reordered |
//! | `file`, `body` | The library's own files: the header and footer, and what lies between |
//! | `replay`, `error` | What their names say |
//!
//! A **form** is a type that exists to be read or written by serde.

mod agenda;
mod body;
mod controller;
mod error;
mod file;
mod invariants;
mod read;
mod reorder;
mod replay;
mod stage;
mod write;

use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    controller::{ReadVariant, read_variant, write_variant},
    error::{LoadError, SaveError},
    replay::{Recorder, Replay, ReplayError},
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
