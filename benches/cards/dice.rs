//! The generator of a battle with a given seed, with no engine around it.

use rand_pcg::{Pcg32, rand_core::Rng};

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mixed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(Pcg32::from_state(mixed ^ (mixed >> 31), 0x0a02_bdbf_7bb3_c0a7))
    }

    /// A number below `bound`. A bound of 0 or 1 gives 0 and draws nothing.
    #[inline]
    pub fn roll(&mut self, bound: u32) -> u32 {
        if bound <= 1 {
            return 0;
        }
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }
}
