//! The same fights on weasel, which keeps every event.
//!
//! To spare it work, a creature is one statistic that holds all its figures, an ability alters
//! that directly with no impact event between, and the turn order is kept outside the battle.

use weasel::{
    Action, ActivateAbility, ActorRules, AlterStatistics, Battle, BattleController, BattleRules,
    BattleState, Character, CharacterRules, CreateCreature, CreateTeam, EndBattle, EndRound,
    EndTurn, Entities, EntityId, Entropy, EventQueue, EventTrigger, Id, Server, StartTurn,
    Transmutation, WriteMetrics, battle_rules,
    rules::{ability::SimpleAbility, empty::*},
};

use crate::fights::{ADD, Ending, Fight, Figures, Kind, ROUND_LIMIT};

battle_rules! {
    EmptyTeamRules, Bodies, Attacks, EmptyFightRules, EmptyUserRules, EmptySpaceRules, EmptyRoundsRules, EmptyEntropyRules
}

const BOSS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Body {
    hp: u32,
    stats: Figures,
    shield: u32,
    fury_at: u32,
    veiled: bool,
}

impl Id for Body {
    type Id = ();

    fn id(&self) -> &() {
        &()
    }
}

#[derive(Clone, Debug)]
pub enum Change {
    Damage(u32),
    Veil(bool),
}

#[derive(Default)]
pub struct Bodies;

impl CharacterRules<CustomRules> for Bodies {
    type CreatureId = u32;
    type ObjectId = ();
    type Statistic = Body;
    type StatisticsSeed = Body;
    type StatisticsAlteration = Change;
    type Status = EmptyStatus;
    type StatusesAlteration = ();

    fn generate_statistics(
        &self,
        seed: &Option<Body>,
        _: &mut Entropy<CustomRules>,
        _: &mut WriteMetrics<CustomRules>,
    ) -> Box<dyn Iterator<Item = Body>> {
        Box::new((*seed).into_iter())
    }

    fn alter_statistics(
        &self,
        character: &mut dyn Character<CustomRules>,
        change: &Change,
        _: &mut Entropy<CustomRules>,
        _: &mut WriteMetrics<CustomRules>,
    ) -> Option<Transmutation> {
        let body = character.statistic_mut(&())?;
        match *change {
            Change::Veil(veiled) => body.veiled = veiled,
            Change::Damage(damage) => {
                let absorbed = damage.min(body.shield);
                body.shield -= absorbed;
                body.hp = body.hp.saturating_sub(damage - absorbed);
                if body.hp <= body.fury_at {
                    (body.stats[1], body.fury_at) = (body.stats[1] * 3 / 2, 0);
                }
            }
        }
        (body.hp == 0).then_some(Transmutation::REMOVAL)
    }
}

#[derive(Default)]
pub struct Attacks;

impl ActorRules<CustomRules> for Attacks {
    type Ability = SimpleAbility<(), ()>;
    type AbilitiesSeed = ();
    type Activation = u32;
    type AbilitiesAlteration = ();

    fn generate_abilities(
        &self,
        _: &Option<()>,
        _: &mut Entropy<CustomRules>,
        _: &mut WriteMetrics<CustomRules>,
    ) -> Box<dyn Iterator<Item = Self::Ability>> {
        Box::new(std::iter::once(SimpleAbility::new((), ())))
    }

    fn activate(
        &self,
        state: &BattleState<CustomRules>,
        action: Action<CustomRules>,
        mut queue: &mut Option<EventQueue<CustomRules>>,
        _: &mut Entropy<CustomRules>,
        _: &mut WriteMetrics<CustomRules>,
    ) {
        let target = action.activation.unwrap();
        let (attacker, defender) =
            (action.actor.statistic(&()).unwrap(), body(state.entities(), target).unwrap());
        let damage = attacker.stats[1].saturating_sub(defender.stats[2]).max(1);
        AlterStatistics::trigger(&mut queue, EntityId::Creature(target), Change::Damage(damage))
            .fire();
        let reflected = if defender.veiled { damage.min(defender.hp) / 2 } else { 0 };
        if reflected != 0 {
            AlterStatistics::trigger(
                &mut queue,
                *action.actor.entity_id(),
                Change::Damage(reflected),
            )
            .fire();
        }
    }
}

fn body(entities: &Entities<CustomRules>, id: u32) -> Option<&Body> {
    entities.creature(&id)?.statistic(&())
}

struct Game {
    server: Server<CustomRules>,
    /// Each creature's id and SPD, in the order of turns.
    order: Vec<(u32, u32)>,
}

impl Game {
    fn join(&mut self, stats: Figures, kind: Option<Kind>) {
        let id = self.order.len() as u32;
        let shield = if kind == Some(Kind::Shielded) { (stats[0] * 3 / 10).max(1) } else { 0 };
        let fury_at = if kind == Some(Kind::Enraged) { stats[0] / 2 } else { 0 };
        let body = Body { hp: stats[0], stats, shield, fury_at, veiled: false };
        CreateCreature::trigger(&mut self.server, id, u32::from(id >= BOSS), ())
            .statistics_seed(body)
            .fire()
            .unwrap();
        self.order.push((id, stats[3]));
    }

    fn hp(&self, id: u32) -> u32 {
        body(self.server.battle().entities(), id).map_or(0, |body| body.hp)
    }

    /// The first of the party who is up, and the first of the enemies.
    fn fronts(&self, last: [u32; 2]) -> [Option<u32>; 2] {
        [last[0]..BOSS, last[1]..self.order.len() as u32]
            .map(|mut side| side.find(|&id| self.hp(id) != 0))
    }

    fn veil(&mut self, veiled: bool) {
        AlterStatistics::trigger(&mut self.server, EntityId::Creature(BOSS), Change::Veil(veiled))
            .fire()
            .unwrap();
    }

    /// `round` is also the count of the boss's turns.
    fn act(&mut self, me: u32, target: u32, kind: Kind, round: u32) {
        match (me, kind, round % 3) {
            (BOSS, Kind::Reflect, 1) => return self.veil(true),
            (BOSS, Kind::Reflect, 0) => self.veil(false),
            (BOSS, Kind::Summoner, 1) if round > 1 => {
                return (0..2).for_each(|_| self.join(ADD, None));
            }
            _ => {}
        }
        ActivateAbility::trigger(&mut self.server, EntityId::Creature(me), ())
            .activation(target)
            .fire()
            .unwrap();
    }
}

pub fn play(fight: &Fight) -> Ending {
    let server = Server::builder(Battle::builder(CustomRules::new()).build()).build();
    let mut game = Game { server, order: Vec::with_capacity(8) };
    (0..2).for_each(|team| CreateTeam::trigger(&mut game.server, team).fire().unwrap());
    fight.party.iter().for_each(|&stats| game.join(stats, None));
    game.join(fight.boss, Some(fight.kind));

    let (mut rounds, mut turns, mut fronts) = (0, 0, [Some(0), Some(BOSS)]);
    'battle: while rounds < ROUND_LIMIT {
        rounds += 1;
        game.order.sort_by_key(|&(_, spd)| !spd);
        for at in 0..game.order.len() {
            let (me, _) = game.order[at];
            let [Some(hero), Some(enemy)] = fronts else { unreachable!() };
            if game.hp(me) == 0 {
                continue;
            }
            turns += 1;
            StartTurn::trigger(&mut game.server, EntityId::Creature(me)).fire().unwrap();
            game.act(me, if me < BOSS { enemy } else { hero }, fight.kind, rounds);
            // Removing a creature ends its turn.
            if game.hp(me) != 0 {
                EndTurn::trigger(&mut game.server).fire().unwrap();
            }
            fronts = game.fronts([hero, enemy]);
            if fronts.contains(&None) {
                break 'battle;
            }
        }
        EndRound::trigger(&mut game.server).fire().unwrap();
    }
    EndBattle::trigger(&mut game.server).fire().unwrap();
    let party_won = matches!(fronts, [Some(_), None]);
    Ending { party_won, rounds, turns, hp: std::array::from_fn(|id| game.hp(id as u32)) }
}
