//! The spawns that a setup registers by key.

use alloc::{collections::BTreeMap, sync::Arc};
use core::{borrow::Borrow, cmp::Ordering};

use super::spawn::Spawn;
use crate::{battle::rules::Rules, name::Name};

/// Clones of a battle share the table, and a battle with no recipes has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipes<R: Rules>(Option<Arc<BTreeMap<Key, Spawn<R>>>>);

impl<R: Rules> Recipes<R> {
    pub fn insert(&mut self, key: Name, spawn: Spawn<R>) {
        Arc::make_mut(self.0.get_or_insert_default()).insert(Key(key), spawn);
    }

    pub fn get(&self, key: &str) -> Option<&Spawn<R>> {
        self.0.as_ref()?.get(key)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |table| table.len())
    }

    /// In the order of their keys.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Spawn<R>)> + Clone {
        self.0.iter().flat_map(|table| table.iter()).map(|(key, spawn)| (&key.0, spawn))
    }
}

/// A name that sorts as its text does.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Key(Name);

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        str::cmp(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
