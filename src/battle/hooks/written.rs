//! Telling which hooks a controller has written, from the types that they return.

use core::{any::TypeId, marker::PhantomData};

/// What [`turn_start`](crate::Controller::turn_start), [`turn_end`](crate::Controller::turn_end) and
/// [`react`](crate::Controller::react) return. Write `-> impl Ran`, and return nothing.
///
/// A hook that is left out returns another type. So the compiler knows which hooks a controller has,
/// and the engine does no work for the rest.
#[diagnostic::on_unimplemented(
    message = "a hook returns nothing, but this one returns `{Self}`",
    label = "end the hook's last line with `;`"
)]
pub trait Ran: Origin {}

/// Seals `Ran`.
pub trait Origin {
    /// Whose default body returns this type, if any does.
    #[inline]
    fn default_of() -> Option<TypeId> {
        None
    }
}

impl Origin for () {}
impl Ran for () {}

// A hook whose body is `todo!()` returns `!`, which stable Rust can name only as a function's output.
pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

impl Origin for <fn() -> ! as Returns>::Output {}
#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl Ran for <fn() -> ! as Returns>::Output {}

/// What the default body of one hook of the controller `C` returns. It names both, because a
/// written hook may end with a call to another hook or another controller, and return what that does.
pub(super) struct Unwritten<C: ?Sized, Hook>(PhantomData<Hook>, PhantomData<C>);

impl<C: ?Sized + 'static, Hook: 'static> Unwritten<C, Hook> {
    pub const NEW: Self = Self(PhantomData, PhantomData);

    /// Whether `hook` is the default body. It looks only at types, so it compiles to a constant.
    #[inline]
    pub fn is<Arguments, T: Ran>(_hook: impl FnOnce(&'static mut C, Arguments) -> T) -> bool {
        T::default_of() == Some(TypeId::of::<Self>())
    }
}

impl<C: ?Sized + 'static, Hook: 'static> Origin for Unwritten<C, Hook> {
    #[inline]
    fn default_of() -> Option<TypeId> {
        Some(TypeId::of::<Self>())
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized + 'static, Hook: 'static> Ran for Unwritten<C, Hook> {}
