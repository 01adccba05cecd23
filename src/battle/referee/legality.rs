//! What an entity may do, and to whom.
//!
//! The checks are forced inline: a caller usually knows the kind of action, and all but that one's
//! check fold away.

use core::convert::Infallible;

use super::Referee;
use crate::{
    battle::{
        order::Schedule,
        rules::{Rules, Skill},
        state::{Action, Battle, Claim, Entity, EntityId, Group, Ruling, Side},
    },
    effects::Layout,
};

/// An action that has passed its check. An attack's target has been found, too.
pub(crate) enum Legal<R: Rules> {
    Attack { target: usize },
    Other(Action<R>),
}

impl<R: Rules> Battle<R> {
    /// Whether `user` could take `action`: as the answer to its open [question](Self::question), or
    /// else if it were its turn.
    ///
    /// # Errors
    ///
    /// The cause that a command would be refused with.
    #[inline(always)]
    pub fn check(&self, user: &Entity<R>, action: Action<R>) -> Result<(), RefusalOf<R>> {
        if self.is_inside_allows_ruling() {
            self.check_by::<()>(user, action)
        } else {
            self.check_by::<R::Referee>(user, action)
        }
    }

    #[inline]
    fn is_inside_allows_ruling(&self) -> bool {
        !R::Referee::__IS_STOCK && self.rulings.is_in(Ruling::Allows)
    }

    /// `check` under the referee `J`. Only a game's code can call `check` from inside a ruling,
    /// so the library calls this directly and skips that test.
    #[inline(always)]
    pub(crate) fn check_by<J: Referee<R>>(
        &self,
        user: &Entity<R>,
        action: Action<R>,
    ) -> Result<(), RefusalOf<R>> {
        match action {
            Action::Pass => self.may_pass(user).then_some(()).ok_or(Refusal::CannotPass),
            Action::Skill(skill) => self.check_skill(user, skill),
            _ if self.question(user.id()).is_some() => Err(Refusal::NotAnAnswer),
            Action::Attack(target) => self.check_attack::<J>(user, user.side(), target).map(drop),
            Action::Defend if const { R::Effects::TABLE.defends == 0 } => {
                Err(Refusal::CannotDefend)
            }
            Action::Flee if !self.settings.fleeing => Err(Refusal::CannotFlee),
            Action::Defend | Action::Flee if !self.allows::<J>(user, action, true) => {
                Err(Refusal::Forbidden)
            }
            Action::Defend | Action::Flee => Ok(()),
        }
    }

    #[inline]
    fn check_skill(&self, user: &Entity<R>, skill: R::Skill) -> Result<(), RefusalOf<R>> {
        match self.question(user.id()) {
            question if skill.answers(question) => skill.check(user, self),
            Some(_) => Err(Refusal::NotAnAnswer),
            None => Err(Refusal::NotAnAction),
        }
    }

    /// Whether the referee lets `user` pass, or it has nothing else.
    #[inline]
    fn may_pass(&self, user: &Entity<R>) -> bool {
        let usual = self.question(user.id()).is_none();
        let ruling = || {
            R::Referee::may_pass(user, self, usual) || self.first_legal_except_pass(user).is_none()
        };
        (usual && R::Referee::__IS_STOCK)
            || self.rulings.ask(Ruling::MayPass, ruling).unwrap_or(usual)
    }

    /// The first that is legal of the attacks, the skills, Defend and Flee.
    #[inline(never)]
    pub(crate) fn first_legal_except_pass(&self, user: &Entity<R>) -> Option<Action<R>> {
        let attack =
            self.next_attackable(user, None).map(|at| Action::Attack(self.roster[at].id()));
        let skills = R::Skill::candidates(user, self).map(Action::Skill);
        let mut all = attack.into_iter().chain(skills).chain([Action::Defend, Action::Flee]);
        all.find(|&action| self.check_by::<R::Referee>(user, action).is_ok())
    }

    #[inline]
    fn allows<J: Referee<R>>(&self, user: &Entity<R>, action: Action<R>, usual: bool) -> bool {
        if J::__IS_STOCK {
            usual
        } else {
            self.rulings.during(Ruling::Allows, || J::allows(user, action, self, usual))
        }
    }

    /// `check`, for the entity `at` on `side`, which is about to act. Only a prompt can refuse a pass.
    #[inline(always)]
    pub(crate) fn check_action(
        &self,
        at: usize,
        side: Side,
        action: Action<R>,
    ) -> Result<Legal<R>, RefusalOf<R>> {
        if let Action::Attack(id) = action {
            let target = if R::Referee::__IS_STOCK {
                self.find_opponent(side, id)?
            } else {
                self.check_attack::<R::Referee>(&self.roster[at], side, id)?
            };
            return Ok(Legal::Attack { target });
        }
        if let Action::Skill(skill) = action {
            return self.check_skill(&self.roster[at], skill).map(|()| Legal::Other(action));
        }
        if !matches!(action, Action::Pass) {
            self.check_by::<R::Referee>(&self.roster[at], action)?;
        }
        Ok(Legal::Other(action))
    }

    /// Finds the target of an attack by `user`, who is on `side`.
    #[inline(always)]
    fn check_attack<J: Referee<R>>(
        &self,
        user: &Entity<R>,
        side: Side,
        id: EntityId,
    ) -> Result<usize, RefusalOf<R>> {
        let allows = |usual| self.allows::<J>(user, Action::Attack(id), usual);
        match self.find_opponent(side, id) {
            Ok(at) if allows(true) => Ok(at),
            Ok(_) => Err(Refusal::Forbidden),
            Err(wrong @ TargetError::WrongSide(_)) => {
                let ally = self.find_opponent(side.opposite(), id).ok();
                Ok(ally.filter(|_| allows(false)).ok_or(wrong)?)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// The first attack that the entity `at` on `side` is allowed. With none, the turn passes.
    #[inline]
    pub(crate) fn default_action(&self, at: usize, side: Side) -> Legal<R> {
        let target = if R::Referee::__IS_STOCK {
            self.first_opponent(side)
        } else {
            self.next_attackable(&self.roster[at], None)
        };
        target.map_or(Legal::Other(Action::Pass), |target| Legal::Attack { target })
    }

    /// What the entity `at` does for `plan`, now that its turn has come. `None` if it must pass.
    pub(crate) fn legal_plan(&self, at: usize, plan: Action<R>) -> Option<Legal<R>> {
        let user = &self.roster[at];
        let legal = |action| self.check_action(at, user.side(), action).ok();
        let default_attack = || match (plan, self.default_action(at, user.side())) {
            (Action::Attack(_), attack @ Legal::Attack { .. }) => Some(attack),
            _ => None,
        };
        legal(plan).or_else(|| legal(R::Schedule::mend(user, plan, self)?)).or_else(default_attack)
    }

    /// The targetable opponent of `side` that joined first, whatever the referee allows.
    fn first_opponent(&self, side: Side) -> Option<usize> {
        self.roster.first(Group::Targetable(side.opposite()))
    }

    /// The first whom `user` may attack, or the next `after` one: opponents, then allies, each in
    /// joining order, and then itself.
    #[inline(always)]
    pub(crate) fn next_attackable(&self, user: &Entity<R>, after: Option<usize>) -> Option<usize> {
        let is_user = |at: usize| self.roster[at].id() == user.id();
        let allows = |at: usize, usual| {
            self.allows::<R::Referee>(user, Action::Attack(self.roster[at].id()), usual)
        };
        let targetable = |side, from| self.roster.members_from(Group::Targetable(side), from);
        let mut from = after.map_or(0, |at| at + 1);
        if after.is_none_or(|at| self.roster[at].opposes(user)) {
            let opponent = targetable(user.side().opposite(), from).find(|&at| allows(at, true));
            if opponent.is_some() || R::Referee::__IS_STOCK {
                return opponent;
            }
            from = 0;
        } else if after.is_some_and(is_user) {
            return None;
        }
        let ally = targetable(user.side(), from).find(|&at| !is_user(at) && allows(at, false));
        let itself = || self.find_opponent(user.side().opposite(), user.id()).ok();
        ally.or_else(|| itself().filter(|&at| allows(at, false)))
    }

    /// Whom `attacker`'s default action hits: the targetable opponent that joined first. Under a
    /// referee it is the first of the attacks that it [allows](Referee::allows), in the order of
    /// [`Prompt::targets`](crate::Prompt::targets).
    pub fn default_target(&self, attacker: &Entity<R>) -> Option<&Entity<R>> {
        let target = if self.is_inside_allows_ruling() {
            self.first_opponent(attacker.side())
        } else {
            self.next_attackable(attacker, None)
        };
        target.map(|at| &self.roster[at])
    }

    /// Whether `attacker` may Attack `target` in a turn: it is targetable, and the referee
    /// [allows](Referee::allows) it. Unlike [`check`](Self::check), it does not mind an open question.
    pub fn may_attack(&self, attacker: &Entity<R>, target: &Entity<R>) -> bool {
        let (attack, usual) = (Action::Attack(target.id()), attacker.opposes(target));
        target.is_targetable()
            && if self.is_inside_allows_ruling() {
                usual
            } else {
                self.allows::<R::Referee>(attacker, attack, usual)
            }
    }

    /// Checks a target for a hostile skill of `user`. It goes by side, whatever the referee allows.
    ///
    /// # Errors
    ///
    /// Unless it is a targetable opponent.
    #[inline(always)]
    pub fn opponent(&self, user: &Entity<R>, target: EntityId) -> Result<&Entity<R>, TargetError> {
        self.find_targetable(user.side().opposite(), target).map(|(_, opponent)| opponent)
    }

    /// Checks a target for help from `user`, who is its own ally.
    ///
    /// # Errors
    ///
    /// Unless it is up and on the same side.
    #[inline(always)]
    pub fn ally(&self, user: &Entity<R>, target: EntityId) -> Result<&Entity<R>, TargetError> {
        self.find_on(user.side(), target).map(|(_, ally)| ally)
    }

    /// Where the target of a claim from `side` is, if it can still be picked.
    #[inline]
    pub(crate) fn find_aim(&self, side: Side, claim: &Claim<R>) -> Option<usize> {
        let target = claim.intent?.target?;
        if claim.friendly {
            self.find_on(side, target).ok().map(|(at, _)| at)
        } else {
            self.find_opponent(side, target).ok()
        }
    }

    #[inline(always)]
    pub(crate) fn find_opponent(&self, side: Side, id: EntityId) -> Result<usize, TargetError> {
        self.find_targetable(side.opposite(), id).map(|(at, _)| at)
    }

    #[inline]
    fn find_targetable(
        &self,
        side: Side,
        id: EntityId,
    ) -> Result<(usize, &Entity<R>), TargetError> {
        let (at, target) = self.find_on(side, id)?;
        if target.targetable() { Ok((at, target)) } else { Err(TargetError::Untargetable(id)) }
    }

    #[inline(always)]
    fn find_on(&self, side: Side, id: EntityId) -> Result<(usize, &Entity<R>), TargetError> {
        match self.roster.locate(id).filter(|(_, entity)| entity.is_up()) {
            Some((at, entity)) if entity.side() == side => Ok((at, entity)),
            Some(_) => Err(TargetError::WrongSide(id)),
            None if id < self.roster.next_id() => Err(TargetError::NotUp(id)),
            None => Err(TargetError::Unknown(id)),
        }
    }
}

pub(crate) type RefusalOf<R> = Refusal<<<R as Rules>::Skill as Skill<R>>::Error>;

/// Why an action was refused. `E` is the game's [`Skill::Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal<E = Infallible> {
    /// The battle is not waiting for a command.
    #[error("the battle is not waiting for a command")]
    NoPrompt,
    /// The target will not do.
    #[error(transparent)]
    Target(#[from] TargetError),
    /// No status of the stack [defends](crate::Status::DEFENDS).
    #[error("these rules have no status to defend with, such as `Guard`")]
    CannotDefend,
    /// The setup forbids fleeing.
    #[error("there is no fleeing from this battle")]
    CannotFlee,
    /// The game's skill refused.
    #[error(transparent)]
    Skill(E),
    /// The referee does not [allow](Referee::allows) it.
    #[error("that action is not allowed now")]
    Forbidden,
    /// The battle is waiting for a command, but not from this entity.
    #[error("{0} is not being asked for a command")]
    NotAsked(EntityId),
    /// The command was [meant for](crate::BattleEngine::check_serial) another of this entity's prompts.
    #[error("that command is stale: it was for another prompt of {0}")]
    Stale(EntityId),
    /// The referee or a question [forbids](Referee::may_pass) it, and something else is legal.
    #[error("passing is not allowed now")]
    CannotPass,
    /// A question is open, and this is no skill that [answers](Skill::answers) it.
    #[error("that is not an answer to the question")]
    NotAnAnswer,
    /// No question is open, and the skill is not one for a turn.
    #[error("that skill cannot be used as an action in a turn")]
    NotAnAction,
    /// The host cannot [change](crate::BattleEngine::intervene) a battle that has ended.
    #[error("the battle is over")]
    Over,
    /// The game's code has [panicked](crate::Outcome::Panicked).
    #[error("the game's code panicked in an earlier step, so the battle cannot go on")]
    Panicked,
}

/// Why an entity cannot be an action's target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// No entity has had this id.
    #[error("there is no {0}")]
    Unknown(EntityId),
    /// It has fallen, has left or is in reserve.
    #[error("{0} has fallen, has left or is in reserve")]
    NotUp(EntityId),
    /// It is on the wrong side for this action.
    #[error("{0} is on the wrong side for that")]
    WrongSide(EntityId),
    /// It cannot be targeted for now.
    #[error("{0} cannot be targeted")]
    Untargetable(EntityId),
}
