//! What the rules decide: what a blow comes to, and what is legal. This layer only reads the battle.
//!
//! This file has the game's own say in that.

mod blow;
mod legality;
mod preview;

pub(crate) use self::{
    blow::{Attempt, launch},
    legality::{Legal, RefusalOf},
    preview::{PreviewedBlow, PreviewedHit},
};
pub use self::{
    legality::{Refusal, TargetError},
    preview::{Preview, StrikeResult},
};
use crate::{
    battle::{
        rules::{Rules, Scene},
        state::{Action, Battle, Entity, EntityId, Ruling, Side},
    },
    chance::Rolls,
    damage::{Deflect, HitKind, Strike, Tags},
    effects::StatusInfo,
    pipeline::{Mode, after_armour},
    ratio::Ratio,
};

/// A game's own rules for hits, statuses and actions. Name the type in [`rules!`](crate::rules), as
/// `type Referee = Mine;`.
///
/// Every strike goes through [`cover`](Self::cover), [`deflects`](Self::deflects),
/// [`accuracy`](Self::accuracy) and
/// [`damage`](Self::damage), in that order: an Attack, a skill's, an announced move's, a counter and
/// a preview. Reflected and indirect damage do not.
///
/// A referee has no state. It never changes the real battle, and what it answers must follow
/// from its arguments alone. Each default is the stock rule, and `()` is the referee that keeps them
/// all.
///
/// It may ask the battle anything, a [preview](Battle::preview) and a [check](Battle::check) too.
/// Where the answer needs the method that is asking, the stock rule stands in for that method.
///
/// Guide: [Your own arithmetic](crate::guide::referee).
///
/// ```
/// use miniboss::*;
///
/// struct Classic;
///
/// impl Referee<Game> for Classic {
///     fn accuracy(_: &Blow<Game>) -> Ratio {
///         Ratio::percent(95)
///     }
///
///     // 4 ATK - 2 DEF, and not below 0.
///     fn damage(attack: u32, blow: &Blow<Game>, _: &mut Rolls) -> (u32, Tags) {
///         let armour = blow.target.def().saturating_mul(2);
///         (attack.saturating_mul(4).saturating_sub(armour), Tags::NONE)
///     }
/// }
///
/// rules! {
///     struct Game {
///         type Effects = Effects<Shield, (), ()>;
///         enum Mind { Warden(ShieldedMiniboss) }
///         type Referee = Classic;
///     }
/// }
///
/// let hero = Spawn::new("Hero", Stats::new(600, 20, 4, 12));
/// let battle = Setup::new(Game, [hero], [shielded_miniboss()]).start()?;
/// let preview = battle.preview(EntityId::new(0), EntityId::new(1), 20).unwrap();
/// assert_eq!((preview.accuracy, preview.low.damage), (Ratio::percent(95), 72));
/// # Ok::<(), SetupError>(())
/// ```
#[allow(unused_variables)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a referee for the rules `{R}`",
    label = "not a referee",
    note = "write `impl Referee<{R}> for {Self} {{}}`, and override the methods whose rules you change"
)]
pub trait Referee<R: Rules> {
    // Lets the engine skip questions whose answers it knows.
    #[doc(hidden)]
    const __IS_STOCK: bool = false;

    /// Who takes this blow in its target's place. It is asked once for a blow, and not for a strike
    /// on many or a hit on oneself. An entity that is not up, or the attacker, counts as `None`.
    /// Any other may cover, on either side and targetable or not.
    fn cover(blow: &Blow<'_, R>) -> Option<EntityId> {
        None
    }

    /// Whether the blow's target turns it aside. It is asked once for a blow, after any cover, and for a
    /// strike on many too. [`Event::Deflected`](crate::Event::Deflected) reports it.
    fn deflects(blow: &Blow<'_, R>) -> Option<Deflect> {
        None
    }

    /// The chance that the blow hits. Below 100% it is drawn, once. A blow on oneself can miss too.
    ///
    /// A miss is no hit: it touches no status, and [`Event::Missed`](crate::Event::Missed) reports
    /// it.
    fn accuracy(blow: &Blow<'_, R>) -> Ratio {
        Ratio::ONE
    }

    /// The formula: the damage of a blow that hits, which may be 0, and tags to add, such as
    /// "critical". Statuses then scale, absorb, prevent and reflect it, and they see those tags.
    /// The default is `max(1, attack - DEF)`.
    ///
    /// `attack` is the strike's power after the spread and statuses such as Enrage.
    fn damage(attack: u32, blow: &Blow<'_, R>, rolls: &mut Rolls<'_>) -> (u32, Tags) {
        (after_armour(attack, blow.target.def(), Mode::Tested), Tags::NONE)
    }

    /// Whether `target` resists a status that `source` applies. It is not asked about a buff that an
    /// entity gives itself, such as a boss's shield. A [`Scene`] has no entity, so
    /// there `source` is the target.
    ///
    /// It is asked only about a status that would take effect, and before the target's own statuses
    /// may [refuse](crate::Status::refuses) it. Joining, loading and Defend are never resisted.
    fn resists(
        source: &Entity<R>,
        target: &Entity<R>,
        status: &StatusInfo,
        battle: &Battle<R>,
        rolls: &mut Rolls<'_>,
    ) -> bool {
        false
    }

    /// Whether `user` may Attack, Defend or Flee. `usual` is the stock answer, which is `false` only
    /// for an attack on its own side or on itself.
    ///
    /// It is not asked where the answer must be no: about a target that is not up or not targetable,
    /// Defend with no status to defend with, or Flee where the setup forbids it. Passing has
    /// [its own method](Self::may_pass), a skill has its own [check](crate::Skill::check), and an
    /// announced move goes where it was [aimed](crate::Intent::at) while that target is there.
    fn allows(user: &Entity<R>, action: Action<R>, battle: &Battle<R>, usual: bool) -> bool {
        usual
    }

    /// Whether `user` may Pass at a prompt or a [question](crate::Ctx::ask). `usual` is `false` only at a
    /// question. Whatever the answer, Pass is legal where a prompt would
    /// [list](crate::Prompt::commands) nothing else, and a controller can pass its turn.
    fn may_pass(user: &Entity<R>, battle: &Battle<R>, usual: bool) -> bool {
        usual
    }

    /// Puts a guess or a blank in place of the game's own secrets, in a
    /// [view](crate::BattleEngine::view) for the side `viewer` and again in each fork of it. No one
    /// hears what it does.
    ///
    /// What it leaves must not depend on the secrets. [`Rolls::shuffle`] sees to that for a pile, and
    /// [`Ctx::replace`](crate::Ctx::replace) for an entity.
    /// [`Ctx::questions_mut`](crate::Ctx::questions_mut) reaches a secret in a question.
    /// When each turn is due is no secret, so the order may show who is faster.
    fn conceal(viewer: Side, scene: &mut Scene<'_, R>) {}

    /// Which bearer of a status goes first at a [round's end](crate::Reacts::on_round_end): the
    /// highest, with ties in joining order. For the fastest first, return `bearer.spd().into()`.
    fn precedence(bearer: &Entity<R>, status: &StatusInfo, battle: &Battle<R>) -> i64 {
        0
    }
}

/// The stock rules.
impl<R: Rules> Referee<R> for () {
    const __IS_STOCK: bool = true;
}

impl<R: Rules> Battle<R> {
    /// `None` where the stock rule answers: with no referee, and from inside that same ruling.
    #[inline(always)] // So that the stock referee leaves no code.
    pub(super) fn ask_referee<T>(&self, ruling: Ruling, referee: impl FnOnce() -> T) -> Option<T> {
        if R::Referee::__IS_STOCK { None } else { self.rulings.ask(ruling, referee) }
    }
}

/// One strike on its way to one target, as a [`Referee`] sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Blow<'a, R: Rules> {
    /// The battle, as it stands before the blow.
    pub battle: &'a Battle<R>,
    /// Who deals it.
    pub attacker: &'a Entity<R>,
    /// Who takes it. In [`Referee::cover`], whom it is aimed at.
    pub target: &'a Entity<R>,
    /// [`HitKind::Strike`] or [`HitKind::Counter`].
    pub kind: HitKind,
    /// The strike as it was given. An Attack's has the attacker's ATK, and no tags.
    pub strike: Strike,
    /// The strike's power after the spread and stage 1, multiply, which the formula is given.
    pub attack: u32,
}
