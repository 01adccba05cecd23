use miniboss::*;

type Ailments = (Poison, Stun);

rules! {
    struct Game {
        type Effects = Effects<(), (), (), Ailments>;
        enum Mind { Player(Player) }
    }
}

fn main() {}
