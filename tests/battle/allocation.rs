use allocation_counter::measure;
use miniboss::*;

use crate::lab::{self, Lab, Script};

fn party() -> [Spawn<Stock>; 4] {
    [[60, 9, 4, 12], [45, 11, 2, 7], [50, 7, 3, 10], [70, 6, 6, 6]]
        .map(|[hp, atk, def, spd]| Spawn::new("Hero", Stats::new(hp, atk, def, spd)))
}

#[test]
fn a_stock_battle_is_set_up_played_and_cloned_without_allocating() {
    let counted = measure(|| {
        for boss in
            [shielded_miniboss(), summoner_miniboss(), enraged_miniboss(), reflect_miniboss()]
        {
            let mut battle =
                Setup::new(Stock, party(), [boss]).spread(Ratio::percent(10)).start().unwrap();
            while battle.step(&mut ()) == Progress::Ongoing {
                assert_eq!(battle.clone().run(&mut ()), Some(Outcome::PartyWon));
            }
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn eight_entities_that_come_and_go_allocate_nothing() {
    let caller =
        SummonerMiniboss::default().every(1).count(6).max_adds(6).adds(Recipe::registered("add"));
    let hero =
        Spawn::new(String::from("Hero"), Stats::new(u32::MAX, 500, 0, 20)).controller(Player);
    let setup = Setup::new(Stock, [hero], [summoner_miniboss().controller(caller)])
        .recipe("add", reflect_miniboss());
    let mut battle = setup.round_limit(200).start().unwrap();
    let counted = measure(|| {
        while battle.run(&mut ()).is_none() {
            let prompt = battle.prompt().unwrap();
            let on_an_add = prompt.commands().nth(1).unwrap();
            battle = battle.clone();
            battle.submit(EntityId::new(0), on_an_add, &mut ()).unwrap();
        }
    });
    assert_eq!((counted.count_total, battle.entities().count()), (0, 8));
    assert!(battle.entities().last().unwrap().id().number() > 150);
}

#[test]
fn aimed_intents_in_a_small_battle_allocate_nothing_as_their_targets_fall() {
    let aims = Script {
        turn_end: |ctx| {
            if let Some(target) = ctx.target() {
                ctx.announce(Intent::new(Telegraph::Fury).at(target).strikes(4, 1));
            }
        },
        ..lab::IDLE
    };
    let counted = measure(|| {
        let party = [(); 4].map(|()| lab::dummy("A", 9));
        let enemies = [(); 4].map(|()| lab::unit("B", 9, 0, 1).controller(aims));
        let mut battle = Setup::new(Lab, party, enemies).start().unwrap();
        while battle.step(&mut ()) == Progress::Ongoing {
            assert_eq!(battle.clone().run(&mut ()), Some(Outcome::EnemiesWon));
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn clone_from_reuses_a_large_battles_memory() {
    let mut battle =
        Setup::new(Stock, party(), (0..100).map(|_| summoner_miniboss())).start().unwrap();
    (0..9).for_each(|_| _ = battle.step(&mut ()));
    let mut copy = battle.clone();
    battle.step(&mut ());
    assert_eq!(measure(|| copy.clone_from(&battle)).count_total, 0);
    assert_eq!(format!("{copy:?}"), format!("{battle:?}"));
}

#[test]
fn a_summoners_battle_of_100_000_rounds_holds_steady_memory() {
    let peak = |rounds| {
        let culls = Script {
            act: |ctx| {
                ctx.strike_all(99, |_, other| other.summoner().is_some());
                Choice::Done
            },
            ..lab::PLAIN
        };
        let caller = lab::unit("B", 1, 0, 0).controller(SummonerMiniboss::default().count(20));
        let setup = Setup::new(Lab, [lab::unit("A", u32::MAX, 0, 9).controller(culls)], [caller]);
        let mut battle = setup.round_limit(rounds).start().unwrap();
        measure(|| assert_eq!(battle.run(&mut ()), Some(Outcome::Timeout))).bytes_max
    };
    assert_eq!(peak(100_000), peak(100));
}

#[test]
fn a_copy_of_a_setup_shares_its_recipes() {
    let setup = Setup::new(Stock, party(), [summoner_miniboss()]);
    let setup = setup.recipe("b", reflect_miniboss()).recipe("a", enraged_miniboss());
    assert_eq!(measure(|| assert!(setup.clone().start().is_ok())).count_total, 0);
}

#[test]
fn restoring_and_playing_on_reuses_the_memory_of_listeners_and_aims() {
    let aims = Script {
        hears: Listens::SIDE,
        turn_end: |ctx| ctx.announce(Intent::new(Telegraph::Fury).at(lab::A).strikes(1, 1)),
        ..lab::PLAIN
    };
    let enemies = (0..70).map(|_| lab::unit("B", 9, 1, 1).controller(aims));
    let setup = Setup::new(Lab, [lab::dummy("A", 999)], enemies).round_limit(3);
    let mut start = setup.start().unwrap();
    (0..80).for_each(|_| _ = start.step(&mut ()));
    let mut copy = start.clone();
    let mut look_ahead = || {
        copy.clone_from(&start);
        assert_eq!(copy.run(&mut ()), Some(Outcome::Timeout));
    };
    look_ahead();
    assert_eq!(measure(look_ahead).count_total, 0);
}
