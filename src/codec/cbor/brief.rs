//! Keeping a message short, though it quotes a file.

use alloc::string::String;
use core::fmt::{self, Display, Write};

/// A name from a file, cut short for a message.
pub(crate) fn brief(name: impl Display) -> String {
    clip(name, 80)
}

/// The first `most` characters of `text`. The rest are never formatted.
pub(crate) fn clip(text: impl Display, most: usize) -> String {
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
