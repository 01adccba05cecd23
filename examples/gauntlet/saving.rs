//! The save file, which needs the library's `serde` feature.

pub use self::file::{load, save};

#[cfg(feature = "serde")]
mod file {
    use std::{
        fs::File,
        io::{Error, Read, Result, Write},
        path::Path,
    };

    use miniboss::{BattleEngine, limits::MAX_FILE_BYTES};

    use crate::game::Game;

    /// Writes beside the file and renames, so a crash never costs the previous save.
    pub fn save(battle: &BattleEngine<Game>, path: &Path) -> Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut temporary = tempfile::NamedTempFile::new_in(folder.unwrap_or(".".as_ref()))?;
        temporary.write_all(&battle.save().map_err(Error::other)?)?;
        temporary.as_file().sync_all()?;
        temporary.persist(path)?;
        Ok(())
    }

    pub fn load(path: &Path) -> Result<BattleEngine<Game>> {
        let read = || {
            let mut bytes = Vec::new();
            // One byte past the limit is enough to be refused.
            File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            BattleEngine::load(&bytes).map_err(Error::other)
        };
        read().map_err(|error| {
            Error::other(format!("cannot resume from {}: {error}", path.display()))
        })
    }
}

#[cfg(not(feature = "serde"))]
mod file {
    use std::{
        io::{Error, Result},
        path::Path,
    };

    use miniboss::BattleEngine;

    use crate::game::Game;

    const HOW: &str =
        "saves need a feature: cargo run --release --features serde --example gauntlet -- --play";

    pub fn save(_: &BattleEngine<Game>, _: &Path) -> Result<()> {
        Err(Error::other(HOW))
    }

    pub fn load(_: &Path) -> Result<BattleEngine<Game>> {
        Err(Error::other(HOW))
    }
}
