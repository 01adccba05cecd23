//! What controllers and skills act through.

mod claims;
mod hits;
pub(crate) mod presence;
mod statuses;

use core::{fmt, ops::Deref};

use super::{
    entity::Entity,
    event::Event,
    id::EntityId,
    intent::{Claim, Mechanic},
    rules::Rules,
    scene::{Buffer, Scene},
    state::{Battle, Outcome},
};
use crate::{ratio::Ratio, stats::Stats};

/// Why a hook is running.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a, R: Rules> {
    /// The claim that it is to perform.
    pub claim: Option<&'a Claim<R>>,
    /// Whether it reacts to a counterattack.
    pub answers_counter: bool,
}

impl<R: Rules> Call<'_, R> {
    pub const PLAIN: Self = Self { claim: None, answers_counter: false };
}

/// A battle in the hands of one entity's controller or skill. It dereferences to [`Battle`].
///
/// Every change takes effect at once, and the reactions to it run when the hook returns. Anything
/// aimed at an entity that is not up does nothing, and its result says so.
///
/// ```
/// use miniboss::{Ctx, Rules};
///
/// /// Heals the user by the HP that its target really lost.
/// fn drain<R: Rules>(ctx: &mut Ctx<R>) -> Option<u32> {
///     let hit = ctx.strike(ctx.target()?, ctx.me().atk())?;
///     Some(ctx.heal(ctx.id(), hit.lost))
/// }
/// ```
pub struct Ctx<'a, R: Rules> {
    scene: Scene<'a, R, Buffer<R>>,
    me: usize,
    call: Call<'a, R>,
    /// Which of the entity's mechanics is running.
    mechanic: Mechanic,
    /// Whether the entity was already down, and is answering its fall.
    parting: bool,
    /// Whether the announced strikes have been dealt.
    delivered: bool,
}

impl<'a, R: Rules> Ctx<'a, R> {
    #[inline(always)]
    pub(super) fn new(scene: Scene<'a, R, Buffer<R>>, me: usize, call: Call<'a, R>) -> Self {
        let parting = !scene.battle.roster[me].is_up();
        Self { scene, me, call, mechanic: Mechanic::ROOT, parting, delivered: false }
    }

    /// Whether the entity has not fallen or left since the hook began.
    #[inline]
    pub(crate) fn goes_on(&self) -> bool {
        self.me().is_up() || self.parting
    }

    /// The entity that is acting.
    #[inline]
    pub fn me(&self) -> &Entity<R> {
        &self.scene.battle.roster[self.me]
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> EntityId {
        self.me().id
    }

    /// The target of the announced action that is being performed, or else the default target.
    #[inline]
    pub fn target(&self) -> Option<EntityId> {
        let announced = self.performing().and_then(|intent| intent.target);
        announced.or_else(|| self.default_target(self.me()).map(Entity::id))
    }

    /// A uniform draw from 0 to `bound - 1`. A bound of 0 or 1 gives 0 and draws nothing.
    pub fn roll(&mut self, bound: u32) -> u32 {
        self.scene.battle.dice.roll(bound)
    }

    /// Draws once, and returns `true` with this probability: on the high rolls.
    pub fn chance(&mut self, probability: Ratio) -> bool {
        let whole = Ratio::ONE.basis_points();
        self.roll(whole) >= whole.saturating_sub(probability.basis_points())
    }

    /// The game's shared data.
    #[inline]
    pub fn shared_mut(&mut self) -> &mut R::Shared {
        &mut self.scene.battle.shared
    }

    /// The game's data in the entity that is acting.
    #[inline]
    pub fn my_data_mut(&mut self) -> &mut R::Data {
        &mut self.scene.battle.roster[self.me].data
    }

    /// The game's data in an entity, whether it is up or not.
    #[inline]
    pub fn data_mut(&mut self, entity: EntityId) -> Option<&mut R::Data> {
        let at = self.roster.find_present(entity)?;
        Some(&mut self.scene.battle.roster[at].data)
    }

    /// Sets the base stats of an entity, whether it is up or not. Max HP stays at least 1, and
    /// lowering it lowers HP to fit, which is no damage. SPD counts from the next round.
    pub fn set_stats(&mut self, entity: EntityId, stats: Stats) {
        let Some(at) = self.roster.find_present(entity) else { return };
        let stats = Stats { max_hp: stats.max_hp.max(1), ..stats };
        let target = &mut self.scene.battle.roster[at];
        let hp = target.hp.min(stats.max_hp);
        (target.stats, target.hp, target.alarm) = (stats, hp, target.threshold.scale(stats.max_hp));
        self.scene.battle.order.stale |= target.is_off_pace();
        self.scene.emit(at, || Event::StatsChanged { entity, stats, hp });
    }

    /// Gives this entity another action in this turn. It does nothing in another's turn, or once
    /// the turn's actions are over.
    pub fn grant_action(&mut self) {
        let id = self.id();
        if let Some(turn) = self.scene.battle.clock.turn.as_mut().filter(|turn| turn.entity == id) {
            turn.allowed = turn.allowed.saturating_add(1);
        }
    }

    /// Ends the battle when this step ends, whoever is up. The first call in a step decides.
    pub fn end_battle(&mut self, outcome: Outcome) {
        self.scene.step.verdict.get_or_insert(outcome);
        self.scene.step.unsettled = true;
    }
}

impl<R: Rules> Deref for Ctx<'_, R> {
    type Target = Battle<R>;

    #[inline]
    fn deref(&self) -> &Battle<R> {
        self.scene.battle
    }
}

impl<R: Rules> fmt::Debug for Ctx<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ctx").field("me", &self.id()).field("battle", &**self).finish()
    }
}
