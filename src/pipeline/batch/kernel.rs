//! The batch's loops: one simple pass for each status, which the compiler vectorises.
//!
//! Everything here must inline into its caller in `vector`, or it is compiled for the baseline.

use alloc::vec::Vec;
use core::{marker::PhantomData, mem::take, ops::Range};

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

// Constants, because a game's crate cannot see into a static, and would load every 0.
const NO_TAGS: &[Tags] = &[Tags::NONE; CHUNK];
const ZEROS: &[u32] = &[0; CHUNK];

#[inline(always)]
pub(super) fn run<T: Stack>(batch: &mut Batch<'_, T>, out: &mut DamageColumns) {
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
        land(hit, &mut defenders.hp[at()], lost);
        hit.lost = lost;

        let reflected = &mut out.reflected[at()];
        each_status::<pass::Reflect, T>(defenders.effects, at(), hit, reflected);

        let mut rebound = Figures { attack: reflected, damage: reflected, ..Figures::NONE };
        let absorbed = &mut out.rebound_absorbed[at()];
        each_status::<pass::Absorb, T>(attackers.effects, at(), rebound, absorbed);
        rebound.absorbed = absorbed;
        rebound.prevented = prevent(attackers, at(), rebound, &mut out.rebound_prevented);
        land(rebound, &mut attackers.hp[at()], &mut out.rebound_lost[at()]);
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
fn land(hits: Figures<'_>, hp: &mut [u32], lost: &mut [u32]) {
    let (hits, hp) = (hits.cut(lost.len()), &mut hp[..lost.len()]);
    for row in 0..lost.len() {
        lost[row] = pass::land(hits.row(row).unstopped(), &mut hp[row], Mode::Lanes);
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
    fn cut(self, len: usize) -> Self {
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
    let (small, blank) = (pass::is_small::<T>(), !P::BEGUN);
    let mut stage = Sweep::<P> { rows, hits, figure, small, blank, changed: 0, pass: PhantomData };
    T::visit_columns(&mut effects.columns, &mut stage);
    stage.fill();
    stage.changed != 0
}

struct Sweep<'a, P> {
    rows: Range<usize>,
    hits: Figures<'a>,
    figure: &'a mut [u32],
    small: bool,
    /// Whether `figure` has yet to be written. A constant once inlined, which saves the first
    /// status a pass and its arithmetic on 0.
    blank: bool,
    changed: u32,
    pass: PhantomData<P>,
}

impl<P: Pass> Sweep<'_, P> {
    #[inline(always)]
    fn fill(&mut self) {
        if take(&mut self.blank) {
            let hits = self.hits.cut(self.figure.len());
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
        if !(X::BRANCH_FREE && self.small) {
            self.fill();
            // In a large stack most statuses are on no one. A fold vectorises, and `any` does not.
            if held.iter().fold(0, |any, held| any | held) == 0 {
                return;
            }
        }
        self.changed |=
            sweep::<P, X, K>(held, states, self.hits, self.figure, take(&mut self.blank));
    }
}

/// The columns are parameters so that the compiler knows that they do not overlap.
#[inline(always)]
fn sweep<P: Pass, X: Status, K: Role<X>>(
    held: &mut [u32],
    states: &mut [X::State],
    hits: Figures<'_>,
    figure: &mut [u32],
    blank: bool,
) -> u32 {
    let (len, mut changed) = (figure.len(), 0);
    let (held, states, hits) = (&mut held[..len], &mut states[..len], hits.cut(len));
    for row in 0..len {
        let mut hit = hits.row(row);
        if !blank {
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
