//! Planning: asking controllers, and then prompting players.

use core::ops::ControlFlow::{Break, Continue};

use super::step::{Flow, TurnEnd};
use crate::battle::{
    Sink,
    change::{BattleMut, Occasion},
    hooks::{Choice, OnPlan},
    order::{PlanSearch, Planner},
    rules::Rules,
    state::{Action, Battle, EntityId, Lifecycle},
};

/// Controllers.
impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// Plans the round that has just begun.
    #[inline(never)]
    pub(super) fn plan_round(&mut self) -> Flow {
        self.ask_for_round()?;
        self.battle.prompt_next_planner(0)
    }

    /// Asks those who have a turn in the round, and have yet to be asked.
    pub(super) fn ask_for_round(&mut self) -> Flow {
        if let Some(search) = self.battle.search_round() {
            self.ask_all(search)?;
        }
        Continue(())
    }

    /// Plans the turn of the entity `at`, which is first in the queue. Returns whether it can begin.
    /// If not, hooks have run, and another may be first now.
    #[inline(never)]
    pub(super) fn plan_turn(&mut self, at: usize) -> Flow<bool> {
        self.battle.advance_to_turn_of(at);
        let (entry, entity) = (self.battle.entry(at), &self.battle.roster[at]);
        if !entity.can_plan() || entry.plan.is_some() {
            return Continue(true);
        }
        match entry.planned_by {
            None => self.ask(at)?,
            Some(Planner::Controller | Planner::Hidden) => return Continue(true),
            Some(Planner::Player) => {
                // The player may pick any of its ties, so those are asked first.
                let search = self.battle.search_ties(at);
                if !search.map_or(Continue(false), |search| self.ask_all(search))? {
                    return Break(self.battle.prompt_planner(at));
                }
            }
        }
        Continue(false)
    }

    /// Asks all whom the search finds, and returns whether there were any.
    fn ask_all(&mut self, mut search: PlanSearch) -> Flow<bool> {
        let mut asked = false;
        while let Some(at) = self.battle.next_to_ask(&search) {
            let id = self.battle.roster[at].id();
            self.ask(at)?;
            (asked, search.from) = (true, self.battle.roster.index_after(id));
        }
        Continue(asked)
    }

    /// One controller's `plan`, as a step.
    fn ask(&mut self, at: usize) -> Flow {
        let (by, plan) = match self.hook(at, Occasion::Plain, OnPlan) {
            Some(Choice::Take(action)) => (Planner::Controller, Some(action)),
            Some(Choice::Prompt) => (Planner::Player, None),
            Some(Choice::Defer | Choice::Done) | None => (Planner::Controller, None),
        };
        // One that fell or left in the hook has lost its booking, even if it is back.
        if self.battle.booking(at).is_some() {
            self.battle.set_plan(at, Some(by), plan);
        }
        self.end_step_between_turns(at)
    }
}

/// Players. Their plans call no hook and report nothing, so their order leaves no trace.
impl<R: Rules> Battle<R> {
    /// Takes a legal plan from an entity that is prompted for one.
    pub(super) fn answer_planning(&mut self, id: EntityId, action: Action<R>) {
        let Some(at) = self.roster.find(id) else { return };
        self.set_plan(at, Some(Planner::Player), Some(action));
        if Self::PLANS_TURNS {
            self.set_planner(Some(at), Lifecycle::Running);
        } else if self.planner() == Some(at) {
            // The first prompt stays the first until it is answered.
            self.set_planner(None, Lifecycle::Running);
            _ = self.prompt_next_planner(at);
        }
    }

    /// Makes `id`'s the first prompt, and takes its plan back, for a replay of 0.1 that holds a `Pick`.
    /// Returns whether it could.
    #[cfg(feature = "serde")]
    pub(crate) fn pick(&mut self, id: EntityId) -> bool {
        let Some(at) = self.find_planner(id) else { return false };
        self.take_plan(at);
        self.prompt_planner(at);
        true
    }

    /// Finds who is still to plan, after a step that came while players planned.
    pub(super) fn refresh_planning(&mut self) {
        if !Self::PLANS || self.clock.lifecycle != Lifecycle::Planning {
            return;
        }
        if Self::PLANS_ROUNDS {
            self.set_planner(None, Lifecycle::Running);
            _ = self.prompt_next_planner(0);
        } else if self.planner().and_then(|at| self.find_planner(self.roster[at].id())).is_none() {
            self.set_planner(None, Lifecycle::Running);
        }
    }

    fn prompt_planner(&mut self, at: usize) -> TurnEnd {
        self.set_planner(Some(at), Lifecycle::Planning);
        TurnEnd::Prompt
    }

    /// Prompts for the round's next plan, from the index `from` and then from the start. With none
    /// left, it lets the schedule order the round by its plans.
    fn prompt_next_planner(&mut self, from: usize) -> Flow {
        if let Some(at) = self.next_without_plan(from) {
            return Break(self.prompt_planner(at));
        }
        if self.viewer.is_some() {
            self.guess_plans();
        }
        self.book_plans();
        Continue(())
    }
}
