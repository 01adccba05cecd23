//! One side's view of a battle: hiding what it must not know, and guessing at that as the view is played.

use super::BattleEngine;
use crate::{
    battle::{
        change::{BattleMut, Call, Pending},
        hooks::{Choice, OnAnswer, OnPlan},
        order::{Booking, Due, Entry, Planner, When},
        referee::Referee,
        rules::Rules,
        state::{Action, Asked, Battle, Lifecycle, Maybe, Outcome, Resume, Side, Standing},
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
        // Keeps its rolls apart from those of a battle with the same seed.
        const APART: u64 = 0x7669_6577_5f5f_5f5f;
        let mut view = self.clone();
        view.battle.viewer = Some(side);
        view.battle.hide_choices(side, true);
        view.reseed(Luck::Seed(seed ^ APART));
        view
    }

    /// Makes another guess at the secrets, if this is a view.
    #[inline]
    pub(super) fn conceal_afresh(&mut self) {
        if let Some(viewer) = self.viewer {
            self.conceal(viewer);
        }
    }

    #[cold]
    fn conceal(&mut self, viewer: Side) {
        self.battle.hide_choices(viewer, false);
        let conceal = |view: &mut BattleMut<'_, R, ()>| {
            view.with_scene(Call::Plain, |scene| R::Referee::conceal(viewer, scene));
            view.pending.clear_reactions();
        };
        self.change_from_outside(&mut (), |view| {
            match view.battle.clock.lifecycle {
                Lifecycle::Over(Outcome::Panicked) => {}
                // A start hook may deal from a secret pile, so that is concealed first.
                Lifecycle::NotStarted => view.start_battle(conceal),
                Lifecycle::Over(outcome) => {
                    if let Some(agenda) = view.battle.agenda.get_mut() {
                        agenda.fit(&view.battle.roster);
                    }
                    conceal(view);
                    view.clear_departed();
                    view.battle.end(outcome);
                }
                Lifecycle::Running | Lifecycle::Prompt | Lifecycle::Planning => {
                    conceal(view);
                    _ = view.end_step_between_turns(0);
                }
            }
            view.carry_on();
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

    fn hide_plan(&mut self, at: usize, of_player: bool) {
        let has_acted = self.unbooked_actor() == Some(at) && self.resume() != Resume::BeforeAction;
        let Some(agenda) = self.agenda.get_mut() else { return };
        let planner = match agenda.entry(at).planned_by {
            Some(Planner::Player) if of_player => Planner::Player,
            Some(Planner::Controller) if has_acted => Planner::Controller,
            Some(Planner::Controller) => Planner::Hidden,
            _ => return,
        };
        agenda.set_plan(at, Some(planner), None);
        if Self::PLANS_ROUNDS && self.clock.lifecycle != Lifecycle::Planning {
            self.book_as_unplanned(at);
        }
    }

    /// Once a round is under way, a booking tells of the plan that it was made for. This puts in its place
    /// the booking that the round's start would give, less any roll.
    fn book_as_unplanned(&mut self, at: usize) {
        let due = self.ask_due(at, When::Round(self.round())).unwrap_or(Due::NEXT);
        let [start, end] = [1, 0].map(|back| Self::last_tick(self.round().saturating_sub(back)));
        let earliest =
            if self.resume() == Resume::AfterRound { end.saturating_add(1) } else { self.tick() };
        let Some(agenda) = self.agenda.get_mut() else { return };
        let entry = Entry { carry: 0, ..agenda.entry(at) };
        let booking = agenda.queue().booking(at).map(|old| {
            let tick = match entry.is_delayed {
                false => (start + u64::from(due.wait.ticks(0).0.max(1))).min(end),
                // Within a round of one tick, no plan can have changed the tick.
                true if end - start == 1 => old.tick(),
                true => end,
            };
            Booking::new(tick.max(earliest), due.priority, self.roster[at].spd())
        });
        agenda.reset(at, booking, entry);
    }
}

/// Guessing.
impl<R: Rules> Battle<R> {
    /// Asks again the controllers whose plans are hidden.
    #[cold]
    pub(super) fn guess_plans(&mut self) {
        let everyone = 0..self.roster.len();
        if !everyone.clone().any(|at| self.planned_by(at) == Some(Planner::Hidden)) {
            return;
        }
        self.imagine(|real, copy| {
            // Controllers plan between turns, and before any player.
            copy.battle.clock.turn = None;
            if let Some(agenda) = copy.battle.agenda.get_mut() {
                let players =
                    everyone.clone().filter(|&at| real.planned_by(at) == Some(Planner::Player));
                players.for_each(|at| _ = agenda.take_plan(at));
            }
            for at in everyone {
                if real.planned_by(at) == Some(Planner::Hidden) {
                    let planner = &copy.battle.roster[at];
                    let can_plan = planner.is_up() && planner.can_plan();
                    let plan =
                        taken(can_plan.then(|| copy.hook(at, Call::Plain, OnPlan)).flatten());
                    for agenda in
                        real.agenda.get_mut().into_iter().chain(copy.battle.agenda.get_mut())
                    {
                        agenda.set_plan(at, Some(Planner::Controller), plan);
                    }
                }
            }
        });
    }

    /// Asks again the controllers whose answers are hidden.
    #[cold]
    pub(super) fn guess_answers(&mut self) {
        self.imagine(|real, copy| {
            for asked in
                real.asked_mut().iter_mut().filter(|asked| asked.standing == Standing::Hidden)
            {
                let Asked { entity, question, .. } = *asked;
                let at = copy.battle.roster.find(entity);
                let choice =
                    at.and_then(|at| copy.hook(at, copy.battle.answering(at), OnAnswer(question)));
                (asked.standing, asked.answer) = (Standing::WithController, taken(choice));
            }
        });
    }

    /// Lends `guess` this battle, and a copy that draws on its dice. The hooks that made the hidden choices
    /// have already run once, so they run on the copy, and what else they change does not count twice.
    fn imagine(&mut self, guess: impl FnOnce(&mut Self, &mut BattleMut<'_, R, ()>)) {
        let mut copy = self.copy();
        copy.dice = self.dice.clone();
        guess(
            self,
            &mut BattleMut { battle: &mut copy, pending: &mut Pending::new(), sink: &mut () },
        );
        self.dice = copy.dice;
    }
}

fn taken<R: Rules>(choice: Option<Choice<R>>) -> Option<Action<R>> {
    if let Some(Choice::Take(action)) = choice { Some(action) } else { None }
}
