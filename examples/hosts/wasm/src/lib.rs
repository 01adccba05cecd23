//! Battles with chance in them, for comparing WebAssembly with the native build.

use miniboss::*;

/// Folds together the checksum after every turn of one seeded battle, which is saved and loaded
/// along the way. 0 means that something failed.
#[unsafe(no_mangle)]
pub extern "C" fn battle_digest(seed: u32) -> u64 {
    digest(seed).unwrap_or(0)
}

fn digest(seed: u32) -> Option<u64> {
    // Large figures, so that arithmetic past 32 bits is compared too.
    let might = 1 << (seed % 26);
    let party =
        [12, 7, 10].map(|spd| Spawn::new("Hero", Stats::new(90 * might, 9 * might, 2, spd)));
    let bosses = [shielded_miniboss(), summoner_miniboss(), enraged_miniboss(), reflect_miniboss()];
    let bosses = bosses.map(|boss| boss.stats(Stats::new(60 * might, 5 * might, 1, 9)));
    let mut battle = Setup::new(Stock, party, bosses)
        .seed(seed.into())
        .spread(Ratio::percent(40))
        .start()
        .ok()?;
    let mut digest = 0u64;
    while battle.outcome().is_none() {
        battle.step(&mut ());
        battle = BattleEngine::load(&battle.save().ok()?).ok()?;
        digest = digest.rotate_left(7) ^ battle.checksum().ok()?;
    }
    Some(digest)
}
