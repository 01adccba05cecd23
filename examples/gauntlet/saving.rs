//! The save file, which needs the library's `serde` feature.

use std::{
    fs::File,
    io::{Error, Read, Result, Write},
    path::PathBuf,
};

use miniboss::{BattleEngine, limits::MAX_FILE_BYTES};

use crate::game::Game;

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
    pub fn save(&mut self, battle: &BattleEngine<Game>) -> Result<()> {
        let bytes = encode(battle)?;
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut temporary = tempfile::NamedTempFile::new_in(folder.unwrap_or(".".as_ref()))?;
        temporary.write_all(&bytes)?;
        temporary.as_file().sync_all()?;
        temporary.persist(&self.path)?;
        self.known = Some(bytes);
        Ok(())
    }

    pub fn load(&mut self) -> Result<BattleEngine<Game>> {
        let loaded = self.read().and_then(|bytes| decode(self.known.insert(bytes)));
        loaded.map_err(|error| {
            Error::other(format!("cannot resume from {}: {error}", self.path.display()))
        })
    }

    fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // One byte past the limit is enough to be refused.
        File::open(&self.path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

#[cfg(feature = "serde")]
fn encode(battle: &BattleEngine<Game>) -> Result<Vec<u8>> {
    battle.save().map_err(Error::other)
}

#[cfg(feature = "serde")]
fn decode(bytes: &[u8]) -> Result<BattleEngine<Game>> {
    BattleEngine::load(bytes).map_err(Error::other)
}

#[cfg(not(feature = "serde"))]
const HOW: &str =
    "saves need a feature: cargo run --release --features serde --example gauntlet -- --play";

#[cfg(not(feature = "serde"))]
fn encode(_: &BattleEngine<Game>) -> Result<Vec<u8>> {
    Err(Error::other(HOW))
}

#[cfg(not(feature = "serde"))]
fn decode(_: &[u8]) -> Result<BattleEngine<Game>> {
    Err(Error::other(HOW))
}
