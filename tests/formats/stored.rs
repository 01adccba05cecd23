//! Files that 0.1 wrote, with every kind of value and in other serde formats. They are never rewritten.

use miniboss::*;
use serde::Deserialize;

use crate::museum::{Museum, exhibits};

#[test]
fn every_kind_of_value_opens_from_format_2_and_saves_again() {
    let battle =
        BattleEngine::<Museum>::load(include_bytes!("../data/format-2/values.save")).unwrap();
    for battle in [BattleEngine::load(&battle.save().unwrap()).unwrap(), battle] {
        assert_eq!((battle.shared(), battle.checksum()), (&exhibits(), Ok(0x4696_913e_d2a9_9b51)));
    }
}

#[test]
fn a_replay_of_format_2_is_checked_as_it_was_written_and_can_be_resumed() {
    let old = Replay::<Museum>::load(include_bytes!("../data/format-2/values.replay")).unwrap();
    let resumed = Recorder::resume(old.clone()).unwrap().replay().unwrap();
    let [again, resumed] =
        [&old, &resumed].map(|replay| Replay::load(&replay.save().unwrap()).unwrap());
    for mut replay in [old, again, resumed] {
        assert_eq!(replay.play(&mut ()).unwrap().checksum(), Ok(0x088c_5beb_c0e2_98a7));
        replay.shared_mut().hall.floor += 1;
        assert!(matches!(replay.play(&mut ()), Err(ReplayError::Diverged { turn: 0, .. })));
    }
}

#[derive(Deserialize)]
pub struct Slot {
    pub battle: BattleEngine<Stock>,
    pub replay: Replay<Stock>,
}

#[derive(Deserialize)]
pub struct Slots {
    plain: Slot,
    tagged: Screen,
    flat: Flat,
}

impl Slots {
    pub fn all(self) -> [Slot; 3] {
        let Self { plain, tagged: Screen::Fight(tagged), flat } = self;
        [plain, tagged, flat.slot]
    }
}

#[derive(Deserialize)]
#[serde(tag = "screen")]
enum Screen {
    Fight(Slot),
}

#[derive(Deserialize)]
struct Flat {
    #[serde(flatten)]
    slot: Slot,
}

#[test]
fn battles_and_replays_in_other_formats_open_alone_and_inside_tag_and_flatten() {
    let wrapped: [Slots; 5] = [
        serde_json::from_str(include_str!("../data/format-2/slots.json")).unwrap(),
        toml::from_str(include_str!("../data/format-2/slots.toml")).unwrap(),
        ron::from_str(include_str!("../data/format-2/slots.ron")).unwrap(),
        ciborium::from_reader(&include_bytes!("../data/format-2/slots.cbor")[..]).unwrap(),
        rmp_serde::from_slice(include_bytes!("../data/format-2/slots.msgpack")).unwrap(),
    ];
    let nameless: [Slot; 2] = [
        rmp_serde::from_slice(include_bytes!("../data/format-2/slot.msgpack")).unwrap(),
        postcard::from_bytes(include_bytes!("../data/format-2/slot.postcard")).unwrap(),
    ];
    for Slot { battle, replay } in wrapped.into_iter().flat_map(Slots::all).chain(nameless) {
        let again: Replay<Stock> =
            postcard::from_bytes(&postcard::to_allocvec(&replay).unwrap()).unwrap();
        let ends = [battle, replay.play(&mut ()).unwrap(), again.play(&mut ()).unwrap()];
        assert_eq!(ends.map(|battle| battle.checksum().unwrap()), [0x399f_4fcf_cbf5_fc57; 3]);
    }
}
