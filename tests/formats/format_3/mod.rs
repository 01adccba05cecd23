//! Files that 0.2 wrote, in format 3 and in other serde formats. They are never rewritten.
//!
//! Here each opens and plays on to its figures in `pins`. `state` and `values` say what is in them, and
//! `contents` that they have all that the format can hold.

mod contents;
mod pins;
mod play;
mod state;
mod values;

use std::{fs, path::PathBuf};

use miniboss::*;
use serde::{Deserialize, de::DeserializeOwned};

use self::{
    pins::PINS,
    play::{Figures, encounter, figures},
};
use crate::{
    carnival::{InPlans, InRounds, Paced},
    hourglass::Hourglass,
    picks::PickPhases,
    stored::{Slot, Slots},
    tamper::mend,
    vault::Vault,
};

fn folder() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/data/format-3"].iter().collect()
}

fn file(name: &str) -> Vec<u8> {
    fs::read(folder().join(name)).unwrap()
}

/// The names of the saves or of the replays.
fn named(ending: &str) -> impl Iterator<Item = &'static str> {
    PINS.iter().map(|pin| pin.0).filter(move |name| name.ends_with(ending))
}

fn pinned(name: &str) -> Figures {
    PINS.iter().find(|pin| pin.0 == name).unwrap().1
}

fn load<R: Savable>(name: &str) -> BattleEngine<R> {
    BattleEngine::load(&file(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Calls `$check` on a file, under the rules that its name begins with.
macro_rules! with_its_rules {
    ($check:ident($name:ident)) => {
        match $name.split(['-', '.']).next().unwrap() {
            "hourglass" => $check::<Hourglass>($name),
            "paced" => $check::<Paced>($name),
            "phases" => $check::<PickPhases>($name),
            "planned" => $check::<InPlans>($name),
            "rounds" => $check::<InRounds>($name),
            "stock" => $check::<Stock>($name),
            "vault" => $check::<Vault>($name),
            _ => panic!("{} has no rules", $name),
        }
    };
}

#[test]
fn every_stored_save_and_replay_is_pinned() {
    let names = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name());
    let mut stored: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    stored.sort();
    for ending in [".save", ".replay"] {
        let stored: Vec<_> = stored.iter().filter(|name| name.ends_with(ending)).collect();
        assert_eq!(stored, named(ending).collect::<Vec<_>>());
    }
}

#[test]
fn a_save_has_its_checksum_and_plays_on_as_it_did_even_if_saved_again() {
    fn check<R: Savable>(name: &str) {
        let battle = load::<R>(name);
        let again = BattleEngine::load(&battle.save().unwrap()).unwrap();
        assert_eq!([battle, again].map(figures), [pinned(name); 2], "{name}");
    }
    named(".save").for_each(|name| with_its_rules!(check(name)));
}

#[test]
fn a_replay_plays_with_its_checks_and_without_and_can_be_resumed() {
    fn check<R: Savable>(name: &str) {
        let stored = Replay::<R>::load(&file(name)).unwrap();
        let resumed = Recorder::resume(stored.clone()).unwrap().replay().unwrap();
        let [again, resumed] =
            [&stored, &resumed].map(|replay| Replay::<R>::load(&replay.save().unwrap()).unwrap());
        let ends = [
            stored.play(&mut ()),
            stored.play_commands(&mut ()),
            again.play(&mut ()),
            resumed.play(&mut ()),
        ];
        assert_eq!(ends.map(|end| end.map(figures)), [(); 4].map(|()| Ok(pinned(name))), "{name}");
    }
    named(".replay").for_each(|name| with_its_rules!(check(name)));
}

/// A part whose shapes differ from the recording's is excused. So if a later release or compiler hashed
/// shapes otherwise, each replay would still play, but with the game's parts unchecked.
#[test]
fn each_part_of_a_stored_check_is_still_compared() {
    fn check<R: Savable>(name: &str) {
        let stored = file(name);
        let last = contents::heads(&stored).pop().unwrap();
        assert_eq!((last.major, last.argument), (2, 12), "{name} ends with a check of 96 bits");
        // Each 16 bits are of one part, or are half of the library's.
        for at in (last.end - 12..last.end).step_by(2) {
            let mut altered = stored.clone();
            altered[at + 1] ^= 1;
            mend(&mut altered);
            let played = Replay::<R>::load(&altered).unwrap().play(&mut ()).map(drop);
            assert!(matches!(played, Err(ReplayError::Diverged { .. })), "{name}, byte {at}");
        }
    }
    // That one has the checksums of 0.1.
    let checked = named(".replay").filter(|&name| name != "hourglass.replay");
    checked.for_each(|name| with_its_rules!(check(name)));
}

#[test]
fn an_encounter_file_starts_the_battle_that_it_did() {
    assert_eq!(figures(encounter()), pinned("encounter.toml"));
}

fn from_json<T: DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&file(name)).unwrap()
}

fn from_postcard<T: DeserializeOwned>(name: &str) -> T {
    postcard::from_bytes(&file(name)).unwrap()
}

fn from_each_text<T: DeserializeOwned>(stem: &str) -> [T; 3] {
    let texts = ["json", "toml", "ron"].map(|ending| file(&format!("{stem}.{ending}")));
    let texts = texts.map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(texts.iter().all(|text| text.contains(r#""text 3""#)), "{stem} is marked as text");
    let [json, toml, ron] = &texts;
    [
        serde_json::from_str(json).unwrap(),
        toml::from_str(toml).unwrap(),
        ron::from_str(ron).unwrap(),
    ]
}

#[test]
fn tables_and_replays_in_other_formats_open_alone_and_inside_tag_and_flatten() {
    let compact: [Slots; 2] = [
        ciborium::from_reader(&file("slots.cbor")[..]).unwrap(),
        rmp_serde::from_slice(&file("slots.msgpack")).unwrap(),
    ];
    let nameless: [Slot; 2] =
        [rmp_serde::from_slice(&file("slot.msgpack")).unwrap(), from_postcard("slot.postcard")];
    let wrapped = from_each_text("slots").into_iter().chain(compact).flat_map(Slots::all);
    for Slot { battle, replay } in wrapped.chain(nameless) {
        assert_eq!(figures(battle), pinned("stock-sequence.save"));
        assert_eq!(replay.play(&mut ()).map(figures), Ok(pinned("the replay of slots.*")));
    }
}

#[test]
fn questions_thresholds_carries_and_the_hosts_commands_open_from_other_formats() {
    #[derive(Deserialize)]
    struct Slot {
        battle: BattleEngine<Paced>,
        replay: Replay<Paced>,
    }

    let slots = from_each_text("slot-paced").into_iter();
    for Slot { battle, replay } in slots.chain([from_postcard("slot-paced.postcard")]) {
        assert_eq!(figures(battle), pinned("paced-asking.save"));
        assert_eq!(replay.play(&mut ()).map(figures), Ok(pinned("paced.replay")));
    }
}

#[test]
fn views_missed_plans_and_old_waits_open_from_other_formats() {
    fn check<R: Savable>(stem: &str) {
        let battles: [BattleEngine<R>; 2] =
            [from_json(&format!("{stem}.json")), from_postcard(&format!("{stem}.postcard"))];
        assert_eq!(battles.map(figures), [pinned(&format!("{stem}.save")); 2], "{stem}");
    }
    check::<InPlans>("planned-view");
    check::<InPlans>("planned-missed");
    check::<Hourglass>("hourglass");
}
