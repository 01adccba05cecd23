//! How often does this party win, and at what figure is the fight even?

mod change;
mod chart;
#[path = "../shared/encounter/mod.rs"]
mod encounter;
mod ledger;
#[path = "../shared/rate.rs"]
mod rate;
mod report;
mod sweep;
mod table;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

use self::{
    encounter::{Encounter, Fight, Result},
    report::{Report, Results},
    sweep::Sweep,
};

/// Plays an encounter many times, and prints win rates with 95% confidence intervals, the spread of rounds, each entity's damage and falls, and each move's uses and damage.
#[derive(Parser)]
#[command(
    after_help = "Example: balance examples/encounter.toml --sweep enemies.1.stats.max_hp=100..160 --step 5 --svg hp.svg"
)]
struct Options {
    /// The encounter, in TOML
    file: PathBuf,
    /// Battles to play, for each value of a sweep [default: 1000000, or 100000 in a sweep]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    battles: Option<u64>,
    /// The first seed
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=1 << 63))]
    seed: u64,
    /// Vary one figure, both ends included. In the key, an entity or a move is its name or its number from 1, as in "enemies.Brine Hag.moves.Lash.weight"
    #[arg(long, value_name = "KEY=FROM..TO")]
    sweep: Option<String>,
    /// The sweep's step [default: a tenth of its range]
    #[arg(long, requires = "sweep")]
    step: Option<String>,
    /// Draw the sweep as a chart
    #[arg(long, value_name = "FILE", requires = "sweep")]
    svg: Option<PathBuf>,
    /// Write the results as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("balance: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let encounter = Encounter::read(&options.file)?;
    let sweep = options
        .sweep
        .as_deref()
        .map(|sweep| Sweep::parse(sweep, options.step.as_deref()))
        .transpose()?;
    check_outputs(options)?;
    // Every value is checked before any is played.
    let (documents, battles): (Vec<_>, Vec<Fight>) = match &sweep {
        None => (vec![encounter.document.clone()], vec![Fight::of(&encounter.document)?]),
        Some(sweep) => sweep
            .values()
            .map(|value| encounter.with(&sweep.key, sweep.toml(value)))
            .collect::<Result<_>>()?,
    };
    for warning in documents.last().map(|document| encounter.warnings(document)).unwrap_or_default()
    {
        eprintln!("balance: warning: {}: {warning}", options.file.display());
    }

    let each = options.battles.unwrap_or(if sweep.is_some() { 100_000 } else { 1_000_000 });
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} battles, {eta} left")?;
    let progress = ProgressBar::new(each * battles.len() as u64).with_style(style);
    let results = battles.iter().map(|battle| play(battle, options.seed, each, &progress));
    let results = results.collect::<Result<_>>()?;
    progress.finish_and_clear();

    let report = Report { title: encounter.title, sweep, results };
    match io::stdout().write_all(report.to_string().as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
        _ => {}
    }
    let write = |path: &Path, bytes| {
        fs::write(path, bytes).map_err(|error| format!("{}: {error}", path.display()))
    };
    if let Some(path) = &options.csv {
        write(path, table::write(&report)?)?;
    }
    if let (Some(path), Some(sweep)) = (&options.svg, &report.sweep) {
        write(path, chart::draw(&report, sweep)?.into_bytes())?;
    }
    Ok(())
}

/// Results merge, so the work can go in slices that move the progress bar.
fn play(battle: &Fight, first_seed: u64, battles: u64, progress: &ProgressBar) -> Result<Results> {
    const SLICE: u64 = 20_000;
    let (mut results, end) = (Results::default(), first_seed + battles);
    for start in (first_seed..end).step_by(SLICE as usize) {
        let slice = battle.simulate(start..end.min(start + SLICE))?;
        progress.inc(slice.tally.battles());
        results.tally.merge(&slice.tally);
        results.ledger.add(slice.ledger);
    }
    Ok(results)
}

/// Refuses, before the long part, an output with no folder or one that would overwrite another file.
fn check_outputs(options: &Options) -> Result<()> {
    let mut taken = vec![options.file.canonicalize()?];
    for path in [&options.csv, &options.svg].into_iter().flatten() {
        let absolute = std::path::absolute(path)?;
        let (Some(folder), Some(name)) = (absolute.parent(), absolute.file_name()) else {
            return Err(format!("{} is not a file name", path.display()).into());
        };
        let folder =
            folder.canonicalize().map_err(|error| format!("{}: {error}", folder.display()))?;
        let real = absolute.canonicalize().unwrap_or_else(|_| folder.join(name));
        if taken.contains(&real) {
            return Err(
                format!("{} is already the encounter or another output", path.display()).into()
            );
        }
        taken.push(real);
    }
    Ok(())
}
