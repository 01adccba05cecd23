//! The foes. Each announces its next move as the battle starts, and as each of its turns ends.

use miniboss::*;

use super::{Game, KEEPER, TUNED, statuses::*};
use crate::moves::{CAPTAIN, CRAB, CRAB_WAKES, EEL, HP_ROLL, Move, Streak};

fn begin(ctx: &mut Ctx<Game>, first: Move) {
    let stats = ctx.me().base_stats();
    let max_hp = stats.max_hp - (HP_ROLL - 1) + ctx.roll(HP_ROLL);
    ctx.set_stats(ctx.id(), Stats::new(max_hp, stats.atk, stats.def, stats.spd));
    announce(ctx, first);
}

fn announce(ctx: &mut Ctx<Game>, next: Move) {
    ctx.announce(match next.power() {
        0 => Intent::new(next),
        power => Intent::new(next).at(KEEPER).strikes(power, 1),
    });
}

/// Draws its moves by weight, and grows stronger once it has coiled.
#[derive(Clone, Debug)]
pub struct Eel(Streak);

impl Default for Eel {
    fn default() -> Self {
        Self(Streak::new(Move::Snap))
    }
}

impl Controller<Game> for Eel {
    fn start(&mut self, ctx: &mut Ctx<Game>) {
        begin(ctx, self.0.latest);
    }

    fn perform(&mut self, ctx: &mut Ctx<Game>) {
        ctx.deliver();
        match self.0.latest {
            Move::Lash => _ = ctx.gain(Shield, 5, Lasts::UntilNextTurn),
            Move::Coil => {
                ctx.gain(Swell, 1, Lasts::Forever);
                ctx.gain(Shield, 6, Lasts::UntilNextTurn);
            }
            _ => {}
        }
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        self.0.draw(&EEL, |bound| ctx.roll(bound));
        announce(ctx, self.0.latest);
    }
}

/// Stings, and chokes the deck with Kelp, by turns. It holds its next move.
#[derive(Clone, Debug)]
pub struct Jelly(pub Move);

impl Controller<Game> for Jelly {
    fn start(&mut self, ctx: &mut Ctx<Game>) {
        begin(ctx, self.0);
    }

    fn perform(&mut self, ctx: &mut Ctx<Game>) {
        ctx.deliver();
        if self.0 == Move::Tangle {
            ctx.shared_mut().add_kelp();
        }
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        self.0 = if self.0 == Move::Tangle { Move::Sting } else { Move::Tangle };
        announce(ctx, self.0);
    }
}

/// Opens with a curse, after which each of the keeper's tricks makes him stronger.
#[derive(Clone, Debug)]
pub struct Captain(Streak);

impl Default for Captain {
    fn default() -> Self {
        Self(Streak::new(Move::Curse))
    }
}

impl Controller<Game> for Captain {
    fn start(&mut self, ctx: &mut Ctx<Game>) {
        begin(ctx, self.0.latest);
    }

    fn perform(&mut self, ctx: &mut Ctx<Game>) {
        ctx.deliver();
        match self.0.latest {
            Move::Curse => _ = ctx.gain(Spite, 2, Lasts::Forever),
            Move::Hook => _ = ctx.apply(KEEPER, Exposed, (), Lasts::Turns(2)),
            _ => {}
        }
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        self.0.draw(&CAPTAIN, |bound| ctx.roll(bound));
        announce(ctx, self.0.latest);
    }
}

/// Dozes behind its Barnacles until it is hurt, or for a few rounds.
#[derive(Clone, Debug, Default)]
pub struct Crab {
    is_awake: bool,
    /// Where its next move is in its cycle.
    place: usize,
}

impl Crab {
    fn wake(&mut self, ctx: &mut Ctx<Game>) {
        self.is_awake = true;
        ctx.remove(ctx.id(), Barnacles);
    }
}

impl Controller<Game> for Crab {
    fn hears(&self) -> Listens {
        if TUNED { Listens::HITS } else { Listens::OWN }
    }

    fn start(&mut self, ctx: &mut Ctx<Game>) {
        begin(ctx, Move::Doze);
    }

    fn perform(&mut self, ctx: &mut Ctx<Game>) {
        ctx.deliver();
        match ctx.performing().map(|intent| intent.telegraph) {
            Some(Move::Doze) if ctx.round() == CRAB_WAKES => self.wake(ctx),
            Some(Move::Silt) => {
                ctx.apply(KEEPER, Might, -1, Lasts::Forever);
                ctx.apply(KEEPER, Footing, -1, Lasts::Forever);
            }
            _ => {}
        }
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Game>) -> impl Ran {
        if self.is_awake {
            announce(ctx, CRAB[self.place]);
            self.place = (self.place + 1) % CRAB.len();
        } else {
            announce(ctx, Move::Doze);
        }
    }

    fn react(&mut self, ctx: &mut Ctx<Game>, event: &Event<Game>) -> impl Ran {
        if !self.is_awake && matches!(event, Event::Hit { damage, .. } if damage.lost > 0) {
            self.wake(ctx);
            announce(ctx, Move::Stir);
        }
    }
}
