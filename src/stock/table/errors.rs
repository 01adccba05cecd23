//! Wording an error in a table, and looking up a name that a designer typed.

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, vec::Vec};
use core::{fmt::Display, iter};

use crate::{AnyStatus, Invalid, Rules};

/// A phase, a move or a deed. Each index counts from 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'a> {
    pub phase: usize,
    /// With its name, which may be empty.
    pub row: Option<(usize, &'a str)>,
    pub deed: Option<usize>,
}

impl Place<'_> {
    /// `problem` ends a sentence that begins as "`weight` of the move "Slam"" does.
    #[cold]
    pub fn error(self, key: &'static str, problem: impl Display) -> Invalid {
        let owner = match (self.row, self.phase) {
            (None, 0) => "the table".into(),
            (None, phase) => format!("phase {}", phase + 1),
            (Some((index, "")), _) => format!("move {}", index + 1),
            (Some((_, name)), 0) => format!("the move \"{name:.80}\""),
            (Some((_, name)), phase) => format!("the move \"{name:.80}\" in phase {}", phase + 1),
        };
        self.around(Invalid::Value { field: key, problem: format!("of {owner} {problem}") })
    }

    /// Wraps `cause` with the path of keys to this place, such as `moves.2.does.1`.
    fn around(self, cause: Invalid) -> Invalid {
        let lists = [
            ("phases", self.phase.checked_sub(1)),
            ("moves", self.row.map(|(index, _)| index)),
            ("does", self.deed),
        ];
        let segments =
            lists.iter().filter_map(|&(key, index)| Some(format!("{key}.{}", index? + 1)));
        Invalid::Nested {
            path: segments.collect::<Vec<_>>().join(".").into(),
            cause: Box::new(cause),
        }
    }

    /// A figure that is written, and is from `least` to `most`.
    pub fn figure(
        self,
        key: &'static str,
        value: Option<i64>,
        [least, most]: [u32; 2],
    ) -> Result<Option<u32>, Invalid> {
        let fit = |value: i64| {
            u32::try_from(value).ok().filter(|value| (least..=most).contains(value)).ok_or_else(
                || {
                    let bound = if value < least.into() {
                        format!("at least {least}")
                    } else {
                        format!("at most {most}")
                    };
                    self.error(
                        key,
                        format_args!("is {value}, but must be {bound}, as in {key} = 2"),
                    )
                },
            )
        };
        value.map(fit).transpose()
    }

    pub fn at_most(self, key: &'static str, count: usize, limit: usize) -> Result<(), Invalid> {
        self.refuse(
            count > limit,
            key,
            format_args!("has {count} entries, and the limit is {limit}"),
        )
    }

    /// An error if `is_wrong`.
    pub fn refuse(
        self,
        is_wrong: bool,
        key: &'static str,
        problem: impl Display,
    ) -> Result<(), Invalid> {
        if is_wrong { Err(self.error(key, problem)) } else { Ok(()) }
    }

    /// The status of this name, or `None` if a patch has retired it.
    pub fn status<R: Rules>(
        self,
        key: &'static str,
        name: &str,
    ) -> Result<Option<&'static str>, Invalid> {
        let names = AnyStatus::<R>::NAMES;
        Ok(self.declared::<R>(key, name, "statuses", names.iter().copied())?.map(|at| names[at]))
    }

    /// The place of `name` among the rules' `names`, or `None` if a patch has retired it.
    pub fn declared<R: Rules>(
        self,
        key: &'static str,
        name: &str,
        kind: &str,
        names: impl Iterator<Item = &'static str> + Clone,
    ) -> Result<Option<usize>, Invalid> {
        match find_renamed::<R>(names.clone(), name) {
            None if since::<R>(name).any(|name| R::RETIRED.contains(&name)) => Ok(None),
            None => Err(self.unknown(key, name, kind, names)),
            found => Ok(found),
        }
    }

    #[cold]
    pub fn unknown<'a>(
        self,
        key: &'static str,
        name: &str,
        kind: &str,
        names: impl Iterator<Item = &'a str>,
    ) -> Invalid {
        let names: Vec<String> = names.map(|name| format!("\"{name:.80}\"")).collect();
        let known = if names.is_empty() { "there are none".into() } else { names.join(", ") };
        self.error(
            key,
            format_args!("names \"{name:.80}\", which is not one of the {kind}: {known:.600}"),
        )
    }
}

/// [`find`], under any name that patches have since given to `typed`.
pub(crate) fn find_renamed<R: Rules>(
    names: impl Iterator<Item = &'static str> + Clone,
    typed: &str,
) -> Option<usize> {
    since::<R>(typed).find_map(|name| find(names.clone(), name))
}

/// `name`, and each that patches have given it since. It ends even if they go round in a circle.
/// Saves have their own walk of `RENAMED`, which is private and needs the feature `serde`.
fn since<R: Rules>(name: &str) -> impl Iterator<Item = &str> {
    let next = |name: &&str| R::RENAMED.iter().find(|pair| pair.0 == *name).map(|pair| pair.1);
    iter::successors(Some(name), next).take(R::RENAMED.len() + 1)
}

/// The place of the name that is `typed`, or else of the only one that [looks like](is_like) it.
pub(crate) fn find<'a>(names: impl Iterator<Item = &'a str> + Clone, typed: &str) -> Option<usize> {
    names.clone().position(|name| name == typed).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| is_like(name, typed));
        alike.next().filter(|_| alike.next().is_none()).map(|(at, _)| at)
    })
}

/// Whether two names differ only in case, and in what stands between their words.
pub(crate) fn is_like(name: &str, typed: &str) -> bool {
    letters(name).eq(letters(typed))
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .filter(|&c| !(c.is_whitespace() || c == '_' || c == '-'))
        .flat_map(char::to_lowercase)
}

/// [`find`] for names that come from a file, and so may be many and long.
#[derive(Default)]
pub(super) struct Names<'a> {
    exact: BTreeMap<&'a str, usize>,
    /// `None` where several have the same letters.
    alike: BTreeMap<String, Option<usize>>,
}

impl<'a> Names<'a> {
    /// Returns the place of an earlier one that is the same.
    pub fn add(&mut self, name: &'a str) -> Option<usize> {
        let at = self.exact.len();
        self.alike
            .entry(letters(name).collect())
            .and_modify(|only| *only = None)
            .or_insert(Some(at));
        self.exact.insert(name, at)
    }

    pub fn find(&self, typed: &str) -> Option<usize> {
        self.exact
            .get(typed)
            .copied()
            .or_else(|| *self.alike.get(&letters(typed).collect::<String>())?)
    }
}
