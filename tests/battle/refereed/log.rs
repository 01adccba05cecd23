//! How `CombatLog` words a game's own hits.

use miniboss::*;

use super::court::*;
use crate::script::{Do, Hook};

fn told(rulings: Rulings, target: Spawn<Court>, code: Hook<Court>) -> CombatLog<Court> {
    let mut fight = rulings.fight([hero()], [target, post(30, 0).name("Knight")]);
    let mut log = CombatLog::new();
    fight.run().battle.submit(A, Action::Skill(Do(code)), &mut log).unwrap();
    log
}

#[test]
fn the_log_words_cover_misses_refusals_notes_and_marks() {
    let rulings = Rulings {
        cover: |blow| (blow.kind == HitKind::Strike).then_some(C),
        accuracy: |_| Ratio::ZERO,
        resists: |_, _, status, _| status.name == "Stun",
        ..STOCK
    };
    let log = told(rulings, post(30, 0).status(Ward, 2, Lasts::Forever), |ctx| {
        ctx.note(A, "spends 5 MP.");
        ctx.strike(B, 1);
        ctx.counter(B, 1);
        ctx.apply(B, Stun, (), Lasts::Forever);
        ctx.apply(B, Poison, 3, Lasts::Forever);
    });
    let expected = [
        "Hero uses a skill.",
        "Hero spends 5 MP.",
        "Knight covers Post.",
        "Hero misses Knight.",
        "Hero's counter misses Post.",
        "Post resists Stun.",
        "Post is protected from Poison.",
    ];
    assert_eq!(log.to_string().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_log_tells_what_was_prevented_from_what_was_absorbed() {
    let target = post(30, 0).status(Cap, 2, Lasts::Forever).status(Shield, 3, Lasts::Forever);
    let log = told(STOCK, target, |ctx| _ = (ctx.pierce(B, 9), ctx.strike(B, 9)));
    let lines: Vec<_> = log.entries()[1..3].iter().map(|entry| &entry.text).collect();
    assert_eq!(
        lines,
        ["Post suffers 2 (7 prevented).", "Hero hits Post for 2 (3 absorbed, 4 prevented)."]
    );
}

#[test]
fn the_logs_display_says_whom_a_telegraph_marks_and_its_text_stays_to_the_letter() {
    let log = told(STOCK, post(30, 0), |ctx| {
        ctx.announce(Intent::new(Telegraph::Fury).at(C));
        ctx.announce(Intent::new(Telegraph::Chant));
    });
    let told: Vec<_> =
        log.telegraphs().map(|entry| (&*entry.text, entry.aimed_at.as_deref())).collect();
    assert_eq!(
        told,
        [
            ("Blood fury courses through veins!", Some("Knight")),
            ("Chanting to summon allies...", None)
        ]
    );
    let shown = log.to_string();
    assert!(shown.contains("\nBlood fury courses through veins! (aimed at Knight)\n"));
    assert!(shown.contains("\nChanting to summon allies...\n"));
}
