//! Keeping each claim and fired threshold with its mechanic, after a patch has reordered a tuple.
//!
//! Both name a mechanic by its place in each tuple. A game's own controller may wrap a tuple, so the
//! tuples are found in the file, and not from the controller's type.

use alloc::vec::Vec;

use super::{LoadError, Savable, error::Location, read::BattleForm};
use crate::{
    battle::state::Mechanic,
    codec::cbor::{Cursor, Fault, Item, Reorder},
};

/// The tuples in a stored controller, or in a part of one.
#[derive(PartialEq)]
enum Tree<'a> {
    /// It has no tuple.
    NoTuple,
    /// It has tuples, and none has moved.
    Unmoved,
    /// `order` is empty if only a tuple further in has moved.
    Tuple {
        order: &'a [usize],
        members: Vec<Self>,
    },
    Phases {
        phases: Vec<Self>,
        has_changed: bool,
    },
    /// A game's own type has several, which have not moved alike.
    Unclear,
}

impl<'a> Tree<'a> {
    fn read(at: &mut Cursor<'_>, reorders: &'a [Reorder]) -> Result<Self, Fault> {
        let (position, head) = (at.position(), at.item()?);
        let is_tuple = matches!(head, Item::Tuple { is_struct: false, .. });
        let (mut parts, mut whole, mut has_changed) = (Vec::new(), Self::NoTuple, None);
        let (mut count, mut is_phases) = (0, true);
        at.each_value(head, |key, value| {
            is_phases &= key.is_some() && key == PHASES.get(count).copied();
            count += 1;
            if is_phases && count == PHASES.len() {
                has_changed = Some(matches!({ *value }.item()?, Item::Bool(true)));
            }
            let part = Self::read(value, reorders)?;
            if is_tuple || is_phases {
                parts.push(part)
            } else {
                whole.join(part)
            }
            Ok(())
        })?;

        let reorder = reorders.binary_search_by_key(&position, |reorder| reorder.at);
        let order = reorder.map_or(&[][..], |found| &reorders[found].order);
        let has_moves = parts.iter().any(|part| !matches!(part, Self::NoTuple | Self::Unmoved));
        Ok(match has_changed {
            _ if is_tuple && order.is_empty() && !has_moves => Self::Unmoved,
            _ if is_tuple => Self::Tuple { order, members: parts },
            Some(has_changed) if is_phases && has_moves => {
                Self::Phases { phases: parts.into_iter().step_by(2).collect(), has_changed }
            }
            _ => {
                parts.into_iter().for_each(|part| whole.join(part));
                whole
            }
        })
    }

    /// Adds another field of a game's own type. The type may pass its hooks to any of its fields,
    /// so all that hold tuples must have moved alike.
    fn join(&mut self, part: Self) {
        if *self == Self::NoTuple {
            *self = part;
        } else if part != Self::NoTuple && part != *self {
            *self = Self::Unclear;
        }
    }

    /// The new place, under `outer`, of the mechanic that was at these `places`.
    fn follow(&self, outer: Mechanic, places: &[usize], counts_phases: bool) -> Option<Mechanic> {
        let unchanged = || places.iter().fold(outer, |outer, &place| outer.member(place as u64));
        let [place, inner @ ..] = places else { return Some(outer) };
        let (now, part) = match self {
            Self::NoTuple | Self::Unmoved => return Some(unchanged()),
            Self::Unclear => return None,
            Self::Phases { phases, has_changed } if !counts_phases => {
                return phases[usize::from(*has_changed)].follow(outer, places, false);
            }
            Self::Phases { phases, .. } => (*place, phases.get(*place)),
            Self::Tuple { order, members } => {
                (order.iter().position(|old| old == place).unwrap_or(*place), members.get(*place))
            }
        };
        part.unwrap_or(&Self::NoTuple).follow(outer.member(now as u64), inner, counts_phases)
    }
}

/// The fields of [`Phases`](crate::Phases).
const PHASES: [&str; 4] = ["first", "threshold", "then", "changed"];

impl<R: Savable> BattleForm<R> {
    /// Renumbers the mechanics of claims and thresholds to follow `reorders`. `battle` is where
    /// this was read from, within the file's `contents`.
    #[cold]
    pub(super) fn follow(
        &mut self,
        reorders: &[Reorder],
        battle: Cursor<'_>,
        contents: Cursor<'_>,
    ) -> Result<(), LoadError> {
        let mut stored = Vec::new();
        let mut list = battle.field("entities").ok_or(LoadError::Mismatch)?;
        let head = list.item()?;
        list.each_value(head, |_, entity| {
            stored.push(entity.field("body").and_then(|body| body.field("controller")));
            entity.skip().map(drop)
        })?;

        let mut fired = self.stage.fired.chunk_by_mut(|a, b| a.entity == b.entity).peekable();
        for (entity, controller) in self.entities.iter_mut().zip(stored) {
            let fired = fired.next_if(|fired| fired[0].entity == entity.id).unwrap_or_default();
            let Some(mut controller) = controller else { continue };
            let tree = Tree::read(&mut controller, reorders)?;
            let unclear = || match Location::find(contents.rest(), &controller) {
                Ok(place) => place.unreadable(UNCLEAR.into()),
                Err(error) => error,
            };
            for claim in &mut entity.claims {
                let places = claim.mechanic.places();
                claim.mechanic = tree.follow(Mechanic::ROOT, &places, false).ok_or_else(unclear)?;
            }
            for one in fired.iter_mut() {
                // The engine holds the controller as a tuple holds its member 0.
                let places = one.part.places();
                let inner = places.get(1..).unwrap_or_default();
                one.part =
                    tree.follow(Mechanic::ROOT.member(0), inner, true).ok_or_else(unclear)?;
            }
            fired.sort_unstable_by_key(|one| one.part);
        }
        Ok(())
    }
}

const UNCLEAR: &str = "it holds several tuples, of which one has been reordered, and does not show \
                       which has its claim or its threshold";
