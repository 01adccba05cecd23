//! The type machinery that lays a stack out and walks it. No rule of combat is here.

pub(crate) mod find;
pub(crate) mod role;
pub(crate) mod slot;
pub(crate) mod table;
