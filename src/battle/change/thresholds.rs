//! Firing thresholds, each once.

use core::mem;

use super::{BattleMut, Ctx, Occasion, Reaction};
use crate::{
    battle::{
        Sink,
        rules::{Controller, Rules},
        state::{Fired, Mechanic},
    },
    ratio::Ratio,
};

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    pub fn check_threshold(&mut self, at: usize) {
        if self.battle.roster[at].has_crossed() {
            self.pending.enqueue(at, || Reaction::Threshold);
        }
    }

    /// Whether the entity's HP is at or below a threshold that has yet to fire.
    pub fn is_threshold_due(&self, at: usize) -> bool {
        let (entity, fired) = (&self.battle.roster[at], &self.battle.roster.fired);
        entity.has_crossed()
            && entity.is_within(fired.armed(
                entity.id(),
                Mechanic::ROOT.member(0),
                entity.threshold(),
            ))
    }
}

/// For `crossed`. A *part* is a controller, a tuple's member or a phase. The engine numbers an entity's whole
/// controller as if it were member 0 of a tuple, so that one rule serves every part.
impl<R: Rules> Ctx<'_, R> {
    fn place_of(&self, index: u64) -> Mechanic {
        match self.occasion {
            Occasion::Crossed { part, .. } => part.member(index),
            _ => Mechanic::ROOT.member(index),
        }
    }

    /// The threshold at which the running part's member `index` is to fire, or 0% for none.
    pub(crate) fn armed(&self, index: u64, member: &impl Controller<R>) -> Ratio {
        let reported = member.threshold().unwrap_or(Ratio::ZERO);
        self.roster.fired.armed(self.id(), self.place_of(index), reported)
    }

    /// Whether a tuple or phases should fire at `armed`, the highest of its members' thresholds. If it reports
    /// that same threshold, HP is not checked again: a game's wrapper may call it by a rule of its own.
    pub(crate) fn is_due(&self, armed: Ratio, reported: Option<Ratio>) -> bool {
        armed != Ratio::ZERO && (reported == Some(armed) || self.me().is_within(armed))
    }

    /// Runs `crossed` on the running part's member `index`, and notes a threshold that it leaves as it is.
    pub(crate) fn cross<C: Controller<R>>(&mut self, index: u64, member: &mut C) {
        let (part, before) = (self.place_of(index), member.threshold());
        let outer = mem::replace(&mut self.occasion, Occasion::Crossed { part, next: None });
        member.crossed(self);
        let next = if let Occasion::Crossed { next, .. } = self.occasion { next } else { None };
        self.occasion = outer;
        self.note_crossed(part, before.filter(|_| member.threshold() == before), next);
    }

    #[inline(never)]
    fn note_crossed(&mut self, part: Mechanic, unchanged: Option<Ratio>, next: Option<Ratio>) {
        let entity = self.id();
        match unchanged.filter(|&threshold| self.me().is_within(threshold) && next != unchanged) {
            Some(threshold) => {
                self.inner.battle.roster.fired.note(Fired { entity, part, threshold, next })
            }
            None => self.inner.battle.roster.fired.forget(entity, part),
        }
    }

    /// The running tuple or phases is next to be called at this threshold.
    pub(crate) fn call_again_at(&mut self, armed: Ratio) {
        if let Occasion::Crossed { next, .. } = &mut self.occasion {
            *next = Some(armed);
        }
    }

    /// The running mechanic has another threshold from here on.
    pub(crate) fn change_threshold(&mut self, threshold: Option<Ratio>) {
        let entity = self.id();
        self.inner.battle.roster.fired.uncover(entity, threshold.unwrap_or(Ratio::ZERO));
    }
}
