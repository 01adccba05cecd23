//! Hand-written and branch-free, for these three statuses only.

use crate::{Contestant, Fighter, Figures, Row, dyn_status::scale};

#[derive(Clone)]
pub struct Flat {
    pairs: Vec<[Fighter; 2]>,
    results: Vec<Figures>,
}

/// The compiler turns `min` into a branch here, so this is arithmetic on the borrow.
fn min(a: u32, b: u32) -> u32 {
    let difference = u64::from(a).wrapping_sub(u64::from(b));
    b.wrapping_add((difference & difference >> 32) as u32)
}

fn take(from: &mut u32, wanted: u32) -> u32 {
    let taken = min(wanted, *from);
    *from -= taken;
    taken
}

impl Contestant for Flat {
    fn new(pairs: &[[Fighter; 2]]) -> Self {
        // No Enrage is stored as 100%, so a hit need not ask.
        let neutral = |one: Fighter| Fighter {
            enrage: if one.enrage == 0 { 10_000 } else { one.enrage },
            ..one
        };
        Self {
            pairs: pairs.iter().map(|pair| pair.map(neutral)).collect(),
            results: vec![[0; 7]; pairs.len()],
        }
    }

    fn play(&mut self) {
        for ([attacker, defender], result) in self.pairs.iter_mut().zip(&mut self.results) {
            let attack = scale(attacker.atk, attacker.enrage);
            let damage = (attack - min(attack, defender.def)).max(1);
            let absorbed = take(&mut defender.shield, damage);
            let lost = take(&mut defender.hp, damage - absorbed);
            let reflected = scale(lost, defender.reflect);
            let back_absorbed = take(&mut attacker.shield, reflected);
            let back_lost = take(&mut attacker.hp, reflected - back_absorbed);
            *result = [attack, damage, absorbed, lost, reflected, back_absorbed, back_lost];
        }
    }

    fn rows(&self) -> Vec<Row> {
        let after = self.pairs.iter().map(|[a, d]| [a.hp, a.shield, d.hp, d.shield]);
        self.results.iter().copied().zip(after).collect()
    }
}
