//! Thresholds that `crossed` leaves unchanged.

use miniboss::*;

use crate::{
    lab::{A, B, Fight, fight},
    script::{self, Do},
};

/// Adds its bonus to ATK at a threshold that never moves.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Roar {
    percent: u32,
    bonus: u32,
}

fn roar(percent: u32, bonus: u32) -> Roar {
    Roar { percent, bonus }
}

impl<R: Rules> Controller<R> for Roar {
    fn threshold(&self) -> Option<Ratio> {
        Some(Ratio::percent(self.percent))
    }

    fn crossed(&mut self, ctx: &mut Ctx<R>) {
        let stats = ctx.me().base_stats();
        ctx.set_stats(ctx.id(), Stats { atk: stats.atk + self.bonus, ..stats });
    }

    /// Being healed moves a threshold of 0% to 40%.
    fn react(&mut self, _: &mut Ctx<R>, event: &Event<R>) -> impl Ran {
        if let (Event::Healed { .. }, 0) = (event, self.percent) {
            self.percent = 40;
        }
    }
}

/// A game's own wrapper, which forwards by hand.
#[derive(Clone, Debug)]
struct Wrapped<C>(C);

impl<C: Controller<Den>> Controller<Den> for Wrapped<C> {
    fn threshold(&self) -> Option<Ratio> {
        self.0.threshold()
    }

    fn crossed(&mut self, ctx: &mut Ctx<Den>) {
        self.0.crossed(ctx);
    }

    fn react(&mut self, ctx: &mut Ctx<Den>, event: &Event<Den>) -> impl Ran {
        self.0.react(ctx, event);
    }
}

type Three = (Roar, Roar, Roar);

rules! {
    struct Den {
        type Effects = Effects<(), (), ()>;
        enum Mind {
            Player(Player),
            One(Roar),
            Boxed(Box<Roar>),
            Three(Three),
            Wrapped(Wrapped<Three>),
            Nested(((Roar, Roar), Box<(Roar,)>)),
            Phased((Phases<Roar, Roar>, Roar)),
            WrappedPhases(Wrapped<Phases<Roar, Roar>>),
        }
        type Skill = Do<Den>;
    }
}

fn den(controller: impl Into<Mind>) -> Fight<Den> {
    let hero = Spawn::new("Hero", Stats::new(1_000_000, 0, 0, 9)).controller(Player);
    fight([hero], [Spawn::new("Boss", Stats::new(100, 1, 0, 0)).controller(controller)])
}

/// The boss's ATK after each of these actions of the hero.
fn atk<const N: usize>(controller: impl Into<Mind>, actions: [script::Hook<Den>; N]) -> [u32; N] {
    let mut fight = den(controller);
    actions.map(|action| fight.act(action).get(B).atk())
}

fn hit<const DAMAGE: u32>(ctx: &mut Ctx<Den>) {
    ctx.strike(B, DAMAGE);
}

fn heal<const AMOUNT: u32>(ctx: &mut Ctx<Den>) {
    ctx.heal(B, AMOUNT);
}

/// Three mechanics, in each way of composing them.
fn shapes((a, b, c): Three) -> [Mind; 3] {
    let three = (a.clone(), b.clone(), c.clone());
    [three.clone().into(), Wrapped(three).into(), ((a, b), Box::new((c,))).into()]
}

#[test]
fn it_fires_once_and_again_only_after_hp_has_been_above_it() {
    for controller in [Mind::from(roar(50, 5)), Box::new(roar(50, 5)).into()] {
        let actions = [hit::<60>, hit::<10>, heal::<20>, hit::<1>, heal::<2>, hit::<1>];
        assert_eq!(atk(controller, actions), [6, 6, 6, 6, 6, 11]);
    }
}

#[test]
fn a_revival_or_a_lower_max_hp_arms_it_if_that_leaves_hp_above_it() {
    let rise_low: script::Hook<Den> = |ctx| _ = (ctx.strike(B, 99), ctx.revive(B, 50));
    let rise_high: script::Hook<Den> = |ctx| _ = (ctx.strike(B, 99), ctx.revive(B, 51));
    let shrink: script::Hook<Den> =
        |ctx| ctx.set_stats(B, Stats { max_hp: 60, ..ctx.entity(B).unwrap().base_stats() });
    let actions = [hit::<60>, rise_low, rise_high, hit::<1>, shrink, hit::<20>];
    assert_eq!(atk(roar(50, 5), actions), [6, 6, 6, 11, 11, 16]);
}

#[test]
fn it_hides_no_other_mechanics_threshold() {
    for controller in shapes((roar(50, 1), roar(30, 10), roar(50, 100))) {
        let actions = [
            hit::<55>, hit::<5>, hit::<15>, hit::<1>, heal::<10>, hit::<10>, heal::<70>, hit::<90>,
        ];
        assert_eq!(atk(controller, actions), [102, 102, 112, 112, 112, 122, 122, 233]);
    }
}

#[test]
fn it_does_not_hide_a_threshold_that_another_hook_sets() {
    for controller in shapes((roar(50, 1), roar(0, 10), roar(90, 100))) {
        assert_eq!(
            atk(controller, [hit::<55>, heal::<1>, hit::<10>, hit::<1>]),
            [102, 102, 112, 112]
        );
    }
}

#[test]
fn it_does_not_hold_up_a_change_of_phase_and_the_new_phase_has_its_own() {
    let phases = || Phases::new(roar(80, 1), Ratio::percent(50), roar(80, 10));
    let actions = [hit::<25>, hit::<5>, hit::<25>, hit::<5>];
    assert_eq!(atk((phases(), roar(80, 100)), actions), [102, 102, 112, 112]);
    assert_eq!(atk(Wrapped(phases()), actions), [2, 2, 12, 12]);
}

#[test]
fn a_clone_knows_that_it_has_fired_and_allocates_nothing() {
    let mut fight = den((roar(50, 10), roar(0, 0), roar(0, 0)));
    fight.run();
    let counted = allocation_counter::measure(|| {
        fight.battle.submit(A, Action::Skill(Do(hit::<80>)), &mut ()).unwrap();
        fight.battle = fight.battle.clone();
    });
    assert_eq!((counted.count_total, fight.act(hit::<1>).get(B).atk()), (0, 11));
}

#[cfg(feature = "serde")]
#[test]
fn a_save_in_any_format_knows_that_it_has_fired() {
    rules! {
        struct Stored {
            type Effects = Effects<(), (), ()>;
            enum StoredMind { Pair((Roar, Roar)) }
        }
    }
    let hero = Spawn::new("Hero", Stats::new(999, 30, 0, 9));
    let boss = Spawn::new("Boss", Stats::new(100, 1, 0, 0)).controller((roar(80, 5), roar(20, 50)));
    let mut fight = fight::<Stored>([hero], [boss]);
    let battle = &fight.turns(1).battle;
    let json = serde_json::to_string(battle).unwrap();
    let copies: [BattleEngine<Stored>; 6] = [
        BattleEngine::load(&battle.save().unwrap()).unwrap(),
        serde_json::from_str(&json).unwrap(),
        toml::from_str(&toml::to_string(battle).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(battle).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(battle).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(battle).unwrap()).unwrap(),
    ];
    for mut copy in copies {
        assert_eq!(copy.checksum(), battle.checksum());
        copy.run(&mut ());
        assert_eq!(copy.entity(B).unwrap().atk(), 56);
    }

    let healed =
        serde_json::from_str::<BattleEngine<Stored>>(&json.replace(r#""hp":70"#, r#""hp":90"#));
    assert!(healed.unwrap_err().to_string().contains("a threshold that has fired"));
}
