//! The turns in which an entity only takes the default action, which are most turns.
//!
//! They run in one tight loop over an arena, until a turn needs more than an arena can do.

use super::{
    action::Action,
    arena::{Alarms, Arena},
    event::Event,
    rules::Rules,
    scene::Scene,
    sink::Sink,
    state::Battle,
};
use crate::{damage::HitKind, ratio::Ratio};

/// Why the loop stopped. The numbers are indices in the roster.
pub(super) enum Stop {
    /// The round is over, and the next needs a new order or is past the limit.
    Round,
    /// This entity's turn has been counted, and is not routine.
    Turn(usize),
    /// A routine turn has got as far as the end of its hit.
    Hit { from: usize, at: usize, alarms: Alarms },
}

impl<R: Rules, K: Sink<R>> Scene<'_, R, K> {
    /// Plays routine turns: one, or as many as there are.
    #[inline(always)]
    pub(super) fn routine_turns(&mut self, just_one: bool) -> Stop {
        let simple = !just_one
            && !self.battle.roster.anyone_listens()
            && self.battle.settings.spread == Ratio::ZERO;
        if simple { self.play_routine::<true>(false) } else { self.play_routine::<false>(just_one) }
    }

    /// `SIMPLE` makes a copy of the loop with no listeners and no spread, and so with no calls.
    #[inline(never)]
    fn play_routine<const SIMPLE: bool>(&mut self, just_one: bool) -> Stop {
        let Battle { roster, order, clock, settings, dice, .. } = &mut *self.battle;
        let fronts = roster.fronts();
        let (entities, watchers) = roster.parts();
        let mut arena = Arena {
            entities,
            watchers: watchers.filter(|_| !SIMPLE),
            round: clock.round,
            order_is_stale: &mut order.stale,
            step: &mut *self.step,
            sink: &mut *self.sink,
        };
        let (places, mut next, mut played) = (&order.places[..], order.next, 0);
        let stop = loop {
            let Some(place) = places.get(next) else {
                if *arena.order_is_stale || arena.round == settings.round_limit {
                    break Stop::Round;
                }
                (arena.round, next) = (arena.round + 1, 0);
                arena.record(Event::RoundStarted { round: arena.round });
                continue;
            };
            next += 1;
            let from = place.index();
            let actor = &arena.entities[from];
            if !actor.ready {
                continue;
            }
            let at = fronts[actor.side.opposite() as usize];
            let Some(target) = arena.entities.get(at).filter(|_| actor.is_routine()) else {
                clock.turns = clock.turns.wrapping_add(1);
                break Stop::Turn(from);
            };

            played += 1;
            let (entity, action, atk) = (actor.id, Action::Attack(target.id), actor.atk());
            arena.record(Event::TurnStarted { entity });
            arena.emit(from, || Event::Acted { entity, action });
            let power = if SIMPLE { atk } else { dice.spread(atk, settings.spread) };
            let (_, alarms) = arena.strike(from, at, HitKind::Strike, power.into());
            if alarms.target || alarms.attacker || (!SIMPLE && (just_one || arena.step.unsettled)) {
                break Stop::Hit { from, at, alarms };
            }
        };
        (order.next, clock.round) = (next, arena.round);
        clock.turns = clock.turns.wrapping_add(played);
        clock.actions = clock.actions.wrapping_add(played);
        stop
    }
}
