//! The names that a game's patches have changed or dropped.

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
