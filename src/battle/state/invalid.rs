//! What is wrong with a setting.

use alloc::string::String;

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
        }
    }
}
