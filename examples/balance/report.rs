//! Results as text.

use std::fmt;

use miniboss::{Outcome, Side, Tally};

use crate::{
    encounter::printable,
    ledger::{Account, Ledger, MOVE_FIGURES, NO_MOVE},
    rate::Rate,
    sweep::Sweep,
};

pub const OUTCOMES: [(Outcome, &str); 4] = [
    (Outcome::PartyWon, "party wins"),
    (Outcome::EnemiesWon, "enemies win"),
    (Outcome::Draw, "draws"),
    (Outcome::Timeout, "timeouts"),
];

pub struct Report {
    pub title: String,
    pub sweep: Option<Sweep>,
    /// One for each value of the sweep, or just one.
    pub results: Vec<Results>,
}

/// What came of one fight's battles.
#[derive(Default)]
pub struct Results {
    pub tally: Tally,
    pub ledger: Ledger,
}

impl Results {
    /// The rounds, and the HP that the party and the enemies have left.
    pub fn means(&self) -> [f64; 3] {
        let hp_left = |side: Side| self.tally.mean_hp_left(side);
        [self.tally.mean_rounds(), hp_left(Side::Party), hp_left(Side::Enemies)]
    }

    pub fn means_of(&self, account: &Account) -> [f64; 4] {
        self.per_battle(account.sums)
    }

    pub fn per_battle<const N: usize>(&self, sums: [u128; N]) -> [f64; N] {
        sums.map(|sum| sum as f64 / self.tally.battles() as f64)
    }

    fn write_summary(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (outcome, name) in OUTCOMES {
            writeln!(f, "{name:<12}{}", Rate::of(&self.tally, outcome))?;
        }
        let [rounds, party, enemies] = self.means();
        let [least, low, median, high, most] = self.ledger.spread_of_rounds();
        writeln!(
            f,
            "\nOn average: {rounds:.1} rounds, leaving the party {party:.1} HP and the enemies {enemies:.1}.\n\
             Rounds: {least} to {most}. The median is {median}, and the middle 90% last {low} to {high}.\n\n\
             For each entity, in an average battle:"
        )?;
        self.write_entities(f)
    }

    /// Names come last, so that the columns line up in any script.
    fn write_entities(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{:>10}{:>10}{:>10}{:>10}", "dealt", "taken", "absorbed", "falls")?;
        for side in [Side::Party, Side::Enemies] {
            for account in self.ledger.accounts.iter().filter(|one| one.holder.side == side) {
                let [dealt, taken, absorbed, falls] = self.means_of(account);
                let name = account.holder.label();
                write!(f, "{dealt:>10.1} {taken:>9.1} {absorbed:>9.1} ")?;
                match account.holder.number {
                    Some(_) => writeln!(f, "{:>8.2}%  {name}", falls * 100.0)?,
                    None => writeln!(f, "{falls:>8.2}x  {name}")?,
                }
            }
        }
        self.write_moves(f)
    }

    fn write_moves(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for account in self.ledger.accounts.iter().filter(|one| !one.moves.is_empty()) {
            let headings = MOVE_FIGURES.map(|figure| format!("{figure:>10}")).concat();
            writeln!(f, "\n{headings}  moves of {}", account.holder.label())?;
            for (name, sums) in
                account.moves.iter().filter(|(name, sums)| name != NO_MOVE || sums[0] > 0)
            {
                let [uses, dealt, poison, healed] = self.per_battle(*sums);
                let uses = if sums[0] == 0 { "never".into() } else { format!("{uses:.2}") };
                writeln!(
                    f,
                    "{uses:>10} {dealt:>9.1} {poison:>9.1} {healed:>9.1}  {}",
                    printable(name)
                )?;
            }
        }
        Ok(())
    }
}

impl Report {
    /// Each value of the sweep with the party's rate of wins.
    pub fn wins(&self, sweep: &Sweep) -> Vec<(u32, Rate)> {
        let wins = self.results.iter().map(|results| Rate::of(&results.tally, Outcome::PartyWon));
        sweep.values().zip(wins).collect()
    }

    fn write_sweep(&self, sweep: &Sweep, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "{}\n{:>10}  {:<27}{:>8}{:>12}{:>10}{:>10}",
            sweep.key, "value", " party wins", "rounds", "middle 90%", "party HP", "enemy HP"
        )?;
        let wins = self.wins(sweep);
        for ((value, rate), results) in wins.iter().zip(&self.results) {
            let [rounds, party, enemies] = results.means();
            let [_, low, _, high, _] = results.ledger.spread_of_rounds();
            let (value, middle) = (sweep.show(*value), format!("{low} to {high}"));
            writeln!(
                f,
                "{value:>10}  {rate}{rounds:>8.1}{middle:>12}{party:>10.1}{enemies:>10.1}"
            )?;
        }

        let is_an_end = |&(at, _): &(usize, _)| at == 0 || at == wins.len() - 1;
        for (at, results) in self.results.iter().enumerate().filter(is_an_end) {
            writeln!(f, "\nFor each entity, in an average battle at {}:", sweep.show(wins[at].0))?;
            results.write_entities(f)?;
        }

        let even: Vec<String> = (wins.iter().zip(&wins[1..]))
            .filter(|((_, a), (_, b))| (a.share < 0.5) != (b.share < 0.5))
            .map(|((from, _), (to, _))| {
                format!("between {} and {}", sweep.show(*from), sweep.show(*to))
            })
            .collect();
        match &even[..] {
            [] => writeln!(f, "\nThe fight is not even anywhere in this range."),
            even => writeln!(f, "\nThe fight is even {}.", even.join(", and ")),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (first, title) = (&self.results[0], &self.title);
        let battles = first.tally.battles();
        let each = if self.sweep.is_some() { " for each value" } else { "" };
        let s = if battles == 1 { "" } else { "s" };
        writeln!(f, "{title}\n{battles} battle{s}{each}, with 95% confidence intervals\n")?;
        match &self.sweep {
            None => first.write_summary(f),
            Some(sweep) => self.write_sweep(sweep, f),
        }
    }
}
