use miniboss::*;

fn main() {
    let _ = Effects::<Reflect, Shield, Enrage>::default();
}
