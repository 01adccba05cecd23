use miniboss::*;

rules! {
    struct Renamed {
        type Effects = Effects<(), (), (), (Stun, Guard)>;
        const RENAMED: &[(&str, &str)] = &[("Daze", "Guard"), ("Stun", "Daze")];
    }
}

rules! {
    struct Retired {
        type Effects = Effects<(), (), (), Stun>;
        const RETIRED: &[&str] = &["Stun"];
    }
}

fn main() {}
