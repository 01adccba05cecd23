//! Telling which hooks a controller, a director or a status has written, from the types that they return.

use core::{any::TypeId, marker::PhantomData};

use crate::battle::state::Wants;

/// What a hook returns if the engine must know whether it is written. Write `-> impl Ran`, and return
/// nothing.
///
/// Those hooks are a controller's [`turn_start`](crate::Controller::turn_start),
/// [`turn_end`](crate::Controller::turn_end) and [`react`](crate::Controller::react), and all of
/// [`Director`](crate::Director) and [`Reacts`](crate::Reacts). One that is left out returns another type.
/// So the compiler knows which there are, and the engine does no work for the rest.
///
/// Where one such hook calls another, end the call with `;`.
#[diagnostic::on_unimplemented(
    message = "a hook returns nothing, but this one returns `{Self}`",
    label = "end the hook's last line with `;`"
)]
pub trait Ran: Origin {}

/// Seals `Ran`.
pub trait Origin {
    /// Whose default body returns this type, if any does.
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

/// What the default body of one hook of the type `C` returns. It names both the type and the
/// hook. A written hook may return what another default body does, and must not be taken for unwritten.
pub(super) struct Unwritten<C: ?Sized, Hook>(PhantomData<Hook>, PhantomData<C>);

impl<C: ?Sized + 'static, Hook: 'static> Unwritten<C, Hook> {
    pub const NEW: Self = Self(PhantomData, PhantomData);

    /// `wants`, or nothing if `hook` is the default body. It looks only at types, so it compiles to a
    /// constant.
    pub fn or<Arguments, T: Ran>(_hook: impl FnOnce(Arguments) -> T, wants: Wants) -> Wants {
        if T::default_of() == Some(TypeId::of::<Self>()) { Wants::NOTHING } else { wants }
    }
}

impl<C: ?Sized + 'static, Hook: 'static> Origin for Unwritten<C, Hook> {
    fn default_of() -> Option<TypeId> {
        Some(TypeId::of::<Self>())
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized + 'static, Hook: 'static> Ran for Unwritten<C, Hook> {}
