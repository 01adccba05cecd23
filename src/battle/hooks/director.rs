//! Code that belongs to no controller: the battle's own, and that of statuses.

use super::{
    Member, OnEvent, OnStart, OnTurnEnd, OnTurnStart, Ran,
    members::{OnRoundEnd, OnRoundStart},
    written::Unwritten,
};
use crate::{
    battle::{
        Event,
        change::{Ctx, Scene},
        rules::Rules,
        state::Listens,
    },
    effects::Status,
};

/// Code that belongs to the battle: weather, a side's screen, waves or a way to win.
///
/// Name it in [`rules!`](crate::rules), as in `type Director = (Weather, Thorns, Waves);`. That list
/// holds directors and the statuses that [react](Reacts), and runs from left to right. A hook that is
/// written always runs, and one that is not costs nothing. Each but `react` is a
/// [step](crate::guide::_07_rules#steps-and-reactions) of its own.
///
/// A director has no entity, no turn and no state. What it must remember goes in the game's
/// [shared data](Ctx::shared_mut), which is cloned and saved with the battle.
///
/// Guide: [Directors, and statuses that react](crate::guide::directors).
///
/// ```
/// use miniboss::*;
///
/// /// The party wins if it holds out for three rounds.
/// struct Siege;
///
/// impl Director<Game> for Siege {
///     fn round_end(scene: &mut Scene<Game>) -> impl Ran {
///         if scene.round() == 3 {
///             scene.end_battle(Outcome::PartyWon);
///         }
///     }
/// }
///
/// rules! {
///     struct Game {
///         type Effects = Effects<(), (), ()>;
///         type Director = Siege;
///     }
/// }
///
/// let guard = Spawn::new("Guard", Stats::new(40, 1, 0, 1));
/// let ogre = Spawn::new("Ogre", Stats::new(99, 12, 0, 2));
/// let mut battle = Setup::new(Game, [guard], [ogre]).start()?;
/// assert_eq!((battle.run(&mut ()), battle.round()), (Some(Outcome::PartyWon), 3));
/// # Ok::<(), SetupError>(())
/// ```
#[allow(unused_variables)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be in `type Director` of the rules `{R}`",
    label = "each member must be a director, or a status of these rules that reacts",
    note = "implement `Director<{R}>`; or for a status, implement `Reacts<{R}>` and add it to `type Effects`",
    note = "a tuple holds up to 12, and tuples nest"
)]
pub trait Director<R: Rules>: Sized + 'static {
    /// The kinds of event that [`react`](Self::react) hears, about anyone. By default that is all but
    /// actions: `Listens::EVERYONE | Listens::ACTED` adds those, and `Listens::HITS` is hits alone.
    ///
    /// Return the same answer each time.
    fn hears() -> Listens {
        Listens::EVERYONE
    }

    /// Runs once as the battle starts, before any controller does.
    fn start(scene: &mut Scene<'_, R>) -> impl Ran {
        Unwritten::<Self, OnStart>::NEW
    }

    /// Runs as a round starts, before its order is fixed and its plans are asked for. So an entity that
    /// comes in now acts in this round, and a change of SPD counts in it.
    fn round_start(scene: &mut Scene<'_, R>) -> impl Ran {
        Unwritten::<Self, OnRoundStart>::NEW
    }

    /// Runs as the entity whose turn starts, stunned or not: after its statuses' ticks, and before its
    /// controller.
    fn turn_start(ctx: &mut Ctx<'_, R>) -> impl Ran {
        Unwritten::<Self, OnTurnStart>::NEW
    }

    /// Runs as the entity whose turn ends, stunned or not: after its controller and its statuses' ticks,
    /// and before durations count down.
    #[inline]
    fn turn_end(ctx: &mut Ctx<'_, R>) -> impl Ran {
        Unwritten::<Self, OnTurnEnd>::NEW
    }

    /// Runs after a round's last turn, before durations count down. It runs before a timeout, and not
    /// once the battle has ended.
    fn round_end(scene: &mut Scene<'_, R>) -> impl Ran {
        Unwritten::<Self, OnRoundEnd>::NEW
    }

    /// Hears an event, after the hook or action that caused it and before any controller does. [`Event`]
    /// marks the kinds that can be heard.
    #[inline]
    fn react(scene: &mut Scene<'_, R>, event: &Event<R>) -> impl Ran {
        Unwritten::<Self, OnEvent<'static, R>>::NEW
    }

    // Only this crate can name `Member`, so only its tuples and statuses can override these.
    #[doc(hidden)]
    const __LEN: usize = 1;

    // The bits of the statuses in the list.
    #[doc(hidden)]
    const __STATUSES: u64 = 0;

    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))] // So that the member is a constant.
    fn __for_each(visit: &mut impl FnMut(Member<R>)) {
        visit(Member::director::<Self>());
    }
}

/// The behaviour of a status that needs the battle: thorns, a burn or a bomb.
///
/// Its hooks run as its bearer, with or without a controller, and are given its state as it stands. To
/// change that, call [`Ctx::set_status`]. They run in its place in the rules' list of
/// [directors](Director), and rules that leave it off that list do not compile.
///
/// Guide: [Directors, and statuses that react](crate::guide::directors).
///
/// ```
/// use miniboss::*;
///
/// /// Gives its bearer a shield as each of its turns ends, and fades.
/// struct Bark;
///
/// impl Status for Bark {
///     const NAME: &'static str = "Bark";
///     type State = u32;
///
///     fn is_spent(points: u32) -> bool {
///         points == 0
///     }
/// }
///
/// impl Passive for Bark {}
///
/// impl Reacts<Game> for Bark {
///     fn on_turn_end(points: u32, ctx: &mut Ctx<Game>) -> impl Ran {
///         ctx.gain(Shield, points, Lasts::Forever);
///         ctx.set_status(ctx.id(), Bark, points - 1);
///     }
/// }
///
/// rules! {
///     struct Game {
///         type Effects = Effects<Shield, (), (), Bark>;
///         type Director = Bark;
///     }
/// }
///
/// let oak = Spawn::new("Oak", Stats::new(9, 0, 0, 9)).status(Bark, 3, Lasts::Forever);
/// let ant = Spawn::new("Ant", Stats::new(9, 1, 0, 1));
/// let mut battle = Setup::new(Game, [oak], [ant]).round_limit(4).start()?;
/// battle.run(&mut ());
/// let oak = battle.entity(EntityId::new(0)).unwrap();
/// assert_eq!((oak.status(Shield), oak.status(Bark)), (Some(3 + 2 + 1 - 4), None));
/// # Ok::<(), SetupError>(())
/// ```
#[allow(unused_variables)]
pub trait Reacts<R: Rules>: Status {
    /// Whose events [`react`](Self::react) hears. By default they are its bearer's, other than its
    /// actions. A hit is about its target, so a status that answers its bearer's own blows needs
    /// `Listens::EVERYONE`. If [`Listens::only`] leaves out the kind of its own end, it does not hear that.
    ///
    /// Return the same answer each time.
    fn hears() -> Listens {
        Listens::OWN
    }

    /// Runs as its bearer's turn starts, when [`Director::turn_start`] does.
    fn on_turn_start(state: Self::State, ctx: &mut Ctx<'_, R>) -> impl Ran {
        Unwritten::<Self, OnTurnStart>::NEW
    }

    /// Runs as its bearer's turn ends, when [`Director::turn_end`] does.
    fn on_turn_end(state: Self::State, ctx: &mut Ctx<'_, R>) -> impl Ran {
        Unwritten::<Self, OnTurnEnd>::NEW
    }

    /// Runs as a round ends, for each bearer that is up. They go by the referee's
    /// [precedence](crate::Referee::precedence), and then in joining order.
    #[inline]
    fn on_round_end(state: Self::State, ctx: &mut Ctx<'_, R>) -> impl Ran {
        Unwritten::<Self, OnRoundEnd>::NEW
    }

    /// Hears what happened while it was held, and then its own end. That is its
    /// [`StatusEnded`](Event::StatusEnded), or else its bearer's [`Fell`](Event::Fell) or
    /// [`Left`](Event::Left). Once it has ended, `state` is the last that it had.
    ///
    /// It still answers blows that have since spent it or felled its bearer, and a refusal that has spent
    /// it. Any other ending cancels what it has yet to hear. In reserve it hears nothing.
    ///
    /// A fallen bearer can [damage](Ctx::damage) others, but can strike only in answer to its own fall.
    #[inline]
    fn react(state: Self::State, ctx: &mut Ctx<'_, R>, event: &Event<R>) -> impl Ran {
        Unwritten::<Self, OnEvent<'static, R>>::NEW
    }
}
