//! What a monster can do: use one of its moves, or make way for another.

use miniboss::*;
use serde::{Deserialize, Serialize};

use crate::game::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Element {
    #[default]
    Kiln,
    Briar,
    Brine,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Monster {
    pub element: Element,
    pub moves: Vec<(String, Move)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Move {
    pub element: Option<Element>,
    pub power: u32,
    pub accuracy: Option<Ratio>,
    pub quick: bool,
    pub effect: Option<Effect>,
}

#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    #[error("{chance} to inflict {}", status.name())]
    Inflict { status: AnyStatus<Game>, turns: u32, chance: Ratio },
    #[error("gains {}", status.name())]
    Gain { status: AnyStatus<Game>, turns: u32 },
    #[error("calls a {0:?} storm")]
    Weather(Element),
    #[error("raises a screen")]
    Screen,
    #[error("{0} recoil")]
    Recoil(Ratio),
}

/// A move names no target, so that it meets whoever has been swapped in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Play {
    Use(usize),
    Swap(EntityId),
}

impl std::fmt::Display for Play {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if let Self::Use(_) = self { "a move" } else { "Swap" })
    }
}

pub fn bench(user: &Entity<Game>, battle: &Battle<Game>) -> impl Iterator<Item = EntityId> {
    let waits = |one: &&Entity<Game>| one.presence() == Presence::Reserve && !one.opposes(user);
    battle.entities().filter(waits).map(Entity::id)
}

impl Skill<Game> for Play {
    type Error = std::convert::Infallible;

    fn candidates(user: &Entity<Game>, battle: &Battle<Game>) -> impl Iterator<Item = Self> {
        (0..user.data().moves.len()).map(Self::Use).chain(bench(user, battle).map(Self::Swap))
    }

    fn caption<'a>(&self, user: &'a Entity<Game>) -> Option<&'a str> {
        let Self::Use(slot) = *self else { return None };
        user.data().moves.get(slot).map(|(name, _)| &**name)
    }

    fn answers(&self, question: Option<()>) -> bool {
        question.is_none() || matches!(self, Self::Swap(_))
    }

    fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal> {
        Self::candidates(user, battle).find(|play| play == self).map(drop).ok_or(Refusal::Forbidden)
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        match *self {
            Self::Use(slot) => _ = use_move(ctx, slot),
            Self::Swap(next) => {
                ctx.bench(ctx.id()); // One that has fallen stays where it is.
                ctx.recall(next);
            }
        }
    }
}

/// `None` where the move stops short: it misses, its rival has fallen, or it has no effect.
fn use_move(ctx: &mut Ctx<Game>, slot: usize) -> Option<()> {
    let Move { power, ref effect, .. } = ctx.me().data().moves.get(slot)?.1;
    // A storm or a screen lasts this round and three more.
    let (effect, side, last) = (effect.clone(), ctx.me().side(), ctx.round() + 3);

    let rival = ctx.living(side.opposite()).next().map(Entity::id);
    let strike = Strike::new(power).tagged(Tags::from_bits((slot as u32) << SLOT_SHIFT));
    let lost = if power > 0 { ctx.strike(rival?, strike)?.lost } else { 0 };
    match effect? {
        Effect::Inflict { status, turns, chance } => {
            _ = ctx.chance(chance) && ctx.apply_any(rival?, &status, Lasts::Turns(turns));
        }
        Effect::Gain { status, turns } => _ = ctx.apply_any(ctx.id(), &status, Lasts::Turns(turns)),
        Effect::Weather(element) => ctx.shared_mut().storm = Some((element, last)),
        Effect::Screen => {
            ctx.shared_mut().screens[side as usize] = last;
            ctx.narrate(News::Screen { side, last });
        }
        Effect::Recoil(share) => _ = ctx.damage(ctx.id(), share.scale(lost)),
    }
    Some(())
}
