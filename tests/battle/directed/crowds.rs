//! Many bearers, long lists, and memory.

use allocation_counter::measure;
use miniboss::*;

use super::theatre::*;
use crate::facts::*;

#[test]
fn a_crowd_in_which_every_status_listens_hears_all_of_a_strike_on_it() {
    const CROWD: u32 = 400;
    let cues = Cues { scout: |_, ctx, _| ctx.my_data_mut().countered_in += 1, ..QUIET };
    let scouts = (0..CROWD).map(|_| dummy(9).status(Scout, 1, Lasts::Forever));
    let mut fight = fight(cues, [player(9)], scouts);
    fight.act(|ctx| _ = ctx.strike_all(1, Entity::opposes));
    assert!(!fight.facts().contains(&LimitReached(Limit::Reactions)));
    assert!(
        fight.battle.living(Side::Enemies).all(|one| one.data().countered_in == u64::from(CROWD))
    );
}

#[test]
fn a_flurry_on_thorns_allocates_nothing_though_all_else_listens_too() {
    let listener = Script { hears: Listens::EVERYONE, ..Script::IDLE };
    let flurry = Script {
        act: |ctx| {
            ctx.strike_times(B, 10, 4);
            Choice::Done
        },
        ..listener
    };
    let counted = measure(|| {
        let thorny = dummy(80).status(Thorns, 7, Lasts::Forever).status(Burn, 1, Lasts::Rounds(1));
        let (party, enemies) = ([unit(99, 0, 9).controller(flurry)], [thorny.controller(listener)]);
        let mut battle = setup(QUIET, party, enemies).start().unwrap();
        while battle.step(&mut ()) == Progress::Ongoing {
            battle = battle.clone();
        }
        assert!(battle.entities().map(Entity::hp).eq([99 - 56, 0]));
    });
    assert_eq!(counted.count_total, 0);
}

/// Notes its number whenever it hears.
struct Counter<const N: u32>;

impl<const N: u32> Director<Long> for Counter<N> {
    fn react(scene: &mut Scene<Long>, _: &Event<Long>) -> impl Ran {
        scene.shared_mut().push(N);
    }
}

type Four<const N: u32> = (Counter<N>, Counter<N>, Counter<N>, Counter<N>);
type Sixteen<const N: u32> = (Four<N>, Four<N>, Four<N>, Four<N>);

rules! {
    struct Long {
        type Effects = Effects<(), (), (), Thorns>;
        type Director = (Sixteen<1>, Sixteen<2>, Thorns, Sixteen<3>, Sixteen<4>, Counter<5>);
        type Shared = Vec<u32>;
    }
}

#[test]
fn a_long_list_hears_each_event_once_and_in_order() {
    let unit = |spd| Spawn::new("Someone", Stats::new(9, 1, 0, spd));
    let mut fight =
        crate::lab::fight::<Long>([unit(9)], [unit(1).status(Thorns, 2, Lasts::Forever)]);
    assert_eq!(fight.turns(1).hp(), [7, 8]);
    let once = [&[1; 16][..], &[2; 16], &[3; 16], &[4; 16], &[5]].concat();
    assert_eq!(*fight.battle.shared(), once.repeat(2));
}
