//! A battle after the game's code has panicked.

use std::panic::{AssertUnwindSafe, catch_unwind};

use miniboss::*;

use crate::lab::*;

fn assert_broken(battle: &mut BattleEngine<Lab>) {
    let mut events = Vec::new();
    assert_eq!(battle.step(&mut events), Progress::Over(Outcome::Panicked));
    assert_eq!(battle.clone().run(&mut events), Some(Outcome::Panicked));
    assert_eq!(battle.submit(A, Action::Pass, &mut events), Err(Refusal::Panicked));
    assert!(events.is_empty() && battle.prompt().is_none() && battle.next_to_act().is_none());
    assert_eq!(simulate(battle, 0..3).battles(), 0);
}

#[test]
fn it_refuses_to_go_on_after_any_hook_until_it_is_restored() {
    let fails: Hook = |_| panic!("on purpose");
    for script in [
        Script { start: fails, ..IDLE },
        Script { turn_end: fails, ..IDLE },
        Script { react: |_, _| panic!("on purpose"), ..IDLE },
    ] {
        let start = Setup::new(Lab, [unit("A", 9, 1, 9)], [dummy("B", 9).controller(script)])
            .start()
            .unwrap();
        let mut battle = start.clone();
        assert!(catch_unwind(AssertUnwindSafe(|| battle.run(&mut ()))).is_err());
        assert_broken(&mut battle);
        let carried = Setup::new(Lab, [dummy("A", 9)], [battle.entity(B).unwrap().carry()]);
        assert!(carried.start().is_err(), "it has lost its controller");

        battle.clone_from(&start);
        assert!(battle.outcome().is_none() && battle.entity(B).unwrap().controller().is_some());
    }
}

#[test]
fn a_skill_breaks_it_too() {
    let mut fight = fight([player("A", 9, 9)], [dummy("B", 9)]);
    assert!(catch_unwind(AssertUnwindSafe(|| _ = fight.act(|_| panic!("on purpose")))).is_err());
    assert_broken(&mut fight.battle);
}

#[cfg(feature = "serde")]
#[test]
fn it_is_neither_saved_nor_summed_and_its_recording_stops_before_the_panic() {
    struct Faulty;

    impl Sink<Stock> for Faulty {
        fn record(&mut self, event: Event<Stock>, _: Cast<Stock>) {
            assert!(!matches!(event, Event::Hit { .. }), "on purpose");
        }
    }

    let hero = Spawn::new("Hero", Stats::new(60, 9, 4, 12));
    let mut battle =
        Recorder::new(Setup::new(Stock, [hero], [shielded_miniboss()]).start().unwrap());
    assert!(catch_unwind(AssertUnwindSafe(|| battle.run(&mut Faulty))).is_err());
    assert_eq!(battle.save(), Err(SaveError::Panicked));
    assert_eq!([battle.checksum(), battle.position_key()], [const { Err(SaveError::Panicked) }; 2]);
    assert!(serde_json::to_string(&*battle).unwrap_err().to_string().contains("panicked"));
    assert_eq!(battle.replay().unwrap().play(&mut ()).unwrap().progress(), Progress::Ongoing);
}
