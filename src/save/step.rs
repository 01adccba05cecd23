//! The steps of a replay.

use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, DeserializeSeed, Error, SeqAccess, Visitor},
};

use super::{Savable, check::Check};
use crate::{
    Action, BattleEngine, EntityId, Outcome, Refusal, Sink, Skill, TargetError,
    battle::referee::RefusalOf, codec, limits::MAX_LOAD_BYTES,
};

/// A call that a replay holds, other than `step`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(bound = "", rename = "Action")]
pub(super) enum Command<R: Savable> {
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
pub(super) fn read_plan<'de, R: Savable, D: Deserializer<'de>>(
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
#[serde(deny_unknown_fields, bound = "", expecting = "a step of a replay")]
pub(super) struct Step<R: Savable> {
    pub command: Option<Command<R>>,
    /// The battle's after the step, if one was taken.
    pub check: Option<Check>,
}

/// A step of 0.1, in a format other than CBOR saves.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Step", expecting = "a step of a replay")]
pub(super) struct OldStep<R: Savable> {
    command: Option<Command<R>>,
    #[serde(deserialize_with = "read_checksum")]
    checksum: Option<Check>,
}

/// Either of those, in a format with names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "", rename = "Step", expecting = "a step of a replay")]
pub(super) struct AnyStep<R: Savable> {
    command: Option<Command<R>>,
    check: Option<Check>,
    #[serde(default, deserialize_with = "read_checksum")]
    checksum: Option<Check>,
}

/// A step in formats 2 and 3, where names would be most of a long replay.
pub(super) type ShortStep<R> = (Option<Command<R>>, Option<u128>);

impl<R: Savable> From<OldStep<R>> for Step<R> {
    fn from(OldStep { command, checksum }: OldStep<R>) -> Self {
        Self { command, check: checksum }
    }
}

impl<R: Savable> From<AnyStep<R>> for Step<R> {
    fn from(AnyStep { command, check, checksum }: AnyStep<R>) -> Self {
        Self { command, check: check.or(checksum) }
    }
}

impl<R: Savable> From<ShortStep<R>> for Step<R> {
    fn from((command, check): ShortStep<R>) -> Self {
        Self { command, check: check.map(Check::from_number) }
    }
}

/// Little-endian bytes. All zeros is none.
fn read_checksum<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Check>, D::Error> {
    let checksum = u64::from_le_bytes(codec::number(from)?);
    Ok((checksum != 0).then(|| Check::from_number(checksum.into())))
}

/// A list of steps. In a long one most have no command or no check, and take no room for it.
#[derive(Clone, Debug, Default)]
pub(super) struct Steps<R: Savable> {
    /// For each step, `COMMAND` and `CHECK` if it has them.
    has: Vec<u8>,
    commands: Vec<Command<R>>,
    checks: Vec<Check>,
}

const COMMAND: u8 = 1;
const CHECK: u8 = 2;

impl<R: Savable> Steps<R> {
    #[inline]
    pub fn push(&mut self, Step { command, check }: Step<R>) {
        self.has.push(command.map_or(0, |_| COMMAND) | check.map_or(0, |_| CHECK));
        self.commands.extend(command);
        self.checks.extend(check);
    }

    /// Gives a check to the last step, which has none.
    pub fn check_last(&mut self, check: Check) {
        if let Some(last) = self.has.last_mut() {
            *last |= CHECK;
            self.checks.push(check);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Step<R>> + Clone {
        let (mut commands, mut checks) =
            (self.commands.iter().copied(), self.checks.iter().copied());
        self.has.iter().map(move |has| Step {
            command: if has & COMMAND == 0 { None } else { commands.next() },
            check: if has & CHECK == 0 { None } else { checks.next() },
        })
    }
}

/// Steps that are read from a list of `S`.
pub(super) struct StepsOf<R: Savable, S>(pub Steps<R>, PhantomData<S>);

impl<'de, R: Savable, S: DeserializeOwned + Into<Step<R>>> Deserialize<'de> for StepsOf<R, S> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self(Steps::default(), PhantomData))
    }
}

impl<'de, R: Savable, S: DeserializeOwned + Into<Step<R>>> Visitor<'de> for StepsOf<R, S> {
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

/// Adds a step, which so does not count as a whole `S` toward what a load may cost.
impl<'de, R: Savable, S: DeserializeOwned + Into<Step<R>>> DeserializeSeed<'de>
    for &mut StepsOf<R, S>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        S::deserialize(from).map(|step| self.0.push(step.into()))
    }
}
