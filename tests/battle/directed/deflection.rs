//! Blows that are stopped, or turned back.

use miniboss::*;

use super::theatre::*;
use crate::facts::*;

const BOLT: Strike = Strike::new(30).tagged(SPELL);
const STING: Strike = Strike::new(5).tagged(VENOM);

fn mirrored(spawn: Spawn<Theatre>) -> Spawn<Theatre> {
    spawn.status(Mirror, 9, Lasts::Forever)
}

fn with(spawn: Spawn<Theatre>, change: fn(&mut Traits)) -> Spawn<Theatre> {
    let mut traits = Traits::default();
    change(&mut traits);
    spawn.data(traits)
}

#[test]
fn a_spell_is_turned_back_once_as_the_preview_and_the_odds_said() {
    let caster = mirrored(player(99).stats(Stats::new(99, 0, 5, 9))).status(
        Reflect,
        Ratio::ONE,
        Lasts::Forever,
    );
    let mut fight = fight(QUIET, [caster], [mirrored(dummy(99))]);
    let preview = fight.battle.preview(A, B, BOLT).unwrap();
    assert_eq!(
        (preview.target, preview.deflected, preview.low.lost, preview.high.lost),
        (A, Some(Deflect::Back), 25, 25)
    );
    let odds = fight.battle.strike_odds(A, B, BOLT, 9).unwrap();
    assert_eq!(
        odds.chance(|way| (way.target, way.deflected, way.lost()) == (A, Some(Deflect::Back), 25)),
        Ratio::ONE
    );

    fight.act(|ctx| {
        assert_eq!(ctx.strike(B, BOLT).map(|hit| (hit.target, hit.lost)), Some((A, 25)))
    });
    let back = Deflected { by: B, on: A, how: Deflect::Back };
    assert_eq!(fight.facts(), [back, Struck { by: A, on: A, lost: 25, absorbed: 0 }]);
}

#[test]
fn an_immunity_is_one_event_with_no_hit_no_miss_and_no_rider() {
    let immune = with(dummy(9), |it| (it.is_immune, it.is_elusive) = (true, true));
    let mut fight = fight(QUIET, [player(9)], [immune.status(Shield, 3, Lasts::Forever)]);
    let preview = fight.battle.preview(A, B, STING).unwrap();
    let stop = Deflect::Stop(VENOM);
    assert_eq!(
        (preview.deflected, preview.accuracy, preview.high.damage),
        (Some(stop), Ratio::ZERO, 0)
    );
    let odds = fight.battle.strike_odds(A, B, STING, 9).unwrap();
    assert_eq!(odds.chance(|way| (way.deflected, way.hit) == (Some(stop), None)), Ratio::ONE);

    fight.act(|ctx| {
        if let Some(hit) = ctx.strike(B, STING) {
            ctx.apply(hit.target, Poison, 3, Lasts::Forever);
        }
    });
    assert_eq!(fight.facts(), [Deflected { by: B, on: A, how: stop }]);
    assert_eq!(fight.get(B).status(Shield), Some(3));
}

#[test]
fn it_comes_after_cover_and_before_accuracy() {
    let caster = with(player(99), |it| it.is_elusive = true);
    let covered = with(dummy(9), |it| it.guardian = Some(C));
    let mut fight = fight(QUIET, [caster], [covered, mirrored(dummy(9))]);
    assert_eq!(
        fight.act(|ctx| _ = ctx.strike(B, BOLT)).facts(),
        [
            Covered { by: C, on: B },
            Deflected { by: C, on: A, how: Deflect::Back },
            Missed { by: A, on: A }
        ]
    );
}

#[test]
fn a_blow_on_oneself_is_not_turned_back() {
    let mut fight = fight(QUIET, [mirrored(player(99))], [dummy(9)]);
    assert_eq!(
        fight.act(|ctx| _ = ctx.strike(A, BOLT)).facts(),
        [Struck { by: A, on: A, lost: 30, absorbed: 0 }]
    );
}

#[test]
fn a_strike_on_many_finishes_and_does_not_hit_its_fallen_attacker_again() {
    let mut fight = fight(QUIET, [player(30)], [mirrored(dummy(9)), mirrored(dummy(9)), dummy(99)]);
    fight.act(|ctx| _ = ctx.strike_all(BOLT, Entity::opposes));
    assert_eq!((fight.hp(), fight.falls()), (vec![0, 9, 9, 69], vec![(A, Some(A))]));
}

#[test]
fn a_status_hears_of_it_and_the_log_words_it() {
    let cues = Cues { husk: |_, ctx, event| trace(ctx, kind(event)), ..QUIET };
    let warden = with(mirrored(dummy(9)), |it| it.is_immune = true).name("Warden");
    let mut fight =
        fight(cues, [player(99).name("Mage")], [warden.status(Husk, 1, Lasts::Forever)]);
    let mut log = CombatLog::new();
    let both = crate::script::Do(|ctx| _ = [BOLT, STING].map(|strike| ctx.strike(B, strike)));
    fight.run().battle.submit(A, Action::Skill(both), &mut log).unwrap();
    assert_eq!(fight.trace(), "Deflected Deflected");
    let lines: Vec<_> = log.entries().iter().map(|entry| &entry.text).collect();
    assert_eq!(
        [lines[1], lines[3]],
        ["Warden turns the blow back on Mage.", "Warden stops Mage's blow."]
    );
}

#[test]
fn a_mirror_with_one_charge_turns_back_one_blow_of_a_flurry() {
    let mut fight = fight(QUIET, [player(99)], [dummy(99).status(Mirror, 1, Lasts::Forever)]);
    assert_eq!(fight.act(|ctx| _ = ctx.strike_times(B, BOLT, 3)).hp(), [69, 39]);
    assert_eq!(fight.facts()[1], StatusEnded(B, "Mirror"));
}

#[test]
fn no_one_counters_a_blow_of_their_own_that_came_back() {
    let mut fight = fight(QUIET, [player(99)], [dummy(99)]);
    fight.act(|ctx| assert!(ctx.counter(A, 5).is_none() && ctx.counter(B, 5).is_some()));
    assert_eq!(fight.facts(), [Countered { by: A, on: B, lost: 5, absorbed: 0 }]);
}
