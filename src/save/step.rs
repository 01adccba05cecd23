//! One step of a replay.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Savable;
use crate::{Action, keys};

/// A call of `submit`, or without a command of `step`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "", expecting = "a step of a replay")]
pub(super) struct Step<R: Savable> {
    pub command: Option<Action<R>>,
    /// The battle's after the step, if one was taken.
    #[serde(serialize_with = "write_checksum", deserialize_with = "read_checksum")]
    pub checksum: Option<u64>,
}

/// A step in format 2, where names would be most of a long replay.
pub(super) type Pair<R> = (Option<Action<R>>, Option<u64>);

impl<R: Savable> From<Pair<R>> for Step<R> {
    fn from((command, checksum): Pair<R>) -> Self {
        Self { command, checksum }
    }
}

/// As little-endian bytes, since not every reader of JSON or TOML has 64 bits. All zeros is none.
fn write_checksum<S: Serializer>(checksum: &Option<u64>, to: S) -> Result<S::Ok, S::Error> {
    checksum.unwrap_or(0).to_le_bytes().serialize(to)
}

fn read_checksum<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    keys::number(from)
        .map(|bytes| Some(u64::from_le_bytes(bytes)).filter(|&checksum| checksum != 0))
}
