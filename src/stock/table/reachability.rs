//! Finding a move that can never come, and a weight that can never count.

use alloc::{vec, vec::Vec};

use super::{
    Move,
    compile::{CompiledPhase, Pool},
    errors::Place,
    row::{Condition, Row, StatusTest, Turns},
};
use crate::{Invalid, Ratio, Rules};

const NEVER: &str = "so the move can never come";

/// `moves` are what was written for the rows of `phase`.
pub(super) fn check<R: Rules, D>(
    phase: &CompiledPhase<R, D>,
    moves: &[Move<R, D>],
    has_sequence: bool,
    place: Place<'_>,
) -> Result<(), Invalid> {
    let mut places: Vec<Vec<(u32, &Pool)>> = vec![Vec::new(); moves.len()];
    for (turn, pool) in (1..).zip(&phase.pools) {
        pool.iter().for_each(|entry| places[usize::from(entry.index)].push((turn, pool)));
    }
    for ((index, row), written) in (0..=u8::MAX).zip(&phase.rows).zip(moves) {
        let place = Place { row: Some((index.into(), &row.name)), ..place };
        check_conditions(row, written, phase.ends_at, place)?;

        let earlier = phase.urgent.iter().filter(|&&other| other < index || !row.is_urgent);
        let mut earlier = earlier.map(|&at| (usize::from(at), &phase.rows[usize::from(at)]));
        if let Some((at, other)) = earlier.find(|(_, other)| hides(other, row)) {
            return Err(Place { row: Some((at, &other.name)), ..place }.error(
                "urgent",
                format_args!(
                    "always puts it before \"{:.80}\", which can never come: list the rarer of two urgent moves first, or limit this one, as with once = true",
                    row.name
                ),
            ));
        }
        if !row.is_urgent {
            check_pools(
                phase,
                row.turns,
                &places[usize::from(index)],
                written,
                has_sequence,
                place,
            )?;
        }
    }
    Ok(())
}

fn check_conditions<R: Rules, D>(
    row: &Row<R, D>,
    written: &Move<R, D>,
    ends_at: Ratio,
    place: Place<'_>,
) -> Result<(), Invalid> {
    let [above, below] = row.hp;
    let key = if written.hp_below.is_some() { "hp_below" } else { "hp_above" };
    place.refuse(
        above >= below,
        key,
        format_args!("asks for HP above {above} and at most {below}, {NEVER}"),
    )?;
    let problem =
        format_args!("is {below}, but the next phase begins at {ends_at}, {NEVER}: move it there");
    place.refuse(below <= ends_at, key, problem)?;

    let is_crossed =
        written.allies_at_most.is_some_and(|most| written.allies_at_least > Some(most));
    place.refuse(
        is_crossed,
        "allies_at_most",
        format_args!("is below `allies_at_least`, {NEVER}"),
    )?;

    let clash = |has: &StatusTest, lacks: &StatusTest| has.name.is_some() && has.name == lacks.name;
    let own = matches!(&*row.conditions, [.., Condition::Status(has), Condition::Status(lacks)] if clash(has, lacks));
    place.refuse(own, "lacks", format_args!("is the same as `has`, {NEVER}"))?;
    let targets = matches!(&*row.target_conditions, [has, lacks] if clash(has, lacks));
    place.refuse(targets, "target_lacks", format_args!("is the same as `target_has`, {NEVER}"))
}

/// Whether the `urgent` move can come whenever `row` could.
fn hides<R: Rules, D>(urgent: &Row<R, D>, row: &Row<R, D>) -> bool {
    let is_implied = |&needed: &Condition| {
        row.conditions.iter().any(|&known| match (known, needed) {
            (Condition::AlliesAtLeast(known), Condition::AlliesAtLeast(needed)) => known >= needed,
            (Condition::AlliesAtMost(known), Condition::AlliesAtMost(needed)) => known <= needed,
            (_, Condition::Status(StatusTest { name: None, .. })) => false,
            _ => known == needed,
        })
    };
    urgent.once == 0
        && urgent.hp[0] <= row.hp[0]
        && urgent.hp[1] >= row.hp[1]
        && urgent.max_in_a_row == u32::MAX
        && urgent.target_conditions.is_empty()
        && urgent.turns.include(row.turns.from)
        && row.turns.every.is_multiple_of(urgent.turns.every)
        && urgent.conditions.iter().all(is_implied)
}

/// `pools` are those that hold the move, each with the turn on which it first comes round.
fn check_pools<R: Rules, D>(
    phase: &CompiledPhase<R, D>,
    turns: Turns,
    pools: &[(u32, &Pool)],
    written: &Move<R, D>,
    has_sequence: bool,
    place: Place<'_>,
) -> Result<(), Invalid> {
    if pools.is_empty() {
        return Err(if has_sequence {
            place.error(
                "name",
                format_args!("is not in `sequence`, {NEVER}: add it there, or write urgent = true"),
            )
        } else {
            place.error(
                "weight",
                format_args!("is 0, {NEVER}: raise it, or name the move in `opening`"),
            )
        });
    }
    let is_idle =
        has_sequence && written.weight.is_some() && pools.iter().all(|(_, pool)| pool.len() == 1);
    let problem = "has no effect, since each step names the move alone: a step that draws is \"Bite or Claw\"";
    place.refuse(is_idle, "weight", problem)?;

    let opening = u32::from(phase.repeat_from);
    let period = greatest_common_divisor(phase.pools.len() as u32 - opening, turns.every);
    let meets = |turn: u32| {
        if turn <= opening {
            turns.include(turn)
        } else {
            turn.abs_diff(turns.from).is_multiple_of(period)
        }
    };
    // An urgent move takes a turn without advancing the sequence, after which any pool may fall on
    // any turn.
    let never_meets = phase.urgent.is_empty() && !pools.iter().any(|&(turn, _)| meets(turn));
    let key = if written.every.is_some() { "every" } else { "from_turn" };
    place.refuse(
        never_meets,
        key,
        format_args!("leaves out each turn on which its step comes round, {NEVER}"),
    )
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
