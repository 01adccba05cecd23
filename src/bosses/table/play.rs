//! A table as a controller: drawing the next move, thinking again as things change, and phases.

use core::mem;

use arrayvec::ArrayVec;

use super::{
    MoveTable,
    compile::{Rows, Step},
    deeds::OwnDeed,
    row::{Act, Row, is_within},
};
use crate::{
    Battle, Caption, Controller, Ctx, Event, Intent, Invalid, Listens, Ran, Ratio, Rules,
    Telegraph, limits::MAX_MOVES,
};

/// How far a table has got. A move is its index in its phase.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// From 0.
    pub phase: u8,
    /// The turn that the next move is for, or 0 before the table starts.
    pub turn: u32,
    /// Whether that turn has started. One in which a phase began late is not that phase's first.
    pub in_turn: bool,
    pub step: u16,
    pub next: Next,
    /// The last move that it did, and how many times running.
    pub last: u8,
    pub run: u32,
    /// The `once` bits of the moves that it has done.
    pub used: u64,
    /// The highest share of HP at which it has to think again, or 0% for none.
    pub threshold: Ratio,
}

static_assertions::const_assert!(MAX_MOVES <= 1 << u8::BITS);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Next {
    /// It has done this turn's move, and draws as the turn ends.
    #[default]
    Undrawn,
    /// No move could be drawn.
    Nothing,
    /// If it has no claim, the move was interrupted.
    Move(u8),
}

impl<R: Rules<Telegraph: From<Telegraph>>, D: OwnDeed<R>> MoveTable<R, D> {
    /// Runs `play` on the present phase. A table with a slip has none.
    #[inline]
    fn play(&mut self, play: impl FnOnce(&mut Play<'_, R, D>)) {
        if let Some(phase) = self.table.phases.get(usize::from(self.progress.phase)) {
            play(&mut Play { phase, progress: &mut self.progress });
        }
    }

    fn begin(&mut self, phase: u8, ctx: &mut Ctx<'_, R>) {
        self.progress = Progress { phase, turn: 1, ..Progress::default() };
        self.play(|play| play.draw(ctx));
    }
}

impl<R: Rules<Telegraph: From<Telegraph>>, D: OwnDeed<R>> Controller<R> for MoveTable<R, D> {
    #[inline]
    fn hears(&self) -> Listens {
        self.table.hears
    }

    #[inline]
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

    fn before_preview(&self, ctx: &mut Ctx<'_, R>, intent: Intent<R>) {
        if let Next::Move(index) = self.progress.next
            && let Some(phase) = self.table.phases.get(usize::from(self.progress.phase))
        {
            let row = &phase.rows[usize::from(index)];
            let before = row.deeds.iter().take_while(|deed| !matches!(deed, Act::Strike));
            row.do_deeds(before.filter(|_| row.telegraph() == intent.telegraph), intent, ctx);
        }
    }

    fn start(&mut self, ctx: &mut Ctx<'_, R>) {
        self.begin(0, ctx);
    }

    #[inline]
    fn turn_start(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
        self.progress.in_turn = true;
        if self.table.misses_changes {
            self.play(|play| play.review(ctx));
        }
    }

    fn perform(&mut self, ctx: &mut Ctx<'_, R>) {
        self.play(|play| {
            play.reveal(ctx);
            if let Some(row) = play.finish(true) {
                row.perform(ctx);
            }
        });
    }

    fn turn_end(&mut self, ctx: &mut Ctx<'_, R>) -> impl Ran {
        self.play(|play| play.end_turn(ctx));
    }

    fn crossed(&mut self, ctx: &mut Ctx<'_, R>) {
        let phase = self.table.phases.get(usize::from(self.progress.phase));
        if phase
            .is_some_and(|phase| phase.ends_at != Ratio::ZERO && is_within(ctx.me(), phase.ends_at))
        {
            ctx.enter_phase();
            self.begin(self.progress.phase + 1, ctx);
        } else {
            self.play(|play| play.review(ctx));
        }
    }

    fn react(&mut self, ctx: &mut Ctx<'_, R>, event: &Event<R>) -> impl Ran {
        let is_back = matches!(event, Event::Revived { .. } | Event::Recalled { .. })
            && event.entity() == Some(ctx.id());
        if self.progress.turn > 0 && ctx.me().is_up() {
            self.play(|play| {
                if is_back && !ctx.has_claim() { play.come_back(ctx) } else { play.review(ctx) }
            });
        }
    }
}

/// Moves with their weights.
type Lots = ArrayVec<(u8, u32), MAX_MOVES>;

/// With one move to draw, the dice are left alone.
#[inline]
fn draw_lot<R: Rules>(lots: &Step, ctx: &mut Ctx<'_, R>) -> Option<u8> {
    let drawn = if lots.len() > 1 {
        ctx.rolls().weighted(lots.iter().map(|(_, weight)| weight))?
    } else {
        0
    };
    lots.get(drawn).map(|&(index, _)| index)
}

struct Play<'a, R: Rules, D> {
    phase: &'a Rows<R, D>,
    progress: &'a mut Progress,
}

impl<'a, R: Rules<Telegraph: From<Telegraph>>, D: OwnDeed<R>> Play<'a, R, D> {
    #[inline]
    fn row(&self, index: u8) -> &'a Row<R, D> {
        &self.phase.rows[usize::from(index)]
    }

    #[inline]
    fn can_come(&self, index: u8, ctx: &Ctx<'_, R>) -> bool {
        let (row, Progress { turn, last, run, used, .. }) = (self.row(index), *self.progress);
        let is_worn = index == last && row.max_in_a_row.is_some_and(|most| run >= most);
        !is_worn
            && used & row.once == 0
            && row.turns.include(turn)
            && row.conditions_hold(ctx)
            && row.has_target(ctx)
    }

    /// The first urgent move that can come, of those before the row `limit`.
    #[inline]
    fn urgent(&self, limit: usize, ctx: &Ctx<'_, R>) -> Option<u8> {
        let mut earlier =
            self.phase.urgent.iter().copied().take_while(|&index| usize::from(index) < limit);
        earlier.find(|&index| self.can_come(index, ctx))
    }

    #[inline(never)]
    fn draw(&mut self, ctx: &mut Ctx<'_, R>) {
        self.watch_hp(ctx);
        let step = &self.phase.steps[usize::from(self.progress.step)];
        let drawn = self.urgent(MAX_MOVES, ctx).or_else(|| self.draw_among(step, ctx));
        self.choose(drawn, ctx);
    }

    /// The sudden moves share one lot, under the first of them, so that the battle's state holds no secret.
    #[inline]
    fn draw_among(&self, step: &Step, ctx: &mut Ctx<'_, R>) -> Option<u8> {
        let (mut lots, mut first_sudden) = (Lots::new(), None);
        for &(index, weight) in step.iter().filter(|&&(index, _)| self.can_come(index, ctx)) {
            let at = if self.row(index).is_sudden {
                *first_sudden.get_or_insert(lots.len())
            } else {
                lots.len()
            };
            match lots.get_mut(at) {
                Some((_, shared)) => *shared = shared.saturating_add(weight),
                None => lots.push((index, weight)),
            }
        }
        draw_lot(&lots, ctx)
    }

    /// Settles which of the sudden moves comes, if their lot was drawn.
    #[inline]
    fn reveal(&mut self, ctx: &mut Ctx<'_, R>) {
        let is_hidden = |index: u8| self.row(index).is_sudden && !self.row(index).is_urgent;
        if matches!(self.progress.next, Next::Move(index) if is_hidden(index)) {
            let step = self.phase.steps[usize::from(self.progress.step)].iter().copied();
            let lots: Lots =
                step.filter(|&(index, _)| is_hidden(index) && self.can_come(index, ctx)).collect();
            self.progress.next = draw_lot(&lots, ctx).map_or(self.progress.next, Next::Move);
        }
    }

    #[inline]
    fn choose(&mut self, drawn: Option<u8>, ctx: &mut Ctx<'_, R>) {
        self.progress.next = drawn.map_or(Next::Nothing, Next::Move);
        match drawn.map(|index| self.row(index)) {
            None => ctx.cancel_claim(),
            Some(row) if row.is_sudden => ctx.claim(),
            Some(row) => {
                let intent = row.intent(ctx);
                ctx.announce(intent);
            }
        }
    }

    /// Sets the threshold to the next share of HP at which a condition changes, or the phase ends.
    #[inline]
    fn watch_hp(&mut self, ctx: &Ctx<'_, R>) {
        let ahead = self.phase.hp_marks.iter().find(|&&share| !is_within(ctx.me(), share));
        self.progress.threshold =
            ahead.map_or(self.phase.ends_at, |&share| share.max(self.phase.ends_at));
    }

    /// Puts an urgent move in place of the one that is drawn, or another if its conditions have lapsed. One
    /// whose power has changed with ATK is announced again.
    #[inline(never)]
    fn review(&mut self, ctx: &mut Ctx<'_, R>) {
        self.watch_hp(ctx);
        let drawn = match self.progress.next {
            Next::Undrawn => return,
            Next::Nothing => None,
            Next::Move(index) => Some(index),
        };
        let rank = drawn.filter(|&index| self.row(index).is_urgent).map_or(MAX_MOVES, usize::from);
        if let urgent @ Some(_) = self.urgent(rank, ctx) {
            return self.choose(urgent, ctx);
        }
        let Some(row) = drawn.filter(|_| ctx.has_claim()).map(|index| self.row(index)) else {
            return;
        };
        // Another mechanic's move may be announced ahead of this one.
        let intent = ctx.me().intent().filter(|intent| intent.telegraph == row.telegraph());
        let has_target = match intent.and_then(|intent| intent.target) {
            Some(target) => row.can_stay_on(target, ctx),
            None => row.has_target(ctx),
        };
        if !(has_target && row.conditions_hold(ctx)) {
            self.draw(ctx);
        } else if let (Some(intent), Some(blows)) = (intent, row.strike)
            && blows.strike(ctx.me()) != intent.strike
        {
            ctx.announce(intent.strikes(blows.strike(ctx.me()), blows.times));
        }
    }

    /// Moves past the move that is drawn, which `is_done` or was lost, and returns it. An urgent one takes no
    /// step of the sequence.
    #[inline]
    fn finish(&mut self, is_done: bool) -> Option<&'a Row<R, D>> {
        let drawn = match mem::take(&mut self.progress.next) {
            Next::Undrawn => return None,
            Next::Nothing => None,
            Next::Move(index) => Some((index, self.row(index))),
        };
        let progress = &mut *self.progress;
        if !drawn.is_some_and(|(_, row)| row.is_urgent) {
            let is_last = usize::from(progress.step) + 1 == self.phase.steps.len();
            progress.step = if is_last { self.phase.repeat_from } else { progress.step + 1 };
        }
        let Some((index, row)) = drawn.filter(|_| is_done) else {
            (progress.last, progress.run) = (0, 0);
            return None;
        };
        progress.run = if index == progress.last { progress.run.saturating_add(1) } else { 1 };
        (progress.last, progress.used) = (index, progress.used | row.once);
        Some(row)
    }

    #[inline]
    fn end_turn(&mut self, ctx: &mut Ctx<'_, R>) {
        if !mem::take(&mut self.progress.in_turn) && self.progress.next != Next::Undrawn {
            return;
        }
        self.progress.turn = self.progress.turn.saturating_add(1);
        if self.progress.next != Next::Undrawn {
            // Another mechanic had the action, or the turn was cut short.
            if ctx.has_claim() {
                return self.review(ctx);
            }
            self.finish(false);
        }
        self.draw(ctx);
    }

    /// Its claim went as it fell or was benched. If that was in its turn, the turn had no end.
    fn come_back(&mut self, ctx: &mut Ctx<'_, R>) {
        let had_acted = self.progress.next == Next::Undrawn;
        self.progress.turn = self.progress.turn.saturating_add(had_acted.into());
        self.progress.in_turn = false;
        self.draw(ctx);
    }
}
