//! What the stored battles hold, as a game sees it.

use miniboss::*;

use super::{file, load};
use crate::carnival::{Act, Ask, InPlans, InRounds, Paced, RoundsMind, Thorns};

const fn id(number: u32) -> EntityId {
    EntityId::new(number)
}

const ADA: EntityId = id(0);
const BO: EntityId = id(1);
/// A player on the enemies' side.
const CY: EntityId = id(2);
const POLLY: EntityId = id(3);
const RINGMASTER: EntityId = id(4);
const STRONGMAN: EntityId = id(5);

const KNIGHT: EntityId = id(0);
const RINGER: EntityId = id(2);

/// A move's telegraph, as `docs/save-bytes.md` defines it.
fn key(name: &str, text: &str) -> u32 {
    let bytes = name.bytes().chain([0xff]).chain(text.bytes());
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn intent<R: Rules>(battle: &Battle<R>, id: EntityId) -> Option<Intent<R>> {
    battle.entity(id).unwrap().intent()
}

fn prompts<R: Rules>(battle: &BattleEngine<R>) -> Vec<(EntityId, Option<Action<R>>, u64)> {
    let open = battle.entities().filter_map(|entity| battle.prompt_for(entity.id()));
    open.map(|prompt| (prompt.id(), prompt.given(), prompt.serial())).collect()
}

fn answer(battle: &mut BattleEngine<InRounds>, id: EntityId, answer: u8) {
    battle.submit(id, Action::Skill(Act::Answer(answer)), &mut ()).unwrap();
}

#[test]
fn a_table_keeps_its_announced_move_and_its_place() {
    let battle = load::<Stock>("stock-sequence.save");
    let hex = Intent::new(Telegraph::Move(key("Hex", "Hex"))).at(KNIGHT);
    assert_eq!(intent(&battle, RINGER), Some(hex));
    let table = serde_json::to_value(battle.entity(RINGER).unwrap().controller()).unwrap();
    let progress = serde_json::json!({
        "phase": 0, "turn": 6, "since": 0, "step": 2, "has_drawn": true, "next": "Hex",
        "last": null, "run": 0, "used": ["Call"], "threshold": "70%", "awaits_target": false,
    });
    assert_eq!(table["Table"]["progress"], progress);
}

#[test]
fn a_table_keeps_that_it_awaits_a_target() {
    let battle = load::<Stock>("stock-targetless.save");
    let table =
        serde_json::to_value(battle.entity(EntityId::new(1)).unwrap().controller()).unwrap();
    assert_eq!(table["Table"]["progress"]["awaits_target"], true);
}

#[test]
fn a_later_phase_keeps_a_telegraph_that_was_counted_up() {
    let battle = load::<Stock>("stock-phase.save");
    let blow = Intent::new(Telegraph::Move(key("zinke", "Hush.") + 1)).at(KNIGHT).strikes(20, 1);
    assert_eq!((battle.entity(RINGER).unwrap().phase(), intent(&battle, RINGER)), (2, Some(blow)));
}

#[test]
fn a_stored_recipe_summons_an_add_with_its_table() {
    let mut battle = load::<Stock>("stock-sequence.save");
    let bat = battle.recipe("bat").unwrap().clone();
    let summon = |scene: &mut Scene<Stock>| scene.as_entity(RINGER, |ctx| ctx.summon(bat));
    let bat = battle.intervene(&mut (), summon).unwrap().unwrap().unwrap();
    let nip = Intent::new(Telegraph::Move(key("Nip", "Nip"))).at(KNIGHT).strikes(3, 1);
    assert_eq!(intent(&battle, bat), Some(nip));
}

#[test]
fn a_tables_tags_and_own_deeds_still_work() {
    let mut battle = load::<InRounds>("rounds-presences.save");
    let strike = intent(&battle, RINGMASTER).unwrap().strike;
    assert_eq!(strike, Strike::new(5).tagged(Tags::from_bits(1 | 4)));
    assert_eq!(battle.entity(RINGMASTER).unwrap().data(), &100);
    battle.submit(ADA, Action::Pass, &mut ()).unwrap();
    battle.run(&mut ());
    assert_eq!(battle.entity(RINGMASTER).unwrap().data(), &103);
    assert_eq!(battle.question(ADA), Some(Ask::Riddle(3)));
}

#[test]
fn a_status_that_reacts_keeps_its_state_and_its_rounds() {
    let thorns = |battle: &Battle<InRounds>| {
        let bearer = battle.entity(RINGMASTER).unwrap();
        let held = bearer.statuses().find(|status| status.name == "Thorns").unwrap();
        (bearer.status(Thorns), held.lasts)
    };
    let mut battle = load::<InRounds>("rounds-mid-move.save");
    assert_eq!(thorns(&battle), (Some(4), Lasts::Rounds(2)));
    answer(&mut battle, ADA, 0);
    battle.run(&mut ());
    assert_eq!(thorns(&battle), (Some(5), Lasts::Rounds(1)));
    let hp = battle.entity(ADA).unwrap().hp();
    battle.submit(ADA, Action::Attack(RINGMASTER), &mut ()).unwrap();
    assert_eq!(battle.entity(ADA).unwrap().hp(), hp - 5);
}

#[test]
fn a_threshold_that_has_fired_does_not_fire_again_and_hides_no_other() {
    let rings = |battle: &Battle<InRounds>| match [RINGMASTER, STRONGMAN]
        .map(|id| battle.entity(id).unwrap().controller().unwrap())
    {
        [RoundsMind::Ringmaster((high, _, (low, _))), RoundsMind::Strongman(phases)] => {
            let in_phase = serde_json::to_value(phases).unwrap()["then"][0]["rings"].as_u64();
            (high.rings, low.rings, in_phase)
        }
        other => panic!("{other:?}"),
    };
    let mut battle = load::<InRounds>("rounds-put-off.save");
    assert_eq!(rings(&battle), (1, 0, Some(1)));
    let wound = |scene: &mut Scene<InRounds>| {
        _ = (scene.pierce(RINGMASTER, 70), scene.pierce(STRONGMAN, 1));
    };
    battle.intervene(&mut (), wound).unwrap();
    assert_eq!(rings(&battle), (1, 1, Some(1)));
}

#[test]
fn questions_keep_their_answers_their_serials_and_their_order() {
    let mut battle = load::<InRounds>("rounds-asking.save");
    let given = Some(Action::Skill(Act::Answer(5)));
    assert_eq!(prompts(&battle), [(ADA, None, 22), (BO, None, 22), (CY, given, 22)]);
    assert_eq!(battle.question(ADA), Some(Ask::Riddle(1)));
    answer(&mut battle, BO, 4);
    answer(&mut battle, ADA, 3);
    let answers = [(ADA, 3), (BO, 4), (CY, 5), (POLLY, 11), (RINGMASTER, 0), (STRONGMAN, 0)];
    assert_eq!(battle.shared().answers, answers);
    assert_eq!(battle.question(ADA), Some(Ask::Riddle(2)));
    assert!(battle.check_serial(ADA, 22).is_err());
}

#[test]
fn a_question_that_was_put_off_opens_as_the_round_ends() {
    let mut battle = load::<InRounds>("rounds-put-off.save");
    while battle.question(ADA) != Some(Ask::Toll) {
        battle.run(&mut ());
        let prompt = battle.prompt().unwrap();
        if prompt.question() != Some(Ask::Toll) {
            battle.submit(prompt.id(), prompt.default_action(), &mut ()).unwrap();
        }
    }
    assert_eq!((battle.round(), battle.turns()), (1, 6));
    assert_eq!(battle.checksum(), load::<InRounds>("rounds-after-round.save").checksum());
}

#[test]
fn open_prompts_keep_their_plans_and_their_serials() {
    let battle = load::<InPlans>("planned-prompts.save");
    let juggle = Some(Action::Skill(Act::Juggle(POLLY)));
    assert_eq!(
        prompts(&battle),
        [(ADA, None, 13), (BO, juggle, 13), (CY, Some(Action::Defend), 13)]
    );
    assert_eq!(battle.plan(POLLY), Some(Action::Attack(ADA)));
}

#[test]
fn a_view_has_only_its_own_sides_plans_and_remembers_that_side() {
    for (name, planners, secret) in [
        ("planned-view.save", [true, false, false], 1),
        ("planned-rival-view.save", [false, true, true], 2),
    ] {
        let mut view = load::<InPlans>(name);
        assert_eq!([BO, CY, POLLY].map(|id| view.plan(id).is_some()), planners, "{name}");
        // Only a view is concealed again as it forks.
        view.shared_mut().secret = 0;
        assert_eq!(view.fork(Luck::Seed(1)).shared().secret, secret, "{name}");
    }
}

/// A checksum leaves missed plans out.
#[test]
fn one_who_missed_the_plans_passes() {
    let (mut battle, mut events) = (load::<InPlans>("planned-missed.save"), Vec::new());
    battle.run(&mut events);
    let actions = events.iter().filter_map(|event| match *event {
        Event::ActionBegan { entity: CY, action, .. } => action,
        _ => None,
    });
    assert_eq!(actions.collect::<Vec<_>>(), [Action::Pass]);
}

#[test]
fn the_timeline_keeps_what_each_wait_rounded_up() {
    let battle = serde_json::to_value(load::<Paced>("paced-carries.save")).unwrap();
    let carries = battle["stage"]["Extended"]["carries"].as_array().unwrap();
    let carries: Vec<_> = carries.iter().map(|one| one["carry"].as_u64().unwrap()).collect();
    assert_eq!(carries, [4, 8, 6, 6, 4, 2]);
}

#[test]
fn a_replay_gives_each_command_to_its_entity_and_repeats_what_the_host_did() {
    let (replay, mut events) = (Replay::<InRounds>::load(&file("rounds.replay")), Vec::new());
    let end = replay.unwrap().play(&mut events).unwrap();
    // These were given last to first.
    assert_eq!(end.shared().answers[..3], [(ADA, 3), (BO, 4), (CY, 5)]);
    let losses = events.iter().filter_map(|event| match *event {
        Event::Hit { entity, damage, .. } => Some((entity, damage.lost)),
        _ => None,
    });
    assert_eq!(losses.take(2).collect::<Vec<_>>(), [(RINGMASTER, 15), (STRONGMAN, 45)]);
    // The party gave up with everyone standing.
    assert_eq!((end.outcome(), end.living(Side::Party).count()), (Some(Outcome::EnemiesWon), 2));
}
