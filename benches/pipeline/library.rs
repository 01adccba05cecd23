//! The library, a hit at a time and in columns.

use miniboss::{Batch, DamageColumns, EffectColumns, Hit, Rows};

use crate::{Contestant, Fighter, Figures, Row, stacks::Measured};

#[derive(Clone)]
struct Entity<T> {
    hp: u32,
    atk: u32,
    def: u32,
    effects: T,
}

#[derive(Clone)]
pub struct Typed<T> {
    pairs: Vec<[Entity<T>; 2]>,
    results: Vec<Figures>,
}

impl<T: Measured> Contestant for Typed<T> {
    fn new(pairs: &[[Fighter; 2]]) -> Self {
        let entity =
            |one: Fighter| Entity { hp: one.hp, atk: one.atk, def: one.def, effects: T::of(&one) };
        Self {
            pairs: pairs.iter().map(|pair| pair.map(entity)).collect(),
            results: vec![[0; 7]; pairs.len()],
        }
    }

    fn play(&mut self) {
        for ([attacker, defender], result) in self.pairs.iter_mut().zip(&mut self.results) {
            let hit = Hit::new(attacker.atk)
                .multiply(&attacker.effects)
                .mitigate(defender.def, &defender.effects)
                .absorb(&mut defender.effects)
                .land(&mut defender.effects, &mut defender.hp)
                .reflect(&defender.effects);
            let back = hit.rebound(&mut attacker.effects, &mut attacker.hp);
            *result = [
                hit.attack,
                hit.damage,
                hit.absorbed,
                hit.lost,
                hit.reflected,
                back.absorbed,
                back.lost,
            ];
        }
    }

    fn rows(&self) -> Vec<Row> {
        let after =
            self.pairs.iter().map(|[a, d]| [a.hp, a.effects.shield(), d.hp, d.effects.shield()]);
        self.results.iter().copied().zip(after).collect()
    }
}

#[derive(Clone)]
struct Side<T: Measured> {
    stat: Vec<u32>,
    hp: Vec<u32>,
    effects: EffectColumns<T>,
}

impl<T: Measured> Side<T> {
    fn rows(&mut self) -> Rows<'_, T> {
        Rows::new(&self.stat, &mut self.hp, &mut self.effects)
    }
}

#[derive(Clone)]
pub struct Batched<T: Measured> {
    sides: [Side<T>; 2],
    results: DamageColumns,
}

impl<T: Measured> Contestant for Batched<T> {
    fn new(pairs: &[[Fighter; 2]]) -> Self {
        let sides = [0, 1].map(|side| Side {
            stat: pairs
                .iter()
                .map(|[attacker, defender]| [attacker.atk, defender.def][side])
                .collect(),
            hp: pairs.iter().map(|pair| pair[side].hp).collect(),
            effects: pairs.iter().map(|pair| T::of(&pair[side])).collect(),
        });
        // Like every contestant's, its results are allocated before the timing.
        let mut sized = Self { sides: sides.clone(), results: DamageColumns::default() };
        sized.play();
        Self { sides, results: sized.results }
    }

    fn play(&mut self) {
        let [attackers, defenders] = &mut self.sides;
        Batch::new(attackers.rows(), defenders.rows()).run(&mut self.results).unwrap();
    }

    fn rows(&self) -> Vec<Row> {
        let DamageColumns {
            attack,
            damage,
            absorbed,
            lost,
            reflected,
            rebound_absorbed,
            rebound_lost,
            ..
        } = &self.results;
        let columns = [attack, damage, absorbed, lost, reflected, rebound_absorbed, rebound_lost];
        let row = |row: usize| {
            let [a, d] = self
                .sides
                .each_ref()
                .map(|side| [side.hp[row], side.effects.get(row).unwrap().shield()]);
            (columns.map(|column| column[row]), [a[0], a[1], d[0], d[1]])
        };
        (0..attack.len()).map(row).collect()
    }
}

/// No hits: only as many bytes read and written as a batch of the classic stack has.
#[derive(Clone)]
pub struct PlainPass {
    read: [Vec<u32>; 5],
    changed: [Vec<u32>; 4],
    written: [Vec<u32>; 7],
}

impl Contestant for PlainPass {
    fn new(pairs: &[[Fighter; 2]]) -> Self {
        let column = |_| pairs.iter().map(|[attacker, _]| attacker.hp).collect();
        Self {
            read: std::array::from_fn(column),
            changed: std::array::from_fn(column),
            written: std::array::from_fn(column),
        }
    }

    fn play(&mut self) {
        for column in &mut self.changed {
            column.iter_mut().for_each(|value| *value ^= 1);
        }
        let (copied, filled) = self.written.split_at_mut(self.read.len());
        copied.iter_mut().zip(&self.read).for_each(|(to, from)| to.copy_from_slice(from));
        filled.iter_mut().for_each(|column| column.fill(0));
    }

    fn rows(&self) -> Vec<Row> {
        Vec::new()
    }
}
