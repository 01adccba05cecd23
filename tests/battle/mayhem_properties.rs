//! What holds of every battle of the second random game, under each order of turns.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
};

#[cfg(feature = "serde")]
use miniboss::schedule::{Plans, Schedule};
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
        let default =
            battle.default_target(me).map(Entity::id).filter(|_| prompt.question().is_none());
        assert_eq!(prompt.targets().next().map(Entity::id), default);
        for target in battle.entities().map(Entity::id) {
            let (mut copy, mut events, action) =
                (battle.clone(), Vec::new(), Action::Attack(target));
            assert_eq!(copy.submit(me.id(), action, &mut events).is_ok(), listed.contains(&action));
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
        let is_taken =
            |&command: &Action<R>| battle.clone().submit(prompt.id(), command, &mut ()).is_ok();
        let skills = R::Skill::candidates(prompt.entity(), battle).map(Action::Skill);
        let stock = || prompt.commands().filter(|command| !matches!(command, Action::Skill(_)));
        let expected: Vec<_> = stock().chain(skills.filter(is_taken)).collect();
        let legal_skills = if prompt.question() == Some(2) { 0 } else { battle.entities().count() };
        assert_eq!(expected.len(), stock().count() + legal_skills);
        assert!(!expected.is_empty() && expected.iter().all(is_taken));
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
            let (entity, command) = mayhem::order(commands, &run);
            run.submit(entity, command, &mut ()).ok();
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
            if choices.below(9) == 0 {
                let (entity, stunt) = mayhem::meddling(choices);
                recorder.intervene(entity, &mut played, stunt).ok();
            }
            copy.clone_from(&recorder);
            let (entity, command) = mayhem::order(choices, &recorder);
            assert_eq!(
                copy.submit(entity, command, &mut Vec::new()),
                recorder.submit(entity, command, &mut played)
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

/// A legal command, which follows from `seed` and the prompt alone.
#[cfg(feature = "serde")]
fn legal_command<R: Mayhem>(prompt: Prompt<R>, seed: u64) -> (EntityId, Action<R>) {
    (
        prompt.id(),
        mayhem::legal_command(&mut Choices(seed ^ u64::from(prompt.id().number())), prompt),
    )
}

/// Like `each_position`, with more players, and a host that meddles.
fn each_position_of_rivals<R: Mayhem>(cases: u32, visit: impl Fn(&BattleEngine<R>, &Choices)) {
    check(cases, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let (mut battle, mut display) = (mayhem::rivals::<R>(choices), Display::default());
        for _ in 0..20_000 {
            visit(&battle, choices);
            if battle.outcome().is_some() {
                return;
            }
            mayhem::advance_or_meddle(choices, &mut battle, &mut display);
            display.compare(&battle);
        }
        panic!("the battle does not end");
    });
}

#[cfg(feature = "serde")]
fn commands_in_any_order_give_one_checksum<R: Mayhem + Savable>() {
    let compared = Cell::new(0);
    each_position_of_rivals::<R>(40, |battle, choices| {
        let commands: Vec<_> =
            battle.prompts().map(|prompt| legal_command(prompt, choices.0)).collect();
        // A plan for the next turn plays it.
        let plays_at_once =
            R::Schedule::PLANS == Plans::EachTurn && battle.prompt().is_some_and(Prompt::is_plan);
        if commands.len() < 2 || plays_at_once {
            return;
        }
        let play = |order: &[(EntityId, Action<R>)]| {
            let (mut battle, mut events) = (battle.clone(), Vec::new());
            order
                .iter()
                .for_each(|&(id, command)| _ = battle.submit(id, command, &mut events).unwrap());
            (battle.checksum().unwrap(), events)
        };
        let mut order: Vec<_> = (0..commands.len()).collect();
        Rolls::seeded(choices.0, |rolls| rolls.shuffle(&mut order));
        // The first to answer also changes its mind.
        let draft = legal_command(battle.prompt_for(commands[order[0]].0).unwrap(), !choices.0);
        let shuffled: Vec<_> =
            [draft].into_iter().chain(order.iter().map(|&at| commands[at])).collect();
        assert_eq!(play(&shuffled), play(&commands));
        compared.set(compared.get() + 1);
    });
    assert!(compared.get() >= 10, "{}", compared.get());
}

#[cfg(feature = "serde")]
fn a_save_of_a_battle_or_a_view_resumes_exactly_at_every_prompt<R: Mayhem + Savable>() {
    let questions = Cell::new(0);
    each_position_of_rivals::<R>(8, |battle, choices| {
        questions.set(questions.get() + battle.prompts().filter_map(Prompt::question).count());
        let side = [Side::Party, Side::Enemies][choices.0 as usize % 2];
        for original in [battle.clone(), battle.view(side, choices.0)] {
            let loaded = BattleEngine::<R>::load(&original.save().unwrap()).unwrap();
            let [original, loaded] = [original, loaded].map(|mut battle| {
                let (mut events, choices) = (Vec::new(), &mut Choices(choices.0));
                let serials: Vec<_> =
                    battle.prompts().map(|prompt| (prompt.id(), prompt.serial())).collect();
                battle.reseed(Luck::Seed(choices.0));
                (0..4).for_each(|_| mayhem::advance_or_meddle(choices, &mut battle, &mut events));
                (serials, battle.checksum().unwrap(), events)
            });
            assert_eq!(original, loaded);
        }
    });
    assert!(questions.get() >= 10, "{}", questions.get());
}

#[cfg(feature = "serde")]
fn battles_that_differ_only_in_the_rivals_choices_give_the_same_view<R: Mayhem + Savable>() {
    let compared = Cell::new(0);
    each_position_of_rivals::<R>(40, |battle, choices| {
        let Some(first) = battle.prompt() else { return };
        let is_plan_for_round = first.is_plan() && R::Schedule::PLANS == Plans::EachRound;
        for viewer in [Side::Party, Side::Enemies] {
            let is_rival = |prompt: &Prompt<R>| prompt.entity().side() != viewer;
            // Until the viewer has answered, nothing is played. A round's plans play nothing even then.
            let stay_secret = is_plan_for_round
                || battle.prompts().any(|it| it.question().is_some() && !is_rival(&it));
            if !stay_secret || !battle.prompts().any(|it| is_rival(&it)) {
                continue;
            }
            let [one, other] = [1, 2].map(|salt| {
                // With fixed luck, the viewer's own rolls for priority do not depend on the rival's.
                let mut copy = battle.fork(Luck::Low);
                for prompt in battle.prompts().filter(|it| is_plan_for_round || is_rival(it)) {
                    let (id, command) = legal_command(
                        prompt,
                        choices.0 ^ if is_rival(&prompt) { salt << 32 } else { 0 },
                    );
                    copy.submit(id, command, &mut ()).unwrap();
                }
                (copy.checksum().unwrap(), copy.view(viewer, 5).save().unwrap())
            });
            assert!(one.1 == other.1);
            compared.set(compared.get() + u32::from(one.0 != other.0));
        }
    });
    assert!(compared.get() >= 10, "{}", compared.get());
}

fn no_serial_comes_back_and_a_refusal_changes_nothing<R: Mayhem>() {
    check(40, any::<u64>(), |seed| {
        let choices = &mut Choices(seed);
        let (mut battle, mut spent) = (mayhem::rivals::<R>(choices), BTreeSet::new());
        while battle.run(&mut ()).is_none() {
            assert!(
                battle.prompts().all(|prompt| !spent.contains(&(prompt.id(), prompt.serial())))
            );
            let (before, (entity, command)) = (battle.clone(), mayhem::order(choices, &battle));
            match battle.submit(entity, command, &mut ()) {
                Ok(_) => _ = spent.insert((entity, before.prompt_for(entity).unwrap().serial())),
                Err(_) => assert_eq!(format!("{battle:?}"), format!("{before:?}")),
            }
        }
    });
}

fn no_question_hangs_a_simulation_of_a_battle_or_a_view<R: Mayhem>()
where
    BattleEngine<R>: Sync,
{
    each_position_of_rivals::<R>(8, |battle, choices| {
        if battle.prompt().and_then(Prompt::question).is_some() && choices.0 % 3 == 0 {
            assert_eq!(simulate(battle, 0..1).battles(), 1);
            let last = |_: &_, prompt: Prompt<R>, _: &mut Rolls| prompt.commands().last().unwrap();
            let (tally, ()) =
                simulate_with(&battle.view(Side::Party, choices.0), 0..1, last, || ()).unwrap();
            assert_eq!(tally.battles(), 1);
        }
    });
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
        no_serial_comes_back_and_a_refusal_changes_nothing,
        no_question_hangs_a_simulation_of_a_battle_or_a_view,
        #[cfg(feature = "serde")]
        commands_in_any_order_give_one_checksum,
        #[cfg(feature = "serde")]
        a_save_of_a_battle_or_a_view_resumes_exactly_at_every_prompt,
        #[cfg(feature = "serde")]
        battles_that_differ_only_in_the_rivals_choices_give_the_same_view,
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
