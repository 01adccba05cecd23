//! Seeded inputs for the benchmarks.

use std::ops::RangeInclusive;

use rand_pcg::{
    Pcg32,
    rand_core::{Rng, SeedableRng},
};

pub struct Seeded(Pcg32);

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.0.next_u32() % (range.end() - range.start() + 1)
    }
}
