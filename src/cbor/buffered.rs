//! Checking what serde has read from its own buffers, inside `tag`, `untagged` and `flatten`.
//!
//! The reader sees none of that. So the loaded value is written again, and compared with the file there.

use alloc::{collections::BTreeMap, vec::Vec};

use serde::de::Error;

use super::{
    Budget, Cause, Fault, Reader, Written,
    compare::digest,
    item::{Cursor, Item, Left},
    tuples::Matching,
};
use crate::limits::MAX_NESTING;

impl<'de> Reader<'de> {
    pub fn has_buffers(&self) -> bool {
        !self.buffers.is_empty()
    }

    /// Compares the value that it has read from `start` with the same, written `again` to show its fields.
    /// After a fault it stands in the value that caused it.
    pub fn check_buffers(&mut self, start: Cursor<'de>, again: &Written) -> Result<(), Fault> {
        self.buffers.sort_unstable();
        let mut walk = Walk {
            file: self,
            tuples: &again.tuples,

            old: start,
            new: Cursor::new(again.value()),
            depth: 0,
            budget: Budget::FULL,
        };
        let result = walk.value(false);
        self.at = walk.old;
        result
    }
}

/// Goes through the file, which is `old`, and what was loaded from it, which is `new`.
struct Walk<'a, 'de> {
    file: &'a Reader<'de>,
    /// The names of `new`'s tuples.
    tuples: &'a [Vec<&'static str>],

    old: Cursor<'de>,
    new: Cursor<'a>,
    depth: usize,
    budget: Budget,
}

/// An entry of a table: its key's bytes, and where its value is.
type Entry<'a> = (&'a [u8], Cursor<'a>);

impl<'a, 'de> Walk<'a, 'de> {
    /// Passes over a value on each side, which is `inside` a buffer that began further out.
    fn value(&mut self, inside: bool) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > 2 * MAX_NESTING {
            return Err(Cause::TooDeep.into());
        }
        let at = self.old.position();
        let is_buffered = inside || self.file.buffers.binary_search(&at).is_ok();
        match (self.old.item()?, self.new.item()?) {
            (Item::Table(olds), Item::Table(news)) => self.table(olds, news, is_buffered)?,
            (Item::Tuple { names: olds, len, .. }, Item::Tuple { names: news, .. }) => {
                let olds = self.file.notes.tuples.get(olds).filter(|names| names.len() == len);
                self.tuple(at, olds.ok_or(Cause::Malformed)?, &self.tuples[news], is_buffered)?;
            }
            (Item::Some, Item::Some) => self.value(is_buffered)?,
            (
                olds @ (Item::List(_) | Item::Tuple { .. }),
                news @ (Item::List(_) | Item::Tuple { .. }),
            ) => {
                self.list(
                    [olds, news].map(|head| head.contents().and_then(|(left, _)| left)),
                    is_buffered,
                )?;
            }
            // An `untagged` enum may well take either shape, to migrate a value.
            (Item::List(_) | Item::Tuple { .. }, Item::Table(None)) if inside => {
                return Err(Fault::custom("it is a list, and its type is a struct"));
            }
            (Item::Unit, Item::None) if inside => {
                return Err(Fault::custom("it is a unit, which serde reads here as `None`"));
            }
            (old, new) if is_buffered && is_rounded(old, new) => {
                return Err(Fault::custom("it is a number that would be rounded"));
            }
            (olds, news) => {
                self.old.each_value(olds, |_, value| value.skip().map(drop))?;
                self.new.each_value(news, |_, value| value.skip().map(drop))?;
            }
        }

        self.depth -= 1;
        Ok(())
    }

    /// Compares two values that it has passed over.
    fn pair(&mut self, old: Cursor<'de>, new: Cursor<'a>, inside: bool) -> Result<(), Fault> {
        let ends = (self.old, self.new);
        (self.old, self.new) = (old, new);
        self.value(inside)?;
        (self.old, self.new) = ends;
        Ok(())
    }

    fn list(&mut self, [mut olds, mut news]: [Left; 2], inside: bool) -> Result<(), Fault> {
        loop {
            match (self.old.more(&mut olds), self.new.more(&mut news)) {
                (true, true) => self.value(inside)?,
                (true, false) if inside => {
                    self.old.item()?;
                    return Err(Fault::custom("its type would keep only some of the items"));
                }
                (true, false) => _ = self.old.skip()?,
                (false, true) => _ = self.new.skip()?,
                (false, false) => return Ok(()),
            }
        }
    }

    fn tuple(
        &mut self,
        at: usize,
        olds: &[&str],
        news: &[&str],
        inside: bool,
    ) -> Result<(), Fault> {
        // Beside a flattened field, the reader has seen the tuple and followed it.
        let moved = self.file.moves.binary_search_by_key(&at, |moved| moved.at);
        if inside && moved.is_err() && olds != news && olds.len() == news.len() {
            let mut matching = Matching::new(olds, 0, self.file.renames, &mut self.budget)?;
            news.iter().try_for_each(|name| matching.next(name, &mut self.budget).map(drop))?;
            if matching.order().is_some() {
                return Err(Fault::custom(
                    "its members have been reordered, and serde reads them here by position",
                ));
            }
        }

        let Some(moved) = moved.ok().filter(|_| olds.len() == news.len()) else {
            return self.list([Some(olds.len()), Some(news.len())], inside);
        };
        let olds = rest(&mut self.old, Some(olds.len()), false, &mut self.budget)?;
        let news = rest(&mut self.new, Some(news.len()), false, &mut self.budget)?;
        let mut order = self.file.moves[moved].order.iter().zip(news);
        order.try_for_each(|(&place, (_, new))| self.pair(olds[place].1, new, inside))
    }

    fn table(&mut self, mut olds: Left, mut news: Left, inside: bool) -> Result<(), Fault> {
        // A struct has no length, and a map or a variant has.
        let is_struct = olds.is_none() || news.is_none();
        loop {
            let before = (self.old, self.new, olds, news);
            let both = self.old.more(&mut olds) && self.new.more(&mut news);
            if !both || self.old.skip()? != self.new.skip()? {
                (self.old, self.new, olds, news) = before;
                break;
            }
            self.value(inside)?;
        }

        let olds = rest(&mut self.old, olds, true, &mut self.budget)?;
        let news = rest(&mut self.new, news, true, &mut self.budget)?;
        let (mut news, mut dropped) = (BTreeMap::from_iter(news), Vec::new());
        for (key, old) in olds {
            match news.remove(key) {
                Some(new) => self.pair(old, new, inside)?,
                None => dropped.push((key, old)),
            }
        }
        dropped.retain(|&(key, _)| !self.file.renames.is_retired(text(key)));
        let Some(&(first, _)) = dropped.first() else { return Ok(()) };
        let skipped = self.file.notes.skipped_beside(text(first), &mut self.budget)?;
        let mut invented =
            Vec::from_iter(news.into_iter().filter(|&(key, _)| !skipped.contains(text(key))));
        if inside && is_struct {
            return check_fields(&dropped, &invented);
        }
        // What is left has most likely been renamed with an alias.
        invented.sort_unstable_by_key(|(_, new)| core::cmp::Reverse(new.position()));
        dropped.into_iter().zip(invented).try_for_each(|(old, new)| self.pair(old.1, new.1, inside))
    }
}

/// Passes over the rest of a list or a table, and gives its entries.
fn rest<'a>(
    at: &mut Cursor<'a>,
    mut left: Left,
    is_table: bool,
    budget: &mut Budget,
) -> Result<Vec<Entry<'a>>, Fault> {
    let mut entries = Vec::new();
    while at.more(&mut left) {
        let key = if is_table { at.skip()? } else { &[] };
        entries.push((key, *at));
        at.skip_within(budget)?;
        budget.spend(4 * size_of::<Entry<'_>>())?;
    }
    Ok(entries)
}

/// A value that turns up under another key was read through an alias, and is not lost.
fn check_fields(dropped: &[Entry<'_>], invented: &[Entry<'_>]) -> Result<(), Fault> {
    let mut unexplained = BTreeMap::<u64, Vec<&str>>::new();
    for &(key, mut value) in invented {
        unexplained.entry(digest(&mut value)?).or_default().push(text(key));
    }
    let mut lost = None;
    for &(key, mut value) in dropped {
        if unexplained.get_mut(&digest(&mut value)?).and_then(Vec::pop).is_none() {
            lost.get_or_insert(text(key));
        }
    }
    let mut lacking = unexplained.into_values().flatten().peekable();
    match lost {
        Some(lost) if lacking.peek().is_some() => Err(Fault::renamed(lost, lacking)),
        _ => Ok(()),
    }
}

fn text(key: &[u8]) -> &str {
    Cursor::new(key).decode().unwrap_or("?")
}

fn is_rounded(old: Item<'_>, new: Item<'_>) -> bool {
    let new = match new {
        Item::Single(new) => new.into(),
        Item::Double(new) => new,
        _ => return false,
    };
    match old {
        Item::Unsigned(old) => new as u128 != old,
        Item::Negative(old) => new as i128 != old,
        Item::Double(old) => old != new && !old.is_nan(),
        _ => false,
    }
}
