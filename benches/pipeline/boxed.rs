//! The usual design: `Vec<Box<dyn Status>>`.

use crate::{
    Contestant, Fighter, Figures, Row,
    dyn_status::{Enrage, Reflect, Shield, Status},
};

#[derive(Clone)]
struct Entity {
    hp: u32,
    atk: u32,
    def: u32,
    statuses: Vec<Box<dyn Status>>,
}

impl Entity {
    fn new(Fighter { hp, atk, def, shield, reflect, enrage }: Fighter) -> Self {
        let all: [Box<dyn Status>; 3] =
            [Box::new(Shield(shield)), Box::new(Reflect(reflect)), Box::new(Enrage(enrage))];
        Self {
            hp,
            atk,
            def,
            statuses: all.into_iter().filter(|status| status.strength() != 0).collect(),
        }
    }

    /// Returns what was absorbed and what was lost.
    fn suffer(&mut self, damage: u32) -> (u32, u32) {
        let absorbed =
            self.statuses.iter_mut().fold(0, |sum, status| sum + status.absorb(damage - sum));
        if absorbed != 0 {
            self.statuses.retain(|status| !status.is_spent());
        }
        let lost = (damage - absorbed).min(self.hp);
        self.hp -= lost;
        (absorbed, lost)
    }

    fn shield(&self) -> u32 {
        self.statuses
            .iter()
            .find(|status| status.name() == "Shield")
            .map_or(0, |shield| shield.strength())
    }
}

#[derive(Clone)]
pub struct Boxed {
    pairs: Vec<[Entity; 2]>,
    results: Vec<Figures>,
}

impl Contestant for Boxed {
    fn new(pairs: &[[Fighter; 2]]) -> Self {
        Self {
            pairs: pairs.iter().map(|pair| pair.map(Entity::new)).collect(),
            results: vec![[0; 7]; pairs.len()],
        }
    }

    fn play(&mut self) {
        for ([attacker, defender], result) in self.pairs.iter_mut().zip(&mut self.results) {
            let attack = attacker
                .statuses
                .iter()
                .fold(attacker.atk, |attack, status| status.multiply(attack));
            let damage = attack.saturating_sub(defender.def).max(1);
            let (absorbed, lost) = defender.suffer(damage);
            let reflected = match lost {
                0 => 0,
                _ => defender
                    .statuses
                    .iter()
                    .fold(0u32, |sum, status| sum.saturating_add(status.reflect(lost))),
            };
            let (back_absorbed, back_lost) =
                if reflected == 0 { (0, 0) } else { attacker.suffer(reflected) };
            *result = [attack, damage, absorbed, lost, reflected, back_absorbed, back_lost];
        }
    }

    fn rows(&self) -> Vec<Row> {
        let after = self.pairs.iter().map(|[a, d]| [a.hp, a.shield(), d.hp, d.shield()]);
        self.results.iter().copied().zip(after).collect()
    }
}
