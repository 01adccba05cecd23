//! Choosing the vector instructions for a batch.

use multiversion::{multiversion, target::match_target};

use super::{Batch, DamageColumns, kernel};
use crate::effects::Stack;

/// A set of vector instructions, from the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum VectorLevel {
    /// Whatever the build's target has, such as SSE2, NEON or `simd128`.
    Baseline,
    /// AVX2, on x86-64.
    Avx2,
    /// AVX-512 (F, BW, DQ and VL), on x86-64. Intel's processors before Ice Lake lower their clock
    /// to run it, and use AVX2 instead.
    Avx512,
}

impl VectorLevel {
    /// The widest level that a batch will use: the processor's, or without `std` the target's.
    pub fn detect() -> Self {
        detect()
    }
}

/// Compiles a function once for each target. The dispatcher is named, or another crate that turns
/// on multiversion's `std` would make a build without it fail.
macro_rules! versions {
    ([$($targets:tt)*] $($function:tt)*) => {
        #[cfg_attr(feature = "std", multiversion(targets($($targets)*)))]
        #[cfg_attr(not(feature = "std"), multiversion(targets($($targets)*), dispatcher = "static"))]
        $($function)*
    };
}

versions! {
    ["x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"]
    fn detect() -> VectorLevel {
        match_target! {
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl" => VectorLevel::Avx512,
            "x86_64+avx2" => VectorLevel::Avx2,
            _ => VectorLevel::Baseline,
        }
    }
}

versions! {
    ["x86_64+avx512f+avx512bw+avx512dq+avx512vl"]
    fn avx512<T: Stack>(batch: &mut Batch<'_, T>, results: &mut DamageColumns) {
        match_target! {
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl" => kernel::run(batch, results),
            _ => avx2(batch, results),
        }
    }
}

versions! {
    ["x86_64+avx2"]
    fn avx2<T: Stack>(batch: &mut Batch<'_, T>, results: &mut DamageColumns) {
        match_target! {
            "x86_64+avx2" => kernel::run(batch, results),
            _ => baseline(batch, results),
        }
    }
}

fn baseline<T: Stack>(batch: &mut Batch<'_, T>, results: &mut DamageColumns) {
    kernel::run(batch, results);
}

/// Each level falls back on the next if the processor lacks it.
pub(super) fn dispatch<T: Stack>(
    limit: VectorLevel,
    batch: &mut Batch<'_, T>,
    results: &mut DamageColumns,
) {
    match limit {
        VectorLevel::Avx512 => avx512(batch, results),
        VectorLevel::Avx2 => avx2(batch, results),
        VectorLevel::Baseline => baseline(batch, results),
    }
}
