//! A game on the timeline. `tests/data/format-2/timeline.*` and `format-3/hourglass.*` are of this
//! game, with waits that are not whole ticks and a Slow that ends in mid-fight.

use miniboss::*;

/// Halves SPD.
pub struct Slow;

impl Status for Slow {
    const NAME: &'static str = "Slow";
    type State = ();

    fn stat((): (), stat: Stat, value: u32) -> u32 {
        if stat == Stat::Spd { value / 2 } else { value }
    }
}

impl Passive for Slow {}

rules! {
    pub struct Hourglass {
        type Effects = Effects<Shield, Reflect, Enrage, (Guard, Slow)>;
        enum HourglassMind {
            Player(Player),
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
        }
        type Schedule = schedule::Timeline;
    }
}
