//! The library, through its public API.

use std::hint::black_box;

use criterion::Throughput;
use miniboss::*;

use crate::{
    Group,
    fights::{Ending, Fight, Figures, Kind},
    search::Position,
};

/// A hero that picks its own target, as a game's AI would.
#[derive(Clone, Debug)]
pub struct Hero;

impl<R: Rules> Controller<R> for Hero {
    // A game's AI is too large to inline, and the boxed engine cannot inline its own.
    #[inline(never)]
    fn act(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        let target = ctx.living(Side::Enemies).next();
        Choice::Take(target.map_or(Action::Pass, |target| Action::Attack(target.id())))
    }
}

/// The stock formula, as a game would write it.
pub struct Restated;

impl Referee<Refereed> for Restated {
    fn damage(attack: u32, blow: &Blow<Refereed>, _: &mut Rolls) -> (u32, Tags) {
        (attack.saturating_sub(blow.target.def()).max(1), Tags::NONE)
    }
}

/// Notes the last round that has ended, which is the least that a round hook could do.
pub struct Chronicler;

impl Director<Directed> for Chronicler {
    fn round_end(scene: &mut Scene<Directed>) -> impl Ran {
        *scene.shared_mut() = scene.round();
    }
}

/// The same game, with a little more in each of its rules.
macro_rules! games {
    ($($rules:ident $mind:ident { $($line:tt)* })*) => {$(
        rules! {
            pub struct $rules {
                type Effects = Effects<Shield, Reflect, Enrage>;
                enum $mind {
                    Hero(Hero),
                    Shielded(ShieldedMiniboss),
                    Summoner(SummonerMiniboss),
                    Enraged(EnragedMiniboss),
                    Reflect(ReflectMiniboss),
                }
                $($line)*
            }
        }

        impl Bosses for $rules {}
    )*};
}

games! {
    Game Mind {}
    Refereed RefereedMind { type Referee = Restated; }
    Timed TimedMind { type Schedule = schedule::Timeline; }
    Directed DirectedMind { type Director = Chronicler; type Shared = u32; }
}

/// Rules that have the four minibosses.
pub trait Bosses:
    Rules<
    Controller: From<ShieldedMiniboss>
                    + From<SummonerMiniboss>
                    + From<EnragedMiniboss>
                    + From<ReflectMiniboss>,
>
{
}

impl Bosses for Stock {}

fn stats([max_hp, atk, def, spd]: Figures) -> Stats {
    Stats::new(max_hp, atk, def, spd)
}

#[inline(always)]
pub fn setup<R: Bosses>(fight: &Fight, hero: impl Fn(Spawn<R>) -> Spawn<R>) -> Setup<R> {
    let boss = match fight.kind {
        Kind::Shielded => shielded_miniboss(),
        Kind::Summoner => summoner_miniboss(),
        Kind::Enraged => enraged_miniboss(),
        Kind::Reflect => reflect_miniboss(),
    };
    let party = fight.party.iter().map(|&figures| hero(Spawn::new("Hero", stats(figures))));
    Setup::new(R::default(), party, [boss.stats(stats(fight.boss))])
}

#[inline(always)]
fn play_with<R: Bosses>(
    fight: &Fight,
    hero: impl Fn(Spawn<R>) -> Spawn<R>,
    play: impl FnOnce(&mut BattleEngine<R>),
) -> Ending {
    let mut battle = setup(fight, hero).start().unwrap();
    play(&mut battle);
    ending(&battle)
}

#[inline(always)]
fn ending<R: Rules>(battle: &Battle<R>) -> Ending {
    let mut entities = battle.entities();
    Ending {
        party_won: battle.outcome() == Some(Outcome::PartyWon),
        rounds: battle.round(),
        turns: battle.turns(),
        hp: std::array::from_fn(|_| entities.next().map_or(0, Entity::hp)),
    }
}

pub fn play(fight: &Fight) -> Ending {
    play_with::<Stock>(fight, |hero| hero, |battle| _ = battle.run(&mut ()))
}

pub fn play_recorded(fight: &Fight, events: &mut Vec<Event<Game>>) -> Ending {
    events.clear();
    play_with::<Game>(fight, |hero| hero.controller(Hero), |battle| _ = battle.run(events))
}

pub fn play_stepped(fight: &Fight) -> Ending {
    play_with::<Stock>(
        fight,
        |hero| hero,
        |battle| while battle.step(&mut ()) == Progress::Ongoing {},
    )
}

pub fn play_controlled(fight: &Fight) -> Ending {
    play_with::<Game>(fight, |hero| hero.controller(Hero), |battle| _ = battle.run(&mut ()))
}

pub fn play_refereed(fight: &Fight) -> Ending {
    play_with::<Refereed>(fight, |hero| hero.controller(Hero), |battle| _ = battle.run(&mut ()))
}

pub fn play_directed(fight: &Fight) -> Ending {
    play_with::<Directed>(
        fight,
        |hero| hero.controller(Hero),
        |battle| {
            battle.run(&mut ());
            assert_eq!(*battle.shared() + 1, battle.round());
        },
    )
}

pub fn play_timeline(fight: &Fight) -> Ending {
    play_with::<Timed>(fight, |hero| hero.controller(Hero), |battle| _ = battle.run(&mut ()))
}

impl Position for BattleEngine<Game> {
    fn start(fight: &Fight) -> Self {
        let mut battle = setup(fight, |hero| hero.controller(Hero)).start().unwrap();
        battle.step(&mut ());
        battle
    }

    fn restore(&mut self, source: &Self) {
        self.clone_from(source);
    }

    fn play_turn(&mut self) {
        self.step(&mut ());
    }

    fn standing(&self) -> Ending {
        ending(self)
    }
}

/// Copies of battles in their third round. The elements are battles.
pub fn copies(group: &mut Group, fights: &[Fight]) {
    let midway = |fight| {
        let mut battle = setup::<Stock>(fight, |hero| hero).start().unwrap();
        (0..12).for_each(|_| _ = battle.step(&mut ()));
        battle
    };
    let battles: Vec<_> = fights[..16].iter().map(midway).collect();
    let mut copy = battles[0].clone();
    let mut bench = |name, work: &mut dyn FnMut(&BattleEngine<Stock>)| {
        group.throughput(Throughput::Elements(battles.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| battles.iter().for_each(&mut *work)));
    };
    bench("clone", &mut |battle| _ = black_box(&battle.clone()));
    bench("clone_from", &mut |battle| black_box(&mut copy).clone_from(battle));
    #[cfg(feature = "serde")]
    {
        bench("checksum", &mut |battle| _ = black_box(battle.checksum().unwrap()));
        bench("position_key", &mut |battle| _ = black_box(battle.position_key().unwrap()));
        bench("save_and_load", &mut |battle| {
            _ = black_box(&BattleEngine::<Stock>::load(&battle.save().unwrap()).unwrap())
        });
    }
}
