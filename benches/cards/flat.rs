//! The card game with no engine: plain fields, and only the rules that these fights need.

use arrayvec::ArrayVec;

use crate::{
    Contestant, Ending,
    deck::{Card, DEALT, ENERGY, HAND, Piles},
    dice::Dice,
    moves::{CAPTAIN, CRAB, CRAB_WAKES, EEL, FOES, Fight, HP_ROLL, KEEPER_HP, Move, Streak},
};

#[derive(Clone, Copy, Default)]
struct Body {
    hp: u32,
    block: u32,
    might: i32,
    sapped: u8,
    exposed: u8,
    has_charm: bool,
}

impl Body {
    fn blow(&self, power: u32, target: &Self) -> u32 {
        let attack = power.saturating_add_signed(self.might);
        let attack = if self.sapped > 0 { attack * 3 / 4 } else { attack };
        if target.exposed > 0 { attack * 3 / 2 } else { attack }
    }

    /// Returns whether it lost HP.
    fn suffer(&mut self, damage: u32) -> bool {
        let blocked = damage.min(self.block);
        self.block -= blocked;
        self.hp = self.hp.saturating_sub(damage - blocked);
        damage > blocked
    }

    /// The turns of a debuff that it takes.
    fn admit(&mut self, turns: u8) -> u8 {
        if std::mem::take(&mut self.has_charm) { 0 } else { turns }
    }

    fn count_down(&mut self) {
        self.sapped = self.sapped.saturating_sub(1);
        self.exposed = self.exposed.saturating_sub(1);
    }
}

#[derive(Clone, Copy)]
struct Foe {
    body: Body,
    moves: Streak,
}

struct Table {
    fight: Fight,
    dice: Dice,
    piles: Piles,
    /// Whether a Jettison waits for a card to burn.
    must_burn: bool,
    round: u32,
    keeper: Body,
    footing: i32,
    salvage: u32,
    barbs: u32,
    foes: ArrayVec<Foe, FOES>,
    foes_up: u32,
    swell: i32,
    spite: i32,
    crab_place: usize,
}

impl Table {
    fn new(fight: Fight, mut dice: Dice) -> Self {
        let firsts: &[Move] = match fight {
            Fight::Eel => &[Move::Snap],
            Fight::Captain => &[Move::Curse],
            Fight::Jellies => &[Move::Tangle, Move::Sting, Move::Tangle],
            Fight::Crab => &[Move::Doze],
        };
        let foe = |&first| Foe {
            body: Body {
                hp: fight.least_hp() + dice.roll(HP_ROLL),
                block: if fight == Fight::Crab { 8 } else { 0 },
                has_charm: fight == Fight::Jellies,
                ..Body::default()
            },
            moves: Streak::new(first),
        };
        Self {
            fight,
            foes: firsts.iter().map(foe).collect(),
            foes_up: firsts.len() as u32,
            dice,
            piles: Piles::default(),
            must_burn: false,
            round: 0,
            keeper: Body { hp: KEEPER_HP, ..Body::default() },
            footing: 0,
            salvage: 0,
            barbs: 0,
            swell: 0,
            spite: 0,
            crab_place: 0,
        }
    }

    fn is_over(&self) -> bool {
        self.foes_up == 0 || self.keeper.hp == 0
    }

    fn draw(&mut self, count: u32) {
        self.piles.draw(count, |bound| self.dice.roll(bound));
    }

    fn hurt(&mut self, at: usize, damage: u32) {
        let foe = &mut self.foes[at];
        if foe.body.hp > 0 && foe.body.suffer(damage) {
            self.foes_up -= u32::from(foe.body.hp == 0);
            if foe.moves.latest == Move::Doze {
                foe.moves.latest = Move::Stir;
            }
        }
    }

    fn strike(&mut self, at: usize, power: u32) {
        self.hurt(at, self.keeper.blow(power, &self.foes[at].body));
    }

    fn block(&mut self, block: u32) {
        self.keeper.block += block;
        if block > 0 && self.barbs > 0 {
            let drawn = self.dice.roll(self.foes_up) as usize;
            if let Some(at) =
                (0..self.foes.len()).filter(|&at| self.foes[at].body.hp > 0).nth(drawn)
            {
                self.hurt(at, self.barbs);
            }
        }
    }

    fn jettison(&mut self, slot: Option<usize>) {
        let burnt = slot.map(|slot| self.piles.hand.remove(slot));
        self.draw(2);
        if burnt.is_some() {
            self.block(self.salvage);
        }
        self.must_burn = false;
        self.piles.discard(Card::Jettison);
    }

    fn play(&mut self, slot: usize, at: usize) {
        if self.must_burn {
            return self.jettison(Some(slot));
        }
        let card = self.piles.hand.remove(slot);
        self.piles.energy -= card.cost();
        match card {
            Card::Jab => self.strike(at, 6),
            Card::OneTwo => (0..2).for_each(|_| self.strike(at, 5)),
            Card::Feint => {
                self.strike(at, 8);
                self.draw(1);
            }
            Card::Harpoon => {
                self.strike(at, 9);
                let foe = &mut self.foes[at].body;
                foe.exposed += foe.admit(2);
            }
            Card::Undertow => {
                self.strike(at, 11);
                let foe = &mut self.foes[at].body;
                foe.sapped += foe.admit(2);
            }
            Card::Flare => {
                for at in 0..self.foes.len() {
                    self.strike(at, 4);
                    let foe = &mut self.foes[at].body;
                    foe.exposed += foe.admit(1);
                }
            }
            Card::Brace => {
                self.foes[0].body.might += self.spite;
                self.block(5_u32.saturating_add_signed(self.footing));
            }
            Card::Jettison => {
                self.foes[0].body.might += self.spite;
                return match self.piles.hand.len() {
                    0 => self.jettison(None),
                    1 => self.jettison(Some(0)),
                    _ => self.must_burn = true,
                };
            }
            Card::Resolve => return self.keeper.might += 2,
            Card::Salvage => return self.salvage += 3,
            Card::Barbs => return self.barbs += 4,
            Card::Kelp => {}
        }
        self.piles.discard(card);
    }

    fn begin_round(&mut self) {
        (self.round, self.keeper.block, self.piles.energy) = (self.round + 1, 0, ENERGY);
        self.draw(DEALT);
    }

    /// The end of the keeper's turn, and the foes' turns.
    fn end_round(&mut self) {
        while let Some(card) = self.piles.hand.pop() {
            if card == Card::Kelp { self.block(self.salvage) } else { self.piles.discard(card) }
        }
        self.keeper.count_down();
        for Foe { body, moves } in self.foes.iter_mut().filter(|foe| foe.body.hp > 0) {
            body.block = 0;
            if let power @ 1.. = moves.latest.power() {
                self.keeper.suffer(body.blow(power, &self.keeper));
                if self.keeper.hp == 0 {
                    return;
                }
            }
            match moves.latest {
                Move::Lash => body.block = 5,
                Move::Coil => (body.block, self.swell) = (6, self.swell + 1),
                Move::Curse => self.spite = 2,
                Move::Hook => self.keeper.exposed += 2,
                Move::Tangle => self.piles.add_kelp(),
                Move::Silt => {
                    self.keeper.might -= 1;
                    self.footing -= 1;
                }
                _ => {}
            }
            body.might += self.swell;
            match (self.fight, moves.latest) {
                (Fight::Eel, _) => moves.draw(&EEL, |bound| self.dice.roll(bound)),
                (Fight::Captain, _) => moves.draw(&CAPTAIN, |bound| self.dice.roll(bound)),
                (Fight::Jellies, Move::Tangle) => moves.latest = Move::Sting,
                (Fight::Jellies, _) => moves.latest = Move::Tangle,
                (Fight::Crab, Move::Doze) if self.round < CRAB_WAKES => body.block = 8,
                (Fight::Crab, _) => {
                    moves.latest = CRAB[self.crab_place];
                    self.crab_place = (self.crab_place + 1) % CRAB.len();
                }
            }
            body.count_down();
        }
        if self.foes_up > 0 {
            self.begin_round();
        }
    }

    /// Each slot of the hand that can be played, with each foe that it can be played on.
    fn list_plays(&self, plays: &mut ArrayVec<(u8, u8), { HAND * FOES }>) {
        let piles = &self.piles;
        for (slot, card) in (0..).zip(&piles.hand) {
            if !self.must_burn && card.cost() > piles.energy {
                continue;
            }
            if self.must_burn || !card.is_aimed() {
                plays.push((slot, 0));
            } else {
                let up = (0..).zip(&self.foes).filter(|(_, foe)| foe.body.hp > 0);
                up.for_each(|(at, _)| plays.push((slot, at)));
            }
        }
    }
}

pub struct Flat;

impl Contestant for Flat {
    fn play<T>(&mut self, fight: Fight, seed: u64, look: impl FnOnce(Ending) -> T) -> T {
        let (mut table, mut policy) = (Table::new(fight, Dice::new(seed)), Dice::new(!seed));
        let mut commands = 0;
        table.begin_round();
        while !table.is_over() {
            let mut plays = ArrayVec::new();
            table.list_plays(&mut plays);
            match plays.get(policy.roll(plays.len() as u32) as usize) {
                Some(&(slot, at)) => table.play(slot.into(), at.into()),
                None => table.end_round(),
            }
            commands += 1;
        }
        let mut hp = [table.keeper.hp, 0, 0, 0];
        hp[1..].iter_mut().zip(&table.foes).for_each(|(hp, foe)| *hp = foe.body.hp);
        look(Ending { rounds: table.round, commands, hp, piles: &table.piles })
    }
}
