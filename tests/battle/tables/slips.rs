//! Tables that a setup refuses.

use miniboss::limits::{MAX_DEEDS, MAX_MOVES, MAX_ONCE_MOVES, MAX_PHASES};

use super::*;

/// The path to the slip, with its key.
pub(super) fn slip(table: Table) -> (String, String) {
    let error = Setup::new(Stock, [hero(9)], [boss(table)]).start().unwrap_err();
    let SetupError::Entity { cause: cause @ Invalid::Nested { path, .. }, .. } = &error else {
        panic!("{error}")
    };
    (format!("{path} {}", cause.field()).trim().into(), error.to_string())
}

#[test]
fn a_slip_in_a_move_names_the_boss_the_move_and_the_key() {
    let slam = || hit("Slam", 1);
    let rest = || Move::new("Slam");
    for (row, expected) in [
        (rest().does(Deed::summon("imp")), ".does.1 summon"),
        (slam().does(Deed::lose("Burn")), ".does.2 lose"),
        (slam().does(Deed::strike(2)), ".does.2 strike"),
        (slam().does(Deed::heal(0)), ".does.2 heal"),
        (slam().does(Deed::heal(1).blows(2)), ".does.2 blows"),
        (slam().does(Deed::gain(Shield, 0, Lasts::Forever)), ".does.2 gain"),
        (slam().does(Deed::give(Stun, (), Lasts::Turns(0))), ".does.2 lasts"),
        (slam().does(Deed::dispel("debuffs")), ".does.2 dispel"),
        (rest().does(Deed::strike(1).blows(0)), ".does.1 blows"),
        (rest().does(Deed::strike(1).tags(["fire"])), ".does.1 tags"),
        (slam().target(Target::Itself), ".does.1 strike"),
        (rest().target(Target::Weakest).does(Deed::heal(5)), " target"),
        (slam().sudden().warning("Look out"), " warning"),
        (slam().says("Ha"), " says"),
        (slam().urgent().once().weight(2), " weight"),
        (slam().once().max_in_a_row(1), " max_in_a_row"),
        (slam().every(0), " every"),
        (slam().hp_below(Ratio::percent(101)), " hp_below"),
        // These can never come.
        (slam().weight(0), " weight"),
        (slam().hp_above(Ratio::ONE), " hp_above"),
        (slam().hp_above(HALF).hp_below(HALF), " hp_below"),
        (slam().has(Shield).lacks(Shield), " lacks"),
        (slam().target_has(Stun).target_lacks(Stun), " target_lacks"),
        (slam().allies_at_least(2).allies_at_most(1), " allies_at_most"),
        (slam().urgent(), " urgent"),
    ] {
        let (place, message) = slip(Table::new([hit("Jab", 1), row]));
        assert_eq!(place, format!("moves.2{expected}"), "{message}");
        assert!(message.contains("(Boss)") && message.contains("\"Slam\""), "{message}");
    }
}

#[test]
fn a_slip_between_moves_names_them() {
    let two = |jab: Move<Stock>| Table::new([jab, hit("Hook", 1)]);
    let (jab, later) = (|| hit("Jab", 1), || Table::new([hit("Bite", 1)]));
    let nova = || hit("Nova", 1).urgent();
    for (table, expected, name) in [
        (Table::new([]), "moves", "Boss"),
        (two(hit("Hook", 2)), "moves.2 name", "Hook"),
        (two(hit(" ", 2)), "moves.1 name", "move 1"),
        (two(jab()).sequence(["Jab", "Hok"]), "sequence", "Hok"),
        (two(jab()).opening(["Jab or Jab"]), "opening", "Jab"),
        (two(jab()).sequence([""; 0]), "sequence", "Boss"),
        (two(jab()).sequence(["Hook"]), "moves.1 name", "Jab"),
        (two(jab().weight(2)).sequence(["Jab", "Hook"]), "moves.1 weight", "Jab"),
        (two(jab().weight(0)).sequence(["Jab or Hook"]), "sequence", "Jab"),
        (two(jab().every(4)).sequence(["Jab", "Hook"]), "moves.1 every", "Jab"),
        (two(jab().weight(0).from_turn(2)).opening(["Jab"]), "moves.1 from_turn", "Jab"),
        (two(nova().once()).sequence(["Nova", "Hook"]), "sequence", "Nova"),
        (Table::new([nova().every(2), jab().every(4)]), "moves.1 urgent", "Jab"),
        (
            Table::new([nova().hp_below(HALF), jab().urgent().hp_below(Ratio::percent(9))]),
            "moves.1 urgent",
            "Jab",
        ),
        (two(jab().hp_below(HALF)).phase(HALF, later()), "moves.1 hp_below", "Jab"),
        (two(jab()).phase(HALF, later()).phase(HALF, later()), "phases.2 hp_below", "phase 3"),
        (two(jab()).phase(HALF, Table::new([])), "phases.1 moves", "phase 2"),
        (
            two(jab()).phase(HALF, two(jab().every(0))),
            "phases.1.moves.1 every",
            "\"Jab\" in phase 2",
        ),
    ] {
        let (place, message) = slip(table);
        assert_eq!(place, expected, "{message}");
        assert!(message.contains(name), "{message}");
    }
}

/// The most moves, of which the most come once.
pub(super) fn moves(count: usize, once: usize) -> impl Iterator<Item = Move<Stock>> {
    let row = |at: usize| Move::new(at.to_string()).does(Deed::strike(1));
    (0..count).map(move |at| if at + once >= count { row(at).once() } else { row(at) })
}

#[test]
fn a_table_may_reach_each_limit_and_no_more() {
    let deeds =
        |count| Table::new([(0..count).fold(Move::new("Many"), |row, _| row.does(Deed::heal(1)))]);
    let phases = |count: usize| {
        (0..count as u32).fold(deeds(1), |table, at| table.phase(Ratio::percent(99 - at), deeds(1)))
    };
    let steps = |count| deeds(1).opening(vec!["Many"; MAX_MOVES]).sequence(vec!["Many"; count]);
    type OfSize<'a> = &'a dyn Fn(usize) -> Table;
    let limits: [(OfSize, usize, &str); 5] = [
        (&|count| Table::new(moves(count, 0)), MAX_MOVES, "moves"),
        (&|count| Table::new(moves(MAX_MOVES, count)), MAX_ONCE_MOVES, "moves.256 once"),
        (&deeds, MAX_DEEDS, "moves.1 does"),
        (&phases, MAX_PHASES, "phases"),
        (&steps, MAX_MOVES, "sequence"),
    ];
    for (table, limit, place) in limits {
        assert_ne!(duel(table(limit)).wound(B, 90).wait().warned(B), "");
        assert_eq!(slip(table(limit + 1)).0, place);
    }
}
