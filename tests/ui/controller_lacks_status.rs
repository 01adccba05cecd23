use miniboss::*;

rules! {
    struct Game {
        type Effects = Effects<(), Reflect, Enrage>;
        enum Mind { Warden(ShieldedMiniboss) }
    }
}

fn main() {}
