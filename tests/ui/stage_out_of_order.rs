use miniboss::*;

fn main() {
    let mut effects = Effects::<Shield, Reflect, Enrage>::default();
    let hit = Hit::new(20).multiply(&effects).mitigate(4, &effects).absorb(&mut effects);
    hit.reflect(&effects);
}
