//! One new status and one phased boss, with no `dyn` and no change to the library.

use std::io::Write;

use miniboss::*;

/// A status is a marker. Its state, here the stacks of burn, lives in the entity's `Effects`.
struct Burn;

impl Status for Burn {
    const NAME: &'static str = "Burn";
    const POLARITY: Polarity = Polarity::Debuff;
    type State = u32;

    // Burns add up, to 5 stacks.
    fn merge(held: u32, new: u32) -> Merge<u32> {
        Merge::Combine(held.saturating_add(new).min(5))
    }

    fn strength(stacks: u32) -> impl Into<i64> {
        stacks
    }

    fn turn_end(stacks: &mut u32) -> Option<Tick> {
        Some(Tick::Pierce(Strike::new(*stacks)))
    }
}

// The role picks the slot. Burn neither absorbs, reflects nor multiplies.
impl Passive for Burn {}

/// A mechanic: its attacks burn. It works under any rules that have `Burn`.
#[derive(Clone, Debug)]
struct Scorching;

impl<R: Has<Burn>> Controller<R> for Scorching {
    fn act(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        let Some(target) = ctx.target() else { return Choice::Defer };
        // Under a referee, the blow may miss or another may take it.
        if let Some(hit) = ctx.strike(target, ctx.me().atk()) {
            ctx.apply(hit.target, Burn, 2, Lasts::Turns(2));
        }
        Choice::Done
    }
}

/// Another: every second turn it announces a blast on the whole party. The engine deals the blast
/// as the next action, or says why not, so the telegraph cannot lie.
#[derive(Clone, Debug, Default)]
struct Erupting(Cadence);

impl Controller<Game> for Erupting {
    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        if self.0.first_then_every(2) {
            ctx.announce(Intent::new(Omen::Eruption).strikes(12, 1));
        }
    }
}

/// The game's telegraphs, which include the stock ones.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Omen {
    Stock(Telegraph),
    Eruption,
}

impl From<Telegraph> for Omen {
    fn from(telegraph: Telegraph) -> Self {
        Self::Stock(telegraph)
    }
}

impl std::fmt::Display for Omen {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Stock(telegraph) => telegraph.fmt(f),
            Self::Eruption => f.write_str("The ground begins to glow..."),
        }
    }
}

// A tuple runs several mechanics at once, and `Phases` swaps them at a threshold.
type CinderKing = Phases<(ShieldedMiniboss, Scorching), (EnragedMiniboss, Erupting)>;

rules! {
    struct Game {
        type Effects = Effects<Shield, (), Enrage, Burn>;
        enum Mind { CinderKing(CinderKing) }
        type Telegraph = Omen;
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let king = CinderKing::new(
        (ShieldedMiniboss::default(), Scorching),
        Ratio::percent(60),
        Default::default(),
    );
    let party = [
        Spawn::new("Knight", Stats::new(110, 20, 4, 12)),
        Spawn::new("Rogue", Stats::new(70, 18, 2, 7)),
    ];
    let boss = Spawn::new("Cinder King", Stats::new(180, 12, 3, 9)).controller(king);

    let mut log = CombatLog::new();
    Setup::new(Game, party, [boss]).start()?.run(&mut log);
    match write!(std::io::stdout(), "{log}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
