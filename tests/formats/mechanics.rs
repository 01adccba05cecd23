//! Each mechanic of a tuple keeps its own state, claim and thresholds across a patch.

use miniboss::*;

use crate::{
    hostile::fuzz,
    versions::{message, saved},
};

const HERO: EntityId = EntityId::new(0);
const BOSS: EntityId = EntityId::new(1);

/// Mechanics that announce a move as they start, and then strike with the power that they hold.
macro_rules! jabs {
    ($($name:ident)*) => {$(
        saved! { pub struct $name(pub u32); }

        impl<R: Rules<Telegraph = Telegraph>> Controller<R> for $name {
            fn start(&mut self, ctx: &mut Ctx<R>) {
                ctx.announce(Intent::new(Telegraph::Fury));
            }

            fn perform(&mut self, ctx: &mut Ctx<R>) {
                ctx.strike(HERO, self.0);
            }
        }
    )*};
}

/// Mechanics that would flee, if an action were theirs.
macro_rules! cowards {
    ($($name:ident)*) => {$(
        saved! { pub struct $name(pub u32); }

        impl<R: Rules> Controller<R> for $name {
            fn perform(&mut self, ctx: &mut Ctx<R>) {
                ctx.flee(ctx.id());
            }
        }
    )*};
}

jabs!(Jab Punch);
cowards!(Coward Craven);

macro_rules! modules {
    ($($module:ident $kind:ident)*) => {$(
        mod $module {
            use super::*;
            $kind!(Move);
        }
    )*};
}

modules! { bold jabs wild jabs meek cowards mild cowards }

saved! {
    /// A game's own controller, around mechanics that it passes its hooks to.
    struct Wrapper<C, Other>(Other, C);

    /// Strikes at half HP, with a threshold that never moves.
    struct Roar;
    struct Whimper;
}

impl<R: Rules, C: Controller<R>, Other: 'static> Controller<R> for Wrapper<C, Other> {
    fn start(&mut self, ctx: &mut Ctx<R>) {
        self.1.start(ctx);
    }

    fn perform(&mut self, ctx: &mut Ctx<R>) {
        self.1.perform(ctx);
    }
}

impl<R: Rules> Controller<R> for Roar {
    fn threshold(&self) -> Option<Ratio> {
        Some(Ratio::percent(50))
    }

    fn crossed(&mut self, ctx: &mut Ctx<R>) {
        ctx.strike(HERO, 10);
    }
}

impl<R: Rules> Controller<R> for Whimper {
    fn threshold(&self) -> Option<Ratio> {
        Some(Ratio::percent(20))
    }

    fn crossed(&mut self, ctx: &mut Ctx<R>) {
        ctx.strike(HERO, 1);
    }
}

rules! {
    struct Before {
        type Effects = Effects<(), (), ()>;
        enum Old {
            Swapped((Jab, Coward)),
            Renamed((Jab, Coward, Roar)),
            Nested((Coward, (Coward, Jab))),
            Phased(Phases<(Jab, Coward), (Roar, Whimper)>),
            Wrapped(Wrapper<Box<(Jab, Coward)>, u8>),
            OneName((bold::Move, meek::Move)),
            Thresholds((Roar, Whimper)),
            Both((Jab, Coward, Whimper)),
            TwoRenamed((Jab, Coward, Coward)),
            Unclear(Wrapper<(Jab, Coward), (Roar, Whimper)>),
            Moved((bold::Move, meek::Move, Roar)),
        }
    }
}

macro_rules! later {
    ($rules:ident $controllers:ident $($declared:tt)*) => {
        rules! {
            struct $rules {
                type Effects = Effects<(), (), ()>;
                enum $controllers {
                    Swapped((Coward, Jab)),
                    Renamed((Punch, Coward, Roar)),
                    Nested(((Jab, Coward), Coward)),
                    Phased(Phases<(Coward, Jab), (Whimper, Roar)>),
                    Wrapped(Wrapper<Box<(Coward, Jab)>, u8>),
                    OneName((meek::Move, bold::Move)),
                    Thresholds((Whimper, Roar)),
                    Both((Coward, Punch, Whimper)),
                    TwoRenamed((Craven, Craven, Punch)),
                    Unclear(Wrapper<(Coward, Jab), (Roar, Whimper)>),
                    Moved((mild::Move, wild::Move, Roar)),
                }
                $($declared)*
            }
        }
    };
}

later!(Later New);
later!(Declared Listed const RENAMED: &[(&str, &str)] = &[("Jab", "Punch"), ("Coward", "Craven"), ("bold", "wild"), ("meek", "mild")];);

/// The hero takes 10 of the boss's 100 HP in each round. The boss goes first, and has no ATK.
fn fight(boss: Old) -> BattleEngine<Before> {
    let hero = Spawn::new("Hero", Stats::new(100, 10, 0, 1));
    let boss = Spawn::new("Boss", Stats::new(100, 0, 0, 2)).controller(boss);
    Setup::new(Before, [hero], [boss]).start().unwrap()
}

/// Saves with a jab of 7 announced, and gives what the boss's next turn deals under the rules `R`.
fn dealt<R: Savable>(boss: impl Into<Old>) -> Result<u32, LoadError> {
    let mut old = fight(boss.into());
    old.step(&mut ());
    let mut battle = BattleEngine::<R>::load(&old.save().unwrap())?;
    battle.step(&mut ());
    assert_eq!(battle.entity(BOSS).unwrap().presence(), Presence::Up);
    Ok(100 - battle.entity(HERO).unwrap().hp())
}

fn phased() -> Phases<(Jab, Coward), (Roar, Whimper)> {
    Phases::new((Jab(7), Coward(2)), Ratio::percent(80), (Roar, Whimper))
}

#[test]
fn an_announced_jab_lands_after_a_reorder_or_a_rename() {
    let bosses: [Old; 6] = [
        (Jab(7), Coward(2)).into(),
        (Jab(7), Coward(2), Roar).into(),
        (Coward(2), (Coward(3), Jab(7))).into(),
        phased().into(),
        Wrapper(5, Box::new((Jab(7), Coward(2)))).into(),
        (bold::Move(7), meek::Move(2)).into(),
    ];
    assert_eq!(bosses.map(dealt::<Later>), [const { Ok(7) }; 6]);
}

#[test]
fn where_the_file_cannot_tell_which_is_which_the_load_fails_until_the_renames_are_declared() {
    let bosses: [Old; 2] =
        [(Jab(7), Coward(2), Whimper).into(), (Jab(7), Coward(2), Coward(3)).into()];
    for boss in bosses {
        let said = message(dealt::<Later>(boss.clone()));
        assert!(said.starts_with("`controller.") && said.contains("of entity 1 (Boss)"), "{said}");
        assert!(said.contains("(Jab, Coward, ") && said.contains("`RENAMED`"), "{said}");
        assert_eq!(dealt::<Declared>(boss), Ok(7));
    }
    let moved = (bold::Move(7), meek::Move(2), Roar);
    assert!(message(dealt::<Later>(moved.clone())).starts_with("`controller.Moved` of"));
    assert_eq!(dealt::<Declared>(moved), Ok(7));
    let said = message(dealt::<Later>(Wrapper((Roar, Whimper), (Jab(7), Coward(2)))));
    assert!(said.contains("of entity 1 (Boss)") && said.contains("several tuples"), "{said}");
}

#[test]
fn a_threshold_that_has_fired_stays_with_its_mechanic() {
    for boss in [Old::from((Roar, Whimper)), phased().into()] {
        let mut old = fight(boss);
        while old.entity(BOSS).unwrap().hp() > 40 {
            old.step(&mut ());
        }
        let mut new = BattleEngine::<Later>::load(&old.save().unwrap()).unwrap();
        assert_eq!(old.run(&mut ()), new.run(&mut ()));
        assert_eq!(old.entity(HERO).unwrap().hp(), new.entity(HERO).unwrap().hp());
    }
}

#[test]
fn a_replay_plays_after_a_reorder_from_before_or_after_the_claim() {
    for steps in [0, 1] {
        let mut battle = fight(phased().into());
        (0..steps).for_each(|_| _ = battle.step(&mut ()));
        let mut recorder = Recorder::new(battle);
        recorder.run(&mut ());
        let replay = Replay::<Later>::load(&recorder.replay().unwrap().save().unwrap()).unwrap();
        let hp = replay.play(&mut ()).unwrap().entity(HERO).unwrap().hp();
        assert_eq!(hp, recorder.entity(HERO).unwrap().hp());
    }
}

#[test]
fn whatever_gets_past_the_integrity_check_is_refused_or_plays_on_after_a_reorder() {
    let mut battle = fight(phased().into());
    (0..9).for_each(|_| _ = battle.step(&mut ()));
    let save = battle.save().unwrap();
    fuzz(&[&save], |bytes| {
        BattleEngine::<Later>::load(bytes).map(|mut battle| battle.run(&mut ())).is_ok()
    });
}
