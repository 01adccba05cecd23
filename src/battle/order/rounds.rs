//! The order of turns in the default rounds.

use crate::battle::{
    rules::Rules,
    state::{Entity, EntityId, InlineList, Roster},
};

/// The next round reuses the order, unless something has made it stale.
#[derive(Debug)]
pub(crate) struct Order {
    places: InlineList<Place>,
    /// The place whose turn is next.
    next: usize,
    stale: bool,
    /// Rounds skip those who have gone, until there are enough of them to pay for dropping them.
    sparse: bool,
}

/// An index in the roster, with SPD above it so that places sort into the order of turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place(u64);

impl Place {
    #[inline]
    fn new(spd: u32, index: usize) -> Self {
        Self((u64::from(!spd) << 32) + index as u64)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Whether an entity's place still holds: it had one as the round began, and has not gone since. Under
/// a schedule, it has not gone since its last turn began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat(bool);

impl Seat {
    pub const NONE: Self = Self(false);

    #[inline]
    pub fn in_order(self) -> bool {
        self.0
    }

    /// As the order is sorted, or under a schedule as the entity's turn begins.
    #[inline]
    pub fn take(&mut self) {
        self.0 = true;
    }
}

/// An entity's SPD when the order was last sorted. Inside [`Seat`], it would leave a hole in each entity.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SortedSpd(u32);

impl Order {
    #[inline]
    pub fn new() -> Self {
        Self { places: InlineList::new(), next: 0, stale: true, sparse: false }
    }

    #[inline]
    pub fn start_round<R: Rules>(&mut self, roster: &mut Roster<R>) {
        self.next = 0;
        if self.stale {
            self.sort(roster);
        } else if self.sparse {
            self.drop_gone(roster);
        }
    }

    #[inline(never)]
    fn sort<R: Rules>(&mut self, roster: &mut Roster<R>) {
        (self.stale, self.sparse) = (false, false);
        self.places.clear();
        roster.visit_living(|at, entity| {
            entity.seat.take();
            entity.sorted_spd = SortedSpd(entity.spd());
            self.places.push(Place::new(entity.sorted_spd.0, at));
        });
        self.places.sort_unstable();
    }

    #[inline(never)]
    fn drop_gone<R: Rules>(&mut self, roster: &Roster<R>) {
        self.sparse = false;
        self.places.retain(|place| roster[place.index()].seat.in_order());
    }

    /// Moves past the next place, and returns its index in the roster. That entity has the turn if it
    /// is still [`in_order`](Seat::in_order).
    #[inline]
    pub fn advance(&mut self) -> Option<usize> {
        let at = self.places.get(self.next)?.index();
        self.next += 1;
        Some(at)
    }

    /// Those who have a turn to come in this round.
    #[inline]
    pub fn waiting<'a, R: Rules>(
        &'a self,
        roster: &'a Roster<R>,
    ) -> impl Iterator<Item = &'a Entity<R>> + Clone {
        let to_come = (*self.places)[self.next..].iter();
        to_come.map(|place| &roster[place.index()]).filter(|entity| entity.seat.in_order())
    }

    /// Someone has joined or risen, and acts from the next round.
    #[inline]
    pub fn note_arrival(&mut self) {
        self.stale = true;
    }

    #[inline]
    pub fn note_departure<R: Rules>(&mut self, entity: &mut Entity<R>, living: usize) {
        entity.seat = Seat::NONE;
        self.sparse = self.places.len() > living + living / 16 + 2;
    }

    /// An entity's stats or statuses have changed, and perhaps its SPD with them.
    #[inline]
    pub fn note_spd<R: Rules>(&mut self, entity: &Entity<R>) {
        self.stale |= entity.spd() != entity.sorted_spd.0;
    }

    /// Sweeps forgotten adds out of the roster, and follows the others to their new indices.
    #[inline(never)]
    pub fn sweep<R: Rules>(&mut self, roster: &mut Roster<R>) {
        let (mut seen, done, moved) = (0, self.next, roster.first_forgotten());
        self.places.retain(|place| {
            seen += 1;
            if place.index() < moved {
                return true;
            }
            let entity = &roster[place.index()];
            self.next -= usize::from(!entity.seat.in_order() && seen <= done);
            // Its id, which is never below its index, stands in for that meanwhile.
            *place = Place::new(0, entity.id().number() as usize);
            entity.seat.in_order()
        });
        roster.sweep(moved);
        for place in self.places.iter_mut().filter(|place| place.index() >= moved) {
            let id = EntityId::new(place.index() as u32);
            *place = Place::new(0, roster.find(id).unwrap_or_default());
        }
    }

    /// The rest of a saved round. `None` unless all are up, and each is named once.
    #[cfg(feature = "serde")]
    pub fn resume<R: Rules>(
        roster: &mut Roster<R>,
        active: Option<EntityId>,
        waiting: &[EntityId],
    ) -> Option<Self> {
        let mut order = Self { next: usize::from(active.is_some()), ..Self::new() };
        for &id in active.iter().chain(waiting) {
            let at = roster.find_up(id).filter(|&at| !roster[at].seat.in_order())?;
            roster[at].seat.take();
            order.places.push(Place::new(0, at));
        }
        Some(order)
    }

    /// Leaves no turn to come.
    #[inline]
    pub fn end(&mut self) {
        self.next = self.places.len();
    }

    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        self.places.copy_from(&source.places);
        (self.next, self.stale, self.sparse) = (source.next, source.stale, source.sparse);
    }

    pub(crate) fn audit<R: Rules>(&self, roster: &Roster<R>) {
        let (mut placed, mut previous) = (0, None);
        for place in self.places.iter() {
            let entity = &roster[place.index()];
            if entity.seat.in_order() {
                let sorted = Some(Place::new(entity.sorted_spd.0, place.index()));
                assert!(entity.is_up(), "only those who are up keep their places");
                assert!(self.stale || entity.spd() == entity.sorted_spd.0, "`sorted_spd`");
                assert!(self.stale || previous < sorted, "the order is sorted");
                (placed, previous) = (placed + 1, sorted);
            }
        }
        let seated = roster.all().iter().filter(|entity| entity.seat.in_order()).count();
        assert_eq!(placed, seated, "`in_order`");
        assert!(self.stale || placed == roster.living(), "all who are up have places");
    }
}
