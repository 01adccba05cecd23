//! What holds of every battle of the second random game, under each order of turns.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
};

use miniboss::*;
use proptest::prelude::any;

use crate::{
    chaos::Choices,
    display::Display,
    mayhem::{self, Fates, Hex, Mayhem, advance, assert_foreseen},
    seeded::check,
};

/// Plays random battles, and hands each to `visit` before every step or command.
fn each_position<R: Mayhem>(cases: u32, visit: impl Fn(&BattleEngine<R>, &Choices)) {
    check(cases, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let mut battle = mayhem::battle::<R>(choices);
        while battle.outcome().is_none() {
            visit(&battle, choices);
            advance(choices, &mut battle, &mut ());
        }
    });
}

fn every_battle_ends_and_events_alone_keep_a_display_true<R: Mayhem>() {
    let seen = RefCell::new(BTreeSet::new());
    check(200, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let (mut battle, mut sink) =
            (mayhem::battle::<R>(choices), (Display::default(), Vec::new()));
        for _ in 0..20_000 {
            advance(choices, &mut battle, &mut sink);
            sink.0.compare(&battle);
            if battle.outcome().is_some() {
                break;
            }
        }
        assert!(sink.0.ended, "the battle does not end");
        seen.borrow_mut().extend(sink.1.iter().filter_map(|event| match event {
            Event::Covered { .. } => Some("cover"),
            Event::Missed { .. } => Some("miss"),
            Event::StatusRefused { resisted: true, .. } => Some("resistance"),
            Event::StatusRefused { .. } => Some("refusal"),
            Event::Noted { .. } => Some("note"),
            Event::ActionEnded { .. } => Some("mark"),
            Event::Hit { damage, .. } if damage.prevented != 0 => Some("prevention"),
            Event::Recalled { .. } => Some("recall"),
            Event::Narrated { .. } => Some("narration"),
            Event::Deflected { how: Deflect::Back, .. } => Some("mirror"),
            Event::Deflected { .. } => Some("stop"),
            Event::StatusChanged { status, .. } if status.lasts == Lasts::Rounds(1) => {
                Some("rounds")
            }
            Event::StatusEnded { name: "Omen", .. } => Some("reacting"),
            Event::StatusApplied { status, .. } if status.lasts == Lasts::UntilRoundEnd => {
                Some("round")
            }
            _ => None,
        }));
    });
    assert_eq!(seen.borrow().len(), 14, "{seen:?}");
}

fn a_prompt_lists_just_the_legal_actions_and_previews_bound_each_attack<R: Mayhem>() {
    each_position::<R>(60, |battle, _| {
        let Some(prompt) = battle.prompt() else { return };
        let (me, listed) = (prompt.entity(), prompt.commands().collect::<Vec<_>>());
        let default = battle.default_target(me).map(Entity::id);
        assert_eq!(prompt.targets().next().map(Entity::id), default);
        for target in battle.entities().map(Entity::id) {
            let (mut copy, mut events, action) =
                (battle.clone(), Vec::new(), Action::Attack(target));
            assert_eq!(copy.submit(action, &mut events).is_ok(), listed.contains(&action));
            let blow = events.iter().find_map(|event| match *event {
                Event::Hit { entity, damage, .. } => Some(Some((entity, damage))),
                Event::Missed { .. } => Some(None),
                _ => None,
            });
            if prompt.is_plan() {
                continue;
            }
            assert_eq!(blow.is_some(), listed.contains(&action));
            blow.inspect(|&blow| {
                assert_foreseen(battle.preview(me.id(), target, me.atk()).unwrap(), blow)
            });
        }
    });
}

fn a_prompt_lists_its_actions_then_the_legal_skills_without_allocating<R: Mayhem>() {
    each_position::<R>(30, |battle, _| {
        let Some(prompt) = battle.prompt() else { return };
        let is_taken = |&command: &Action<R>| battle.clone().submit(command, &mut ()).is_ok();
        let skills = R::Skill::candidates(prompt.entity(), battle).map(Action::Skill);
        let stock = || prompt.commands().filter(|command| !matches!(command, Action::Skill(_)));
        let expected: Vec<_> = stock().chain(skills.filter(is_taken)).collect();
        assert_eq!(expected.len(), stock().count() + battle.entities().count());
        let counted =
            allocation_counter::measure(|| assert!(prompt.commands().eq(expected.iter().copied())));
        assert_eq!(counted.count_total, 0);
        // `for_each` has a loop of its own, which must go on from wherever `next` has got to.
        for skipped in 0..=expected.len() {
            let mut rest = Vec::new();
            prompt.commands().skip(skipped).for_each(|command| rest.push(command));
            assert_eq!(rest, expected[skipped..]);
        }
        assert!(is_taken(&prompt.default_action()));
    });
}

fn exact_odds_agree_with_seeded_play<R: Mayhem>() {
    const SEEDS: u32 = 300;
    const POSITIONS: u32 = 12;
    let compared = Cell::new(0);
    each_position::<R>(90, |battle, choices| {
        let play = |copy: &mut BattleEngine<R>| -> Vec<u32> {
            advance(&mut Choices(choices.0), copy, &mut ());
            copy.entities().map(Entity::hp).collect()
        };
        // The list rolls at most events, which makes too many ways.
        let is_hexed =
            |one: &Entity<R>| one.status(Hex::<false>).or(one.status(Hex::<true>)).is_some();
        if compared.get() == POSITIONS
            || Fates::are_awake(battle)
            || battle.entities().any(is_hexed)
        {
            return;
        }
        let (odds, mut due) = (battle.odds(50, play), BTreeMap::<&[u32], f64>::new());
        for (hp, weight) in odds.ways() {
            *due.entry(hp).or_default() += weight as f64 / CERTAIN as f64 * f64::from(SEEDS);
        }
        if !odds.is_exact() || due.len() == 1 {
            return;
        }
        let fork = |seed: u32| battle.fork(Luck::Seed(choices.0 ^ u64::from(seed)));
        let played: Vec<_> = (0..SEEDS).map(|seed| play(&mut fork(seed))).collect();
        assert!(played.iter().all(|hp| due.contains_key(&hp[..])), "a result has no way");
        for (hp, due) in due {
            let count = played.iter().filter(|&played| played == hp).count() as f64;
            let deviation = (due * (1.0 - due / f64::from(SEEDS))).sqrt();
            assert!((count - due).abs() < 4.5 * deviation + 3.0, "{count} for {due}");
        }
        compared.set(compared.get() + 1);
    });
    assert_eq!(compared.get(), POSITIONS);
}

fn running_unwatched_is_stepping_with_a_sink<R: Mayhem>() {
    check(80, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let mut stepped = mayhem::battle::<R>(choices);
        let (mut run, commands) = (stepped.clone(), &mut Choices(choices.0));
        while stepped.outcome().is_none() {
            advance(choices, &mut stepped, &mut Vec::new());
        }
        while run.run(&mut ()).is_none() {
            run.submit(mayhem::command(commands), &mut ()).ok();
        }
        let summary = |battle: &Battle<R>| {
            let entities: Vec<_> =
                battle.entities().map(|one| (one.hp(), *one.effects())).collect();
            (battle.outcome(), battle.actions(), battle.tick(), entities)
        };
        assert_eq!(summary(&run), summary(&stepped));
    });
}

#[cfg(feature = "serde")]
fn a_reload_at_every_turn_changes_nothing_and_events_go_through_json<R: Mayhem + Savable>() {
    each_position::<R>(25, |battle, choices| {
        let loaded = BattleEngine::<R>::load(&battle.save().unwrap()).unwrap();
        let [original, loaded] = [battle.clone(), loaded].map(|mut battle| {
            let mut events = Vec::new();
            advance(&mut Choices(choices.0), &mut battle, &mut events);
            (battle.checksum().unwrap(), events)
        });
        assert_eq!(original, loaded);
        let json = serde_json::to_string(&original.1).unwrap();
        assert_eq!(serde_json::from_str::<Vec<Event<R>>>(&json).unwrap(), original.1);
    });
}

fn time_moves_on_and_no_one_has_two_turns_in_a_tick<R: Mayhem>() {
    check(100, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let (mut battle, mut turns) = (mayhem::battle::<R>(choices), BTreeSet::new());
        while battle.outcome().is_none() {
            let (before, mut events) = (battle.tick(), Vec::new());
            advance(choices, &mut battle, &mut events);
            assert!(battle.tick() >= before);
            let mut began =
                events.iter().filter(|event| matches!(event, Event::TurnStarted { .. }));
            assert!(began.next().is_none_or(|event| turns.insert((battle.tick(), event.entity()))));
            assert!(began.next().is_none(), "a step has one turn at most");
        }
    });
}

fn who_is_waiting_who_is_next_and_the_forecast_agree<R: Mayhem>() {
    each_position::<R>(60, |battle, _| {
        let forecast: Vec<_> = battle.forecast(Ratio::ONE).take(20).collect();
        assert!(forecast.is_sorted_by_key(|&(tick, _)| tick));
        let next = forecast.first().map(|(_, entity)| entity.id());
        assert_eq!(battle.next_to_act().map(Entity::id), next);
        if battle.active().is_none() {
            assert!(battle.waiting().next().is_none_or(|first| Some(first.id()) == next));
        }
    });
}

#[cfg(feature = "serde")]
fn a_replay_and_a_fork_go_as_the_battle_did<R: Mayhem + Savable>() {
    check(25, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let start = mayhem::battle::<R>(choices).fork(Luck::Seed(seed));
        let (mut recorder, mut played) = (Recorder::new(start.clone()), Vec::new());
        let mut copy = mayhem::battle(&mut Choices(seed / 2));
        while recorder.run(&mut played).is_none() {
            copy.clone_from(&recorder);
            let command = mayhem::command(choices);
            assert_eq!(
                copy.submit(command, &mut Vec::new()),
                recorder.submit(command, &mut played)
            );
            assert_eq!(copy.checksum(), recorder.checksum());
        }
        let replay = Replay::<R>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
        for play in [Replay::play, Replay::play_commands] {
            let mut replayed = Vec::new();
            assert_eq!(play(&replay, &mut replayed).unwrap().checksum(), recorder.checksum());
            assert_eq!(replayed, played);
        }
    });
}

fn a_simulation_can_begin_at_any_turn_or_prompt<R: Mayhem>()
where
    BattleEngine<R>: Sync,
{
    each_position::<R>(6, |battle, _| assert_eq!(simulate(battle, 0..1).battles(), 1));
}

macro_rules! under_each_order {
    ($tests:tt $($module:ident: $rules:ident,)*) => {$(
        mod $module {
            under_each_order!(@tests $rules $tests);
        }
    )*};
    (@tests $rules:ident [$($(#[$only:meta])? $test:ident,)*]) => {$(
        $(#[$only])?
        #[test]
        fn $test() {
            super::$test::<crate::mayhem::$rules>();
        }
    )*};
}

under_each_order! {
    [
        every_battle_ends_and_events_alone_keep_a_display_true,
        a_prompt_lists_just_the_legal_actions_and_previews_bound_each_attack,
        a_prompt_lists_its_actions_then_the_legal_skills_without_allocating,
        exact_odds_agree_with_seeded_play,
        running_unwatched_is_stepping_with_a_sink,
        time_moves_on_and_no_one_has_two_turns_in_a_tick,
        who_is_waiting_who_is_next_and_the_forecast_agree,
        a_simulation_can_begin_at_any_turn_or_prompt,
        #[cfg(feature = "serde")]
        a_reload_at_every_turn_changes_nothing_and_events_go_through_json,
        #[cfg(feature = "serde")]
        a_replay_and_a_fork_go_as_the_battle_did,
    ]
    rounds: InRounds,
    timeline: OnTimeline,
    planned: InPlannedRounds,
    side_phases: InPhases,
    erratic_rounds: ErraticRounds,
    erratic_turns: ErraticTurns,
}
