//! The cards and their piles. Nothing here knows of the engine.

use std::mem;

use arrayvec::ArrayVec;

pub const HAND: usize = 10;
pub const ENERGY: u8 = 3;
pub const DEALT: u32 = 5;

/// The deck, and all the Kelp that a fight can add to it.
type Pile = ArrayVec<Card, 64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Card {
    Jab,
    OneTwo,
    Feint,
    Harpoon,
    Undertow,
    Flare,
    Brace,
    Jettison,
    Resolve,
    Salvage,
    Barbs,
    Kelp,
}

const DECK: [Card; 18] = {
    use Card::*;
    [
        Jab, Jab, Jab, Jab, Jab, Brace, Brace, Brace, Brace, OneTwo, Feint, Harpoon, Undertow,
        Flare, Jettison, Resolve, Salvage, Barbs,
    ]
};

impl Card {
    /// Its cost in energy. Kelp's is more than anyone has.
    pub fn cost(self) -> u8 {
        match self {
            Self::Harpoon | Self::Undertow | Self::Barbs => 2,
            Self::Kelp => u8::MAX,
            _ => 1,
        }
    }

    /// Whether it is played on one foe.
    pub fn is_aimed(self) -> bool {
        matches!(self, Self::Jab | Self::OneTwo | Self::Feint | Self::Harpoon | Self::Undertow)
    }

    /// A trick deals no damage, and is discarded.
    pub fn is_trick(self) -> bool {
        matches!(self, Self::Brace | Self::Jettison)
    }

    /// A boon lasts for the fight, and leaves the deck.
    pub fn is_boon(self) -> bool {
        matches!(self, Self::Resolve | Self::Salvage | Self::Barbs)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piles {
    pub energy: u8,
    pub hand: ArrayVec<Card, HAND>,
    stock: Pile,
    discards: Pile,
}

impl Default for Piles {
    /// The whole deck is among the discards, so the first draw shuffles it.
    fn default() -> Self {
        let (hand, stock) = Default::default();
        Self { energy: 0, hand, stock, discards: DECK.into_iter().collect() }
    }
}

impl Piles {
    /// Draws up to `count` cards. If the stock runs out, the discards are shuffled into it. `roll(n)`
    /// gives a number below `n`.
    pub fn draw(&mut self, count: u32, mut roll: impl FnMut(u32) -> u32) {
        let owed = self.draw_from_stock(count);
        if owed > 0 {
            self.stock = mem::take(&mut self.discards);
            for left in (2..=self.stock.len()).rev() {
                self.stock.swap(left - 1, roll(left as u32) as usize);
            }
            self.draw_from_stock(owed);
        }
    }

    /// Returns how many are still owed because the stock ran out.
    fn draw_from_stock(&mut self, count: u32) -> u32 {
        for drawn in 0..count {
            if self.hand.is_full() {
                break;
            }
            let Some(card) = self.stock.pop() else { return count - drawn };
            self.hand.push(card);
        }
        0
    }

    pub fn discard(&mut self, card: Card) {
        self.discards.push(card);
    }

    /// Adds two Kelp, unless the deck is choked with it.
    pub fn add_kelp(&mut self) {
        if self.stock.len() + self.discards.len() < 40 {
            self.discards.extend([Card::Kelp; 2]);
        }
    }
}
