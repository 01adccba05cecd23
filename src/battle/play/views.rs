//! One side's view of a battle: hiding what it must not know, and guessing at that as the view is played.

use super::BattleEngine;
use crate::{
    battle::{
        change::{BattleMut, Occasion},
        hooks::{Choice, OnPlan},
        order::{Planner, TurnOrder},
        referee::Referee,
        rules::Rules,
        state::{Asked, Battle, Lifecycle, MaybeQuestions, Outcome, Side, Standing},
    },
    chance::Luck,
};

impl<R: Rules> BattleEngine<R> {
    /// A copy with only what `side` may know: a snapshot for its client, or the position of a fair AI.
    /// It is played and saved like any battle. One that has not started starts in the copy.
    ///
    /// - Its dice come from `seed`, which the viewer can read, so keep it apart from the battle's own.
    /// - The other side's plans and answers are gone, with the places in the order that they earned. Its
    ///   players are prompted again. Its controllers choose again when their choices are needed, and
    ///   whatever else those calls change is dropped.
    /// - [`Referee::conceal`] hides the game's own secrets. It runs again for each [`fork`](Self::fork) and
    ///   [`reseed`](Self::reseed) of the view, each battle of a [simulation](crate::simulate_with) and each
    ///   way of its [`odds`](Self::odds).
    ///
    /// Guide: [Search](crate::guide::search), and [Network play](crate::guide::network).
    #[must_use]
    pub fn view(&self, side: Side, seed: u64) -> Self {
        // Keeps its rolls apart from those of a battle with the same seed. It spells "view____".
        const APART: u64 = 0x7669_6577_5f5f_5f5f;
        let mut view = self.clone();
        view.battle.viewer = Some(side);
        view.battle.hide_choices(side, true);
        view.reseed(Luck::Seed(seed ^ APART));
        view
    }

    /// Makes another guess at the secrets, if this is a view.
    pub(super) fn conceal_afresh(&mut self) {
        if let Some(viewer) = self.viewer {
            self.conceal(viewer);
        }
    }

    #[cold]
    fn conceal(&mut self, viewer: Side) {
        self.battle.hide_choices(viewer, false);
        let conceal = |this: &mut BattleMut<'_, R, ()>| {
            this.with_scene(Occasion::Plain, |scene| R::Referee::conceal(viewer, scene));
            this.pending.clear_reactions();
        };
        self.change_from_outside(&mut (), |this| {
            match this.battle.clock.lifecycle {
                Lifecycle::Over(Outcome::Panicked) => {}
                // A start hook may deal from a secret pile, so that is concealed first.
                Lifecycle::NotStarted => this.start_battle(conceal),
                Lifecycle::Over(outcome) => {
                    R::__Order::open(this.battle);
                    conceal(this);
                    this.clear_departed();
                    this.battle.end(outcome);
                }
                Lifecycle::Running | Lifecycle::Prompt | Lifecycle::Planning => {
                    conceal(this);
                    _ = this.end_step_between_turns(0);
                }
            }
            this.resume_play();
        });
    }
}

/// Hiding.
impl<R: Rules> Battle<R> {
    /// Hides the other side's answers and plans. In a view that is not `new`, its players' are the viewer's
    /// own guesses, and those of a round that is under way have already set its order. So those stay.
    fn hide_choices(&mut self, viewer: Side, new: bool) {
        let Self { questions, roster, .. } = self;
        for asked in questions.get_mut().into_iter().flat_map(|questions| questions.list.iter_mut())
        {
            let is_rival = roster.locate(asked.entity).is_some_and(|(_, it)| it.side() != viewer);
            match asked.standing {
                Standing::WithController if is_rival => {
                    (asked.standing, asked.answer) = (Standing::Hidden, None);
                }
                Standing::WithPlayer if is_rival && new => asked.answer = None,
                _ => {}
            }
        }
        if Self::PLANS && (new || self.clock.lifecycle == Lifecycle::Planning) {
            self.for_living(|battle, at| {
                if battle.roster[at].side() != viewer {
                    battle.hide_plan(at, new);
                }
            });
        }
    }
}

/// Guessing.
impl<R: Rules> Battle<R> {
    /// Asks again the controllers whose plans are hidden.
    #[cold]
    pub(super) fn guess_plans(&mut self) {
        let everyone = 0..self.roster.len();
        if !everyone.clone().any(|at| self.entry(at).planned_by == Some(Planner::Hidden)) {
            return;
        }
        self.with_copy(|real, copy| {
            // Controllers plan between turns, and before any player.
            copy.battle.clock.turn = None;
            for at in
                everyone.clone().filter(|&at| real.entry(at).planned_by == Some(Planner::Player))
            {
                copy.battle.take_plan(at);
            }
            for at in everyone {
                if real.entry(at).planned_by == Some(Planner::Hidden) {
                    let planner = &copy.battle.roster[at];
                    let can_plan = planner.is_up() && planner.can_plan();
                    let plan = can_plan
                        .then(|| copy.hook(at, Occasion::Plain, OnPlan)?.action())
                        .flatten();
                    real.set_plan(at, Some(Planner::Controller), plan);
                    copy.battle.set_plan(at, Some(Planner::Controller), plan);
                }
            }
        });
    }

    /// Asks again the controllers whose answers are hidden.
    #[cold]
    pub(super) fn guess_answers(&mut self) {
        self.with_copy(|real, copy| {
            for asked in
                real.asked_mut().iter_mut().filter(|asked| asked.standing == Standing::Hidden)
            {
                let Asked { entity, question, .. } = *asked;
                let answer = copy.call_answer(entity, question).and_then(Choice::action);
                (asked.standing, asked.answer) = (Standing::WithController, answer);
            }
        });
    }

    /// Lends `guess` this battle, and a copy that draws on its dice. The hooks that made the hidden choices
    /// have already run once, so they run on the copy, and what else they change does not count twice.
    fn with_copy(&mut self, guess: impl FnOnce(&mut Self, &mut BattleMut<'_, R, ()>)) {
        let mut copy = self.copy();
        copy.dice = self.dice.clone();
        copy.change(&mut (), |copy| guess(self, copy));
        self.dice = copy.dice;
    }
}
