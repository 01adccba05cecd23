//! The stored files have all that the format can hold, as decoders other than the library's see them.

use std::collections::BTreeSet;

use ciborium::Value;

use super::{file, named};
use crate::tamper::{FOOTER, HEADER};

/// The head of an item, in the terms of RFC 8949.
pub struct Head {
    pub major: u8,
    /// Below 24 it is the argument. From 24 to 27 that has 1, 2, 4 or 8 bytes, and with 31 there is none.
    information: u8,
    pub argument: u64,
    /// Where it ends in the file, with a string's contents.
    pub end: usize,
}

/// Every head of a file's body, in order. `ciborium` would not say how wide each is.
pub fn heads(file: &[u8]) -> Vec<Head> {
    fn item(file: &[u8], at: &mut usize, heads: &mut Vec<Head>) {
        const BREAK: u8 = 0xff;
        let (major, information) = (file[*at] >> 5, file[*at] & 31);
        let width = if (24..28).contains(&information) { 1 << (information - 24) } else { 0 };
        let bytes = file[*at + 1..][..width].iter();
        let wide = bytes.fold(0, |number, &byte| number << 8 | u64::from(byte));
        let argument = if width == 0 { information.into() } else { wide };
        *at += 1 + width + if matches!(major, 2 | 3) { argument as usize } else { 0 };
        heads.push(Head { major, information, argument, end: *at });
        match major {
            4 | 5 if information == 31 => {
                while file[*at] != BREAK {
                    item(file, at, heads);
                }
                *at += 1;
            }
            4 => (0..argument).for_each(|_| item(file, at, heads)),
            5 => (0..2 * argument).for_each(|_| item(file, at, heads)),
            6 => item(file, at, heads),
            _ => {}
        }
    }
    let (mut at, mut heads) = (HEADER, Vec::new());
    item(file, &mut at, &mut heads);
    assert_eq!((&file[4..6], at), (&[3, 0][..], file.len() - FOOTER));
    heads
}

#[test]
fn the_files_have_every_kind_of_cbor_item_and_no_other() {
    let kind = |head: &Head| match (head.major, head.information) {
        (6, _) => (6, head.argument),
        (0..6, 0..24) => (head.major, 0),
        (major, information) => (major, information.into()),
    };
    // No length needs 8 bytes, since a file has at most 64 MiB.
    let expected: [(u8, &[u64]); 8] = [
        (0, &[0, 24, 25, 26, 27]),
        (1, &[0, 24, 25, 26, 27]),
        (2, &[0, 24, 25, 26]),
        (3, &[0, 24, 25, 26]),
        (4, &[0, 24, 25, 26, 31]),
        (5, &[0, 24, 25, 26, 31]),
        // Bignums of each sign, a ratio, a `Some`, a tuple and a tuple struct.
        (6, &[2, 3, 4, 19_778, 19_779, 19_780]),
        // `false`, `true`, `null`, `undefined`, and floats of 32 and 64 bits.
        (7, &[20, 21, 22, 23, 26, 27]),
    ];
    let expected: BTreeSet<_> = expected
        .into_iter()
        .flat_map(|(major, kinds)| kinds.iter().map(move |&kind| (major, kind)))
        .collect();
    let kinds = |name| heads(&file(name)).iter().map(kind).collect::<BTreeSet<_>>();
    // `values` compares all that these two hold.
    assert_eq!(&kinds("vault.save") | &kinds("vault-long.save"), expected);
    for name in named(".save").chain(named(".replay")) {
        assert!(kinds(name).is_subset(&expected), "{name}");
    }
}

fn body(name: &str) -> Value {
    let file = file(name);
    ciborium::from_reader(&file[HEADER..file.len() - FOOTER]).unwrap()
}

/// Adds `key:word` for each word under a key: a scalar, a key of a map, or one of those in a list.
fn add_pairs(key: &str, value: &Value, pairs: &mut BTreeSet<String>) {
    let word = match value {
        Value::Map(entries) => {
            for (inner, value) in entries {
                add_pairs(key, inner, pairs);
                add_pairs(inner.as_text().unwrap(), value, pairs);
            }
            return;
        }
        Value::Array(items) => return items.iter().for_each(|item| add_pairs(key, item, pairs)),
        Value::Tag(4, _) => "ratio".into(),
        Value::Tag(_, inner) => return add_pairs(key, inner, pairs),
        Value::Text(text) => text.replace(' ', "_"),
        Value::Integer(number) => i128::from(*number).to_string(),
        Value::Bool(flag) => flag.to_string(),
        _ => "null".into(),
    };
    pairs.insert(format!("{key}:{word}"));
}

/// Each line of `expected` is a key, and then words that some file must have under it.
fn have(names: impl Iterator<Item = &'static str>, expected: &str) {
    let mut pairs = BTreeSet::new();
    for name in names.filter(|name| !name.starts_with("vault")) {
        add_pairs("", &body(name), &mut pairs);
    }
    let lines = expected.lines().filter_map(|line| line.trim().split_once(": "));
    let expected =
        lines.flat_map(|(key, words)| words.split(' ').map(move |word| format!("{key}:{word}")));
    assert_eq!(expected.filter(|pair| !pairs.contains(pair)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_saves_have_every_kind_of_state() {
    let expected = "
        stage: Running Prompt Planning Over Scheduled Extended WithPlayers OldWaits
        dice: Seeded Low High
        presence: Fallen Fled Dismissed Reserve
        entities: targetable started phase summoner claims
        lasts: UntilNextTurn UntilRoundEnd Turns Rounds
        begun: false true
        intent: null telegraph
        mechanic: 0 2 15 50
        friendly: false true
        telegraph: Move
        planned_by: null Controller Player Hidden
        plan: Attack Defend Skill
        cost: null ratio
        delayed: false true
        fired: entity part threshold next
        next: null ratio
        carries: id carry
        standing: AfterRound Due WithController WithPlayer Hidden
        answer: null Skill
        resume: AtRest BeforePlans BeforeAction AfterAction AfterRound
        sets: 0 1 2
        cut: false true
        missed_plans: 2
        viewer: null Party Enemies";
    have(named(".save"), expected);
}

#[test]
fn the_saves_have_every_key_of_a_move_table() {
    let expected = "
        Table: opening sequence moves phases progress
        phases: hp_below opening sequence moves
        moves: name warning sudden says urgent weight once max_in_a_row every from_turn target does
        moves: hp_above hp_below has lacks target_has target_lacks allies_at_least allies_at_most
        does: strike blows tags gain give turns rounds lasts lose dispel heal summon count max_adds own
        target: default random weakest all_opponents itself weakest_ally
        strike: 8 150%
        heal: 6 5%
        lose: buffs debuffs Shield
        dispel: buffs Poison
        give: Stun Poison
        own: Bow Pickpocket
        progress: phase turn since step has_drawn next last run used threshold
        has_drawn: false true
        used: Call";
    have(named(".save"), expected);
}

#[test]
fn the_replays_have_every_kind_of_step() {
    let expected = "
        stage: NotStarted
        plans: Never EachRound EachTurn
        legend: null statuses shapes
        steps: null By Forced End Pick Attack
        action: Attack Defend Flee Pass Skill";
    have(named(".replay"), expected);

    let crowd = body("stock-crowd.replay");
    let steps = crowd.as_array().unwrap()[2].as_map().unwrap()[2].1.as_array().unwrap();
    let unchecked = steps.iter().filter(|step| step.as_array().unwrap()[1].is_null());
    assert!(
        (1..steps.len()).contains(&unchecked.count()),
        "only some of a crowd's steps are checked"
    );
}
