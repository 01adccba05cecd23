//! What a UI or an AI asks at a prompt: the odds, the legal commands and its view. An element is one
//! answer.

use std::{fmt, hint::black_box};

use criterion::Throughput;
use miniboss::*;

use crate::Group;

const HERO: EntityId = EntityId::new(0);
const FOE: EntityId = EntityId::new(4);

/// With a spread of 10%, it gives the 20 attacks from 85 to 104.
const ATK: u32 = 95;

rules! {
    pub struct Arena {
        type Effects = Effects<Shield, Reflect, Enrage, (Guard,)>;
        enum Mind { Player(Player) }
        type Skill = Spell;
        type Data = u32;
        type Referee = Luckier;
    }
}

/// A blow misses, or it hits and then makes two draws: five ways.
pub struct Luckier;

impl Referee<Arena> for Luckier {
    fn accuracy(_: &Blow<Arena>) -> Ratio {
        Ratio::percent(90)
    }

    fn damage(attack: u32, blow: &Blow<Arena>, rolls: &mut Rolls) -> (u32, Tags) {
        let [is_critical, pierces] = [10, 25].map(|odds| rolls.chance(Ratio::percent(odds)));
        let def = if pierces { 0 } else { blow.target.def() };
        (attack.saturating_sub(def) << u32::from(is_critical), Tags::NONE)
    }
}

/// A strike on an opponent, for MP, which is the entity's data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spell {
    cost: u32,
    target: EntityId,
}

impl fmt::Display for Spell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a spell for {} MP", self.cost)
    }
}

impl Skill<Arena> for Spell {
    type Error = fmt::Error;

    fn check(
        &self,
        user: &Entity<Arena>,
        battle: &Battle<Arena>,
    ) -> Result<(), Refusal<fmt::Error>> {
        battle.opponent(user, self.target)?;
        if *user.data() < self.cost { Err(Refusal::Skill(fmt::Error)) } else { Ok(()) }
    }

    fn perform(&self, ctx: &mut Ctx<Arena>) {
        *ctx.my_data_mut() -= self.cost;
        ctx.strike(self.target, 10 * self.cost);
    }

    fn candidates(_: &Entity<Arena>, battle: &Battle<Arena>) -> impl Iterator<Item = Self> {
        (1..=4).flat_map(|cost| battle.entities().map(move |one| Self { cost, target: one.id() }))
    }
}

/// Four against four, at the first hero's prompt.
fn at_prompt(spread: u32) -> BattleEngine<Arena> {
    let hero = Spawn::new("Hero", Stats::new(200, ATK, 5, 12)).data(3).controller(Player);
    let foe = Spawn::new("Foe", Stats::new(150, 9, 20, 5))
        .status(Shield, 15, Lasts::Forever)
        .status(Reflect, Ratio::percent(20), Lasts::Forever);
    let setup = Setup::new(Arena, vec![hero; 4], vec![foe; 4]).spread(Ratio::percent(spread));
    let mut battle = setup.start().unwrap();
    battle.run(&mut ());
    battle
}

fn of_strike(battle: &BattleEngine<Arena>) -> Odds<StrikeResult> {
    battle.strike_odds(HERO, FOE, ATK, 100).unwrap()
}

/// Whether the foe falls.
fn of_command(battle: &BattleEngine<Arena>) -> Odds<bool> {
    battle.odds(100, |copy| {
        copy.submit(HERO, Action::Attack(FOE), &mut ()).unwrap();
        !copy.entity(FOE).unwrap().is_up()
    })
}

pub fn all(group: &mut Group) {
    group.throughput(Throughput::Elements(1));
    for (spread, ways) in [(0, 5), (10, 100)] {
        let battle = at_prompt(spread);
        let (strike, command) = (of_strike(&battle), of_command(&battle));
        assert!(strike.is_exact() && strike.ways().len() == ways);
        assert!(strike.ways().map(|(way, weight)| (&way.fells, weight)).eq(command.ways()));
        group.bench_function(format!("strike_odds_{ways}"), |bencher| {
            bencher.iter(|| of_strike(black_box(&battle)))
        });
        group.bench_function(format!("command_odds_{ways}"), |bencher| {
            bencher.iter(|| of_command(black_box(&battle)))
        });
    }

    // Four attacks, Defend, Flee and Pass, and 12 of the 32 spells.
    let battle = at_prompt(0);
    let list = || black_box(&battle).prompt().unwrap().commands().map(black_box).count();
    assert_eq!(list(), 19);
    group.bench_function("commands", |bencher| bencher.iter(list));

    assert_eq!(battle.view(Side::Party, 1).prompt().map(Prompt::id), Some(HERO));
    group
        .bench_function("view", |bencher| bencher.iter(|| black_box(&battle).view(Side::Party, 1)));
}
