use miniboss::*;

struct Weather;

impl Director<Game> for Weather {}

rules! {
    struct Game {
        type Effects = Effects<(), (), (), Poison>;
        type Director = (Weather, Poison);
    }
}

fn main() {}
