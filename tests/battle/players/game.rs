//! A small game of monsters and cards, in planned rounds and in the default ones.

use std::fmt;

use arrayvec::ArrayVec;
use miniboss::*;

macro_rules! savable {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        $item
    )*};
}

savable! {
    #[derive(Copy)]
    pub enum Ask { Discard, SendIn, Echo, Revenge, Peek(u8) }

    #[derive(Copy)]
    pub enum Move {
        /// Asks its user to discard, and grants another action.
        Cycle,
        /// Strikes, and asks its user whom to send in.
        HitAndRun(EntityId),
        /// Fells its user and its target.
        Explode(EntityId),
        /// Strikes, and ends a stun.
        Slap(EntityId),
        /// Only as many can be planned as there are.
        Potion(EntityId),
        /// Is legal unless its target plans to defend.
        Ambush(EntityId),
        /// Fells its user or its target, at even odds.
        Gamble(EntityId),
        Discard(u8),
        SendIn(EntityId),
        /// Asks its question again.
        Echo,
        Avenge(EntityId),
        /// The host's alone.
        Smite,
    }

    #[derive(Default)]
    pub struct Table {
        /// A bit for each card.
        pub hand: u8,
        /// The enemies' secret.
        pub pile: [u8; 5],
        pub energy: u32,
        pub potions: u32,
        pub forbids_passing: bool,
        /// How often a `Coin` has chosen.
        pub tosses: u32,
    }

    /// Plans to attack or to defend, and answers with either of two cards, at even odds.
    pub struct Coin;

    /// Prompts as `Player` does, but the engine cannot tell that beforehand.
    pub struct Remote;

    /// Passes every turn.
    pub struct Dozer;

    /// Deals as its turn starts, and asks for a discard if the hand is full.
    pub struct Dealer;
}

/// Rules of this game.
pub trait Game:
    Rules<
        Skill = Move,
        Question = Ask,
        Shared = Table,
        Controller: From<Player> + From<Coin> + From<Remote> + From<Dozer> + From<(Dealer, Player)>,
    > + Has<Stun>
    + Has<Shield>
{
}

macro_rules! games {
    ($($rules:ident $mind:ident $($schedule:ty)?;)*) => {$(
        rules! {
            pub struct $rules {
                type Effects = Effects<Shield, (), (), (Stun, Guard, Poison)>;
                enum $mind { Player(Player), Coin(Coin), Remote(Remote), Dozer(Dozer), Dealer((Dealer, Player)) }
                type Skill = Move;
                type Question = Ask;
                type Shared = Table;
                type Referee = Judge;
                type Director = Relief;
                $(type Schedule = $schedule;)?
            }
        }

        impl Game for $rules {}
    )*};
}

games! {
    Secret SecretMind schedule::Planned;
    Open OpenMind;
}

/// A player's entity with 100 HP, ATK 10 and DEF 0.
pub fn player<R: Game>(spd: u32) -> Spawn<R> {
    monster(spd).controller(Player)
}

/// The same, with no controller.
pub fn monster<R: Game>(spd: u32) -> Spawn<R> {
    Spawn::new("Someone", Stats::new(100, 10, 0, spd))
}

fn bench<R: Game>(battle: &Battle<R>, side: Side) -> impl Iterator<Item = EntityId> {
    let waits = move |one: &&Entity<R>| one.side() == side && one.presence() == Presence::Reserve;
    battle.entities().filter(waits).map(Entity::id)
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl<R: Game> Skill<R> for Move {
    type Error = fmt::Error;

    fn answers(&self, question: Option<Ask>) -> bool {
        match self {
            Self::Discard(_) => question == Some(Ask::Discard),
            Self::SendIn(_) => question == Some(Ask::SendIn),
            Self::Echo => question == Some(Ask::Echo),
            Self::Avenge(_) => question == Some(Ask::Revenge),
            Self::Smite => false,
            _ => question.is_none(),
        }
    }

    fn candidates(user: &Entity<R>, battle: &Battle<R>) -> impl Iterator<Item = Self> {
        let foes = battle.living(user.side().opposite()).map(|foe| Self::Avenge(foe.id()));
        let aimed = bench(battle, user.side()).map(Self::SendIn).chain(foes);
        let others = [Self::Cycle, Self::Potion(user.id()), Self::Echo, Self::Smite];
        (0..8).map(Self::Discard).chain(aimed).chain(others)
    }

    fn check(&self, user: &Entity<R>, battle: &Battle<R>) -> Result<(), Refusal<fmt::Error>> {
        let table = battle.shared();
        let is_legal = match *self {
            Self::Cycle => table.energy > 0,
            Self::Discard(card) => table.hand >> card & 1 != 0,
            Self::SendIn(next) => bench(battle, user.side()).any(|id| id == next),
            Self::Ambush(target) => battle.plan(target) != Some(Action::Defend),
            Self::Potion(_) => {
                let plans = battle.living(user.side()).filter_map(|one| battle.plan(one.id()));
                let potions = plans.filter(|plan| matches!(plan, Action::Skill(Self::Potion(_))));
                potions.count() < table.potions as usize
            }
            _ => true,
        };
        if is_legal { Ok(()) } else { Err(Refusal::Skill(fmt::Error)) }
    }

    fn perform(&self, ctx: &mut Ctx<R>) {
        let me = ctx.id();
        match *self {
            Self::Cycle => {
                ctx.shared_mut().energy -= 1;
                assert!(ctx.ask(me, Ask::Discard) && ctx.grant_action());
            }
            Self::HitAndRun(target) => {
                ctx.strike(target, 7);
                ctx.ask(me, Ask::SendIn);
            }
            Self::Explode(target) => _ = (ctx.pierce(target, 999), ctx.pierce(me, 999)),
            Self::Slap(target) => _ = (ctx.strike(target, 1), ctx.remove(target, Stun)),
            Self::Potion(target) => _ = ctx.heal(target, 5),
            Self::Gamble(target) => {
                let loser = if ctx.chance(Ratio::percent(50)) { me } else { target };
                ctx.pierce(loser, 999);
            }
            Self::Discard(card) => ctx.shared_mut().hand &= !(1 << card),
            Self::SendIn(next) => _ = (ctx.bench(me), ctx.recall(next)),
            Self::Echo => _ = ctx.ask(me, Ask::Echo),
            Self::Avenge(target) | Self::Ambush(target) => _ = ctx.strike(target, 30),
            Self::Smite => _ = ctx.pierce(me, 40),
        }
    }
}

impl<R: Game> Controller<R> for Coin {
    fn plan(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        assert!(ctx.living(ctx.me().side().opposite()).all(|foe| ctx.plan(foe.id()).is_none()));
        ctx.shared_mut().tosses += 1;
        let target = ctx.target().filter(|_| ctx.chance(Ratio::percent(50)));
        Choice::Take(target.map_or(Action::Defend, Action::Attack))
    }

    fn answer(&mut self, ctx: &mut Ctx<R>, _: Ask) -> Choice<R> {
        ctx.shared_mut().tosses += 1;
        Choice::Take(Action::Skill(Move::Discard(1 + ctx.roll(2) as u8)))
    }
}

impl<R: Game> Controller<R> for Remote {
    fn plan(&mut self, _: &mut Ctx<R>) -> Choice<R> {
        Choice::Prompt
    }

    fn act(&mut self, _: &mut Ctx<R>) -> Choice<R> {
        Choice::Prompt
    }

    fn answer(&mut self, ctx: &mut Ctx<R>, _: Ask) -> Choice<R> {
        ctx.shared_mut().hand = 0;
        Choice::Done
    }
}

impl<R: Game> Controller<R> for Dozer {
    fn act(&mut self, _: &mut Ctx<R>) -> Choice<R> {
        Choice::Take(Action::Pass)
    }
}

impl<R: Game> Controller<R> for Dealer {
    fn start(&mut self, ctx: &mut Ctx<R>) {
        ctx.gain(Shield, 9, Lasts::Forever);
    }

    fn turn_start(&mut self, ctx: &mut Ctx<R>) -> impl Ran {
        let table = ctx.shared_mut();
        (table.hand, table.energy) = (table.hand | 0b111, 3);
        if table.hand == u8::MAX {
            ctx.ask(ctx.id(), Ask::Discard);
        }
    }
}

/// Asks one who falls whom to send in, if its side has anyone.
pub struct Relief;

impl<R: Game> Director<R> for Relief {
    fn react(scene: &mut Scene<R>, event: &Event<R>) -> impl Ran {
        if let Event::Fell { entity, .. } = *event
            && bench(scene, scene.entity(entity).unwrap().side()).next().is_some()
        {
            scene.ask_after_round(entity, Ask::SendIn);
        }
    }
}

pub struct Judge;

impl<R: Game> Referee<R> for Judge {
    fn may_pass(_: &Entity<R>, battle: &Battle<R>, usual: bool) -> bool {
        usual && !battle.shared().forbids_passing
    }

    fn conceal(viewer: Side, scene: &mut Scene<R>) {
        let (table, mut rolls) = scene.shared_and_rolls();
        rolls.shuffle(&mut table.pile);
        for (_, question) in scene.questions_mut() {
            if let Ask::Peek(card) = question {
                *card = 0;
            }
        }
        let hidden: ArrayVec<_, 8> = bench(scene, viewer.opposite()).collect();
        for id in hidden {
            scene.replace(id, player(1).name("Unknown")).unwrap();
        }
    }
}
