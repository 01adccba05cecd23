//! Tables in files and in saves.

use miniboss::limits::{MAX_MOVES, MAX_ONCE_MOVES};
use serde::{Deserialize, Serialize};

use super::{
    random::random_battle,
    slips::{moves, slip},
    *,
};

const FILE: &str = r#"
    sequence = ["Jab", "Sting"]
    moves = [
        { name = "Jab", warning = "It leans in...", does = [{ strike = 3, blows = 2 }] },
        { name = "Sting", target = "all opponents", does = [{ strike = "200%" }, { give = { Poison = 2 }, turns = 1 }] },
    ]"#;

fn read(text: &str) -> Table {
    toml::from_str(text).unwrap()
}

fn written(table: &Table) -> String {
    serde_json::to_string(table).unwrap()
}

#[test]
fn a_table_is_the_same_in_each_format_and_however_it_is_typed() {
    assert_eq!(duel(read(FILE)).losses(), [6, 4, 6]);
    let json = r#"{"sequence": ["Jab", "Sting"], "moves": [
        {"name": "Jab", "warning": "It leans in...", "does": [{"strike": 3.0, "blows": 2.0}]},
        {"name": "Sting", "target": "AllOpponents", "does": [{"strike": "200 %"}, {"give": {"Poison": 2.0}, "turns": 1}]}]}"#;
    let ron = r#"MoveTable(sequence: ["Jab", "Sting"], moves: [
        Move(name: "Jab", warning: "It leans in...", does: [(strike: 3, blows: 2)]),
        (name: "Sting", target: "all_opponents", does: [(strike: "200%"), (give: {"Poison": 2}, turns: 1)])])"#;
    let typed = FILE
        .replace("[{ strike = 3, blows = 2 }]", "{ Strike = '3', BLOWS = '2' }")
        .replace("Poison", "poison");
    for table in [serde_json::from_str(json).unwrap(), ron::from_str(ron).unwrap(), read(&typed)] {
        assert_eq!(written(&table), written(&read(FILE)));
    }
}

#[test]
fn a_slip_that_only_a_file_can_make_names_the_move_and_the_key() {
    for (right, wrong, expected) in [
        ("warning", "weight = -1, warning", "moves.1 weight"),
        ("warning", "has = 'Sheild', warning", "moves.1 has"),
        (", does = [{ strike = 3, blows = 2 }]", "", "moves.1 does"),
        ("strike = 3, blows = 2", "", "moves.1.does.1 does"),
        ("blows = 2", "heal = 2", "moves.1.does.1 heal"),
        ("blows = 2", "turns = 2", "moves.1.does.1 turns"),
        ("blows = 2", "blows = 5000000000", "moves.1.does.1 blows"),
        ("Poison", "Burn", "moves.2.does.2 give"),
        ("{ Poison = 2 }", "'Poison'", "moves.2.does.2 give"),
        ("turns = 1", "turns = 1, rounds = 1", "moves.2.does.2 rounds"),
    ] {
        let (place, message) = slip(read(&FILE.replace(right, wrong)));
        assert_eq!(place, expected, "{message}");
        assert!(
            message.contains("(Boss)")
                && (message.contains("\"Jab\"") || message.contains("\"Sting\""))
        );
    }
}

#[test]
fn a_key_or_a_value_that_cannot_be_read_is_shown_the_right_form() {
    for (right, wrong, expected) in [
        ("warning", "warnign", "`warning`"),
        ("warning", "strike = 1, warning", "does = [{ strike = 12 }]"),
        ("warning", "sequence = [], warning", "above the first move"),
        ("warning", "once = 'yes', warning", "`once` to be true or false"),
        ("warning", "hp_below = 50, warning", "`hp_below` to be a percentage"),
        ("warning", "Name = 'Hook', warning", "duplicate field `name`"),
        ("strike = 3", "strike = 1.5", "`strike` to be a whole number"),
        ("strike = 3", "own = 'Split'", "this game has none"),
        ("all opponents", "everyone", "\"weakest ally\""),
        ("{ Poison = 2 }", "{ Poison = 2, turns = 3 }", "one status and nothing else"),
        ("{ Poison = 2 }", "{ Stun = 2 }", "write only \"Stun\""),
        ("[{ strike = 3, blows = 2 }]", "['strike']", "such as { strike = 12 }"),
    ] {
        let error = toml::from_str::<Table>(&FILE.replace(right, wrong)).unwrap_err();
        assert!(error.message().contains(expected) && error.span().is_some(), "{wrong}: {error}");
    }
}

#[test]
fn a_save_goes_on_with_its_own_table_and_knows_moves_by_name() {
    let mut fight = duel(read(FILE));
    assert_eq!(fight.wait().warned(B), "Sting");
    // A save needs no file, so an edit cannot reach it.
    fight.battle = BattleEngine::load(&fight.battle.save().unwrap()).unwrap();
    assert_eq!(fight.warned(B), "Sting");

    // Nor does a row at the top of the save's own table change the move.
    let mut saved = serde_json::to_value(&fight.battle).unwrap();
    let table = &mut saved["entities"][1]["body"]["controller"]["Table"];
    let added = serde_json::json!({ "name": "Nova", "urgent": true, "every": 9, "does": [] });
    table["moves"].as_array_mut().unwrap().insert(0, added);
    fight.battle = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(fight.warned(B), "Sting");
    assert_eq!(fight.losses(), [4, 6]);

    for (key, value) in [
        ("next", "Gone".into()),
        ("step", 2.into()),
        ("phase", 1.into()),
        ("turn", serde_json::json!(0)),
    ] {
        let mut broken = saved.clone();
        broken["entities"][1]["body"]["controller"]["Table"]["progress"][key] = value;
        let error = serde_json::from_value::<BattleEngine<Stock>>(broken).unwrap_err();
        assert!(error.to_string().contains("`progress`"), "{key}: {error}");
    }
}

#[test]
fn the_largest_lists_and_a_game_s_wrapper_survive_a_save() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "screen")]
    enum Screen {
        Fight { battle: BattleEngine<Stock> },
    }

    let many = |row: Move<Stock>| {
        (0..63).fold(row, |row, _| row.does(Deed::gain(Guard, (), Lasts::Turns(1))))
    };
    let large = duel(Table::new(moves(MAX_MOVES, MAX_ONCE_MOVES).map(many))).battle;
    assert_eq!(
        BattleEngine::<Stock>::load(&large.save().unwrap()).unwrap().checksum(),
        large.checksum()
    );

    for seed in 0..5 {
        let mut battle = random_battle(seed);
        (0..9).for_each(|_| _ = battle.step(&mut ()));
        let bytes = rmp_serde::to_vec_named(&Screen::Fight { battle: battle.clone() }).unwrap();
        let Screen::Fight { battle: copy } = rmp_serde::from_slice(&bytes).unwrap();
        assert_eq!(copy.checksum(), battle.checksum());
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Trick {
    Sap(u32),
}

impl OwnDeed<Patched> for Trick {
    fn perform(&self, ctx: &mut Ctx<Patched>, targets: &[EntityId]) {
        let Self::Sap(amount) = *self;
        targets.iter().for_each(|&target| _ = ctx.damage(target, amount));
    }
}

rules! {
    struct Patched {
        type Effects = Effects<Shield, (), (), Stun>;
        enum Mind { Player(Player), Table(MoveTable<Patched, Trick>) }
        const RENAMED: &[(&str, &str)] = &[("Guard", "Stun")];
        const RETIRED: &[&str] = &["Poison"];
    }
}

#[test]
fn a_saved_table_follows_a_renamed_status_and_does_without_a_retired_one() {
    let row = hit("Sting", 2)
        .lacks(Poison)
        .does(Deed::give(Poison, 9, Lasts::Forever))
        .does(Deed::give(Guard, (), Lasts::Turns(1)));
    let patched =
        BattleEngine::<Patched>::load(&duel(Table::new([row])).battle.save().unwrap()).unwrap();
    let battle = BattleEngine::<Patched>::load(&patched.save().unwrap()).unwrap();
    let mut fight = Fight { battle, sink: Default::default() };
    let hero = fight.command(Action::Pass).turns(1).get(A);
    assert_eq!(
        (hero.hp(), hero.statuses().map(|status| status.name).collect()),
        (999_998, vec!["Stun"])
    );
}

#[test]
fn a_file_can_hold_a_game_s_own_deed_and_a_lone_status() {
    let table: MoveTable<Patched, Trick> =
        toml::from_str("moves = [{ name = 'Sap', does = [{ own = { Sap = 4 } }] }]").unwrap();
    let unit = |spd| Spawn::new("Unit", Stats::new(9, 0, 0, spd));
    assert_eq!(fight::<Patched>([unit(1)], [unit(2).controller(table)]).turns(1).hp(), [5, 9]);

    let status = |text| serde_json::from_str::<AnyStatus<Stock>>(text).ok();
    assert_eq!(status(r#"{"Poison": 3}"#), AnyStatus::new(Poison, 3));
    assert_eq!(status(r#""Stun""#), AnyStatus::new(Stun, ()));
    assert_eq!([r#""Poison""#, r#"{"Poison": 0}"#, r#""Burn""#].map(status), [None; 3]);
}
