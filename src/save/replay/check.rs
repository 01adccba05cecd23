//! What a replay keeps of the battle after an entry, and how it tells a patch from a battle that
//! has gone another way.
//!
//! A check has a hash of the library's state, and one of each [`Part`] that is the game's. A patch
//! to a part's types changes its hash, though the battle is the same. So a replay also keeps the
//! **shapes** of the game's values: what kind of value was at each path, with which fields. A part
//! whose shapes have changed is excused.
//!
//! What hashing calls for each value is forced inline, as hashing itself is.

use alloc::{vec, vec::Vec};
use core::mem;

use serde::{Deserialize, Serialize};

use super::hashing::hash_battle;
use crate::{
    BattleEngine, codec,
    save::{Savable, SaveError},
};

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
        let (library, parts) = hash_battle(&battle.serialisable::<false>()?, shapes, renamed)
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

/// The parts of a battle that are the game's. Each is checked by itself, so that a patch to one leaves
/// the others checked.
#[derive(Clone, Copy)]
pub(super) enum Part {
    States,
    /// With the telegraphs, skills and questions that a battle holds.
    Controllers,
    Data,
    Shared,
}

pub(super) const PARTS: usize = 4;

/// A hash of the fields and variants on the way to a value. Its lowest two bits are the [`Part`].
#[derive(Clone, Copy)]
pub(super) struct PathHash(u32);

impl PathHash {
    #[inline(always)]
    pub fn of(part: Part) -> Self {
        Self(part as u32)
    }

    /// The path one segment further. The factor's lowest two bits are 01 and the addend's are 00,
    /// so the part stays as it is.
    #[inline(always)]
    pub fn within(self, segment: u64) -> Self {
        Self(self.0.wrapping_mul(0x9e37_79b1).wrapping_add((segment >> 32) as u32 & !3))
    }
}

/// A place, and a hash of what kind of value was there and of its fields' names.
pub(super) type Shape = [u32; 2];

/// The 32 bits of a shape that are kept. They are never 0, which marks an empty slot.
#[inline(always)]
fn stored(shape: u64) -> u32 {
    (shape >> 32) as u32 | 1
}

/// Whether a recording has this shape anywhere in `part`.
pub(super) fn has_shape(recorded: &[Shape], part: usize, shape: u64) -> bool {
    recorded.iter().any(|&[place, kind]| place as usize % PARTS == part && kind == stored(shape))
}

/// Every shape that has been seen. Each struct and variant is looked up in every check, so it is a hash
/// table.
#[derive(Clone, Debug, Default)]
pub(super) struct Shapes {
    /// A power of two of them, of which at most half are in use. The rest are 0.
    slots: Vec<u64>,
    len: usize,
}

/// Room for the shapes of a stock battle.
const FIRST_SLOTS: usize = 64;

impl Shapes {
    #[inline(always)]
    pub fn note(&mut self, place: PathHash, shape: u64) {
        let noted = u64::from(place.0) << 32 | u64::from(stored(shape));
        if self.slots.get(self.home(noted)) != Some(&noted) {
            self.insert(noted);
        }
    }

    /// The slot in which a shape is looked for first.
    #[inline(always)]
    fn home(&self, noted: u64) -> usize {
        ((noted >> 34) ^ (noted >> 1)) as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline(never)]
    fn insert(&mut self, noted: u64) {
        if 2 * self.len >= self.slots.len() {
            self.grow();
        }
        let mut at = self.home(noted);
        while self.slots[at] != noted && self.slots[at] != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.len += usize::from(self.slots[at] == 0);
        self.slots[at] = noted;
    }

    #[cold]
    fn grow(&mut self) {
        let slots = vec![0; FIRST_SLOTS.max(4 * self.slots.len())];
        let old = mem::replace(self, Self { slots, len: 0 });
        old.slots.into_iter().filter(|&noted| noted != 0).for_each(|noted| self.insert(noted));
    }

    pub fn sorted(&self) -> Vec<Shape> {
        let noted = self.slots.iter().filter(|&&noted| noted != 0);
        let mut shapes: Vec<Shape> =
            noted.map(|&noted| [(noted >> 32) as u32, noted as u32]).collect();
        shapes.sort_unstable();
        shapes
    }

    /// Whether a place in `part` has had a shape that it never had in a recording with these sorted shapes.
    /// A place that the recording never saw shows nothing: the battle may have gone another way.
    pub fn has_changed(&self, part: usize, recorded: &[Shape]) -> bool {
        self.sorted().into_iter().any(|shape @ [place, _]| {
            place as usize % PARTS == part
                && recorded.binary_search(&shape).is_err()
                && recorded.binary_search_by_key(&place, |&[place, _]| place).is_ok()
        })
    }
}
