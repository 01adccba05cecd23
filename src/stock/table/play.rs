//! A table as a controller: drawing the next move, reviewing it as things change, and phases.
//!
//! The usual turn does its move and draws the next. That path is forced inline and works on a copy
//! of the progress, so that it stays in registers. What few turns need is kept out of line.
//!
//! A parameter named `default` is the default target, which a draw finds once for all its moves.

use core::mem;

use arrayvec::ArrayVec;

use super::{
    MoveTable, OwnDeed,
    compile::{CompiledPhase, Pool, PoolEntry, can_ask},
    row::{Row, default_target, is_within},
};
use crate::{
    Battle, Caption, Choice, Controller, Ctx, EntityId, Event, Intent, Invalid, Listens, Ran,
    Ratio, Rules, limits::MAX_MOVES, stock::Telegraph,
};

/// How far a table has got. A move is its index in its phase.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TableProgress {
    /// From 0.
    pub phase: u8,
    /// The turn that the next move is for, or 0 before the table starts.
    pub turn: u32,
    /// The battle's count of turns as the phase began or its entity came back, cut to 32 bits. That
    /// turn is counted only if the table does a move in it.
    pub since: u32,
    /// The pool that the next move is drawn from.
    pub pool: u16,
    pub next: Next,
    /// The last move that it did, and how many times running.
    pub last: u8,
    pub run: u32,
    /// The `once` bits of the moves that it has done.
    pub used: u64,
    /// The highest share of HP at which it has to review its move, or 0% for none.
    pub threshold: Ratio,
}

static_assertions::const_assert!(MAX_MOVES <= 1 << u8::BITS);

/// The move that is drawn: 0 before the draw, 1 or 2 if none could be drawn, and else its index plus 3.
/// If the entity has no claim, the move was interrupted.
///
/// It is a plain number so that it has no spare values. Rust would keep the tag of the rules'
/// controller enum in an enum's spare values. Each hook's move of the controller would then be
/// split around that tag into copies that overlap, which stall the processor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Next(u16);

impl Next {
    /// It has done this turn's move, and draws as the turn ends.
    pub const UNDRAWN: Self = Self(0);
    /// It has no move and had no one to aim at, so it draws again once it has.
    pub const TARGETLESS: Self = Self(2);

    /// `None` if no move could be drawn.
    #[inline]
    pub fn drawn(index: Option<u8>) -> Self {
        Self(index.map_or(1, |index| u16::from(index) + 3))
    }

    #[inline]
    pub fn index(self) -> Option<u8> {
        self.0.checked_sub(3).map(|index| index as u8)
    }
}

impl<R: Rules<Telegraph: From<Telegraph>>, D: OwnDeed<R>> MoveTable<R, D> {
    /// Runs `play` on the present phase. A table with an error has none.
    #[inline(always)]
    fn play(&mut self, play: impl FnOnce(&mut Play<'_, R, D>)) {
        if let Some(phase) = self.table.phases.get(usize::from(self.progress.phase)) {
            let mut copy = Play { phase, progress: self.progress };
            play(&mut copy);
            self.progress = copy.progress;
        }
    }

    fn begin(&mut self, phase: u8, ctx: &mut Ctx<'_, R>) {
        self.progress =
            TableProgress { phase, turn: 1, since: ctx.turns() as u32, ..TableProgress::default() };
        self.play(|play| {
            play.watch_hp(ctx);
            play.draw(ctx);
        });
    }
}

impl<R: Rules<Telegraph: From<Telegraph>>, D: OwnDeed<R>> Controller<R> for MoveTable<R, D> {
    fn hears(&self) -> Listens {
        self.hears
    }

    fn threshold(&self) -> Option<Ratio> {
        Some(self.progress.threshold).filter(|&share| share != Ratio::ZERO)
    }

    fn check(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        if R::Telegraph::from(Telegraph::Move(0)) == Telegraph::Move(1).into() {
            let problem = "must keep what `Telegraph::Move` holds, or the moves of a table cannot be told apart";
            return Err(Invalid::Value { field: "From<Telegraph>", problem: problem.into() });
        }
        self.table.check(battle)
    }

    fn caption(&self, telegraph: R::Telegraph) -> Option<Caption<'_>> {
        let mut rows = self.table.phases.iter().flat_map(|phase| &phase.rows);
        rows.find(|row| row.telegraph() == telegraph).map(Row::caption)
    }

    fn before_preview(&self, ctx: &mut Ctx<'_, R>, intent: &mut Intent<R>) {
        if let Some(index) = self.progress.next.index()
            && let Some(phase) = self.table.phases.get(usize::from(self.progress.phase))
            && let row = &phase.rows[usize::from(index)]
            && row.telegraph() == intent.telegraph
        {
            row.prepare(*intent, ctx);
            *intent = row.as_it_stands(*intent, ctx.me());
        }
    }

    fn start(&mut self, ctx: &mut Ctx<'_, R>) {
        self.begin(0, ctx);
    }

    fn act(&mut self, ctx: &mut Ctx<'_, R>) -> Choice<R> {
        self.play(|play| play.rest(ctx));
        Choice::Defer
    }

    #[inline(always)]
    fn perform(&mut self, ctx: &mut Ctx<'_, R>) {
        self.play(
            #[inline(always)]
            |play| play.perform(ctx),
        );
    }

    #[inline(always)]
    fn turn_end(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
        self.play(
            #[inline(always)]
            |play| play.end_turn(ctx),
        );
    }

    fn crossed(&mut self, ctx: &mut Ctx<'_, R>) {
        let phase = self.table.phases.get(usize::from(self.progress.phase));
        if phase.is_some_and(|phase| phase.is_over(ctx.me())) {
            ctx.enter_phase();
            self.begin(self.progress.phase + 1, ctx);
        } else {
            self.play(|play| play.review(ctx));
        }
    }

    fn react(&mut self, ctx: &mut Ctx<'_, R>, event: &Event<R>) -> impl Ran {
        let is_own = event.entity() == Some(ctx.id());
        let is_back = is_own && matches!(event, Event::Revived { .. } | Event::Recalled { .. });
        let is_news = !(is_own && matches!(event, Event::Joined { .. }));
        if is_news && self.progress.turn > 0 && ctx.me().is_up() {
            self.play(|play| {
                if is_back && !ctx.has_claim() { play.come_back(ctx) } else { play.review(ctx) }
            });
        }
    }
}

/// Whether no opponent is up, while the battle goes on for a question that may bring one in.
fn is_unopposed<R: Rules>(ctx: &Ctx<'_, R>) -> bool {
    can_ask::<R>() && ctx.living(ctx.me().side().opposite()).next().is_none()
}

/// The weight of each move of a pool, or 0 for one that cannot come.
type Weights = ArrayVec<u32, MAX_MOVES>;

/// Draws a move by weight. A pool of one move leaves the dice alone.
#[inline(always)]
fn draw_from<R: Rules>(pool: &Pool, weights: &[u32], ctx: &mut Ctx<'_, R>) -> Option<u8> {
    let drawn = if let [weight] = *weights {
        (weight > 0).then_some(0)
    } else {
        ctx.rolls().weighted(weights)
    };
    pool.get(drawn?).map(|entry| entry.index)
}

/// A phase, with a copy of the progress through it.
struct Play<'a, R: Rules, D> {
    phase: &'a CompiledPhase<R, D>,
    progress: TableProgress,
}

impl<'a, R: Rules<Telegraph: From<Telegraph>>, D: OwnDeed<R>> Play<'a, R, D> {
    fn row(&self, index: u8) -> &'a Row<R, D> {
        &self.phase.rows[usize::from(index)]
    }

    /// Whether the last move has come as many times in a row as it may.
    #[inline(always)]
    fn has_run_out(&self) -> bool {
        let TableProgress { last, run, .. } = self.progress;
        run > 0 && run >= self.row(last).max_in_a_row
    }

    /// Whether every condition of this move holds now.
    #[inline(always)]
    fn can_come(&self, index: u8, default: Option<EntityId>, ctx: &Ctx<'_, R>) -> bool {
        let (row, progress) = (self.row(index), &self.progress);
        (index != progress.last || !self.has_run_out())
            && progress.used & row.once == 0
            && row.fits_hp(ctx.me())
            && ((row.is_plain && default.is_some()) || row.is_possible(progress.turn, default, ctx))
    }

    /// The first urgent move that can come, of those before the row `limit`.
    #[inline(never)]
    fn urgent(&self, limit: usize, default: Option<EntityId>, ctx: &Ctx<'_, R>) -> Option<u8> {
        let mut earlier =
            self.phase.urgent.iter().copied().take_while(|&index| usize::from(index) < limit);
        earlier.find(|&index| self.can_come(index, default, ctx))
    }

    /// Runs `rare`, which is out of line, on a copy. Lending it `self` would force the progress
    /// into memory in the usual turn too, where the processor would stall on copying fields that it
    /// has just written. Each `Self { ..*self }` below is a copy for the same reason.
    #[inline(always)]
    fn aside(&mut self, rare: impl FnOnce(&mut Self)) {
        let mut copy = Self { ..*self };
        rare(&mut copy);
        self.progress = copy.progress;
    }

    /// Draws the next move, unless the phase is about to end. Its warning would then never come
    /// true.
    #[inline(never)]
    fn draw(&mut self, ctx: &mut Ctx<'_, R>) {
        if !self.phase.is_over(ctx.me()) {
            self.draw_inline(ctx);
        }
    }

    #[inline(always)]
    fn draw_inline(&mut self, ctx: &mut Ctx<'_, R>) {
        let pool = &self.phase.pools[usize::from(self.progress.pool)];
        let default = default_target(ctx);
        if default.is_none() && is_unopposed(ctx) {
            // A draw now could give only the moves that need no one, so it waits for an arrival.
            self.progress.next = Next::TARGETLESS;
            return;
        }
        // HP is above the threshold, so an urgent move that needs less cannot come yet. Falling to
        // the threshold brings a review. Nor can any come if all are `once` moves that have been
        // used.
        let none_is_urgent = self.progress.threshold >= self.phase.urgent_below
            || self.phase.urgent_once.is_some_and(|bits| bits & !self.progress.used == 0);
        let urgent =
            if none_is_urgent { None } else { Self { ..*self }.urgent(MAX_MOVES, default, ctx) };
        let drawn = match urgent {
            None => self.draw_among(pool, default, ctx),
            urgent => urgent,
        };
        self.choose(drawn, default, ctx);
    }

    /// Draws from a pool. The sudden moves' weights are added up under the first of them, and which
    /// one comes is drawn only as it happens. So the battle's state holds no secret.
    #[inline(always)]
    fn draw_among(
        &self,
        pool: &Pool,
        default: Option<EntityId>,
        ctx: &mut Ctx<'_, R>,
    ) -> Option<u8> {
        let (mut weights, last, has_run_out) =
            (Weights::new(), self.progress.last, self.has_run_out());
        let mut first_sudden = None;
        for entry in pool {
            if entry.is_unconditional && default.is_some() {
                // The weight is multiplied by 0 or 1. A branch would depend on the last draw, which
                // the processor cannot predict.
                weights.push(entry.weight * u32::from((entry.index != last) | !has_run_out));
            } else if !self.can_come(entry.index, default, ctx) {
                weights.push(0);
            } else if self.row(entry.index).is_sudden {
                let at = *first_sudden.get_or_insert(weights.len());
                weights.push(0);
                weights[at] = weights[at].saturating_add(entry.weight);
            } else {
                weights.push(entry.weight);
            }
        }
        draw_from(pool, &weights, ctx)
    }

    /// Draws which of the sudden moves comes, now that one of them is due.
    #[inline(never)]
    fn draw_sudden(&self, ctx: &mut Ctx<'_, R>) -> Option<u8> {
        let pool = &self.phase.pools[usize::from(self.progress.pool)];
        let is_possible = |entry: &PoolEntry| {
            self.row(entry.index).is_sudden && self.can_come(entry.index, default_target(ctx), ctx)
        };
        let weights: Weights =
            pool.iter().map(|entry| entry.weight * u32::from(is_possible(entry))).collect();
        draw_from(pool, &weights, ctx)
    }

    /// Makes `drawn` the next move, and announces it unless it is sudden.
    #[inline(always)]
    fn choose(&mut self, drawn: Option<u8>, default: Option<EntityId>, ctx: &mut Ctx<'_, R>) {
        self.progress.next = Next::drawn(drawn);
        match drawn.map(|index| self.row(index)) {
            None => {
                if default.is_none() {
                    self.progress.next = Next::TARGETLESS;
                }
                ctx.cancel_claim();
            }
            Some(row) if row.is_sudden => ctx.claim(),
            Some(row) => {
                let intent = row.intent(default, ctx);
                ctx.announce(intent);
            }
        }
    }

    fn watch_hp(&mut self, ctx: &Ctx<'_, R>) {
        self.progress.threshold = self.phase.threshold(|share| !is_within(ctx.me(), share));
    }

    /// Checks the drawn move against the battle as it now is. An urgent move takes its place. If its
    /// own conditions have lapsed, or it has found a target at last, another is drawn. If its power has
    /// changed with ATK, it is announced again.
    #[inline(never)]
    fn review(&mut self, ctx: &mut Ctx<'_, R>) {
        self.watch_hp(ctx);
        if self.progress.next == Next::UNDRAWN || self.phase.is_over(ctx.me()) {
            return;
        }
        let drawn = self.progress.next.index();
        let row = drawn.filter(|_| ctx.has_claim()).map(|index| self.row(index));
        // Another mechanic's move may be announced ahead of this one.
        let intent = ctx.me().intent().filter(|it| Some(it.telegraph) == row.map(Row::telegraph));
        if is_unopposed(ctx) {
            // The engine is about to cancel a move that is aimed at an opponent, which is not to
            // count as an interruption.
            let is_aimed = intent.is_some_and(|intent| intent.target.is_some());
            if is_aimed && row.is_some_and(|row| !row.is_friendly()) {
                self.progress.next = Next::TARGETLESS;
            }
            return;
        }
        let default = default_target(ctx);
        if self.progress.next == Next::TARGETLESS && default.is_some() {
            return self.draw(ctx);
        }
        let rank = drawn.filter(|&index| self.row(index).is_urgent).map_or(MAX_MOVES, usize::from);
        if let urgent @ Some(_) = self.urgent(rank, default, ctx) {
            return self.choose(urgent, default, ctx);
        }
        let Some(row) = row else { return };
        let has_target = match intent.and_then(|intent| intent.target) {
            Some(target) => row.can_stay_on(target, ctx),
            None => row.has_target(default, ctx),
        };
        if !(has_target && row.fits_hp(ctx.me()) && row.conditions_hold(ctx)) {
            self.draw(ctx);
        } else if let Some(intent) = intent
            && let new = row.as_it_stands(intent, ctx.me())
            && new.strike != intent.strike
        {
            ctx.announce(new);
        }
    }

    #[inline(always)]
    fn perform(&mut self, ctx: &mut Ctx<'_, R>) {
        let Some(mut index) = mem::take(&mut self.progress.next).index() else { return };
        let mut row = self.row(index);
        if !row.is_urgent {
            if row.is_sudden {
                index = Self { ..*self }.draw_sudden(ctx).unwrap_or(index);
                row = self.row(index);
            }
            self.next_pool();
        }
        let progress = &mut self.progress;
        progress.run = if index == progress.last { progress.run.saturating_add(1) } else { 1 };
        (progress.last, progress.used) = (index, progress.used | row.once);
        row.perform(ctx);
    }

    #[inline(always)]
    fn next_pool(&mut self) {
        let next = self.progress.pool + 1;
        self.progress.pool =
            if usize::from(next) == self.phase.pools.len() { self.phase.repeat_from } else { next };
    }

    #[inline(always)]
    fn end_turn(&mut self, ctx: &mut Ctx<'_, R>) {
        if self.progress.next != Next::UNDRAWN {
            return self.aside(|play| play.end_idle_turn(ctx));
        }
        self.progress.turn = self.progress.turn.saturating_add(1);
        self.draw_inline(ctx);
    }

    /// Whether a turn in which it does no move counts.
    fn counts_idle_turn(&self, ctx: &Ctx<'_, R>) -> bool {
        self.progress.since != ctx.turns() as u32 && !is_unopposed(ctx)
    }

    /// Its action has come, and it has no move. It draws no more until the turn ends.
    #[inline(never)]
    fn rest(&mut self, ctx: &Ctx<'_, R>) {
        if self.progress.next != Next::UNDRAWN && self.counts_idle_turn(ctx) {
            self.skip_move();
        }
    }

    /// It had no move, or lost it. The sequence goes on, unless that was an urgent move, which is not
    /// part of it.
    fn skip_move(&mut self) {
        let lost = mem::take(&mut self.progress.next).index();
        if lost.is_none_or(|index| !self.row(index).is_urgent) {
            self.next_pool();
        }
        (self.progress.last, self.progress.run) = (0, 0);
    }

    /// Ends a turn whose action another mechanic had, or that was cut short.
    #[inline(never)]
    fn end_idle_turn(&mut self, ctx: &mut Ctx<'_, R>) {
        if !self.counts_idle_turn(ctx) {
            return;
        }
        self.progress.turn = self.progress.turn.saturating_add(1);
        if ctx.has_claim() {
            return self.review(ctx);
        }
        self.skip_move();
        self.draw(ctx);
    }

    /// Draws again for an entity that has been revived or recalled, and so has lost its claim. If
    /// it left during its own turn, that turn had no end and is counted here.
    fn come_back(&mut self, ctx: &mut Ctx<'_, R>) {
        let had_acted = self.progress.next == Next::UNDRAWN;
        self.progress.turn = self.progress.turn.saturating_add(had_acted.into());
        self.progress.since = ctx.turns() as u32;
        self.watch_hp(ctx);
        self.draw(ctx);
    }
}
