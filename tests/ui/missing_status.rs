use miniboss::*;

fn main() {
    Effects::<Shield, Reflect, Enrage>::default().apply(Poison, 3, Lasts::Forever);
}
