use miniboss::*;

use crate::{facts::*, lab::*};

/// Each telegraph, with its round.
fn telegraphs(fight: &Fight) -> Vec<(u32, Telegraph)> {
    let mut now = 0;
    let dated = |event: &Event<Lab>| {
        if let Event::RoundStarted { round, .. } = *event {
            now = round;
        }
        Some((now, event.telegraph()?))
    };
    fight.sink.1.iter().filter_map(dated).collect()
}

fn against(boss: Spawn<Lab>, rounds: u32) -> Fight {
    let mut fight = Fight::of(Setup::new(Lab, [dummy("A", 9_999)], [boss]).round_limit(rounds));
    fight.run();
    fight
}

#[test]
fn the_stock_minibosses_have_their_names_and_stats() {
    let fight = fight(
        [dummy("A", 1)],
        [shielded_miniboss(), summoner_miniboss(), enraged_miniboss(), reflect_miniboss()],
    );
    let found: Vec<_> =
        fight.battle.living(Side::Enemies).map(|boss| (boss.name(), boss.base_stats())).collect();
    assert_eq!(
        found,
        [
            ("Aegis Warden", Stats::new(120, 15, 4, 10)),
            ("Caller of Bones", Stats::new(100, 12, 3, 9)),
            ("Bloodreaver", Stats::new(140, 14, 2, 8)),
            ("Mirror Shade", Stats::new(110, 13, 3, 11)),
        ]
    );
}

#[test]
fn shielded_opens_with_a_shield_of_at_least_one_point() {
    assert_eq!(against(shielded_miniboss().hp(1), 1).get(B).status(Shield), Some(36));
    let bare = shielded_miniboss().controller(ShieldedMiniboss::default().shield(Ratio::ZERO));
    assert_eq!(against(bare, 1).get(B).status(Shield), Some(1));
}

#[test]
fn shielded_telegraphs_its_aegis() {
    assert_eq!(telegraphs(&against(shielded_miniboss(), 9)), [(0, Telegraph::Aegis)]);
}

#[test]
fn the_summoner_spends_the_action_after_a_chant_on_two_adds() {
    let fight = against(summoner_miniboss(), 4);
    assert_eq!(fight.hp(), [9_999 - 3 * 12, 100, 10, 10]);
    assert_eq!(
        (fight.get(C).name(), fight.get(C).base_stats()),
        ("Skeleton", Stats::new(10, 3, 0, 5))
    );
}

#[test]
fn the_summoner_telegraphs_its_chant_every_third_turn() {
    assert_eq!(
        telegraphs(&against(summoner_miniboss(), 9)),
        [3, 6, 9].map(|round| (round, Telegraph::Chant))
    );
}

#[test]
fn a_capped_summoner_brings_only_as_many_as_fit() {
    let fight =
        against(summoner_miniboss().controller(SummonerMiniboss::default().max_adds(3)), 12);
    assert_eq!((fight.get(B).adds(), telegraphs(&fight).len()), (3, 2));
}

#[test]
fn a_stun_makes_a_cadence_wait() {
    let fight = against(summoner_miniboss().status(Stun, (), Lasts::Turns(2)), 6);
    assert_eq!(telegraphs(&fight)[0].0, 5);
}

#[test]
fn enraged_hits_harder_from_half_hp() {
    assert_eq!(
        [71, 70].map(|hp| 9_999 - against(enraged_miniboss().hp(hp), 1).get(A).hp()),
        [14, 21]
    );
}

#[test]
fn enraged_telegraphs_its_fury_once_whatever_happens() {
    let mut fight = fight([player("A", 999, 9)], [enraged_miniboss(), dummy("C", 1)]);
    fight.act(|ctx| _ = ctx.pierce(B, 70)).act(|ctx| _ = (ctx.heal(B, 70), ctx.remove(B, Enrage)));
    fight.act(|ctx| _ = ctx.pierce(B, 70)).act(|ctx| _ = (ctx.pierce(B, 70), ctx.revive(B, 1)));
    assert_eq!(telegraphs(&fight), [(1, Telegraph::Fury)]);
    assert_eq!(fight.get(B).status(Enrage), None);
}

#[test]
fn enraged_checks_on_reviving() {
    let mut fight = fight([player("A", 999, 9)], [enraged_miniboss().hp(100), dummy("C", 1)]);
    assert!(telegraphs(fight.act(|ctx| _ = ctx.pierce(B, 100))).is_empty());
    assert_eq!(
        telegraphs(fight.act(|ctx| _ = ctx.revive(B, 30)).act(|ctx| _ = ctx.pierce(B, 1))).len(),
        1
    );
    assert_eq!(fight.get(B).status(Enrage), Some(Ratio::percent(150)));
}

#[test]
fn a_veil_faces_every_opponent_twice_whoever_is_faster() {
    for spd in [1, 20] {
        let mut fight = Fight::of(
            Setup::new(Lab, [unit("A", 999, 13, spd)], [reflect_miniboss()]).round_limit(3),
        );
        let back = Reflected { by: B, on: A, lost: 5, absorbed: 0 };
        assert_eq!(fight.run().facts().into_iter().filter(|fact| *fact == back).count(), 2);
    }
}

#[test]
fn reflect_telegraphs_its_veil_on_turns_one_four_and_seven() {
    assert_eq!(
        telegraphs(&against(reflect_miniboss(), 9)),
        [1, 4, 7].map(|round| (round, Telegraph::Veil))
    );
}

#[test]
fn a_carried_miniboss_starts_afresh() {
    for boss in [summoner_miniboss(), enraged_miniboss().hp(1), reflect_miniboss()] {
        let first = against(boss, 4);
        assert_eq!(telegraphs(&against(first.get(B).carry(), 4)), telegraphs(&first));
    }
}

#[test]
fn a_controller_runs_in_an_enum_too_large_to_be_inlined() {
    #[derive(Clone, Debug)]
    struct Unused<const N: u8>;

    impl<const N: u8> Controller<Game> for Unused<N> {}

    macro_rules! game {
        ($($variant:ident $number:literal)*) => {
            rules! {
                struct Game {
                    type Effects = Effects<Shield, (), ()>;
                    enum Mind { $($variant(Unused<$number>),)* Warden(ShieldedMiniboss) }
                }
            }
        };
    }
    game!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);
    let fight = fight::<Game>([Spawn::new("Hero", Stats::default())], [shielded_miniboss()]);
    assert_eq!(fight.get(B).status(Shield), Some(36));
}
