//! A hook that is written runs, and one that is not costs nothing.

use miniboss::*;

use crate::{
    lab::{A, B, Fight, fight},
    script::Do,
};

fn note(ctx: &mut Ctx<Game>, text: &'static str) {
    ctx.shared_mut().push(text);
}

/// Has `turn_end`, and asks to hear its side.
#[derive(Clone, Debug)]
pub struct Closer;

impl Controller<Game> for Closer {
    fn hears(&self) -> Listens {
        Listens::SIDE
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        note(ctx, "end");
    }
}

/// Has every hook of a turn, and asks to hear nothing.
#[derive(Clone, Debug)]
pub struct Deaf;

impl Controller<Game> for Deaf {
    fn hears(&self) -> Listens {
        Listens::NOTHING
    }

    fn turn_start(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        note(ctx, "start");
    }

    fn act(&mut self, ctx: &mut Ctx<Game>) -> Choice<Game> {
        note(ctx, "act");
        Choice::Defer
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        note(ctx, "end");
    }

    fn react(&mut self, ctx: &mut Ctx<Game>, _: &Event<Game>) -> impl Ran {
        note(ctx, "react");
    }
}

/// Has no hook.
#[derive(Clone, Debug)]
pub struct Blank;

impl Controller<Game> for Blank {}

/// Each hook ends with a call to that of the controller inside, and returns what that does.
#[derive(Clone, Debug)]
pub struct Wrapper<C>(C);

impl<C: Controller<Game>> Controller<Game> for Wrapper<C> {
    fn turn_start(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        note(ctx, "outer start");
        self.0.turn_start(ctx)
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        note(ctx, "outer end");
        self.0.turn_end(ctx)
    }

    fn react(&mut self, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        note(ctx, "outer react");
        self.0.react(ctx, event)
    }
}

/// Its hooks end with a call to one of its own that it has not written.
#[derive(Clone, Debug)]
pub struct Crosser;

impl Controller<Game> for Crosser {
    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        note(ctx, "end");
        self.turn_start(ctx)
    }

    fn react(&mut self, ctx: &mut Ctx<Game>, _: &Event<Game>) -> impl Ran {
        note(ctx, "react");
        self.turn_start(ctx)
    }
}

/// Its hook leaves `-> impl Ran` out, which gets a warning.
#[derive(Clone, Debug)]
pub struct Terse;

#[expect(refining_impl_trait)]
impl Controller<Game> for Terse {
    fn turn_end(&mut self, ctx: &mut Ctx<Game>) {
        note(ctx, "end");
    }
}

/// Its hook is a stub, as an editor writes one.
#[derive(Clone, Debug)]
pub struct Unfinished;

impl Controller<Game> for Unfinished {
    fn turn_end(&mut self, _: &mut Ctx<Game>) -> impl Ran {
        panic!("the hook ran")
    }
}

rules! {
    pub struct Game {
        type Effects = Effects<(), (), ()>;
        enum Mind {
            Player(Player),
            Closer(Closer),
            Deaf(Deaf),
            Blank(Blank),
            Crosser(Crosser),
            Terse(Terse),
            Unfinished(Unfinished),
            AroundBlank(Wrapper<Blank>),
            AroundTuple(Wrapper<(Blank, Closer)>),
            Composed((Blank, Box<Closer>, Phases<Deaf, Blank>)),
            Late(Phases<Blank, Deaf>),
            AllBlank((Blank, Box<Blank>, Phases<Blank, Blank>)),
            AroundEnum(Wrapper<Box<Self>>),
        }
        type Skill = Do<Game>;
        type Shared = Vec<&'static str>;
    }
}

/// What `mind` notes in two rounds. In each it acts first, and then loses a fifth of its HP.
fn notes(mind: impl Into<Mind>) -> String {
    let subject = Spawn::new("A", Stats::new(50, 1, 0, 9)).controller(mind);
    let setup = Setup::new(Game, [subject], [Spawn::new("B", Stats::new(50, 10, 0, 1))]);
    Fight::of(setup.round_limit(2)).run().battle.shared().join(", ")
}

#[test]
fn asking_to_hear_the_side_keeps_a_turn_hook() {
    assert_eq!(notes(Closer), "end, end");
}

#[test]
fn asking_to_hear_nothing_keeps_every_hook_but_react() {
    assert_eq!(notes(Deaf), "start, act, end, start, act, end");
}

#[test]
fn a_hook_runs_in_a_tuple_a_box_and_a_phase() {
    let composed = (Blank, Box::new(Closer), Phases::new(Deaf, Ratio::percent(80), Blank));
    assert_eq!(notes(composed), "start, act, end, end, end");
    assert_eq!(notes(Phases::new(Blank, Ratio::percent(80), Deaf)), "start, act, end");
}

#[test]
fn a_hook_runs_even_if_it_returns_what_an_unwritten_one_does() {
    let round = "outer start, outer end, outer react";
    assert_eq!(notes(Wrapper(Blank)), format!("{round}, {round}"));
    let round = "outer start, outer end, end, outer react";
    assert_eq!(notes(Wrapper((Blank, Closer))), format!("{round}, {round}"));
    assert_eq!(notes(Wrapper(Box::new(Mind::Closer(Closer)))), format!("{round}, {round}"));
    assert_eq!(notes(Crosser), "end, react, end, react");
}

#[test]
fn a_hook_with_no_return_type_runs() {
    assert_eq!(notes(Terse), "end, end");
}

#[test]
#[should_panic(expected = "the hook ran")]
fn a_hook_that_never_returns_builds_and_runs() {
    notes(Unfinished);
}

#[test]
fn nothing_is_queued_for_a_controller_with_no_react() {
    let all_blank = (Blank, Box::new(Blank), Phases::new(Blank, Ratio::ZERO, Blank));
    for mind in [Mind::from(Blank), Closer.into(), all_blank.into()] {
        let wall: Spawn<Game> = Spawn::new("B", Stats::new(u32::MAX, 0, 0, 0)).controller(mind);
        let hero = Spawn::new("A", Stats::new(9, 0, 0, 9)).controller(Player);
        let mut battle = fight([hero], [wall]).run().battle.clone();
        let flurry = Action::Skill(Do(|ctx| _ = ctx.strike_times(B, 1, 100)));
        let counted =
            allocation_counter::measure(|| _ = battle.submit(A, flurry, &mut ()).unwrap());
        assert_eq!(counted.count_total, 0);
        assert_eq!([A, B].map(|id| battle.entity(id).unwrap().hp()), [9, u32::MAX - 100]);
    }
}
