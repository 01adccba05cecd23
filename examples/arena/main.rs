//! A monster battler for two players, who plan in secret and meet only through a server.
//! Watch two AIs, or take the red team with `--play`.

mod ai;
mod client;
mod game;
mod moves;
mod roster;
mod server;
mod story;

use std::{error::Error, io, path::PathBuf, process::ExitCode};

use clap::Parser;
use miniboss::{Rolls, Side};

use self::{client::Client, server::Server};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Two teams of monsters meet, and both choose their moves in secret.
#[derive(Parser)]
struct Options {
    /// A TOML file of moves, species and teams, in place of examples/arena/roster.toml
    roster: Option<PathBuf>,
    /// Play the red team yourself
    #[arg(long)]
    play: bool,
    /// The seed of the dice and of the AIs
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse())
        && error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe)
    {
        eprintln!("arena: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(options: &Options) -> Result<()> {
    let setup = options.roster.as_deref().map_or(roster::parse(roster::SHIPPED), roster::read)?;
    // Each has a seed of its own, so that no AI holds the battle's dice or its rival's.
    let [dice, red, blue] = Rolls::seeded(options.seed, ai::seeds);
    let mut server = Server::start(setup.seed(dice))?;
    let mut red = Client::new(Side::Party, (!options.play).then_some(red), io::stdout());
    let mut blue = Client::new(Side::Enemies, Some(blue), io::sink());
    // This loop stands in for the network. The terminal is red's.
    while !red.has_left {
        for client in [&mut blue, &mut red] {
            if let Some(command) = client.answer(&server.update(client.side)?)? {
                server.receive(client.side, command)?;
            }
        }
    }
    Ok(())
}
