//! Rules whose list of directors and statuses runs a test's code.

use miniboss::*;

pub use crate::lab::{A, B, C, D};
use crate::{
    lab,
    script::{self, Do},
};

pub type Fight = lab::Fight<Theatre>;
pub type Script = script::Script<Theatre>;
pub type Happening = Event<Theatre>;
type Heard = fn(u32, &mut Ctx<Theatre>, &Happening);

/// The shared data: what the hooks do, and what they leave for the test.
#[derive(Clone, Debug)]
pub struct Cues {
    pub start: fn(&mut Scene<Theatre>),
    pub round_start: fn(&mut Scene<Theatre>),
    pub turn_start: fn(&mut Ctx<Theatre>),
    pub turn_end: fn(&mut Ctx<Theatre>),
    pub round_end: fn(&mut Scene<Theatre>),
    pub react: fn(&mut Scene<Theatre>, &Happening),
    pub husk_turn_start: fn(&mut Ctx<Theatre>),
    pub husk_turn_end: fn(&mut Ctx<Theatre>),
    pub husk_round_end: fn(&mut Ctx<Theatre>),
    pub husk: Heard,
    pub scout: Heard,
    pub last: fn(&mut Scene<Theatre>, &Happening),
    /// The rounds for which blows on the party are halved.
    pub screen: u32,
    pub trace: Vec<String>,
}

pub const QUIET: Cues = Cues {
    start: |_| {},
    round_start: |_| {},
    turn_start: |_| {},
    turn_end: |_| {},
    round_end: |_| {},
    react: |_, _| {},
    husk_turn_start: |_| {},
    husk_turn_end: |_| {},
    husk_round_end: |_| {},
    husk: |_, _, _| {},
    scout: |_, _, _| {},
    last: |_, _| {},
    screen: 0,
    trace: Vec::new(),
};

impl Default for Cues {
    fn default() -> Self {
        QUIET
    }
}

/// The first in the list.
pub struct First;

impl Director<Theatre> for First {
    fn start(scene: &mut Scene<Theatre>) -> impl Ran {
        (scene.shared().start)(scene);
    }

    fn round_start(scene: &mut Scene<Theatre>) -> impl Ran {
        (scene.shared().round_start)(scene);
    }

    fn turn_start(ctx: &mut Ctx<Theatre>) -> impl Ran {
        (ctx.shared().turn_start)(ctx);
    }

    fn turn_end(ctx: &mut Ctx<Theatre>) -> impl Ran {
        (ctx.shared().turn_end)(ctx);
    }

    fn round_end(scene: &mut Scene<Theatre>) -> impl Ran {
        (scene.shared().round_end)(scene);
    }

    fn react(scene: &mut Scene<Theatre>, event: &Happening) -> impl Ran {
        (scene.shared().react)(scene, event);
    }
}

/// The last in the list, which hears only hits and actions.
pub struct Last;

impl Director<Theatre> for Last {
    fn hears() -> Listens {
        Listens::HITS | Listens::ACTED
    }

    fn react(scene: &mut Scene<Theatre>, event: &Happening) -> impl Ran {
        (scene.shared().last)(scene, event);
    }
}

macro_rules! amounts {
    ($($(#[$doc:meta])* $name:ident $(refuses $refuses:expr)?;)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Status for $name {
            const NAME: &'static str = stringify!($name);
            type State = u32;

            fn is_spent(amount: u32) -> bool {
                amount == 0
            }

            fn strength(amount: u32) -> impl Into<i64> {
                amount
            }

            $(fn refuses(amount: &mut u32, incoming: &StatusInfo) -> bool {
                *amount -= 1;
                incoming.name == $refuses
            })?
        }
    )*};
}

amounts! {
    /// Hurts whoever hits its bearer.
    Thorns;
    /// Hurts its bearer as each round ends.
    Burn;
    /// A shield that runs a test's code, and spends a point to refuse a stun.
    Husk refuses Stun::NAME;
    /// Hears everyone, and runs a test's code.
    Scout;

}

/// Turns a spell back for each charge.
pub struct Mirror;

impl Status for Mirror {
    const NAME: &'static str = "Mirror";
    type State = u32;

    fn is_spent(charges: u32) -> bool {
        charges == 0
    }

    fn deflected(charges: &mut u32, how: Deflect) {
        *charges -= u32::from(how == Deflect::Back);
    }
}

impl Passive for Thorns {}
impl Passive for Burn {}
impl Passive for Scout {}
impl Passive for Mirror {}

impl Absorbs for Husk {
    fn absorb(points: &mut u32, damage: u32, hit: &HitView) -> u32 {
        Shield::absorb(points, damage, hit)
    }
}

impl<R: Rules> Reacts<R> for Thorns {
    fn react(thorns: u32, ctx: &mut Ctx<R>, event: &Event<R>) -> impl Ran {
        if let Event::Hit { attacker: Some(attacker), .. } = *event {
            ctx.damage(attacker, thorns);
        }
    }
}

impl<R: Rules> Reacts<R> for Burn {
    fn on_round_end(burn: u32, ctx: &mut Ctx<R>) -> impl Ran {
        ctx.damage(ctx.id(), burn);
    }
}

impl Reacts<Theatre> for Husk {
    fn on_turn_start(_: u32, ctx: &mut Ctx<Theatre>) -> impl Ran {
        (ctx.shared().husk_turn_start)(ctx);
    }

    fn on_turn_end(_: u32, ctx: &mut Ctx<Theatre>) -> impl Ran {
        (ctx.shared().husk_turn_end)(ctx);
    }

    fn on_round_end(_: u32, ctx: &mut Ctx<Theatre>) -> impl Ran {
        (ctx.shared().husk_round_end)(ctx);
    }

    fn react(points: u32, ctx: &mut Ctx<Theatre>, event: &Happening) -> impl Ran {
        (ctx.shared().husk)(points, ctx, event);
    }
}

impl Reacts<Theatre> for Scout {
    fn hears() -> Listens {
        Listens::EVERYONE
    }

    fn react(state: u32, ctx: &mut Ctx<Theatre>, event: &Happening) -> impl Ran {
        (ctx.shared().scout)(state, ctx, event);
    }
}

pub const SPELL: Tags = Tags::from_bits(1);
pub const VENOM: Tags = Tags::from_bits(2);

/// An entity's data.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub is_immune: bool,
    pub is_elusive: bool,
    pub guardian: Option<EntityId>,
    pub precedence: i64,
    /// The action in which it last countered.
    pub countered_in: u64,
}

pub struct Usher;

impl Referee<Theatre> for Usher {
    fn cover(blow: &Blow<Theatre>) -> Option<EntityId> {
        blow.target.data().guardian
    }

    fn deflects(blow: &Blow<Theatre>) -> Option<Deflect> {
        let Blow { battle, attacker, target, strike, .. } = *blow;
        // A ruling may ask the question that it is part of.
        let inner = battle.preview(attacker.id(), target.id(), strike);
        assert!(inner.is_none_or(|inner| inner.deflected.is_none()));
        if strike.tags.contains(VENOM) && target.data().is_immune {
            Some(Deflect::Stop(VENOM))
        } else {
            (strike.tags.contains(SPELL) && target.status(Mirror).is_some())
                .then_some(Deflect::Back)
        }
    }

    fn accuracy(blow: &Blow<Theatre>) -> Ratio {
        if blow.target.data().is_elusive { Ratio::ZERO } else { Ratio::ONE }
    }

    fn damage(attack: u32, blow: &Blow<Theatre>, rolls: &mut Rolls) -> (u32, Tags) {
        let (damage, tags) = <()>::damage(attack, blow, rolls);
        let is_screened = blow.target.side() == Side::Party && blow.battle.shared().screen > 0;
        (damage / (1 + u32::from(is_screened)), tags)
    }

    fn precedence(bearer: &Entity<Theatre>, status: &StatusInfo, _: &Battle<Theatre>) -> i64 {
        if status.name == Burn::NAME { bearer.data().precedence } else { 0 }
    }
}

rules! {
    pub struct Theatre {
        type Effects = Effects<(Shield, Husk), Reflect, (), (Poison, Stun, Guard, Scout, Burn, Thorns, Mirror)>;
        enum Role {
            Player(Player),
            Script(Script),
            Phased(Phases<Script, Script>),
        }
        type Director = (First, (Thorns, Burn), Scout, Husk, Last);
        type Skill = Do<Theatre>;
        type Referee = Usher;
        type Data = Traits;
        type Shared = Cues;
        type Note = &'static str;
    }
}

/// An entity with DEF 0 that takes the default action.
pub fn unit(hp: u32, atk: u32, spd: u32) -> Spawn<Theatre> {
    Spawn::new("Someone", Stats::new(hp, atk, 0, spd))
}

/// An entity that the test plays, and that goes first.
pub fn player(hp: u32) -> Spawn<Theatre> {
    unit(hp, 10, 9).controller(Player)
}

/// An entity that does nothing.
pub fn dummy(hp: u32) -> Spawn<Theatre> {
    unit(hp, 0, 0).controller(Script::IDLE)
}

pub fn setup(
    cues: Cues,
    party: impl IntoIterator<Item = Spawn<Theatre>>,
    enemies: impl IntoIterator<Item = Spawn<Theatre>>,
) -> Setup<Theatre> {
    Setup::new(Theatre, party, enemies).shared(cues)
}

/// A fight that has started, with no facts yet.
pub fn fight(
    cues: Cues,
    party: impl IntoIterator<Item = Spawn<Theatre>>,
    enemies: impl IntoIterator<Item = Spawn<Theatre>>,
) -> Fight {
    let mut fight = Fight::of(setup(cues, party, enemies));
    fight.facts();
    fight
}

/// Leaves a word for [`Fight::trace`].
pub fn trace<Who>(ctx: &mut Ctx<Theatre, Who>, word: impl ToString) {
    ctx.shared_mut().trace.push(word.to_string());
}

/// The name of an event's variant.
pub fn kind(event: &Happening) -> String {
    format!("{event:?}").chars().take_while(|letter| letter.is_alphabetic()).collect()
}

impl Fight {
    pub fn trace(&self) -> String {
        self.battle.shared().trace.join(" ")
    }

    /// The HP lost in each hit so far.
    pub fn losses(&self) -> Vec<u32> {
        let lost = |event: &Happening| match event {
            Event::Hit { damage, .. } => Some(damage.lost),
            _ => None,
        };
        self.sink.1.iter().filter_map(lost).collect()
    }

    /// Who has fallen, and by whom.
    pub fn falls(&self) -> Vec<(EntityId, Option<EntityId>)> {
        let fall = |event: &Happening| match *event {
            Event::Fell { entity, by, .. } => Some((entity, by)),
            _ => None,
        };
        self.sink.1.iter().filter_map(fall).collect()
    }
}
