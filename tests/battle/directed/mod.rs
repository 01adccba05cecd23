//! Directors, statuses that react, and what came with them.

mod crowds;
mod deflection;
mod hearing;
mod moments;
mod rounds;
mod scenes;
mod settling;
mod theatre;
