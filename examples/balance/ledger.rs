//! What is collected from the battles' events: each entity's damage and falls, and the rounds.

use std::collections::BTreeMap;

use miniboss::*;

use crate::encounter::printable;

/// Sums over many battles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// The setup's entities, each at its id. Then the adds, in the order that they first appear.
    pub accounts: Vec<Account>,
    /// How many battles lasted each number of rounds.
    rounds: BTreeMap<u32, u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub holder: Holder,
    /// HP dealt, HP taken, damage absorbed, and falls.
    pub sums: [u128; 4],
}

/// An entity of the setup, or all of one side's adds of one name.
#[derive(Clone, Debug, PartialEq)]
pub struct Holder {
    pub side: Side,
    /// Its number on its side, from 1. Adds have none.
    pub number: Option<usize>,
    pub name: String,
}

impl Holder {
    /// Its place, as in a sweep's key, and its name.
    pub fn label(&self) -> String {
        let side = if self.side == Side::Party { "party" } else { "enemies" };
        let number = self.number.map_or("adds".into(), |number| number.to_string());
        format!("{side}.{number} {}", printable(&self.name))
    }
}

const DEALT: usize = 0;
const TAKEN: usize = 1;
const ABSORBED: usize = 2;
const FALLS: usize = 3;

impl Ledger {
    /// An empty account for each entity of a battle that has not begun.
    pub fn open<R: Rules>(battle: &Battle<R>) -> Self {
        let heroes = battle.entities().filter(|one| one.side() == Side::Party).count();
        let account = |(at, entity): (usize, &Entity<R>)| {
            let number = Some(1 + at.checked_sub(heroes).unwrap_or(at));
            let holder = Holder { side: entity.side(), number, name: entity.name().into() };
            Account { holder, sums: [0; 4] }
        };
        Self { accounts: battle.entities().enumerate().map(account).collect(), ..Self::default() }
    }

    pub fn add(&mut self, later: Self) {
        for (at, Account { holder, sums }) in later.accounts.into_iter().enumerate() {
            let own = match self.accounts.get_mut(at) {
                Some(account) if account.holder == holder => &mut account.sums,
                _ => self.sums_of(holder.side, holder.number, &holder.name),
            };
            own.iter_mut().zip(sums).for_each(|(sum, more)| *sum += more);
        }
        for (rounds, battles) in later.rounds {
            *self.rounds.entry(rounds).or_default() += battles;
        }
    }

    /// The fewest rounds, the 5th, 50th and 95th percentiles, and the most.
    pub fn spread_of_rounds(&self) -> [u32; 5] {
        let battles: u64 = self.rounds.values().sum();
        [0, 5, 50, 95, 100].map(|percent| {
            let (rank, mut seen) = ((battles * percent).div_ceil(100), 0);
            let reached = self.rounds.iter().find(|&(_, count)| {
                seen += count;
                seen >= rank
            });
            reached.map_or(0, |(&rounds, _)| rounds)
        })
    }

    /// Opens the account if there is none.
    fn sums_of(&mut self, side: Side, number: Option<usize>, name: &str) -> &mut [u128; 4] {
        let is_it = |Account { holder, .. }: &Account| {
            (holder.side, holder.number, &*holder.name) == (side, number, name)
        };
        let at = self.accounts.iter().rposition(is_it).unwrap_or_else(|| {
            let holder = Holder { side, number, name: name.into() };
            self.accounts.push(Account { holder, sums: [0; 4] });
            self.accounts.len() - 1
        });
        &mut self.accounts[at].sums
    }

    fn enter<R: Rules>(&mut self, id: EntityId, cast: Cast<R>, column: usize, amount: u32) {
        let sums = match self.accounts.get_mut(id.number() as usize) {
            Some(account) if account.holder.number.is_some() => Some(&mut account.sums),
            _ => cast.entity(id).map(|add| self.sums_of(add.side(), None, add.name())),
        };
        if let Some(sums) = sums {
            sums[column] += u128::from(amount);
        }
    }
}

impl<R: Rules> Sink<R> for Ledger {
    #[inline]
    fn record(&mut self, event: Event<R>, cast: Cast<R>) {
        match event {
            Event::Hit { entity, attacker, damage, .. } => {
                self.enter(entity, cast, TAKEN, damage.lost);
                self.enter(entity, cast, ABSORBED, damage.absorbed);
                if let Some(attacker) = attacker {
                    self.enter(attacker, cast, DEALT, damage.lost);
                }
            }
            Event::Fell { entity, .. } => self.enter(entity, cast, FALLS, 1),
            _ => {}
        }
    }
}

impl<R: Rules> Measure<R> for Ledger {
    fn finish(&mut self, _: u64, battle: &Battle<R>) {
        *self.rounds.entry(battle.round()).or_default() += 1;
    }

    fn merge(&mut self, later: Self) {
        self.add(later);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fight::Fight;

    fn played(setup: Setup<Stock>, battles: u64) -> Ledger {
        Fight::Rounds(Box::new(setup.start().unwrap())).simulate(0..battles).unwrap().ledger
    }

    #[test]
    fn each_entity_has_its_own_figures_whatever_its_name() {
        // Each round the hero deals 10 and the rats 3 each, and the shield takes the first 4.
        let hero = Spawn::new("Twin", Stats::new(50, 10, 0, 9)).status(Shield, 4, Lasts::Forever);
        let rat = |hp| Spawn::new("Twin", Stats::new(hp, 3, 0, 1));
        let ledger = played(Setup::new(Stock, [hero], [rat(15), rat(5)]), 3);
        let rows = ledger.accounts.iter().map(|one| (one.holder.side, one.holder.number, one.sums));
        let expected = [
            (Side::Party, Some(1), [20, 5, 4, 0]),
            (Side::Enemies, Some(1), [0, 15, 0, 1]),
            (Side::Enemies, Some(2), [5, 5, 0, 1]),
        ];
        assert!(rows.eq(expected.map(|(side, number, sums)| (side, number, sums.map(|n| n * 3)))));
        assert_eq!(ledger.spread_of_rounds(), [3; 5]);
    }

    #[test]
    fn adds_of_one_name_share_an_account_and_all_that_is_dealt_is_taken() {
        let hero = Spawn::new("Hero", Stats::new(400, 20, 2, 12));
        let setup = Setup::new(Stock, [hero], [summoner_miniboss()]).spread(Ratio::percent(40));
        let Ledger { accounts, .. } = played(setup, 200);
        let [hero, boss, adds] = &accounts[..] else { panic!("{accounts:?}") };
        assert_eq!((adds.holder.number, &*adds.holder.name), (None, "Skeleton"));
        assert!(adds.sums[DEALT] > 0);
        assert_eq!(hero.sums[TAKEN], boss.sums[DEALT] + adds.sums[DEALT]);
        assert_eq!(hero.sums[DEALT], boss.sums[TAKEN] + adds.sums[TAKEN]);
    }

    #[test]
    fn a_percentile_is_the_first_length_that_reaches_its_share() {
        let rounds = [(2, 4), (3, 1), (4, 45), (5, 44), (6, 5), (9, 1)].into();
        assert_eq!(Ledger { rounds, ..Ledger::default() }.spread_of_rounds(), [2, 3, 4, 6, 9]);
    }
}
