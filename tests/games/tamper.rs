//! Altering a file so that it still passes its integrity check, and playing whatever loads.

#![allow(dead_code, reason = "each test uses a part")]

use miniboss::*;
use twox_hash::XxHash64;

use crate::chaos::{Chaos, Choices};

pub const HEADER: usize = 10;
pub const FOOTER: usize = 8;

/// Mends the length and the integrity check.
pub fn mend(bytes: &mut [u8]) {
    let len = bytes.len();
    if len >= HEADER + FOOTER {
        bytes[6..HEADER].copy_from_slice(&(len as u32).to_le_bytes());
        let (covered, footer) = bytes.split_at_mut(len - FOOTER);
        footer.copy_from_slice(&XxHash64::oneshot(0, covered).to_le_bytes());
    }
}

/// `file` with one or two bytes dropped, changed or replaced by a `huge` number, and mended.
pub fn altered(file: &[u8], huge: &[u8], choices: &mut Choices) -> Vec<u8> {
    let mut bytes = file.to_vec();
    for _ in 0..=choices.below(2) {
        let at = HEADER + choices.below((bytes.len() - HEADER) as u32) as usize;
        let patches: [&[u8]; 5] = [&[], &[0], &[1], &[choices.below(256) as u8], huge];
        let patch = patches[choices.below(5) as usize];
        bytes.splice(at..=at, patch.iter().copied());
    }
    mend(&mut bytes);
    bytes
}

/// A battle in postcard, with 1 for its `format`.
pub fn as_first_written<R: Savable>(battle: &BattleEngine<R>) -> Vec<u8> {
    [&[1], &postcard::to_allocvec(battle).unwrap()[1..]].concat()
}

/// A file of format 1, whose lists of the names in use are empty.
pub fn format_1(magic: &[u8; 4], contents: &impl serde::Serialize) -> Vec<u8> {
    let contents = postcard::to_allocvec(contents).unwrap();
    let mut bytes = [magic, &[1, 0, 0, 0, 0, 0, 0, 0][..], &contents, &[0; FOOTER]].concat();
    mend(&mut bytes);
    bytes
}

/// Returns whether the bytes loaded, as a save or as a replay.
pub fn load_and_play(bytes: &[u8]) -> bool {
    if let Ok(replay) = Replay::<Chaos>::load(bytes) {
        replay.play(&mut CombatLog::new()).ok();
        replay.play_commands(&mut ()).ok();
        return true;
    }
    let Ok(mut battle) = BattleEngine::<Chaos>::load(bytes) else { return false };
    let mut choices = Choices(bytes.len() as u64);
    for _ in 0..40 {
        let goes_on = choices.advance(&mut battle, &mut CombatLog::new());
        assert!(battle.entities().all(|entity| entity.hp() <= entity.max_hp()));
        assert_eq!(battle.progress() == Progress::Prompt, battle.prompt().is_some());
        if !goes_on || battle.entities().count() > 100 {
            break;
        }
    }
    // Loading checks every invariant, so this shows that play has kept them.
    let again = BattleEngine::<Chaos>::load(&battle.save().unwrap()).unwrap();
    assert_eq!(again.checksum(), battle.checksum());
    true
}
