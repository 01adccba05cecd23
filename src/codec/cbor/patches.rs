//! Reading after a game's patch: the names that it has changed or dropped, and which member of a
//! stored tuple is now which.
//!
//! A tuple's members are matched by the [`words`] in the names of their types.

use alloc::vec::Vec;

use serde::de::Error;

use super::{Budget, Fault, excerpt, type_name::words};

/// A tuple whose members a patch has reordered.
pub(crate) struct Reorder {
    /// The tuple's [position](super::Cursor::position).
    pub at: usize,
    /// For each member of the type, its place in the file.
    pub order: Vec<usize>,
}

/// Finds a stored member for each member of the type in turn. Serde shows only one at a time.
pub(super) struct Matching<'de> {
    stored: Vec<Stored<'de>>,
    order: Vec<usize>,
    changes: Vec<Change<'de>>,
    /// What the budget is charged for comparing one name with all the stored ones.
    cost: usize,
}

/// A member of the tuple in the file.
struct Stored<'de> {
    name: &'de str,
    words: Vec<&'de str>,
    renames: Renames,
}

/// The words that a member's name has lost and gained.
#[derive(PartialEq)]
struct Change<'de> {
    lost: Vec<&'de str>,
    gained: Vec<&'de str>,
}

impl<'de> Stored<'de> {
    /// Its words. One that the game has renamed to a word in `wanted` is given by that name.
    fn words_in(&self, wanted: &[&str]) -> Vec<&'de str> {
        let now = |word| self.renames.since(word).find(|name| wanted.contains(name));
        self.words.iter().map(|&word| now(word).unwrap_or(word)).collect()
    }

    fn change_to(&self, wanted: &[&'de str]) -> Option<Change<'de>> {
        let only = |ours: &[&'de str], theirs: &[&str]| -> Vec<&'de str> {
            ours.iter().copied().filter(|word| !theirs.contains(word)).collect()
        };
        let words = self.words_in(wanted);
        let change = Change { lost: only(&words, wanted), gained: only(wanted, &words) };
        (!change.lost.is_empty() || !change.gained.is_empty()).then_some(change)
    }

    /// For choosing among names with the same words, such as `fire::State` and `ice::State`.
    fn likeness(&self, name: &str, wanted: &[&str]) -> (bool, usize) {
        let paths = self.name.rsplit("::").zip(name.rsplit("::"));
        let is_same =
            |&(then, now): &(&str, &str)| self.renames.since(then).any(|name| name == now);
        (self.words_in(wanted) == wanted, paths.take_while(is_same).count())
    }
}

impl<'de> Matching<'de> {
    /// The first `matched` members are where they were.
    pub fn new(
        names: &[&'de str],
        matched: usize,
        renames: Renames,
        budget: &mut Budget,
    ) -> Result<Self, Fault> {
        let cost = names.iter().map(|name| 2 * name.len() + size_of::<Stored<'_>>()).sum();
        budget.spend(cost)?;
        let stored = names.iter().map(|&name| Stored { name, words: words(name), renames });
        Ok(Self {
            stored: stored.collect(),
            order: (0..matched).collect(),
            changes: Vec::new(),
            cost,
        })
    }

    /// The place in the file of the type's next member, which has this name.
    pub fn next(&mut self, name: &'de str, budget: &mut Budget) -> Result<usize, Fault> {
        budget.spend(self.cost)?;
        let (own, wanted) = (self.order.len(), words(name));
        let is_free = |at: &usize| !self.order.contains(at);
        let likeness = |at: usize| self.stored[at].likeness(name, &wanted);
        let candidates = (0..self.stored.len())
            .filter(|at| is_free(at) && self.stored[*at].change_to(&wanted).is_none());
        let alike = candidates.clone().rev().max_by_key(|&at| likeness(at));
        let is_rival = |best: usize, at: usize| {
            likeness(at) == likeness(best) && self.stored[at].name != self.stored[best].name
        };
        if !wanted.is_empty()
            && alike.is_some_and(|best| candidates.clone().any(|at| is_rival(best, at)))
        {
            return Err(self.unclear(name));
        }
        // A plain number has no name to look for.
        let own = Some(own).filter(is_free);
        let found = if wanted.is_empty() { own.or(alike) } else { alike.or(own) };
        let found = found.ok_or_else(|| self.unclear(name))?;
        let change = self.stored[found].change_to(&wanted);
        let is_taken = change.is_none()
            && !wanted.is_empty()
            && self.stored[found].name != name
            && self.stored.iter().any(|other| other.name == name);
        self.order.push(found);
        self.changes.extend(change);
        if is_taken || !self.is_clear() { Err(self.unclear(name)) } else { Ok(found) }
    }

    /// Whether the matches so far can be trusted. Two members whose names have changed may have
    /// changed places too, and nothing would show it. So names may change only if no member has
    /// moved, and only all in the same way, or all by gaining words, or all by losing them.
    fn is_clear(&self) -> bool {
        let all = |holds: &dyn Fn(&Change<'_>) -> bool| self.changes.iter().all(holds);
        let is_one_change = all(&|change| *change == self.changes[0])
            || all(&|change| change.lost.is_empty())
            || all(&|change| change.gained.is_empty());
        self.changes.is_empty() || (is_one_change && self.order().is_none())
    }

    /// The places that have been found, unless all are as they were.
    pub fn order(&self) -> Option<&[usize]> {
        self.order.iter().enumerate().any(|(own, &found)| own != found).then_some(&self.order)
    }

    fn unclear(&self, name: &str) -> Fault {
        let short = |name| match words(name).join(" ") {
            words if words.is_empty() => "_".into(),
            words => excerpt(words),
        };
        let stored: Vec<_> = self.stored.iter().map(|one| short(one.name)).collect();
        Fault::custom(format_args!(
            "it was saved as a tuple of ({}), and does not show which of those is now `{}`: if types or their \
             modules were renamed, list each in `RENAMED` in `rules!`",
            stored.join(", "),
            short(name)
        ))
    }
}

/// The `RENAMED` and `RETIRED` of some rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Renames {
    pub(crate) renamed: &'static [(&'static str, &'static str)],
    pub(crate) retired: &'static [&'static str],
}

impl Renames {
    /// `name`, and then each name that it has had since. It ends even if they go round in a circle.
    pub(crate) fn since(self, name: &str) -> impl Iterator<Item = &str> {
        let next = move |name: &&str| self.renamed.iter().find(|pair| pair.0 == *name);
        core::iter::successors(Some(name), move |name| next(name).map(|pair| pair.1))
            .take(self.renamed.len() + 1)
    }

    pub(crate) fn is_retired(self, name: &str) -> bool {
        self.since(name).any(|name| self.retired.contains(&name))
    }
}
