use miniboss::*;

rules! {
    struct Game {
        type Effects = Effects<(), (), ()>;
        enum Mind { Player(Player) }
        type Schedule = ();
    }
}

fn main() {}
