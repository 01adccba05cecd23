//! The type machinery that lays a stack out and walks it. No rule of combat is here.

mod find;
mod role;
mod slot;
mod table;

pub use self::find::Key;
pub(crate) use self::{
    find::Holds,
    role::{
        ABSORB, ALL, Absorbing, MULTIPLY, Multiplying, PASSIVE, Passively, REFLECT, Reflecting,
        Role,
    },
    slot::{Cell, Column, Slot, Visit, VisitColumn, VisitMut, VisitPair, Walk, for_tuples},
    table::{Table, bits, position, same},
};
