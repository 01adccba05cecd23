//! One step of a replay.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Savable;
use crate::{Action, keys};

/// A call of `submit`, or without a command of `step`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "", expecting = "a step of a replay")]
pub(super) struct Step<R: Savable> {
    pub command: Option<Action<R>>,
    pub checksum: Check,
}

/// A step in format 2, where names would be most of a long replay.
pub(super) type Pair<R> = (Option<Action<R>>, Option<u64>);

impl<R: Savable> From<Pair<R>> for Step<R> {
    fn from((command, checksum): Pair<R>) -> Self {
        Self { command, checksum: Check::new(checksum) }
    }
}

/// The checksum after a step, or 0 if none was taken.
///
/// It is atomic so that a recorder can check its last step as it lends the replay out. Threads that
/// do so at once store the same words, so their order does not matter.
#[derive(Debug, Default)]
pub(super) struct Check([AtomicU32; 2]);

impl Check {
    fn new(checksum: Option<u64>) -> Self {
        let check = Self::default();
        check.set(checksum);
        check
    }

    #[inline]
    pub fn get(&self) -> Option<u64> {
        let [low, high] = self.0.each_ref().map(|word| u64::from(word.load(Relaxed)));
        Some(high << 32 | low).filter(|&checksum| checksum != 0)
    }

    #[inline]
    pub fn set(&self, checksum: Option<u64>) {
        let checksum = checksum.unwrap_or(0);
        self.0[0].store(checksum as u32, Relaxed);
        self.0[1].store((checksum >> 32) as u32, Relaxed);
    }
}

impl Clone for Check {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

/// As little-endian bytes, since not every reader of JSON or TOML has 64 bits.
impl Serialize for Check {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.get().unwrap_or(0).to_le_bytes().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        keys::number(from).map(|bytes| Self::new(Some(u64::from_le_bytes(bytes))))
    }
}
