//! The default order: rounds in which everyone who is up acts once, the fastest first.
//!
//! One that falls or leaves loses its turn, even if it is back in time: `BattleMut::depart` clears its
//! `keeps_turn`, and the loop of turns skips its place. One that arrives acts from the next round.

use core::{iter, ops::Range};

use smallvec::SmallVec;

use super::TurnOrder;
use crate::{
    battle::{
        rules::Rules,
        state::{Battle, Entity, EntityId, INLINE, InlineList, Roster},
    },
    ratio::Ratio,
};

/// The order of a round. The next round reuses it, unless something has made it stale.
#[doc(hidden)]
#[derive(Debug)]
pub struct Rounds {
    places: InlineList<Place>,
    /// The place whose turn is next.
    next: usize,
    is_stale: bool,
    /// Whether enough have fallen or left to pay for dropping their places. Until then, rounds skip them.
    is_sparse: bool,
}

/// An index in the roster, with SPD above it so that places sort into the order of turns: the higher SPD
/// first, and ties in joining order.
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

impl Default for Rounds {
    #[inline]
    fn default() -> Self {
        Self { places: InlineList::new(), next: 0, is_stale: true, is_sparse: false }
    }
}

impl Rounds {
    #[inline(never)]
    fn sort<R: Rules>(&mut self, roster: &mut Roster<R>) {
        (self.is_stale, self.is_sparse) = (false, false);
        self.places.clear();
        roster.visit_living(|at, entity| {
            (entity.keeps_turn, entity.sorted_spd) = (true, entity.spd());
            self.places.push(Place::new(entity.sorted_spd, at));
        });
        self.places.sort_unstable();
    }

    #[inline(never)]
    fn drop_departed<R: Rules>(&mut self, roster: &Roster<R>) {
        self.is_sparse = false;
        self.places.retain(|place| roster[place.index()].keeps_turn);
    }
}

impl<R: Rules<__Order = Self>> TurnOrder<R> for Rounds {
    /// It acts from the next round.
    #[inline]
    fn arrive(battle: &mut Battle<R>, _: usize) {
        battle.order.is_stale = true;
    }

    #[inline]
    fn depart(Battle { order, roster, .. }: &mut Battle<R>, _: usize) {
        // Dropping visits every place. Waiting for a sixteenth to depart makes that a constant for
        // each, and a small battle skips two for less than it would cost to drop them.
        order.is_sparse = order.places.len() > roster.living() + roster.living() / 16 + 2;
    }

    #[inline]
    fn spd_changed(&mut self, entity: &Entity<R>) {
        self.is_stale |= entity.spd() != entity.sorted_spd;
    }

    #[inline(never)]
    fn sweep(Battle { order, roster, .. }: &mut Battle<R>) {
        let (mut seen, done, moved) = (0, order.next, roster.first_forgotten());
        order.places.retain(|place| {
            seen += 1;
            if place.index() < moved {
                return true;
            }
            let entity = &roster[place.index()];
            order.next -= usize::from(!entity.keeps_turn && seen <= done);
            // While the roster moves, the place holds the id. An id is never below its index, so the loop
            // below still picks these places out. SPD is needed only for sorting, so it is left out.
            *place = Place::new(0, entity.id().number() as usize);
            entity.keeps_turn
        });
        roster.sweep(moved);
        for place in order.places.iter_mut().filter(|place| place.index() >= moved) {
            let id = EntityId::new(place.index() as u32);
            *place = Place::new(0, roster.find(id).unwrap_or_default());
        }
    }

    #[inline]
    fn start_round(Battle { order, roster, .. }: &mut Battle<R>) {
        order.next = 0;
        if order.is_stale {
            order.sort(roster);
        } else if order.is_sparse {
            order.drop_departed(roster);
        }
    }

    #[inline]
    fn next(Battle { order, .. }: &mut Battle<R>) -> Option<usize> {
        let at = order.places.get(order.next)?.index();
        order.next += 1;
        Some(at)
    }

    #[inline]
    fn end(&mut self) {
        self.next = self.places.len();
    }

    #[inline]
    fn waiting(
        Battle { order, roster, .. }: &Battle<R>,
    ) -> impl Iterator<Item = &Entity<R>> + Clone {
        let to_come = (*order.places)[order.next..].iter();
        to_come.map(|place| &roster[place.index()]).filter(|entity| entity.keeps_turn)
    }

    fn next_to_act(battle: &Battle<R>) -> Option<&Entity<R>> {
        Self::waiting(battle).next().or_else(|| {
            let can_go_on = !later_rounds(battle).is_empty();
            battle
                .entities()
                .filter(|entity| can_go_on && entity.is_up())
                .min_by_key(|&entity| rank(entity))
        })
    }

    fn forecast(battle: &Battle<R>, _: Ratio) -> impl Iterator<Item = (u64, &Entity<R>)> {
        let mut order: SmallVec<[_; INLINE]> =
            battle.entities().filter(|entity| entity.is_up()).collect();
        order.sort_unstable_by_key(|&entity| rank(entity));
        // In the middle of a step no one may be up, and the rounds would all be empty.
        let rounds = if order.is_empty() { 0..0 } else { later_rounds(battle) };
        let later = rounds.flat_map(move |round| iter::repeat(round).zip(order.clone()));
        iter::repeat(battle.tick()).zip(Self::waiting(battle)).chain(later)
    }

    #[cfg(feature = "serde")]
    fn resume(battle: &mut Battle<R>, waiting: &[EntityId]) -> Result<(), &'static str> {
        let active = battle.clock.turn.map(|turn| turn.entity);
        battle.order.next = usize::from(active.is_some());
        for &id in active.iter().chain(waiting) {
            let at = battle.resume_turn_of(id)?;
            battle.order.places.push(Place::new(0, at));
        }
        Ok(())
    }

    #[inline]
    fn copy_from(&mut self, source: &Self) {
        self.places.copy_from(&source.places);
        (self.next, self.is_stale, self.is_sparse) =
            (source.next, source.is_stale, source.is_sparse);
    }

    fn audit(Battle { order, roster, .. }: &Battle<R>) {
        let (mut placed, mut previous) = (0, None);
        for place in order.places.iter() {
            let entity = &roster[place.index()];
            if entity.keeps_turn {
                let sorted = Some(Place::new(entity.sorted_spd, place.index()));
                assert!(entity.is_up(), "only those who are up keep their places");
                assert!(order.is_stale || entity.spd() == entity.sorted_spd, "`sorted_spd`");
                assert!(order.is_stale || previous < sorted, "the order is sorted");
                (placed, previous) = (placed + 1, sorted);
            }
        }
        assert_eq!(
            placed,
            roster.all().iter().filter(|entity| entity.keeps_turn).count(),
            "`keeps_turn`"
        );
        assert!(order.is_stale || placed == roster.living(), "all who are up have places");
    }
}

/// Where an entity would be in a round that was ordered now. Ids run in the same order as indices.
fn rank<R: Rules>(entity: &Entity<R>) -> Place {
    Place::new(entity.spd(), entity.id().number() as usize)
}

/// The rounds whose order has yet to be fixed.
fn later_rounds<R: Rules>(battle: &Battle<R>) -> Range<u64> {
    let last = if battle.outcome().is_some() { 0 } else { battle.settings.round_limit };
    u64::from(battle.round()) + u64::from(!battle.clock.is_starting_round)..u64::from(last) + 1
}
