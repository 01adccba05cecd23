//! What stops a read or a write: the faults, and the budget that bounds what one file may cost.

use alloc::{boxed::Box, string::String};
use core::fmt::{self, Display, Write};

use crate::limits::MAX_LOAD_BYTES;

/// The error of this format. It is boxed so that every `Result` on the way is small.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) struct Fault(pub Box<Cause>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("the bytes are not those of a save")]
    Malformed,
    #[error("values are nested too deeply")]
    TooDeep,
    #[error("reading it takes too much memory or work")]
    TooCostly,
    /// A type's `Serialize` or `Deserialize` said this.
    #[error("{0}")]
    Refused(String),
}

impl From<Cause> for Fault {
    #[cold]
    fn from(cause: Cause) -> Self {
        fault_count::increment();
        Self(Box::new(cause))
    }
}

impl Fault {
    /// A struct has a field that nothing reads, and lacks others.
    #[cold]
    pub(super) fn renamed<'a>(dropped: &str, lacking: impl Iterator<Item = &'a str>) -> Self {
        let lacking: alloc::vec::Vec<_> = lacking.take(8).collect();
        let (dropped, lacking) = (excerpt(dropped), lacking.join("` or `"));
        serde::de::Error::custom(format_args!(
            "it has `{dropped}`, which nothing reads, and lacks `{lacking}`: declare a rename with \
             #[serde(alias = \"{dropped}\")], or a removal by listing \"{dropped}\" in `RETIRED` in \
             `rules!`"
        ))
    }
}

impl serde::ser::Error for Fault {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Cause::Refused(shortened(message, MAX_MESSAGE)).into()
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        serde::ser::Error::custom(message)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(<serde::de::value::Error>::unknown_variant(&excerpt(variant), expected))
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(<serde::de::value::Error>::unknown_field(&excerpt(field), expected))
    }
}

/// The most characters in a message. One may quote the file, which may be megabytes long.
const MAX_MESSAGE: usize = 500;

/// Counts the faults that this thread has made. If the count rises during a load that succeeds,
/// serde has swallowed a fault and tried something else.
#[cfg(feature = "std")]
pub(super) mod fault_count {
    std::thread_local!(static COUNT: core::cell::Cell<usize> = const { core::cell::Cell::new(0) });

    pub fn get() -> Option<usize> {
        Some(COUNT.get())
    }

    pub fn increment() {
        COUNT.set(COUNT.get().wrapping_add(1));
    }
}

/// With nowhere to count them, every buffer is doubtful.
#[cfg(not(feature = "std"))]
pub(super) mod fault_count {
    pub fn get() -> Option<usize> {
        None
    }

    pub fn increment() {}
}

/// A name from a file, cut to about a line for a message.
pub(crate) fn excerpt(name: impl Display) -> String {
    shortened(name, 80)
}

/// The first `most` characters of `text`. The rest are never formatted.
pub(crate) fn shortened(text: impl Display, most: usize) -> String {
    struct Clipped(String, usize);

    impl Write for Clipped {
        fn write_str(&mut self, more: &str) -> fmt::Result {
            more.chars().try_for_each(|character| {
                self.1 = self.1.checked_sub(1).ok_or(fmt::Error)?;
                self.0.write_char(character)
            })
        }
    }

    let mut clipped = Clipped(String::new(), most);
    if write!(clipped, "{text}").is_err() {
        clipped.0.push('…');
    }
    clipped.0
}

/// The bytes that reading may still allocate, or go over a second time. Without a limit, a small
/// file could ask for a large value in memory, or for endless work.
pub(crate) struct Budget(usize);

/// What an allocator takes beside the contents of a string or a list.
pub(crate) const ALLOCATION: usize = 32;
/// What a map allocates at the least, since even one entry gets room for several.
const MAP_ALLOCATION: usize = 128;
/// A struct past this size is counted by itself, since a `Box` hides it from the list that it is in.
const LARGE_STRUCT: usize = 256;
/// Serde reserves room for as many items as a list claims, up to 1 MiB, before it has read one.
const MOST_RESERVED: usize = 1 << 20;

impl Budget {
    pub const FULL: Self = Self(MAX_LOAD_BYTES);

    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        self.0 = self.0.checked_sub(bytes).ok_or(Cause::TooCostly)?;
        Ok(())
    }

    #[inline]
    pub fn spend_on_struct<T>(&mut self) -> Result<(), Fault> {
        if size_of::<T>() > LARGE_STRUCT { self.spend(size_of::<T>()) } else { Ok(()) }
    }

    /// Begins a list or a map that claims `len` items. It charges a deposit for the room that serde
    /// may reserve, and returns it for [`close`](Self::close) to refund.
    #[inline]
    pub fn open(&mut self, len: usize, is_map: bool) -> Result<usize, Fault> {
        let deposit = len.saturating_mul(LARGE_STRUCT).min(MOST_RESERVED);
        self.spend(deposit + deposit.min(if is_map { MAP_ALLOCATION } else { ALLOCATION }))?;
        Ok(deposit)
    }

    #[inline]
    pub fn close(&mut self, deposit: usize) {
        self.0 += deposit;
    }
}
