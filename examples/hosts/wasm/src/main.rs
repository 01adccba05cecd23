//! Prints the native build's digests, for `compare.mjs`.

fn main() {
    for seed in 0..200 {
        println!("{seed} {}", battles::battle_digest(seed));
    }
}
