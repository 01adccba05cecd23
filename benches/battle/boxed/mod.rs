//! The usual design of an engine: boxed statuses and controllers. It reports what the library does.

mod controllers;
pub mod search;

use self::controllers::{Controller, Enraged, Hero, Mirror, Shielded, Summoner};
use crate::{
    dyn_status::Status,
    fights::{Ending, Fight, Figures, Kind, ROUND_LIMIT},
};

#[expect(dead_code, reason = "events are written for the measurement, and only counted")]
pub enum Event {
    Joined { entity: usize, party: bool, stats: Figures },
    RoundStarted(u32),
    TurnStarted(usize),
    ActionBegan { entity: usize, attacks: Option<usize> },
    ActionEnded { entity: usize, attacks: Option<usize> },
    Hit { entity: usize, attacker: usize, figures: [u32; 5] },
    Status { entity: usize, name: &'static str, strength: u32, turns: Option<u32> },
    StatusEnded { entity: usize, name: &'static str },
    Telegraph { entity: usize, text: &'static str },
    IntentKept(usize),
    IntentCancelled(usize),
    Fell(usize),
    Ended { party_won: bool },
}

/// Where events go. With `()` none is built.
pub trait Events: 'static {
    fn report(&mut self, event: impl FnOnce() -> Event);
}

impl Events for () {
    fn report(&mut self, _: impl FnOnce() -> Event) {}
}

impl Events for Vec<Event> {
    fn report(&mut self, event: impl FnOnce() -> Event) {
        self.push(event());
    }
}

struct Held {
    status: Box<dyn Status>,
    turns: Option<u32>,
    /// Whether it came during this turn, which then does not count.
    fresh: bool,
}

struct Entity<E> {
    party: bool,
    hp: u32,
    stats: Figures,
    announced: bool,
    statuses: Vec<Held>,
    controller: Option<Box<dyn Controller<E>>>,
}

pub struct Battle<E> {
    entities: Vec<Entity<E>>,
    /// Enemies who are up, then heroes.
    up: [usize; 2],
    order_is_stale: bool,
    events: E,
}

impl Held {
    fn report(&self, entity: usize, goes_on: bool) -> Event {
        let name = self.status.name();
        if goes_on {
            Event::Status { entity, name, strength: self.status.strength(), turns: self.turns }
        } else {
            Event::StatusEnded { entity, name }
        }
    }
}

impl<E: Events> Battle<E> {
    fn join(&mut self, party: bool, stats: Figures, controller: Option<Box<dyn Controller<E>>>) {
        self.events.report(|| Event::Joined { entity: self.entities.len(), party, stats });
        self.entities.push(Entity {
            party,
            hp: stats[0],
            stats,
            announced: false,
            statuses: Vec::new(),
            controller,
        });
        self.up[usize::from(party)] += 1;
        self.order_is_stale = true;
    }

    fn apply(&mut self, entity: usize, status: Box<dyn Status>, turns: Option<u32>) {
        let held = Held { status, turns, fresh: true };
        self.events.report(|| held.report(entity, true));
        let statuses = &mut self.entities[entity].statuses;
        statuses.retain(|old| old.status.name() != held.status.name());
        statuses.push(held);
    }

    #[inline(always)]
    fn hook<T>(
        &mut self,
        me: usize,
        hook: impl FnOnce(&mut dyn Controller<E>, &mut Self) -> T,
    ) -> Option<T> {
        let mut controller = self.entities[me].controller.take()?;
        let result = hook(&mut *controller, self);
        self.entities[me].controller = Some(controller);
        Some(result)
    }

    /// Stages 3 to 5. Returns the HP lost and the damage reflected.
    #[inline(always)]
    fn suffer(
        &mut self,
        entity: usize,
        attacker: usize,
        attack: u32,
        damage: u32,
        reflects: bool,
    ) -> (u32, u32) {
        let target = &mut self.entities[entity];
        let absorbed =
            target.statuses.iter_mut().fold(0, |sum, held| sum + held.status.absorb(damage - sum));
        let lost = (damage - absorbed).min(target.hp);
        target.hp -= lost;
        let reflected = if reflects && lost != 0 {
            target.statuses.iter().map(|held| held.status.reflect(lost)).sum()
        } else {
            0
        };
        self.events.report(|| Event::Hit {
            entity,
            attacker,
            figures: [attack, damage, absorbed, lost, reflected],
        });
        if absorbed != 0 {
            target.statuses.retain(|held| {
                let goes_on = !held.status.is_spent();
                self.events.report(|| held.report(entity, goes_on));
                goes_on
            });
        }
        (lost, reflected)
    }

    #[inline(always)]
    fn after_loss(&mut self, me: usize) {
        let entity = &mut self.entities[me];
        if entity.hp != 0 {
            self.hook(me, |controller, battle| controller.hp_lost(battle, me));
            return;
        }
        self.up[usize::from(entity.party)] -= 1;
        self.events.report(|| Event::Fell(me));
        if entity.announced {
            self.events.report(|| Event::IntentCancelled(me));
        }
        entity.statuses.drain(..).for_each(|held| self.events.report(|| held.report(me, false)));
    }

    fn default_target(&self, me: usize) -> Option<usize> {
        let party = self.entities[me].party;
        self.entities.iter().position(|other| other.party != party && other.hp != 0)
    }

    #[inline(always)]
    fn attack(&mut self, me: usize, target: usize) {
        let attacker = &self.entities[me];
        self.events.report(|| Event::ActionBegan { entity: me, attacks: Some(target) });
        let attack = attacker
            .statuses
            .iter()
            .fold(attacker.stats[1], |attack, held| held.status.multiply(attack));
        let damage = attack.saturating_sub(self.entities[target].stats[2]).max(1);
        let (lost, reflected) = self.suffer(target, me, attack, damage, true);
        let lost_back =
            if reflected == 0 { 0 } else { self.suffer(me, target, reflected, reflected, false).0 };
        if lost != 0 {
            self.after_loss(target);
        }
        if lost_back != 0 {
            self.after_loss(me);
        }
        self.events.report(|| Event::ActionEnded { entity: me, attacks: Some(target) });
    }

    fn is_over(&self) -> bool {
        self.up[0] == 0 || self.up[1] == 0
    }

    #[inline(always)]
    fn take_turn(&mut self, me: usize) {
        self.events.report(|| Event::TurnStarted(me));
        self.entities[me].statuses.iter_mut().for_each(|held| held.fresh = false);
        self.hook(me, |controller, battle| controller.turn_start(battle, me));
        if self.hook(me, |controller, battle| controller.act(battle, me)) != Some(true)
            && let Some(target) = self.default_target(me)
        {
            self.attack(me, target);
        }
        if self.is_over() || self.entities[me].hp == 0 {
            return;
        }
        self.hook(me, |controller, battle| controller.turn_end(battle, me));
        if self.entities[me].statuses.is_empty() {
            return;
        }
        self.entities[me].statuses.retain_mut(|held| {
            let (Some(turns), false) = (&mut held.turns, held.fresh) else { return true };
            *turns -= 1;
            let goes_on = *turns != 0;
            self.events.report(|| held.report(me, goes_on));
            goes_on
        });
    }

    /// Sets a fight up, and runs the start hooks.
    #[inline(always)]
    fn start(fight: &Fight, events: E) -> Self {
        let mut battle =
            Self { entities: Vec::with_capacity(8), up: [0; 2], order_is_stale: true, events };
        fight.party.iter().for_each(|&stats| battle.join(true, stats, Some(Box::new(Hero))));
        let controller: Box<dyn Controller<E>> = match fight.kind {
            Kind::Shielded => Box::new(Shielded),
            Kind::Summoner => Box::new(Summoner(0)),
            Kind::Enraged => Box::new(Enraged(false)),
            Kind::Reflect => Box::new(Mirror(0)),
        };
        battle.join(false, fight.boss, Some(controller));
        for me in 0..battle.entities.len() {
            battle.hook(me, |controller, battle| controller.start(battle, me));
        }
        battle
    }

    #[inline(always)]
    fn start_round(&mut self, round: u32, order: &mut Vec<usize>) {
        self.events.report(|| Event::RoundStarted(round));
        if std::mem::take(&mut self.order_is_stale) {
            order.clear();
            order.extend((0..self.entities.len()).filter(|&at| self.entities[at].hp != 0));
            order.sort_by_key(|&at| !self.entities[at].stats[3]);
        }
    }

    #[inline(always)]
    fn run(&mut self) -> Ending {
        let (mut order, mut rounds, mut turns) = (Vec::with_capacity(8), 0, 0);
        while !self.is_over() && rounds < ROUND_LIMIT {
            rounds += 1;
            self.start_round(rounds, &mut order);
            for &me in &order {
                if self.entities[me].hp != 0 && !self.is_over() {
                    turns += 1;
                    self.take_turn(me);
                }
            }
        }
        let ending = self.ending(rounds, turns);
        self.events.report(|| Event::Ended { party_won: ending.party_won });
        ending
    }

    fn ending(&self, rounds: u32, turns: u64) -> Ending {
        let party_won = self.up[0] == 0 && self.up[1] != 0;
        Ending { party_won, rounds, turns, hp: std::array::from_fn(|at| self.entities[at].hp) }
    }
}

pub fn play(fight: &Fight, events: &mut Vec<Event>) -> Ending {
    events.clear();
    let mut battle = Battle::start(fight, std::mem::take(events));
    let ending = battle.run();
    *events = battle.events;
    ending
}

pub fn play_quiet(fight: &Fight) -> Ending {
    Battle::start(fight, ()).run()
}
