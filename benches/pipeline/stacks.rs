//! The stacks that the library is measured with. All hold the same figures.

use miniboss::*;

use crate::Fighter;

pub trait Measured: Stack {
    fn of(fighter: &Fighter) -> Self;
    fn shield(&self) -> u32;
}

macro_rules! measured {
    ($($stack:ty: $shield:ident, $reflect:ident, $enrage:ident;)*) => {$(
        impl Measured for $stack {
            fn of(fighter: &Fighter) -> Self {
                let mut effects = Self::default();
                effects.apply($shield, fighter.shield, Lasts::Forever);
                if fighter.reflect != 0 {
                    effects.apply($reflect, Ratio::from_basis_points(fighter.reflect), Lasts::Forever);
                }
                if fighter.enrage != 0 {
                    effects.apply($enrage, Ratio::from_basis_points(fighter.enrage), Lasts::Forever);
                }
                effects
            }

            fn shield(&self) -> u32 {
                self.status($shield).unwrap_or(0)
            }
        }
    )*};
}

/// A game's statuses that do what the stock three do, and have not opted in to `BRANCH_FREE`.
macro_rules! statuses {
    ($($absorbs:ident $reflects:ident $multiplies:ident)*) => {$(
        statuses!(@ $absorbs u32, Shield);
        statuses!(@ $reflects Ratio, Reflect);
        statuses!(@ $multiplies Ratio, Enrage);

        impl Absorbs for $absorbs {
            fn absorb(points: &mut u32, damage: u32, hit: &HitView) -> u32 {
                Shield::absorb(points, damage, hit)
            }
        }

        impl Reflects for $reflects {
            fn reflect(ratio: Ratio, lost: u32, hit: &HitView) -> u32 { hit.scale(ratio, lost)
            }
        }

        impl Multiplies for $multiplies {
            fn multiply(ratio: Ratio, attack: u32, hit: &HitView) -> u32 { hit.scale(ratio, attack)
            }
        }
    )*};
    (@ $name:ident $state:ty, $like:ident) => {
        pub struct $name;

        impl Status for $name {
            const NAME: &'static str = stringify!($name);
            type State = $state;

            fn is_spent(state: $state) -> bool {
                $like::is_spent(state)
            }
        }
    };
}

statuses!(S1 R1 E1 S2 R2 E2 S3 R3 E3 S4 R4 E4 S5 R5 E5 S6 R6 E6 S7 R7 E7);

pub type Classic = Effects<Shield, Reflect, Enrage>;
pub type Own = Effects<S1, R1, E1>;
pub type Wide = Effects<
    (Shield, S1, S2, S3, S4, S5, S6, S7),
    (Reflect, R1, R2, R3, R4, R5, R6, R7),
    (Enrage, E1, E2, E3, E4, E5, E6, E7),
>;

measured! {
    Classic: Shield, Reflect, Enrage;
    Wide: Shield, Reflect, Enrage;
    Own: S1, R1, E1;
}
