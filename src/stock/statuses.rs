//! The six stock statuses.

use core::cmp::Ordering;

use crate::{
    Absorbs, HitView, Lasts, Merge, Multiplies, Passive, Polarity, Ratio, Reflects, Status, Tick,
};

/// Takes damage until its points are gone.
///
/// Its state is the points. A second application adds to them, and leaves the longer duration for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shield;

impl Status for Shield {
    const NAME: &'static str = "Shield";
    const BRANCH_FREE: bool = true;
    type State = u32;

    #[inline]
    fn merge(held: u32, new: u32) -> Merge<u32> {
        Merge::Combine(held.saturating_add(new))
    }

    #[inline]
    fn is_spent(points: u32) -> bool {
        points == 0
    }

    #[inline]
    fn strength(points: u32) -> impl Into<i64> {
        points
    }
}

impl Absorbs for Shield {
    #[inline]
    fn absorb(points: &mut u32, damage: u32, _: &HitView) -> u32 {
        let absorbed = damage.min(*points);
        *points -= absorbed;
        absorbed
    }
}

/// Returns a share of the HP that its bearer loses to a strike.
///
/// Its state is the ratio, and its strength that ratio in whole percent. A second application
/// replaces the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reflect;

impl Status for Reflect {
    const NAME: &'static str = "Reflect";
    const BRANCH_FREE: bool = true;
    type State = Ratio;

    #[inline]
    fn strength(ratio: Ratio) -> impl Into<i64> {
        ratio.scale(100)
    }
}

impl Reflects for Reflect {
    #[inline]
    fn reflect(ratio: Ratio, lost: u32, hit: &HitView) -> u32 {
        hit.scale(ratio, lost)
    }
}

/// Multiplies its bearer's strikes, before the target's DEF.
///
/// Its state is the ratio, and its strength that ratio in whole percent. A second application
/// replaces the first, unless it is timed and the first is stronger or lasts for ever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Enrage;

impl Status for Enrage {
    const NAME: &'static str = "Enrage";
    const BRANCH_FREE: bool = true;
    type State = Ratio;

    #[inline]
    fn stays((held, held_for): (Ratio, Lasts), (new, new_for): (Ratio, Lasts)) -> bool {
        new_for != Lasts::Forever && (held > new || held_for == Lasts::Forever)
    }

    #[inline]
    fn strength(ratio: Ratio) -> impl Into<i64> {
        ratio.scale(100)
    }
}

impl Multiplies for Enrage {
    #[inline]
    fn multiply(ratio: Ratio, attack: u32, hit: &HitView) -> u32 {
        hit.scale(ratio, attack)
    }
}

/// Damages its bearer as each of its turns starts. Shields absorb it, and DEF does not.
///
/// Its state is the damage. Of two, the stronger stays, with its own duration. Equal ones keep the
/// longer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Poison;

impl Status for Poison {
    const NAME: &'static str = "Poison";
    const POLARITY: Polarity = Polarity::Debuff;
    type State = u32;

    #[inline]
    fn merge(held: u32, new: u32) -> Merge<u32> {
        match new.cmp(&held) {
            Ordering::Less => Merge::Keep,
            Ordering::Equal => Merge::Combine(new),
            Ordering::Greater => Merge::Replace(new),
        }
    }

    #[inline]
    fn is_spent(damage: u32) -> bool {
        damage == 0
    }

    #[inline]
    fn strength(damage: u32) -> impl Into<i64> {
        damage
    }

    #[inline]
    fn turn_start(damage: &mut u32) -> Option<Tick> {
        Some(Tick::Damage((*damage).into()))
    }
}

impl Passive for Poison {}

/// Takes its bearer's turns: no turn hooks and no action. Statuses still tick and count down.
///
/// Its state is `()`. A second application leaves the longer duration. Give it
/// [`Lasts::Turns`]: one that lasts until the next turn ends before it stuns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stun;

impl Status for Stun {
    const NAME: &'static str = "Stun";
    const POLARITY: Polarity = Polarity::Debuff;
    const STUNS: bool = true;
    type State = ();

    #[inline]
    fn merge((): (), (): ()) -> Merge<()> {
        Merge::Combine(())
    }
}

impl Passive for Stun {}

/// Halves the damage of strikes on its bearer, rounding down. Defending applies it.
///
/// Its state is `()`. A second application leaves the longer duration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Guard;

impl Status for Guard {
    const NAME: &'static str = "Guard";
    const DEFENDS: bool = true;
    const BRANCH_FREE: bool = true;
    type State = ();

    #[inline]
    fn merge((): (), (): ()) -> Merge<()> {
        Merge::Combine(())
    }

    #[inline]
    fn damage_taken((): (), damage: u32, _: &HitView) -> u32 {
        damage / 2
    }
}

impl Passive for Guard {}
