//! The boxed engine's bosses and heroes.

use std::any::Any;

use super::{Battle, Event, Events};
use crate::{
    dyn_status::{Enrage, Reflect, Shield, copies, scale},
    fights::ADD,
};

pub trait Controller<E>: Any {
    fn boxed_clone(&self) -> Box<dyn Controller<E>>;

    /// Becomes a copy of `source`, if that is of its type.
    fn overwrite(&mut self, source: &dyn Any) -> bool;

    fn start(&mut self, _: &mut Battle<E>, _me: usize) {}
    fn turn_start(&mut self, _: &mut Battle<E>, _me: usize) {}
    fn turn_end(&mut self, _: &mut Battle<E>, _me: usize) {}
    fn hp_lost(&mut self, _: &mut Battle<E>, _me: usize) {}

    /// Returns whether it took the action.
    fn act(&mut self, _: &mut Battle<E>, _me: usize) -> bool {
        false
    }
}

#[derive(Clone)]
pub struct Shielded;

impl<E: Events> Controller<E> for Shielded {
    copies!(Controller<E>);

    fn start(&mut self, battle: &mut Battle<E>, me: usize) {
        battle.events.report(|| Event::Telegraph { entity: me, text: "aegis" });
        battle.apply(me, Box::new(Shield(scale(battle.entities[me].stats[0], 3_000).max(1))), None);
    }
}

#[derive(Clone)]
pub struct Summoner(pub u32);

impl<E: Events> Controller<E> for Summoner {
    copies!(Controller<E>);

    fn act(&mut self, battle: &mut Battle<E>, me: usize) -> bool {
        let chanted = std::mem::take(&mut battle.entities[me].announced);
        if chanted {
            battle.events.report(|| Event::ActionBegan { entity: me, attacks: None });
            battle.events.report(|| Event::IntentKept(me));
            (0..2).for_each(|_| battle.join(battle.entities[me].party, ADD, None));
            battle.events.report(|| Event::ActionEnded { entity: me, attacks: None });
        }
        chanted
    }

    fn turn_end(&mut self, battle: &mut Battle<E>, me: usize) {
        self.0 += 1;
        if self.0.is_multiple_of(3) {
            battle.entities[me].announced = true;
            battle.events.report(|| Event::Telegraph { entity: me, text: "chant" });
        }
    }
}

#[derive(Clone)]
pub struct Enraged(pub bool);

impl<E: Events> Controller<E> for Enraged {
    copies!(Controller<E>);

    fn hp_lost(&mut self, battle: &mut Battle<E>, me: usize) {
        let entity = &battle.entities[me];
        if !self.0 && entity.hp <= scale(entity.stats[0], 5_000) {
            self.0 = true;
            battle.events.report(|| Event::Telegraph { entity: me, text: "fury" });
            battle.apply(me, Box::new(Enrage(15_000)), None);
        }
    }
}

#[derive(Clone)]
pub struct Mirror(pub u32);

impl<E: Events> Controller<E> for Mirror {
    copies!(Controller<E>);

    fn act(&mut self, battle: &mut Battle<E>, me: usize) -> bool {
        self.0 += 1;
        let due = self.0 % 3 == 1;
        if due {
            battle.events.report(|| Event::ActionBegan { entity: me, attacks: None });
            battle.events.report(|| Event::Telegraph { entity: me, text: "veil" });
            battle.apply(me, Box::new(Reflect(5_000)), Some(2));
            battle.events.report(|| Event::ActionEnded { entity: me, attacks: None });
        }
        due
    }
}

/// Picks its own target, as the library's hero does.
#[derive(Clone)]
pub struct Hero;

impl<E: Events> Controller<E> for Hero {
    copies!(Controller<E>);

    fn act(&mut self, battle: &mut Battle<E>, me: usize) -> bool {
        if let Some(target) = battle.entities.iter().position(|one| !one.party && one.hp != 0) {
            battle.attack(me, target);
        }
        true
    }
}
