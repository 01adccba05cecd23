//! A second game of random play, with a referee, directors, notes, reserves, questions, secrets and
//! every hook that a status can have. It is played under each order of turns.

use std::fmt;

use miniboss::*;

use crate::{
    chaos::Choices,
    schedules::{Erratic, SidePhases},
};

const FIRE: Tags = Tags::from_bits(1);
const CRITICAL: Tags = Tags::from_bits(2);
const MAGIC: u32 = 7;

/// Refuses debuffs, one for each charge.
pub struct Charm;

impl Status for Charm {
    const NAME: &'static str = "Charm";
    type State = u32;

    fn is_spent(charges: u32) -> bool {
        charges == 0
    }

    fn strength(charges: u32) -> impl Into<i64> {
        charges
    }

    fn refuses(charges: &mut u32, incoming: &StatusInfo) -> bool {
        *charges -= 1;
        incoming.polarity == Polarity::Debuff
    }
}

impl Passive for Charm {}

/// Leaves 1 HP, once for each charge, and makes its bearer faster while it has several.
pub struct Endure;

impl Status for Endure {
    const NAME: &'static str = "Endure";
    fn prevent(charges: &mut u32, damage: u32, hp: u32, _: &HitView) -> u32 {
        *charges -= u32::from(damage >= hp);
        damage.min(hp - 1)
    }
    type State = u32;

    fn is_spent(charges: u32) -> bool {
        charges == 0
    }

    fn strength(charges: u32) -> impl Into<i64> {
        charges
    }

    fn stat(charges: u32, stat: Stat, value: u32) -> u32 {
        if stat == Stat::Spd && charges > 1 { value.saturating_add(3) } else { value }
    }
}

impl Passive for Endure {}

/// From -2 to +2, on magic and on healing.
pub struct Stages;

impl Stages {
    fn scale(stage: i8, value: u32) -> u32 {
        Ratio::percent(50 * (stage + 2) as u32).scale(value)
    }
}

impl Status for Stages {
    const NAME: &'static str = "Stages";
    type State = i8;

    fn merge(held: i8, new: i8) -> Merge<i8> {
        Merge::Combine((held + new).clamp(-2, 2))
    }

    fn is_spent(stage: i8) -> bool {
        stage == 0
    }

    fn polarity_of(stage: i8) -> Polarity {
        if stage < 0 { Polarity::Debuff } else { Polarity::Buff }
    }

    fn game_stat(stage: i8, key: u32, value: u32) -> u32 {
        if key == MAGIC { Self::scale(stage, value) } else { value }
    }

    fn healing_taken(stage: i8, amount: u32) -> u32 {
        Self::scale(stage, amount)
    }
}

impl Passive for Stages {}

/// Reacts in every way, for a charge each time. With `WIDE` it hears everyone.
pub struct Hex<const WIDE: bool>;

impl<const WIDE: bool> Status for Hex<WIDE> {
    const NAME: &'static str = if WIDE { "Omen" } else { "Hex" };
    const POLARITY: Polarity = Polarity::Debuff;
    type State = u32;

    fn is_spent(charges: u32) -> bool {
        charges == 0
    }

    fn strength(charges: u32) -> impl Into<i64> {
        charges
    }

    fn prevent(charges: &mut u32, damage: u32, _: u32, hit: &HitView) -> u32 {
        *charges -= u32::from(hit.tags.contains(FIRE));
        damage
    }

    fn deflected(charges: &mut u32, _: Deflect) {
        *charges -= 1;
    }
}

impl<const WIDE: bool> Passive for Hex<WIDE> {}

impl<const WIDE: bool> Hex<WIDE> {
    fn sometimes<R: Mayhem + Has<Self>>(charges: u32, ctx: &mut Ctx<R>, percent: u32) {
        assert_ne!(ctx.me().presence(), Presence::Reserve);
        if ctx.chance(Ratio::percent(percent)) {
            ctx.set_status(ctx.id(), Self, charges.saturating_sub(1));
            Gremlin::sometimes(ctx, 100);
        }
    }
}

impl<R: Mayhem + Has<Self>, const WIDE: bool> Reacts<R> for Hex<WIDE> {
    fn hears() -> Listens {
        if WIDE {
            Listens::EVERYONE | Listens::ACTED
        } else {
            Listens::OWN | Listens::ACTIONS_ENDED
        }
    }

    fn on_turn_start(charges: u32, ctx: &mut Ctx<R>) -> impl Ran {
        assert_eq!(
            (ctx.me().status(Self), ctx.active().map(Entity::id)),
            (Some(charges), Some(ctx.id()))
        );
        Self::sometimes(charges, ctx, 20);
    }

    fn on_turn_end(charges: u32, ctx: &mut Ctx<R>) -> impl Ran {
        Self::sometimes(charges, ctx, 20);
    }

    fn on_round_end(charges: u32, ctx: &mut Ctx<R>) -> impl Ran {
        assert!(ctx.me().is_up() && ctx.active().is_none());
        Self::sometimes(charges, ctx, 40);
    }

    fn react(charges: u32, ctx: &mut Ctx<R>, event: &Event<R>) -> impl Ran {
        assert!(WIDE || event.entity() == Some(ctx.id()));
        Self::sometimes(charges, ctx, if WIDE { 3 } else { 15 });
    }
}

/// Plays a stunt as anyone in some of its hooks.
pub struct Fates;

impl Fates {
    /// In other battles the directors draw nothing, which leaves some odds that can be exact.
    pub fn are_awake<R: Mayhem>(battle: &Battle<R>) -> bool {
        battle.entities().next().is_some_and(|first| first.data().0 % 4 < 2)
    }

    fn sometimes<R: Mayhem>(scene: &mut Scene<R>, percent: u32) {
        if Self::are_awake(scene) && scene.chance(Ratio::percent(percent)) {
            let (entity, amount) = (EntityId::new(scene.roll(9)), scene.roll(6));
            match scene.roll(6) {
                0 => _ = scene.damage(entity, amount),
                1 => _ = scene.apply(entity, Hex::<false>, 3, Lasts::Rounds(amount)),
                2 => scene.narrate(amount),
                3 if amount == 0 => _ = scene.skip_to_round(scene.round() + 1),
                _ => _ = scene.as_entity(entity, |ctx| Gremlin::sometimes(ctx, 100)),
            }
        }
    }
}

impl<R: Mayhem> Director<R> for Fates {
    fn start(scene: &mut Scene<R>) -> impl Ran {
        Self::sometimes(scene, 50);
    }

    fn round_start(scene: &mut Scene<R>) -> impl Ran {
        Self::sometimes(scene, 30);
    }

    fn round_end(scene: &mut Scene<R>) -> impl Ran {
        Self::sometimes(scene, 30);
    }

    fn react(scene: &mut Scene<R>, _: &Event<R>) -> impl Ran {
        Self::sometimes(scene, 2);
    }
}

/// Has a part in every turn, which so never takes the engine's short way. Only some of the rules list it.
pub struct Meddler;

impl<R: Mayhem> Director<R> for Meddler {
    fn turn_start(ctx: &mut Ctx<R>) -> impl Ran {
        if Fates::are_awake(ctx) {
            Gremlin::sometimes(ctx, 10);
        }
    }

    fn turn_end(ctx: &mut Ctx<R>) -> impl Ran {
        if Fates::are_awake(ctx) {
            Gremlin::sometimes(ctx, 10);
        }
    }
}

/// An entity's data, which decides every ruling on it.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Quirk(u32);

pub struct Whim;

impl<R: Mayhem> Referee<R> for Whim {
    // Often one that cannot: the attacker, the target, the fallen or no one.
    fn cover(blow: &Blow<R>) -> Option<EntityId> {
        let Blow { battle, attacker, target, strike, .. } = *blow;
        let worst = battle.preview_uncovered(attacker.id(), target.id(), strike);
        let hurts = worst.is_none_or(|worst| worst.high.lost > 3);
        (hurts && target.data().0.is_multiple_of(3)).then(|| EntityId::new(target.data().0 % 8))
    }

    fn deflects(blow: &Blow<R>) -> Option<Deflect> {
        match blow.target.data().0 % 11 {
            1 => Some(Deflect::Back),
            2 if blow.strike.tags.contains(FIRE) || blow.kind == HitKind::Counter => {
                Some(Deflect::Stop(FIRE))
            }
            _ => None,
        }
    }

    fn precedence(bearer: &Entity<R>, status: &StatusInfo, _: &Battle<R>) -> i64 {
        i64::from(bearer.spd()) - status.strength
    }

    fn accuracy(blow: &Blow<R>) -> Ratio {
        Ratio::percent([100, 0, 70, 90, 250][blow.target.data().0 as usize % 5])
    }

    fn damage(attack: u32, blow: &Blow<R>, rolls: &mut Rolls) -> (u32, Tags) {
        let magic = blow.attacker.game_stat(MAGIC, 4);
        let bonus = if blow.strike.tags.contains(FIRE) { magic } else { rolls.roll(3) };
        let damage = attack.saturating_add(bonus).saturating_sub(blow.target.def());
        if rolls.chance(Ratio::percent(20)) {
            (damage.saturating_mul(3), CRITICAL)
        } else {
            (damage, Tags::NONE)
        }
    }

    fn resists(
        source: &Entity<R>,
        target: &Entity<R>,
        _: &StatusInfo,
        _: &Battle<R>,
        rolls: &mut Rolls,
    ) -> bool {
        source.opposes(target) && rolls.chance(Ratio::percent(30))
    }

    fn may_pass(user: &Entity<R>, battle: &Battle<R>, usual: bool) -> bool {
        assert_eq!(battle.check(user, Action::Pass).is_ok(), usual);
        usual != (user.data().0 % 5 == 2)
    }

    /// Guesses at the other side's reserves, and in some battles does anything at all.
    fn conceal(viewer: Side, scene: &mut Scene<R>) {
        for id in (0..scene.entities().count() as u32).map(EntityId::new) {
            if scene
                .entity(id)
                .is_some_and(|it| it.side() != viewer && it.presence() == Presence::Reserve)
            {
                let guess = spawn(&mut Choices(scene.roll(999).into()));
                scene.replace(id, guess).unwrap();
            }
        }
        Fates::sometimes(scene, 50);
    }

    fn allows(user: &Entity<R>, action: Action<R>, _: &Battle<R>, usual: bool) -> bool {
        match (user.data().0 % 7, action) {
            (1, _) => !usual,
            (2, _) => true,
            (3, Action::Attack(target)) => target.number() % 2 == 1,
            (4, Action::Attack(_)) => false,
            _ => usual,
        }
    }
}

/// One of the things that a `Ctx` offers, by number, on a target that need not exist.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stunt(u32, EntityId);

const STUNTS: u32 = 45;

impl fmt::Display for Stunt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "stunt {}", self.0)
    }
}

/// Asserts that a blow, which `taken` says who took, is one that its preview allowed for.
pub fn assert_foreseen(preview: Preview, taken: Option<(EntityId, DamageEvent)>) {
    let Some((victim, hit)) = taken else { return assert!(preview.accuracy < Ratio::ONE) };
    assert!(victim == preview.target && preview.accuracy > Ratio::ZERO, "{preview:?}");
    let figures = |hit: DamageEvent| {
        [hit.attack, hit.damage, hit.absorbed, hit.prevented, hit.lost, hit.reflected]
    };
    for ((low, real), high) in
        figures(preview.low).into_iter().zip(figures(hit)).zip(figures(preview.high))
    {
        assert!((low..=high).contains(&real), "{hit:?} is outside {preview:?}");
    }
}

impl<R: Mayhem> Skill<R> for Stunt {
    type Error = fmt::Error;

    fn check(&self, _: &Entity<R>, _: &Battle<R>) -> Result<(), Refusal<fmt::Error>> {
        if self.0 < STUNTS { Ok(()) } else { Err(Refusal::Skill(fmt::Error)) }
    }

    /// A question is answered by one stunt in three.
    fn answers(&self, question: Option<u32>) -> bool {
        question.is_none_or(|question| self.0 % 3 == question)
    }

    /// The last for each target is not legal.
    fn candidates(user: &Entity<R>, battle: &Battle<R>) -> impl Iterator<Item = Self> {
        let first = if battle.question(user.id()) == Some(1) { 28 } else { 0 };
        battle
            .entities()
            .flat_map(move |target| [first, STUNTS].map(|stunt| Self(stunt, target.id())))
    }

    fn perform(&self, ctx: &mut Ctx<R>) {
        let (Self(stunt, target), amount) = (*self, ctx.rolls().roll(12));
        let strike = Strike::new(amount).tagged(Tags::from_bits(amount % 2));
        let lasts = [
            Lasts::Forever,
            Lasts::UntilNextTurn,
            Lasts::Turns(2),
            Lasts::UntilRoundEnd,
            Lasts::Rounds(2),
        ][ctx.roll(5) as usize];
        match stunt {
            0..3 => {
                let preview = ctx.preview(ctx.id(), target, strike);
                let taken = ctx.strike(target, strike).map(|hit| (hit.target, *hit));
                preview.inspect(|&preview| assert_foreseen(preview, taken));
            }
            3 => _ = ctx.counter(target, strike),
            4 => _ = ctx.strike_times(target, strike, 3),
            5 => _ = ctx.strike_all(strike, Entity::opposes),
            6 => _ = ctx.counter_all(strike, |_, _| true),
            7 => _ = ctx.pierce(target, amount),
            8 => _ = ctx.heal(target, amount),
            9 => _ = ctx.apply(target, Shield, amount, lasts),
            10 => _ = ctx.apply(target, Reflect, Ratio::percent(amount * 20), lasts),
            11 => _ = ctx.apply(target, Poison, amount, lasts),
            12 => _ = ctx.apply(target, Stun, (), Lasts::Turns(amount % 3)),
            13 => _ = ctx.apply(target, Charm, amount % 3, lasts),
            14 => _ = ctx.apply(target, Endure, amount % 3, lasts),
            15 => _ = ctx.apply(target, Stages, (amount % 5) as i8 - 2, lasts),
            16 => _ = ctx.dispel(target, |status| status.polarity == Polarity::Debuff),
            17 if ctx.entities().count() < 12 => _ = ctx.summon(spawn(&mut Choices(ctx.actions()))),
            18 => _ = ctx.revive(target, amount),
            19 => ctx.set_targetable(target, amount > 3),
            20 => _ = ctx.grant_action(),
            21 => ctx.cut_turn_short(),
            22 => ctx.announce(Intent::new(Telegraph::Fury).at(target).strikes(strike, 2)),
            23 => ctx.announce(Intent::new(Telegraph::Veil).strikes(strike, 1)),
            24 => ctx.note(target, amount),
            25 => ctx.my_data_mut().0 = amount,
            26 => _ = ctx.bench(target),
            27 => _ = ctx.recall(target),
            28 => _ = ctx.bench(target) && ctx.recall(target),
            29 => {
                _ = ctx.delay(target, [i32::MIN, -300, -1, 1, 300, i32::MAX][amount as usize % 6])
            }
            30 => _ = ctx.set_cost(Ratio::percent(30 + amount * 20)),
            31 => assert!(ctx.forecast(Ratio::ZERO).take(4).all(|(_, entity)| entity.is_up())),
            32 if ctx.entities().count() < 12 => _ = ctx.summon(ctx.me().carry()),
            33 => ctx.claim(),
            34 => ctx.cancel_claim(),
            35 => ctx.set_stats(target, Stats::new(amount * 9, amount, amount / 4, amount)),
            36 => _ = ctx.apply(target, Hex::<false>, amount, lasts),
            37 => _ = ctx.apply(target, Hex::<true>, amount, lasts),
            38 => _ = ctx.remove(target, Hex::<true>),
            39 | 40 => {
                for _ in 0..2 {
                    ctx.strike(target, strike);
                    ctx.settle();
                }
            }
            41 | 42 => _ = ctx.ask(target, amount % 3),
            43 => _ = ctx.ask_after_round(target, amount % 3),
            44 => _ = ctx.replace(target, spawn(&mut Choices(ctx.actions()))),
            _ => {}
        }
    }
}

/// Hears everything, and plays a stunt in some of its hooks.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gremlin;

impl Gremlin {
    fn stunt<R: Mayhem>(ctx: &mut Ctx<R>) -> Stunt {
        Stunt(ctx.roll(STUNTS + 1), EntityId::new(ctx.roll(9)))
    }

    fn sometimes<R: Mayhem>(ctx: &mut Ctx<R>, percent: u32) {
        if ctx.chance(Ratio::percent(percent)) {
            Self::stunt(ctx).perform(ctx);
        }
    }
}

impl<R: Mayhem> Controller<R> for Gremlin {
    fn hears(&self) -> Listens {
        Listens::EVERYONE | Listens::ACTED | Listens::CLAIMED_ACTIONS | Listens::ACTIONS_ENDED
    }

    fn start(&mut self, ctx: &mut Ctx<R>) {
        Self::sometimes(ctx, 50);
    }

    fn plan(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        assert!(ctx.active().is_none() && ctx.me().status(Stun).is_none());
        self.act(ctx)
    }

    fn turn_start(&mut self, ctx: &mut Ctx<R>) -> impl Ran {
        Self::sometimes(ctx, 50);
    }

    fn act(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
        Self::sometimes(ctx, 50);
        let stunt = Self::stunt(ctx);
        match ctx.roll(5) {
            0 => Choice::Defer,
            1 => Choice::Done,
            2 => Choice::Prompt,
            3 => Choice::Take(Action::Attack(stunt.1)),
            _ => Choice::Take(Action::Skill(stunt)),
        }
    }

    fn answer(&mut self, ctx: &mut Ctx<R>, question: u32) -> Choice<R> {
        assert_eq!(ctx.question(ctx.id()), Some(question));
        self.act(ctx)
    }

    fn perform(&mut self, ctx: &mut Ctx<R>) {
        Self::sometimes(ctx, 50);
    }

    fn threshold(&self) -> Option<Ratio> {
        Some(Ratio::percent(70))
    }

    fn crossed(&mut self, ctx: &mut Ctx<R>) {
        Self::sometimes(ctx, 100);
    }

    fn turn_end(&mut self, ctx: &mut Ctx<R>) -> impl Ran {
        Self::sometimes(ctx, 50);
    }

    fn react(&mut self, ctx: &mut Ctx<R>, _: &Event<R>) -> impl Ran {
        Self::sometimes(ctx, 3);
    }
}

type Tyrant = Phases<(Gremlin, SummonerMiniboss), (ReflectMiniboss, Gremlin)>;

/// The game, under any order of turns.
pub trait Mayhem:
    Rules<
        Skill = Stunt,
        Data = Quirk,
        Note = u32,
        Question = u32,
        Telegraph = Telegraph,
        Controller: From<Player>
                        + From<Gremlin>
                        + From<ShieldedMiniboss>
                        + From<SummonerMiniboss>
                        + From<EnragedMiniboss>
                        + From<ReflectMiniboss>
                        + From<Tyrant>,
    > + Has<Shield>
    + Has<Reflect>
    + Has<Poison>
    + Has<Stun>
    + Has<Charm>
    + Has<Endure>
    + Has<Stages>
    + Has<Hex<false>>
    + Has<Hex<true>>
{
}

macro_rules! games {
    ($($rules:ident $mind:ident $meddler:tt $($schedule:ty)?;)*) => {$(
        rules! {
            pub struct $rules {
                type Effects = Effects<Shield, Reflect, Enrage, (Poison, Stun, Guard, Charm, Endure, Stages, Hex<false>, Hex<true>)>;
                enum $mind {
                    Player(Player),
                    Gremlin(Gremlin),
                    Shielded(ShieldedMiniboss),
                    Summoner(SummonerMiniboss),
                    Enraged(EnragedMiniboss),
                    Reflect(ReflectMiniboss),
                    Tyrant(Tyrant),
                }
                type Skill = Stunt;
                type Data = Quirk;
                type Referee = Whim;
                type Note = u32;
                type Question = u32;
                type Director = (Hex<true>, Fates, $meddler, Hex<false>);
                $(type Schedule = $schedule;)?
            }
        }

        impl Mayhem for $rules {}
    )*};
}

games! {
    InRounds RoundsMind ();
    OnTimeline TimelineMind () schedule::Timeline;
    InPlannedRounds PlannedMind Meddler schedule::Planned;
    InPhases PhasesMind () SidePhases;
    ErraticRounds ErraticRoundsMind Meddler Erratic<3, false>;
    ErraticTurns ErraticTurnsMind Meddler Erratic<2, true>;
}

fn spawn<R: Mayhem>(choices: &mut Choices) -> Spawn<R> {
    let mut figure = |bound| if choices.below(40) == 0 { u32::MAX } else { choices.below(bound) };
    let stats = Stats::new(figure(80).max(1), figure(12), figure(6), choices.below(20));
    let spawn = Spawn::new("Someone", stats)
        .data(Quirk(choices.below(840)))
        .status(Charm, choices.below(3), Lasts::Forever)
        .status(Endure, choices.below(3), Lasts::Turns(3))
        .status(Hex::<false>, choices.below(3) / 2 * 5, Lasts::Rounds(4))
        .status(Hex::<true>, choices.below(8) / 7 * 5, Lasts::Forever);
    let summoner = SummonerMiniboss::default().every(2).max_adds(2);
    match choices.below(10) {
        0 => spawn,
        1 => spawn.controller(Player),
        2 => spawn.controller(ShieldedMiniboss::default()),
        3 => spawn.controller(summoner),
        4 => spawn.controller(EnragedMiniboss::default()),
        5 => spawn.controller(ReflectMiniboss::default()),
        6..9 => spawn.controller(Gremlin),
        _ => {
            let then = (ReflectMiniboss::default(), Gremlin);
            spawn.controller(Phases::new((Gremlin, summoner), Ratio::percent(60), then))
        }
    }
}

pub fn battle<R: Mayhem>(choices: &mut Choices) -> BattleEngine<R> {
    battle_of(choices, 20, spawn)
}

/// A short battle in which half are players.
pub fn rivals<R: Mayhem>(choices: &mut Choices) -> BattleEngine<R> {
    battle_of(choices, 6, |choices| match spawn(choices) {
        spawn if choices.below(2) == 0 => spawn.controller(Player),
        spawn => spawn,
    })
}

fn battle_of<R: Mayhem>(
    choices: &mut Choices,
    rounds: u32,
    spawn: fn(&mut Choices) -> Spawn<R>,
) -> BattleEngine<R> {
    let [party, enemies] = [(); 2].map(|()| {
        let mut side: Vec<_> = (0..=choices.below(4)).map(|_| spawn(choices)).collect();
        if side.len() > 1 && choices.below(3) == 0 {
            let reserve = choices.below(side.len() as u32) as usize;
            side[reserve] = side[reserve].clone().in_reserve();
        }
        side
    });
    let setup = Setup::new(R::default(), party, enemies).round_limit(1 + choices.below(rounds));
    setup.seed(choices.0).spread(Ratio::percent(choices.below(2) * 30)).start().unwrap()
}

/// A command, which may be illegal.
fn command<R: Mayhem>(choices: &mut Choices) -> Action<R> {
    let target = EntityId::new(choices.below(9));
    match choices.below(40) {
        0 => Action::Flee,
        1..4 => Action::Defend,
        4..6 => Action::Pass,
        6..24 => Action::Attack(target),
        _ => Action::Skill(Stunt(choices.below(STUNTS + 1), target)),
    }
}

/// A command for any who is prompted. Sometimes it is illegal, or for one who is not.
pub fn order<R: Mayhem>(choices: &mut Choices, battle: &BattleEngine<R>) -> (EntityId, Action<R>) {
    let prompt =
        battle.prompts().nth(choices.below(battle.prompts().count().max(1) as u32) as usize);
    match prompt.filter(|_| choices.below(12) != 0) {
        Some(prompt) => (prompt.id(), legal_command(choices, prompt)),
        None => (EntityId::new(choices.below(9)), command(choices)),
    }
}

pub fn legal_command<R: Mayhem>(choices: &mut Choices, prompt: Prompt<R>) -> Action<R> {
    let wanted = (0..6).map(|_| command(choices)).find(|&command| prompt.check(command).is_ok());
    wanted.unwrap_or(prompt.default_action())
}

/// A stunt for the host to play, and as whom.
pub fn meddling(choices: &mut Choices) -> (EntityId, Stunt) {
    let [entity, target] = [(); 2].map(|()| EntityId::new(choices.below(6)));
    let asks = choices.below(3) == 0;
    (entity, Stunt(if asks { 41 + choices.below(3) } else { choices.below(STUNTS) }, target))
}

/// One step, or one command.
pub fn advance<R: Mayhem>(
    choices: &mut Choices,
    battle: &mut BattleEngine<R>,
    sink: &mut impl Sink<R>,
) {
    if battle.prompt().is_some() {
        let (entity, command) = order(choices, battle);
        battle.submit(entity, command, sink).ok();
    } else {
        battle.step(sink);
    }
}

/// Likewise, but now and then the host plays a stunt, or asks several a question.
pub fn advance_or_meddle<R: Mayhem>(
    choices: &mut Choices,
    battle: &mut BattleEngine<R>,
    sink: &mut impl Sink<R>,
) {
    let (entity, stunt) = meddling(choices);
    match choices.below(30) {
        0..3 => {
            _ = battle.intervene(sink, |scene| scene.as_entity(entity, |ctx| stunt.perform(ctx)))
        }
        3 => {
            _ = battle.intervene(sink, |scene| {
                [(); 4].map(|()| scene.ask(EntityId::new(choices.below(7)), choices.below(3)))
            })
        }
        _ => advance(choices, battle, sink),
    }
}
