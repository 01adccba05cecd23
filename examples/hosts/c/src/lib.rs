//! A game's rules behind a C interface, which is also the way into C++ and C# engines.
//!
//! Generics cannot cross the boundary, so the game picks its rules here and exports plain calls.

use std::panic::{AssertUnwindSafe, catch_unwind};

use miniboss::*;

rules! {
    struct Game {
        type Effects = Effects<Shield, (), Enrage, Guard>;
        enum Mind {
            Player(Player),
            Tyrant((ShieldedMiniboss, EnragedMiniboss)),
        }
    }
}

/// A hero, entity 0, against a boss, entity 1. One thread may use it at a time.
pub struct Duel {
    battle: BattleEngine<Game>,
    poisoned: bool,
}

/// What every call returns.
#[repr(i32)]
#[derive(Debug, PartialEq)]
pub enum DuelResult {
    Ok = 0,
    NullPointer = 1,
    /// The figures make no valid battle.
    BadSetup = 2,
    /// The command is not legal now, and nothing has changed.
    Refused = 3,
    NoSuchEntity = 4,
    /// The game's Rust code panicked. The duel can now only be freed.
    Panicked = 5,
}

/// Where a duel stands.
#[repr(i32)]
pub enum DuelState {
    Prompt = 0,
    Won = 1,
    Lost = 2,
}

/// Runs `code` on a duel, and lets neither a null pointer nor a panic through.
fn guarded(
    duel: Option<&mut Duel>,
    code: impl FnOnce(&mut BattleEngine<Game>) -> Result<(), DuelResult>,
) -> DuelResult {
    let Some(duel) = duel else { return DuelResult::NullPointer };
    if duel.poisoned {
        return DuelResult::Panicked;
    }
    // A panic may leave the battle in mid-step, so it is never used again.
    let result = catch_unwind(AssertUnwindSafe(|| code(&mut duel.battle)));
    duel.poisoned = result.is_err();
    result.unwrap_or(Err(DuelResult::Panicked)).err().unwrap_or(DuelResult::Ok)
}

/// Writes through a pointer that may be null, or point to memory that is not initialised.
unsafe fn put<T>(
    out: *mut T,
    value: impl FnOnce() -> Result<T, DuelResult>,
) -> Result<(), DuelResult> {
    if out.is_null() {
        return Err(DuelResult::NullPointer);
    }
    // SAFETY: it is not null, and the caller promises that it is then valid for writes.
    unsafe { out.write(value()?) };
    Ok(())
}

/// Starts a duel, to be freed with `duel_free`.
///
/// # Safety
/// `out` is null or valid for writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_new(hero_hp: u32, seed: u64, out: *mut *mut Duel) -> DuelResult {
    let start = || {
        let hero = Spawn::new("Hero", Stats::new(hero_hp, 30, 4, 12)).controller(Player);
        let boss = Spawn::new("Tyrant", Stats::new(120, 15, 4, 10))
            .controller(Mind::Tyrant(Default::default()));
        let battle = Setup::new(Game, [hero], [boss]).seed(seed).spread(Ratio::percent(10)).start();
        Ok(Box::into_raw(Box::new(Duel {
            battle: battle.map_err(|_| DuelResult::BadSetup)?,
            poisoned: false,
        })))
    };
    // SAFETY: the caller's promise is `put`'s.
    let started = unsafe { put(out, || catch_unwind(start).unwrap_or(Err(DuelResult::Panicked))) };
    started.err().unwrap_or(DuelResult::Ok)
}

/// Plays until the hero must act or the duel ends.
///
/// # Safety
/// `out` is null or valid for writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_run(duel: Option<&mut Duel>, out: *mut DuelState) -> DuelResult {
    let run = |battle: &mut BattleEngine<Game>| match battle.run(&mut ()) {
        None => DuelState::Prompt,
        Some(Outcome::PartyWon) => DuelState::Won,
        Some(_) => DuelState::Lost,
    };
    // SAFETY: the caller's promise is `put`'s.
    guarded(duel, |battle| unsafe { put(out, || Ok(run(battle))) })
}

/// Answers the prompt with an attack.
#[unsafe(no_mangle)]
pub extern "C" fn duel_attack(duel: Option<&mut Duel>, target: u32) -> DuelResult {
    let attack = Action::Attack(EntityId::new(target));
    guarded(duel, |battle| {
        battle.submit(attack, &mut ()).map(drop).map_err(|_| DuelResult::Refused)
    })
}

/// Reads an entity's HP.
///
/// # Safety
/// `out` is null or valid for writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_hp(
    duel: Option<&mut Duel>,
    entity: u32,
    out: *mut u32,
) -> DuelResult {
    let hp = |battle: &Battle<Game>| {
        battle.entity(EntityId::new(entity)).map(Entity::hp).ok_or(DuelResult::NoSuchEntity)
    };
    // SAFETY: the caller's promise is `put`'s.
    guarded(duel, |battle| unsafe { put(out, || hp(battle)) })
}

/// Frees a duel, which must not be used again.
#[unsafe(no_mangle)]
pub extern "C" fn duel_free(duel: Option<Box<Duel>>) -> DuelResult {
    duel.map_or(DuelResult::NullPointer, |_| DuelResult::Ok)
}

#[test]
fn a_panic_becomes_an_error_and_poisons_the_duel() {
    let mut raw = std::ptr::null_mut();
    // SAFETY: `raw` is valid for writes, and then holds a pointer from `Box::into_raw`.
    let mut duel = unsafe {
        assert_eq!(duel_new(50, 1, &raw mut raw), DuelResult::Ok);
        Box::from_raw(raw)
    };
    assert_eq!(guarded(Some(&mut duel), |_| panic!("a bug in the game")), DuelResult::Panicked);
    assert_eq!(duel_attack(Some(&mut duel), 1), DuelResult::Panicked);
}

#[test]
fn the_header_is_up_to_date() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(folder.join("duel.h"), &header).unwrap();
    }
    assert!(
        std::fs::read(folder.join("duel.h")).unwrap() == header,
        "set UPDATE_HEADER=1 to rewrite duel.h"
    );
}
