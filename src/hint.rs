//! Hints to the compiler.

/// Marks the path that calls it as rare, so that the other is laid out straight and gets the
/// registers. `#[cold]` on the function that the path calls would also stop inlining within that.
#[cold]
#[inline]
pub(crate) fn rare() {}
