//! Running reactions: as a step ends, or earlier if its hook settles.

use smallvec::SmallVec;

use crate::{
    battle::{
        Event, Limit, Sink,
        change::{BattleMut, Ctx, Hearers, INLINE_REACTIONS, Occasion, Reaction},
        hooks::{OnCrossed, OnEvent, OnStart},
        rules::Rules,
        state::{Battle, Side, Wants},
    },
    effects::bits,
    hint::rare,
    limits::MAX_REACTIONS,
};

/// The reactions of a controller whose hook is settling, which cannot be called until that returns.
type HeldBack<R> = SmallVec<[(u32, Reaction<R>); INLINE_REACTIONS]>;

/// One run through the queue.
pub(super) struct Chain<'a, R: Rules> {
    /// How many reactions it began with. Those run even in an endless chain.
    direct: usize,
    /// The hooks that it may still call for starts and thresholds, and in an endless chain for events.
    budget: usize,
    overdrawn: bool,
    held_back: Option<&'a mut HeldBack<R>>,
}

impl<R: Rules> Chain<'_, R> {
    fn spend(&mut self) -> bool {
        if self.budget == 0 {
            rare();
            self.overdrawn = true;
            return false;
        }
        self.budget -= 1;
        true
    }

    #[cold]
    fn hold_back(&mut self, at: usize, reaction: Reaction<R>) {
        if let Some(held_back) = &mut self.held_back {
            held_back.push((at as u32, reaction));
        }
    }
}

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    #[inline(never)]
    pub(super) fn run_reactions(&mut self) {
        if self.run_chain(None) | self.pending.clear_reactions() {
            self.record(Event::LimitReached { limit: Limit::Reactions });
        }
    }

    #[inline(never)]
    fn settle(&mut self) {
        let held_back = &mut HeldBack::new();
        if self.run_chain(Some(held_back)) | self.pending.end_settling(held_back) {
            self.record(Event::LimitReached { limit: Limit::Reactions });
        }
    }

    /// Each reaction may queue more, so none is nested on the call stack. Returns whether any hook was
    /// left out for want of budget.
    #[inline]
    fn run_chain(&mut self, held_back: Option<&mut HeldBack<R>>) -> bool {
        let chain = &mut Chain {
            direct: self.pending.queued(),
            budget: MAX_REACTIONS,
            overdrawn: false,
            held_back,
        };
        while let Some((at, reaction)) = self.pending.next_reaction() {
            match *reaction {
                Reaction::Hear(wanted, event) => self.hear(at, &event, wanted, chain),
                Reaction::Directors(members, event) if Battle::<R>::HAS_DIRECTORS => {
                    self.hear_as_directors(at, members, Wants::EVENTS, &event, chain)
                }
                Reaction::Threshold => self.rarely().fire_thresholds(at, chain),
                other => self.rarely().run_other(at, &other, chain),
            }
        }
        chain.overdrawn
    }

    /// With these in the loop's `match`, it would be an indirect jump, which costs more than three tests.
    #[inline(never)]
    fn run_other(&mut self, at: usize, reaction: &Reaction<R>, chain: &mut Chain<'_, R>) {
        match *reaction {
            Reaction::Echo(side, hearers) => self.echo(at, side, hearers, chain),
            Reaction::Start => self.start_late(at, chain),
            Reaction::OldWants(..) if self.battle.roster[at].awaits_controller() => {
                chain.hold_back(at, *reaction)
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn start_late(&mut self, at: usize, chain: &mut Chain<'_, R>) {
        self.battle.roster.give_promised_controller(at);
        if self.battle.roster[at].awaits_controller() {
            chain.hold_back(at, Reaction::Start);
        } else if !self.battle.roster[at].is_up() {
            // It fell or left before it could start, so it starts if it comes back.
            self.battle.roster[at].started = false;
        } else if chain.spend() {
            self.hook(at, Occasion::Plain, OnStart);
            self.fire_thresholds(at, chain);
        }
    }

    /// One at a time from the highest, so that a hit that crosses several fires them in order.
    #[inline(never)]
    fn fire_thresholds(&mut self, at: usize, chain: &mut Chain<'_, R>) {
        if self.battle.roster[at].awaits_controller() {
            return chain.hold_back(at, Reaction::Threshold);
        }
        while self.is_threshold_due(at) && chain.spend() {
            self.hook(at, Occasion::Plain, OnCrossed);
        }
    }

    #[inline(never)]
    fn echo(&mut self, first: usize, side: Side, hearers: Hearers, chain: &mut Chain<'_, R>) {
        let (members, event) = match self.pending.echoed() {
            Some(Reaction::Hear(_, event)) => (None, event),
            Some(Reaction::Directors(members, event)) if Battle::<R>::HAS_DIRECTORS => {
                (Some(members), event)
            }
            _ => return,
        };
        let Some(kind) = event.kind() else { return };
        for (word, start) in hearers.into_iter().zip((first..).step_by(64)) {
            for at in bits(word).map(|bit| start + bit.trailing_zeros() as usize) {
                if chain.overdrawn && self.pending.is_endless_past(chain.direct) {
                    return;
                } else if let Some(members) = members {
                    self.hear_as_directors(at, members, Wants::WATCHING, &event, chain);
                } else {
                    let wanted = Wants::event(kind, self.battle.roster[at].relation_to_side(side));
                    self.hear(at, &event, wanted, chain);
                }
            }
        }
    }

    fn hear(&mut self, at: usize, event: &Event<R>, wanted: Wants, chain: &mut Chain<'_, R>) {
        let listener = &self.battle.roster[at];
        let is_down = !listener.is_up();
        if is_down && !event.is_fall_of(listener.id()) {
            return rare();
        }
        let occasion = Occasion::React { event, wanted: Some(wanted), is_down };
        if self.may_react(chain) && self.hook(at, occasion, OnEvent(event)).is_none() {
            chain.hold_back(at, Reaction::Hear(wanted, *event));
        }
    }

    pub(super) fn may_react(&self, chain: &mut Chain<'_, R>) -> bool {
        !self.pending.is_endless_past(chain.direct) || chain.spend()
    }
}

/// # Settling
impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// Runs the reactions so far now, as between two blows. Inside a reaction it does nothing.
    ///
    /// The step goes on: the outcome is not judged, and the fallen keep their statuses. A controller whose
    /// hook this is hears its own events after the hook has returned. An entity that has fallen or left
    /// strikes no more in this hook, even if a reaction brings it back.
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// /// The target can counter the first blow. If that fells the attacker, there is no second.
    /// fn one_two<R: Rules>(ctx: &mut Ctx<R>, target: EntityId) {
    ///     ctx.strike(target, 10);
    ///     ctx.settle();
    ///     ctx.strike(target, 10);
    /// }
    /// ```
    pub fn settle(&mut self) {
        if self.inner.pending.begin_settling() {
            self.interruptibly(BattleMut::settle);
        }
    }
}
