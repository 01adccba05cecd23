//! When the list's hooks run.

use miniboss::*;

use super::theatre::*;
use crate::{facts::*, lab};

const TRACING: Cues = Cues {
    start: |scene| trace(scene, "start"),
    round_start: |scene| trace(scene, "round_start"),
    turn_start: |ctx| trace(ctx, format!("turn_start@{}", ctx.me().hp())),
    turn_end: |ctx| trace(ctx, "turn_end"),
    round_end: |scene| trace(scene, "round_end"),
    husk_turn_start: |ctx| trace(ctx, "husk_start"),
    husk_turn_end: |ctx| trace(ctx, "husk_end"),
    husk_round_end: |ctx| trace(ctx, "husk_round"),
    screen: 0,
    trace: Vec::new(),
    react: |_, _| {},
    husk: |_, _, _| {},
    scout: |_, _, _| {},
    last: |_, _| {},
};

const TRACED: Script = Script {
    start: |ctx| trace(ctx, "START"),
    turn_start: |ctx| trace(ctx, "TURN_START"),
    act: |ctx| {
        trace(ctx, "ACT");
        Choice::Done
    },
    turn_end: |ctx| trace(ctx, "TURN_END"),
    ..Script::IDLE
};

#[test]
fn the_list_runs_between_ticks_and_the_controller_and_before_a_timeout() {
    // The husk's last turn still has its hook, since the countdown comes after.
    let hero = unit(50, 0, 9).controller(TRACED).status(Husk, 9, Lasts::Turns(1));
    let poisoned = dummy(30).status(Poison, 4, Lasts::Forever);
    let mut fight = Fight::of(setup(TRACING, [hero], [poisoned]).round_limit(1));
    assert_eq!(
        fight.run().trace(),
        "start START round_start turn_start@50 husk_start TURN_START ACT TURN_END turn_end husk_end \
         turn_start@26 turn_end round_end"
    );
    assert_eq!(fight.battle.outcome(), Some(Outcome::Timeout));
}

#[test]
fn a_stun_silences_only_the_controller() {
    let hero = unit(50, 0, 9).controller(TRACED).status(Husk, 9, Lasts::Forever);
    let stunned = Setup::new(Theatre, [hero.status(Stun, (), Lasts::Turns(1))], [dummy(9)]);
    assert_eq!(
        Fight::of(stunned.shared(TRACING)).turns(1).trace(),
        "start START round_start turn_start@50 husk_start turn_end husk_end"
    );
}

#[test]
fn no_round_ends_after_a_victory() {
    let mut fight = fight(TRACING, [unit(9, 9, 9).status(Husk, 9, Lasts::Forever)], [dummy(9)]);
    assert_eq!(fight.run().trace(), "start round_start turn_start@9 husk_start");
}

#[test]
fn the_outcome_waits_for_every_start_hook() {
    let cues = Cues { start: |scene| _ = scene.damage(B, 99), ..QUIET };
    let raiser = Script { start: |ctx| _ = ctx.revive(B, 3), ..Script::IDLE };
    let fight = fight(cues.clone(), [dummy(9).controller(raiser)], [dummy(9)]);
    assert_eq!((fight.battle.outcome(), fight.hp()), (None, vec![9, 3]));
    let unopposed = Fight::of(setup(cues, [dummy(9)], [dummy(9)]));
    assert_eq!(unopposed.battle.outcome(), Some(Outcome::PartyWon));
}

#[test]
fn a_hook_that_ends_a_turn_or_the_battle_is_the_last_of_the_list_to_run() {
    let bearer = || dummy(9).status(Husk, 1, Lasts::Forever);
    let felling = Cues { turn_start: |ctx| _ = ctx.pierce(A, 99), ..TRACING };
    assert_eq!(
        fight(felling, [bearer(), dummy(9)], [dummy(9)]).turns(1).trace(),
        "start round_start"
    );
    let ending = Cues { round_end: |scene| scene.end_battle(Outcome::Draw), ..QUIET };
    let mut fight =
        fight(Cues { husk_round_end: |ctx| trace(ctx, "late"), ..ending }, [bearer()], [dummy(9)]);
    assert_eq!((fight.run().trace(), fight.battle.outcome()), (String::new(), Some(Outcome::Draw)));
}

#[test]
fn a_status_can_take_its_bearers_action_away() {
    let cues = Cues { husk_turn_start: |ctx| ctx.cut_turn_short(), ..QUIET };
    let mut fight = fight(cues, [player(9).status(Husk, 1, Lasts::Forever)], [dummy(9)]);
    assert_eq!((fight.turns(1).battle.progress(), fight.battle.actions()), (Progress::Ongoing, 0));
}

#[test]
fn a_screen_outlasts_its_caster_and_says_once_that_it_ends() {
    let cues = Cues {
        round_end: |scene| {
            if scene.shared().screen == 1 {
                scene.narrate("The screen fades.");
            }
            scene.shared_mut().screen = scene.shared().screen.saturating_sub(1);
        },
        ..QUIET
    };
    let setup = setup(cues, [dummy(200), player(1)], [unit(9, 20, 5)]).round_limit(5);
    let mut fight = Fight::of(setup);
    fight.act(|ctx| {
        ctx.shared_mut().screen = 3;
        ctx.damage(B, 1);
    });
    let mut log = CombatLog::new();
    fight.battle.clone().run(&mut log);
    assert_eq!(fight.run().losses()[1..], [10, 10, 10, 20, 20]);
    let notices =
        log.entries().iter().filter(|entry| matches!(entry.event, Event::Narrated { .. }));
    assert!(notices.map(|entry| (entry.round, &*entry.text)).eq([(3, "The screen fades.")]));
}

#[test]
fn a_burn_comes_after_the_slowest_has_acted() {
    let burnt = unit(5, 1, 9).status(Burn, 5, Lasts::Forever);
    let mut fight = fight(
        QUIET,
        [burnt],
        [unit(9, 0, 1).controller(Script { act: |_| Choice::Take(Action::Pass), ..Script::IDLE })],
    );
    assert_eq!(
        fight.run().facts()[1..4],
        [Passed(B), Suffered { on: A, lost: 5, absorbed: 0 }, Fell(A)]
    );
}

#[test]
fn a_reserve_burns_in_the_round_in_which_it_is_swapped_in_and_not_before() {
    let burnt = dummy(20).status(Burn, 5, Lasts::Forever).in_reserve();
    let mut fight = fight(QUIET, [player(9), burnt], [dummy(9)]);
    assert_eq!(fight.command(Action::Pass).run().hp()[1], 20);
    assert_eq!(fight.act(|ctx| _ = ctx.recall(B)).run().hp()[1], 15);
    assert_eq!(fight.order(), "|AC|AC|A");
}

#[test]
fn bearers_go_by_precedence_and_then_in_joining_order_and_each_is_a_step() {
    let burnt = |burn, precedence| {
        dummy(9).status(Burn, burn, Lasts::Forever).data(Traits { precedence, ..Traits::default() })
    };
    let mut fight = fight(QUIET, [burnt(1, 0), burnt(2, 5)], [burnt(3, -1), burnt(4, 0)]);
    assert_eq!(fight.turns(5).losses(), [2, 1, 4, 3]);

    let mut duel = self::fight(QUIET, [burnt(9, 0)], [burnt(9, 1)]);
    assert_eq!((duel.run().hp(), duel.battle.outcome()), (vec![9, 0], Some(Outcome::PartyWon)));
}

/// Recalls the second enemy as round 1 starts, and notes who is then forecast.
struct Reinforce;

impl<R: Rules<Shared = Vec<(u64, EntityId)>>> Director<R> for Reinforce {
    fn round_start(scene: &mut Scene<R>) -> impl Ran {
        assert!(scene.active().is_none());
        scene.recall(C);
        let forecast: Vec<_> =
            scene.forecast(Ratio::ONE).map(|(tick, who)| (tick, who.id())).collect();
        assert_eq!(scene.next_to_act().map(Entity::id), Some(forecast[0].1));
        *scene.shared_mut() = forecast;
    }
}

macro_rules! reinforced {
    ($($rules:ident $($schedule:ty)?;)*) => {$(
        rules! {
            struct $rules {
                type Effects = Effects<(), (), ()>;
                type Director = Reinforce;
                type Shared = Vec<(u64, EntityId)>;
                $(type Schedule = $schedule;)?
            }
        }
    )*};
}

reinforced! {
    InRounds;
    InPlans schedule::Planned;
}

#[test]
fn reinforcements_plan_and_act_in_the_round_that_brings_them() {
    fn play<R: Rules<Shared = Vec<(u64, EntityId)>, Controller: From<Player>>>() -> bool {
        let unit = |spd| Spawn::<R>::new("Someone", Stats::new(9, 1, 0, spd));
        let enemies = [unit(1), unit(9).controller(Player).in_reserve()];
        let mut fight = lab::Fight::of(Setup::new(R::default(), [unit(5)], enemies).round_limit(1));
        let is_plan = fight.run().battle.prompt().unwrap().is_plan();
        assert_eq!(fight.command(Action::Pass).run().order(), "|CAB");
        assert_eq!(*fight.battle.shared(), [(1, C), (1, A), (1, B)]);
        is_plan
    }
    assert_eq!((play::<InRounds>(), play::<InPlans>()), (false, true));
}

/// Its `turn_start` is written, though it only returns what an unwritten hook does.
struct Forwarder;

struct Empty;

impl Director<Forwarding> for Empty {}

impl Director<Forwarding> for Forwarder {
    fn turn_start(ctx: &mut Ctx<Forwarding>) -> impl Ran {
        *ctx.shared_mut() += 1;
        Empty::turn_start(ctx)
    }

    #[expect(refining_impl_trait, reason = "a hook runs even if it lacks `impl Ran`")]
    fn round_end(scene: &mut Scene<Forwarding>) {
        *scene.shared_mut() += 10;
    }
}

rules! {
    struct Forwarding {
        type Effects = Effects<(), (), ()>;
        type Director = (Empty, (), Forwarder);
        type Shared = u32;
    }
}

#[test]
fn a_hook_that_is_written_runs_however_it_is_written() {
    let unit = || Spawn::new("Someone", Stats::new(9, 1, 0, 1));
    let mut battle = Setup::new(Forwarding, [unit()], [unit()]).round_limit(2).start().unwrap();
    battle.run(&mut ());
    assert_eq!(*battle.shared(), 24);
}
