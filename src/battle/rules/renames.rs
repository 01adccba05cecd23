//! What a game declares of the names in its old saves.

use super::{Rules, Variants};
use crate::effects::layout::{
    slot::Slot,
    table::{position, same},
};

/// Refuses an old name that is in use again, since a save would not show which it meant.
pub const fn check_renames<R: Rules>() {
    let (statuses, controllers) = (R::Slots::TABLE, R::Controller::NAMES);
    let statuses = statuses.names();
    let mut at = 0;
    while at < R::RENAMED.len() {
        let (old, new) = R::RENAMED[at];
        let is_status = has(statuses, old) && leads_to::<R>(statuses, new);
        let is_controller = has(controllers, old) && leads_to::<R>(controllers, new);
        assert!(
            !(is_status || is_controller),
            "an old name in `RENAMED` is in use again, so a save could mean either: choose another"
        );
        at += 1;
    }
    let mut at = 0;
    while at < R::RETIRED.len() {
        assert!(
            !has(statuses, R::RETIRED[at]),
            "a status in `RETIRED` is still in `Effects`: remove it, or give the new one another name"
        );
        at += 1;
    }
}

/// Whether `name`, or one that it has had since, is among `names`.
const fn leads_to<R: Rules>(names: &[&str], mut name: &str) -> bool {
    let (mut steps, count) = (0, R::RENAMED.len());
    while steps < count * count && !has(names, name) {
        let (old, new) = R::RENAMED[steps % count];
        if same(old.as_bytes(), name.as_bytes()) {
            name = new;
        }
        steps += 1;
    }
    has(names, name)
}

const fn has(names: &[&str], name: &str) -> bool {
    position(names, name).is_some()
}

#[cfg(feature = "serde")]
impl<R: Rules> crate::effects::named::Named for R {
    type Stack = R::Effects;
    const RENAMES: crate::cbor::Renames =
        crate::cbor::Renames { renamed: R::RENAMED, retired: R::RETIRED };
}
