//! What a replay keeps of the battle after a step.

use serde::{Deserialize, Serialize};

use super::{
    Savable, SaveError,
    hashing::hash_battle,
    shapes::{PARTS, Shapes},
};
use crate::{BattleEngine, codec};

/// 32 bits for the library's state, and 16 for each part. An old replay has a checksum in the first 64.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Check(#[serde(deserialize_with = "codec::number")] [u32; 3]);

impl Check {
    /// `renamed` has each status whose name has changed since the recording, and the name that it had.
    pub fn of<R: Savable>(
        battle: &BattleEngine<R>,
        shapes: &mut Shapes,
        renamed: &[(&'static str, &str)],
    ) -> Result<Self, SaveError> {
        let (library, parts) = hash_battle(&battle.contents::<false>()?, shapes, renamed)
            .map_err(SaveError::somewhere)?;
        let [a, b, c, d] = parts.map(|hash| (hash >> 48) as u32);
        Ok(Self([(library >> 32) as u32, b << 16 | a, d << 16 | c]))
    }

    pub fn from_number(number: u128) -> Self {
        Self([0, 32, 64].map(|shift| (number >> shift) as u32))
    }

    pub fn number(self) -> u128 {
        self.0.iter().rev().fold(0, |number, &word| number << 32 | u128::from(word))
    }

    /// Whether they agree in the library's state, and in each part that `is_patched` does not excuse.
    pub fn agrees(self, other: Self, mut is_patched: impl FnMut(usize) -> bool) -> bool {
        let difference = self.number() ^ other.number();
        difference as u32 == 0
            && (0..PARTS)
                .all(|part| (difference >> (32 + 16 * part)) as u16 == 0 || is_patched(part))
    }
}
