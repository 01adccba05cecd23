//! A small deck-builder in four fights. Watch it play at random, or play it with `--play`.

mod deck;
mod game;
mod moves;
mod table;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;
use miniboss::{BattleEngine, CombatLog, Event, Outcome, Rolls};

use self::{game::Game, moves::FIGHTS};

/// Whether the game takes the two options that only make it faster: hearing fewer kinds of event, and
/// vouching for its candidates. The benchmark builds it both ways.
const TUNED: bool = false;

/// A lighthouse keeper with a deck of cards meets what comes out of the sea.
#[derive(Parser)]
struct Options {
    /// Play the cards yourself
    #[arg(long)]
    play: bool,
    /// The seed of the shuffles and of the foes' moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> ExitCode {
    match run(&Options::parse(), &mut io::stdout().lock()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("cards: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(options: &Options, out: &mut impl Write) -> io::Result<()> {
    let mut wins = 0;
    for (number, fight) in (1..).zip(FIGHTS) {
        writeln!(out, "\n=== Fight {number} of {}: {fight:?} ===", FIGHTS.len())?;
        let seed = options.seed.wrapping_mul(FIGHTS.len() as u64).wrapping_add(number);
        let mut battle = game::setup(fight).seed(seed).start().map_err(io::Error::other)?;
        match Rolls::seeded(seed, |rolls| play(&mut battle, options.play, rolls, out))? {
            Some(outcome) => wins += u32::from(outcome == Outcome::PartyWon),
            None => return writeln!(out, "\nFarewell."),
        }
    }
    writeln!(out, "\nThe keeper won {wins} of {} fights.", FIGHTS.len())
}

/// Plays one fight. `None` if the player quits.
fn play(
    battle: &mut BattleEngine<Game>,
    is_human: bool,
    rolls: &mut Rolls,
    out: &mut impl Write,
) -> io::Result<Option<Outcome>> {
    let mut log = CombatLog::new();
    loop {
        let outcome = battle.run(&mut log);
        for entry in log.entries() {
            match (entry.event, entry.event.entity().and_then(|id| battle.entity(id))) {
                (Event::RoundStarted { .. }, _) => writeln!(out, "\n{entry}")?,
                (Event::Announced { .. }, Some(foe)) => {
                    writeln!(out, "  >>> {} {}.", foe.name(), entry.text)?;
                }
                (Event::StatsChanged { hp, .. }, Some(foe)) => {
                    writeln!(out, "  {} rises from the sea, with {hp} HP.", foe.name())?;
                }
                _ => writeln!(out, "  {entry}")?,
            }
        }
        log.clear();
        let Some(prompt) = battle.prompt() else { return Ok(outcome) };
        let command = if is_human {
            table::ask(&mut io::stdin().lock(), out, battle, prompt)?
        } else {
            Some(game::at_random(prompt, |bound| rolls.roll(bound)))
        };
        let Some(command) = command else { return Ok(None) };
        battle.submit(prompt.id(), command, &mut log).map_err(io::Error::other)?;
    }
}

#[test]
fn a_fight_is_set_up_played_and_cloned_without_allocating() {
    let counted = allocation_counter::measure(|| {
        for (seed, fight) in (0..40).zip(FIGHTS.into_iter().cycle()) {
            let mut battle = game::setup(fight).seed(seed).start().unwrap();
            while battle.run(&mut ()).is_none() {
                battle = battle.clone();
                let roll = |bound| Rolls::seeded(battle.turns(), |rolls| rolls.roll(bound));
                let command = game::at_random(battle.prompt().unwrap(), roll);
                battle.submit(game::KEEPER, command, &mut ()).unwrap();
            }
            assert_ne!(battle.outcome(), Some(Outcome::Timeout));
        }
    });
    assert_eq!(counted.count_total, 0);
}
