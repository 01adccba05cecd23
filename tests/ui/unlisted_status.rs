use miniboss::*;

struct Thorns;

impl Status for Thorns {
    const NAME: &'static str = "Thorns";
    type State = u32;
}

impl Passive for Thorns {}

impl Reacts<Game> for Thorns {}

rules! {
    struct Game {
        type Effects = Effects<(), (), (), (Poison, Thorns)>;
    }
}

fn main() {}
