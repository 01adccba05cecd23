//! Where actions begin and end, and cutting a turn short.

use miniboss::*;

use super::court::*;

/// The turns so far, with `(` and `)` for the marks of an action and a letter for what is in it.
fn outline(fight: &Fight<Court>) -> String {
    let sign = |event: &Event<Court>| match event {
        Event::TurnStarted { .. } => "|",
        Event::ActionBegan { action: Some(_), .. } => "(a",
        Event::ActionBegan { action: None, .. } => "(",
        Event::ActionEnded { .. } => ")",
        Event::Refused { .. } => "r",
        Event::IntentKept { .. } => "k",
        Event::IntentDelayed { .. } => "d",
        Event::Hit { .. } => "h",
        Event::Noted { .. } => "n",
        Event::Ended { .. } => ".",
        _ => "",
    };
    fight.sink.1.iter().map(sign).collect()
}

fn first_turn(script: Script) -> String {
    outline(STOCK.fight([actor(script)], [post(99, 0)]).turns(1))
}

fn jab(ctx: &mut Ctx<Court>) {
    ctx.strike(B, 1);
}

fn jab_and(ctx: &mut Ctx<Court>, choice: Choice<Court>) -> Choice<Court> {
    jab(ctx);
    choice
}

fn announce(ctx: &mut Ctx<Court>) {
    ctx.announce(Intent::new(Telegraph::Fury).at(B).strikes(1, 2));
}

/// Notes its turn's end.
const ENDS: Script = Script { turn_end: |ctx| ctx.note(A, "ends"), ..Script::PLAIN };

#[test]
fn each_kind_of_action_is_marked_around_all_that_it_does() {
    let plain = Script::PLAIN;
    assert_eq!(first_turn(plain), "|(ah)");
    assert_eq!(first_turn(Script { act: |_| Choice::Take(Action::Defend), ..plain }), "|(a)");
    assert_eq!(first_turn(Script { act: |_| Choice::Take(Action::Attack(A)), ..plain }), "|r(ah)");
    assert_eq!(first_turn(Script { act: |ctx| jab_and(ctx, Choice::Done), ..plain }), "|(h)");
    assert_eq!(first_turn(Script { act: |ctx| jab_and(ctx, Choice::Defer), ..plain }), "|h(ah)");
    assert_eq!(first_turn(Script { start: |ctx| ctx.claim(), perform: jab, ..plain }), "|(h)");
    assert_eq!(first_turn(Script { start: announce, ..plain }), "|(khh)");
    assert_eq!(
        first_turn(Script { turn_start: |ctx| _ = ctx.grant_action(), ..plain }),
        "|(ah)(ah)"
    );
    assert_eq!(
        first_turn(Script { start: |ctx| _ = ctx.gain(Stun, (), Lasts::Forever), ..plain }),
        "|"
    );
}

#[test]
fn a_prompted_action_begins_with_its_command_and_ends_before_its_reactions_and_the_battle() {
    let parting = Script {
        react: |ctx, event| {
            if let Event::Fell { .. } = event {
                ctx.counter(A, 1);
            }
        },
        ..Script::IDLE
    };
    let mut fight = STOCK.fight([hero()], [actor(parting).hp(1)]);
    assert_eq!(outline(fight.run()), "|");
    assert_eq!(outline(fight.command(Action::Attack(B))), "|(ah)h.");
}

#[test]
fn a_listener_hears_each_action_once_however_it_came_about() {
    let boss = Script {
        act: |ctx| jab_and(ctx, Choice::Done),
        turn_end: |ctx| match ctx.round() {
            1 => ctx.claim(),
            _ => announce(ctx),
        },
        ..Script::PLAIN
    };
    let counted = |hears| {
        let react: fn(&mut Ctx<Court>, &Event<Court>) = |ctx, event| {
            *ctx.my_data_mut() += u32::from(matches!(
                event,
                Event::ActionBegan { entity: A, .. } | Event::ActionEnded { entity: A, .. }
            ));
        };
        let listener = post(99, 0).controller(Script { hears, react, ..Script::PLAIN });
        let mut battle = STOCK.setup([actor(boss)], [listener]).start().unwrap();
        battle.step(&mut ());
        [(); 3].map(|()| {
            (0..2).for_each(|_| _ = battle.step(&mut ()));
            *battle.entity(B).unwrap().data()
        })
    };
    assert_eq!(counted(Listens::EVERYONE | Listens::ACTIONS_ENDED), [1, 2, 3]);
    assert_eq!(counted(Listens::EVERYONE | Listens::CLAIMED_ACTIONS), [0, 1, 2]);
    assert_eq!(counted(Listens::EVERYONE | Listens::ACTED), [0, 0, 0]);
    assert_eq!(counted(Listens::EVERYONE), [0, 0, 0]);
}

#[test]
fn a_cut_drops_the_actions_left_and_later_grants_and_the_turns_end_runs() {
    let greedy = Script { turn_start: |ctx| (0..3).for_each(|_| _ = ctx.grant_action()), ..ENDS };
    let cutter = Script {
        react: |ctx, _| {
            if ctx.me().hp() == 50 - 18 {
                ctx.cut_turn_short();
            }
        },
        ..Script::IDLE
    };
    let hasty = actor(greedy).status(Guard, (), Lasts::Turns(1));
    let mut fight = STOCK.fight([hasty], [actor(cutter)]);
    assert_eq!(outline(fight.turns(1)), "|(ah)(ah)n");
    assert_eq!(fight.get(A).status(Guard), None);
    assert_eq!(outline(fight.turns(2)), "|(ah)(ah)n|()|(ah)(ah)(ah)(ah).");

    let mut fight = STOCK.fight([hero()], [post(9, 0)]);
    fight.act(|ctx| {
        ctx.cut_turn_short();
        _ = ctx.grant_action();
        jab(ctx);
    });
    assert_eq!((outline(&fight), fight.battle.progress()), ("|(ah)".into(), Progress::Ongoing));
}

#[test]
fn a_cut_before_the_action_drops_it_whatever_was_chosen() {
    assert_eq!(first_turn(Script { turn_start: |ctx| ctx.cut_turn_short(), ..ENDS }), "|n");
    fn cut_and(ctx: &mut Ctx<Court>, choice: Choice<Court>) -> Choice<Court> {
        ctx.cut_turn_short();
        _ = ctx.grant_action();
        choice
    }
    let turn = |act| first_turn(Script { act, ..ENDS });
    assert_eq!(turn(|ctx| cut_and(ctx, Choice::Defer)), "|n");
    assert_eq!(turn(|ctx| cut_and(ctx, Choice::Prompt)), "|n");
    assert_eq!(turn(|ctx| cut_and(ctx, Choice::Take(Action::Pass))), "|n");
    assert_eq!(turn(|ctx| cut_and(ctx, Choice::Done)), "|()n");
}

#[test]
fn a_cut_delays_an_announced_action_and_says_so_once() {
    let flinches = Script {
        start: announce,
        turn_start: |ctx| {
            if ctx.round() == 1 {
                _ = ctx.grant_action();
                ctx.cut_turn_short();
            }
        },
        ..ENDS
    };
    assert_eq!(outline(STOCK.fight([actor(flinches)], [post(99, 0)]).turns(3)), "|dn|()|(khh)n");

    // The announced action was to be the granted one.
    let mut fight = STOCK.fight([hero()], [post(9, 0)]);
    fight.act(|ctx| (announce(ctx), ctx.grant_action(), ctx.cut_turn_short()).2);
    assert_eq!(outline(fight.turns(2)), "|(a)d|()|(khh)");
}

#[test]
fn a_cut_outside_a_turn_does_nothing() {
    assert_eq!(first_turn(Script { start: |ctx| ctx.cut_turn_short(), ..Script::PLAIN }), "|(ah)");
}
