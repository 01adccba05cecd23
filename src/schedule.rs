//! Other orders of turns than rounds by SPD.
//!
//! Guide: [Your own order of turns](crate::guide::schedules).
//!
//! | In [`rules!`](crate::rules) | The order |
//! |---|---|
//! | nothing | Rounds, in which everyone acts once, the fastest first |
//! | `type Schedule = Timeline;` | [`Timeline`]: the faster act more often |
//! | `type Schedule = Planned;` | [`Planned`]: everyone chooses, and then the round plays out |
//! | `type Schedule = Mine;` | The game's own [`Schedule`] |

use crate::{Action, Battle, Entity, Ratio, Rules};

pub use crate::battle::order::{Due, Plans, Schedule, When};

/// Gauges and conditional turns: the faster act more often, and a cheap action brings the next turn
/// sooner.
///
/// A round is 1,000 ticks. After a turn an entity waits for its cost in basis points, divided by its
/// SPD. So at SPD 10 it acts once a round, and at a cost of 50% twice. What a wait rounds up is
/// [carried](Due::paced) to the next. Its first wait is that of a cost of 100%, and SPD 0 counts as 1.
/// A change of SPD counts from the next wait.
///
/// Guide: [Your own order of turns](crate::guide::schedules).
///
/// ```
/// use miniboss::{schedule::Timeline, *};
///
/// rules! {
///     struct Game {
///         type Effects = Effects<Shield, (), ()>;
///         enum Mind { Warden(ShieldedMiniboss) }
///         type Schedule = Timeline;
///     }
/// }
///
/// let thief = Spawn::new("Thief", Stats::new(60, 9, 4, 25));
/// let battle = Setup::new(Game, [thief], [shielded_miniboss()]).start()?;
/// let turns = battle.forecast(Ratio::ONE).map(|(tick, who)| (tick, who.name()));
/// assert!(turns.take(3).eq([(400, "Thief"), (800, "Thief"), (1_000, "Aegis Warden")]));
/// # Ok::<(), SetupError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timeline;

impl<R: Rules> Schedule<R> for Timeline {
    const TICKS: u32 = 1_000;
    const NAME: &'static str = "Timeline";

    fn due(entity: &Entity<R>, when: When<R>, _: &Battle<R>) -> Option<Due> {
        let cost = match when {
            When::Entered => Ratio::ONE,
            When::TurnEnded { cost, .. } => cost,
            _ => return None,
        };
        Some(Due::paced(cost, entity.spd()))
    }
}

/// Rounds in which everyone [plans](crate::Controller::plan) an action first, and then they play out
/// by SPD.
///
/// Defend goes first, with priority 1, and lasts until the round ends. A round is one tick, so a
/// delay is in rounds, and costs change nothing.
///
/// Guide: [Plans](crate::guide::plans).
///
/// ```
/// use miniboss::{schedule::Planned, *};
///
/// rules! {
///     struct Game {
///         type Effects = Effects<Shield, (), (), Guard>;
///         enum Mind { Player(Player), Warden(ShieldedMiniboss) }
///         type Schedule = Planned;
///     }
/// }
///
/// let knight = Spawn::new("Knight", Stats::new(60, 9, 4, 1)).controller(Player);
/// let mut battle = Setup::new(Game, [knight], [shielded_miniboss()]).start()?;
/// battle.run(&mut ());
/// assert!(battle.prompt().unwrap().is_plan());
/// battle.submit(EntityId::new(0), Action::Defend, &mut ())?;
/// assert_eq!(battle.next_to_act().map(Entity::name), Some("Knight"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Planned;

impl<R: Rules> Schedule<R> for Planned {
    const TICKS: u32 = 1;
    const NAME: &'static str = "Planned";
    const PLANS: Plans = Plans::EachRound;

    fn due(_: &Entity<R>, when: When<R>, _: &Battle<R>) -> Option<Due> {
        match when {
            When::Round(_) => Some(Due::NEXT),
            When::Planned(Action::Defend) => Some(Due::NEXT.priority(1)),
            _ => None,
        }
    }
}
