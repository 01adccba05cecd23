//! Writing a battle, for a save or a checksum. The structs are those of `read`, but borrowed.
//!
//! A save has them `TERSE`: an entity leaves out each field that has its usual value, and its stats
//! have no names. Names are most of the time that a save takes.

use serde::{
    Serialize, Serializer,
    ser::{Error, SerializeStruct},
};

use super::{
    Savable, SaveError,
    read::{DiceForm, Omitted},
};
use crate::{
    Battle, BattleEngine, Entity, EntityId, Invalid, Name, Outcome, Spawn, Stats,
    battle::{
        order::TurnOrder,
        state::{Clock, Settings, Turn},
    },
    codec::{List, MaybeUnit, Pair, Stream, Version, hash_of},
    effects::Layout,
    save::stage,
};

#[derive(Serialize)]
#[serde(rename = "Battle")]
struct BattleRef<'a, Stage, Waiting, Entities, Recipes, Shared: Serialize> {
    format: Version,
    settings: &'a Settings,
    stage: Stage,
    round: u32,
    turns: u64,
    actions: u64,
    turn: Option<Turn>,
    next_id: EntityId,
    dice: DiceForm,
    waiting: Waiting,
    entities: Entities,
    recipes: Recipes,
    shared: MaybeUnit<'a, Shared>,
}

struct EntityRef<'a, R: Savable, const TERSE: bool>(&'a Entity<R>);

struct SpawnRef<'a, R: Savable, const TERSE: bool> {
    name: &'a Name,
    stats: Stats,
    hp: Option<u32>,
    statuses: &'a R::Effects,
    controller: Option<&'a R::Controller>,
    data: &'a R::Data,
}

/// Writes a struct's fields, but in a terse one only those whose condition holds. With
/// `skip_serializing_if`, a save would take the time to note each that is left out.
macro_rules! fields {
    ($to:ident, $name:literal, $len:literal, { $($key:ident $(if $is_needed:expr)? => $value:expr,)* }) => {{
        let mut fields = $to.serialize_struct($name, $len)?;
        $(if !TERSE || (true $(&& $is_needed)?) {
            fields.serialize_field(stringify!($key), &$value)?;
        })*
        fields.end()
    }};
}

impl<R: Savable, const TERSE: bool> Serialize for EntityRef<'_, R, TERSE> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let entity = self.0;
        let body = SpawnRef::<R, TERSE> {
            name: &entity.name,
            stats: entity.base_stats(),
            hp: Some(entity.hp),
            statuses: &entity.effects,
            controller: entity.controller(),
            data: &entity.data,
        };
        fields!(to, "Entity", 9, {
            id => entity.id().number(),
            side => entity.side(),
            presence if entity.presence() != Omitted::when_omitted() => entity.presence(),
            targetable if entity.targetable() != bool::when_omitted() => entity.targetable(),
            started if entity.started != bool::when_omitted() => entity.started,
            phase if entity.phase != u32::when_omitted() => entity.phase,
            summoner if entity.summoner().is_some() => entity.summoner(),
            claims if !entity.claims.is_empty() => List(entity.claims.all().iter()),
            body => body,
        })
    }
}

impl<R: Savable, const TERSE: bool> Serialize for SpawnRef<'_, R, TERSE> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        fields!(to, "Spawn", 6, {
            name => self.name,
            stats => StatsRef::<TERSE>(self.stats),
            hp => self.hp,
            statuses if self.statuses.held() != 0 => self.statuses,
            controller if self.controller.is_some() => self.controller,
            data => MaybeUnit(self.data),
        })
    }
}

struct StatsRef<const TERSE: bool>(Stats);

impl<const TERSE: bool> Serialize for StatsRef<TERSE> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Stats { max_hp, atk, def, spd } = self.0;
        if TERSE { [max_hp, atk, def, spd].serialize(to) } else { self.0.serialize(to) }
    }
}

impl<R: Savable> Serialize for BattleEngine<R> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.serialisable::<false>().map_err(Error::custom)?.serialize(to)
    }
}

impl<R: Savable> BattleEngine<R> {
    #[inline]
    pub(super) fn serialisable<const TERSE: bool>(&self) -> Result<impl Serialize, SaveError> {
        self.serialisable_with::<TERSE>(Version::Third, DiceForm::of(&self.dice)?, false)
    }

    /// What a checksum reads. It leaves out whether a schedule's waits are those of version 0.1, so
    /// that a battle in which that makes no difference keeps the checksum that it always had.
    #[inline]
    pub(super) fn for_checksum(&self) -> Result<impl Serialize, SaveError> {
        self.serialisable_with::<false>(Version::First, DiceForm::of(&self.dice)?, true)
    }

    /// What a position key reads: the battle, with the same dice in place of any generator.
    #[inline]
    pub(super) fn for_position_key(&self) -> Result<impl Serialize, SaveError> {
        self.serialisable_with::<false>(Version::Third, DiceForm::Low, false)
    }

    #[inline(always)] // Otherwise its large result is copied.
    fn serialisable_with<const TERSE: bool>(
        &self,
        format: Version,
        dice: DiceForm,
        is_summed: bool,
    ) -> Result<impl Serialize, SaveError> {
        if self.outcome() == Some(Outcome::Panicked) {
            return Err(SaveError::Panicked);
        }
        // Named in full, so that a new field cannot be left out of saves by accident.
        // The stage has the lifecycle, the agenda, the thresholds that have fired, the questions and
        // the viewer.
        let Battle {
            roster,
            order: _,
            questions: _,
            viewer: _,
            clock,
            settings,
            dice: _,
            recipes,
            shared,
            rulings: _,
            stray_draws: _,
        } = &self.battle;
        let Clock {
            lifecycle: _,
            is_starting_round: _,
            is_ending_round: _,
            round,
            turns,
            actions,
            turn,
        } = *clock;
        Ok(BattleRef {
            format,
            settings,
            stage: stage::of(self, is_summed),
            round,
            turns,
            actions,
            turn,
            next_id: roster.next_id(),
            dice,
            waiting: List(R::__Order::to_resume(self).map(Entity::id)),
            entities: List(roster.present().map(EntityRef::<R, TERSE>)),
            recipes: List(recipes.iter().map(|(key, spawn)| Pair::<_, _, TERSE>(key, spawn))),
            shared: MaybeUnit(shared),
        })
    }
}

impl<R: Savable> Serialize for Spawn<R> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let &Self {
            ref name,
            stats,
            hp,
            ref effects,
            ref controller,
            ref data,
            in_reserve,
            zero_duration: _,
            copy_of: _,
        } = self;
        if let Some(flaw) = self.flaw() {
            return Err(Error::custom(Invalid::from(flaw)));
        } else if in_reserve {
            return Err(Error::custom(
                "a spawn is not stored with `in_reserve`: call that after reading it",
            ));
        }
        let controller = controller.as_ref();
        SpawnRef::<R, false> { name, stats, hp, statuses: effects, controller, data }.serialize(to)
    }
}

impl<R: Savable> BattleEngine<R> {
    /// A digest of all that decides the battle's future, the game's data included. It is the same
    /// on every platform, in every build profile and in every release.
    ///
    /// It hashes what serde writes, with the entries of a `HashMap` or a `HashSet` sorted. Fields and
    /// variants count by position, so a game that changes its types gets other checksums.
    ///
    /// Needs the feature `serde`.
    ///
    /// # Errors
    ///
    /// If one of the game's types fails to serialise, its code has panicked, or this is the copy that
    /// [`odds`](Self::odds) plays on.
    pub fn checksum(&self) -> Result<u64, SaveError> {
        digest(&self.for_checksum()?, Stream::Sorted)
    }

    /// A key for a search's table of positions. It is like [`checksum`](Self::checksum), but equal for
    /// battles that differ only in their generators.
    ///
    /// **It may change between releases**, so do not store it or send it to a peer.
    ///
    /// Needs the feature `serde`. Guide: [Search](crate::guide::search).
    ///
    /// ```
    /// use miniboss::*;
    ///
    /// let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12));
    /// let battle = Setup::new(Stock, [hero], [summoner_miniboss()]).start()?;
    /// let fork = battle.fork(Luck::Seed(7));
    /// assert_eq!(fork.position_key()?, battle.position_key()?);
    /// assert_ne!(fork.checksum()?, battle.checksum()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If one of the game's types fails to serialise, or its code has panicked.
    pub fn position_key(&self) -> Result<u64, SaveError> {
        digest(&self.for_position_key()?, Stream::Sorted)
    }

    /// Whether this is the checksum that a replay of format 1 or 2 would hold.
    pub(super) fn has_old_checksum(&self, checksum: u64) -> Result<bool, SaveError> {
        let value = self.for_checksum()?;
        Ok(digest(&value, Stream::Format2)? == checksum
            || digest(&value, Stream::Format1)? == checksum)
    }
}

fn digest(value: &impl Serialize, stream: Stream) -> Result<u64, SaveError> {
    hash_of(value, stream).map_err(SaveError::somewhere)
}
