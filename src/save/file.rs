//! Saving and loading a file, whatever it holds and whichever its format.

use alloc::{boxed::Box, vec::Vec};

use serde::{Serialize, de::DeserializeOwned};

use super::{
    LoadError, Savable, SaveError,
    envelope::{Format, HEADER, Kind, SAVE},
    form::BattleForm,
    format_1, format_3,
    place::Place,
};
use crate::{
    BattleEngine,
    codec::cbor::{Purpose, Written, difference},
};

impl<R: Savable> BattleEngine<R> {
    /// The battle in the library's byte format, which stores the game's fields and variants by
    /// name. It works between any two turns, and at a prompt.
    ///
    /// It loads the bytes before it returns them, so a save that succeeds is one that opens.
    ///
    /// Needs the feature `serde`. Guide: [Saves](crate::guide::_08_saves).
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12));
    /// let mut battle = Setup::new(Stock, [hero], [summoner_miniboss()]).start()?;
    /// battle.step(&mut ());
    ///
    /// let loaded = BattleEngine::<Stock>::load(&battle.save()?)?;
    /// assert_eq!(loaded.checksum(), battle.checksum());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is past a [limit](crate::limits), or one of the game's types fails to serialise or
    /// would not load as it is. The error names the field. The copy that [`odds`](Self::odds) plays on
    /// cannot be saved.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        save(self)
    }

    /// Reads what [`save`](Self::save) wrote, in this or any earlier version of the library, and
    /// checks every invariant that setup and play keep.
    ///
    /// Needs the feature `serde`.
    ///
    /// # Errors
    ///
    /// Says what is wrong with the bytes, or which field of which entity the rules cannot read.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        load(bytes)
    }
}

/// What a file holds: a battle or a replay.
pub(super) trait Contents: Sized {
    type Rules: Savable;
    /// How it is read from a file.
    type Form: DeserializeOwned;
    const KIND: Kind;

    /// How it is written to one.
    fn written(&self) -> Result<impl Serialize, SaveError>;
    fn battle_in(form: &mut Self::Form) -> &mut BattleForm<Self::Rules>;
    fn restore(form: Self::Form) -> Result<Self, LoadError>;
}

impl<R: Savable> Contents for BattleEngine<R> {
    type Rules = R;
    type Form = BattleForm<R>;
    const KIND: Kind = SAVE;

    fn written(&self) -> Result<impl Serialize, SaveError> {
        self.contents::<true>()
    }

    fn battle_in(form: &mut BattleForm<R>) -> &mut BattleForm<R> {
        form
    }

    #[inline]
    fn restore(form: BattleForm<R>) -> Result<Self, LoadError> {
        form.restore()
    }
}

pub(super) fn load<C: Contents>(bytes: &[u8]) -> Result<C, LoadError> {
    match C::KIND.open(bytes)? {
        (Format::One, body) => C::restore(format_1::read::<C::Rules, _>(body)?),
        (format, body) => format_3::read(body, format),
    }
}

/// Writes `contents`, and checks that what loads from that writes the same.
pub(super) fn save<C: Contents>(contents: &C) -> Result<Vec<u8>, SaveError> {
    let written = format_3::write(contents, Purpose::File)?;
    let loaded = format_3::read::<C>(&written.bytes[HEADER..], Format::Three);
    let loaded = loaded.as_ref().map_err(|error| unloadable(error.clone()))?;
    let again = format_3::write(loaded, Purpose::File)?;
    if again.bytes != written.bytes {
        compare(contents, loaded)?;
    }
    if again.types != written.types {
        return Err(SaveError::Altered("an `untagged` enum".into()));
    }
    Ok(C::KIND.seal(written.bytes))
}

/// Checks that they differ in nothing but the order within lists and maps.
#[cold]
fn compare<C: Contents>(original: &C, loaded: &C) -> Result<(), SaveError> {
    let write = |contents: &C| format_3::write(contents, Purpose::Comparing);
    let pair = [write(original)?, write(loaded)?];
    let found = difference(pair.each_ref().map(Written::value));
    let Some((body, stop)) = found.map_err(|fault| unloadable(fault.into()))? else {
        return Ok(());
    };
    Err(SaveError::Altered(Place::find(body, &stop).map_err(unloadable)?.words()))
}

fn unloadable(error: LoadError) -> SaveError {
    SaveError::Unloadable(Box::new(error))
}
