//! Format 1: the names in use and then the contents, both in postcard, which goes by position.

use alloc::{collections::BTreeSet, vec::Vec};

use postcard::ser_flavors::Size;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    envelope::begin,
    error::{LoadError, SaveError},
};
use crate::{
    Battle, Rules,
    battle::rules::Variants,
    effects::{stack::Layout, upkeep::Upkeep},
    keys::at_most,
    limits::MAX_SETUP,
};

/// A blank header and `contents`, whose statuses and controllers are those of `battle`.
#[cold]
pub(super) fn write<R: Rules>(
    battle: &Battle<R>,
    contents: &impl Serialize,
) -> Result<Vec<u8>, SaveError> {
    let body = (Names::of(battle), contents);
    let len: Result<usize, _> = postcard::serialize_with_flavor(&body, Size::default());
    let bytes = begin(len.map_err(|_| SaveError::Unserialisable)?)?;
    postcard::to_extend(&body, bytes).map_err(|_| SaveError::Unserialisable)
}

pub(super) fn read<R: Rules, T: DeserializeOwned>(body: &[u8]) -> Result<T, LoadError> {
    let (names, rest) =
        postcard::take_from_bytes::<Names<'_>>(body).map_err(|_| LoadError::Mismatch)?;
    names.check::<R>()?;
    match postcard::take_from_bytes(rest) {
        Ok((contents, [])) => Ok(contents),
        _ => Err(LoadError::Mismatch),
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
