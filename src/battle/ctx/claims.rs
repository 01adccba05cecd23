//! Telegraphing, and asking for the entity's action.

use super::Ctx;
use crate::{
    battle::{
        entity::Entity,
        event::{Event, Limit},
        id::EntityId,
        intent::{Intent, Mechanic},
        rules::Rules,
    },
    limits::MAX_BLOWS,
};

/// # Telegraphs and claims
impl<R: Rules> Ctx<'_, R> {
    /// Telegraphs something that happens at once. For a next action, use
    /// [`announce`](Self::announce).
    #[inline]
    pub fn telegraph(&mut self, telegraph: impl Into<R::Telegraph>) {
        self.scene.record(Event::Telegraphed { entity: self.id(), telegraph: telegraph.into() });
    }

    /// Asks for this entity's action, in which [`perform`](crate::Controller::perform) will run.
    ///
    /// An announced action goes first, then the oldest claim, and the others keep theirs. A
    /// mechanic has one claim: this one replaces an announced move of its own.
    ///
    /// In a skill it makes the user's next action a rest, with no prompt and no hook.
    #[inline]
    pub fn claim(&mut self) {
        self.scene.claim(self.me, self.mechanic, None);
    }

    /// Telegraphs this entity's next action, and claims it. A different move that this mechanic
    /// had announced is cancelled.
    ///
    /// The next action may be in this turn. To give a turn's warning, announce in `turn_end`.
    /// If another mechanic has announced the next action, this telegraph waits until that is done.
    ///
    /// A skill can announce too, as a charged attack does. The next action then deals the intent's
    /// strikes, with no prompt and no hook.
    #[inline]
    pub fn announce(&mut self, mut intent: Intent<R>) {
        if intent.times > MAX_BLOWS {
            intent.times = MAX_BLOWS;
            self.scene.record(Event::LimitReached { limit: Limit::Blows });
        }
        self.scene.claim(self.me, self.mechanic, Some(intent));
    }

    /// Drops this mechanic's claim. If it was announced, an event says so.
    pub fn cancel_claim(&mut self) {
        self.scene.cancel_claims(self.me, self.mechanic);
    }

    /// Cancels another entity's announced action, or this one's, and returns whether there was one.
    pub fn interrupt(&mut self, entity: EntityId) -> bool {
        let Some(at) = self.roster.find_up(entity) else { return false };
        let told = self.roster[at].claims.told().map(|claim| claim.mechanic);
        told.map(|mechanic| self.scene.cancel_claims(at, mechanic)).is_some()
    }

    /// Turns an entity's announced action on another of its opponents, as a taunt does. Returns
    /// whether it moved: the action must be aimed at an opponent, and `target` be targetable.
    pub fn retarget(&mut self, entity: EntityId, target: EntityId) -> bool {
        let at = self
            .roster
            .find_up(entity)
            .filter(|&at| self.opponent(&self.roster[at], target).is_ok());
        at.is_some_and(|at| self.scene.move_intent(at, target))
    }

    /// Whether this mechanic is waiting for an action. A fall drops every claim.
    #[inline]
    pub fn has_claim(&self) -> bool {
        self.me().claims.all().iter().any(|claim| claim.mechanic == self.mechanic)
    }

    /// In [`perform`](crate::Controller::perform), the action that was announced, with its target
    /// as it now stands.
    #[inline]
    pub fn performing(&self) -> Option<Intent<R>> {
        self.call.claim?.intent
    }

    /// In [`perform`](crate::Controller::perform), deals the strikes that were announced, and
    /// returns the HP that they took. A second call deals nothing.
    pub fn deliver(&mut self) -> u32 {
        let first = !core::mem::replace(&mut self.delivered, true);
        match self.performing().filter(|_| first) {
            Some(Intent { target: Some(target), strike, times, .. }) => {
                self.strike_times(target, strike, times)
            }
            Some(Intent { strike, times, .. }) => {
                let mut lost = 0u32;
                for _ in 0..times {
                    if !self.goes_on() || self.roster.up(self.me().side.opposite()) == 0 {
                        break;
                    }
                    lost = lost.saturating_add(self.strike_all(strike, Entity::opposes));
                }
                lost
            }
            None => 0,
        }
    }

    /// Runs `hook` as the member `index` of a tuple of mechanics.
    #[inline]
    pub(crate) fn as_member<T>(&mut self, index: u64, hook: impl FnOnce(&mut Self) -> T) -> T {
        self.as_mechanic(self.mechanic.member(index), hook)
    }

    #[inline]
    pub(crate) fn as_mechanic<T>(
        &mut self,
        mechanic: Mechanic,
        hook: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = core::mem::replace(&mut self.mechanic, mechanic);
        let result = hook(self);
        self.mechanic = outer;
        result
    }

    /// Whether the claim being performed is this mechanic's, or that of one inside it.
    #[inline]
    pub(crate) fn owns_action(&self) -> bool {
        self.call.claim.is_some_and(|claim| self.mechanic.includes(claim.mechanic))
    }

    pub(crate) fn enter_phase(&mut self) {
        self.cancel_claim();
        let me = &mut self.scene.battle.roster[self.me];
        me.phase = me.phase.saturating_add(1);
        let event = Event::PhaseEntered { entity: me.id, phase: me.phase };
        self.scene.emit(self.me, || event);
    }
}
