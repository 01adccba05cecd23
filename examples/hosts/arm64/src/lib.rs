//! What the two programs share.

use std::fmt::Debug;

/// Prints the processor that the program was built for, as its first line.
pub fn introduce() {
    println!("{}", std::env::consts::ARCH);
}

/// FNV-1a of a value's `Debug` form, which depends on neither word size nor byte order.
pub fn digest(value: impl Debug) -> String {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", format!("{value:?}").bytes().fold(0xcbf2_9ce4_8422_2325, mix))
}
