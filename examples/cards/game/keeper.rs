//! The keeper's turn, and what each card does.

use std::fmt;

use arrayvec::ArrayVec;
use miniboss::*;

use super::{Game, TUNED, statuses::*};
use crate::{
    deck::{Card, DEALT, ENERGY},
    moves::FOES,
};

/// Deals a hand as the turn starts, and clears it as the turn ends. `Player` beside it prompts.
#[derive(Clone, Debug)]
pub struct Keeper;

impl Controller<Game> for Keeper {
    fn turn_start(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        ctx.shared_mut().energy = ENERGY;
        draw(ctx, DEALT);
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        while let Some(card) = ctx.shared_mut().hand.pop() {
            if card == Card::Kelp {
                ctx.note(ctx.id(), Burnt(card))
            } else {
                ctx.shared_mut().discard(card)
            }
        }
    }
}

/// A command. It names the card as well as its place in the hand, for those who hear of it later.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Play {
    Card { slot: u8, card: Card, target: EntityId },
    Burn { slot: u8, card: Card },
}

/// The one question: which card is a Jettison to burn?
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WhichToBurn;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unplayable {
    #[error("that card is not in your hand")]
    NotInHand,
    #[error("you have too little energy")]
    TooDear,
}

impl Skill<Game> for Play {
    type Error = Unplayable;

    const CANDIDATES_ARE_LEGAL: bool = TUNED;

    fn answers(&self, question: Option<WhichToBurn>) -> bool {
        matches!(self, Self::Burn { .. }) == question.is_some()
    }

    fn candidates(user: &Entity<Game>, battle: &Battle<Game>) -> impl Iterator<Item = Self> {
        let (piles, burns) = (battle.shared(), battle.question(user.id()).is_some());
        let hand = (0..).zip(piles.hand.iter().copied());
        hand.filter(move |(_, card)| burns || card.cost() <= piles.energy).flat_map(
            move |(slot, card)| {
                let is_aimed = card.is_aimed() && !burns;
                battle.living(if is_aimed { Side::Enemies } else { Side::Party }).map(move |one| {
                    if burns {
                        Self::Burn { slot, card }
                    } else {
                        Self::Card { slot, card, target: one.id() }
                    }
                })
            },
        )
    }

    fn check(&self, user: &Entity<Game>, battle: &Battle<Game>) -> Result<(), Refusal<Unplayable>> {
        let piles = battle.shared();
        let (Self::Card { slot, card, .. } | Self::Burn { slot, card }) = *self;
        let cause = match *self {
            _ if piles.hand.get(usize::from(slot)) != Some(&card) => Unplayable::NotInHand,
            Self::Burn { .. } => return Ok(()),
            Self::Card { .. } if card.cost() > piles.energy => Unplayable::TooDear,
            Self::Card { target, .. } => {
                if card.is_aimed() {
                    battle.opponent(user, target)?;
                }
                return Ok(());
            }
        };
        Err(Refusal::Skill(cause))
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        match *self {
            Self::Card { slot, card, target } => {
                _ = ctx.grant_action();
                play(ctx, slot, card, target);
            }
            Self::Burn { slot, .. } => jettison(ctx, Some(slot)),
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Card { card, .. } => write!(f, "{card:?}"),
            Self::Burn { card, .. } => write!(f, "{card:?} as fuel"),
        }
    }
}

/// A note that a card has left the deck for this fight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burnt(Card);

impl fmt::Display for Burnt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "burns {:?}.", self.0)
    }
}

fn play(ctx: &mut Ctx<Game>, slot: u8, card: Card, foe: EntityId) {
    let piles = ctx.shared_mut();
    piles.hand.remove(slot.into());
    piles.energy -= card.cost();
    match card {
        Card::Jab => _ = ctx.strike(foe, 6),
        Card::OneTwo => _ = ctx.strike_times(foe, 5, 2),
        Card::Feint => {
            ctx.strike(foe, 8);
            draw(ctx, 1);
        }
        Card::Harpoon => {
            ctx.strike(foe, 9);
            ctx.apply(foe, Exposed, (), Lasts::Turns(2));
        }
        Card::Undertow => {
            ctx.strike(foe, 11);
            ctx.apply(foe, Sapped, (), Lasts::Turns(2));
        }
        Card::Flare => {
            ctx.strike_all(4, Entity::opposes);
            let foes: ArrayVec<_, FOES> = ctx.living(Side::Enemies).map(Entity::id).collect();
            for foe in foes {
                ctx.apply(foe, Exposed, (), Lasts::Turns(1));
            }
        }
        Card::Brace => {
            let footing = ctx.me().status(Footing).unwrap_or(0);
            ctx.gain(Shield, 5_u32.saturating_add_signed(footing), Lasts::UntilNextTurn);
        }
        Card::Jettison => {
            return match ctx.shared().hand.len() {
                0 => jettison(ctx, None),
                1 => jettison(ctx, Some(0)),
                _ => _ = ctx.ask(ctx.id(), WhichToBurn),
            };
        }
        Card::Resolve => _ = ctx.gain(Might, 2, Lasts::Forever),
        Card::Salvage => _ = ctx.gain(Salvage, 3, Lasts::Forever),
        Card::Barbs => _ = ctx.gain(Barbs, 4, Lasts::Forever),
        Card::Kelp => {}
    }
    if !card.is_boon() {
        ctx.shared_mut().discard(card);
    }
}

/// Burns the card in `slot`, if there is one, and draws two.
fn jettison(ctx: &mut Ctx<Game>, slot: Option<u8>) {
    if let Some(slot) = slot {
        let card = ctx.shared_mut().hand.remove(slot.into());
        ctx.note(ctx.id(), Burnt(card));
    }
    draw(ctx, 2);
    ctx.shared_mut().discard(Card::Jettison);
}

fn draw(ctx: &mut Ctx<Game>, count: u32) {
    let (piles, mut rolls) = ctx.shared_and_rolls();
    piles.draw(count, |bound| rolls.roll(bound));
}
