//! How a failure or a panic becomes a result code and a message.

use std::{
    any::Any,
    cell::RefCell,
    ffi::{CString, c_char},
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

/// What every call returns. After a failure, `duel_last_error` says more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DuelResult {
    Ok = 0,
    NullPointer = 1,
    /// The settings make no valid battle.
    BadSettings = 2,
    /// The duel is not waiting for a command from that entity.
    NoPrompt = 3,
    /// The prompt has no command at that index.
    BadIndex = 4,
    /// The buffer is too short, and nothing was written to it.
    ShortBuffer = 5,
    /// The bytes are cut short, damaged, or not a save of this game.
    BadSave = 6,
    /// One of the game's types cannot be saved.
    Unsavable = 7,
    /// The Rust code panicked. If the duel was being played, it can now only be freed.
    Panicked = 8,
    /// The serial is that of another prompt, as when a command is sent twice.
    Stale = 9,
}

pub struct Error {
    result: DuelResult,
    message: String,
}

impl DuelResult {
    pub(crate) fn because(self, message: impl Display) -> Error {
        Error { result: self, message: message.to_string() }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function. A panic that reached C would abort the process.
pub fn guarded(body: impl FnOnce() -> Result<(), Error>) -> DuelResult {
    // `Duel::play` sees to it that a half-changed battle is never read.
    let caught = catch_unwind(AssertUnwindSafe(|| {
        #[cfg(test)]
        crate::tests::panic_if_asked();
        body()
    }));
    let Err(error) = caught.unwrap_or_else(|payload| Err(panicked(&*payload))) else {
        return DuelResult::Ok;
    };
    let message = CString::new(error.message.replace('\0', " ")).unwrap_or_default();
    // While a thread exits its locals may be gone, and `with` would panic.
    _ = LAST_ERROR.try_with(|last| last.replace(message));
    error.result
}

fn panicked(payload: &dyn Any) -> Error {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    DuelResult::Panicked.because(format!("the game panicked: {message}"))
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.with_borrow(|message| message.as_ptr())
}
