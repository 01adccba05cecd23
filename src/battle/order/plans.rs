//! Who may plan, and what a plan comes to.

use super::{Planner, Schedule};
use crate::battle::{
    referee::Legal,
    rules::Rules,
    state::{Action, Battle, EntityId, Group, Lifecycle, Maybe, Side, Wants},
};

impl<R: Rules> Battle<R> {
    /// What an entity has [planned](crate::Controller::plan), and has yet to do.
    ///
    /// The checks of a player's command see neither the plan that it would replace nor a rival
    /// player's, so a refusal gives no plan away. They see all plans when they run again in the
    /// entity's turn.
    #[inline]
    pub fn plan(&self, entity: EntityId) -> Option<Action<R>> {
        let at = self.roster.find(entity)?;
        let entry = self.agenda.get()?.entry(at);
        let is_hidden =
            self.rulings.commanded().and_then(|id| self.entity(id)).is_some_and(|user| {
                let is_replaced = user.id() == entity
                    && self.clock.lifecycle == Lifecycle::Planning
                    && !self.is_asking();
                is_replaced
                    || (entry.planned_by == Some(Planner::Player) && user.opposes(&self.roster[at]))
            });
        entry.plan.filter(|_| !is_hidden)
    }

    /// Runs the game's checks of a command for `entity`, from which [`plan`](Self::plan) keeps some plans.
    #[inline(always)]
    pub(crate) fn checking_for<T>(&self, entity: EntityId, checks: impl FnOnce() -> T) -> T {
        if Self::PLANS_ROUNDS { self.rulings.checking_for(entity, checks) } else { checks() }
    }

    /// Whom the first planning prompt is for.
    #[inline]
    pub(crate) fn planner(&self) -> Option<usize> {
        let id = self.agenda.get()?.planner.filter(|_| self.clock.lifecycle == Lifecycle::Planning);
        self.roster.find(id?)
    }

    #[inline]
    pub(crate) fn planned_by(&self, at: usize) -> Option<Planner> {
        self.agenda.get()?.entry(at).planned_by
    }

    /// Whether a player is to plan for the entity `at`, or has.
    pub(crate) fn is_planned_by_player(&self, at: usize) -> bool {
        self.planned_by(at) == Some(Planner::Player) && self.roster[at].can_plan()
    }

    /// For each side, whether anyone who is up has [`Player`](crate::Player), or has prompted for a plan.
    #[cold]
    pub(crate) fn sides_with_players(&self) -> [bool; 2] {
        let has_prompted = |at| self.planned_by(at) == Some(Planner::Player);
        let is_player = |at: usize| self.roster[at].wants(Wants::PLAYER) || has_prompted(at);
        [Side::Party, Side::Enemies].map(|side| self.roster.members(Group::Up(side)).any(is_player))
    }

    /// Where `id` is, if it may give a plan now.
    pub(crate) fn find_planner(&self, id: EntityId) -> Option<usize> {
        let (planner, at) = (self.planner()?, self.roster.find(id)?);
        let queue = self.agenda.get()?.queue();
        let last = if Self::PLANS_ROUNDS {
            self.end_of_round()?
        } else if self.roster[at].opposes(&self.roster[planner]) {
            return None;
        } else {
            queue.booking(queue.first(self.tick())?)?.end_of_ties()
        };
        (queue.booking(at)? <= last && self.is_planned_by_player(at)).then_some(at)
    }

    /// What the entity `at` does for `plan`, now that its turn has come. `None` if it must pass.
    pub(crate) fn carry_out(&self, at: usize, plan: Action<R>) -> Option<Legal<R>> {
        let user = &self.roster[at];
        let legal = |action| self.allow(at, user.side(), action).ok();
        let default_attack = || match (plan, self.default_action(at, user.side())) {
            (Action::Attack(_), attack @ Legal::Attack { .. }) => Some(attack),
            _ => None,
        };
        legal(plan).or_else(|| legal(R::Schedule::mend(user, plan, self)?)).or_else(default_attack)
    }
}
