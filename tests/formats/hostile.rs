//! A small file cannot ask for much memory or work, and a large one gets a short error.

use miniboss::{limits::MAX_LOAD_BYTES, *};
use proptest::prelude::any;

use crate::{
    chaos::Choices,
    museum::Museum,
    seeded::check,
    tamper::{FOOTER, HEADER, altered, mend},
    versions::{duel, message, saved, version},
};

saved! {
    #[serde(transparent)] struct Tree(Vec<Tree>);
    struct Unit;
    #[serde(default)] struct Large { cells: [[u64; 32]; 32] }
    enum Payload { #[default] Nothing, Tree(Tree), Units(Vec<Unit>), Boxes(Vec<Box<Large>>), Slots(Vec<Option<Large>>), Loose(Loose) }
    #[serde(untagged)] enum Loose { #[default] Nothing, List(Vec<Loose>) }
}

version!(Game, (), Payload);

/// `file` with `new` in the place of the last `old`.
fn replaced(file: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let body = &file[..file.len() - FOOTER];
    let at = body.windows(old.len()).rposition(|bytes| bytes == old).unwrap();
    let mut bytes = [&file[..at], new, &file[at + old.len()..]].concat();
    mend(&mut bytes);
    bytes
}

/// Loads with a main thread's stack, since a debug build has large frames. It gives the most that was
/// allocated.
fn load(bytes: &[u8]) -> (Result<(), LoadError>, usize) {
    on_a_large_stack(|| {
        let mut result = Ok(());
        let counted =
            allocation_counter::measure(|| result = BattleEngine::<Game>::load(bytes).map(drop));
        (result, counted.bytes_max as usize)
    })
}

fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn format_1(payload: &[u8]) -> Vec<u8> {
    replaced(&crate::tamper::format_1(b"MBSV", &duel(Game, (), Payload::Nothing)), &[0], payload)
}

#[test]
fn format_1_is_read_as_deep_as_it_was_written_and_no_deeper() {
    version!(Deep, (), Tree);
    on_a_large_stack(|| {
        let battle =
            BattleEngine::<Deep>::load(include_bytes!("../data/format-1/deep.save")).unwrap();
        assert_eq!(battle.checksum(), Ok(0xbcc0_51e2_5a08_daf8));
    });
    // The battle and the variant are levels too, and the last list is empty.
    let tree = |depth: usize| load(&format_1(&[vec![1; depth - 2], vec![0]].concat())).0;
    assert_eq!(
        [2_048, 2_049, 100_000].map(tree),
        [Ok(()), Err(LoadError::TooDeep), Err(LoadError::TooDeep)]
    );
}

#[test]
fn a_list_that_claims_2_to_the_56_unit_structs_is_refused() {
    let claim = [2, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 1];
    assert_eq!(load(&format_1(&claim)).0, Err(LoadError::TooCostly));
}

#[test]
fn a_byte_for_each_large_value_is_refused_within_the_limit() {
    let save = duel(Game, (), Payload::Nothing).save().unwrap();
    let list = |variant: &[u8], item: &[u8]| {
        let list = [b"\xa1\x65", variant, b"\x9f", &item.repeat(200_000), b"\xff"].concat();
        replaced(&save, b"\x67Nothing", &list)
    };
    // Each list claims 2^31 items, for which serde reserves 1 MiB.
    let claims = [b"\xa1\x64Tree", &b"\x9a\x7f\xff\xff\xff".repeat(100_000)[..]].concat();
    let files = [
        list(b"Boxes", b"\xa0"),
        list(b"Slots", b"\xf6"),
        // Serde copies its buffer at each level of an `untagged` enum.
        replaced(&list(b"Loose", b"\xf7"), b"Loose", &[b"Loose", &[0x81; 400][..]].concat()),
        replaced(&save, b"\x67Nothing", &claims),
        format_1(&[&[4, 0xc0, 0x9a, 0x0c][..], &[0; 200_000]].concat()),
    ];
    for bytes in files {
        let (result, allocated) = load(&bytes);
        assert_eq!(result, Err(LoadError::TooCostly));
        // A list that grows holds its old room and its new.
        assert!(allocated <= 3 * MAX_LOAD_BYTES, "{allocated}");
    }
}

#[test]
fn a_long_replay_takes_memory_in_proportion_to_its_file() {
    let empty = Recorder::new(duel(Game, (), Payload::Nothing)).replay().unwrap().save().unwrap();
    let steps: [&[u8]; 3] = [b"\x82\xf6\xf6", b"\x82\xf6\x1b12345678", b"\x82\x64Pass\xf6"];
    for step in steps {
        let bytes =
            replaced(&empty, b"\x80", &[b"\x9f", &step.repeat(100_000)[..], b"\xff"].concat());
        let counted = allocation_counter::measure(|| _ = Replay::<Game>::load(&bytes).unwrap());
        assert!(counted.bytes_max <= 6 * bytes.len() as u64, "{counted:?} for {}", bytes.len());
    }
}

#[test]
fn a_long_bad_name_gets_a_short_message() {
    let hero = Spawn::new("Hero", Stats::new(9, 1, 0, 1)).status(Guard, (), Lasts::Forever);
    let summoner = SummonerMiniboss::default().adds(Recipe::registered("imp"));
    let setup = Setup::new(Stock, [hero.clone()], [summoner_miniboss().controller(summoner)]);
    let save = setup.recipe("imp", hero.name("Imp").hp(8)).start().unwrap().save().unwrap();
    let long = [&[0x7a, 0, 16, 0, 0][..], &[1; 1 << 20]].concat();
    let names: [&[u8]; 7] = [
        b"\x65Guard",
        b"\x68Summoner",
        b"\x65Party",
        b"\x65every",
        b"\x67Forever",
        b"\x63imp",
        b"\x62hp",
    ];
    let mut files = Vec::from(names.map(|name| replaced(&save, name, &long)));
    files.push(replaced(&save, b"\x62hp\x09", &[b"\x62hp", &long[..]].concat()));
    files.push(replaced(&save, b"\x66recipe\x63imp", &[b"\x66recipe", &long[..]].concat()));
    files.push(replaced(&replaced(&save, b"\x62hp\x09", b"\x62hp\x0a"), b"\x64Hero", &long));
    let mut names_in_use = [
        &b"MBSV\x01\0"[..],
        &[0; HEADER - 6],
        &[1, 0x80, 0x80, 0x40],
        &long[5..],
        &[0; 1 + FOOTER],
    ]
    .concat();
    mend(&mut names_in_use);
    for bytes in files.into_iter().chain([names_in_use]) {
        let said = message(BattleEngine::<Stock>::load(&bytes));
        assert!(said.len() < 700, "{said:.700}");
    }
}

/// Alters `files` in one or two places. `load` says whether one opened, and some must.
pub fn fuzz(files: &[&[u8]], load: impl Fn(&[u8]) -> bool) {
    let loaded = std::cell::Cell::new(0);
    check(20, any::<u64>(), |seed| {
        let mut choices = Choices(seed);
        for file in files.iter().cycle().take(100) {
            let bytes = altered(file, &[0x1a, 255, 255, 255, 255], &mut choices);
            loaded.set(loaded.get() + u32::from(load(&bytes)));
        }
    });
    assert!(loaded.get() > 20, "only {} altered files opened", loaded.get());
}

#[test]
fn whatever_gets_past_the_integrity_check_with_every_kind_of_value_is_refused_or_plays_on() {
    let old = include_bytes!("../data/format-2/values.replay");
    let new = Recorder::resume(Replay::<Museum>::load(old).unwrap()).unwrap().replay().unwrap();
    fuzz(&[old, &new.save().unwrap()], |bytes| {
        Replay::<Museum>::load(bytes).map(|replay| replay.play(&mut ())).is_ok()
    });
}

#[test]
fn a_large_save_that_no_patch_has_touched_is_compared_at_no_cost() {
    saved! {
        struct Sparse { #[serde(default, skip_serializing_if = "Option::is_none")] pet: Option<u8>, bag: Vec<Sparse> }
    }
    // The set has it compared. Were each level passed over, that would be past the limit.
    version!(Game, std::collections::BTreeSet<u8>, Sparse);
    let leaves = Sparse { pet: None, bag: vec![Sparse::default(); 50_000] };
    let nested = (0..200).fold(leaves, |inner, _| Sparse { pet: None, bag: vec![inner] });
    on_a_large_stack(|| {
        let bytes = duel(Game, [1, 2].into(), nested.clone()).save().unwrap();
        assert!(BattleEngine::<Game>::load(&bytes).unwrap().shared() == &nested);
    });
}
