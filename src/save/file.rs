//! Saving and loading a file, whatever it holds and whichever its format.

use alloc::{boxed::Box, string::ToString, vec::Vec};

use serde::Serialize;

use super::{
    Savable,
    envelope::{Format, HEADER, Kind, SAVE},
    error::{LoadError, SaveError},
    form::BattleForm,
    format_1, format_2,
    place::Place,
};
use crate::{
    Battle, BattleEngine,
    cbor::{Lists, Written, difference},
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
    /// would not load as it is. The copy that [`odds`](Self::odds) plays on cannot be saved.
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

/// What a file holds: a battle or a replay. Its `Serialize` gives format 1.
pub(super) trait Contents: Serialize + Sized {
    type Rules: Savable;
    const KIND: Kind;

    /// The battle whose statuses and controllers it uses.
    fn battle(&self) -> &Battle<Self::Rules>;
    fn as_format_2(&self) -> Result<impl Serialize, SaveError>;
    fn from_format_1(body: &[u8]) -> Result<Self, LoadError>;
    fn from_format_2(body: &[u8]) -> Result<Self, LoadError>;
}

impl<R: Savable> Contents for BattleEngine<R> {
    type Rules = R;
    const KIND: Kind = SAVE;

    fn battle(&self) -> &Battle<R> {
        self
    }

    fn as_format_2(&self) -> Result<impl Serialize, SaveError> {
        self.contents::<true>()
    }

    fn from_format_1(body: &[u8]) -> Result<Self, LoadError> {
        format_1::read::<R, BattleForm<R>>(body)?.restore()
    }

    fn from_format_2(body: &[u8]) -> Result<Self, LoadError> {
        format_2::read::<R, BattleForm<R>>(body)?.restore()
    }
}

pub(super) fn load<C: Contents>(bytes: &[u8]) -> Result<C, LoadError> {
    match C::KIND.open(bytes)? {
        (Format::One, body) => C::from_format_1(body),
        (Format::Two | Format::Three, body) => C::from_format_2(body),
    }
}

pub(super) fn save<C: Contents>(contents: &C) -> Result<Vec<u8>, SaveError> {
    let written = format_2::write(&contents.as_format_2()?, Lists::Counted)?;
    let Err(error) = check(contents, &written, C::from_format_2(&written.bytes[HEADER..])) else {
        return Ok(C::KIND.seal(Format::Three, written.bytes));
    };
    // Some values read back only by position, such as one that renames a field in one direction.
    match format_1::write(contents.battle(), contents) {
        Ok(bytes) if check(contents, &written, C::from_format_1(&bytes[HEADER..])).is_ok() => {
            Ok(C::KIND.seal(Format::One, bytes))
        }
        _ => Err(error),
    }
}

/// Checks that what has been `loaded` writes as the `original` was `written`.
fn check<C: Contents>(
    original: &C,
    written: &Written,
    loaded: Result<C, LoadError>,
) -> Result<(), SaveError> {
    let loaded = loaded.as_ref().map_err(|error| unloadable(error.clone()))?;
    let again = format_2::write(&loaded.as_format_2()?, Lists::Counted)?;
    if again.bytes != written.bytes {
        compare(original, loaded)?;
    }
    if again.types != written.types {
        return Err(SaveError::Altered("an `untagged` enum".into()));
    }
    Ok(())
}

/// Checks that they differ in nothing but the order within lists and maps.
#[cold]
fn compare<C: Contents>(original: &C, loaded: &C) -> Result<(), SaveError> {
    let write = |contents: &C| format_2::write(&contents.as_format_2()?, Lists::Open);
    let pair = [write(original)?, write(loaded)?];
    let found = difference(pair.each_ref().map(|written| &written.bytes[HEADER..]));
    let Some((body, stop)) = found.map_err(|fault| unloadable(fault.into()))? else {
        return Ok(());
    };
    Err(SaveError::Altered(Place::find(body, &stop).map_err(unloadable)?.to_string().into()))
}

fn unloadable(error: LoadError) -> SaveError {
    match error {
        LoadError::TooDeep => SaveError::TooDeep,
        other => SaveError::Unloadable(Box::new(other)),
    }
}
