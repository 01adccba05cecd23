//! The memory behind a view's pointers.

use std::{any::Any, ffi::c_char, fmt::Display};

/// Keeps lists and strings where they are until it is dropped.
#[derive(Default)]
pub struct Store(Vec<Box<dyn Any>>);

impl Store {
    /// Returns the list's address and length.
    pub fn list<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        // Moving a `Vec` does not move its items.
        let parts = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        parts
    }

    pub fn text(&mut self, text: impl Display) -> *const c_char {
        self.list(format!("{text}\0").into_bytes()).0.cast()
    }
}
