//! The usual design of an engine: boxed statuses and controllers. It reports what the library does.

use crate::{
    dyn_status::{Enrage, Reflect, Shield, Status, scale},
    fights::{ADD, Ending, Fight, Figures, Kind, ROUND_LIMIT},
};

#[expect(dead_code, reason = "events are written for the measurement, and only counted")]
pub enum Event {
    Joined { entity: usize, party: bool, stats: Figures },
    RoundStarted(u32),
    TurnStarted(usize),
    Attacked { entity: usize, target: usize },
    Hit { entity: usize, attacker: usize, figures: [u32; 5] },
    Status { entity: usize, name: &'static str, strength: u32, turns: Option<u32> },
    StatusEnded { entity: usize, name: &'static str },
    Telegraph { entity: usize, text: &'static str },
    IntentKept(usize),
    IntentCancelled(usize),
    Fell(usize),
    Ended { party_won: bool },
}

struct Held {
    status: Box<dyn Status>,
    turns: Option<u32>,
    /// Whether it came during this turn, which then does not count.
    fresh: bool,
}

struct Entity {
    party: bool,
    hp: u32,
    stats: Figures,
    announced: bool,
    statuses: Vec<Held>,
    controller: Option<Box<dyn Controller>>,
}

struct Battle<'a> {
    entities: Vec<Entity>,
    /// Enemies who are up, then heroes.
    up: [usize; 2],
    order_is_stale: bool,
    events: &'a mut Vec<Event>,
}

trait Controller {
    fn start(&mut self, _: &mut Battle, _me: usize) {}
    fn turn_start(&mut self, _: &mut Battle, _me: usize) {}
    fn turn_end(&mut self, _: &mut Battle, _me: usize) {}
    fn hp_lost(&mut self, _: &mut Battle, _me: usize) {}

    /// Returns whether it took the action.
    fn act(&mut self, _: &mut Battle, _me: usize) -> bool {
        false
    }
}

struct Shielded;

impl Controller for Shielded {
    fn start(&mut self, battle: &mut Battle, me: usize) {
        battle.events.push(Event::Telegraph { entity: me, text: "aegis" });
        battle.apply(me, Box::new(Shield(scale(battle.entities[me].stats[0], 3_000).max(1))), None);
    }
}

struct Summoner(u32);

impl Controller for Summoner {
    fn act(&mut self, battle: &mut Battle, me: usize) -> bool {
        let chanted = std::mem::take(&mut battle.entities[me].announced);
        if chanted {
            battle.events.push(Event::IntentKept(me));
            (0..2).for_each(|_| battle.join(battle.entities[me].party, ADD, None));
        }
        chanted
    }

    fn turn_end(&mut self, battle: &mut Battle, me: usize) {
        self.0 += 1;
        if self.0.is_multiple_of(3) {
            battle.entities[me].announced = true;
            battle.events.push(Event::Telegraph { entity: me, text: "chant" });
        }
    }
}

struct Enraged(bool);

impl Controller for Enraged {
    fn hp_lost(&mut self, battle: &mut Battle, me: usize) {
        let entity = &battle.entities[me];
        if !self.0 && entity.hp <= scale(entity.stats[0], 5_000) {
            self.0 = true;
            battle.events.push(Event::Telegraph { entity: me, text: "fury" });
            battle.apply(me, Box::new(Enrage(15_000)), None);
        }
    }
}

struct Mirror(u32);

impl Controller for Mirror {
    fn act(&mut self, battle: &mut Battle, me: usize) -> bool {
        self.0 += 1;
        let due = self.0 % 3 == 1;
        if due {
            battle.events.push(Event::Telegraph { entity: me, text: "veil" });
            battle.apply(me, Box::new(Reflect(5_000)), Some(2));
        }
        due
    }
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

impl Battle<'_> {
    fn join(&mut self, party: bool, stats: Figures, controller: Option<Box<dyn Controller>>) {
        self.events.push(Event::Joined { entity: self.entities.len(), party, stats });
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
        self.events.push(held.report(entity, true));
        let statuses = &mut self.entities[entity].statuses;
        statuses.retain(|old| old.status.name() != held.status.name());
        statuses.push(held);
    }

    fn hook<T>(
        &mut self,
        me: usize,
        hook: impl FnOnce(&mut dyn Controller, &mut Self) -> T,
    ) -> Option<T> {
        let mut controller = self.entities[me].controller.take()?;
        let result = hook(&mut *controller, self);
        self.entities[me].controller = Some(controller);
        Some(result)
    }

    /// Stages 3 to 5. Returns the HP lost and the damage reflected.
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
        self.events.push(Event::Hit {
            entity,
            attacker,
            figures: [attack, damage, absorbed, lost, reflected],
        });
        if absorbed != 0 {
            target.statuses.retain(|held| {
                let goes_on = !held.status.is_spent();
                self.events.push(held.report(entity, goes_on));
                goes_on
            });
        }
        (lost, reflected)
    }

    fn after_loss(&mut self, me: usize) {
        let entity = &mut self.entities[me];
        if entity.hp != 0 {
            self.hook(me, |controller, battle| controller.hp_lost(battle, me));
            return;
        }
        self.up[usize::from(entity.party)] -= 1;
        self.events.push(Event::Fell(me));
        if entity.announced {
            self.events.push(Event::IntentCancelled(me));
        }
        self.events.extend(entity.statuses.drain(..).map(|held| held.report(me, false)));
    }

    fn attack(&mut self, me: usize) {
        let attacker = &self.entities[me];
        let opponent = |other: &Entity| other.party != attacker.party && other.hp != 0;
        let Some(target) = self.entities.iter().position(opponent) else { return };
        self.events.push(Event::Attacked { entity: me, target });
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
    }

    fn is_over(&self) -> bool {
        self.up[0] == 0 || self.up[1] == 0
    }

    fn take_turn(&mut self, me: usize) {
        self.events.push(Event::TurnStarted(me));
        self.entities[me].statuses.iter_mut().for_each(|held| held.fresh = false);
        self.hook(me, |controller, battle| controller.turn_start(battle, me));
        if self.hook(me, |controller, battle| controller.act(battle, me)) != Some(true) {
            self.attack(me);
        }
        if self.is_over() || self.entities[me].hp == 0 {
            return;
        }
        self.hook(me, |controller, battle| controller.turn_end(battle, me));
        self.entities[me].statuses.retain_mut(|held| {
            let (Some(turns), false) = (&mut held.turns, held.fresh) else { return true };
            *turns -= 1;
            let goes_on = *turns != 0;
            self.events.push(held.report(me, goes_on));
            goes_on
        });
    }
}

pub fn play(fight: &Fight, events: &mut Vec<Event>) -> Ending {
    events.clear();
    let mut battle =
        Battle { entities: Vec::with_capacity(8), up: [0; 2], order_is_stale: true, events };
    fight.party.iter().for_each(|&stats| battle.join(true, stats, None));
    let controller: Box<dyn Controller> = match fight.kind {
        Kind::Shielded => Box::new(Shielded),
        Kind::Summoner => Box::new(Summoner(0)),
        Kind::Enraged => Box::new(Enraged(false)),
        Kind::Reflect => Box::new(Mirror(0)),
    };
    battle.join(false, fight.boss, Some(controller));
    for me in 0..battle.entities.len() {
        battle.hook(me, |controller, battle| controller.start(battle, me));
    }

    let (mut order, mut rounds, mut turns) = (Vec::with_capacity(8), 0, 0);
    while !battle.is_over() && rounds < ROUND_LIMIT {
        rounds += 1;
        battle.events.push(Event::RoundStarted(rounds));
        if std::mem::take(&mut battle.order_is_stale) {
            order.clear();
            order.extend((0..battle.entities.len()).filter(|&at| battle.entities[at].hp != 0));
            order.sort_by_key(|&at| !battle.entities[at].stats[3]);
        }
        for &me in &order {
            if battle.entities[me].hp != 0 && !battle.is_over() {
                turns += 1;
                battle.take_turn(me);
            }
        }
    }
    let party_won = battle.up[0] == 0 && battle.up[1] != 0;
    battle.events.push(Event::Ended { party_won });
    Ending { party_won, rounds, turns, hp: std::array::from_fn(|at| battle.entities[at].hp) }
}
