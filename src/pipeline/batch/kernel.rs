//! The batch's loops, compiled once for each [`VectorLevel`]. There is one simple pass for each
//! status, which the compiler vectorises.
//!
//! Everything under `run` is forced inline. A function that stayed out of line would be compiled
//! once, without the wider instructions.

use alloc::vec::Vec;
use core::{marker::PhantomData, mem::take, ops::Range};

use multiversion::{multiversion, target::match_target};

use super::{Batch, DamageColumns, EffectColumns, Rows};
use crate::{
    damage::{DamageEvent, HitKind, Tags},
    effects::{Column, Role, Stack, Status, VisitColumn},
    pipeline::{
        Mode,
        pass::{self, Pass},
    },
};

/// Few enough rows that a chunk stays in the first-level cache from pass to pass.
const CHUNK: usize = 512;

// Columns for figures that a hit does not have. They are not statics, because a game's crate cannot
// see a static's contents, and would load every 0 from memory.
const NO_TAGS: &[Tags] = &[Tags::NONE; CHUNK];
const ZEROS: &[u32] = &[0; CHUNK];

#[inline(always)]
fn run<T: Stack>(batch: &mut Batch<'_, T>, out: &mut DamageColumns) {
    let Batch { attackers, defenders, tags, .. } = batch;
    let len = attackers.stat.len();
    for start in (0..len).step_by(CHUNK) {
        let rows = start..len.min(start + CHUNK);
        let at = || rows.clone();
        let tags = tags.map_or(NO_TAGS, |tags| &tags[at()]);
        let power = &attackers.stat[at()];
        let mut hit = Figures { kind: HitKind::Strike, tags, attack: power, ..Figures::NONE };

        let attack = &mut out.attack[at()];
        each_status::<pass::Multiply, T>(attackers.effects, at(), hit, attack);
        hit.attack = attack;

        let damage = &mut out.damage[at()];
        for ((damage, &attack), &def) in
            damage.iter_mut().zip(hit.attack).zip(&defenders.stat[at()])
        {
            *damage = pass::after_armour(attack, def, Mode::Lanes);
        }
        each_status::<pass::Mitigate, T>(defenders.effects, at(), hit, damage);
        hit.damage = damage;

        let absorbed = &mut out.absorbed[at()];
        each_status::<pass::Absorb, T>(defenders.effects, at(), hit, absorbed);
        hit.absorbed = absorbed;
        hit.prevented = prevent(defenders, at(), hit, &mut out.prevented);
        let lost = &mut out.lost[at()];
        lose_hp_in_rows(hit, &mut defenders.hp[at()], lost);
        hit.lost = lost;

        let reflected = &mut out.reflected[at()];
        each_status::<pass::Reflect, T>(defenders.effects, at(), hit, reflected);

        let mut rebound = Figures { attack: reflected, damage: reflected, ..Figures::NONE };
        let absorbed = &mut out.rebound_absorbed[at()];
        each_status::<pass::Absorb, T>(attackers.effects, at(), rebound, absorbed);
        rebound.absorbed = absorbed;
        rebound.prevented = prevent(attackers, at(), rebound, &mut out.rebound_prevented);
        lose_hp_in_rows(rebound, &mut attackers.hp[at()], &mut out.rebound_lost[at()]);
    }
}

/// Returns what was prevented in these rows, and grows `column` to hold it if there was any. For a
/// stack that cannot prevent, this compiles to nothing.
#[inline(always)]
fn prevent<'a, T: Stack>(
    bearers: &mut Rows<'_, T>,
    rows: Range<usize>,
    hits: Figures<'_>,
    column: &'a mut Vec<u32>,
) -> &'a [u32] {
    let (hp, prevented) = (&bearers.hp[rows.clone()], &mut [0; CHUNK][..rows.len()]);
    if !each_status::<pass::Prevent, T>(
        bearers.effects,
        rows.clone(),
        Figures { hp, ..hits },
        prevented,
    ) {
        return ZEROS;
    }
    column.resize(rows.start, 0);
    column.extend_from_slice(prevented);
    &column[rows]
}

#[inline(always)]
fn lose_hp_in_rows(hits: Figures<'_>, hp: &mut [u32], lost: &mut [u32]) {
    let (hits, hp) = (hits.truncated(lost.len()), &mut hp[..lost.len()]);
    for row in 0..lost.len() {
        lost[row] = pass::lose_hp(hits.row(row).unstopped(), &mut hp[row], Mode::Lanes);
    }
}

/// What earlier stages have worked out for a chunk.
#[derive(Clone, Copy)]
struct Figures<'a> {
    kind: HitKind,
    tags: &'a [Tags],
    attack: &'a [u32],
    damage: &'a [u32],
    absorbed: &'a [u32],
    prevented: &'a [u32],
    lost: &'a [u32],
    /// The bearers', for preventing.
    hp: &'a [u32],
}

impl Figures<'_> {
    const NONE: Self = Self {
        kind: HitKind::Reflected,
        tags: NO_TAGS,
        attack: ZEROS,
        damage: ZEROS,
        absorbed: ZEROS,
        prevented: ZEROS,
        lost: ZEROS,
        hp: ZEROS,
    };

    /// Cutting every column to one length lifts the bounds checks out of a loop.
    #[inline(always)]
    fn truncated(self, len: usize) -> Self {
        Self {
            kind: self.kind,
            tags: &self.tags[..len],
            attack: &self.attack[..len],
            damage: &self.damage[..len],
            absorbed: &self.absorbed[..len],
            prevented: &self.prevented[..len],
            lost: &self.lost[..len],
            hp: &self.hp[..len],
        }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> DamageEvent {
        DamageEvent {
            kind: self.kind,
            tags: self.tags[row],
            attack: self.attack[row],
            damage: self.damage[row],
            absorbed: self.absorbed[row],
            prevented: self.prevented[row],
            lost: self.lost[row],
            reflected: 0,
        }
    }
}

/// Runs a stage's statuses into `figure`. It starts from what `hits` has, except that mitigating
/// goes on from what armour has left in `figure`. Returns whether any status changed a figure.
#[inline(always)]
fn each_status<P: Pass, T: Stack>(
    effects: &mut EffectColumns<T>,
    rows: Range<usize>,
    hits: Figures<'_>,
    figure: &mut [u32],
) -> bool {
    let (is_small_stack, is_unwritten) = (pass::is_small::<T>(), !P::IS_PREFILLED);
    let mut stage = Sweep::<P> {
        rows,
        hits,
        figure,
        is_small_stack,
        is_unwritten,
        changed: 0,
        pass: PhantomData,
    };
    T::visit_columns(&mut effects.columns, &mut stage);
    stage.fill();
    stage.changed != 0
}

/// The visitor that runs the pass `P` on each status's column.
struct Sweep<'a, P> {
    rows: Range<usize>,
    hits: Figures<'a>,
    figure: &'a mut [u32],
    is_small_stack: bool,
    /// Whether `figure` has yet to be written. The first status then starts from `hits`, which
    /// saves a pass that only fills `figure` in. It is a constant once inlined.
    is_unwritten: bool,
    changed: u32,
    pass: PhantomData<P>,
}

impl<P: Pass> Sweep<'_, P> {
    /// Writes `figure`'s starting values, unless a status has written it.
    #[inline(always)]
    fn fill(&mut self) {
        if take(&mut self.is_unwritten) {
            let hits = self.hits.truncated(self.figure.len());
            for (row, figure) in self.figure.iter_mut().enumerate() {
                *figure = *P::figure(&mut hits.row(row));
            }
        }
    }
}

impl<P: Pass> VisitColumn for Sweep<'_, P> {
    const SLOTS: u8 = P::SLOTS;

    #[inline(always)]
    fn visit<X: Status, K: Role<X>>(&mut self, column: &mut Column<X::State>) {
        let (held, states) =
            (&mut column.held[self.rows.clone()], &mut column.states[self.rows.clone()]);
        if !(X::BRANCH_FREE && self.is_small_stack) {
            self.fill();
            // In a large stack most statuses are on no one. A fold vectorises, and `any` does not.
            if held.iter().fold(0, |any, held| any | held) == 0 {
                return;
            }
        }
        self.changed |=
            sweep::<P, X, K>(held, states, self.hits, self.figure, take(&mut self.is_unwritten));
    }
}

/// Runs one status over a chunk, and returns 0 if it changed no figure. The columns are parameters
/// so that the compiler knows that they do not overlap.
#[inline(always)]
fn sweep<P: Pass, X: Status, K: Role<X>>(
    held: &mut [u32],
    states: &mut [X::State],
    hits: Figures<'_>,
    figure: &mut [u32],
    is_unwritten: bool,
) -> u32 {
    let (len, mut changed) = (figure.len(), 0);
    let (held, states, hits) = (&mut held[..len], &mut states[..len], hits.truncated(len));
    for row in 0..len {
        let mut hit = hits.row(row);
        if !is_unwritten {
            *P::figure(&mut hit) = figure[row];
        }
        let (mut state, before) = (states[row], *P::figure(&mut hit));
        let spent =
            pass::run::<P, X, K>(&mut state, held[row], Mode::Lanes, &mut hit, hits.hp[row]);
        figure[row] = *P::figure(&mut hit);
        changed |= figure[row] ^ before;
        if P::WRITES {
            states[row] = state;
            held[row] &= !spent;
        }
    }
    changed
}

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
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl" => run(batch, results),
            _ => avx2(batch, results),
        }
    }
}

versions! {
    ["x86_64+avx2"]
    fn avx2<T: Stack>(batch: &mut Batch<'_, T>, results: &mut DamageColumns) {
        match_target! {
            "x86_64+avx2" => run(batch, results),
            _ => baseline(batch, results),
        }
    }
}

fn baseline<T: Stack>(batch: &mut Batch<'_, T>, results: &mut DamageColumns) {
    run(batch, results);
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
