use miniboss::*;

rules! {
    struct Game {
        type Effects = Effects<(Shield, Poison), Reflect, Enrage>;
        enum Mind { Player(Player) }
    }
}

fn main() {}
