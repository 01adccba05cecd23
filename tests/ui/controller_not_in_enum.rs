use miniboss::*;

rules! {
    struct Game {
        type Effects = Effects<Shield, (), Enrage>;
        enum Mind { Warden(ShieldedMiniboss) }
    }
}

fn main() {
    let _: Spawn<Game> = Spawn::new("Hero", Stats::default()).controller(Player);
    let _: Spawn<Game> = enraged_miniboss();
}
