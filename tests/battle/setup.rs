use miniboss::*;

use crate::lab::*;

fn refusal(setup: Setup<Lab>) -> String {
    setup.start().unwrap_err().to_string()
}

fn with(enemy: Spawn<Lab>) -> Setup<Lab> {
    Setup::new(Lab, [dummy("A", 1)], [enemy.name("B")])
}

#[test]
fn a_bad_entity_is_refused_by_name_and_field() {
    let (summoner, reflect) = (SummonerMiniboss::default, ReflectMiniboss::default);
    let boss = |controller: Mind| dummy("B", 9).controller(controller);
    for (enemy, cause) in [
        (dummy("B", 0), "`max_hp` must be at least 1"),
        (dummy("B", 9).hp(10), "`hp` is 10, above `max_hp` of 9"),
        (
            dummy("B", 9).status(Stun, (), Lasts::Turns(0)).status(Guard, (), Lasts::Forever),
            "`lasts` must be at least 1",
        ),
        (boss(summoner().every(0).into()), "`every` must be at least 1"),
        (boss(summoner().count(0).into()), "`count` must be at least 1"),
        (
            boss(summoner().adds(Recipe::plain("C", Stats::new(0, 0, 0, 0))).into()),
            "`adds.max_hp` must be at least 1",
        ),
        (
            boss(summoner().adds(Recipe::registered("imp")).into()),
            r#"`adds.recipe` is "imp", which is not registered"#,
        ),
        (boss(reflect().every(0).into()), "`every` must be at least 1"),
        (boss(reflect().turns(0).into()), "`turns` must be at least 1"),
    ] {
        assert_eq!(refusal(with(enemy)), format!("entity 1 (B): {cause}"));
    }
}

#[test]
fn a_bad_setting_is_refused_by_field() {
    let good = || with(dummy("B", 9));
    assert_eq!(refusal(with(dummy("B", 9).hp(0))), "`enemies` has no one up");
    assert_eq!(refusal(Setup::new(Lab, [], [dummy("B", 9)])), "`party` has no one up");
    assert_eq!(refusal(good().round_limit(0).clone()), "`round_limit` must be at least 1");
    assert_eq!(refusal(good().spread(Ratio::percent(101))), "`spread` is 101%, above 100%");
    assert_eq!(
        refusal(good().recipe("imp", dummy("C", 0))),
        r#"recipe "imp": `max_hp` must be at least 1"#
    );
    assert!(
        matches!(good().round_limit(0).start(), Err(SetupError::Setting(cause)) if cause.field() == "round_limit")
    );
}

#[test]
fn a_controller_may_have_a_short_name_or_hold_the_enum_itself() {
    #[derive(Clone, Debug)]
    struct H<C>(Box<C>);
    impl<R: Rules, C: Controller<R>> Controller<R> for H<C> {
        fn act(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
            self.0.act(ctx)
        }
    }
    rules! {
        struct Nested {
            type Effects = Effects<(), (), ()>;
            enum Mind { Player(Player), Holder(H<Self>) }
        }
    }
    let unit = Spawn::new("A", Stats::new(9, 1, 0, 1));
    let holder = unit.clone().controller(H(Box::new(Mind::from(Player))));
    let mut battle = Setup::new(Nested, [holder], [unit]).start().unwrap();
    battle.run(&mut ());
    assert_eq!(battle.progress(), Progress::Prompt);
}

#[test]
fn a_mistake_inside_a_composed_boss_is_found() {
    rules! {
        struct Composed {
            type Effects = Effects<Shield, Reflect, ()>;
            enum Boss { Phased(Phases<ReflectMiniboss, (ShieldedMiniboss, ReflectMiniboss)>) }
        }
    }
    let [good, bad] = [1, 0].map(|turns| ReflectMiniboss::default().turns(turns));
    for (first, then) in [(bad.clone(), good.clone()), (good, bad)] {
        let boss = Spawn::new("B", Stats::default()).controller(Phases::new(
            first,
            Ratio::ONE,
            (Default::default(), then),
        ));
        assert!(
            Setup::new(Composed, [boss.clone()], [boss])
                .start()
                .unwrap_err()
                .to_string()
                .contains("`turns`")
        );
    }
}

#[test]
fn zero_is_a_legal_ratio_threshold_or_cap() {
    let bosses = [
        dummy("B", 9).controller(SummonerMiniboss::default().max_adds(0)),
        dummy("C", 9)
            .controller(EnragedMiniboss::default().threshold(Ratio::ZERO).multiplier(Ratio::ZERO)),
        dummy("D", 9).controller(ReflectMiniboss::default().ratio(Ratio::ZERO)),
    ];
    assert!(Setup::new(Lab, [dummy("A", 1)], bosses).spread(Ratio::ONE).start().is_ok());
}

#[test]
fn a_later_recipe_replaces_one_with_its_key() {
    let summoner = dummy("B", 9)
        .controller(SummonerMiniboss::default().every(1).adds(Recipe::registered("imp")));
    let setup = Setup::new(Lab, [dummy("A", 9)], [summoner])
        .recipe("imp", dummy("old", 0))
        .recipe("bat", dummy("bat", 1));
    assert_eq!(Fight::of(setup.recipe("imp", dummy("new", 1))).turns(4).get(C).name(), "new");
}

// `rules!` has a blanket `From` of its own, for the message about a missing controller.
#[test]
fn a_game_can_convert_its_own_types_to_its_enum_of_controllers() {
    rules! {
        struct Game {
            type Effects = Effects<(), (), Enrage>;
            enum Mind { Player(Player), Enraged(EnragedMiniboss) }
        }
    }

    impl From<Ratio> for Mind {
        fn from(threshold: Ratio) -> Self {
            EnragedMiniboss::default().threshold(threshold).into()
        }
    }

    trait Human {}
    struct Gamepad;
    impl Human for Gamepad {}

    impl<T: Human> From<T> for Mind {
        fn from(_: T) -> Self {
            Player.into()
        }
    }

    assert!(matches!(Mind::from(Ratio::ONE), Mind::Enraged(_)));
    assert!(matches!(Mind::from(Gamepad), Mind::Player(_)));
}

#[test]
fn a_setup_has_a_limit_on_recipes() {
    let keys = 0..limits::MAX_SETUP;
    let full =
        keys.fold(with(dummy("", 1)), |setup, key| setup.recipe(key.to_string(), dummy("", 1)));
    assert!(full.clone().start().is_ok());
    let past = full.recipe("one more", dummy("", 1));
    assert_eq!(refusal(past), "there are 65537 recipes, and the limit is 65536");
}
