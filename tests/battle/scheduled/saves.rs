//! Saving under a schedule.

use miniboss::{schedule::*, *};
use serde_json::{Value, json};

use super::planned::pantry;
use crate::{
    chaos::Choices,
    lab::{A, B, through_other_formats},
    mayhem::{
        self, ErraticRounds, ErraticTurns, InPhases, InPlannedRounds, InRounds, Mayhem, OnTimeline,
    },
    pantry::{Pantry, Potion},
    seeded::check,
};

#[test]
fn replacing_a_plan_leaves_no_trace_in_the_checksum() {
    let (mut direct, mut hesitant) = (pantry(), pantry());
    direct.command(Action::Defend);
    hesitant.command(Action::Skill(Potion)).command_for(A, Action::Defend);
    assert_eq!(direct.battle.checksum(), hesitant.battle.checksum());
    for fight in [&mut direct, &mut hesitant] {
        fight.command(Action::Pass).command(Action::Flee).run();
    }
    assert_eq!(direct.battle.checksum(), hesitant.battle.checksum());
    assert_eq!(direct.sink.1, hesitant.sink.1);
}

fn midway<R: Mayhem>(seed: u64) -> BattleEngine<R> {
    let choices = &mut Choices(seed);
    let mut battle = mayhem::battle(choices);
    (0..choices.below(12)).for_each(|_| mayhem::advance(choices, &mut battle, &mut ()));
    battle
}

#[test]
fn a_save_is_refused_by_name_under_another_schedule() {
    fn refusal<Saved: Mayhem + Savable, Loaded: Mayhem + Savable>() -> String {
        let battle = midway::<Saved>(1);
        let error = BattleEngine::<Loaded>::load(&battle.save().unwrap()).unwrap_err();
        let replay = Recorder::new(battle).replay().unwrap().save().unwrap();
        assert_eq!(Replay::<Loaded>::load(&replay).unwrap_err(), error);
        error
            .to_string()
            .replace("the file was saved under ", "")
            .replace(", and these rules have", " /")
    }
    assert_eq!(refusal::<InRounds, OnTimeline>(), "the default rounds / the schedule `Timeline`");
    assert_eq!(
        refusal::<InPlannedRounds, InRounds>(),
        "the schedule `Planned` / the default rounds"
    );
    assert_eq!(
        refusal::<InPhases, InPlannedRounds>(),
        "the schedule `SidePhases` / the schedule `Planned`"
    );
    assert_eq!(
        refusal::<ErraticRounds, ErraticTurns>(),
        "the schedule `Erratic` (`TICKS` = 3, `PLANS` = EachRound) / \
         the schedule `Erratic` (`TICKS` = 2, `PLANS` = EachTurn)"
    );
}

/// Planned rounds under a type of another name.
struct Renamed;

impl<R: Rules> Schedule<R> for Renamed {
    const TICKS: u32 = 1;
    const NAME: &'static str = "Planned";
    const PLANS: Plans = Plans::EachRound;

    fn due(entity: &Entity<R>, when: When<R>, battle: &Battle<R>) -> Option<Due> {
        Planned::due(entity, when, battle)
    }
}

rules! {
    struct Patched {
        type Effects = Effects<(), (), (), Guard>;
        enum PatchedMind { Player(Player) }
        type Shared = u32;
        type Schedule = Renamed;
    }
}

#[test]
fn a_schedule_that_keeps_its_name_opens_old_saves() {
    let mut fight = pantry();
    let saved = fight.command(Action::Defend).battle.save().unwrap();
    let loaded = BattleEngine::<Patched>::load(&saved).unwrap();
    assert_eq!((loaded.plan(A), loaded.prompt().unwrap().entity().id()), (Some(Action::Defend), B));
}

#[test]
fn a_planning_prompt_goes_through_other_formats() {
    let mut fight = pantry();
    let battle = &fight.command(Action::Attack(EntityId::new(3))).battle;
    let copies = through_other_formats(battle);
    assert!(copies.iter().all(|copy| copy.checksum() == battle.checksum()));
}

#[test]
fn a_stored_save_at_a_planning_prompt_opens_with_its_checksum() {
    let stored = BattleEngine::<Pantry>::load(include_bytes!("../../data/format-2/planned.save"));
    let mut fight = pantry();
    fight.command(Action::Defend).command(Action::Pass).command(Action::Pass);
    fight.command(Action::Skill(Potion));
    assert_eq!(stored.unwrap().checksum(), fight.battle.checksum());
    assert_eq!(fight.battle.checksum(), Ok(0xee31_a7cb_41eb_7669));
}

#[test]
fn a_state_that_play_cannot_reach_is_refused_with_its_rule() {
    let saved = serde_json::to_value(&pantry().command(Action::Defend).battle).unwrap();
    for (path, value, rule) in [
        (
            "/plans",
            json!("Never"),
            "saved under the schedule `Planned` (`TICKS` = 1, `PLANS` = Never)",
        ),
        ("/ticks", json!(2), "saved under the schedule `Planned` (`TICKS` = 2,"),
        ("/tick", json!(2), "the tick is in the round"),
        ("/tick", json!(1.0), ""),
        ("/cost", json!("5%"), "only an open turn has a cost"),
        ("/planner", json!(null), "a planning prompt is for someone"),
        ("/planner", json!(0), "a player who has yet to plan"),
        ("/planner", json!(3), "a player who has yet to plan"),
        ("/entries/1/id", json!(0), "in joining order"),
        ("/entries/3/id", json!(4), "only those who are up"),
        ("/entries/0/due/tick", json!(u64::MAX), "no turn is due in the past"),
        ("/entries/0/shift", json!(-1), "one wait at a time"),
        ("/entries/0/planned_by", json!(null), "as the schedule asks"),
    ] {
        let mut altered = saved.clone();
        *altered["stage"]["Scheduled"].pointer_mut(path).unwrap() = value;
        let error = serde_json::from_value::<BattleEngine<Pantry>>(altered).err();
        assert_eq!(error.is_none(), rule.is_empty(), "{path}: {error:?}");
        assert!(error.iter().all(|error| error.to_string().contains(rule)), "{path}: {error:?}");
    }
}

/// Every value that is not a table or a list.
fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Object(table) => table.values_mut().flat_map(leaves).collect(),
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

#[test]
fn whatever_altered_agenda_loads_plays_on_and_saves_again() {
    fn alter<R: Mayhem + Savable>(seed: u64) {
        let (mut saved, choices) =
            (serde_json::to_value(midway::<R>(seed)).unwrap(), &mut Choices(seed));
        let values = json!([
            null,
            true,
            0,
            1,
            2,
            3,
            -1,
            i64::MAX,
            u64::MAX - 1,
            "Player",
            "Controller",
            "Planning",
            "Running",
            "Pass"
        ]);
        for _ in 0..=choices.below(2) {
            let mut leaves = leaves(&mut saved["stage"]);
            let at = choices.below(leaves.len() as u32) as usize;
            *leaves[at] = values[choices.below(14) as usize].clone();
        }
        let Ok(mut battle) = serde_json::from_value::<BattleEngine<R>>(saved) else { return };
        for _ in 0..30 {
            assert_eq!(battle.progress() == Progress::Prompt, battle.prompt().is_some());
            mayhem::advance(choices, &mut battle, &mut ());
        }
        battle.save().unwrap();
    }
    check(300, proptest::prelude::any::<u64>(), |seed| {
        alter::<OnTimeline>(seed);
        alter::<ErraticRounds>(seed);
        alter::<ErraticTurns>(seed);
    });
}

#[test]
fn whatever_altered_questions_load_play_on_and_save_again() {
    fn alter<R: Mayhem + Savable>(seed: u64) -> bool {
        let choices = &mut Choices(seed);
        let mut battle = mayhem::rivals::<R>(choices);
        while battle.prompt().and_then(Prompt::question).is_none() && battle.outcome().is_none() {
            mayhem::advance_or_meddle(choices, &mut battle, &mut ());
        }
        let values = json!([
            null,
            true,
            false,
            0,
            1,
            2,
            3,
            256,
            u32::MAX,
            "AfterRound",
            "Due",
            "Opened",
            "WithController",
            "WithPlayer",
            "Hidden",
            "AtRest",
            "BeforePlans",
            "BeforeAction",
            "AfterAction",
            "Party",
            "Running",
            "Planning",
            "Prompt",
            "Pass"
        ]);
        let saved = serde_json::to_value(&battle).unwrap();
        (0..30).fold(false, |any_loaded, _| {
            let mut altered = saved.clone();
            for _ in 0..=choices.below(2) {
                let part =
                    if choices.below(4) == 0 { "/stage" } else { "/stage/WithPlayers/players" };
                let Some(mut leaves) = altered.pointer_mut(part).map(leaves) else {
                    return any_loaded;
                };
                let at = choices.below(leaves.len() as u32) as usize;
                *leaves[at] = values[choices.below(24) as usize].clone();
            }
            let Ok(mut battle) = serde_json::from_value::<BattleEngine<R>>(altered) else {
                return any_loaded;
            };
            for _ in 0..12 {
                assert_eq!(battle.progress() == Progress::Prompt, battle.prompt().is_some());
                mayhem::advance_or_meddle(choices, &mut battle, &mut ());
            }
            battle.view(Side::Enemies, seed).save().unwrap();
            battle.save().unwrap();
            true
        })
    }
    let loaded = std::cell::Cell::new(0);
    check(25, proptest::prelude::any::<u64>(), |seed| {
        let alterations = [
            alter::<InRounds>,
            alter::<OnTimeline>,
            alter::<InPlannedRounds>,
            alter::<ErraticRounds>,
            alter::<ErraticTurns>,
        ];
        loaded.set(loaded.get() + alterations.iter().filter(|alter| alter(seed)).count());
    });
    assert!(loaded.get() > 50, "{}", loaded.get());
}
