use crate::{HitView, Multiplies, Ratio, Status};

/// Multiplies its bearer's strikes, before the target's DEF.
///
/// Its state is the ratio, and its strength that ratio in whole percent. A second application
/// replaces the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Enrage;

impl Status for Enrage {
    const NAME: &'static str = "Enrage";
    const BRANCH_FREE: bool = true;
    type State = Ratio;

    #[inline]
    fn strength(ratio: Ratio) -> u32 {
        ratio.scale(100)
    }
}

impl Multiplies for Enrage {
    #[inline]
    fn multiply(ratio: Ratio, attack: u32, hit: &HitView) -> u32 {
        hit.scale(ratio, attack)
    }
}
