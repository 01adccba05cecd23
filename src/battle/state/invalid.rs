//! What is wrong with a setting.

use alloc::{boxed::Box, string::String};

/// A setting that is not allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// It is 0.
    #[error("`{field}` must be at least 1")]
    Zero {
        /// The setting.
        field: &'static str,
    },
    /// It breaks some other rule.
    #[error("`{field}` {problem}")]
    Value {
        /// The setting.
        field: &'static str,
        /// The rest of the sentence, such as "is 70, above `max_hp` of 60".
        problem: String,
    },
    /// It is inside a list of settings, such as a table's moves.
    #[error("{cause}")]
    Nested {
        /// The keys on the way to it, for finding it in a file. A list's items count from 1, as in
        /// `moves.2.does.1`.
        path: Box<str>,
        /// What is wrong there.
        cause: Box<Invalid>,
    },
}

impl Invalid {
    /// The check that most settings need.
    ///
    /// # Errors
    ///
    /// [`Invalid::Zero`] if `value` is 0.
    #[inline]
    pub fn if_zero(field: &'static str, value: u32) -> Result<(), Self> {
        if value == 0 { Err(Self::Zero { field }) } else { Ok(()) }
    }

    /// The setting's name.
    pub fn field(&self) -> &'static str {
        match self {
            Self::Zero { field } | Self::Value { field, .. } => field,
            Self::Nested { cause, .. } => cause.field(),
        }
    }
}
