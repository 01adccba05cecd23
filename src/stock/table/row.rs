//! One move in play: whether it can come, whom it is aimed at, and doing it.
//!
//! A parameter named `default` is the default target, which a draw finds once for all its moves.
//! Performing a plain move is forced inline into the turn, and what other moves need is kept out of it.

use alloc::boxed::Box;

use smallvec::SmallVec;

use super::{Amount, OwnDeed, Target};
use crate::{
    AnyStatus, Battle, Caption, Ctx, Entity, EntityId, Intent, Lasts, Name, Polarity, Presence,
    Ratio, Rules, StatusInfo, Strike, Tags, stock::Telegraph,
};

/// A move that has been checked, with every default filled in.
#[derive(Debug)]
pub(crate) struct Row<R: Rules, D> {
    pub name: Name,
    pub text: Name,
    /// Its [`Telegraph::Move`].
    pub key: u32,
    pub is_sudden: bool,
    pub is_urgent: bool,
    pub weight: u32,
    /// Its bit among the moves that are used up, or 0 if it may come again.
    pub once: u64,
    pub max_in_a_row: u32,
    pub turns: Turns,
    /// The shares of HP that it must be above, and at or below.
    pub hp: [Ratio; 2],
    /// Whether it may come on any turn, has no `conditions`, and needs at most the default target.
    pub is_plain: bool,
    /// What else must hold of its entity, from the draw to the action.
    pub conditions: Box<[Condition]>,
    /// `None` if it needs no one.
    pub target: Option<Target>,
    /// What must hold of its target.
    pub target_conditions: Box<[StatusTest]>,
    pub strike: Option<Blows>,
    pub deeds: Box<[CompiledDeed<R, D>]>,
}

impl<R: Rules, D> Row<R, D> {
    pub fn caption(&self) -> Caption<'_> {
        Caption { name: &self.name, text: &self.text }
    }
}

/// The [`Row::hp`] of a move with no condition on HP.
pub(super) const ANY_HP: [Ratio; 2] = [Ratio::ZERO, Ratio::ONE];

/// The turns `from`, `from + every`, and so on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turns {
    pub from: u32,
    pub every: u32,
}

impl Turns {
    #[inline]
    pub fn include(self, turn: u32) -> bool {
        turn >= self.from && (self.every == 1 || (turn - self.from).is_multiple_of(self.every))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Condition {
    Status(StatusTest),
    AlliesAtLeast(u32),
    AlliesAtMost(u32),
    AddsBelow(u32),
}

impl Condition {
    fn holds<R: Rules>(self, me: &Entity<R>, battle: &Battle<R>) -> bool {
        // Its own entity is one of the living.
        let has_allies = |count: usize| battle.living(me.side()).nth(count).is_some();
        match self {
            Self::Status(StatusTest { name, is_held }) => {
                name.is_some_and(|name| battle.will_hold(me, name)) == is_held
            }
            Self::AlliesAtLeast(count) => has_allies(count as usize),
            Self::AlliesAtMost(count) => !has_allies((count as usize).saturating_add(1)),
            Self::AddsBelow(count) => me.adds() < count,
        }
    }
}

/// The default target, unless that is an ally, as under a charm. A move would keep it past the charm.
#[inline(always)]
pub(super) fn default_target<R: Rules>(ctx: &Ctx<'_, R>) -> Option<EntityId> {
    let me = ctx.me();
    let target = ctx.default_target(me)?;
    target.opposes(me).then_some(target.id())
}

/// Whether HP is at or below this share, as a threshold has it.
pub(super) fn is_within<R: Rules>(entity: &Entity<R>, share: Ratio) -> bool {
    u64::from(entity.hp()) * u64::from(Ratio::ONE.basis_points())
        <= u64::from(entity.max_hp()) * u64::from(share.basis_points())
}

/// That a status is held, or that it is not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StatusTest {
    /// `None` for one that a patch has retired.
    pub name: Option<&'static str>,
    pub is_held: bool,
}

impl StatusTest {
    fn is_true_of<R: Rules>(self, entity: &Entity<R>) -> bool {
        entity.statuses().any(|status| Some(status.name) == self.name) == self.is_held
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Blows {
    pub power: Amount,
    pub tags: Tags,
    pub times: u32,
}

impl Blows {
    pub fn strike<R: Rules>(self, me: &Entity<R>) -> Strike {
        Strike::new(self.power.of(|| me.atk())).tagged(self.tags)
    }
}

/// A deed that has been checked.
#[derive(Debug)]
pub(crate) enum CompiledDeed<R: Rules, D> {
    /// The row's one strike.
    Strike,
    Gain(AnyStatus<R>, Lasts),
    Give(AnyStatus<R>, Lasts),
    Lose(StatusFilter),
    Dispel(StatusFilter),
    Heal(Amount),
    Summon {
        recipe: Name,
        count: u32,
        max_adds: u32,
    },
    Own(D),
    /// Its status has been retired since the table was saved.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StatusFilter {
    All(Polarity),
    Named(&'static str),
}

impl StatusFilter {
    fn picks(self, status: &StatusInfo) -> bool {
        self == Self::All(status.polarity) || self == Self::Named(status.name)
    }
}

/// A small battle's targets need no allocation.
type Targets = SmallVec<[EntityId; 8]>;

impl<R: Rules<Telegraph: From<Telegraph>>, D: OwnDeed<R>> Row<R, D> {
    pub fn telegraph(&self) -> R::Telegraph {
        Telegraph::Move(self.key).into()
    }

    #[inline]
    pub fn fits_hp(&self, me: &Entity<R>) -> bool {
        self.hp == ANY_HP || (!is_within(me, self.hp[0]) && is_within(me, self.hp[1]))
    }

    /// What a move that is not plain has to be asked as well.
    #[inline(never)]
    pub fn is_possible(&self, turn: u32, default: Option<EntityId>, ctx: &Ctx<'_, R>) -> bool {
        self.turns.include(turn) && self.conditions_hold(ctx) && self.has_target(default, ctx)
    }

    pub fn conditions_hold(&self, ctx: &Ctx<'_, R>) -> bool {
        self.conditions.iter().all(|condition| condition.holds(ctx.me(), ctx))
    }

    /// Whether there is someone for it to be aimed at, if it needs anyone.
    pub fn has_target(&self, default: Option<EntityId>, ctx: &Ctx<'_, R>) -> bool {
        match self.target {
            None => true,
            Some(Target::Default) if self.target_conditions.is_empty() => default.is_some(),
            Some(Target::Itself) => self.suits(ctx.me()),
            Some(target) => self.candidates(target, ctx).next().is_some(),
        }
    }

    /// Whether an announced move may stay on this target. The engine itself moves one whose opponent is gone,
    /// but knows nothing of conditions, and draws no other move when an ally is gone.
    pub fn can_stay_on(&self, target: EntityId, ctx: &Ctx<'_, R>) -> bool {
        (self.target_conditions.is_empty() && !self.is_friendly())
            || ctx.entity(target).is_some_and(|target| target.is_up() && self.suits(target))
    }

    pub fn is_friendly(&self) -> bool {
        self.target.is_some_and(Target::is_friendly)
    }

    fn suits(&self, target: &Entity<R>) -> bool {
        self.target_conditions.iter().all(|test| test.is_true_of(target))
    }

    /// Those among whom `target` chooses.
    fn candidates<'a>(
        &'a self,
        target: Target,
        ctx: &'a Ctx<'_, R>,
    ) -> impl Iterator<Item = &'a Entity<R>> {
        let me = ctx.me();
        let side = if target.is_friendly() { me.side() } else { me.side().opposite() };
        let is_picked = matches!(target, Target::Default | Target::Random | Target::Weakest);

        ctx.living(side)
            .filter(move |other| (!is_picked || ctx.may_attack(me, other)) && self.suits(other))
    }

    /// The one entity that it is aimed at, if it picks one.
    #[inline]
    fn aim(&self, default: Option<EntityId>, ctx: &mut Ctx<'_, R>) -> Option<EntityId> {
        match self.target? {
            Target::Default if self.target_conditions.is_empty() => default,
            Target::AllOpponents | Target::Itself => None,
            target => self.pick(target, ctx),
        }
    }

    #[inline(never)]
    fn pick(&self, target: Target, ctx: &mut Ctx<'_, R>) -> Option<EntityId> {
        let picked = match target {
            Target::Default => self.candidates(target, ctx).next(),
            Target::Random => {
                let roll = ctx.roll(self.candidates(target, ctx).count() as u32);
                self.candidates(target, ctx).nth(roll as usize)
            }
            Target::WeakestAlly => {
                let scaled =
                    |a: &Entity<R>, b: &Entity<R>| u64::from(a.hp()) * u64::from(b.max_hp());
                self.candidates(target, ctx).min_by(|a, b| scaled(a, b).cmp(&scaled(b, a)))
            }
            _ => self.candidates(target, ctx).min_by_key(|other| other.hp()),
        };
        picked.map(Entity::id)
    }

    /// Finds its target and its power.
    #[inline(always)]
    pub fn intent(&self, default: Option<EntityId>, ctx: &mut Ctx<'_, R>) -> Intent<R> {
        let mut intent = Intent::new(self.telegraph());
        intent.target = self.aim(default, ctx);
        // Strikes with no target would hit every opponent.
        let can_strike = intent.target.is_some() || self.target == Some(Target::AllOpponents);
        match self.strike.filter(|_| can_strike) {
            Some(blows) => intent.strikes(blows.strike(ctx.me()), blows.times),
            None => intent,
        }
    }

    /// `intent`, with its strike as the row and ATK now make it. No event tells of every change of ATK.
    #[inline]
    pub fn as_it_stands(&self, mut intent: Intent<R>, me: &Entity<R>) -> Intent<R> {
        if let Some(blows) = self.strike {
            intent.strike = blows.strike(me);
        }
        intent
    }

    #[inline(always)]
    pub fn perform(&self, ctx: &mut Ctx<'_, R>) {
        let intent = ctx.performing().unwrap_or_else(|| self.telegraph_sudden(ctx));
        // Most moves are one of these, and need no list of targets.
        match *self.deeds {
            [CompiledDeed::Strike] => {
                ctx.strike_as_intended(self.as_it_stands(intent, ctx.me()), drop)
            }
            [CompiledDeed::Gain(ref status, lasts)] => _ = ctx.apply_any(ctx.id(), status, lasts),
            _ => self.do_deeds(&self.deeds, intent, ctx),
        }
    }

    /// Telegraphs a sudden move as it happens, and only then finds its target.
    #[inline(never)]
    fn telegraph_sudden(&self, ctx: &mut Ctx<'_, R>) -> Intent<R> {
        ctx.telegraph(self.telegraph());
        self.intent(default_target(ctx), ctx)
    }

    /// Does the deeds that come before its strike.
    pub fn prepare(&self, intent: Intent<R>, ctx: &mut Ctx<'_, R>) {
        let before =
            self.deeds.iter().take_while(|deed| !matches!(deed, CompiledDeed::Strike)).count();
        self.do_deeds(&self.deeds[..before], intent, ctx);
    }

    #[inline(never)]
    fn do_deeds(&self, deeds: &[CompiledDeed<R, D>], intent: Intent<R>, ctx: &mut Ctx<'_, R>) {
        let (me, mut targets) = (ctx.id(), Targets::new());
        match self.target {
            // A strike finds them itself.
            _ if matches!(deeds.first(), Some(CompiledDeed::Strike)) => {}
            // An own deed may still want one.
            None => ctx.target().into_iter().for_each(|target| targets.push(target)),
            Some(Target::Itself) => targets.push(me),
            Some(Target::AllOpponents) => {
                targets.extend(ctx.living(ctx.me().side().opposite()).map(Entity::id));
            }
            Some(_) => intent.target.into_iter().for_each(|target| targets.push(target)),
        }
        for deed in deeds {
            match *deed {
                CompiledDeed::Strike => {
                    targets.clear();
                    ctx.strike_as_intended(self.as_it_stands(intent, ctx.me()), |hit| {
                        // They are sorted, and most hits come in that order.
                        if targets.last().is_none_or(|&last| last < hit.target) {
                            targets.push(hit.target);
                        } else if let Err(at) = targets.binary_search(&hit.target) {
                            targets.insert(at, hit.target);
                        }
                    });
                }
                CompiledDeed::Gain(ref status, lasts) => _ = ctx.apply_any(me, status, lasts),
                CompiledDeed::Give(ref status, lasts) => {
                    targets.iter().for_each(|&target| _ = ctx.apply_any(target, status, lasts));
                }
                CompiledDeed::Lose(filter) => _ = ctx.dispel(me, |status| filter.picks(status)),
                CompiledDeed::Dispel(filter) => {
                    targets
                        .iter()
                        .for_each(|&target| _ = ctx.dispel(target, |status| filter.picks(status)));
                }
                CompiledDeed::Heal(amount) => {
                    let patient = if self.is_friendly() { targets.first() } else { Some(&me) };
                    if let Some(patient) = patient.and_then(|&patient| ctx.entity(patient)) {
                        ctx.heal(patient.id(), amount.of(|| patient.max_hp()));
                    }
                }
                CompiledDeed::Summon { ref recipe, count, max_adds } => {
                    summon(ctx, recipe, count, max_adds)
                }
                CompiledDeed::Own(ref deed) => deed.perform(ctx, &targets),
                CompiledDeed::Nothing => {}
            }
        }
    }
}

/// Summons as many adds as fit. An entity that has fallen to its own strike's reflection brings no
/// one.
fn summon<R: Rules>(ctx: &mut Ctx<'_, R>, recipe: &str, count: u32, max_adds: u32) {
    let has_fallen = ctx.me().presence() == Presence::Fallen;
    let room = if has_fallen { 0 } else { max_adds.saturating_sub(ctx.me().adds()) };
    for _ in 0..count.min(room) {
        if ctx.recipe(recipe).cloned().is_none_or(|add| ctx.summon(add).is_err()) {
            break;
        }
    }
}
