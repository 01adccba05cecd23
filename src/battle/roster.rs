//! The entities of a battle, in joining order, and what is cached about them.
//!
//! An index into the roster holds until the step ends, when forgotten adds may be swept out.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{
    controller::{Controller, Listens},
    entity::{Entity, Presence},
    id::{EntityId, Side},
    rules::Rules,
};
use crate::limits::MAX_LIVING;

/// How many entities a battle holds without allocating.
pub(crate) const INLINE: usize = 8;

const NO_ONE: usize = usize::MAX;

#[derive(Debug)]
pub(crate) struct Roster<R: Rules> {
    entities: SmallVec<[Entity<R>; INLINE]>,
    counts: Counts,
    /// Those who listen beyond themselves, so that an event need not visit everyone.
    pub watchers: IdSet,
    /// Those who may have an aimed intent.
    pub aimers: IdSet,
}

#[derive(Clone, Copy, Debug)]
struct Counts {
    joined: u32,
    up: [usize; 2],
    /// The index of each side's first targetable entity.
    front: [usize; 2],
    /// Forgotten adds that have not been swept out.
    forgotten: usize,
    /// Whether anyone has ever listened to events.
    heard: bool,
}

impl Counts {
    /// Brings the front up to date with an entity that may have become targetable, or stopped.
    #[inline(always)]
    fn place<R: Rules>(&mut self, entities: &[Entity<R>], at: usize) {
        let side = entities[at].side;
        let front = &mut self.front[side as usize];
        if entities[at].is_targetable() {
            *front = at.min(*front);
        } else if *front == at {
            self.find_front(entities, side, at + 1);
        }
    }

    #[inline(always)]
    fn find_front<R: Rules>(&mut self, entities: &[Entity<R>], side: Side, from: usize) {
        let is_front = |&at: &usize| entities[at].side == side && entities[at].is_targetable();
        self.front[side as usize] = (from..entities.len()).find(is_front).unwrap_or(NO_ONE);
    }
}

impl<R: Rules> Roster<R> {
    #[inline]
    pub fn new() -> Self {
        let counts =
            Counts { joined: 0, up: [0; 2], front: [NO_ONE; 2], forgotten: 0, heard: false };
        Self {
            entities: SmallVec::new(),
            counts,
            watchers: IdSet::default(),
            aimers: IdSet::default(),
        }
    }

    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        let Self { entities, counts, watchers, aimers } = source;
        self.entities.truncate(entities.len());
        let (overwritten, added) = entities.split_at(self.entities.len());
        self.entities.clone_from_slice(overwritten);
        added.iter().for_each(|entity| self.entities.push(entity.clone()));
        self.counts = *counts;
        for (ids, source) in [(&mut self.watchers.0, &watchers.0), (&mut self.aimers.0, &aimers.0)]
        {
            if !(ids.is_empty() && source.is_empty()) {
                ids.clone_from(source);
            }
        }
    }

    /// Every entity, forgotten adds included.
    #[inline]
    pub fn all(&self) -> &[Entity<R>] {
        &self.entities
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [Entity<R>] {
        &mut self.entities
    }

    /// The entities, and the watchers if anyone listens at all.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [Entity<R>], Option<&[EntityId]>) {
        (&mut self.entities, self.counts.heard.then_some(&self.watchers.0))
    }

    #[inline(always)]
    pub fn find(&self, id: EntityId) -> Option<usize> {
        let guess = id.number() as usize;
        match self.entities.get(guess) {
            Some(entity) if entity.id == id => Some(guess),
            _ => self.search(id),
        }
    }

    /// Finds an entity that joined after an add that has been swept out.
    fn search(&self, id: EntityId) -> Option<usize> {
        // The oldest adds tend to fall first, and then counting from the end is right.
        let later = self.counts.joined.checked_sub(id.number())?;
        let guess = self.entities.len().wrapping_sub(later as usize);
        match self.entities.get(guess) {
            Some(entity) if entity.id == id => Some(guess),
            _ => self.entities.binary_search_by_key(&id, |entity| entity.id).ok(),
        }
    }

    /// Like `find`, but a forgotten add is not found even before it is swept out.
    #[inline]
    pub fn find_present(&self, id: EntityId) -> Option<usize> {
        self.find(id).filter(|&at| !self[at].forgotten)
    }

    #[inline]
    pub fn find_up(&self, id: EntityId) -> Option<usize> {
        self.find(id).filter(|&at| self[at].is_up())
    }

    #[inline]
    pub fn next_id(&self) -> EntityId {
        EntityId::new(self.counts.joined)
    }

    #[cfg(feature = "serde")]
    pub fn skip_to(&mut self, next: EntityId) {
        self.counts.joined = next.number();
    }

    #[inline]
    pub fn up(&self, side: Side) -> usize {
        self.counts.up[side as usize]
    }

    #[inline]
    pub fn living(&self) -> usize {
        self.up(Side::Party) + self.up(Side::Enemies)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.living() >= MAX_LIVING
    }

    #[inline(always)]
    pub fn front(&self, side: Side) -> Option<usize> {
        Some(self.counts.front[side as usize]).filter(|&at| at != NO_ONE)
    }

    /// Each side's front, which is past the end if it has none.
    #[inline(always)]
    pub fn fronts(&self) -> [usize; 2] {
        self.counts.front
    }

    #[inline(always)]
    pub fn anyone_listens(&self) -> bool {
        self.counts.heard
    }

    /// Adds an entity whose id is above all others, and returns its index.
    #[inline(always)]
    pub fn push(&mut self, mut entity: Entity<R>) -> usize {
        let (at, side) = (self.entities.len(), entity.side as usize);
        self.counts.joined = entity.id.number().saturating_add(1);
        self.counts.up[side] += usize::from(entity.is_up());
        if entity.is_targetable() {
            self.counts.front[side] = self.counts.front[side].min(at);
        }
        let (summoner, mut controller) = (entity.summoner(), entity.controller.take());
        self.entities.push(entity);
        self.count_add(summoner, 1);
        if controller.is_some() {
            self.seat(at, &mut controller);
        }
        at
    }

    /// Makes an entity that is up go, or one that is not rise.
    #[inline(always)]
    pub fn set_presence(&mut self, at: usize, presence: Presence) -> &mut Entity<R> {
        let change = if presence == Presence::Up { 1 } else { -1 };
        self.count_add(self[at].summoner(), change);
        let entities = &mut self.entities[..];
        entities[at].presence = presence;
        let up = &mut self.counts.up[entities[at].side as usize];
        *up = up.wrapping_add_signed(change as isize);
        self.counts.place(entities, at);
        &mut entities[at]
    }

    pub fn set_targetable(&mut self, at: usize, targetable: bool) {
        self[at].targetable = targetable;
        self.counts.place(&self.entities, at);
    }

    #[inline(always)]
    fn count_add(&mut self, summoner: Option<EntityId>, change: i32) {
        if let Some(summoner) = summoner.and_then(|id| self.find(id)) {
            self[summoner].adds = self[summoner].adds.wrapping_add_signed(change);
        }
    }

    /// Moves a controller into an entity that has none, and caches what it now asks for.
    #[inline(always)]
    pub fn seat(&mut self, at: usize, controller: &mut Option<R::Controller>) {
        let entity = &mut self.entities[at];
        // Forgetting the `None` saves a test for whether it needs dropping.
        core::mem::forget(core::mem::replace(&mut entity.controller, controller.take()));
        let Some(controller) = &entity.controller else { return };
        let (listens, threshold) =
            (controller.listens(), controller.threshold().unwrap_or_default());
        if threshold != entity.threshold {
            (entity.threshold, entity.alarm) = (threshold, threshold.scale(entity.stats.max_hp));
        }
        let before = core::mem::replace(&mut entity.listens, listens);
        if listens != before {
            self.counts.heard |= listens.contains(Listens::OWN);
            if listens.contains(Listens::SIDE) != before.contains(Listens::SIDE) {
                self.watchers.set(entity.id, listens.contains(Listens::SIDE));
            }
        }
    }

    /// Notes that an add is gone for good.
    pub fn forget(&mut self, at: usize) {
        if !core::mem::replace(&mut self[at].forgotten, true) {
            self.counts.forgotten += 1;
            self.watchers.set(self[at].id, false);
        }
    }

    /// Whether forgotten adds are an eighth of the roster. That is at once while the roster is
    /// inline, and it makes sweeping cost each add a constant however large the roster is.
    #[inline]
    pub fn is_due_a_sweep(&self) -> bool {
        self.counts.forgotten * INLINE >= self.entities.len()
    }

    pub fn sweep(&mut self) {
        self.entities.retain(|entity| !entity.forgotten);
        self.counts.forgotten = 0;
        self.counts.find_front(&self.entities, Side::Party, 0);
        self.counts.find_front(&self.entities, Side::Enemies, 0);
    }
}

impl<R: Rules> Index<usize> for Roster<R> {
    type Output = Entity<R>;

    #[inline(always)]
    fn index(&self, at: usize) -> &Entity<R> {
        &self.entities[at]
    }
}

impl<R: Rules> IndexMut<usize> for Roster<R> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut Entity<R> {
        &mut self.entities[at]
    }
}

/// Ids in joining order. It allocates only in a battle that uses it.
#[derive(Debug, Default)]
pub(crate) struct IdSet(pub Vec<EntityId>);

impl IdSet {
    pub fn set(&mut self, id: EntityId, member: bool) {
        match (self.0.binary_search(&id), member) {
            (Err(at), true) => self.0.insert(at, id),
            (Ok(at), false) => drop(self.0.remove(at)),
            _ => {}
        }
    }
}
