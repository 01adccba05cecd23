//! What is collected from the battles' events: each entity's damage and falls, its moves, and the rounds.

use std::{collections::BTreeMap, ops::Range};

use miniboss::*;

use crate::{
    encounter::{Fight, Timed, TimedController, printable},
    report::Results,
};

impl Fight {
    pub fn simulate(&self, seeds: Range<u64>) -> Result<Results, PolicyError> {
        fn play<R: Tabled>(
            battle: &BattleEngine<R>,
            seeds: Range<u64>,
        ) -> Result<(Tally, Ledger), PolicyError>
        where
            BattleEngine<R>: Sync,
        {
            let empty = Ledger::open(battle);
            simulate_with(battle, seeds, |_, prompt, _| prompt.default_action(), || empty.clone())
        }
        let (tally, ledger) = match self {
            Self::Rounds(battle) => play(battle, seeds),
            Self::Timeline(battle) => play(battle, seeds),
        }?;
        Ok(Results { tally, ledger })
    }
}

/// The rules of an encounter.
pub trait Tabled: Rules<Skill = NoSkill> {
    fn table(controller: &Self::Controller) -> Option<&MoveTable<Self>>;
}

impl Tabled for Stock {
    fn table(controller: &StockController) -> Option<&MoveTable<Self>> {
        if let StockController::Table(table) = controller { Some(table) } else { None }
    }
}

impl Tabled for Timed {
    fn table(controller: &TimedController) -> Option<&MoveTable<Self>> {
        if let TimedController::Table(table) = controller { Some(table) } else { None }
    }
}

/// Sums over many battles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// The setup's entities, each at its id. Then the adds, in the order that they first appear.
    pub accounts: Vec<Account>,
    /// How many battles lasted each number of rounds.
    rounds: BTreeMap<u32, u64>,
    /// In the present battle, the move that each entity has announced.
    announced: BTreeMap<EntityId, MoveAt>,
    /// The move that gave each entity the poison that it holds.
    poisoned: BTreeMap<EntityId, MoveAt>,
    /// The move that is being done, and by whom.
    doing: Option<(EntityId, MoveAt)>,
}

/// The place of an account, and of a move in it.
type MoveAt = (usize, usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub holder: Holder,
    /// HP dealt, HP taken, damage absorbed, and falls.
    pub sums: [u128; 4],
    /// If it has a table, each move with its [`MOVE_FIGURES`]. The last is the default action.
    pub moves: Vec<(String, [u128; 4])>,
}

/// After the uses come sums of HP.
pub const MOVE_FIGURES: [&str; 4] = ["uses", "dealt", "poison", "healed"];
const USES: usize = 0;
const STRUCK: usize = 1;
const POISONED: usize = 2;
const HEALED: usize = 3;

pub const NO_MOVE: &str = "(no move)";

impl Account {
    fn open<R: Tabled>(entity: &Entity<R>, number: Option<usize>) -> Self {
        let holder = Holder { side: entity.side(), number, name: entity.name().into() };
        let mut account = Self { holder, sums: [0; 4], moves: Vec::new() };
        if let Some(table) = entity.controller().and_then(R::table) {
            table
                .captions()
                .map(|caption| caption.name)
                .chain([NO_MOVE])
                .for_each(|name| _ = account.place_of(name));
        }
        account
    }

    /// Adds the move if it is new.
    fn place_of(&mut self, name: &str) -> usize {
        self.moves.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.moves.push((name.into(), [0; 4]));
            self.moves.len() - 1
        })
    }

    fn add(&mut self, later: Self) {
        self.sums.iter_mut().zip(later.sums).for_each(|(sum, more)| *sum += more);
        for (name, sums) in later.moves {
            let at = self.place_of(&name);
            self.moves[at].1.iter_mut().zip(sums).for_each(|(sum, more)| *sum += more);
        }
    }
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
    pub fn open<R: Tabled>(battle: &Battle<R>) -> Self {
        let heroes = battle.entities().filter(|one| one.side() == Side::Party).count();
        let account = |(at, entity): (usize, &Entity<R>)| {
            Account::open(entity, Some(1 + at.checked_sub(heroes).unwrap_or(at)))
        };
        Self { accounts: battle.entities().enumerate().map(account).collect(), ..Self::default() }
    }

    pub fn add(&mut self, later: Self) {
        for (at, account) in later.accounts.into_iter().enumerate() {
            // The setup's entities are at the same place in both.
            match self
                .accounts
                .iter_mut()
                .skip(account.holder.number.map_or(0, |_| at))
                .find(|own| own.holder == account.holder)
            {
                Some(own) => own.add(account),
                None => self.accounts.push(account),
            }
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

    /// The place of an entity's account, which it opens if there is none.
    fn account<R: Tabled>(&mut self, id: EntityId, cast: Cast<R>) -> Option<usize> {
        let mut at = id.number() as usize;
        if self.accounts.get(at).is_none_or(|account| account.holder.number.is_none()) {
            let add = cast.entity(id)?;
            let is_it = |Account { holder, .. }: &Account| {
                (holder.side, holder.number, &*holder.name) == (add.side(), None, add.name())
            };
            at = self.accounts.iter().rposition(is_it).unwrap_or_else(|| {
                self.accounts.push(Account::open(add, None));
                self.accounts.len() - 1
            });
        }
        Some(at)
    }

    fn enter<R: Tabled>(&mut self, id: EntityId, cast: Cast<R>, column: usize, amount: u32) {
        if let Some(at) = self.account(id, cast) {
            self.accounts[at].sums[column] += u128::from(amount);
        }
    }

    fn credit(&mut self, at: Option<MoveAt>, column: usize, amount: u32) {
        if let Some((account, row)) = at {
            self.accounts[account].moves[row].1[column] += u128::from(amount);
        }
    }

    /// The move that an event telegraphs, or with no telegraph the default action. `None` for an entity with no
    /// table.
    fn move_of<R: Tabled>(&mut self, event: &Event<R>, cast: Cast<R>) -> Option<MoveAt> {
        let entity = cast.entity(event.entity()?)?;
        R::table(entity.controller()?)?;
        let name = event
            .telegraph()
            .and_then(|key| entity.caption(key))
            .map_or(NO_MOVE, |caption| caption.name);
        let account = self.account(entity.id(), cast)?;
        Some((account, self.accounts[account].place_of(name)))
    }

    fn begin(&mut self, id: EntityId, at: Option<MoveAt>) {
        self.doing = at.map(|at| (id, at));
        self.credit(at, USES, 1);
    }
}

impl<R: Tabled> Sink<R> for Ledger {
    #[inline]
    fn record(&mut self, event: Event<R>, cast: Cast<R>) {
        let (doer, doing) = self.doing.unzip();
        match event {
            Event::Hit { entity, attacker, damage, .. } => {
                self.enter(entity, cast, TAKEN, damage.lost);
                self.enter(entity, cast, ABSORBED, damage.absorbed);
                if let Some(attacker) = attacker {
                    self.enter(attacker, cast, DEALT, damage.lost);
                    self.credit(doing.filter(|_| doer == Some(attacker)), STRUCK, damage.lost);
                } else {
                    self.credit(self.poisoned.get(&entity).copied(), POISONED, damage.lost);
                }
            }
            Event::Fell { entity, .. } => self.enter(entity, cast, FALLS, 1),
            Event::Healed { amount, .. } => self.credit(doing, HEALED, amount),
            Event::StatusApplied { entity, status, .. } if status.name == Poison::NAME => {
                self.poisoned.extend(doing.map(|at| (entity, at)));
            }
            Event::Announced { entity, .. } => {
                let at = self.move_of(&event, cast);
                self.announced.extend(at.map(|at| (entity, at)));
            }
            Event::IntentKept { entity, .. } => {
                self.begin(entity, self.announced.get(&entity).copied())
            }
            Event::Telegraphed { entity, .. }
            | Event::ActionBegan { entity, action: Some(_), .. } => {
                let at = self.move_of(&event, cast);
                self.begin(entity, at);
            }
            Event::ActionEnded { .. } => self.doing = None,
            _ => {}
        }
    }
}

impl<R: Tabled> Measure<R> for Ledger {
    fn finish(&mut self, _: u64, battle: &Battle<R>) {
        *self.rounds.entry(battle.round()).or_default() += 1;
        self.announced.clear();
        self.poisoned.clear();
        self.doing = None;
    }

    fn merge(&mut self, later: Self) {
        self.add(later);
    }
}

#[cfg(test)]
mod tests {
    use miniboss::moves::*;

    use super::*;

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
    fn a_move_counts_as_it_is_done_and_not_as_it_is_announced() {
        // The hero needs five turns. So the boss has four, and has announced a fifth.
        let table = MoveTable::new([
            Move::new("Jab").does(Deed::strike(3).blows(2)),
            Move::new("Feint")
                .sudden()
                .does(Deed::strike(1))
                .does(Deed::give(Poison, 2, Lasts::Turns(2)))
                .does(Deed::heal(1)),
            Move::new("Gloat").has(Shield),
        ]);
        let boss = Spawn::new("Boss", Stats::new(49, 10, 0, 1))
            .controller(table.sequence(["Jab", "Feint", "Gloat"]));
        let hero = Spawn::new("Hero", Stats::new(90, 10, 0, 9));
        let Ledger { accounts, .. } = played(Setup::new(Stock, [hero], [boss]), 10);
        let expected = [
            ("Jab", [20, 120, 0, 0]),
            ("Feint", [10, 10, 40, 10]),
            ("Gloat", [0; 4]),
            (NO_MOVE, [10, 100, 0, 0]),
        ];
        assert_eq!(accounts[1].moves, expected.map(|(name, sums)| (name.into(), sums)));
        assert_eq!(accounts[0].moves, []);
    }

    #[test]
    fn a_percentile_is_the_first_length_that_reaches_its_share() {
        let rounds = [(2, 4), (3, 1), (4, 45), (5, 44), (6, 5), (9, 1)].into();
        assert_eq!(Ledger { rounds, ..Ledger::default() }.spread_of_rounds(), [2, 3, 4, 6, 9]);
    }
}
