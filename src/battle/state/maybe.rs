//! Parts of a battle that only some rules have.

use core::fmt::Debug;

/// The part `T`, or `()` under rules that lack it, which so pay nothing for it.
#[doc(hidden)]
pub trait Maybe<T>: Debug + Default {
    const EXISTS: bool = false;

    #[inline]
    fn get(&self) -> Option<&T> {
        None
    }

    #[inline]
    fn get_mut(&mut self) -> Option<&mut T> {
        None
    }
}

/// A type that can be such a part.
#[doc(hidden)]
pub trait Optional: Debug + Default {}

impl<T: Optional> Maybe<T> for () {}

impl<T: Optional> Maybe<T> for T {
    const EXISTS: bool = true;

    #[inline]
    fn get(&self) -> Option<&T> {
        Some(self)
    }

    #[inline]
    fn get_mut(&mut self) -> Option<&mut T> {
        Some(self)
    }
}
