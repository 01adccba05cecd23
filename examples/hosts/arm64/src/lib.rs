//! What the two programs share.

use std::fmt::Debug;

use twox_hash::XxHash64;

/// Prints the processor that the program was built for, as its first line.
pub fn introduce() {
    println!("{}", std::env::consts::ARCH);
}

/// A hash of a value's `Debug` form, which depends on neither word size nor byte order.
pub fn digest(value: impl Debug) -> String {
    format!("{:016x}", XxHash64::oneshot(0, format!("{value:?}").as_bytes()))
}
