use miniboss::*;

use crate::lab::*;

#[test]
fn the_log_tells_a_battle_and_keeps_telegraphs_apart() {
    let hero = Spawn::new(String::from("勇者"), Stats::new(99, 110, 0, 12));
    let mut battle = Setup::new(Stock, [hero], [shielded_miniboss()]).start().unwrap();
    let mut pair = ((), CombatLog::new());
    battle.run(&mut pair);
    let log = pair.1;

    let messages = [
        "Aegis Warden has Shield 36.",
        "Round 1.",
        "勇者 hits Aegis Warden for 70 (36 absorbed).",
        "Aegis Warden's Shield ends.",
        "Aegis Warden hits 勇者 for 15.",
        "Round 2.",
        "勇者 hits Aegis Warden for 50.",
        "Aegis Warden falls.",
        "The battle ends: the party wins.",
    ];
    assert_eq!(log.messages().map(|entry| &entry.text).collect::<Vec<_>>(), messages);
    let keys: Vec<_> =
        log.telegraphs().map(|entry| (entry.event.entity(), entry.event.telegraph())).collect();
    assert_eq!(keys, [(Some(B), Some(Telegraph::Aegis))]);
    assert_eq!(
        log.to_string(),
        format!("An Aegis shimmers into being!\n{}\n", messages.join("\n"))
    );
}

#[test]
fn the_log_names_an_add_that_comes_and_goes_in_one_step() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 9)]);
    fight.act(|ctx| {
        let add = ctx.summon(dummy("Mayfly", 1).status(Guard, (), Lasts::Forever)).unwrap();
        [false, false, true].into_iter().for_each(|targetable| ctx.set_targetable(add, targetable));
        ctx.dismiss(add);
    });
    let told = [
        "A summons Mayfly.",
        "Mayfly has Guard.",
        "Mayfly cannot be targeted.",
        "Mayfly can be targeted.",
        "Mayfly leaves the battle.",
    ];
    assert_eq!(fight.told(), told);
}

#[test]
fn sinks_can_be_borrowed_and_boxed() {
    let hero = Spawn::new("Hero", Stats::new(99, 50, 0, 12));
    let battle = Setup::new(Stock, [hero], [shielded_miniboss()]).start().unwrap();
    let (mut owned, mut borrowed, mut boxed) = (Vec::new(), Vec::new(), Vec::new());
    battle.clone().run(&mut owned);
    battle.clone().run(&mut (&mut borrowed, Box::new(&mut boxed) as Box<dyn Sink<Stock>>));
    assert!(matches!(owned.last(), Some(Event::Ended { .. })));
    assert_eq!([&borrowed, &boxed], [&owned; 2]);
    assert!(!Sink::<Stock>::is_on(&Box::new(&mut ())));
}
