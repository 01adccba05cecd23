//! A search player, beside always attacking and random play, in a hard fight of the `jrpg` example.
//!
//! The player is `player.rs`, which can be copied into any game. This file runs the contest.

#[path = "../jrpg/cast.rs"]
mod cast;
#[path = "../jrpg/game.rs"]
mod game;
#[path = "../jrpg/gauge.rs"]
#[expect(dead_code, reason = "no turn bar is shown")]
mod gauge;
mod player;
#[path = "../shared/rate.rs"]
mod rate;
#[path = "../jrpg/referee.rs"]
mod referee;
#[path = "../jrpg/skills.rs"]
mod skills;

use std::{
    error::Error,
    io::{self, Write},
    process::ExitCode,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

use clap::Parser;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use miniboss::*;

use self::{game::Game, rate::Rate};

/// A debug build plays about a hundred times slower.
const BATTLES: u64 = if cfg!(debug_assertions) { 10 } else { 120 };
const PLAYOUTS: u32 = if cfg!(debug_assertions) { 50 } else { 200 };

/// Plays a hard fight with three players, and prints their win rates with 95% confidence intervals.
#[derive(Parser)]
struct Options {
    /// Battles for each player
    #[arg(long, default_value_t = BATTLES, value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    battles: u64,
    /// Playouts at each prompt, shared among its commands
    #[arg(long, default_value_t = PLAYOUTS, value_parser = clap::value_parser!(u32).range(1..))]
    playouts: u32,
    /// The first seed
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=1 << 63))]
    seed: u64,
}

/// A measure that only moves the progress bar.
struct Ticks<'a>(&'a ProgressBar);

impl Sink<Game> for Ticks<'_> {
    fn record(&mut self, _: Event<Game>, _: Cast<Game>) {}
}

impl Measure<Game> for Ticks<'_> {
    fn finish(&mut self, _: u64, _: &Battle<Game>) {
        self.0.inc(1);
    }

    fn merge(&mut self, _: Self) {}
}

fn main() -> ExitCode {
    let printed = contest(&Options::parse()).and_then(|report| {
        match io::stdout().write_all(report.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    });
    if let Err(error) = printed {
        eprintln!("search: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn contest(&Options { battles, playouts, seed }: &Options) -> Result<String, Box<dyn Error>> {
    if cfg!(debug_assertions) {
        eprintln!("search: this is a debug build, so it plays few battles. Use --release.");
    }
    let [_, summoner, _, reflect] = cast::minibosses();
    let battle = Setup::new(Game, cast::party(), [summoner, reflect]).start()?;
    let seeds = || seed..seed + battles;

    let attacking = simulate(&battle, seeds());
    let (random, ()) = simulate_with(
        &battle,
        seeds(),
        |_, prompt, rolls| player::at_random(prompt, rolls),
        || (),
    )?;

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} battles, {eta} left")?;
    let progress = ProgressBar::new(battles).with_style(style);
    let (positions, began) = (AtomicU64::new(0), Instant::now());
    let (searching, _) = simulate_with(
        &battle,
        seeds(),
        |battle, prompt, rolls| {
            let verdict = player::search(battle, prompt, playouts, rolls);
            positions.fetch_add(verdict.positions, Relaxed);
            verdict.command
        },
        || Ticks(&progress),
    )?;
    let (positions, seconds) = (positions.into_inner(), began.elapsed().as_secs_f64());
    progress.finish_and_clear();

    let enemies: Vec<&str> = battle.living(Side::Enemies).map(Entity::name).collect();
    let [attacking, random, searching] =
        [attacking, random, searching].map(|tally| Rate::of(&tally, Outcome::PartyWon));
    Ok(format!(
        "The party against {}\n\
         Wins in {battles} battles each, with 95% confidence intervals\n\n\
         always attacking  {attacking}\n\
         random play       {random}\n\
         search            {searching}\n\n\
         The search saw {} positions in {seconds:.1} s: {} a second.\n",
        enemies.join(" and "),
        HumanCount(positions),
        HumanCount((positions as f64 / seconds) as u64),
    ))
}
