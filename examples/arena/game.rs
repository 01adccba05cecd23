//! The rules: who goes first, what a blow deals, and what ends a round.

use miniboss::{schedule::*, *};
use serde::{Deserialize, Serialize};

use crate::moves::{Element::*, Play::*, *};

rules! {
    pub struct Game {
        type Effects = Effects<(), (), Enrage, (Poison, Stun)>;
        type Skill = Play;
        type Data = Monster;
        type Shared = Field;
        type Note = News;
        type Question = (); // There is only one: who comes in next?
        type Schedule = Order;
        type Referee = Judge;
        type Director = Steward;
    }
}

pub const STRONG: Tags = Tags::from_bits(1);
pub const FEEBLE: Tags = Tags::from_bits(2);
/// A strike's tags from this bit up say which of its attacker's moves it is.
pub const SLOT_SHIFT: u32 = 24;

/// Each figure is the last round that it lasts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Field {
    /// It strengthens the moves of its element, and wears down the monsters of the others.
    pub storm: Option<(Element, u32)>,
    pub screens: [u32; 2],
}

// In this example `Error` is derived only for the `Display` that it writes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum News {
    #[error("A {0:?} storm rages.")]
    Storm(Element),
    #[error("{}'s screen stands until round {last} ends.", crate::story::team(*side))]
    Screen { side: Side, last: u32 },
}

/// Swaps, then quick moves, then the rest, each by SPD.
pub struct Order;
impl Schedule<Game> for Order {
    const NAME: &'static str = "Order";
    const TICKS: u32 = 1;
    const PLANS: Plans = Plans::EachRound;

    fn due(one: &Entity<Game>, when: When<Game>, battle: &Battle<Game>) -> Option<Due> {
        let tier = match when {
            When::Planned(Action::Skill(Swap(_))) => 2,
            When::Planned(Action::Skill(Use(slot))) => one.data().moves.get(slot)?.1.quick.into(),
            _ => return Planned::due(one, when, battle),
        };
        // A tie would always go to red, so SPD is in the priority too, above a roll.
        Some(Due::NEXT.priority(tier << 28 | (one.spd() as i32) << 16).plus_roll(1 << 16))
    }
}

fn move_behind<'a>(blow: &Blow<'a, Game>) -> Option<&'a Move> {
    blow.attacker.data().moves.get((blow.strike.tags.bits() >> SLOT_SHIFT) as usize).map(|it| &it.1)
}

pub struct Judge;
impl Referee<Game> for Judge {
    fn accuracy(blow: &Blow<Game>) -> Ratio {
        move_behind(blow).and_then(|used| used.accuracy).unwrap_or(Ratio::ONE)
    }

    fn damage(attack: u32, blow: &Blow<Game>, _: &mut Rolls) -> (u32, Tags) {
        let (field, element) = (blow.battle.shared(), move_behind(blow).and_then(|it| it.element));
        let (matchup, tags) = match element.zip(Some(blow.target.data().element)) {
            Some((Kiln, Briar) | (Briar, Brine) | (Brine, Kiln)) => (150, STRONG),
            Some((Briar, Kiln) | (Brine, Briar) | (Kiln, Brine)) => (67, FEEBLE),
            _ => (100, Tags::NONE),
        };
        let weather = if field.storm.is_some_and(|it| Some(it.0) == element) { 130 } else { 100 };
        let is_screened = blow.battle.round() <= field.screens[blow.target.side() as usize];
        let screen = if is_screened { 50 } else { 100 };
        let base = attack.saturating_mul(blow.attacker.atk()) / blow.target.def().max(1);
        let scale = |damage, percent| Ratio::percent(percent).scale(damage);
        ([matchup, weather, screen].into_iter().fold(base, scale).max(1), tags)
    }

    // A monster has its moves and a swap, and none of the stock actions.
    fn allows(_: &Entity<Game>, _: Action<Game>, _: &Battle<Game>, _: bool) -> bool {
        false
    }

    fn may_pass(_: &Entity<Game>, _: &Battle<Game>, _: bool) -> bool {
        false
    }
}

pub struct Steward;
impl Director<Game> for Steward {
    fn round_end(scene: &mut Scene<Game>) -> impl Ran {
        let Some((element, last)) = scene.shared().storm else { return };
        scene.shared_mut().storm = (scene.round() < last).then_some((element, last));
        scene.narrate(News::Storm(element));
        let exposed = scene.entities().filter(|one| one.data().element != element);
        for (id, hp) in exposed.map(|one| (one.id(), one.max_hp())).collect::<Vec<_>>() {
            scene.damage(id, hp.div_ceil(16));
        }
    }

    // After the round, so that both sides answer a double fall together, and in secret.
    fn react(scene: &mut Scene<Game>, event: &Event<Game>) -> impl Ran {
        if let Event::Fell { entity, .. } = *event
            && scene.entity(entity).is_some_and(|fallen| bench(fallen, scene).next().is_some())
        {
            scene.ask_after_round(entity, ());
        }
    }
}
