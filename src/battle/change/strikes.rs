//! Dealing blows, indirect damage and healing, and what follows a hit: reflection, falls and thresholds.
//!
//! `referee/blow.rs` works out what a blow comes to.
//!
//! A strike is forced inline, so that its figures stay in registers. Hooks share the one copy in `Ctx::deal`.

use core::ops::Deref;

use super::{BattleMut, Ctx, Occasion, audience::Cause, ctx::Strikes};
use crate::{
    battle::{
        Event, Limit, Sink,
        referee::{Attempt, PreviewedBlow, PreviewedHit, launch},
        rules::Rules,
        state::{Claim, Entity, EntityId, Intent, Presence},
    },
    chance::Rolls,
    damage::{DamageEvent, Deflect, HitKind, Strike, Tags},
    effects::{Figure, Layout, Upkeep},
    limits::MAX_FLURRY,
    pipeline::{
        Hit, Landing, Route, receive,
        stage::{Mitigated, Multiplied},
        take_hit, unaimed,
    },
};

/// A blow that hit: who took it, and its figures. It dereferences to the [`DamageEvent`].
///
/// ```
/// use miniboss::*;
///
/// /// Poisons whomever it hurts.
/// fn sting<R: Has<Poison>>(ctx: &mut Ctx<R>, target: EntityId) {
///     if let Some(hit) = ctx.strike(target, 12).filter(|hit| hit.lost > 0) {
///         ctx.apply(hit.target, Poison, 3, Lasts::Turns(2));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dealt {
    /// Who took it: the entity that it was aimed at, one that [covered](crate::Referee::cover) that, or
    /// the attacker if it was [turned back](Deflect::Back).
    pub target: EntityId,
    figures: DamageEvent,
}

impl Deref for Dealt {
    type Target = DamageEvent;

    #[inline]
    fn deref(&self) -> &DamageEvent {
        &self.figures
    }
}

/// A hit that has landed, with what its follow-up needs to know of the target.
#[derive(Clone, Copy)]
struct LandedHit {
    at: usize,
    id: EntityId,
    is_low: bool,
    damage: DamageEvent,
    touched: u64,
}

impl LandedHit {
    #[inline]
    fn of<R: Rules>(at: usize, target: &Entity<R>, Landing { damage, touched }: Landing) -> Self {
        Self { at, id: target.id(), is_low: target.is_low(), damage, touched }
    }
}

impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// A blow on a target that is up, with the strike that `strike` makes of the attacker. `None` if
    /// it misses or is stopped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn strike(
        &mut self,
        attempt: Attempt,
        strike: impl FnOnce(&Entity<R>) -> Strike,
    ) -> Option<Dealt> {
        let Attempt { from, kind, .. } = attempt;
        let battle = &mut *self.battle;
        let attacker = &battle.roster[from];
        let (by, strike) = (attacker.id(), strike(attacker));
        let hit = launch(attacker, kind, strike, battle.settings.spread, &mut battle.dice);
        let course = battle.course(attempt, strike, hit.attack());
        let (taker, deflected, is_stopped) = (course.taker, course.deflected, course.is_stopped());
        let at = course.receiver;
        let mut dice = battle.dice.clone();
        let formula = course.roll_damage(&mut Rolls(&mut dice));
        self.keep_rolls(dice);

        if taker != attempt.at {
            let covered = self.battle.roster[attempt.at].id();
            self.report_with_id(taker, |entity| Event::Covered {
                entity,
                covered,
                attacker: by,
                kind,
            });
        }
        if let Some(how) = deflected {
            self.aside().follow_deflection(taker, by, kind, how);
        }
        let Some(formula) = formula else {
            if !is_stopped {
                let tags = strike.tags;
                self.report_with_id(at, |entity| Event::Missed {
                    entity,
                    attacker: by,
                    kind,
                    tags,
                });
            }
            return None;
        };
        Some(self.receive_strike(from, by, at, hit, formula))
    }

    /// The target's part of a blow that hits, and all that follows it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn receive_strike(
        &mut self,
        from: usize,
        by: EntityId,
        at: usize,
        hit: Hit<Multiplied>,
        formula: (u32, Tags),
    ) -> Dealt {
        let (target, route) = (&mut self.battle.roster[at], Route::of_strike(from, at));
        // The two branches do the same. In the first the compiler can see that the stack is empty, so all
        // that concerns statuses folds away.
        if target.effects.held() == 0 {
            let none = &mut R::Effects::default();
            let landing = receive(hit, formula, route, none, &mut target.hp);
            let landed = LandedHit::of(at, target, landing);
            self.follow_strike(from, by, landed)
        } else {
            let landing = receive(hit, formula, route, &mut target.effects, &mut target.hp);
            let landed = LandedHit::of(at, target, landing);
            self.follow_strike(from, by, landed)
        }
    }

    #[inline(never)]
    fn follow_deflection(&mut self, at: usize, attacker: EntityId, kind: HitKind, how: Deflect) {
        let deflector = &mut self.battle.roster[at];
        let (entity, changed) = (deflector.id(), deflector.effects.deflected(how));
        self.report_with_endings(at, changed, || Event::Deflected { entity, attacker, kind, how });
        self.statuses_changed_by(at, changed, Cause::Spent);
    }

    /// Deals one end of a previewed blow, with no rolls, and returns its hit.
    pub fn deal_previewed(
        &mut self,
        seen: &PreviewedBlow,
        strike: Strike,
        end: usize,
    ) -> DamageEvent {
        let PreviewedBlow { preview, from, taker, receiver: at, ends } = *seen;
        let by = self.battle.roster[from].id();
        if let Some(how) = preview.deflected {
            self.follow_deflection(taker, by, HitKind::Strike, how);
        }
        let Some(PreviewedHit { hit, formula }) = ends.map(|ends| ends[end]) else {
            return [preview.low, preview.high][end];
        };

        // The attack is already multiplied, so it goes through an empty stack.
        let launched =
            Hit::new(Strike { power: hit.attack, ..strike }).multiply(&R::Effects::default());
        *self.receive_strike(from, by, at, launched, formula)
    }

    /// Only once the reflected hit has landed does anyone fall, the defender first.
    #[inline(always)]
    fn follow_strike(&mut self, from: usize, by: EntityId, landed: LandedHit) -> Dealt {
        let LandedHit { at, id, is_low, damage, .. } = landed;
        self.report_hit(Some(by), landed);
        let lost_back = match damage.reflected {
            0 => None,
            reflected => self.aside().reflect(id, from, reflected),
        };
        if is_low {
            self.aside().after_loss(at, damage.lost, Some(by));
        }
        if let Some(lost) = lost_back {
            self.aside().after_loss(from, lost, Some(id));
        }
        Dealt { target: id, figures: damage }
    }

    /// Returns the HP lost, if that leaves the entity low.
    #[inline(never)]
    fn reflect(&mut self, by: EntityId, at: usize, reflected: u32) -> Option<u32> {
        if !self.battle.roster[at].is_up() {
            return None;
        }
        let hit = unaimed(HitKind::Reflected, reflected.into());
        let landed = self.deal_unaimed(Some(by), at, hit, Route::Unreflected);
        landed.is_low.then_some(landed.damage.lost)
    }

    /// Damage with no attacker, on a target that is up. A fall that it causes names `by`.
    pub fn damage(
        &mut self,
        by: Option<EntityId>,
        at: usize,
        strike: Strike,
        route: Route,
    ) -> DamageEvent {
        let damage = self.deal_unaimed(None, at, unaimed(HitKind::Indirect, strike), route).damage;
        self.after_loss(at, damage.lost, by);
        damage
    }

    /// Lands a hit that enters at stage 3, and reports it.
    #[inline(always)]
    fn deal_unaimed(
        &mut self,
        by: Option<EntityId>,
        at: usize,
        hit: Hit<Mitigated>,
        route: Route,
    ) -> LandedHit {
        let target = &mut self.battle.roster[at];
        let landing = take_hit(hit, route, &mut target.effects, &mut target.hp);
        let landed = LandedHit::of(at, target, landing);
        self.report_hit(by, landed);
        landed
    }

    #[inline]
    fn report_hit(&mut self, attacker: Option<EntityId>, landed: LandedHit) {
        let LandedHit { at, id: entity, damage, touched, .. } = landed;
        self.report_with_endings(at, touched, || Event::Hit { entity, attacker, damage });
        self.statuses_changed_by(at, touched, Cause::Spent);
    }

    /// A loss of HP may fell an entity, or take it past its threshold.
    #[inline(never)]
    fn after_loss(&mut self, at: usize, lost: u32, by: Option<EntityId>) {
        match (lost, self.battle.roster[at].hp) {
            (0, _) => {}
            (_, 0) => self.depart(at, Presence::Fallen, by),
            _ => self.check_threshold(at),
        }
    }

    /// Heals an entity that is up, and returns the HP really gained.
    pub fn heal(&mut self, at: usize, amount: u32) -> u32 {
        let target = &mut self.battle.roster[at];
        let amount =
            target.effects.changed(Figure::Healing, amount).min(target.max_hp() - target.hp);
        if amount != 0 {
            target.hp += amount;
            self.battle.roster.rearm(at);
            self.report_with_id(at, |entity| Event::Healed { entity, amount });
        }
        amount
    }
}

/// # Strikes
impl<R: Rules> Ctx<'_, R> {
    /// Strikes an entity: on either side, targetable or not. For a plain attack, pass
    /// [`atk`](Entity::atk).
    ///
    /// There is no hit if the blow misses or is [stopped](Deflect::Stop), if the target is not up, or
    /// if this entity has fallen or left since the hook began. Another entity may cover the target,
    /// or turn the blow back, so give anything that comes with the hit to its
    /// [`target`](Dealt::target).
    pub fn strike(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<Dealt> {
        self.strike_as(target, HitKind::Strike, strike.into())
    }

    /// Like [`strike`](Self::strike), but marked as a counter. In reaction to a counter or a reflection
    /// it does nothing, so that one blow does not set off another for ever. Nor does an entity counter
    /// itself, as for a blow that a mirror has turned back.
    pub fn counter(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<Dealt> {
        if target == self.id() {
            return None;
        }
        self.strike_as(target, HitKind::Counter, strike.into())
    }

    /// Strikes up to `times` times, stopping if this entity or `target` falls, or at the
    /// [limit](crate::limits::MAX_FLURRY). Each blow may be covered or miss, and neither stops the
    /// rest. Returns the HP that the blows took.
    pub fn strike_times(&mut self, target: EntityId, strike: impl Into<Strike>, times: u32) -> u32 {
        let mut lost = 0u32;
        self.flurry(target, strike.into(), times, |hit| lost = lost.saturating_add(hit.lost));
        lost
    }

    #[inline]
    pub(super) fn flurry(
        &mut self,
        target: EntityId,
        strike: Strike,
        times: u32,
        mut on_hit: impl FnMut(Dealt),
    ) {
        for dealt in 0..times {
            let Some(attempt) = self.attempt(target, HitKind::Strike) else { break };
            if dealt == MAX_FLURRY {
                self.inner.record(Event::LimitReached { limit: Limit::Blows });
                break;
            }
            self.deal(attempt, strike).map(&mut on_hit);
        }
    }

    /// Strikes, in joining order, everyone up for whom `picks(me, other)` holds, and finishes even
    /// if this entity falls. No one covers them. Returns the HP that they lost.
    ///
    /// `ctx.strike_all(12, Entity::opposes)` hits the other side.
    pub fn strike_all(
        &mut self,
        strike: impl Into<Strike>,
        picks: impl FnMut(&Entity<R>, &Entity<R>) -> bool,
    ) -> u32 {
        self.strike_picked(HitKind::Strike, strike.into(), picks)
    }

    /// Like [`strike_all`](Self::strike_all), but marked as a [counter](Self::counter). In reaction
    /// to a counter or a reflection it does nothing.
    pub fn counter_all(
        &mut self,
        strike: impl Into<Strike>,
        picks: impl FnMut(&Entity<R>, &Entity<R>) -> bool,
    ) -> u32 {
        self.strike_picked(HitKind::Counter, strike.into(), picks)
    }

    #[inline]
    fn may_strike(&self, kind: HitKind) -> bool {
        let is_retaliation = |event: &Event<R>| {
            matches!(event.hit_kind(), Some(HitKind::Counter | HitKind::Reflected))
        };
        let reacts_to_retaliation =
            || matches!(self.occasion, Occasion::React { event, .. } if is_retaliation(event));
        self.can_go_on()
            && !self.was_interrupted
            && !(kind == HitKind::Counter && reacts_to_retaliation())
    }

    /// A blow on one target, if there can be one.
    #[inline]
    fn attempt(&self, target: EntityId, kind: HitKind) -> Option<Attempt> {
        let at = self.roster.find_up(target).filter(|_| self.may_strike(kind))?;
        Some(Attempt { from: self.at, at, kind, can_be_covered: true })
    }

    #[inline]
    fn strike_as(&mut self, target: EntityId, kind: HitKind, strike: Strike) -> Option<Dealt> {
        self.deal(self.attempt(target, kind)?, strike)
    }

    fn strike_picked(
        &mut self,
        kind: HitKind,
        strike: Strike,
        mut picks: impl FnMut(&Entity<R>, &Entity<R>) -> bool,
    ) -> u32 {
        let mut lost = 0u32;
        let next = |ctx: &Self, from| {
            let roster = &ctx.roster;
            (from..roster.len()).find(|&at| roster[at].is_up() && picks(ctx.me(), &roster[at]))
        };
        self.strike_many(kind, strike, next, |hit| lost = lost.saturating_add(hit.lost));
        lost
    }

    /// Strikes each entity that `next` finds at or after an index, and finishes even if this one
    /// falls.
    pub(super) fn strike_many(
        &mut self,
        kind: HitKind,
        strike: Strike,
        mut next: impl FnMut(&Self, usize) -> Option<usize>,
        mut on_hit: impl FnMut(Dealt),
    ) {
        let mut from = 0;
        if self.may_strike(kind) {
            while let Some(at) = next(self, from) {
                self.deal(Attempt { from: self.at, at, kind, can_be_covered: false }, strike)
                    .map(&mut on_hit);
                from = at + 1;
            }
        }
    }

    /// Out of line, so that a game has one copy of the hit however many hooks strike.
    #[inline(never)]
    fn deal(&mut self, attempt: Attempt, strike: Strike) -> Option<Dealt> {
        self.replace_strikes(attempt.at, true);
        self.inner.strike(attempt, |_| strike)
    }
}

/// # Indirect damage, and healing
impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// Deals damage with no attacker, even if this entity has fallen. Shields absorb it, but DEF does not
    /// and nothing reflects it. A [fall](Event::Fell) that it causes names this entity.
    pub fn damage(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<DamageEvent> {
        self.damage_by(target, strike.into(), Route::Unreflected)
    }

    /// Like [`damage`](Self::damage), but it goes past shields.
    pub fn pierce(&mut self, target: EntityId, strike: impl Into<Strike>) -> Option<DamageEvent> {
        self.damage_by(target, strike.into(), Route::Piercing)
    }

    /// Heals by `amount` as statuses [scale](crate::Status::healing_taken) it, up to max HP, and
    /// returns the HP really gained. It does not raise the fallen.
    pub fn heal(&mut self, target: EntityId, amount: u32) -> u32 {
        self.roster.find_up(target).map_or(0, |at| self.inner.heal(at, amount))
    }

    fn damage_by(&mut self, target: EntityId, strike: Strike, route: Route) -> Option<DamageEvent> {
        let at = self.roster.find_up(target)?;
        self.replace_strikes(at, false);
        let by = self.actor().map(|actor| self.roster[actor].id());
        Some(self.inner.damage(by, at, strike, route))
    }

    /// In `perform`, any damage to whom the move is aimed at stands in for the announced strikes, and so
    /// does a blow on another opponent. A cost or a splash does not.
    fn replace_strikes(&mut self, at: usize, is_blow: bool) {
        if self.strikes == Strikes::Owed
            && let Occasion::Perform(&Claim { intent: Some(Intent { target, .. }), .. }) =
                self.occasion
        {
            let victim = &self.roster[at];
            if target == Some(victim.id())
                || (victim.opposes(&self.roster[self.at]) && (is_blow || target.is_none()))
            {
                self.strikes = Strikes::Replaced;
            }
        }
    }
}
