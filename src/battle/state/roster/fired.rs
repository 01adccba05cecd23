//! Thresholds that have fired and were left unchanged, so that each fires once.
//!
//! A tuple reports only its highest threshold, so one that has fired would hide the rest. It is
//! therefore noted too, with the next of its members' that is still armed.

use core::ops::Range;

use smallvec::SmallVec;

use crate::{
    battle::state::{EntityId, Mechanic},
    ratio::Ratio,
};

/// A part of an entity's controller that goes on reporting a threshold which has fired.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Fired {
    pub entity: EntityId,
    /// Numbered as a claim's mechanic is, but with a digit for each phase too.
    pub part: Mechanic,
    pub threshold: Ratio,
    /// For a tuple or phases, the threshold to call it at instead. 0% is never crossed.
    pub next: Option<Ratio>,
}

/// Sorted by entity and part. A boss in a tuple fits without allocating, and more room would make
/// every battle slower to set up.
#[derive(Debug, Default)]
pub(crate) struct FiredThresholds(SmallVec<[Fired; 2]>);

impl FiredThresholds {
    #[cfg(feature = "serde")]
    #[inline]
    pub fn all(&self) -> &[Fired] {
        &self.0
    }

    fn find(&self, entity: EntityId, part: Mechanic) -> Result<usize, usize> {
        self.0.binary_search_by_key(&(entity, part), |fired| (fired.entity, fired.part))
    }

    fn of(&self, entity: EntityId) -> Range<usize> {
        self.0.partition_point(|fired| fired.entity < entity)
            ..self.0.partition_point(|fired| fired.entity <= entity)
    }

    /// The threshold at which a part that reports this one is to fire.
    pub fn armed(&self, entity: EntityId, part: Mechanic, reported: Ratio) -> Ratio {
        match self.find(entity, part).map(|at| self.0[at]) {
            Ok(fired) if fired.threshold == reported => fired.next.unwrap_or(Ratio::ZERO),
            _ => reported,
        }
    }

    pub fn note(&mut self, fired: Fired) {
        match self.find(fired.entity, fired.part) {
            Ok(at) => self.0[at] = fired,
            Err(at) => self.0.insert(at, fired),
        }
    }

    pub fn forget(&mut self, entity: EntityId, part: Mechanic) {
        if let Ok(at) = self.find(entity, part) {
            self.0.remove(at);
        }
    }

    /// Arms again each of an entity's thresholds that `is_clear` picks.
    pub fn rearm(&mut self, entity: EntityId, is_clear: impl Fn(Ratio) -> bool) {
        if !self.0.is_empty() {
            self.search_and_rearm(entity, is_clear);
        }
    }

    #[cold]
    fn search_and_rearm(&mut self, entity: EntityId, is_clear: impl Fn(Ratio) -> bool) {
        for at in self.of(entity).rev() {
            if is_clear(self.0[at].threshold) {
                let rearmed = self.0.remove(at);
                self.uncover(entity, rearmed.threshold);
            }
        }
    }

    /// One of an entity's mechanics now has this threshold, which no tuple may hide. A tuple that
    /// does not hold it is called once for nothing.
    #[cold]
    pub fn uncover(&mut self, entity: EntityId, threshold: Ratio) {
        let places = self.of(entity);
        for next in self.0[places].iter_mut().filter_map(|fired| fired.next.as_mut()) {
            *next = threshold.max(*next);
        }
    }

    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        if !(self.0.is_empty() && source.0.is_empty()) {
            self.0.clone_from(&source.0);
        }
    }
}
