//! A whole table in serde: its moves, and once it has started how far it has got.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Value, write_keys};
use crate::{
    Name, Ratio, Rules, codec,
    effects::StoredStack,
    stock::{
        MoveTable,
        table::{CompiledPhase, Next, Source, TableProgress},
    },
};

/// [`TableProgress`] as a save has it, with moves by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename = "Progress",
    expecting = "`progress` to be as a save wrote it: leave it out"
)]
pub(crate) struct SavedProgress {
    #[serde(deserialize_with = "codec::number")]
    phase: u8,
    #[serde(deserialize_with = "codec::number")]
    turn: u32,
    #[serde(deserialize_with = "codec::number")]
    since: u32,
    #[serde(deserialize_with = "codec::number", rename = "step")]
    pool: u16,
    has_drawn: bool,
    awaits_target: bool,
    next: Option<Name>,
    last: Option<Name>,
    #[serde(deserialize_with = "codec::number")]
    run: u32,
    used: Vec<Name>,
    threshold: Ratio,
}

impl<'de> Value<'de> for SavedProgress {
    fn read<F: Deserializer<'de>>(_: &'static str, from: F) -> Result<Self, F::Error> {
        Self::deserialize(from)
    }
}

impl SavedProgress {
    fn new<R: Rules, D>(progress: TableProgress, rows: &CompiledPhase<R, D>) -> Self {
        let TableProgress { phase, turn, since, pool, next, last, run, used, threshold } = progress;
        let name = |index: u8| rows.rows[usize::from(index)].name.clone();
        let has_drawn = next != Next::UNDRAWN;
        let awaits_target = next == Next::TARGETLESS;
        let next = next.index().map(name);
        let used = rows
            .rows
            .iter()
            .filter(|row| used & row.once != 0)
            .map(|row| row.name.clone())
            .collect();
        Self {
            phase,
            turn,
            since,
            pool,
            has_drawn,
            awaits_target,
            next,
            last: (run > 0).then(|| name(last)),
            run,
            used,
            threshold,
        }
    }

    /// `None` if it does not fit these phases.
    fn fitted<R: Rules, D>(self, phases: &[CompiledPhase<R, D>]) -> Option<TableProgress> {
        let Self { phase, turn, since, pool, run, threshold, .. } = self;
        let rows =
            phases.get(usize::from(phase)).filter(|rows| usize::from(pool) < rows.pools.len())?;
        let index = |name: &Name| rows.rows.iter().position(|row| row.name == *name);
        let next = match (self.has_drawn, self.awaits_target, &self.next) {
            (false, false, None) => Next::UNDRAWN,
            (true, false, None) => Next::drawn(None),
            (true, true, None) => Next::TARGETLESS,
            (true, false, Some(name)) => Next::drawn(Some(index(name)? as u8)),
            _ => return None,
        };
        let last = self.last.as_ref().map_or(Some(0), index)? as u8;
        let used =
            self.used.iter().try_fold(0, |used, name| Some(used | rows.rows[index(name)?].once))?;
        (turn > 0 && (run > 0) == self.last.is_some()).then_some(TableProgress {
            phase,
            turn,
            since,
            pool,
            next,
            last,
            run,
            used,
            threshold,
        })
    }
}

impl<R: Rules<Effects: StoredStack>, D: Serialize> Serialize for MoveTable<R, D> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let rows = self
            .table
            .phases
            .get(usize::from(self.progress.phase))
            .filter(|_| self.progress.turn > 0);
        write_keys(&self.table.source, rows.map(|rows| SavedProgress::new(self.progress, rows)), to)
    }
}

impl<'de, R: Rules<Effects: StoredStack>, D: Clone + Deserialize<'de>> Deserialize<'de>
    for MoveTable<R, D>
{
    fn deserialize<F: Deserializer<'de>>(from: F) -> Result<Self, F::Error> {
        let mut source = Source::deserialize(from)?;
        let saved = source.progress.take();
        let mut table = Self::of(source);
        // A table with an error has no phases, and setting its battle up will report that error.
        if let Some(saved) = saved.filter(|_| !table.table.phases.is_empty()) {
            let misfit = || Error::custom("`progress` does not fit the table's moves and steps");
            table.progress = saved.fitted(&table.table.phases).ok_or_else(misfit)?;
        }
        Ok(table)
    }
}
