use crate::{HitView, Ratio, Reflects, Status};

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
