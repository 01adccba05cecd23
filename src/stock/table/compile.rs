//! Checking a whole table, and turning its phases into rows and pools that are quick to play.
//!
//! A load makes these checks too. So a later version may drop one, but adding one would lock saves
//! out, as would one that depends on what a game's patch may change.

use alloc::{boxed::Box, collections::BTreeMap, vec, vec::Vec};
use core::{any::TypeId, cmp::Reverse, iter};

use super::{
    Amount, Move, OwnDeed, Target,
    errors::{Names, Place},
    reachability,
    row::{ANY_HP, Blows, CompiledDeed, Condition, Row, is_within},
};
use crate::{
    Battle, Entity, Invalid, Listens, Name, Ratio, Rules,
    limits::{MAX_MOVES, MAX_ONCE_MOVES, MAX_PHASES},
    stock::table::Source,
};

/// What the clones of a table share.
#[derive(Debug)]
pub(crate) struct CompiledTable<R: Rules, D> {
    pub source: Source<R, D>,
    /// Empty if there is an error.
    pub phases: Box<[CompiledPhase<R, D>]>,
    error: Option<Invalid>,
    /// Whether any deed has to be checked against a battle.
    needs_battle: bool,
}

/// One phase.
#[derive(Debug)]
pub(crate) struct CompiledPhase<R: Rules, D> {
    pub rows: Box<[Row<R, D>]>,
    /// The indices of the urgent rows.
    pub urgent: Box<[u8]>,
    /// The highest share of HP at which any of those can come.
    pub urgent_below: Ratio,
    /// Their `once` bits, or `None` if any may come again.
    pub urgent_once: Option<u64>,
    /// The opening, and then the sequence or one pool of all the moves. It is never empty.
    pub pools: Box<[Box<Pool>]>,
    /// The pool that follows the last.
    pub repeat_from: u16,
    /// The shares of HP in its conditions, from the highest.
    pub hp_thresholds: Box<[Ratio]>,
    /// The share at which the next phase begins, or 0% in the last.
    pub ends_at: Ratio,
}

impl<R: Rules, D> CompiledPhase<R, D> {
    /// The next share of HP at which a condition changes, of those that are ahead, or the phase ends.
    pub fn threshold(&self, is_ahead: impl Fn(Ratio) -> bool) -> Ratio {
        let ahead = self.hp_thresholds.iter().find(|&&share| is_ahead(share));
        ahead.map_or(self.ends_at, |&share| share.max(self.ends_at))
    }

    pub fn is_over(&self, me: &Entity<R>) -> bool {
        self.ends_at != Ratio::ZERO && is_within(me, self.ends_at)
    }
}

/// The moves that a turn draws among.
pub(crate) type Pool = [PoolEntry];

/// A move in a pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoolEntry {
    pub index: u8,
    pub weight: u32,
    /// Whether its move is not sudden, and nothing but `max_in_a_row` can hold it back. A draw then
    /// need not look at the row.
    pub is_unconditional: bool,
}

impl PoolEntry {
    fn new<R: Rules, D>(index: u8, row: &Row<R, D>) -> Self {
        // A move of weight 0 may be alone in a pool, and must then be drawn.
        Self {
            index,
            weight: row.weight.max(1),
            is_unconditional: row.is_plain && row.hp == ANY_HP && row.once == 0 && !row.is_sudden,
        }
    }
}

impl<R: Rules, D: Clone> CompiledTable<R, D> {
    pub fn new(source: Source<R, D>) -> Self {
        let (phases, error) = match phases(&source) {
            Ok(phases) => (phases, None),
            Err(error) => (Box::default(), Some(error)),
        };
        let mut deeds = phases
            .iter()
            .flat_map(|phase: &CompiledPhase<R, D>| &phase.rows)
            .flat_map(|row| &row.deeds);
        let needs_battle =
            deeds.any(|deed| matches!(deed, CompiledDeed::Summon { .. } | CompiledDeed::Own(_)));
        Self { source, phases, error, needs_battle }
    }

    pub fn hears(&self) -> Listens {
        let rows = self.phases.iter().flat_map(|phase| &phase.rows);
        // It may have a target again when a referee's charm ends, or a question brings an opponent in.
        let has_referee = TypeId::of::<R::Referee>() != TypeId::of::<()>();
        let charms = if has_referee { Listens::STATUSES_ENDED } else { Listens::NOTHING };
        let arrivals = if can_ask::<R>() { Listens::EVERYONE } else { Listens::OWN };
        rows.fold(Listens::OWN.only(charms) | arrivals.only(Listens::PRESENCE), |all, row| {
            all | hears(row)
        })
    }
}

impl<R: Rules, D: OwnDeed<R>> CompiledTable<R, D> {
    pub fn check(&self, battle: &Battle<R>) -> Result<(), Invalid> {
        self.error.clone().map_or(Ok(()), Err)?;
        if !self.needs_battle {
            return Ok(());
        }
        for (phase, rows) in self.phases.iter().enumerate() {
            for (index, row) in rows.rows.iter().enumerate() {
                for (deed, act) in row.deeds.iter().enumerate() {
                    check_deed(
                        act,
                        Place { phase, row: Some((index, &row.name)), deed: Some(deed) },
                        battle,
                    )?;
                }
            }
        }
        Ok(())
    }
}

fn check_deed<R: Rules, D: OwnDeed<R>>(
    act: &CompiledDeed<R, D>,
    place: Place<'_>,
    battle: &Battle<R>,
) -> Result<(), Invalid> {
    match act {
        CompiledDeed::Summon { recipe, .. } => place.refuse(
            battle.recipe(recipe).is_none(),
            "summon",
            format_args!("names \"{recipe:.80}\", but the battle has no recipe with that key"),
        ),
        CompiledDeed::Own(deed) => deed
            .check(battle)
            .map_err(|cause| place.error("own", format_args!("is wrong: {cause}"))),
        _ => Ok(()),
    }
}

/// Whether the rules have questions. `NoQuestion` has no values, so an `Option` of it has no size.
pub(super) const fn can_ask<R: Rules>() -> bool {
    size_of::<Option<R::Question>>() > 0
}

/// The events after which a move may have lapsed, or become possible. Falling HP is not among them,
/// since the controller's threshold reports that.
fn hears<R: Rules, D>(row: &Row<R, D>) -> Listens {
    let statuses = Listens::STATUSES_APPLIED | Listens::STATUSES_ENDED;
    let (own, allies) = (Listens::OWN, Listens::SIDE.only(Listens::PRESENCE));
    let conditions = row.conditions.iter().map(|condition| match condition {
        Condition::Status(_) => own.only(statuses),
        Condition::AlliesAtLeast(_) | Condition::AlliesAtMost(_) | Condition::AddsBelow(_) => {
            allies
        }
    });
    let others = [
        (row.hp != ANY_HP).then_some(own.only(Listens::OTHER_EVENTS)),
        matches!(row.strike, Some(Blows { power: Amount::Share(_), .. }))
            .then_some(own.only(statuses | Listens::OTHER_EVENTS)),
        (row.target == Some(Target::WeakestAlly)).then_some(allies),
        row.target_conditions.first().map(|_| Listens::EVERYONE.only(statuses | Listens::PRESENCE)),
    ];
    conditions.chain(others.into_iter().flatten()).fold(Listens::NOTHING, |all, one| all | one)
}

fn phases<R: Rules, D: Clone>(
    source: &Source<R, D>,
) -> Result<Box<[CompiledPhase<R, D>]>, Invalid> {
    let later = source.phases.as_deref().unwrap_or_default();
    Place::default().at_most("phases", later.len(), MAX_PHASES)?;
    let mut shares = Vec::new();
    for (phase, next) in (1..).zip(later) {
        let (place, before) =
            (Place { phase, ..Place::default() }, *shares.last().unwrap_or(&Ratio::ONE));
        let share = next.hp_below.ok_or_else(|| {
            place.error(
                "hp_below",
                "is missing: say when the phase begins, as in hp_below = \"50%\"",
            )
        })?;
        place.refuse(
            share == Ratio::ZERO || share >= before,
            "hp_below",
            format_args!("is {share}, but must be above 0% and below {before}: phases go from the highest share to the lowest"),
        )?;
        shares.push(share);
    }

    let written = iter::once((&source.moves, &source.opening, &source.sequence))
        .chain(later.iter().map(|phase| (&phase.moves, &phase.opening, &phase.sequence)));
    let mut keys = TelegraphKeys::default();
    let mut phases = Vec::new();
    for (phase, (moves, opening, sequence)) in written.enumerate() {
        let (place, moves) =
            (Place { phase, ..Place::default() }, moves.as_deref().unwrap_or_default());
        // A first phase may have no moves, for a boss that makes plain attacks until its second.
        place.refuse(
            moves.is_empty() && (phase > 0 || later.is_empty()),
            "moves",
            "is empty: add one, as in moves = [{ name = \"Slam\", does = [{ strike = 12 }] }]",
        )?;
        let mut names = Names::default();
        let rows = rows(moves, place, &mut names, &mut keys)?;
        let ends_at = shares.get(phase).copied().unwrap_or(Ratio::ZERO);
        let phase = arrange(
            rows,
            &names,
            opening.as_deref().unwrap_or_default(),
            sequence.as_deref(),
            ends_at,
            place,
        )?;
        reachability::check(&phase, moves, sequence.is_some(), place)?;
        phases.push(phase);
    }
    Ok(phases.into())
}

fn rows<'a, R: Rules, D: Clone>(
    moves: &'a [Move<R, D>],
    phase: Place<'_>,
    names: &mut Names<'a>,
    keys: &mut TelegraphKeys,
) -> Result<Box<[Row<R, D>]>, Invalid> {
    phase.at_most("moves", moves.len(), MAX_MOVES)?;
    let (mut rows, mut once_moves): (Vec<Row<R, D>>, usize) = (Vec::new(), 0);
    for (index, written) in moves.iter().enumerate() {
        let name =
            written.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or_default();
        let place = Place { row: Some((index, name)), ..phase };
        place.refuse(name.is_empty(), "name", "is missing: give it one, as in name = \"Slam\"")?;
        if let Some(twin) = names.add(name) {
            return Err(place.error(
                "name",
                format_args!("is that of move {} too: give each its own", twin + 1),
            ));
        }
        let mut row = written.compile(place)?;
        if written.once == Some(true) {
            let problem = format_args!("is one too many: the limit is {MAX_ONCE_MOVES} such moves");
            place.refuse(once_moves == MAX_ONCE_MOVES, "once", problem)?;
            (row.once, once_moves) = (1 << once_moves, once_moves + 1);
        }
        row.key = keys.of(&row.name, &row.text);
        rows.push(row);
    }
    Ok(rows.into())
}

static_assertions::const_assert!(MAX_ONCE_MOVES <= u64::BITS as usize);

/// Builds a phase from its rows.
fn arrange<R: Rules, D>(
    rows: Box<[Row<R, D>]>,
    names: &Names<'_>,
    opening: &[Name],
    sequence: Option<&[Name]>,
    ends_at: Ratio,
    place: Place<'_>,
) -> Result<CompiledPhase<R, D>, Invalid> {
    let problem = "is empty: name the moves in order, as in sequence = [\"Brace\", \"Crush\"]";
    place.refuse(sequence.is_some_and(<[_]>::is_empty), "sequence", problem)?;
    let mut pools = Vec::new();
    for (key, written) in [("opening", opening), ("sequence", sequence.unwrap_or_default())] {
        place.at_most(key, written.len(), MAX_MOVES)?;
        for text in written {
            pools.push(pool(text, &rows, names, key, place)?);
        }
    }
    let indexed = || (0..=u8::MAX).zip(&rows);
    if sequence.is_none() {
        let drawn = indexed().filter(|(_, row)| !row.is_urgent && row.weight > 0);
        pools.push(drawn.map(|(index, row)| PoolEntry::new(index, row)).collect());
    }

    let urgent = indexed().filter(|(_, row)| row.is_urgent).map(|(index, _)| index).collect();
    let urgent_rows = || rows.iter().filter(|row| row.is_urgent);
    let urgent_below = urgent_rows().map(|row| row.hp[1]).max().unwrap_or(Ratio::ZERO);
    let urgent_once =
        urgent_rows().try_fold(0, |bits, row| (row.once != 0).then_some(bits | row.once));
    let mut hp_thresholds: Vec<Ratio> =
        rows.iter().flat_map(|row| row.hp).filter(|share| !ANY_HP.contains(share)).collect();
    hp_thresholds.sort_unstable_by_key(|&share| Reverse(share));
    hp_thresholds.dedup();
    let repeat_from = opening.len() as u16;
    Ok(CompiledPhase {
        rows,
        urgent,
        urgent_below,
        urgent_once,
        pools: pools.into(),
        repeat_from,
        hp_thresholds: hp_thresholds.into(),
        ends_at,
    })
}

/// Reads a pool, such as "Bite" or "Bite, Claw or Howl".
fn pool<R: Rules, D>(
    text: &str,
    rows: &[Row<R, D>],
    names: &Names<'_>,
    key: &'static str,
    place: Place<'_>,
) -> Result<Box<Pool>, Invalid> {
    let known = || rows.iter().map(|row| &*row.name);
    let named: Vec<&str> = match names.find(text) {
        Some(_) => vec![text],
        None => text
            .split(" or ")
            .flat_map(|some| some.trim_end_matches(',').split(','))
            .map(str::trim)
            .collect(),
    };
    let mut pool = Vec::new();
    for &name in &named {
        let index = names.find(name).ok_or_else(|| place.unknown(key, name, "moves", known()))?;
        let (row, index) = (&rows[index], index as u8);
        let refuse =
            |is_wrong, why| place.refuse(is_wrong, key, format_args!("names \"{name:.80}\"{why}"));
        refuse(row.is_urgent, ", which is urgent and so takes no step: leave it out here")?;
        refuse(named.len() > 1 && row.weight == 0, " among others, but its weight is 0")?;
        refuse(
            pool.iter().any(|entry: &PoolEntry| entry.index == index),
            " twice in one step: give it a `weight`",
        )?;
        pool.push(PoolEntry::new(index, row));
    }
    Ok(pool.into())
}

/// Hands out the keys of telegraphs. Each is a digest of its words, so that the tables in one tuple have
/// different keys without knowing of each other.
#[derive(Default)]
struct TelegraphKeys(BTreeMap<u32, [Name; 2]>);

impl TelegraphKeys {
    fn of(&mut self, name: &Name, text: &Name) -> u32 {
        // This is FNV-1a. Saves hold the keys, so it must never change. UTF-8 has no 0xff.
        let bytes = name.bytes().chain([0xff]).chain(text.bytes());
        let mut key = bytes
            .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let words = [name.clone(), text.clone()];
        while *self.0.entry(key).or_insert_with(|| words.clone()) != words {
            key = key.wrapping_add(1);
        }
        key
    }
}
