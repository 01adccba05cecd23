use miniboss::rules;

rules! {
    struct Game {
        type Effects = Effects<(), (), ()>;
        enum Mind { Player }
    }
}

fn main() {}
