//! The game's statuses. Block is the stock `Shield`.

use miniboss::*;

use super::{Game, Play, TUNED, keeper::Burnt};

/// Amounts that add up.
macro_rules! amounts {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Status for $name {
            const NAME: &'static str = stringify!($name);
            type State = u32;

            fn merge(held: u32, new: u32) -> Merge<u32> {
                Merge::Combine(held + new)
            }

            fn strength(amount: u32) -> impl Into<i64> {
                amount
            }
        }

        impl Passive for $name {}
    )*};
}

amounts! {
    /// Block, whenever a card is burnt.
    Salvage;
    /// Damage to a random foe, whenever its bearer gains block.
    Barbs;
    /// Might, as each of its bearer's turns ends.
    Swell;
    /// Might, whenever the keeper plays a trick.
    Spite;
    /// Block, as each of its bearer's turns ends.
    Barnacles;
}

impl Reacts<Game> for Salvage {
    fn hears() -> Listens {
        if TUNED { Listens::OTHER_EVENTS } else { Listens::OWN }
    }

    fn react(block: u32, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        if let Event::Noted { note: Burnt { .. }, .. } = event {
            ctx.gain(Shield, block, Lasts::UntilNextTurn);
        }
    }
}

impl Reacts<Game> for Barbs {
    fn hears() -> Listens {
        if TUNED { Listens::STATUSES_APPLIED } else { Listens::OWN }
    }

    fn react(damage: u32, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        if matches!(event, Event::StatusApplied { status, .. } if status.name == Shield::NAME) {
            let foes = ctx.me().side().opposite();
            let drawn = ctx.roll(ctx.living(foes).count() as u32);
            let foe = ctx.living(foes).nth(drawn as usize).map(Entity::id);
            foe.and_then(|foe| ctx.damage(foe, damage));
        }
    }
}

impl Reacts<Game> for Swell {
    fn on_turn_end(might: u32, ctx: &mut Ctx<Game>) -> impl Ran {
        ctx.gain(Might, might.cast_signed(), Lasts::Forever);
    }
}

impl Reacts<Game> for Spite {
    fn hears() -> Listens {
        if TUNED {
            Listens::EVERYONE.only(Listens::ACTED)
        } else {
            Listens::EVERYONE | Listens::ACTED
        }
    }

    fn react(might: u32, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        if let Event::ActionBegan { action: Some(Action::Skill(Play::Card { card, .. })), .. } =
            event
            && card.is_trick()
        {
            ctx.gain(Might, might.cast_signed(), Lasts::Forever);
        }
    }
}

impl Reacts<Game> for Barnacles {
    fn on_turn_end(block: u32, ctx: &mut Ctx<Game>) -> impl Ran {
        ctx.gain(Shield, block, Lasts::UntilNextTurn);
    }
}

/// Bonuses that add up, and are debuffs below 0.
macro_rules! bonuses {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Status for $name {
            const NAME: &'static str = stringify!($name);
            type State = i32;

            fn merge(held: i32, new: i32) -> Merge<i32> {
                Merge::Combine(held + new)
            }

            fn is_spent(bonus: i32) -> bool {
                bonus == 0
            }

            fn strength(bonus: i32) -> impl Into<i64> {
                bonus
            }

            fn polarity_of(bonus: i32) -> Polarity {
                if bonus < 0 { Polarity::Debuff } else { Polarity::Buff }
            }
        }
    )*};
}

bonuses! {
    /// Adds to each blow.
    Might;
    /// Adds to the block of a Brace.
    Footing;
}

impl Multiplies for Might {
    fn multiply(bonus: i32, attack: u32, _: &HitView) -> u32 {
        attack.saturating_add_signed(bonus)
    }
}

impl Passive for Footing {}

/// Its bearer deals a quarter less.
pub struct Sapped;

impl Status for Sapped {
    const NAME: &'static str = "Sapped";
    const POLARITY: Polarity = Polarity::Debuff;
    type State = ();

    fn merge((): (), (): ()) -> Merge<()> {
        Merge::Extend(())
    }
}

impl Multiplies for Sapped {
    fn multiply((): (), attack: u32, _: &HitView) -> u32 {
        attack * 3 / 4
    }
}

/// Its bearer takes half as much again from blows.
pub struct Exposed;

impl Status for Exposed {
    const NAME: &'static str = "Exposed";
    const POLARITY: Polarity = Polarity::Debuff;
    type State = ();

    fn merge((): (), (): ()) -> Merge<()> {
        Merge::Extend(())
    }

    fn damage_taken((): (), damage: u32, _: &HitView) -> u32 {
        damage * 3 / 2
    }
}

impl Passive for Exposed {}

/// Each charge keeps one debuff off.
pub struct Charm;

impl Status for Charm {
    const NAME: &'static str = "Charm";
    type State = u32;

    fn is_spent(charges: u32) -> bool {
        charges == 0
    }

    fn strength(charges: u32) -> impl Into<i64> {
        charges
    }

    fn refuses(charges: &mut u32, incoming: &StatusInfo) -> bool {
        let is_debuff = incoming.polarity == Polarity::Debuff;
        *charges -= u32::from(is_debuff);
        is_debuff
    }
}

impl Passive for Charm {}
