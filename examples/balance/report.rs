//! Results as text and as CSV.

use std::fmt;

use miniboss::{Outcome, Side, Tally};

use crate::{Result, sweep::Sweep};

const OUTCOMES: [(Outcome, &str); 4] = [
    (Outcome::PartyWon, "party wins"),
    (Outcome::EnemiesWon, "enemies win"),
    (Outcome::Draw, "draws"),
    (Outcome::Timeout, "timeouts"),
];

pub struct Report {
    pub title: String,
    pub sweep: Option<Sweep>,
    /// One for each value of the sweep, or just one.
    pub tallies: Vec<Tally>,
}

/// A share, and its 95% confidence interval.
#[derive(Clone, Copy)]
pub struct Rate {
    pub low: f64,
    pub share: f64,
    pub high: f64,
}

impl Rate {
    pub fn of(tally: &Tally, outcome: Outcome) -> Self {
        Self::wilson(tally.count(outcome) as f64, tally.battles() as f64)
    }

    /// Wilson's score interval, which stays honest near 0% and 100%.
    fn wilson(count: f64, total: f64) -> Self {
        const Z: f64 = 1.959_964;
        let share = count / total;
        let centre = (count + Z * Z / 2.0) / (total + Z * Z);
        let margin = Z * (count * (1.0 - share) + Z * Z / 4.0).sqrt() / (total + Z * Z);
        Self {
            low: (centre - margin).clamp(0.0, share),
            share,
            high: (centre + margin).clamp(share, 1.0),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [low, share, high] = [self.low, self.share, self.high].map(|rate| rate * 100.0);
        write!(f, "{share:6.2}%  ({low:6.2} to {high:6.2})")
    }
}

fn means(tally: &Tally) -> [f64; 3] {
    [tally.mean_rounds(), tally.mean_hp_left(Side::Party), tally.mean_hp_left(Side::Enemies)]
}

impl Report {
    /// Each value of the sweep with the party's rate of wins.
    pub fn wins(&self, sweep: &Sweep) -> Vec<(u32, Rate)> {
        sweep
            .values()
            .zip(&self.tallies)
            .map(|(value, tally)| (value, Rate::of(tally, Outcome::PartyWon)))
            .collect()
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        // The byte-order mark tells a spreadsheet that names are in UTF-8.
        let mut table = csv::Writer::from_writer(Vec::from("\u{feff}"));
        let header = "encounter key value battles party_wins enemy_wins draws timeouts win_rate win_rate_low win_rate_high \
            mean_rounds mean_party_hp mean_enemy_hp";
        table.write_record(header.split(' '))?;
        let mut values = self
            .sweep
            .iter()
            .flat_map(|sweep| sweep.values().map(|value| (&*sweep.key, sweep.show(value))));
        for tally in &self.tallies {
            let (key, value) = values.next().unwrap_or_default();
            let Rate { low, share, high } = Rate::of(tally, Outcome::PartyWon);
            let mut row =
                vec![as_text(&self.title), as_text(key), value, tally.battles().to_string()];
            row.extend(OUTCOMES.map(|(outcome, _)| tally.count(outcome).to_string()));
            row.extend(
                [share, low, high]
                    .into_iter()
                    .chain(means(tally))
                    .map(|figure| format!("{figure:.6}")),
            );
            table.write_record(row)?;
        }
        Ok(table.into_inner()?)
    }
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let first = &self.tallies[0];
        let each = if self.sweep.is_some() { " for each value" } else { "" };
        writeln!(
            f,
            "{}\n{} battles{each}, with 95% confidence intervals\n",
            self.title,
            first.battles()
        )?;
        let Some(sweep) = &self.sweep else {
            OUTCOMES.iter().try_for_each(|&(outcome, name)| {
                writeln!(f, "{name:<12}{}", Rate::of(first, outcome))
            })?;
            let [rounds, party, enemies] = means(first);
            return writeln!(
                f,
                "\nOn average: {rounds:.1} rounds, leaving the party {party:.1} HP and the enemies {enemies:.1}."
            );
        };
        writeln!(
            f,
            "{}\n{:>10}  {:<27}{:>8}{:>10}{:>10}",
            sweep.key, "value", " party wins", "rounds", "party HP", "enemy HP"
        )?;
        let wins = self.wins(sweep);
        for ((value, rate), [rounds, party, enemies]) in
            wins.iter().zip(self.tallies.iter().map(means))
        {
            writeln!(
                f,
                "{:>10}  {rate}{rounds:>8.1}{party:>10.1}{enemies:>10.1}",
                sweep.show(*value)
            )?;
        }
        let even = wins
            .iter()
            .zip(&wins[1..])
            .filter(|((_, a), (_, b))| (a.share < 0.5) != (b.share < 0.5));
        let even: Vec<_> = even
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

#[test]
fn intervals_are_wilsons() {
    assert_eq!(Rate::wilson(50.0, 100.0).to_string(), " 50.00%  ( 40.38 to  59.62)");
    assert_eq!(Rate::wilson(0.0, 10.0).to_string(), "  0.00%  (  0.00 to  27.75)");
}

#[test]
fn names_stay_text_in_the_table_and_the_chart() {
    let hero = || [miniboss::Spawn::new("Hero", miniboss::Stats::default())];
    let tally = miniboss::simulate(
        &miniboss::Setup::new(miniboss::Stock, hero(), hero()).start().unwrap(),
        0..4,
    );
    let sweep = || Sweep::parse("hp=1..2", None).unwrap();
    let report =
        Report { title: "=1+1, <b>&騎士".into(), sweep: Some(sweep()), tallies: vec![tally; 2] };
    assert!(
        String::from_utf8(report.csv().unwrap())
            .unwrap()
            .contains("\n\"'=1+1, <b>&騎士\",hp,2,4,4,0,0,0,1.000000,")
    );
    assert!(crate::chart::draw(&report, &sweep()).unwrap().contains("=1+1, &lt;b&gt;&amp;騎士"));
}
