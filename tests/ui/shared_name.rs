use miniboss::*;

struct Ward;

impl Status for Ward {
    const NAME: &'static str = "Shield";
    type State = ();
}

impl Passive for Ward {}

rules! {
    struct Game {
        type Effects = Effects<Shield, (), (), Ward>;
        enum Mind { Player(Player) }
    }
}

fn main() {}
