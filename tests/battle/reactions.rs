use miniboss::*;

use crate::lab::*;

fn listener(name: &'static str, hears: Listens) -> Spawn<Lab> {
    unit(name, 9, 0, 0).controller(ear(hears))
}

fn ear(hears: Listens) -> Script {
    let react = |ctx: &mut Ctx<Lab>, event: &Event<Lab>| {
        let kind = format!("{event:?}").split(' ').next().unwrap().to_owned();
        note(ctx, format!("{}: {kind} {}", ctx.me().name(), event.entity().unwrap().number()));
    };
    Script { hears, react, ..PLAIN }
}

#[test]
fn a_controller_hears_itself_its_side_or_everyone_in_the_order_of_causes() {
    let party =
        [player("A", 9, 9), listener("all", Listens::EVERYONE), listener("ours", Listens::SIDE)];
    let enemies = [
        listener("own", Listens::OWN),
        listener("theirs", Listens::SIDE),
        listener("deaf", Listens::NOTHING),
    ];
    let mut fight = fight(party, enemies);
    fight.act(|ctx| {
        for target in [D, C, EntityId::new(5)] {
            ctx.strike(target, 1);
        }
        assert!(ctx.shared().is_empty());
    });
    let heard = [
        "own: Hit 3",
        "all: Hit 3",
        "theirs: Hit 3",
        "ours: Hit 2",
        "all: Hit 2",
        "all: Hit 5",
        "theirs: Hit 5",
    ];
    assert_eq!(fight.notes(), heard);
}

#[test]
fn each_mechanic_hears_only_what_it_asked_for() {
    let three = unit("B", 9, 0, 0).controller((
        ear(Listens::OWN),
        ear(Listens::SIDE),
        ear(Listens::NOTHING),
    ));
    let mut fight = fight([player("A", 9, 9)], [three, dummy("C", 9)]);
    fight.act(|ctx| [A, B, C].into_iter().for_each(|target| _ = ctx.strike(target, 1)));
    assert_eq!(fight.notes(), ["B: Hit 1", "B: Hit 1", "B: Hit 2"]);
}

#[test]
fn controllers_hear_every_kind_that_is_marked_as_heard() {
    let mut fight = fight([player("A", 9, 9)], [listener("B", Listens::EVERYONE)]);
    fight.act(|ctx| {
        ctx.summon(dummy("C", 9)).unwrap();
        ctx.apply(C, Shield, 2, Lasts::Forever);
        ctx.strike_times(C, 1, 3);
        ctx.heal(C, 1);
        ctx.set_stats(C, Stats::default());
        ctx.strike(C, 1);
        ctx.revive(C, 1);
        ctx.dismiss(C);
    });
    let kinds: Vec<_> = fight.notes().iter().map(|note| note.split(' ').nth(1).unwrap()).collect();
    assert_eq!(
        kinds.join(" "),
        "Joined StatusApplied Hit Hit StatusEnded Hit Healed StatsChanged Hit Fell Revived Left"
    );
}

#[test]
fn the_fallen_hear_only_their_own_fall() {
    let mut fight = fight(
        [player("A", 9, 9)],
        [listener("B", Listens::EVERYONE), dummy("C", 1), dummy("D", 9)],
    );
    fight.act(|ctx| [C, B, D].into_iter().for_each(|target| _ = ctx.strike(target, 9)));
    assert_eq!(fight.notes(), ["B: Fell 1"]);
}

#[test]
fn the_fallen_may_answer_before_the_outcome_is_judged() {
    type Answer = fn(&mut Ctx<Lab>, &Event<Lab>);
    let answers: [(Answer, _); 3] = [
        (|ctx, _| _ = ctx.strike(A, 9), Some(Outcome::Draw)),
        (|ctx, _| _ = ctx.revive(B, 1), None),
        (|ctx, _| _ = ctx.summon(dummy("C", 1)), None),
    ];
    for (react, outcome) in answers {
        let mut fight =
            fight([player("A", 9, 9)], [unit("B", 1, 0, 0).controller(Script { react, ..IDLE })]);
        assert_eq!(fight.command(Action::Attack(B)).battle.outcome(), outcome);
    }
}

#[test]
fn an_entity_that_falls_takes_no_further_step() {
    let doomed = Script { turn_start: |ctx| _ = ctx.pierce(ctx.id(), 9), ..PLAIN };
    let later =
        Script { turn_start: |ctx| note(ctx, "start"), turn_end: |ctx| note(ctx, "end"), ..PLAIN };
    let phoenix = Script { react: |ctx, _| _ = ctx.revive(A, 1), ..PLAIN };
    let mut fight =
        fight([unit("A", 9, 5, 9).controller((doomed, later, phoenix))], [dummy("B", 9)]);
    assert_eq!((fight.turns(1).hp(), fight.notes().len()), (vec![1, 9], 0));
}

#[test]
fn actions_are_heard_only_by_those_who_ask() {
    let party = [unit("A", 9, 0, 9), player("B", 9, 8), listener("C", Listens::EVERYONE)];
    let mut fight = fight(party, [listener("D", Listens::EVERYONE | Listens::ACTED)]);
    fight.command(Action::Defend).command(Action::Pass);
    let heard: Vec<_> =
        fight.notes().iter().filter(|note| note.contains("ActionBegan")).cloned().collect();
    assert_eq!(heard, [0, 1, 2, 3, 0, 1].map(|actor| format!("D: ActionBegan {actor}")));
}

#[test]
fn the_revived_do_not_hear_what_happened_while_they_were_down() {
    let mut fight =
        fight([player("A", 9, 9)], [listener("B", Listens::EVERYONE).hp(0), dummy("C", 9)]);
    fight.act(|ctx| _ = (ctx.strike(C, 1), ctx.revive(B, 1)));
    assert_eq!(fight.notes(), ["B: Revived 1"]);
}

/// What a listener of the party hears, as it and then an ally and an opponent act and are hit.
fn heard_with(hears: Listens) -> Vec<String> {
    let listener = unit("A", 9, 0, 9).controller(ear(hears));
    let mut fight = fight([listener, player("B", 9, 8)], [unit("C", 9, 0, 7)]);
    fight.act(|ctx| _ = (ctx.strike(B, 1), ctx.dismiss(B))).turns(1);
    fight.notes().iter().map(|note| note.replace("A: ", "")).collect()
}

#[test]
fn asking_for_actions_alone_hears_its_own() {
    assert_eq!(heard_with(Listens::ACTED), ["ActionBegan 0"]);
}

#[test]
fn a_kind_is_about_its_own_entity_or_the_reach_that_it_is_joined_to() {
    assert_eq!(heard_with(Listens::HITS), ["Hit 0"]);
    assert_eq!(heard_with(Listens::OWN | Listens::ACTED), ["ActionBegan 0", "Hit 0"]);
    assert_eq!(
        heard_with(Listens::SIDE.only(Listens::PRESENCE) | Listens::ACTED),
        ["ActionBegan 0", "ActionBegan 1", "Left 1"]
    );
    assert_eq!(
        heard_with(Listens::EVERYONE.only(Listens::ACTED)),
        ["ActionBegan 0", "ActionBegan 1", "ActionBegan 2"]
    );
    assert_eq!(heard_with(Listens::EVERYONE.only(Listens::NOTHING)), [""; 0]);
}

#[test]
fn two_narrowed_reaches_keep_their_own_kinds() {
    let hears = Listens::OWN.only(Listens::HITS) | Listens::SIDE.only(Listens::PRESENCE);
    assert_eq!(heard_with(hears), ["Left 1", "Hit 0"]);
}

#[test]
fn each_kind_names_its_events() {
    let kinds = [
        (Listens::HITS, "Hit Hit"),
        (Listens::STATUSES_APPLIED, "StatusApplied"),
        (Listens::STATUSES_ENDED, "StatusEnded"),
        (Listens::PRESENCE, "Joined Fell Revived Left"),
        (Listens::OTHER_EVENTS, "Healed StatsChanged"),
        (Listens::STATUSES_ENDED | Listens::ACTED, "ActionBegan StatusEnded"),
    ];
    for (kinds, expected) in kinds {
        let mut fight = fight([player("A", 9, 9)], [listener("B", Listens::EVERYONE.only(kinds))]);
        fight.act(|ctx| {
            ctx.summon(dummy("C", 9)).unwrap();
            ctx.apply(C, Shield, 2, Lasts::Forever);
            ctx.strike(C, 3);
            ctx.heal(C, 1);
            ctx.set_stats(C, Stats::default());
            ctx.strike(C, 1);
            ctx.revive(C, 1);
            ctx.dismiss(C);
        });
        let heard: Vec<_> =
            fight.notes().iter().map(|note| note.split(' ').nth(1).unwrap()).collect();
        assert_eq!(heard.join(" "), expected);
    }
}

#[test]
fn a_counter_does_not_answer_its_own_reflection() {
    let on_one = Script { react: |ctx, _| _ = ctx.counter(A, 10), ..IDLE };
    let on_all = Script { react: |ctx, _| _ = ctx.counter_all(10, Entity::opposes), ..IDLE };
    for counters in [on_one, on_all] {
        let hero = player("A", 100, 9).status(Reflect, Ratio::percent(50), Lasts::Forever);
        let mut fight = fight([hero], [unit("B", 500, 0, 0).controller(counters)]);
        assert_eq!(fight.command(Action::Attack(B)).hp(), [90, 485]);
    }
}
