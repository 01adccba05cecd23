use crate::{Absorbs, HitView, Merge, Status};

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
