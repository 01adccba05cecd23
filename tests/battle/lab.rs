//! Rules in which a test can do anything, and a way to read the result.

use miniboss::*;

pub use crate::script::Do;
use crate::{
    facts::{Fact, Facts},
    script,
};

pub const A: EntityId = EntityId::new(0);
pub const B: EntityId = EntityId::new(1);
pub const C: EntityId = EntityId::new(2);
pub const D: EntityId = EntityId::new(3);

pub type Hook = script::Hook<Lab>;
pub type Script = script::Script<Lab>;

/// Passes every turn.
pub const IDLE: Script = Script::IDLE;

/// Takes the default action.
pub const PLAIN: Script = Script::PLAIN;

/// Swaps two thresholds each time that one fires, which is a mistake.
#[derive(Clone, Debug)]
pub struct Stuck(pub bool);

impl Controller<Lab> for Stuck {
    fn threshold(&self) -> Option<Ratio> {
        Some(Ratio::percent(98 + u32::from(self.0)))
    }

    fn crossed(&mut self, _: &mut Ctx<Lab>) {
        self.0 ^= true;
    }
}

/// Adds to one stat. The stronger stays, and an equal one extends it.
pub struct Boost;

impl Status for Boost {
    const NAME: &'static str = "Boost";
    type State = (Option<Stat>, u32);

    fn merge(held: Self::State, new: Self::State) -> Merge<Self::State> {
        match new.1.cmp(&held.1) {
            std::cmp::Ordering::Less => Merge::Keep,
            std::cmp::Ordering::Equal => Merge::Extend(new),
            std::cmp::Ordering::Greater => Merge::Replace(new),
        }
    }

    fn stat((boosted, by): Self::State, stat: Stat, value: u32) -> u32 {
        if boosted == Some(stat) { value + by } else { value }
    }
}

impl Passive for Boost {}

/// Pierces as each turn ends, and fades. It adds up to 5.
pub struct Bleed;

impl Status for Bleed {
    const NAME: &'static str = "Bleed";
    const POLARITY: Polarity = Polarity::Debuff;
    type State = u32;

    fn merge(held: u32, new: u32) -> Merge<u32> {
        Merge::Combine((held + new).min(5))
    }

    fn is_spent(damage: u32) -> bool {
        damage == 0
    }

    fn strength(damage: u32) -> impl Into<i64> {
        damage
    }

    fn turn_end(damage: &mut u32) -> Option<Tick> {
        *damage -= 1;
        Some(Tick::Pierce((*damage + 1).into()))
    }
}

impl Passive for Bleed {}

/// Counts its bearer's turns, and does nothing else.
pub struct Age;

impl Status for Age {
    const NAME: &'static str = "Age";
    type State = u32;

    fn turn_start(age: &mut u32) -> Option<Tick> {
        *age += 1;
        None
    }
}

impl Passive for Age {}

/// Takes up to 5 damage, and mends 1 as each turn ends. Its state is what it has taken.
pub struct Ward;

impl Status for Ward {
    const NAME: &'static str = "Ward";
    type State = u32;

    fn turn_end(taken: &mut u32) -> Option<Tick> {
        *taken = taken.saturating_sub(1);
        None
    }
}

impl Absorbs for Ward {
    fn absorb(taken: &mut u32, damage: u32, _: &HitView) -> u32 {
        let absorbed = damage.min(5 - *taken);
        *taken += absorbed;
        absorbed
    }
}

rules! {
    pub struct Lab {
        type Effects = Effects<(Shield, Ward), Reflect, Enrage, (Poison, Stun, Guard, Boost, Bleed, Age)>;
        enum Mind {
            Player(Player),
            Script(Script),
            Stuck(Stuck),
            Boxed(Box<(Script, ReflectMiniboss)>),
            Veiled((ReflectMiniboss, Script)),
            Three((Script, Script, Script)),
            Nested(((Script, Script), Phases<Script, Script>)),
            Phased(Phases<Script, Phases<Script, Phases<Script, Script>>>),
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
        }
        type Skill = Do<Lab>;
        type Data = u32;
        type Shared = Vec<String>;
    }
}

/// An entity with DEF 0 that takes the default action.
pub fn unit(name: &'static str, hp: u32, atk: u32, spd: u32) -> Spawn<Lab> {
    Spawn::new(name, Stats::new(hp, atk, 0, spd))
}

/// An entity that the test plays.
pub fn player(name: &'static str, hp: u32, spd: u32) -> Spawn<Lab> {
    unit(name, hp, 10, spd).controller(Player)
}

/// An entity that does nothing.
pub fn dummy(name: &'static str, hp: u32) -> Spawn<Lab> {
    unit(name, hp, 0, 0).controller(IDLE)
}

/// Leaves a note for [`Fight::notes`].
pub fn note(ctx: &mut Ctx<Lab>, text: impl ToString) {
    ctx.shared_mut().push(text.to_string());
}

pub struct Fight<R: Rules = Lab> {
    pub battle: BattleEngine<R>,
    /// The facts that are not yet read, and every event.
    pub sink: (Facts<R>, Vec<Event<R>>),
}

pub fn fight<R: Rules>(
    party: impl IntoIterator<Item = Spawn<R>>,
    enemies: impl IntoIterator<Item = Spawn<R>>,
) -> Fight<R> {
    Fight::of(Setup::new(R::default(), party, enemies))
}

impl<R: Rules> Fight<R> {
    /// Runs the start hooks.
    pub fn of(setup: Setup<R>) -> Self {
        let mut fight = Self { battle: setup.start().unwrap(), sink: Default::default() };
        fight.turns(1);
        fight
    }

    pub fn turns(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| _ = self.battle.step(&mut self.sink));
        self
    }

    /// Plays to the next prompt, or to the end.
    pub fn run(&mut self) -> &mut Self {
        self.battle.run(&mut self.sink);
        self
    }

    /// Answers the first of the next prompts.
    pub fn command(&mut self, action: Action<R>) -> &mut Self {
        let first = self.run().battle.prompt().unwrap().id();
        self.command_for(first, action)
    }

    pub fn command_for(&mut self, entity: EntityId, action: Action<R>) -> &mut Self {
        self.run();
        self.battle.submit(entity, action, &mut self.sink).unwrap();
        self
    }

    pub fn get(&self, id: EntityId) -> &Entity<R> {
        self.battle.entity(id).unwrap()
    }

    pub fn hp(&self) -> Vec<u32> {
        self.battle.entities().map(Entity::hp).collect()
    }

    /// The facts since they were last read.
    pub fn facts(&mut self) -> Vec<Fact<R>> {
        std::mem::take(&mut self.sink.0.0)
    }

    /// Whose turns have begun, as letters from `A`.
    pub fn order(&self) -> String {
        let letter = |event: &Event<R>| match event {
            Event::RoundStarted { .. } => Some('|'),
            Event::TurnStarted { entity, .. } => char::from_u32('A' as u32 + entity.number()),
            _ => None,
        };
        self.sink.1.iter().filter_map(letter).collect()
    }
}

impl<R: Rules<Skill = Do<R>>> Fight<R> {
    /// Answers the next prompt with `code`.
    pub fn act(&mut self, code: script::Hook<R>) -> &mut Self {
        self.command(Action::Skill(Do(code)))
    }
}

impl Fight {
    pub fn notes(&self) -> &[String] {
        self.battle.shared()
    }
}

/// The battle as it comes back from JSON, TOML, RON, MessagePack and postcard.
#[cfg(feature = "serde")]
pub fn through_other_formats<R: Savable>(battle: &BattleEngine<R>) -> [BattleEngine<R>; 5] {
    [
        serde_json::from_str(&serde_json::to_string(battle).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(battle).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(battle).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(battle).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(battle).unwrap()).unwrap(),
    ]
}
