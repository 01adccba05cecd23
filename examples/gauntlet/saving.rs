//! The save file, which needs the library's `serde` feature.

use std::{
    fs::File,
    io::{Error, Read, Result, Write},
    path::PathBuf,
};

use miniboss::{BattleEngine, limits::MAX_FILE_BYTES};

use crate::playable::Playable;

pub struct SaveFile {
    pub path: PathBuf,
    /// What this run last wrote or loaded.
    known: Option<Vec<u8>>,
}

impl SaveFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, known: None }
    }

    /// Whether saving would replace something that this run did not write or load.
    pub fn is_anothers(&self) -> bool {
        let ours = self.known.is_some() && self.read().ok() == self.known;
        cfg!(feature = "serde") && !ours && self.path.symlink_metadata().is_ok()
    }

    /// Writes beside the file and renames, so a crash never costs the previous save.
    pub fn save<R: Playable>(&mut self, battle: &BattleEngine<R>) -> Result<()> {
        let bytes = [R::MARK, &encode(battle)?].concat();
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut temporary = tempfile::NamedTempFile::new_in(folder.unwrap_or(".".as_ref()))?;
        temporary.write_all(&bytes)?;
        temporary.as_file().sync_all()?;
        temporary.persist(&self.path)?;
        self.known = Some(bytes);
        Ok(())
    }

    /// `None` if it has the mark of other rules.
    pub fn load<R: Playable>(&mut self) -> Result<Option<BattleEngine<R>>> {
        let loaded = self.read().and_then(|bytes| {
            self.known.insert(bytes).strip_prefix(R::MARK).map(decode).transpose()
        });
        loaded.map_err(|error| {
            Error::other(format!("cannot resume from {}: {error}", self.path.display()))
        })
    }

    fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // This is room for a mark, and enough past the limit to be refused.
        File::open(&self.path)?.take(MAX_FILE_BYTES as u64 + 100).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

#[cfg(feature = "serde")]
fn encode<R: Playable>(battle: &BattleEngine<R>) -> Result<Vec<u8>> {
    battle.save().map_err(Error::other)
}

#[cfg(feature = "serde")]
fn decode<R: Playable>(bytes: &[u8]) -> Result<BattleEngine<R>> {
    BattleEngine::load(bytes).map_err(Error::other)
}

#[cfg(not(feature = "serde"))]
const HOW: &str =
    "saves need a feature: cargo run --release --features serde --example gauntlet -- --play";

#[cfg(not(feature = "serde"))]
fn encode<R: Playable>(_: &BattleEngine<R>) -> Result<Vec<u8>> {
    Err(Error::other(HOW))
}

#[cfg(not(feature = "serde"))]
fn decode<R: Playable>(_: &[u8]) -> Result<BattleEngine<R>> {
    Err(Error::other(HOW))
}
