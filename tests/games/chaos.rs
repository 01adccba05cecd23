//! A game that does everything that a game can, at random, for property tests.
//!
//! The saves under `tests/data` are of this game: change it only as a released game may change.

#![allow(dead_code, reason = "each test uses a part")]

use std::fmt;

use miniboss::*;

/// Changes SPD, and fades by a point at the end of each turn.
pub struct Haste;

impl Status for Haste {
    const NAME: &'static str = "Haste";
    type State = u32;

    fn merge(held: u32, new: u32) -> Merge<u32> {
        if new < held { Merge::Keep } else { Merge::Extend(new) }
    }

    fn is_spent(bonus: u32) -> bool {
        bonus == 0
    }

    fn strength(bonus: u32) -> impl Into<i64> {
        bonus
    }

    fn stat(bonus: u32, stat: Stat, value: u32) -> u32 {
        if stat == Stat::Spd { value.saturating_add(bonus) } else { value }
    }

    fn turn_end(bonus: &mut u32) -> Option<Tick> {
        *bonus -= 1;
        Some(Tick::Heal(1))
    }
}

impl Passive for Haste {}

/// One of the things that a `Ctx` offers, by number, on a target that need not exist.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trick(pub u32, pub EntityId);

pub const TRICKS: u32 = 28;

impl fmt::Display for Trick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "trick {}", self.0)
    }
}

impl Skill<Chaos> for Trick {
    type Error = fmt::Error;

    fn check(&self, _: &Entity<Chaos>, _: &Battle<Chaos>) -> Result<(), Refusal<fmt::Error>> {
        if self.0 < TRICKS { Ok(()) } else { Err(Refusal::Skill(fmt::Error)) }
    }

    fn perform(&self, ctx: &mut Ctx<Chaos>) {
        let (Self(trick, target), amount) = (*self, ctx.roll(12));
        let lasts = [Lasts::Forever, Lasts::UntilNextTurn, Lasts::Turns(1), Lasts::Turns(3)]
            [amount as usize % 4];
        *ctx.shared_mut() = ctx.shared().wrapping_add(1);
        if let Some(data) = ctx.data_mut(target) {
            *data = data.wrapping_add(1);
        }
        match trick {
            0 => _ = ctx.strike(target, amount),
            1 => _ = ctx.counter(target, amount),
            2 => _ = ctx.strike_times(target, amount, 3),
            3 => _ = ctx.strike_all(amount, |_, _| true),
            4 => _ = ctx.damage(target, amount),
            5 => _ = ctx.pierce(target, amount),
            6 => _ = ctx.heal(target, amount),
            7 => _ = ctx.apply(target, Shield, amount, lasts),
            8 => _ = ctx.apply(target, Reflect, Ratio::percent(amount * 20), lasts),
            9 => _ = ctx.apply(target, Poison, amount, lasts),
            10 => _ = ctx.apply(target, Stun, (), Lasts::Turns(amount % 3)),
            11 => _ = ctx.apply(target, Haste, amount, lasts),
            12 => _ = ctx.remove(target, Shield),
            13 => _ = ctx.dispel(target, |status| status.polarity == Polarity::Debuff),
            14 if ctx.entities().count() < 14 => _ = ctx.summon(Choices(ctx.actions()).spawn()),
            15 => _ = ctx.revive(target, amount),
            16 if amount < 4 => _ = ctx.dismiss(target),
            17 if amount < 4 => _ = ctx.flee(target),
            18 => ctx.set_targetable(target, amount > 3),
            19 => ctx.set_stats(target, Stats::new(amount * 5, amount, amount / 4, amount)),
            20 => _ = ctx.grant_action(),
            21 => ctx.claim(),
            22 => ctx.announce(Intent::new(Telegraph::Fury).at(target).strikes(amount, 2)),
            23 => ctx.announce(Intent::new(Telegraph::Veil).strikes(amount, 1)),
            24 => ctx.cancel_claim(),
            25 if amount == 0 && ctx.chance(Ratio::percent(10)) => ctx.end_battle(Outcome::Draw),
            26 => _ = ctx.interrupt(target),
            27 => _ = ctx.retarget(target, EntityId::new(amount % 4)),
            _ => {}
        }
    }
}

/// Plays a trick in some of its hooks.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Imp {
    scope: u32,
    threshold: Ratio,
}

impl Imp {
    /// Whether it also plays tricks as its turn starts, and as its action.
    fn is_eager(&self) -> bool {
        !matches!(self.scope, 0 | 2)
    }

    fn trick(ctx: &mut Ctx<Chaos>) -> Trick {
        let last = ctx.entities().last().map_or(0, |entity| entity.id().number());
        Trick(ctx.roll(TRICKS + 1), EntityId::new(ctx.roll(last.saturating_add(2))))
    }

    fn sometimes(ctx: &mut Ctx<Chaos>, percent: u32) {
        if ctx.chance(Ratio::percent(percent)) {
            Self::trick(ctx).perform(ctx);
        }
    }
}

impl Controller<Chaos> for Imp {
    fn hears(&self) -> Listens {
        match self.scope {
            0 => Listens::NOTHING,
            1 => Listens::OWN,
            2 => Listens::SIDE,
            _ => Listens::EVERYONE | Listens::ACTED,
        }
    }

    fn threshold(&self) -> Option<Ratio> {
        Some(self.threshold)
    }

    fn start(&mut self, ctx: &mut Ctx<Chaos>) {
        Self::sometimes(ctx, 50);
    }

    fn turn_start(&mut self, ctx: &mut Ctx<Chaos>) -> impl Ran {
        if self.is_eager() {
            Self::sometimes(ctx, 40);
        }
    }

    fn act(&mut self, ctx: &mut Ctx<Chaos>) -> Choice<Chaos> {
        if !self.is_eager() {
            return Choice::Defer;
        }
        let trick = Self::trick(ctx);
        [
            Choice::Defer,
            Choice::Done,
            Choice::Take(Action::Attack(trick.1)),
            Choice::Take(Action::Skill(trick)),
        ][ctx.roll(4) as usize]
    }

    fn turn_end(&mut self, ctx: &mut Ctx<Chaos>) -> impl Ran {
        if self.scope != 0 {
            Self::sometimes(ctx, 60);
        }
    }

    fn crossed(&mut self, ctx: &mut Ctx<Chaos>) {
        (self.threshold, self.scope) = (Ratio::ZERO, ctx.roll(4));
        Self::sometimes(ctx, 100);
    }

    fn react(&mut self, ctx: &mut Ctx<Chaos>, event: &Event<Chaos>) -> impl Ran {
        if matches!(event, Event::Fell { .. }) && ctx.chance(Ratio::percent(25)) {
            ctx.revive(event.entity().unwrap(), 3);
        }
        Self::sometimes(ctx, 3);
    }
}

rules! {
    pub struct Chaos {
        type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard, Haste)>;
        enum Mind {
            Player(Player),
            Imp(Imp),
            Shielded(ShieldedMiniboss),
            Summoner(SummonerMiniboss),
            Enraged(EnragedMiniboss),
            Reflect(ReflectMiniboss),
            Tyrant(Phases<(Imp, SummonerMiniboss), (ReflectMiniboss, Imp, EnragedMiniboss)>),
        }
        type Skill = Trick;
        type Data = u8;
        type Shared = u32;
    }
}

/// Choices that follow from a seed: SplitMix64.
#[derive(Clone, Debug)]
pub struct Choices(pub u64);

impl Choices {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed >> 32) % u64::from(bound)) as u32
    }

    fn spawn(&mut self) -> Spawn<Chaos> {
        let mut figure = |bound| if self.below(40) == 0 { u32::MAX } else { self.below(bound) };
        let stats = Stats::new(figure(60).max(1), figure(14), figure(4), figure(6));
        let spawn = Spawn::new("Someone", stats).status(Shield, self.below(3), Lasts::Turns(2));
        let mut imp = || Imp { scope: self.below(4), threshold: Ratio::percent(self.below(110)) };
        let (imp, other) = (imp(), imp());
        let summoner = SummonerMiniboss::default().every(1 + self.below(3)).max_adds(self.below(4));
        match self.below(10) {
            0 => spawn,
            1 => spawn.controller(Player),
            2 => spawn.controller(ShieldedMiniboss::default()),
            3 => spawn.controller(summoner.adds(Recipe::registered("add"))),
            4 => spawn.controller(EnragedMiniboss::default()),
            5 => spawn.controller(ReflectMiniboss::default()),
            6 | 7 => spawn.controller(imp),
            _ => spawn.controller(Phases::new(
                (imp, summoner),
                Ratio::percent(60),
                (Default::default(), other, Default::default()),
            )),
        }
    }

    /// The first hero is a player, and others may join wounded or fallen.
    pub fn battle(&mut self) -> BattleEngine<Chaos> {
        self.sized(4, 25)
    }

    /// A short battle that mostly outgrows the inline roster, and often 64 entities.
    pub fn crowd(&mut self) -> BattleEngine<Chaos> {
        self.sized(60, 4)
    }

    fn sized(&mut self, side: u32, rounds: u32) -> BattleEngine<Chaos> {
        let [mut party, enemies] = [(); 2].map(|()| {
            let mut spawns = vec![self.spawn()];
            for _ in 0..self.below(side) {
                let spawn = self.spawn();
                spawns.push(if self.below(6) == 0 { spawn.hp(self.below(2)) } else { spawn });
            }
            spawns
        });
        party[0] = party[0].clone().controller(Player);
        let add = Spawn::new("Add", Stats::new(6, 2, 0, 3)).controller(EnragedMiniboss::default());
        let setup = Setup::new(Chaos, party, enemies)
            .recipe("add", add)
            .round_limit(1 + self.below(rounds));
        setup.seed(self.0).spread(Ratio::percent(self.below(2) * 30)).start().unwrap()
    }

    /// A command, which may be illegal.
    pub fn command(&mut self) -> Action<Chaos> {
        let target = EntityId::new(self.below(10));
        match self.below(40) {
            0 => Action::Flee,
            1 => Action::Pass,
            2..6 => Action::Defend,
            6..20 => Action::Attack(target),
            _ => Action::Skill(Trick(self.below(TRICKS + 1), target)),
        }
    }

    /// One step, or one command. Returns whether the battle goes on.
    pub fn advance(
        &mut self,
        battle: &mut BattleEngine<Chaos>,
        sink: &mut impl Sink<Chaos>,
    ) -> bool {
        if battle.prompt().is_some() {
            battle.submit(battle.prompt().unwrap().id(), self.command(), sink).ok();
        } else {
            battle.step(sink);
        }
        battle.outcome().is_none()
    }
}
