//! The turns in which an entity only takes the default action, which are most turns.
//!
//! They run in one tight loop over an arena, until a turn needs more than an arena can do.

use super::{
    arena::{Alarms, Arena},
    event::Event,
    rules::Rules,
    scene::Scene,
    sink::Sink,
    state::{Battle, Turn},
};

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
    /// Plays the routine turn of the entity `from`, which has been counted, and those that follow.
    #[inline(always)]
    pub(super) fn routine_turns(&mut self, from: usize) -> Stop {
        if self.battle.is_simple() {
            self.play_routine::<true>(from)
        } else {
            self.play_routine::<false>(from)
        }
    }

    #[inline(never)]
    fn play_routine<const SIMPLE: bool>(&mut self, mut from: usize) -> Stop {
        let Battle { roster, order, clock, settings, dice, .. } = &mut *self.battle;
        let fronts = roster.fronts();
        let last_round =
            if order.is_sparse(roster.living()) { clock.round } else { settings.round_limit };
        let (entities, watchers) = roster.parts();
        let arena = Arena {
            entities,
            watchers,
            round: clock.round,
            dice,
            spread: settings.spread,
            order_is_stale: &mut order.stale,
            step: &mut *self.step,
            sink: &mut *self.sink,
        };
        let mut arena = if SIMPLE { arena.simple() } else { arena };
        let mut waiting = order.places[order.next..].iter();
        let stop = 'turns: loop {
            let actor = &arena.entities[from];
            let at = fronts[actor.side.opposite() as usize];
            if at >= arena.entities.len() {
                break Stop::Turn(from);
            }

            clock.actions = clock.actions.wrapping_add(1);
            arena.record(Event::TurnStarted { entity: actor.id });
            let alarms = arena.attack(from, at);
            if alarms.target
                || alarms.attacker
                || alarms.restless
                || (!SIMPLE && arena.step.unsettled)
            {
                break Stop::Hit { from, at, alarms };
            }

            from = loop {
                match waiting.next() {
                    Some(place) if arena.entities[place.index()].ready => break place.index(),
                    Some(_) => {}
                    None if *arena.order_is_stale || arena.round == last_round => {
                        break 'turns Stop::Round;
                    }
                    None => {
                        (arena.round, waiting) = (arena.round + 1, order.places.iter());
                        arena.record(Event::RoundStarted { round: arena.round });
                    }
                }
            };
            clock.turns = clock.turns.wrapping_add(1);
            if !arena.entities[from].is_routine() {
                break Stop::Turn(from);
            }
        };
        (order.next, clock.round) = (order.places.len() - waiting.len(), arena.round);
        stop
    }

    /// The rest of a routine turn has work only if the hit has woken a controller or a status.
    #[inline(always)]
    pub(super) fn finish_routine(&mut self, from: usize, at: usize, alarms: Alarms) -> Option<()> {
        self.after_hit(from, at, alarms);
        if self.step.queue.is_empty() && !alarms.restless {
            return self.end_step(from).map(drop);
        }
        self.battle.clock.turn =
            Some(Turn { entity: self.battle.roster[from].id, taken: 1, allowed: 1 });
        self.continue_turn(from)
    }
}
