//! The games of the stored files `tests/data/format-3/{rounds,planned,paced}*`: one game of questions,
//! directors and move tables, in three orders of turns. Those files freeze it: its names, its types and
//! what it does must not change.

use std::{convert::Infallible, fmt};

use miniboss::{moves::OwnDeed, *};
use serde::{Deserialize, Serialize};

use crate::vault::{Alarm, Trap, stored};

stored! {
    #[derive(Copy)]
    pub enum Ask { Riddle(u8), Toll }

    #[derive(Copy)]
    pub enum Act {
        /// Asks everyone a riddle, its user a second one, and its user for a toll after the round.
        Quiz,
        /// Is cheap, grants an action, and delays its user and its target.
        Juggle(EntityId),
        Answer(u8),
        /// The rest are the host's. This has the barker ask at the next such moment.
        Cue(Cue),
        /// Cuts the turn short.
        Hush,
        Wound(u32),
    }

    #[derive(Copy)]
    pub enum Cue { RoundStart, TurnStart }

    #[derive(Default)]
    pub struct Ledger {
        pub cue: Option<Cue>,
        /// Who has answered what, in order.
        pub answers: Vec<(EntityId, u8)>,
        /// A view hides it.
        pub secret: u32,
    }

    /// A move table's own deeds.
    pub enum Trick { Pickpocket(u32), Bow }

    /// Plans to attack, and answers by lot.
    pub struct Parrot;
}

pub trait Carnival:
    Rules<Skill = Act, Question = Ask, Shared = Ledger, Data = u32> + Has<Thorns>
{
}

pub type Ringmaster<R> = (Alarm<90>, MoveTable<R, Trick>, (Alarm<20>, Trap));
pub type Strongman = Phases<Parrot, (Alarm<60>, Trap)>;

macro_rules! games {
    ($($rules:ident $mind:ident $($schedule:ty)?;)*) => {$(
        rules! {
            pub struct $rules {
                type Effects = Effects<Shield, (), (), (Stun, Guard, Thorns)>;
                enum $mind {
                    Player(Player),
                    Parrot(Parrot),
                    Ringmaster(Ringmaster<$rules>),
                    Strongman(Strongman),
                }
                type Skill = Act;
                type Question = Ask;
                type Data = u32;
                type Shared = Ledger;
                type Referee = Barker;
                type Director = (Barker, Thorns);
                $(type Schedule = $schedule;)?
                const TAGS: &[(&str, Tags)] = &[("fire", Tags::from_bits(1)), ("loud", Tags::from_bits(4))];
            }
        }

        impl Carnival for $rules {}
    )*};
}

games! {
    InRounds RoundsMind;
    InPlans PlansMind schedule::Planned;
    Paced PacedMind schedule::Timeline;
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl<R: Carnival> Skill<R> for Act {
    type Error = Infallible;

    fn answers(&self, question: Option<Ask>) -> bool {
        match self {
            Self::Quiz | Self::Juggle(_) => question.is_none(),
            Self::Answer(_) => question.is_some(),
            Self::Cue(_) | Self::Hush | Self::Wound(_) => false,
        }
    }

    fn candidates(_: &Entity<R>, _: &Battle<R>) -> impl Iterator<Item = Self> {
        [Self::Answer(0), Self::Quiz].into_iter()
    }

    fn check(&self, _: &Entity<R>, _: &Battle<R>) -> Result<(), Refusal<Infallible>> {
        Ok(())
    }

    fn perform(&self, ctx: &mut Ctx<R>) {
        let me = ctx.id();
        match *self {
            Self::Quiz => {
                let everyone: Vec<_> =
                    ctx.entities().filter(|one| one.is_up()).map(Entity::id).collect();
                for id in everyone {
                    ctx.ask(id, Ask::Riddle(1));
                }
                ctx.ask(me, Ask::Riddle(2));
                ctx.ask_after_round(me, Ask::Toll);
            }
            Self::Juggle(target) => {
                _ = (ctx.set_cost(Ratio::percent(35)), ctx.grant_action());
                _ = (ctx.delay(me, -40), ctx.delay(target, 150));
            }
            Self::Answer(answer) => ctx.shared_mut().answers.push((me, answer)),
            Self::Cue(cue) => ctx.shared_mut().cue = Some(cue),
            Self::Hush => ctx.cut_turn_short(),
            Self::Wound(power) => _ = ctx.pierce(me, power),
        }
    }
}

impl<R: Carnival> OwnDeed<R> for Trick {
    fn perform(&self, ctx: &mut Ctx<R>, targets: &[EntityId]) {
        *ctx.my_data_mut() += match *self {
            Self::Pickpocket(coins) => coins,
            Self::Bow => 100,
        };
        // A question stops play between a table's move and its next draw.
        for &target in targets {
            ctx.ask(target, Ask::Riddle(3));
        }
    }
}

impl<R: Carnival> Controller<R> for Parrot {
    fn plan(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        Choice::Take(ctx.target().map_or(Action::Pass, Action::Attack))
    }

    fn answer(&mut self, ctx: &mut Ctx<R>, _: Ask) -> Choice<R> {
        Choice::Take(Action::Skill(Act::Answer(10 + ctx.roll(90) as u8)))
    }
}

/// Pricks whoever strikes its bearer, and grows as each round ends.
pub struct Thorns;

impl Status for Thorns {
    const NAME: &'static str = "Thorns";
    type State = u32;
}

impl Passive for Thorns {}

impl<R: Carnival> Reacts<R> for Thorns {
    fn on_round_end(power: u32, ctx: &mut Ctx<R>) -> impl Ran {
        ctx.set_status(ctx.id(), Thorns, power + 1);
    }

    fn react(power: u32, ctx: &mut Ctx<R>, event: &Event<R>) -> impl Ran {
        if let Event::Hit { attacker: Some(attacker), damage, .. } = *event
            && damage.kind == HitKind::Strike
        {
            ctx.pierce(attacker, power);
        }
    }
}

/// Asks for a toll on its cue, and keeps the secret.
pub struct Barker;

impl<R: Carnival> Director<R> for Barker {
    fn round_start(scene: &mut Scene<R>) -> impl Ran {
        if scene.shared_mut().cue.take_if(|cue| *cue == Cue::RoundStart).is_some() {
            scene.ask(EntityId::new(0), Ask::Toll);
        }
    }

    fn turn_start(ctx: &mut Ctx<R>) -> impl Ran {
        if ctx.shared_mut().cue.take_if(|cue| *cue == Cue::TurnStart).is_some() {
            ctx.ask(EntityId::new(0), Ask::Toll);
        }
    }
}

impl<R: Carnival> Referee<R> for Barker {
    fn conceal(viewer: Side, scene: &mut Scene<R>) {
        scene.shared_mut().secret = if viewer == Side::Party { 1 } else { 2 };
    }
}
