//! Reading a battle: its logical state as serde sees it, and rebuilding the caches from that.
//!
//! These structs are what every format stores, as are their borrowed twins in `write`. The names
//! and the order of their fields must not change.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{LoadError, Savable, SaveError, agenda::AgendaForm, stage::StageForm};
use crate::{
    Battle, BattleEngine, Entity, EntityId, Luck, Name, Presence, SetupError, Side, Spawn, Stats,
    battle::{
        order::TurnOrder,
        state::{Claim, Clock, Settings, Turn},
    },
    chance::Dice,
    codec::{self, Version, at_most, cbor::excerpt},
    effects::{HasRenames, read_stack},
    limits::{MAX_LIVING, MAX_SETUP},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Battle", expecting = "a saved battle")]
pub(super) struct BattleForm<R: Savable> {
    pub format: Version,
    pub settings: Settings,
    pub stage: StageForm<R>,
    #[serde(deserialize_with = "codec::number")]
    pub round: u32,
    #[serde(deserialize_with = "codec::number")]
    pub turns: u64,
    #[serde(deserialize_with = "codec::number")]
    pub actions: u64,
    pub turn: Option<Turn>,
    pub next_id: EntityId,
    dice: DiceForm,
    /// Those with a turn to come in this round.
    #[serde(deserialize_with = "at_most::<MAX_LIVING, _, _>")]
    pub waiting: Vec<EntityId>,
    #[serde(deserialize_with = "at_most::<{ MAX_SETUP + MAX_LIVING }, _, _>")]
    pub entities: Vec<EntityForm<R>>,
    #[serde(deserialize_with = "at_most::<MAX_SETUP, _, _>")]
    pub recipes: Vec<(Name, Spawn<R>)>,
    #[serde(default, deserialize_with = "shared")]
    shared: R::Shared,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Entity", expecting = "a saved entity")]
pub(super) struct EntityForm<R: Savable> {
    pub id: EntityId,
    pub side: Side,
    #[serde(default = "Omitted::when_omitted")]
    pub presence: Presence,
    #[serde(default = "Omitted::when_omitted")]
    targetable: bool,
    #[serde(default = "Omitted::when_omitted")]
    pub started: bool,
    #[serde(default = "Omitted::when_omitted", deserialize_with = "codec::number")]
    pub phase: u32,
    pub summoner: Option<EntityId>,
    #[serde(default, deserialize_with = "at_most::<MAX_LIVING, _, _>")]
    pub claims: Vec<Claim<R>>,
    pub body: Spawn<R>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    bound = "",
    rename = "Spawn",
    expecting = r#"an entity to be a table, such as { name = "Imp", stats = { max_hp = 10 } }"#
)]
struct SpawnForm<R: Savable> {
    name: Name,
    #[serde(default, deserialize_with = "codec::struct_or_list")]
    stats: Stats,
    #[serde(default, deserialize_with = "codec::hp")]
    hp: Option<u32>,
    #[serde(default, deserialize_with = "statuses::<R, _>")]
    statuses: R::Effects,
    controller: Option<R::Controller>,
    #[serde(default, deserialize_with = "data")]
    data: R::Data,
}

/// What a field of an entity is, if a file leaves it out.
pub(super) trait Omitted: PartialEq + Sized {
    fn when_omitted() -> Self;
}

impl Omitted for Presence {
    fn when_omitted() -> Self {
        Self::Up
    }
}

impl Omitted for bool {
    fn when_omitted() -> Self {
        true
    }
}

impl Omitted for u32 {
    fn when_omitted() -> Self {
        1
    }
}

/// The generator is in 32-bit words, low first, since not every reader of JSON or TOML has 64.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Dice")]
pub(super) enum DiceForm {
    Seeded(#[serde(deserialize_with = "codec::number")] [u32; 2]),
    Low,
    High,
}

impl DiceForm {
    #[inline]
    pub fn of(dice: &Dice) -> Result<Self, SaveError> {
        Ok(match dice {
            Dice::Seeded(generator) => {
                Self::Seeded([0, 32].map(|shift| (generator.state() >> shift) as u32))
            }
            Dice::Fixed(fixed) if fixed.is_high => Self::High,
            Dice::Fixed(_) => Self::Low,
            Dice::Way { .. } | Dice::Random { .. } => return Err(SaveError::WithinOdds),
        })
    }

    fn restore(self) -> Dice {
        match self {
            Self::Seeded([low, high]) => Dice::resume(u64::from(low) + (u64::from(high) << 32)),
            Self::Low => Dice::new(Luck::Low),
            Self::High => Dice::new(Luck::High),
        }
    }
}

fn statuses<'de, R: Savable, D: Deserializer<'de>>(from: D) -> Result<R::Effects, D::Error> {
    read_stack(R::RENAMES, from)
}

/// A name in the error is from the file, and may be most of it.
#[cold]
fn shorten(mut error: SetupError) -> SetupError {
    if let SetupError::Entity { name, .. } | SetupError::Recipe { key: name, .. } = &mut error {
        *name = excerpt(&*name);
    }
    error
}

fn shared<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    codec::maybe_unit("a battle of these rules", "shared", from)
}

fn data<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    codec::maybe_unit("an entity of these rules", "data", from)
}

impl<R: Savable> BattleForm<R> {
    /// Checks it, and rebuilds the caches.
    pub fn restore(self) -> Result<BattleEngine<R>, LoadError> {
        AgendaForm::check_schedule(self.stage.agenda.as_ref())?;
        self.check().map_err(LoadError::Impossible)?;
        let Self { settings, stage, round, turns, actions, turn, shared, .. } = self;
        let clock = Clock {
            lifecycle: stage.lifecycle,
            round,
            turns,
            actions,
            turn,
            is_starting_round: false,
            is_ending_round: false,
        };
        let mut engine = BattleEngine { battle: Battle::empty() };
        let battle = &mut engine.battle;
        (battle.clock, battle.settings, battle.shared) = (clock, settings, shared);
        battle.dice = self.dice.restore();
        for (key, spawn) in self.recipes {
            battle.recipes.insert(key, spawn);
        }
        for form in self.entities {
            battle.roster.push(form.restore());
        }
        battle.roster.skip_to(self.next_id);
        R::__Order::resume(battle, &self.waiting).map_err(LoadError::Impossible)?;
        if let Some(agenda) = battle.order.agenda_mut() {
            agenda.has_old_waits = self.format == Version::First || stage.has_old_waits;
        }
        stage.restore(battle).map_err(LoadError::Impossible)?;
        battle.check_figures(None).map_err(shorten)?;
        if battle.outcome().is_none() {
            battle.check_sides()?;
        }
        for at in 0..battle.roster.len() {
            if battle.roster[at].claims.aim().is_some() {
                let aimer = &battle.roster[at];
                let target =
                    aimer.claims.announced().and_then(|claim| battle.find_aim(aimer.side(), claim));
                let gone = LoadError::Impossible("an announced action's target is there");
                battle.roster.confirm_aim(at, target.ok_or(gone)?);
            }
        }
        battle.audit(0);
        Ok(engine)
    }
}

impl<R: Savable> EntityForm<R> {
    fn restore(self) -> Entity<R> {
        let Self { id, side, presence, targetable, started, phase, summoner, claims, body } = self;
        let mut entity = Entity::new(body, id, side, summoner).with_presence(presence, targetable);
        (entity.started, entity.phase) = (started, phase);
        claims.into_iter().for_each(|claim| entity.claims.push(claim));
        entity.claims.announce_oldest();
        entity
    }
}

/// Checks every invariant, as [`BattleEngine::load`] does.
impl<'de, R: Savable> Deserialize<'de> for BattleEngine<R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        codec::with_unknown_encoding(|| BattleForm::deserialize(from))?
            .restore()
            .map_err(Error::custom)
    }
}

/// The keys are `name`, and optionally `stats`, `hp`, `statuses`, `controller` and `data`.
impl<'de, R: Savable> Deserialize<'de> for Spawn<R> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let SpawnForm::<R> { name, stats, hp, statuses, controller, data } =
            SpawnForm::deserialize(from)?;
        Ok(Self { hp, effects: statuses, controller, data, ..Self::new(name, stats) })
    }
}
