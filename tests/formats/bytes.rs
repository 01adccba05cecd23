//! `docs/save-bytes.md`: a save, as another CBOR library sees it.

use ciborium::{Value, cbor};
use miniboss::*;

use crate::{
    museum::{Curator, Museum, exhibits},
    tamper::{FOOTER, HEADER},
};

fn body(file: &[u8]) -> Value {
    assert_eq!(file[4..6], [3, 0]);
    ciborium::from_reader(&file[HEADER..file.len() - FOOTER]).unwrap()
}

/// The value at a path of keys and indices. A tag is passed over.
fn at(value: &Value, path: &str) -> Value {
    let step = |value: Value, key: &str| match value.as_tag().map_or(&value, |(_, inner)| inner) {
        Value::Array(items) => items[key.parse::<usize>().unwrap()].clone(),
        Value::Map(entries) => {
            entries.iter().find(|entry| entry.0 == key.into()).unwrap().1.clone()
        }
        other => panic!("no {key} in {other:?}"),
    };
    path.split('.').fold(value.clone(), step)
}

fn tag(tag: u64, value: Value) -> Value {
    Value::Tag(tag, value.into())
}

#[test]
fn a_replay_is_as_the_page_says() {
    let thief = Spawn::new("Thief", Stats::new(90, 9, 1, 7)).controller(Player);
    let keeper = Spawn::new("Keeper", Stats::new(50, 8, 1, 5))
        .controller((Curator, ReflectMiniboss::default()))
        .status(Reflect, Ratio::percent(50), Lasts::Turns(2));
    let setup = Setup::new(Museum, [thief], [keeper]).shared(exhibits());
    let mut recorder = Recorder::new(setup.start().unwrap());
    recorder.run(&mut ());
    recorder.submit(EntityId::new(0), Action::Attack(EntityId::new(1)), &mut ()).unwrap();
    let body = body(&recorder.replay().unwrap().save().unwrap());

    let half = tag(4, cbor!([-4, 5_000]).unwrap());
    let expected = [
        ("0.0.0", cbor!("formats::museum::Curator")),
        ("1.0.0", cbor!(["singles", true])),
        ("1.0.10", cbor!(["on_loan", false])),
        ("2.start.format", cbor!(3)),
        ("2.start.stage", cbor!("NotStarted")),
        ("2.start.entities.0.body.controller", cbor!({ "Player" => {} })),
        ("2.start.entities.1.side", cbor!("Enemies")),
        ("2.start.entities.1.body.stats", cbor!([50, 8, 1, 5])),
        ("2.start.entities.1.body.statuses.Reflect.lasts", cbor!({ "Turns" => 2 })),
        ("2.start.entities.1.body.statuses.Reflect.state", Ok(half)),
        ("2.start.entities.1.body.controller.Keeper.0", cbor!(0)),
        ("2.start.entities.1.body.controller.Keeper.1.1.every", cbor!(3)),
        ("2.start.shared.nested.1", Ok(tag(19_778, Value::Null))),
        ("2.legend.statuses", cbor!(["Reflect"])),
        ("2.steps.2.0", cbor!({ "By" => { "entity" => 0, "action" => { "Attack" => 1 } } })),
    ];
    for (path, value) in expected {
        assert_eq!(at(&body, path), value.unwrap(), "{path}");
    }
    let tuple = at(&body, "2.start.entities.1.body.controller.Keeper");
    assert_eq!(tuple.as_tag().map(|(tag, _)| tag), Some(19_779));
}
