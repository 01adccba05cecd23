//! The wording of `CombatLog`. Tests of anything else assert on events.

use miniboss::*;

use crate::lab::*;

/// The log of the first turn, in which a player called A takes `action`, from that action on.
fn told(action: Action<Lab>, enemies: impl IntoIterator<Item = Spawn<Lab>>) -> Vec<String> {
    let mut log = CombatLog::new();
    let mut fight = fight([player("A", 50, 9)], enemies);
    fight.run().battle.submit(A, action, &mut log).unwrap();
    lines(&log)
}

/// The log of a battle of one round.
fn round(a: Spawn<Lab>, b: Spawn<Lab>) -> Vec<String> {
    let mut log = CombatLog::new();
    Setup::new(Lab, [a], [b]).round_limit(1).start().unwrap().run(&mut log);
    lines(&log)
}

fn lines(log: &CombatLog<Lab>) -> Vec<String> {
    log.entries().iter().map(|entry| entry.text.clone()).collect()
}

fn skill(code: Hook) -> Action<Lab> {
    Action::Skill(Do(code))
}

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
fn the_four_telegraphs_are_told_to_the_letter_with_their_rounds() {
    let bosses =
        [shielded_miniboss(), summoner_miniboss(), enraged_miniboss().hp(70), reflect_miniboss()];
    let expected = [
        (0, "An Aegis shimmers into being!"),
        (3, "Chanting to summon allies..."),
        (0, "Blood fury courses through veins!"),
        (1, "The Mirror Veil shimmers into place..."),
    ];
    let mut log = CombatLog::new();
    for (boss, expected) in bosses.into_iter().zip(expected) {
        log.clear();
        Setup::new(Lab, [dummy("A", 999)], [boss]).round_limit(3).start().unwrap().run(&mut log);
        let told: Vec<_> = log.telegraphs().map(|entry| (entry.round, &*entry.text)).collect();
        assert_eq!(told, [expected]);
    }
}

#[test]
fn the_log_names_an_add_that_comes_and_goes_in_one_step() {
    let mayfly = skill(|ctx| {
        let add = ctx.summon(dummy("Mayfly", 1).status(Guard, (), Lasts::Forever)).unwrap();
        [false, false, true].into_iter().for_each(|targetable| ctx.set_targetable(add, targetable));
        ctx.dismiss(add);
    });
    let expected = [
        "A uses a skill.",
        "A summons Mayfly.",
        "Mayfly has Guard.",
        "Mayfly cannot be targeted.",
        "Mayfly can be targeted.",
        "Mayfly leaves the battle.",
    ];
    assert_eq!(told(mayfly, [dummy("B", 9)]), expected);
}

#[test]
fn the_log_words_each_action() {
    let told = |action| told(action, [dummy("B", 99)]);
    assert_eq!(told(Action::Attack(B)), ["A hits B for 10."]);
    assert_eq!(told(Action::Defend), ["A defends.", "A has Guard (until next turn)."]);
    assert_eq!(told(Action::Pass), ["A waits."]);
    assert_eq!(told(Action::Flee), ["A flees.", "The battle ends: the party escapes."]);

    let confused = Script { act: |_| Choice::Take(Action::Attack(A)), ..PLAIN };
    assert_eq!(
        round(unit("A", 9, 2, 9).controller(confused), dummy("B", 9))[1..3],
        ["A cannot do what it chose.", "A hits B for 2."]
    );
}

#[test]
fn the_log_words_each_kind_of_hit() {
    let hits = skill(|ctx| {
        ctx.gain(Shield, 3, Lasts::Forever);
        ctx.strike(B, 10);
        ctx.strike(B, 4);
        ctx.counter(C, 4);
        ctx.apply(C, Shield, 3, Lasts::Forever);
        ctx.counter(C, 1);
        ctx.pierce(C, 4);
        ctx.damage(C, 3);
    });
    let mirror = dummy("B", 99).status(Reflect, Ratio::percent(50), Lasts::Forever);
    let expected = [
        "A uses a skill.",
        "A has Shield 3.",
        "A hits B for 10.",
        "B reflects 2 onto A (3 absorbed).",
        "A's Shield ends.",
        "A hits B for 4.",
        "B reflects 2 onto A.",
        "A counters C for 4.",
        "C has Shield 3.",
        "A counters C for 0 (1 absorbed).",
        "C suffers 4.",
        "C suffers 1 (2 absorbed).",
        "C's Shield ends.",
    ];
    assert_eq!(told(hits, [mirror, dummy("C", 99)]), expected);
}

#[test]
fn the_log_words_what_befalls_an_entity() {
    let ordeal = skill(|ctx| {
        ctx.pierce(B, 20);
        ctx.revive(B, 7);
        ctx.heal(B, 6);
        ctx.apply(B, Poison, 4, Lasts::Turns(3));
        ctx.set_stats(B, Stats::new(30, 1, 2, 3));
    });
    let expected = [
        "A uses a skill.",
        "B suffers 20.",
        "B falls.",
        "B rises with 7 HP.",
        "B recovers 6 HP.",
        "B has Poison 4 (3 turns).",
        "B now has max HP 30, ATK 1, DEF 2 and SPD 3.",
    ];
    assert_eq!(told(ordeal, [dummy("B", 20)]), expected);
}

#[test]
fn the_log_words_what_becomes_of_an_announced_move() {
    const BLOW: Script = Script {
        start: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(A).strikes(3, 1)),
        ..IDLE
    };
    let boss = || dummy("B", 20).controller(BLOW);
    let guarded = dummy("A", 9).status(Guard, (), Lasts::Turns(2));
    // Neither a status that counts down nor a move that is kept has a line.
    assert_eq!(
        round(guarded, boss())[2..],
        ["Round 1.", "B hits A for 1.", "The battle ends: time runs out."]
    );

    let stunned = round(dummy("A", 9), boss().status(Stun, (), Lasts::Turns(1)));
    assert_eq!(stunned[0], "B has Stun (1 turn).");
    assert_eq!(stunned[3..6], ["B is stunned.", "B's move is delayed.", "B's Stun ends."]);

    let taunt = skill(|ctx| {
        let decoy = ctx.summon(dummy("Decoy", 1)).unwrap();
        ctx.retarget(B, decoy);
    });
    assert_eq!(told(taunt, [boss()])[2..], ["B turns on Decoy."]);

    let phased =
        dummy("B", 20).controller(((IDLE, IDLE), Phases::new(BLOW, Ratio::percent(50), IDLE)));
    assert_eq!(
        told(Action::Attack(B), [phased])[1..],
        ["B's move is cancelled.", "B enters phase 2."]
    );
}

#[test]
fn the_log_words_each_limit() {
    let cases: [(Hook, _); 4] = [
        (|ctx| while ctx.summon(dummy("add", 1)).is_ok() {}, "There is no room for anyone else."),
        (|ctx| _ = ctx.strike_times(B, 1, 70_000), "A chain of reactions is cut short."),
        (|ctx| _ = ctx.grant_action(), "The turn is cut short."),
        (
            |ctx| ctx.announce(Intent::new(Telegraph::Fury).strikes(1, u32::MAX)),
            "A flurry is cut short.",
        ),
    ];
    for (code, line) in cases {
        let mut log = CombatLog::new();
        let mut fight = fight([player("A", 9, 9)], [dummy("B", 99_999)]);
        fight.run();
        while fight.battle.prompt().is_some() {
            fight.battle.submit(A, skill(code), &mut log).unwrap();
        }
        assert_eq!(lines(&log).iter().filter(|told| *told == line).count(), 1, "{line}");
    }
}

#[test]
fn the_log_words_a_defeat_and_a_draw() {
    assert_eq!(
        round(dummy("A", 1), unit("B", 1, 1, 9))[3..],
        ["The battle ends: the enemies win."]
    );
    assert_eq!(
        told(skill(|ctx| ctx.end_battle(Outcome::Draw)), [dummy("B", 1)])[1..],
        ["The battle ends: it is a draw."]
    );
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

#[test]
fn events_that_were_kept_read_as_the_log_has_them() {
    let mut sinks = (CombatLog::new(), Vec::new());
    let mut battle = Setup::new(Lab, [unit("A", 9, 5, 2)], [unit("B", 9, 1, 1)]).start().unwrap();
    battle.run(&mut sinks);
    let described: Vec<_> = sinks.1.iter().filter_map(|event| event.describe(&battle)).collect();
    assert!(described.contains(&"B falls.".into()));
    assert_eq!(described, lines(&sinks.0));
}
