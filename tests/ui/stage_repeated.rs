use miniboss::*;

fn main() {
    let effects = Effects::<Shield, Reflect, Enrage>::default();
    let _ = Hit::new(20).multiply(&effects).multiply(&effects);
}
