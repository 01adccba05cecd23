use core::cmp::Ordering;

use crate::{Merge, Passive, Polarity, Status, Tick};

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
