//! The entries of a replay, and their forms in each version. Files call an entry a step.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, DeserializeSeed, Error, SeqAccess, Visitor},
};

use super::check::Check;
use crate::{
    Action, BattleEngine, EntityId, Outcome, Refusal, Sink, Skill, TargetError,
    battle::referee::RefusalOf, codec, limits::MAX_LOAD_BYTES, save::Savable,
};

/// A call that a replay holds, other than `step`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(bound = "", rename = "Action")]
pub(in crate::save) enum Command<R: Savable> {
    // Formats 1 and 2 have only these six, which answer the first prompt.
    Attack(EntityId),
    Defend,
    Flee,
    Pass,
    Skill(R::Skill),
    Pick(EntityId),

    /// An entity's command.
    By {
        entity: EntityId,
        action: Action<R>,
    },
    /// A skill that the host performed as an entity.
    Forced {
        entity: EntityId,
        skill: R::Skill,
    },
    /// The host ended the battle.
    End(Outcome),
}

impl<R: Savable> Command<R> {
    /// The action, if it is one for the first prompt.
    fn unnamed(self) -> Option<Action<R>> {
        Some(match self {
            Self::Attack(target) => Action::Attack(target),
            Self::Defend => Action::Defend,
            Self::Flee => Action::Flee,
            Self::Pass => Action::Pass,
            Self::Skill(skill) => Action::Skill(skill),
            Self::Pick(_) | Self::By { .. } | Self::Forced { .. } | Self::End(_) => return None,
        })
    }

    /// Whether it answers a prompt. The host's calls can come at any time.
    pub fn is_an_answer(self) -> bool {
        !matches!(self, Self::Forced { .. } | Self::End(_))
    }

    pub fn play(
        self,
        battle: &mut BattleEngine<R>,
        sink: &mut impl Sink<R>,
    ) -> Result<(), RefusalOf<R>> {
        let (entity, action) = match self {
            Self::By { entity, action } => (entity, action),
            Self::Pick(entity) => {
                return battle.battle.pick(entity).then_some(()).ok_or(Refusal::NotAsked(entity));
            }
            Self::Forced { entity, skill } => {
                battle.entity(entity).ok_or(TargetError::Unknown(entity))?;
                return battle.intervene(sink, |scene| {
                    _ = scene.as_entity(entity, |ctx| skill.perform(ctx))
                });
            }
            Self::End(outcome) => return battle.intervene(sink, |scene| scene.end_battle(outcome)),
            _ => battle
                .prompt()
                .map(|first| first.id())
                .zip(self.unnamed())
                .ok_or(Refusal::NoPrompt)?,
        };
        battle.submit(entity, action, sink).map(drop)
    }
}

/// Reads a saved plan. In formats 1 and 2 a controller could plan a `Pick`, which came to a pass.
pub(crate) fn read_plan<'de, R: Savable, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Action<R>>, D::Error> {
    let action = |plan: Command<R>| match plan {
        Command::Pick(_) => Ok(Action::Pass),
        _ => plan.unnamed().ok_or_else(|| Error::custom("a plan must be an action")),
    };
    Option::deserialize(from)?.map(action).transpose()
}

/// A command, or without one a call of `step`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Step", expecting = "a step of a replay")]
pub(super) struct ReplayEntry<R: Savable> {
    pub command: Option<Command<R>>,
    /// The check of the battle after it, if one was taken.
    pub check: Option<Check>,
}

/// An entry of version 0.1, in a format other than the library's CBOR.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Step", expecting = "a step of a replay")]
pub(super) struct OldEntry<R: Savable> {
    command: Option<Command<R>>,
    #[serde(deserialize_with = "read_checksum")]
    checksum: Option<Check>,
}

/// An entry of either version, in a format with names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Step", expecting = "a step of a replay")]
pub(super) struct AnyEntry<R: Savable> {
    command: Option<Command<R>>,
    check: Option<Check>,
    #[serde(default, deserialize_with = "read_checksum")]
    checksum: Option<Check>,
}

/// An entry in formats 2 and 3. It is a pair, since names would be most of a long replay.
pub(super) type ShortEntry<R> = (Option<Command<R>>, Option<u128>);

impl<R: Savable> From<OldEntry<R>> for ReplayEntry<R> {
    fn from(OldEntry { command, checksum }: OldEntry<R>) -> Self {
        Self { command, check: checksum }
    }
}

impl<R: Savable> From<AnyEntry<R>> for ReplayEntry<R> {
    fn from(AnyEntry { command, check, checksum }: AnyEntry<R>) -> Self {
        Self { command, check: check.or(checksum) }
    }
}

impl<R: Savable> From<ShortEntry<R>> for ReplayEntry<R> {
    fn from((command, check): ShortEntry<R>) -> Self {
        Self { command, check: check.map(Check::from_number) }
    }
}

/// Reads the checksum of version 0.1, as little-endian bytes. All zeros means that none was taken.
fn read_checksum<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Check>, D::Error> {
    let checksum = u64::from_le_bytes(codec::number(from)?);
    Ok((checksum != 0).then(|| Check::from_number(checksum.into())))
}

/// A list of entries. In a long one most have no command or no check, and take no room for it.
#[derive(Clone, Debug, Default)]
pub(super) struct ReplayEntries<R: Savable> {
    /// For each entry, the bits `COMMAND` and `CHECK` if it has them.
    has: Vec<u8>,
    commands: Vec<Command<R>>,
    checks: Vec<Check>,
}

const COMMAND: u8 = 1;
const CHECK: u8 = 2;

impl<R: Savable> ReplayEntries<R> {
    #[inline]
    pub fn push(&mut self, ReplayEntry { command, check }: ReplayEntry<R>) {
        self.has.push(command.map_or(0, |_| COMMAND) | check.map_or(0, |_| CHECK));
        self.commands.extend(command);
        self.checks.extend(check);
    }

    /// Gives a check to the last entry, which has none.
    pub fn check_last(&mut self, check: Check) {
        if let Some(last) = self.has.last_mut() {
            *last |= CHECK;
            self.checks.push(check);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = ReplayEntry<R>> + Clone {
        let (mut commands, mut checks) =
            (self.commands.iter().copied(), self.checks.iter().copied());
        self.has.iter().map(move |has| ReplayEntry {
            command: if has & COMMAND == 0 { None } else { commands.next() },
            check: if has & CHECK == 0 { None } else { checks.next() },
        })
    }
}

/// Entries that are read from a list of `S`.
pub(super) struct EntriesOf<R: Savable, S>(pub ReplayEntries<R>, PhantomData<S>);

impl<'de, R: Savable, S: DeserializeOwned + Into<ReplayEntry<R>>> Deserialize<'de>
    for EntriesOf<R, S>
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self(ReplayEntries::default(), PhantomData))
    }
}

impl<'de, R: Savable, S: DeserializeOwned + Into<ReplayEntry<R>>> Visitor<'de> for EntriesOf<R, S> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of steps")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element_seed(&mut self)?.is_some() {
            if size_of_val(&*self.0.commands) > MAX_LOAD_BYTES {
                return Err(Error::custom("its commands would take too much memory"));
            }
        }
        Ok(self)
    }
}

/// Reads an entry straight into the list. The seed's value is `()`, so the load's budget is not
/// charged for a whole `S`, which is far more than the list keeps.
impl<'de, R: Savable, S: DeserializeOwned + Into<ReplayEntry<R>>> DeserializeSeed<'de>
    for &mut EntriesOf<R, S>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        S::deserialize(from).map(|entry| self.0.push(entry.into()))
    }
}
