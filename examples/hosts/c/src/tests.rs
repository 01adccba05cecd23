//! Panics, which a C program cannot cause. `tests/check.c` tests the rest of the interface.

use std::{cell::Cell, ffi::CStr, mem::MaybeUninit};

use super::*;

thread_local! {
    static PANIC_NEXT: Cell<bool> = const { Cell::new(false) };
}

pub fn panic_if_asked() {
    assert!(!PANIC_NEXT.take(), "on request");
}

/// Once lit, panics as its duel is dropped.
#[derive(Default)]
pub struct Fuse {
    lit: bool,
}

impl Drop for Fuse {
    fn drop(&mut self) {
        assert!(!self.lit, "in a destructor");
    }
}

const SETTINGS: DuelSettings = DuelSettings { seed: 1, hero_hp: 90, boss_hp: 90, round_limit: 9 };

fn start() -> *mut Duel {
    let mut duel = ptr::null_mut();
    assert_eq!(unsafe { duel_new(&SETTINGS, &mut duel) }, DuelResult::Ok);
    duel
}

fn last_error() -> String {
    let mut message = ptr::null();
    assert_eq!(unsafe { duel_last_error(&mut message) }, DuelResult::Ok);
    unsafe { CStr::from_ptr(message) }.to_str().unwrap().into()
}

#[test]
fn every_function_in_the_header_catches_a_panic() {
    let duel = start();
    let calls: [(&str, &dyn Fn() -> DuelResult); 9] = unsafe {
        [
            ("new", &|| duel_new(&SETTINGS, &mut ptr::null_mut())),
            ("step", &|| duel_step(duel)),
            ("choose", &|| duel_choose(duel, 0, 0, 0)),
            ("view", &|| duel_view(duel, MaybeUninit::uninit().as_mut_ptr())),
            ("checksum", &|| duel_checksum(duel, &mut 0)),
            ("save", &|| duel_save(duel, ptr::null_mut(), 0, &mut 0)),
            ("load", &|| duel_load(ptr::null(), 0, &mut ptr::null_mut())),
            ("free", &|| duel_free(duel)),
            ("last_error", &|| duel_last_error(&mut ptr::null())),
        ]
    };
    let declared = include_str!("../duel.h").lines().filter_map(|line| {
        let (head, _) = line.split_once('(').filter(|_| !line.starts_with(" *"))?;
        Some(head.split_once("duel_")?.1)
    });
    assert_eq!(declared.collect::<Vec<_>>(), calls.map(|(name, _)| name));

    for (name, call) in calls {
        PANIC_NEXT.set(true);
        assert_eq!(call(), DuelResult::Panicked, "{name}");
        assert_eq!(last_error(), "the game panicked: on request");
    }
    assert_eq!(unsafe { duel_free(duel) }, DuelResult::Ok);
}

#[test]
fn a_duel_that_panics_in_play_can_only_be_freed() {
    let (duel, bystander) = (start(), start());
    unsafe {
        let result = guarded(|| (*duel).play(|battle, _| panic!("in round {}", battle.round())));
        assert_eq!(result, DuelResult::Panicked);
        assert_eq!(last_error(), "the game panicked: in round 0");

        let results = [
            duel_step(duel),
            duel_choose(duel, 0, 0, 0),
            duel_view(duel, MaybeUninit::uninit().as_mut_ptr()),
            duel_checksum(duel, &mut 0),
            duel_save(duel, ptr::null_mut(), 0, &mut 0),
        ];
        assert_eq!(results, [DuelResult::Panicked; 5]);
        assert_eq!(last_error(), "an earlier panic broke this duel");
        assert_eq!(
            [duel_step(bystander), duel_free(bystander), duel_free(duel)],
            [DuelResult::Ok; 3]
        );
    }
}

#[test]
fn freeing_catches_a_panic_in_a_destructor() {
    let duel = start();
    unsafe {
        (*duel).fuse.lit = true;
        assert_eq!(duel_free(duel), DuelResult::Panicked);
    }
    assert_eq!(last_error(), "the game panicked: in a destructor");
}
