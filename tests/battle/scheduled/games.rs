//! The same small game under each schedule.

use miniboss::{schedule::*, *};

use crate::{
    lab::Fight,
    schedules::SidePhases,
    script::{Do, Script},
};

/// Rules in which a test can do anything.
pub trait Game:
    Rules<Controller: From<Player> + From<Script<Self>>, Skill = Do<Self>, Shared = Vec<u64>>
{
}

macro_rules! games {
    ($($rules:ident $mind:ident $schedule:ty;)*) => {$(
        rules! {
            pub struct $rules {
                type Effects = Effects<Shield, (), (), (Poison, Stun, Guard, Slow)>;
                enum $mind {
                    Player(Player),
                    Script(Script<$rules>),
                    Nested(Box<Phases<(Script<$rules>, Player), Player>>),
                }
                type Skill = Do<$rules>;
                type Shared = Vec<u64>;
                type Schedule = $schedule;
            }
        }

        impl Game for $rules {}
    )*};
}

games! {
    Timed TimedMind Priced;
    Plotted PlottedMind Mended;
    Phased PhasedMind SidePhases;
    Odd OddMind Told;
}

/// Halves SPD.
pub struct Slow;

impl Status for Slow {
    const NAME: &'static str = "Slow";
    type State = ();

    fn stat((): (), stat: Stat, value: u32) -> u32 {
        if stat == Stat::Spd { value / 2 } else { value }
    }
}

impl Passive for Slow {}

/// The timeline, on which Defend costs 60%.
pub struct Priced;

impl<R: Rules> Schedule<R> for Priced {
    const NAME: &'static str = "Priced";
    const TICKS: u32 = <Timeline as Schedule<R>>::TICKS;

    fn due(entity: &Entity<R>, when: When<R>, battle: &Battle<R>) -> Option<Due> {
        Timeline::due(entity, when, battle)
    }

    fn cost(_: &Entity<R>, action: Action<R>, _: &Battle<R>) -> Ratio {
        Ratio::percent(if action == Action::Defend { 60 } else { 100 })
    }
}

/// Planned rounds, in which a pass draws for its place and a plan to flee may become Defend.
pub struct Mended;

impl<R: Rules> Schedule<R> for Mended {
    const NAME: &'static str = "Mended";
    const TICKS: u32 = <Planned as Schedule<R>>::TICKS;
    const PLANS: Plans = <Planned as Schedule<R>>::PLANS;

    fn due(entity: &Entity<R>, when: When<R>, battle: &Battle<R>) -> Option<Due> {
        match when {
            When::Planned(Action::Pass) => Some(Due::NEXT.priority(-1).plus_roll(3)),
            _ => Planned::due(entity, when, battle),
        }
    }

    fn mend(user: &Entity<R>, plan: Action<R>, _: &Battle<R>) -> Option<Action<R>> {
        (plan == Action::Flee).then_some(if user.hp() > 1 { Action::Defend } else { plan })
    }
}

/// Has no ticks in a round. Everyone waits for its ATK, and with none is never due.
pub struct Told;

impl<R: Rules> Schedule<R> for Told {
    const NAME: &'static str = "Told";
    const TICKS: u32 = 0;

    fn due(entity: &Entity<R>, when: When<R>, _: &Battle<R>) -> Option<Due> {
        let wait = entity.atk().checked_sub(1)?;
        matches!(when, When::Entered | When::TurnEnded { .. }).then_some(Due::after(wait))
    }
}

/// An entity with 100 HP, ATK 10 and DEF 0, that runs `script`.
pub fn unit<R: Game>(spd: u32, script: Script<R>) -> Spawn<R> {
    Spawn::new("Someone", Stats::new(100, 10, 0, spd)).controller(script)
}

/// One that does nothing.
pub fn idle<R: Game>(spd: u32) -> Spawn<R> {
    unit(spd, Script::IDLE)
}

/// One that the test plays.
pub fn player<R: Game>(spd: u32) -> Spawn<R> {
    idle(spd).controller(Player)
}

pub fn forecast<R: Rules>(battle: &Battle<R>, percent: u32, turns: usize) -> Vec<(u64, EntityId)> {
    let forecast = battle.forecast(Ratio::percent(percent)).take(turns);
    forecast.map(|(tick, entity)| (tick, entity.id())).collect()
}

impl<R: Rules> Fight<R> {
    /// Plays up to `count` more turns, passing at prompts, and gives the tick and entity of each.
    pub fn ticks(&mut self, count: usize) -> Vec<(u64, EntityId)> {
        let mut turns = Vec::new();
        while turns.len() < count && self.battle.outcome().is_none() {
            let seen = self.sink.1.len();
            match self.battle.progress() {
                Progress::Prompt => self.command(Action::Pass),
                _ => self.turns(1),
            };
            turns.extend(self.sink.1[seen..].iter().filter_map(|event| match *event {
                Event::TurnStarted { entity, .. } => Some((self.battle.tick(), entity)),
                _ => None,
            }));
        }
        turns
    }

    /// Plays to the next prompt, and says whose it is and whether it is for a plan.
    pub fn asks(&mut self) -> (EntityId, bool) {
        let prompt = self.run().battle.prompt().unwrap();
        (prompt.entity().id(), prompt.is_plan())
    }

    /// Those who may give a plan now.
    pub fn picks(&self) -> Vec<EntityId> {
        (0..9)
            .map(EntityId::new)
            .filter(|&id| self.battle.prompt_for(id).is_some_and(Prompt::is_plan))
            .collect()
    }
}
