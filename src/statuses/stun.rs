use crate::{Merge, Passive, Polarity, Status};

/// Takes its bearer's turns: no turn hooks and no action. Statuses still tick and count down.
///
/// Its state is `()`. A second application leaves the longer duration. Give it
/// [`Lasts::Turns`](crate::Lasts::Turns): one that lasts until the next turn ends before it stuns.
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
