//! Who acts when.

use smallvec::SmallVec;

use super::{
    entity::Entity,
    id::EntityId,
    roster::{INLINE, Roster},
    rules::Rules,
};

/// An index in the roster, with SPD above it so that places sort into the order of turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(u64);

impl Place {
    #[inline]
    pub fn new(spd: u32, index: usize) -> Self {
        Self((u64::from(!spd) << 32) + index as u64)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// A round's order. The next round reuses it unless something has made it stale.
#[derive(Debug)]
pub(crate) struct Order {
    pub places: SmallVec<[Place; INLINE]>,
    /// The place whose turn is next.
    pub next: usize,
    pub stale: bool,
}

impl Order {
    #[inline]
    pub fn new() -> Self {
        Self { places: SmallVec::new(), next: 0, stale: true }
    }

    #[inline]
    pub fn start_round<R: Rules>(&mut self, roster: &mut Roster<R>) {
        self.next = 0;
        if self.stale {
            self.sort(roster.all_mut());
        } else if self.is_sparse(roster.living()) {
            let entities = roster.all();
            self.places.retain(|place| entities[place.index()].ready);
        }
    }

    /// Moves past the next place that still holds, and returns its index in the roster.
    #[inline(always)]
    pub fn advance<R: Rules>(&mut self, entities: &[Entity<R>]) -> Option<usize> {
        loop {
            let at = self.places.get(self.next)?.index();
            self.next += 1;
            if entities[at].ready {
                return Some(at);
            }
        }
    }

    fn sort<R: Rules>(&mut self, entities: &mut [Entity<R>]) {
        self.stale = false;
        self.places.clear();
        let living = entities.iter_mut().enumerate().filter(|(_, entity)| entity.is_up());
        self.places.extend(living.map(|(at, entity)| {
            (entity.ready, entity.pace) = (true, entity.spd());
            Place::new(entity.pace, at)
        }));
        self.places.sort_unstable();
    }

    /// Those who have a turn to come in this round.
    pub fn waiting<'a, R: Rules>(
        &'a self,
        roster: &'a Roster<R>,
    ) -> impl Iterator<Item = &'a Entity<R>> {
        self.places[self.next..]
            .iter()
            .map(|place| &roster[place.index()])
            .filter(|entity| entity.ready)
    }

    /// Rounds skip those who have gone, until there are enough of them to pay for dropping them.
    #[inline]
    pub fn is_sparse(&self, living: usize) -> bool {
        self.places.len() > living + living / 16 + 2
    }

    /// Sweeps forgotten adds out of the roster, and follows the others to their new indices.
    pub fn sweep<R: Rules>(&mut self, roster: &mut Roster<R>) {
        let (mut seen, done) = (0, self.next);
        self.places.retain(|place| {
            let entity = &roster[place.index()];
            seen += 1;
            self.next -= usize::from(entity.forgotten && seen <= done);
            // Its id stands in for its index meanwhile.
            *place = Place::new(0, entity.id.number() as usize);
            !entity.forgotten
        });
        roster.sweep();
        for place in &mut self.places {
            *place =
                Place::new(0, roster.find(EntityId::new(place.index() as u32)).unwrap_or_default());
        }
    }

    /// Makes these indices what is left of the round.
    #[cfg(feature = "serde")]
    pub fn resume(&mut self, waiting: impl Iterator<Item = usize>) {
        self.places.clear();
        self.places.extend(waiting.map(|at| Place::new(0, at)));
        (self.next, self.stale) = (0, true);
    }

    #[inline]
    pub fn end(&mut self) {
        self.next = self.places.len();
    }

    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        if self.places.len() == source.places.len() {
            self.places.copy_from_slice(&source.places);
        } else {
            self.places.clear();
            source.places.iter().for_each(|&place| self.places.push(place));
        }
        (self.next, self.stale) = (source.next, source.stale);
    }
}
