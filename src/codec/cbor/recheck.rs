//! Checking what the reader cannot see: what serde reads from its own buffers, inside `tag`, `untagged` and
//! `flatten`, and what a map or a set keeps. The loaded value is written again, and compared with the file.

use alloc::{collections::BTreeMap, vec::Vec};

use serde::de::Error;

use super::{
    Budget, Cause, Cursor, Fault, Item, Reader, Written, cursor::Remaining, diff::digest, excerpt,
    patches::Matching,
};
use crate::{codec::cbor::fault::fault_count, limits::MAX_NESTING};

/// A value in the file that is to be compared with what was loaded from it.
pub(super) struct Recheck {
    pub at: usize,
    pub reason: Reason,
    /// The [`fault_count`] as its reading began.
    pub faults_before: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    /// A patch may have made two keys or items equal.
    Keys,
    /// Serde read it through a buffer. The buffer is doubtful if serde may have given up on a
    /// struct in it, for the next variant of an `untagged` enum or for the `None` of a flattened
    /// `Option`. A field that is then missing from the loaded value may be lost data, and not one
    /// that a patch removed.
    Buffer { is_doubtful: bool },
}

impl<'de> Reader<'de> {
    /// Ends the reading, and says whether anything is to be compared.
    pub fn needs_recheck(&mut self) -> bool {
        let mut after = fault_count::get();
        for Recheck { reason, faults_before, .. } in self.rechecks.iter_mut().rev() {
            if let Reason::Buffer { is_doubtful } = reason {
                *is_doubtful |= faults_before.is_none() || *faults_before != after;
                after = *faults_before;
            }
        }
        self.rechecks.sort_unstable_by_key(|rechecks| rechecks.at);
        !self.rechecks.is_empty()
    }

    /// Compares the value that it has read from `start` with the same, written `again` to show its fields.
    /// After a fault it stands in the value that caused it.
    pub fn recheck(&mut self, start: Cursor<'de>, again: &Written) -> Result<(), Fault> {
        let mut walk = Walk {
            file: self,
            tuples: &again.tuples,
            old: start,
            new: Cursor::new(again.value()),
            depth: 0,
            budget: Budget::FULL,
        };
        let result = walk.value(None);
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
    /// Passes over a value on each side, which is in the `outer` buffer if there is one.
    fn value(&mut self, outer: Option<Reason>) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > 2 * MAX_NESTING {
            return Err(Cause::TooDeep.into());
        }
        let at = self.old.position();
        let own = self.file.rechecks.binary_search_by_key(&at, |rechecks| rechecks.at);
        let reason = outer.or(own.ok().map(|own| self.file.rechecks[own].reason));
        let (buffer, inside) = (reason.filter(|&reason| reason != Reason::Keys), outer.is_some());
        let keeps_all = reason.is_some();
        match (self.old.item()?, self.new.item()?) {
            (Item::Table(olds), Item::Table(news)) => self.table(olds, news, buffer, keeps_all)?,
            (Item::Tuple { names: olds, len, .. }, Item::Tuple { names: news, .. }) => {
                let olds = self.file.notes.tuples.get(olds).filter(|names| names.len() == len);
                self.tuple(at, olds.ok_or(Cause::Malformed)?, &self.tuples[news], buffer)?;
            }
            (Item::Some, Item::Some) => self.value(buffer)?,
            (
                olds @ (Item::List(_) | Item::Tuple { .. }),
                news @ (Item::List(_) | Item::Tuple { .. }),
            ) => {
                self.list(
                    [olds, news].map(|head| head.contents().and_then(|(left, _)| left)),
                    buffer,
                    keeps_all,
                )?;
            }
            // An `untagged` enum may well take either shape, to migrate a value.
            (Item::List(_) | Item::Tuple { .. }, Item::Table(None)) if inside => {
                return Err(Fault::custom("it is a list, and its type is a struct"));
            }
            (Item::Unit, Item::None) if inside => {
                return Err(Fault::custom("it is a unit, which serde reads here as `None`"));
            }
            (old, new) if buffer.is_some() && is_rounded(old, new) => {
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
    fn pair(
        &mut self,
        old: Cursor<'de>,
        new: Cursor<'a>,
        buffer: Option<Reason>,
    ) -> Result<(), Fault> {
        let ends = (self.old, self.new);
        (self.old, self.new) = (old, new);
        self.value(buffer)?;
        (self.old, self.new) = ends;
        Ok(())
    }

    fn list(
        &mut self,
        [mut olds, mut news]: [Remaining; 2],
        buffer: Option<Reason>,
        keeps_all: bool,
    ) -> Result<(), Fault> {
        loop {
            match (self.old.more(&mut olds), self.new.more(&mut news)) {
                (true, true) => self.value(buffer)?,
                (true, false) if keeps_all => {
                    self.old.item()?;
                    return Err(Fault::custom(
                        "its type would drop an item, as a set does of two that are equal",
                    ));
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
        buffer: Option<Reason>,
    ) -> Result<(), Fault> {
        // Beside a flattened field, the reader has seen the tuple and followed it.
        let reorder = self.file.reorders.binary_search_by_key(&at, |reorder| reorder.at);
        if buffer.is_some() && reorder.is_err() && olds != news && olds.len() == news.len() {
            let mut matching = Matching::new(olds, 0, self.file.renames, &mut self.budget)?;
            news.iter().try_for_each(|name| matching.next(name, &mut self.budget).map(drop))?;
            if matching.order().is_some() {
                return Err(Fault::custom(
                    "its members have been reordered, and serde reads them here by position",
                ));
            }
        }

        let Some(reorder) = reorder.ok().filter(|_| olds.len() == news.len()) else {
            return self.list([Some(olds.len()), Some(news.len())], buffer, false);
        };
        let olds = rest(&mut self.old, Some(olds.len()), false, &mut self.budget)?;
        let news = rest(&mut self.new, Some(news.len()), false, &mut self.budget)?;
        let mut order = self.file.reorders[reorder].order.iter().zip(news);
        order.try_for_each(|(&place, (_, new))| self.pair(olds[place].1, new, buffer))
    }

    fn table(
        &mut self,
        mut olds: Remaining,
        mut news: Remaining,
        buffer: Option<Reason>,
        keeps_all: bool,
    ) -> Result<(), Fault> {
        // A struct has no length, and a map or a variant has.
        let is_struct = olds.is_none() || news.is_none();
        // While the keys agree, neither side is read twice. A field that is skipped is a unit in `new`.
        let mut units = Vec::new();
        loop {
            let (mut old, mut new, mut lefts) = (self.old, self.new, (olds, news));
            if !new.more(&mut lefts.1) {
                break;
            }
            let key = new.skip()?;
            if old.more(&mut lefts.0) && old.rest().starts_with(key) {
                old.skip()?;
                (self.old, self.new, (olds, news)) = (old, new, lefts);
                self.value(buffer)?;
            } else if is_struct && matches!({ new }.item()?, Item::Unit) {
                units.push((key, new));
                new.item()?;
                (self.new, news) = (new, lefts.1);
            } else {
                break;
            }
        }

        let olds = rest(&mut self.old, olds, true, &mut self.budget)?;
        let news = rest(&mut self.new, news, true, &mut self.budget)?;
        if olds.is_empty() {
            return Ok(());
        }
        let (mut news, mut dropped) =
            (BTreeMap::from_iter(news.into_iter().chain(units)), Vec::new());
        for (key, old) in olds {
            match news.remove(key) {
                Some(new) => self.pair(old, new, buffer)?,
                None => dropped.push((key, old)),
            }
        }
        dropped.retain(|&(key, _)| !self.file.renames.is_retired(text(key)));
        let Some(&(first, _)) = dropped.first() else { return Ok(()) };
        let skipped = self.file.notes.skipped_beside(text(first), &mut self.budget)?;
        let mut invented =
            Vec::from_iter(news.into_iter().filter(|&(key, _)| !skipped.contains(text(key))));
        if buffer.is_some() && is_struct {
            let is_doubtful = buffer == Some(Reason::Buffer { is_doubtful: true });
            return check_fields(&dropped, &invented, is_doubtful);
        } else if keeps_all && dropped.len() > invented.len() {
            let key = excerpt(text(first));
            return Err(Fault::custom(format_args!(
                "its type would drop an entry such as `{key}`, as a map does of two with equal keys: if that is \
                 meant, list the key in `RETIRED` in `rules!`"
            )));
        }
        // What is left has most likely been renamed with an alias.
        invented.sort_unstable_by_key(|(_, new)| core::cmp::Reverse(new.position()));
        dropped.into_iter().zip(invented).try_for_each(|(old, new)| self.pair(old.1, new.1, buffer))
    }
}

/// Passes over the rest of a list or a table, and gives its entries.
fn rest<'a>(
    at: &mut Cursor<'a>,
    mut left: Remaining,
    is_table: bool,
    budget: &mut Budget,
) -> Result<Vec<Entry<'a>>, Fault> {
    let mut entries = Vec::new();
    while at.more(&mut left) {
        let key = if is_table { at.skip()? } else { &[] };
        entries.push((key, *at));
        at.skip_within(budget)?;
        budget.spend(2 * size_of::<Entry<'_>>())?;
    }
    Ok(entries)
}

/// Refuses a struct that has lost a field's value. `dropped` are the fields that only the file has,
/// and `invented` those that only the loaded value has. A value that is in both was read through an
/// alias, and is not lost.
fn check_fields(
    dropped: &[Entry<'_>],
    invented: &[Entry<'_>],
    is_doubtful: bool,
) -> Result<(), Fault> {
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
        Some(lost) if is_doubtful => Err(Fault::custom(format_args!(
            "it has `{0}`, which nothing reads, perhaps because its `untagged` variant or flattened `Option` \
             no longer fits: if the field was removed, list \"{0}\" in `RETIRED` in `rules!`",
            excerpt(lost)
        ))),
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
