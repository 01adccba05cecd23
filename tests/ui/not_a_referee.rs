use miniboss::*;

struct Formula;

rules! {
    struct Game {
        type Effects = Effects<(), (), ()>;
        enum Mind { Player(Player) }
        type Referee = Formula;
    }
}

fn main() {}
