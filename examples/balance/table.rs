//! Results as CSV.

use miniboss::Outcome;

use crate::{
    Result,
    encounter::printable,
    ledger::{Account, Ledger, MOVE_FIGURES},
    rate::Rate,
    report::{OUTCOMES, Report},
};

const HEADER: &str = "encounter key value battles party_wins enemy_wins draws timeouts \
    win_rate win_rate_low win_rate_high mean_rounds mean_party_hp mean_enemy_hp \
    rounds_min rounds_p5 rounds_median rounds_p95 rounds_max";

/// A row for each value of the sweep, or just one.
pub fn write(report: &Report) -> Result<Vec<u8>> {
    // Adds may appear at only some of a sweep's values.
    let mut all = Ledger::default();
    report.results.iter().for_each(|results| all.add(results.ledger.clone()));

    // The byte-order mark tells a spreadsheet that names are in UTF-8.
    let mut table = csv::Writer::from_writer(Vec::from("\u{feff}"));
    table.write_record(
        HEADER.split(' ').map(String::from).chain(all.accounts.iter().flat_map(headings)),
    )?;
    let mut values = (report.sweep.iter())
        .flat_map(|sweep| sweep.values().map(|value| (&*sweep.key, sweep.show(value))));
    let figure = |figure: f64| format!("{figure:.6}");
    for results in &report.results {
        let (tally, (key, value)) = (&results.tally, values.next().unwrap_or_default());
        let Rate { low, share, high } = Rate::of(tally, Outcome::PartyWon);
        let mut row =
            vec![as_text(&report.title), as_text(key), value, tally.battles().to_string()];
        row.extend(OUTCOMES.map(|(outcome, _)| tally.count(outcome).to_string()));
        row.extend([share, low, high].into_iter().chain(results.means()).map(figure));
        row.extend(results.ledger.spread_of_rounds().map(|rounds| rounds.to_string()));
        for Account { holder, moves, .. } in &all.accounts {
            let account = results.ledger.accounts.iter().find(|one| one.holder == *holder);
            row.extend(account.map_or([0.0; 4], |account| results.means_of(account)).map(figure));
            for (name, _) in moves {
                let own =
                    account.and_then(|account| account.moves.iter().find(|(own, _)| own == name));
                row.extend(own.map_or([0.0; 4], |&(_, sums)| results.per_battle(sums)).map(figure));
            }
        }
        table.write_record(row)?;
    }
    Ok(table.into_inner()?)
}

/// They begin with the side, so a spreadsheet runs none as a formula.
fn headings(Account { holder, moves, .. }: &Account) -> impl Iterator<Item = String> {
    let own = ["dealt", "taken", "absorbed", "falls"].map(String::from);
    let of_moves = moves
        .iter()
        .flat_map(|(name, _)| MOVE_FIGURES.map(|figure| format!("{}: {figure}", printable(name))));
    own.into_iter().chain(of_moves).map(|figure| format!("{} {figure}", holder.label()))
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use miniboss::*;

    use super::*;
    use crate::{encounter::Fight, sweep::Sweep};

    fn report(title: &str, enemies: [Spawn<Stock>; 2]) -> Report {
        let results = enemies.map(|enemy| {
            let hero = Spawn::new("=Hero", Stats::new(400, 20, 2, 12));
            let battle = Setup::new(Stock, [hero], [enemy]).start().unwrap();
            Fight::Rounds(Box::new(battle)).simulate(0..4).unwrap()
        });
        let sweep = Some(Sweep::parse("hp=1..2", None).unwrap());
        Report { title: title.into(), sweep, results: results.into() }
    }

    #[test]
    fn names_stay_text_in_the_table_and_the_chart() {
        let report = report("=1+1, <b>&騎士", [enraged_miniboss(), enraged_miniboss()]);
        let table = String::from_utf8(write(&report).unwrap()).unwrap();
        assert!(table.contains("\n\"'=1+1, <b>&騎士\",hp,2,4,4,0,0,0,1.000000,"));
        assert!(table.contains(",party.1 =Hero dealt,"));
        let chart = crate::chart::draw(&report, report.sweep.as_ref().unwrap()).unwrap();
        assert!(chart.contains("=1+1, &lt;b&gt;&amp;騎士"));
    }

    #[test]
    fn adds_that_appear_at_one_value_have_columns_in_every_row() {
        let table = write(&report("", [summoner_miniboss().hp(1), summoner_miniboss()])).unwrap();
        let mut reader = csv::Reader::from_reader(&table[..]);
        let is_it = |heading: &str| heading == "enemies.adds Skeleton dealt";
        let column = reader.headers().unwrap().iter().position(is_it).unwrap();
        let dealt = reader.records().map(|row| row.unwrap()[column].parse::<f64>().unwrap() > 0.0);
        assert!(dealt.eq([false, true]));
    }
}
