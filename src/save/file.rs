//! The byte format: a header, the names in use, the contents and an integrity check.

use alloc::{collections::BTreeSet, vec::Vec};

use postcard::ser_flavors::Size;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use twox_hash::XxHash64;

use super::{
    Savable,
    error::{FORMAT, LoadError, SaveError},
    form::BattleForm,
};
use crate::{
    Battle, BattleEngine, Rules,
    battle::rules::Variants,
    effects::{stack::Layout, upkeep::Upkeep},
    keys::at_most,
    limits::{MAX_FILE_BYTES, MAX_SETUP},
};

impl<R: Savable> BattleEngine<R> {
    /// The battle in the library's byte format. It works between any two turns, and at a prompt.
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
    /// If it is past the [limit](crate::limits::MAX_FILE_BYTES), or one of the game's types fails
    /// to serialise.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        SAVE.write(self, self)
    }

    /// Reads what [`save`](Self::save) wrote, and checks every invariant that setup and play keep.
    ///
    /// # Errors
    ///
    /// Says what is wrong with the bytes.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        SAVE.read::<R, BattleForm<R>>(bytes)?.restore()
    }
}

pub(super) struct Kind {
    magic: [u8; 4],
    name: &'static str,
}

const SAVE: Kind = Kind { magic: *b"MBSV", name: "save" };
pub(super) const REPLAY: Kind = Kind { magic: *b"MBRP", name: "replay" };

/// The magic number, the format as a `u16` and the file's length as a `u32`.
const HEADER: usize = 10;
/// The XXH64 of all that comes before it.
const FOOTER: usize = 8;

impl Kind {
    /// Writes `contents`, whose statuses and controllers are those of `battle`.
    pub fn write<R: Rules>(
        &self,
        battle: &Battle<R>,
        contents: &impl Serialize,
    ) -> Result<Vec<u8>, SaveError> {
        let body = (Names::of(battle), contents);
        let size: Result<usize, _> = postcard::serialize_with_flavor(&body, Size::default());
        let len = size.map_err(|_| SaveError::Unserialisable)?.saturating_add(HEADER + FOOTER);
        if len > MAX_FILE_BYTES {
            return Err(SaveError::TooLarge(len));
        }
        let mut bytes = Vec::with_capacity(len);
        bytes.extend(self.magic);
        bytes.extend(FORMAT.to_le_bytes());
        bytes.extend((len as u32).to_le_bytes());
        let mut bytes = postcard::to_extend(&body, bytes).map_err(|_| SaveError::Unserialisable)?;
        bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
        Ok(bytes)
    }

    pub fn read<R: Rules, T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, LoadError> {
        let (names, rest) = postcard::take_from_bytes::<Names<'_>>(self.body(bytes)?)
            .map_err(|_| LoadError::Mismatch)?;
        names.check::<R>()?;
        match postcard::take_from_bytes(rest) {
            Ok((contents, [])) => Ok(contents),
            _ => Err(LoadError::Mismatch),
        }
    }

    fn body<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], LoadError> {
        let found = bytes.len();
        if found > MAX_FILE_BYTES {
            return Err(LoadError::TooLarge);
        }
        if bytes.iter().zip(&self.magic).any(|(byte, magic)| byte != magic) {
            return Err(LoadError::WrongKind(self.name));
        }
        let Some(&[_, _, _, _, format_low, format_high, len @ ..]) = bytes.first_chunk::<HEADER>()
        else {
            return Err(LoadError::Truncated { expected: HEADER + FOOTER, found });
        };
        let format = u16::from_le_bytes([format_low, format_high]);
        let expected = (u32::from_le_bytes(len) as usize).max(HEADER + FOOTER);
        if format > FORMAT {
            return Err(LoadError::NewerFormat(format));
        } else if expected > MAX_FILE_BYTES {
            return Err(LoadError::TooLarge);
        } else if found < expected {
            return Err(LoadError::Truncated { expected, found });
        }
        let (covered, footer) = bytes.split_at(found - FOOTER);
        let whole = format == FORMAT
            && found == expected
            && XxHash64::oneshot(0, covered).to_le_bytes() == footer;
        if whole { Ok(&covered[HEADER..]) } else { Err(LoadError::Damaged) }
    }
}

/// The statuses and controllers that a file uses. They come first because postcard keeps no error
/// messages, and one that is gone must be named.
#[derive(Serialize, Deserialize)]
struct Names<'a> {
    #[serde(borrow, deserialize_with = "at_most::<MAX_SETUP, _, _>")]
    statuses: Vec<&'a str>,
    #[serde(borrow, deserialize_with = "at_most::<MAX_SETUP, _, _>")]
    controllers: Vec<&'a str>,
}

impl Names<'_> {
    fn of<R: Rules>(battle: &Battle<R>) -> Self {
        let entities = battle.entities().map(|entity| (&entity.effects, entity.controller()));
        let recipes =
            battle.recipes.iter().map(|(_, spawn)| (&spawn.effects, spawn.controller.as_ref()));
        let (mut statuses, mut controllers) = (BTreeSet::new(), BTreeSet::new());
        for (effects, controller) in entities.chain(recipes) {
            statuses.extend(effects.list().map(|status| status.name));
            controllers.extend(controller.map(Variants::name));
        }
        Self {
            statuses: statuses.into_iter().collect(),
            controllers: controllers.into_iter().collect(),
        }
    }

    fn check<R: Rules>(&self) -> Result<(), LoadError> {
        if let Some(&gone) =
            self.statuses.iter().find(|name| R::Effects::TABLE.position(name).is_none())
        {
            return Err(LoadError::UnknownStatus(gone.into()));
        }
        match self.controllers.iter().find(|name| !R::Controller::NAMES.contains(name)) {
            Some(&gone) => Err(LoadError::UnknownController(gone.into())),
            None => Ok(()),
        }
    }
}
