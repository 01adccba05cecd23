use crate::{HitView, Merge, Passive, Status};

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
