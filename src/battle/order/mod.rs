mod forecast;

mod booking;

mod plans;

mod schedule;

mod queue;

mod agenda;

mod rounds;

#[cfg(feature = "serde")]
pub(crate) use self::agenda::TurnCost;
pub use self::{
    agenda::Agenda,
    schedule::{Due, NoSchedule, Plans, Schedule, When},
};
pub(crate) use self::{
    agenda::{Entry, Planner, Unasked},
    queue::Booking,
    rounds::{Order, Seat, SortedSpd},
};
