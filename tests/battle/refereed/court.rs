//! Rules whose referee is a test's code.

use miniboss::*;

use crate::script::{self, Do};
pub use crate::{
    facts::*,
    lab::{A, B, C, D, Fight},
};

pub type Script = script::Script<Court>;

pub const CRITICAL: Tags = Tags::from_bits(1);
pub const MAGIC: u32 = 0;

type One = Entity<Court>;

/// The battle's shared data, from which the referee takes its answers.
#[derive(Clone, Copy, Debug)]
pub struct Rulings {
    pub cover: fn(&Blow<Court>) -> Option<EntityId>,
    pub accuracy: fn(&Blow<Court>) -> Ratio,
    pub damage: fn(u32, &Blow<Court>, &mut Rolls) -> (u32, Tags),
    pub resists: fn(&One, &One, &StatusInfo, &mut Rolls) -> bool,
    pub allows: fn(&One, Action<Court>, bool, &Battle<Court>) -> bool,
}

pub const STOCK: Rulings = Rulings {
    cover: <()>::cover,
    accuracy: <()>::accuracy,
    damage: <()>::damage,
    resists: |_, _, _, _| false,
    allows: |_, _, usual, _| usual,
};

impl Default for Rulings {
    fn default() -> Self {
        STOCK
    }
}

impl Rulings {
    pub fn setup(
        self,
        party: impl IntoIterator<Item = Spawn<Court>>,
        enemies: impl IntoIterator<Item = Spawn<Court>>,
    ) -> Setup<Court> {
        Setup::new(Court, party, enemies).shared(self)
    }

    pub fn fight(
        self,
        party: impl IntoIterator<Item = Spawn<Court>>,
        enemies: impl IntoIterator<Item = Spawn<Court>>,
    ) -> Fight<Court> {
        Fight::of(self.setup(party, enemies))
    }
}

impl Referee<Court> for Rulings {
    fn cover(blow: &Blow<Court>) -> Option<EntityId> {
        (blow.battle.shared().cover)(blow)
    }

    fn accuracy(blow: &Blow<Court>) -> Ratio {
        (blow.battle.shared().accuracy)(blow)
    }

    fn damage(attack: u32, blow: &Blow<Court>, rolls: &mut Rolls) -> (u32, Tags) {
        (blow.battle.shared().damage)(attack, blow, rolls)
    }

    fn resists(
        source: &One,
        target: &One,
        status: &StatusInfo,
        battle: &Battle<Court>,
        rolls: &mut Rolls,
    ) -> bool {
        (battle.shared().resists)(source, target, status, rolls)
    }

    fn allows(user: &One, action: Action<Court>, battle: &Battle<Court>, usual: bool) -> bool {
        (battle.shared().allows)(user, action, usual, battle)
    }
}

/// A passive status whose state is a `u32` that a UI shows, and that is spent at 0.
macro_rules! counted {
    ($(#[$doc:meta])* $name:ident { $($item:tt)* }) => {
        $(#[$doc])*
        pub struct $name;

        impl Status for $name {
            const NAME: &'static str = stringify!($name);
            type State = u32;
            $($item)*

            fn is_spent(state: u32) -> bool {
                state == 0
            }

            fn strength(state: u32) -> impl Into<i64> {
                state
            }
        }

        impl Passive for $name {}
    };
}

counted! {
    /// Refuses debuffs, one for each charge. It spends one even when it says no, which must not count.
    Ward {
        fn refuses(charges: &mut u32, incoming: &StatusInfo) -> bool {
            *charges -= 1;
            incoming.polarity == Polarity::Debuff
        }
    }
}

counted! {
    /// Refuses any status as strong as itself.
    Seal {
        fn refuses(least: &mut u32, incoming: &StatusInfo) -> bool {
            incoming.strength >= (*least).into()
        }
    }
}

counted! {
    /// Takes this percentage of damage, and twice that of a critical.
    Frail {
        const POLARITY: Polarity = Polarity::Debuff;

        fn merge(held: u32, new: u32) -> Merge<u32> {
            if new < held { Merge::Keep } else { Merge::Replace(new) }
        }

        fn damage_taken(percent: u32, damage: u32, hit: &HitView) -> u32 {
            Ratio::percent(percent << u32::from(hit.tags.contains(CRITICAL))).scale(damage)
        }
    }
}

counted! {
    /// Caps each loss.
    Cap {
        const BRANCH_FREE: bool = true;

        fn prevent(cap: &mut u32, _: u32, _: u32, _: &HitView) -> u32 {
            *cap
        }
    }
}

counted! {
    /// Leaves 1 HP of a hit that is not critical, once for each charge.
    Endure {
        fn prevent(charges: &mut u32, damage: u32, hp: u32, hit: &HitView) -> u32 {
            if damage < hp || hit.tags.contains(CRITICAL) {
                return damage;
            }
            *charges -= 1;
            hp - 1
        }
    }
}

/// From -2 to +2. Each adds half to magic and to healing.
pub struct Stages;

impl Status for Stages {
    const NAME: &'static str = "Stages";
    type State = i32;

    fn merge(held: i32, new: i32) -> Merge<i32> {
        Merge::Combine((held + new).clamp(-2, 2))
    }

    fn strength(stage: i32) -> impl Into<i64> {
        stage
    }

    fn polarity_of(stage: i32) -> Polarity {
        if stage < 0 { Polarity::Debuff } else { Polarity::Buff }
    }

    fn game_stat(stage: i32, key: u32, value: u32) -> u32 {
        if key == MAGIC { Self::healing_taken(stage, value) } else { value }
    }

    fn healing_taken(stage: i32, amount: u32) -> u32 {
        amount * (2 + stage) as u32 / 2
    }
}

impl Passive for Stages {}

rules! {
    pub struct Court {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard, Ward, Seal, Frail, Cap, Endure, Stages)>;
        enum Mind {
            Player(Player),
            Script(Script),
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
        }
        type Skill = Do<Court>;
        type Data = u32;
        type Shared = Rulings;
        type Referee = Rulings;
        type Note = &'static str;
    }
}

/// An entity that the test plays, with 50 HP and ATK 20. It acts first.
pub fn hero() -> Spawn<Court> {
    Spawn::new("Hero", Stats::new(50, 20, 0, 99)).controller(Player)
}

/// An entity that does nothing.
pub fn post(hp: u32, def: u32) -> Spawn<Court> {
    Spawn::new("Post", Stats::new(hp, 0, def, 0)).controller(Script::IDLE)
}

/// An entity with 50 HP and ATK 9 that plays `script`.
pub fn actor(script: Script) -> Spawn<Court> {
    Spawn::new("Actor", Stats::new(50, 9, 0, 5)).controller(script)
}

pub fn hits<R: Rules>(events: &[Event<R>]) -> Vec<DamageEvent> {
    let hit = |event: &Event<R>| match *event {
        Event::Hit { damage, .. } => Some(damage),
        _ => None,
    };
    events.iter().filter_map(hit).collect()
}

pub fn struck(by: EntityId, on: EntityId, lost: u32) -> Fact<Court> {
    Struck { by, on, lost, absorbed: 0 }
}

/// The generator's next draws, which tell how many it has made.
pub fn next_draws(fight: &mut Fight<Court>) -> u32 {
    *fight.act(|ctx| *ctx.my_data_mut() = ctx.roll(u32::MAX)).get(A).data()
}
