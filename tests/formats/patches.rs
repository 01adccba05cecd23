//! The table in `docs/save-format.md`: what a patch to a game does to its players' saves.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use miniboss::*;
use serde::{Deserialize, Serialize};

use crate::versions::{duel, message, opened, patched, refused, saved, version, wardens_data};

saved! {
    struct Purse { gold: u32, gems: u32 }
    enum Class { #[default] Knight, Mage { mana: u32 }, Thief(u32) }
}

const PURSE: Purse = Purse { gold: 70_000, gems: 3 };

#[test]
fn a_new_field_takes_its_default() {
    saved! {
        struct Later { gold: u32, #[serde(default)] keys: u8, gems: u32, map: Option<String> }
    }
    let expected = Later { gold: 70_000, keys: 0, gems: 3, map: None };
    assert_eq!(patched!(PURSE, Purse => Later), Ok(expected));
}

#[test]
fn a_new_field_with_no_default_is_named() {
    saved! { struct Later { gold: u32, gems: u32, keys: u8 } }
    assert_eq!(
        message(patched!(Some(PURSE), Option<Purse> => Option<Later>)),
        "`data` of entity 1 (Warden) cannot be read: missing field `keys`"
    );
}

#[test]
fn fields_may_be_removed_reordered_or_renamed_with_an_alias() {
    saved! {
        struct Before { gold: u32, spells: Vec<(String, Option<Ratio>)>, gems: u32 }
        struct Later { gems: u32, #[serde(alias = "gold")] coins: u32 }
    }
    let before = Before { gold: 9, spells: vec![("Fire".into(), Some(Ratio::ONE))], gems: 3 };
    assert_eq!(patched!(before, Before => Later), Ok(Later { gems: 3, coins: 9 }));
}

#[test]
fn a_tuples_members_go_by_their_types_and_plain_numbers_by_position() {
    saved! {
        struct Gold(u32);
        struct Gems(u32);
        struct Coins(u32);
        struct Pair(Gold, Gems);
        struct Swapped(Gems, Gold);
        struct Beside<T> { pair: T, #[serde(flatten)] more: BTreeMap<String, u8> }
    }
    opened! {
        numbers: (7, 1), (u64, u8) => (u8, u64), (7, 1);
        swapped: (Gold(7), Gems(1)), (Gold, Gems) => (Gems, Gold), (Gems(1), Gold(7));
        in_a_struct: Pair(Gold(7), Gems(1)), Pair => Swapped, Swapped(Gems(1), Gold(7));
        in_lists: (vec![Gold(7)], 3, Gems(1)), (Vec<Gold>, u8, Gems) => (Option<Gems>, u8, Vec<Gold>), (Some(Gems(1)), 3, vec![Gold(7)]);
        beside_flatten: Beside { pair: (Gold(7), Gems(1)), more: [].into() }, Beside<(Gold, Gems)> => Beside<(Gems, Gold)>, Beside { pair: (Gems(1), Gold(7)), more: [].into() };
        renamed: [Gold(7), Gold(1)], [Gold; 2] => [Coins; 2], [Coins(7), Coins(1)];
        unwrapped: (Gold(7), Gems(1)), (Gold, Gems) => (u32, u32), (7, 1);
        wrapped: (7, 1), (u32, u32) => (Gold, Gems), (Gold(7), Gems(1));
    }
}

#[test]
fn inside_serdes_buffers_an_error_names_the_outermost_value() {
    saved! {
        #[serde(tag = "kind")] enum Before { #[default] Poor, Rich { gold: u32 } }
        #[serde(tag = "kind")] enum Later { #[default] Poor, Rich { gold: u8 } }
    }
    let message = message(patched!(Before::Rich { gold: 256 }, Before => Later));
    assert!(message.starts_with("`data` of entity 1 (Warden) cannot be read"), "{message}");
}

#[test]
fn a_removed_field_is_named_under_deny_unknown_fields() {
    saved! { #[serde(deny_unknown_fields)] struct Later { gold: u32 } }
    let message = message(patched!(Some(PURSE), Option<Purse> => Option<Later>));
    assert!(message.starts_with("`data.gems` of entity 1 (Warden) cannot be read"), "{message}");
}

#[test]
fn variants_may_be_added_removed_and_reordered() {
    saved! {
        enum Later {
            #[default] Monk,
            Thief(u32),
            Mage,
            Knight { #[serde(default)] horse: bool },
        }
    }
    let load = |party| patched!(party, Vec<Class> => Vec<Later>);
    let party = vec![Class::Knight, Class::Mage { mana: 4 }, Class::Thief(2)];
    assert_eq!(load(party), Ok(vec![Later::Knight { horse: false }, Later::Mage, Later::Thief(2)]));
    // Variants side by side are not nested, however many there are.
    assert_eq!(load(vec![Class::Mage { mana: 4 }; 3_000]), Ok(vec![Later::Mage; 3_000]));
}

#[test]
fn a_variant_that_is_gone_but_in_use_is_named() {
    saved! { enum Later { #[default] Knight } }
    let message = message(patched!(vec![Class::Knight, Class::Thief(2)], Vec<Class> => Vec<Later>));
    assert!(message.starts_with("`data.1.Thief` of entity 1 (Warden)"), "{message}");
    assert!(message.contains("unknown variant `Thief`"), "{message}");
}

#[test]
fn a_number_may_take_any_type_that_holds_it() {
    type Before = (u32, u32, i64, u128, u32, f32, f64, f64, u32, Option<u8>, (f32, i8));
    type Later = (i32, u8, i8, u16, f32, f64, f32, u32, Option<u64>, u8, (i8, f32));
    let before = (70_000, 255, -128, 9, 1 << 24, 0.1, 0.5, 200.0, 7, Some(8), (-3.0, -4));
    assert_eq!(
        patched!(Some(before), Option<Before> => Option<Later>),
        Ok(Some((
            70_000,
            255,
            -128,
            9,
            16_777_216.0,
            0.1_f32.into(),
            0.5,
            200,
            Some(7),
            8,
            (-3, -4.0)
        )))
    );
}

#[test]
fn a_type_that_cannot_hold_the_value_names_the_entity_and_the_field() {
    saved! { struct Later { gold: u16, gems: u32 } }
    let error = patched!(PURSE, Purse => Later).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`data.gold` of entity 1 (Warden) cannot be read: \
         invalid value: integer `70000`, expected u16"
    );
    assert!(matches!(error, LoadError::Unreadable { entity: Some(id), .. } if id.number() == 1));
}

#[test]
fn no_value_is_rounded_cut_or_taken_for_another_kind() {
    saved! { enum Bare { #[default] Thief } }
    refused! {
        negative: -1, i32 => u32;
        huge: u128::MAX, u128 => u64;
        fraction: 2.5, f32 => u32;
        narrowed: 0.1, f64 => f32;
        odd: (1 << 24) + 1, u32 => f32;
        text: "5".into(), String => u32;
        flag: 1, u8 => bool;
        count: 30, u32 => Ratio;
        ratio: Ratio::percent(30), Ratio => u32;
        longer: (1, 2, 3), (u8, u8, u8) => (u8, u8);
        shorter: (1, 2), (u8, u8) => (u8, u8, u8);
        numbered: BTreeMap::from([(0, 1), (1, 2)]), BTreeMap<u8, u8> => Purse;
        index: 0, u8 => Class;
        keyed: BTreeMap::from([(0, 1)]), BTreeMap<u8, u8> => Class;
        emptied: Some(5), Option<u8> => ();
        odd_negative: -(1 << 24) - 1, i32 => f32;
        vague: (1u64 << 53) as f64, f64 => u64;
        unpacked: Class::Thief(2), Class => Bare;
    }
}

#[test]
fn a_place_in_a_map_is_named_by_its_key_or_else_its_position() {
    type Maps<T> = (BTreeMap<i8, T>, BTreeMap<(u8, u8), T>, Vec<Vec<T>>);
    let place = |maps| match patched!(maps, Maps<i32> => Maps<u32>) {
        Err(LoadError::Unreadable { place, .. }) => place.replace(" of entity 1 (Warden)", ""),
        other => panic!("{other:?}"),
    };
    let broken: [Maps<i32>; 4] = [
        ([(7, -1)].into(), [].into(), vec![]),
        ([(-7, -1)].into(), [].into(), vec![]),
        ([].into(), [((0, 0), 0), ((0, 1), -1)].into(), vec![]),
        ([].into(), [].into(), vec![vec![], vec![0, -1]]),
    ];
    let expected = ["`data.0.7`", "`data.0.-7`", "`data.1.(entry 1)`", "`data.2.1.1`"];
    assert_eq!(broken.map(place), expected);
}

#[test]
fn shared_data_and_recipes_are_named_too() {
    let bytes = |recipe, shared| {
        version!(Old, i32, Vec<i32>);
        let [hero, rat] = ["Hero", "Rat"].map(|name| Spawn::new(name, Stats::default()));
        let setup = Setup::new(Old, [hero], [rat.clone()]).recipe("imp", rat.data(recipe));
        setup.shared(vec![0, shared]).start().unwrap().save().unwrap()
    };
    version!(New, u32, Vec<u32>);
    let place = |bytes: Vec<u8>| match BattleEngine::<New>::load(&bytes) {
        Err(LoadError::Unreadable { entity: None, place, .. }) => place,
        other => panic!("{other:?}"),
    };
    assert_eq!([bytes(-1, 0), bytes(0, -1)].map(place), ["`data` of recipe \"imp\"", "`shared.1`"]);
}

#[test]
fn data_and_shared_data_may_be_added_and_removed() {
    let (without, load_without) = {
        version!(Without, (), ());
        let load = |bytes: &[u8]| BattleEngine::<Without>::load(bytes).unwrap().save().unwrap();
        (duel(Without, (), ()).save().unwrap(), load)
    };
    version!(With, Purse, Option<Purse>);
    let loaded = BattleEngine::<With>::load(&without).unwrap();
    assert_eq!((wardens_data(&loaded), loaded.shared()), (Purse::default(), &None));
    assert_eq!(load_without(&duel(With, PURSE, Some(PURSE)).save().unwrap()), without);
}

#[test]
fn a_unit_struct_may_gain_fields_and_lose_them() {
    saved! {
        struct Badge;
        struct Later { #[serde(default)] rank: u8 }
    }
    assert_eq!(patched!(vec![Badge], Vec<Badge> => Vec<Later>), Ok(vec![Later { rank: 0 }]));
    assert_eq!(patched!(vec![Later { rank: 2 }], Vec<Later> => Vec<Badge>), Ok(vec![Badge]));
}

#[test]
fn a_zero_sized_type_changes_as_any_other() {
    saved! {
        enum Only { #[default] Monk }
        enum Later { #[default] Knight, Monk }
    }
    assert_eq!(patched!(Only::Monk, Only => Later), Ok(Later::Monk));
    assert!(message(patched!(Later::Knight, Later => Only)).contains("unknown variant `Knight`"));
    assert_eq!(patched!((), () => Only), Ok(Only::Monk));
    assert_eq!(patched!(Only::Monk, Only => ()), Ok(()));
}

#[test]
fn a_value_is_not_read_in_another_shape() {
    saved! {
        #[serde(default)] struct Later { gold: u32 }
        struct Badge;
        #[derive(Eq, PartialOrd, Ord)] enum Element { #[default] Fire, Flame }
        #[derive(Eq, PartialOrd, Ord)] enum Merged { #[default] #[serde(alias = "Flame")] Fire }
    }
    refused! {
        list: vec![70_000, 3], Vec<u32> => Purse, "invalid type: sequence";
        tuple: (70_000, 3), (u32, u32) => Purse, "invalid type: sequence";
        fields: PURSE, Purse => Vec<u32>, "invalid type: map";
        pair: PURSE, Purse => (u32, u32), "invalid type: map";
        set: vec![1, 2, 1], Vec<u8> => BTreeSet<u8>, "would drop an item";
        hashed: vec![1, 1], Vec<u8> => HashSet<u8>, "would drop an item";
        merged_items: [Element::Fire, Element::Flame].into(), BTreeSet<Element> => BTreeSet<Merged>, "would drop an item";
        merged_keys: [(Element::Fire, 1), (Element::Flame, 2)].into(), BTreeMap<Element, u8> => BTreeMap<Merged, u8>, "`Flame`";
        variant: Class::Thief(2), Class => Later, "`Thief`, which nothing reads";
        unit: Class::Thief(2), Class => Badge, "invalid type: map";
        text: Ratio::ONE, Ratio => String, "a ratio";
        number: Badge, Badge => u32;
    }
}

#[test]
fn a_unit_struct_may_become_optional_and_back() {
    saved! { struct Badge; }
    assert_eq!(patched!(Badge, Badge => Option<Badge>), Ok(Some(Badge)));
    version!(Optional, (), Option<Badge>);
    version!(Required, (), Badge);
    let load = |badge| BattleEngine::<Required>::load(&duel(Optional, (), badge).save().unwrap());
    assert!(load(Some(Badge)).is_ok());
    assert!(message(load(None)).starts_with("`shared` cannot be read"), "it would invent a badge");
    opened! {
        optional: vec![Badge], Vec<Badge> => Vec<Option<Badge>>, vec![Some(Badge)];
        required: vec![Some(Badge)], Vec<Option<Badge>> => Vec<Badge>, vec![Badge];
        set: vec![2, 1], Vec<u8> => BTreeSet<u8>, [1, 2].into();
    }
}

/// A version of a game with a status, a controller and a skill of its own.
macro_rules! mechanics {
    ($module:ident: $state:ty, $hexer:item $spell:item $tuple:ty) => {
        mod $module {
            use super::*;

            pub struct Curse;

            impl Status for Curse {
                const NAME: &'static str = "Curse";
                type State = $state;
            }

            impl Passive for Curse {}

            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
            $hexer

            impl Controller<Game> for Hexer {}

            #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
            $spell

            impl std::fmt::Display for Spell {
                fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                    write!(f, "{self:?}")
                }
            }

            impl Skill<Game> for Spell {
                type Error = std::fmt::Error;

                fn check(&self, _: &Entity<Game>, _: &Battle<Game>) -> Result<(), Refusal<Self::Error>> {
                    Ok(())
                }

                fn perform(&self, _: &mut Ctx<Game>) {}
            }

            rules! {
                pub struct Game {
                    type Effects = Effects<(), (), (), Curse>;
                    enum Mind { Player(Player), Hexer(Hexer), Twin($tuple) }
                    type Skill = Spell;
                }
            }
        }
    };
}

mechanics!(first: u8, pub struct Hexer; pub enum Spell { Fire, Ice } (Hexer, Player));
mechanics! {
    second: i64,
    pub struct Hexer { #[serde(default)] pub rage: u8 }
    pub enum Spell { Bolt, Ice, Fire }
    (Hexer, Player, Hexer)
}
mechanics!(stateless: (), pub struct Hexer; pub enum Spell { Fire } (Hexer, Player));
mechanics!(unit: Hexer, pub struct Hexer; pub enum Spell { Fire } (Hexer, Player));
mechanics!(grown: second::Hexer, pub struct Hexer; pub enum Spell { Fire } (Hexer, Player));
mechanics!(optional: Option<u8>, pub struct Hexer; pub enum Spell { Fire } (Hexer, Player));

#[test]
fn states_controllers_and_skills_change_as_data_does() {
    let hero = Spawn::new("Hero", Stats::new(9, 1, 0, 2)).controller(Player);
    let witch = Spawn::new("Witch", Stats::new(9, 1, 0, 1)).controller(first::Hexer);
    let setup = Setup::new(first::Game, [hero], [witch.status(first::Curse, 7, Lasts::Forever)]);
    let mut recorder = Recorder::new(setup.start().unwrap());
    recorder.run(&mut ());
    recorder
        .submit(recorder.prompt().unwrap().id(), Action::Skill(first::Spell::Fire), &mut ())
        .unwrap();
    let bytes = recorder.replay().unwrap().save().unwrap();

    let mut events = Vec::new();
    let battle = Replay::<second::Game>::load(&bytes).unwrap().play_commands(&mut events).unwrap();
    let witch = battle.entity(EntityId::new(1)).unwrap();
    assert_eq!(witch.status(second::Curse), Some(7));
    assert!(matches!(witch.controller(), Some(second::Mind::Hexer(second::Hexer { rage: 0 }))));
    let cast = Action::Skill(second::Spell::Fire);
    assert!(events.iter().any(
        |event| matches!(event, Event::ActionBegan { action: Some(action), .. } if *action == cast)
    ));
}

#[test]
fn a_status_may_lose_its_state_and_gain_only_an_optional_one() {
    let spawn = || Spawn::new("Witch", Stats::default());
    let cursed = spawn().status(first::Curse, 7, Lasts::Forever);
    let bytes = Setup::new(first::Game, [spawn()], [cursed]).start().unwrap().save().unwrap();
    let later = BattleEngine::<stateless::Game>::load(&bytes).unwrap();
    assert_eq!(
        message(BattleEngine::<first::Game>::load(&later.save().unwrap())),
        "`statuses.Curse` of entity 1 (Witch) cannot be read: \
         the status `Curse` needs a `state`, as in { state = … }"
    );
    let optional = BattleEngine::<optional::Game>::load(&later.save().unwrap()).unwrap();
    assert_eq!(optional.entity(EntityId::new(1)).unwrap().status(optional::Curse), Some(None));
}

#[test]
fn a_zero_sized_state_may_grow() {
    let spawn = || Spawn::new("Witch", Stats::default());
    let cursed = spawn().status(unit::Curse, unit::Hexer, Lasts::Forever);
    let bytes = Setup::new(unit::Game, [spawn()], [cursed]).start().unwrap().save().unwrap();
    let later = BattleEngine::<grown::Game>::load(&bytes).unwrap();
    let state = later.entity(EntityId::new(1)).unwrap().status(grown::Curse);
    assert_eq!(state, Some(second::Hexer { rage: 0 }));
}

#[test]
fn a_tuple_of_mechanics_cannot_change_its_length() {
    let spawn = || Spawn::new("Witch", Stats::default());
    let twin = spawn().controller((first::Hexer, Player));
    let bytes = Setup::new(first::Game, [spawn()], [twin]).start().unwrap().save().unwrap();
    let message = message(BattleEngine::<second::Game>::load(&bytes));
    assert!(message.starts_with("`controller.Twin"), "{message}");
    assert!(message.contains("of entity 1 (Witch)"), "{message}");
}

#[test]
fn a_file_of_format_1_takes_a_new_variant_at_the_end() {
    let bytes = {
        version!(Old, Class, ());
        crate::tamper::format_1(b"MBSV", &duel(Old, Class::Thief(2), ()))
    };
    saved! { enum Later { #[default] Knight, Mage { mana: u32 }, Thief(u32), Monk } }
    version!(New, Later, ());
    assert_eq!(wardens_data(&BattleEngine::<New>::load(&bytes).unwrap()), Later::Thief(2));
}

#[test]
fn a_file_of_format_1_still_goes_by_position() {
    let bytes = {
        version!(Old, Purse, ());
        crate::tamper::format_1(b"MBSV", &duel(Old, PURSE, ()))
    };
    saved! { struct Later { gold: u32, gems: u32, #[serde(default)] keys: Vec<u64> } }
    version!(New, Later, ());
    assert_eq!(BattleEngine::<New>::load(&bytes).map(drop), Err(LoadError::Mismatch));
}
