//! What a mechanic hears does not depend on what it is composed with.

use miniboss::*;

use crate::{chaos::Choices, lab::Fight};

/// Gains a shield as it starts. It notes what it hears, and changes what it asks for at random.
#[derive(Clone, Debug)]
pub struct Fickle {
    choices: Choices,
    hears: Listens,
}

impl Fickle {
    fn new(seed: u64) -> Self {
        let mut fickle = Self { choices: Choices(seed), hears: Listens::NOTHING };
        fickle.change_mind();
        fickle
    }

    fn change_mind(&mut self) {
        let reach = [Listens::NOTHING, Listens::OWN, Listens::SIDE, Listens::EVERYONE];
        self.hears = reach[self.choices.below(4) as usize];
    }
}

impl Controller<Chorus> for Fickle {
    fn hears(&self) -> Listens {
        self.hears
    }

    fn start(&mut self, ctx: &mut Ctx<Chorus>) {
        self.change_mind();
        ctx.gain(Shield, 1, Lasts::Forever);
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Chorus>) -> impl Ran {
        self.change_mind();
        ctx.strike_all(1, |_, _| true);
    }

    fn react(&mut self, ctx: &mut Ctx<Chorus>, event: &Event<Chorus>) -> impl Ran {
        ctx.shared_mut().push(format!("{event:?}"));
        self.change_mind();
    }
}

/// Hears what it is told to, and does nothing about it.
#[derive(Clone, Debug)]
pub struct Bystander(Listens);

impl Controller<Chorus> for Bystander {
    fn hears(&self) -> Listens {
        self.0
    }

    fn react(&mut self, _: &mut Ctx<Chorus>, _: &Event<Chorus>) -> impl Ran {}
}

/// Strikes everyone as its turn ends.
#[derive(Clone, Debug)]
pub struct Stomper;

impl Controller<Chorus> for Stomper {
    fn turn_end(&mut self, ctx: &mut Ctx<Chorus>) -> impl Ran {
        ctx.strike_all(1, |_, _| true);
    }
}

/// Gains a shield as it starts, and notes the statuses that it hears of.
#[derive(Clone, Debug)]
pub struct Warden;

impl Controller<Chorus> for Warden {
    fn start(&mut self, ctx: &mut Ctx<Chorus>) {
        ctx.gain(Shield, 1, Lasts::Forever);
    }

    fn react(&mut self, ctx: &mut Ctx<Chorus>, event: &Event<Chorus>) -> impl Ran {
        if let Event::StatusApplied { status, .. } = event {
            ctx.shared_mut().push(status.name.into());
        }
    }
}

rules! {
    pub struct Chorus {
        type Effects = Effects<Shield, (), ()>;
        enum Voice {
            Alone(Fickle),
            Stomper(Stomper),
            InTuple((Bystander, (Box<Fickle>, Bystander))),
            BeforeStomper((Fickle, Stomper, Bystander)),
            FirstPhase(Phases<Fickle, Bystander>),
            AfterBystander(Phases<Bystander, Fickle>),
            AfterStomper(Phases<Stomper, Warden>),
        }
        type Shared = Vec<String>;
    }
}

/// What `voice` notes in five rounds, between an ally and an opponent who strike everyone.
fn heard(voice: impl Into<Voice>) -> Vec<String> {
    let unit = || Spawn::new("Someone", Stats::new(100, 1, 0, 1));
    let party = [unit().controller(Stomper), unit().controller(voice)];
    let setup = Setup::new(Chorus, party, [unit().controller(Stomper)]).round_limit(5);
    Fight::of(setup).run().battle.shared().clone()
}

#[test]
fn a_mechanic_hears_the_same_alone_in_a_tuple_and_in_a_phase() {
    let mut events = 0;
    for seed in 0..200 {
        let (fickle, all) = (|| Fickle::new(seed), || Bystander(Listens::EVERYONE));
        let alone = heard(fickle());
        assert_eq!(heard((all(), (Box::new(fickle()), all()))), alone);
        assert_eq!(heard(Phases::new(fickle(), Ratio::ZERO, all())), alone);
        events += alone.len();
    }
    assert!(events > 1_000);
}

#[test]
fn what_a_mechanic_hears_does_not_depend_on_what_its_neighbours_hear() {
    for seed in 0..200 {
        let [among_the_deaf, among_listeners] =
            [Listens::NOTHING, Listens::EVERYONE].map(|hears| {
                let (fickle, other) = (|| Fickle::new(seed), || Bystander(hears));
                let second_phase = Phases::new(other(), Ratio::percent(97), fickle());
                [heard((fickle(), Stomper, other())), heard(second_phase)]
            });
        assert_eq!(among_the_deaf, among_listeners);
    }
}

#[test]
fn a_new_phase_hears_what_its_start_hook_does_even_if_the_old_one_has_no_react() {
    assert_eq!(heard(Phases::new(Stomper, Ratio::percent(97), Warden)), ["Shield"]);
}

#[test]
fn a_wrapper_gets_the_same_answer_from_a_mechanic_alone_in_a_tuple_and_in_a_phase() {
    // It has no `react`, but a wrapper that passes its `hears` on may have one.
    let mechanic = EnragedMiniboss::default;
    let phases = Phases::new(mechanic(), Ratio::percent(50), mechanic());
    assert_eq!(Controller::<Stock>::hears(&mechanic()), Listens::OWN);
    assert_eq!(Controller::<Stock>::hears(&(mechanic(), mechanic())), Listens::OWN);
    assert_eq!(Controller::<Stock>::hears(&phases), Listens::OWN);
}

#[test]
fn only_narrows_whichever_side_the_reach_is_on() {
    assert_eq!(Listens::HITS.only(Listens::SIDE), Listens::SIDE.only(Listens::HITS));
    assert_eq!(Listens::EVERYONE.only(Listens::SIDE), Listens::SIDE);
}
