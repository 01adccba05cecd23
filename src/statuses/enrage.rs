use crate::{HitView, Lasts, Multiplies, Ratio, Status};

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
