//! Looking ahead to an entity's next action: its statuses by then, and all the blows that it has announced.

use core::{mem, ops::Deref};

use smallvec::SmallVec;

use crate::{
    battle::{
        change::Occasion,
        hooks::Controller,
        referee::Preview,
        rules::Rules,
        state::{Battle, Entity, EntityId, INLINE, Intent, Resume, TurnPart},
    },
    chance::{Dice, Luck},
    damage::{DamageEvent, HitKind, Strike},
    effects::{Edge, Layout, Upkeep},
};

type Totals = SmallVec<[Preview; INLINE]>;

impl<R: Rules> Battle<R> {
    /// Whether an entity holds the status of this [name](crate::Status::NAME), and neither its own turn
    /// nor the present round will end that before it next acts. A controller that chooses its next move
    /// as a turn ends wants this.
    pub fn will_hold(&self, entity: &Entity<R>, status: &str) -> bool {
        let bit = R::Effects::TABLE.position(status).map_or(0, |at| 1 << at);
        entity.effects.held() & bit != 0 && self.lasting(entity).held() & bit != 0
    }

    fn lasting(&self, entity: &Entity<R>) -> R::Effects {
        let mut effects = entity.effects;
        let turn = self.clock.turn.filter(|turn| turn.entity == entity.id());
        if turn.is_some_and(|turn| turn.part != TurnPart::Closing) {
            return effects;
        }
        effects.count_down(Edge::End);
        if self.clock.is_ending_round {
            effects.count_down_rounds();
        } else if self.roster.has_round_statuses() && self.is_done_for_the_round(entity) {
            effects.count_this_round(true);
            effects.count_down_rounds();
        }
        effects.count_down(Edge::Start);
        effects
    }

    /// Whether a round is under way in which the entity is known to begin no more turns.
    fn is_done_for_the_round(&self, entity: &Entity<R>) -> bool {
        let is_active = self.active().is_some_and(|active| active.id() == entity.id());
        // Its next turn is not booked until this one has ended.
        let may_be_booked = Self::SCHEDULED && Self::TICKS_IN_A_ROUND > 1 && is_active;
        self.round() > 0
            && !(may_be_booked || self.clock.is_starting_round)
            && self.resume() != Resume::AfterRound
            && self.waiting().all(|other| other.id() != entity.id())
    }

    /// What the strikes that an entity has [announced](Entity::intent) would do now, if none missed: a
    /// preview for each entity that takes any, with the totals of all its blows. It is empty if there are
    /// none.
    ///
    /// Each blow meets what the last has left, so shields break and guardians fall on the way. `accuracy`
    /// and `deflected` are those of the first blow that can hit. It works on a copy of the battle, in which
    /// the attacker has only the statuses that it [will hold](Self::will_hold). The only hook that runs is
    /// [`Controller::before_preview`].
    ///
    /// ```
    /// use miniboss::{moves::*, *};
    ///
    /// let jab = MoveTable::new([Move::new("Jab").does(Deed::strike(4).blows(3))]);
    /// let hero = Spawn::new("Hero", Stats::new(60, 1, 0, 9)).status(Shield, 7, Lasts::Forever);
    /// let boxer = Spawn::new("Boxer", Stats::new(40, 0, 0, 1)).controller(jab);
    /// let mut battle = Setup::new(Stock, [hero], [boxer]).start()?;
    /// battle.step(&mut ());
    ///
    /// let total = battle.preview_intent(EntityId::new(1))[0].high;
    /// assert_eq!((total.absorbed, total.lost), (7, 5));
    /// # Ok::<(), SetupError>(())
    /// ```
    pub fn preview_intent(
        &self,
        attacker: EntityId,
    ) -> impl IntoIterator<Item = Preview> + Deref<Target = [Preview]> + use<R> {
        let mut totals = Totals::new();
        let intent = self.entity(attacker).and_then(Entity::intent);
        if let Some(intent) = intent.filter(|intent| intent.times > 0) {
            for end in [0, 1] {
                self.add_up_blows(attacker, intent, end, &mut totals);
            }
        }
        // Harder blows may end sooner, as when what is reflected fells the attacker.
        for total in totals.iter_mut().filter(|total| total.low.lost > total.high.lost) {
            mem::swap(&mut total.low, &mut total.high);
        }
        totals
    }

    /// Deals every blow at its low `end`, 0, or at its high one.
    fn add_up_blows(
        &self,
        attacker: EntityId,
        mut intent: Intent<R>,
        end: usize,
        totals: &mut Totals,
    ) {
        let Some((from, entity)) = self.roster.locate(attacker) else { return };
        let side = entity.side();
        let targets: SmallVec<[EntityId; INLINE]> = match intent.target {
            Some(target) => SmallVec::from_slice(&[target]),
            None => self.living(side.opposite()).map(Entity::id).collect(),
        };
        let mut copy = self.copy();
        copy.rulings = self.rulings.for_copy();
        copy.roster[from].effects = self.lasting(entity);
        if !self.dice.is_fixed() {
            copy.dice = Dice::new([Luck::Low, Luck::High][end]);
        }
        copy.change(&mut (), |this| {
            if let Some(controller) = entity.controller() {
                this.with_scene(Occasion::Plain, |scene| {
                    // A hook that previewed the same move would never end.
                    scene.interrupt(attacker);
                    scene.act_as(from, |ctx| controller.before_preview(ctx, &mut intent));
                });
            }
            this.battle.dice = self.dice.clone();
            for _ in 0..intent.times {
                // A strike on many finishes even if its attacker falls on the way.
                let Some(from) = this.battle.roster.find_up(attacker) else { return };
                for &target in &targets {
                    if let Some(seen) = this.battle.preview_blow(
                        from,
                        target,
                        intent.strike,
                        intent.target.is_some(),
                    ) {
                        add(
                            totals,
                            seen.preview,
                            end,
                            this.deal_previewed(&seen, intent.strike, end),
                        );
                    }
                }
            }
        });
    }
}

/// Adds a blow's `hit` to one end of the totals of whoever took it.
fn add(totals: &mut Totals, blow: Preview, end: usize, hit: DamageEvent) {
    let at = totals.iter().position(|total| total.target == blow.target).unwrap_or_else(|| {
        let nothing = DamageEvent::begin(HitKind::Strike, Strike::new(0));
        totals.push(Preview { low: nothing, high: nothing, ..blow });
        totals.len() - 1
    });
    let total = &mut totals[at];
    if total.accuracy.basis_points() == 0 && blow.accuracy > total.accuracy {
        (total.accuracy, total.deflected) = (blow.accuracy, blow.deflected);
    }
    let sum = if end == 0 { &mut total.low } else { &mut total.high };
    *sum = DamageEvent {
        kind: hit.kind,
        tags: sum.tags | hit.tags,
        attack: sum.attack.saturating_add(hit.attack),
        damage: sum.damage.saturating_add(hit.damage),
        absorbed: sum.absorbed.saturating_add(hit.absorbed),
        prevented: sum.prevented.saturating_add(hit.prevented),
        lost: sum.lost.saturating_add(hit.lost),
        reflected: sum.reflected.saturating_add(hit.reflected),
    };
}
