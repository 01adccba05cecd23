use miniboss::*;

rules! {
    pub struct Game {
        type Effects = Effects<Shield, (), ()>;
        pub enum Mind { Player(Player) }
    }
}

fn main() {}
