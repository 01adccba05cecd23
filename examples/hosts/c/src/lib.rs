//! A game's rules behind a C interface, which is also the way into C++ and C# engines.
//!
//! Generics cannot cross the boundary, so the game picks its rules in `game.rs` and exports plain
//! calls here. A host steps the duel, draws its view, and at a prompt chooses a command.
//!
//! # Safety
//!
//! Every pointer that a host passes is null, or else aligned and valid for what the function reads
//! or writes through it. A duel is used by one thread at a time, and not after it is freed.

#![allow(clippy::missing_safety_doc, reason = "one contract, above, covers every function")]

mod duel;
mod error;
mod events;
mod game;
mod scene;
mod store;
#[cfg(test)]
mod tests;
mod view;

use std::{
    ffi::c_char,
    ptr::{self, NonNull},
    slice,
};

use miniboss::{BattleEngine, EntityId};

use crate::{
    duel::Duel,
    error::{DuelResult, Error, guarded},
    view::DuelView,
};

/// What a duel starts from. Only the seed may be 0.
#[repr(C)]
pub struct DuelSettings {
    pub seed: u64,
    pub hero_hp: u32,
    pub boss_hp: u32,
    pub round_limit: u32,
}

/// Starts a duel, to be freed with `duel_free`. A failure leaves `out` as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_new(
    settings: *const DuelSettings,
    out: *mut *mut Duel,
) -> DuelResult {
    guarded(|| {
        let settings = unsafe { non_null(settings, "settings")?.as_ref() };
        let out = non_null(out, "out")?;
        let battle = game::setup(settings.hero_hp, settings.boss_hp)
            .seed(settings.seed)
            .round_limit(settings.round_limit)
            .start()
            .map_err(|error| DuelResult::BadSettings.because(error))?;
        unsafe { out.write(Box::into_raw(Box::new(Duel::new(battle)))) };
        Ok(())
    })
}

/// Plays one turn, or as far as its prompt. At a prompt or after the end it plays nothing, and the
/// view then has no events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_step(duel: *mut Duel) -> DuelResult {
    guarded(|| unsafe { non_null(duel, "duel")?.as_mut() }.step())
}

/// Answers the prompt that has this entity's id and this serial, with its command at `index`, and plays the
/// rest of that turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_choose(
    duel: *mut Duel,
    entity: u32,
    serial: u64,
    index: usize,
) -> DuelResult {
    guarded(|| {
        unsafe { non_null(duel, "duel")?.as_mut() }.choose(EntityId::new(entity), serial, index)
    })
}

/// Gives what a screen shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_view(duel: *const Duel, out: *mut DuelView) -> DuelResult {
    guarded(|| {
        let view = unsafe { non_null(duel, "duel")?.as_ref() }.view()?;
        unsafe { non_null(out, "out")?.write(view) };
        Ok(())
    })
}

/// Gives a hash of the whole battle, which is the same on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_checksum(duel: *const Duel, out: *mut u64) -> DuelResult {
    guarded(|| {
        let battle = unsafe { non_null(duel, "duel")?.as_ref() }.battle()?;
        let checksum = battle.checksum().map_err(|error| DuelResult::Unsavable.because(error))?;
        unsafe { non_null(out, "out")?.write(checksum) };
        Ok(())
    })
}

/// Writes a save to `buffer`, and its size to `length`. A buffer that is too short still gets the
/// size, so ask first with a capacity of 0, for which `buffer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_save(
    duel: *const Duel,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> DuelResult {
    guarded(|| {
        let battle = unsafe { non_null(duel, "duel")?.as_ref() }.battle()?;
        let save = battle.save().map_err(|error| DuelResult::Unsavable.because(error))?;
        let size = save.len();
        unsafe { non_null(length, "length")?.write(size) };
        if capacity < size {
            let message = format!("the save takes {size} bytes, and the buffer has {capacity}");
            return Err(DuelResult::ShortBuffer.because(message));
        }
        let buffer = non_null(buffer, "buffer")?;
        unsafe { ptr::copy_nonoverlapping(save.as_ptr(), buffer.as_ptr(), size) };
        Ok(())
    })
}

/// Resumes a save as a new duel, to be freed with `duel_free`. A failure leaves `out` as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_load(
    save: *const u8,
    length: usize,
    out: *mut *mut Duel,
) -> DuelResult {
    guarded(|| {
        // C# passes an empty array as null.
        let save = match length {
            0 => &[],
            _ => unsafe { slice::from_raw_parts(non_null(save, "save")?.as_ptr(), length) },
        };
        let out = non_null(out, "out")?;
        let battle =
            BattleEngine::load(save).map_err(|error| DuelResult::BadSave.because(error))?;
        unsafe { out.write(Box::into_raw(Box::new(Duel::new(battle)))) };
        Ok(())
    })
}

/// Frees a duel, which must not be used again, whatever the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_free(duel: *mut Duel) -> DuelResult {
    guarded(|| {
        drop(unsafe { Box::from_raw(non_null(duel, "duel")?.as_ptr()) });
        Ok(())
    })
}

/// Gives the reason for this thread's last failure, in English. The string lasts until its next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn duel_last_error(out: *mut *const c_char) -> DuelResult {
    guarded(|| {
        unsafe { non_null(out, "out")?.write(error::last_error()) };
        Ok(())
    })
}

fn non_null<T>(pointer: *const T, name: &str) -> Result<NonNull<T>, Error> {
    NonNull::new(pointer.cast_mut())
        .ok_or_else(|| DuelResult::NullPointer.because(format!("`{name}` is null")))
}
