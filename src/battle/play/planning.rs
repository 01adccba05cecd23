//! Planning: asking controllers, and then prompting players.

use core::{
    mem,
    ops::ControlFlow::{Break, Continue},
};

use super::step::{Flow, TurnEnd};
use crate::battle::{
    Sink,
    change::{BattleMut, Call},
    hooks::{Choice, OnPlan},
    order::{Booking, Planner, Unasked},
    rules::Rules,
    state::{Action, Battle, EntityId, Lifecycle, Maybe, Side},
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
        if let Some(last) = self.battle.end_of_round() {
            self.ask_all(last, None, Unasked::ANYONE)?;
        }
        Continue(())
    }

    /// Plans the turn of the entity `at`, which is first in the queue. Returns whether it can begin.
    /// If not, hooks have run, and another may be first now.
    #[inline(never)]
    pub(super) fn plan_turn(&mut self, at: usize) -> Flow<bool> {
        let Some(agenda) = self.battle.agenda.get_mut() else { return Continue(true) };
        // Nothing can be booked on the present tick, so the asking comes to an end.
        agenda.now = agenda.queue().booking(at).map_or(agenda.now, Booking::tick);
        let (entry, entity) = (agenda.entry(at), &self.battle.roster[at]);
        if !entity.can_plan() || entry.plan.is_some() {
            return Continue(true);
        }
        match entry.planned_by {
            None => self.ask(at)?,
            Some(Planner::Controller | Planner::Hidden) => return Continue(true),
            Some(Planner::Player) => {
                if !self.ask_ties(at)? {
                    return Break(self.battle.prompt_planner(at));
                }
            }
        }
        Continue(false)
    }

    /// Asks those whom a player might pick in place of the entity `at`. Returns whether any were new.
    fn ask_ties(&mut self, at: usize) -> Flow<bool> {
        let side = self.battle.roster[at].side();
        let Some(agenda) = self.battle.agenda.get_mut() else { return Continue(false) };
        let Some(ties) = agenda.queue().booking(at).map(Booking::end_of_ties) else {
            return Continue(false);
        };
        let known = mem::replace(&mut agenda.unasked[side as usize], Unasked::NO_ONE);
        let asked = self.ask_all(
            ties,
            Some(side),
            if known.ties == ties { known } else { Unasked::ANYONE },
        )?;
        if let Some(agenda) = self.battle.agenda.get_mut() {
            agenda.unasked[side as usize].ties = ties;
        }
        Continue(asked)
    }

    /// Asks, in joining order, those of a side or of both who are due by `last` and can plan, and returns
    /// whether there were any. Adds that join meanwhile are not asked, or they could summon one another
    /// without end.
    fn ask_all(&mut self, last: Booking, side: Option<Side>, among: Unasked) -> Flow<bool> {
        let (mut asked, mut from, joined) = (false, among.start, self.battle.roster.next_id());
        while let Some(agenda) = self.battle.agenda.get()
// A plan's hook may have freed someone further on.
&& let end = among.end.max(side.map_or(0, |side| agenda.unasked[side as usize].end))
&& from < end
&& let Some(at) = agenda.queue().next(from, last)
        {
            let entity = &self.battle.roster[at];
            let id = entity.id();
            from = at + 1;
            if agenda.entry(at).planned_by.is_none()
                && side != Some(entity.side().opposite())
                && id < joined
                && entity.can_plan()
            {
                asked = true;
                self.ask(at)?;
                from = self.battle.roster.index_after(id);
            }
        }
        Continue(asked)
    }

    /// One controller's `plan`, as a step.
    fn ask(&mut self, at: usize) -> Flow {
        let (by, plan) = match self.hook(at, Call::Plain, OnPlan) {
            Some(Choice::Take(action)) => (Planner::Controller, Some(action)),
            Some(Choice::Prompt) => (Planner::Player, None),
            Some(Choice::Defer | Choice::Done) | None => (Planner::Controller, None),
        };
        // One that went in the hook has lost its booking, even if it is back.
        if let Some(agenda) = self.battle.agenda.get_mut()
            && agenda.queue().booking(at).is_some()
        {
            agenda.set_plan(at, Some(by), plan);
        }
        self.end_step_between_turns(at)
    }
}

/// Players. Their plans call no hook and report nothing, so their order leaves no trace.
impl<R: Rules> Battle<R> {
    /// Takes a legal plan from an entity that is prompted for one.
    pub(super) fn answer_planning(&mut self, id: EntityId, action: Action<R>) {
        let (Some(at), Some(agenda)) = (self.roster.find(id), self.agenda.get_mut()) else {
            return;
        };
        agenda.set_plan(at, Some(Planner::Player), Some(action));
        if Self::PLANS_TURNS {
            (agenda.planner, self.clock.lifecycle) = (Some(id), Lifecycle::Running);
        } else if agenda.planner == Some(id) {
            // The first prompt stays the first until it is answered.
            self.close_planning_prompts();
            _ = self.prompt_next_planner(at);
        }
    }

    /// Makes `id`'s the first prompt, and takes its plan back, for a replay of 0.1 that holds a `Pick`.
    /// Returns whether it could.
    #[cfg(feature = "serde")]
    pub(crate) fn pick(&mut self, id: EntityId) -> bool {
        let (Some(at), Some(agenda)) = (self.find_planner(id), self.agenda.get_mut()) else {
            return false;
        };
        agenda.take_plan(at);
        self.prompt_planner(at);
        true
    }

    /// Finds who is still to plan, after a step that came while players planned.
    pub(super) fn mend_planning(&mut self) {
        if !Self::PLANS || self.clock.lifecycle != Lifecycle::Planning {
            return;
        }
        if Self::PLANS_ROUNDS {
            self.close_planning_prompts();
            _ = self.prompt_next_planner(0);
        } else if self.planner().and_then(|at| self.find_planner(self.roster[at].id())).is_none() {
            self.close_planning_prompts();
        }
    }

    fn close_planning_prompts(&mut self) {
        if let Some(agenda) = self.agenda.get_mut() {
            agenda.planner = None;
        }
        self.clock.lifecycle = Lifecycle::Running;
    }

    fn prompt_planner(&mut self, at: usize) -> TurnEnd {
        if let Some(agenda) = self.agenda.get_mut() {
            agenda.planner = Some(self.roster[at].id());
        }
        self.clock.lifecycle = Lifecycle::Planning;
        TurnEnd::Prompt
    }

    /// Prompts for the round's next plan, from the index `from` and then from the start. With none
    /// left, it lets the schedule order the round by its plans.
    fn prompt_next_planner(&mut self, from: usize) -> Flow {
        let (Some(agenda), Some(last)) = (self.agenda.get(), self.end_of_round()) else {
            return Continue(());
        };
        let is_wanted =
            |&at: &usize| self.is_planned_by_player(at) && agenda.entry(at).plan.is_none();
        let next = agenda.due_by(from, last).chain(agenda.due_by(0, last)).find(is_wanted);
        if let Some(at) = next {
            return Break(self.prompt_planner(at));
        }
        if self.viewer.is_some() {
            self.guess_plans();
        }
        self.book_plans(last);
        Continue(())
    }
}
