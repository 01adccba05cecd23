//! A program with no `std`. It has its own panic handler, so it fails to build if the library or
//! any dependency links `std`, which has one too. The C library stands in for a board's runtime.

#![no_std]
#![no_main]

use core::alloc::{GlobalAlloc, Layout};

use miniboss::*;

#[link(name = "c")]
unsafe extern "C" {}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::abort() }
}

// A desktop's prebuilt `alloc` names these two, though nothing unwinds. A board's does not.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_Resume() -> ! {
    unreachable!()
}

struct CHeap;

// SAFETY: `aligned_alloc` returns null or a block of this size and alignment, which `free` takes.
unsafe impl GlobalAlloc for CHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { libc::aligned_alloc(layout.align(), layout.pad_to_align().size()).cast() }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { libc::free(block.cast()) }
    }
}

#[global_allocator]
static HEAP: CHeap = CHeap;

fn works() -> Option<bool> {
    let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12));
    let saved = Setup::new(Stock, [hero], [shielded_miniboss()]).start().ok()?.save().ok()?;
    let mut battle = BattleEngine::<Stock>::load(&saved).ok()?;
    let won = battle.run(&mut CombatLog::new()) == Some(Outcome::PartyWon) && battle.round() == 10;

    let none = EffectColumns::from_iter([Effects::<Shield, Reflect, Enrage>::default()]);
    let mut hp = [40];
    Batch::new(
        Rows::new(&[20], &mut [1], &mut none.clone()),
        Rows::new(&[4], &mut hp, &mut { none }),
    )
    .run(&mut DamageColumns::default())
    .ok()?;
    Some(won && hp == [24])
}

#[unsafe(no_mangle)]
extern "C" fn main() -> libc::c_int {
    if works() == Some(true) { libc::EXIT_SUCCESS } else { libc::EXIT_FAILURE }
}
