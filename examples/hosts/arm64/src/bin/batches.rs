//! Prints the results of random batches. Only a release build runs them on vectors.

#[path = "../../../../../tests/games/chaos.rs"]
mod chaos;

use chaos::Choices;
use host_arm64::{digest, introduce};
use miniboss::*;

type Statuses = Effects<Shield, Reflect, Enrage, Guard>;

/// A small figure, one of any magnitude, or one of the largest.
fn figure(choices: &mut Choices) -> u32 {
    match choices.below(7) {
        0..3 => choices.below(40),
        3..6 => choices.below(u32::MAX) >> choices.below(32),
        _ => u32::MAX - choices.below(3),
    }
}

fn statuses(choices: &mut Choices) -> Statuses {
    let mut held = Statuses::default();
    for _ in 0..choices.below(5) {
        let amount = figure(choices);
        let ratio = Ratio::from_basis_points(amount);
        match choices.below(4) {
            0 => held.apply(Shield, amount, Lasts::Forever),
            1 => held.apply(Reflect, ratio, Lasts::Forever),
            2 => held.apply(Enrage, ratio, Lasts::Forever),
            _ => held.apply(Guard, (), Lasts::Forever),
        };
    }
    held
}

/// The columns of the attackers or of the defenders.
struct Columns {
    stat: Vec<u32>,
    hp: Vec<u32>,
    effects: EffectColumns<Statuses>,
}

impl Columns {
    fn random(rows: usize, choices: &mut Choices) -> Self {
        Self {
            stat: (0..rows).map(|_| figure(choices)).collect(),
            hp: (0..rows).map(|_| figure(choices)).collect(),
            effects: (0..rows).map(|_| statuses(choices)).collect(),
        }
    }

    fn rows(&mut self) -> Rows<'_, Statuses> {
        Rows::new(&self.stat, &mut self.hp, &mut self.effects)
    }

    fn digest(&self) -> String {
        let effects: Vec<_> = (0..self.hp.len()).map(|row| self.effects.get(row)).collect();
        digest((&self.hp, effects))
    }
}

fn main() -> Result<(), BatchError> {
    introduce();
    let choices = &mut Choices(1);
    // Every remainder of a vector, and each side of a chunk's end.
    for rows in (0..=65).chain([255, 256, 257, 511, 512, 513, 20_001]) {
        let [mut attackers, mut defenders] = [(); 2].map(|()| Columns::random(rows, choices));
        let mut results = DamageColumns::default();
        Batch::new(attackers.rows(), defenders.rows()).run(&mut results)?;
        println!("{rows} rows: {} {} {}", digest(results), attackers.digest(), defenders.digest());
    }
    Ok(())
}
