//! One step of a replay.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::Savable;
use crate::{
    Action, BattleEngine, EntityId, Outcome, Sink, Skill,
    battle::policy::legality::{Refusal, RefusalOf, TargetError},
    keys,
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
    By(EntityId, Action<R>),
    /// A skill that the host performed as an entity.
    Forced(EntityId, R::Skill),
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
            Self::Pick(_) | Self::By(..) | Self::Forced(..) | Self::End(_) => return None,
        })
    }

    /// Whether it answers a prompt. The host's calls can come at any time.
    pub fn is_an_answer(self) -> bool {
        !matches!(self, Self::Forced(..) | Self::End(_))
    }

    pub fn play(
        self,
        battle: &mut BattleEngine<R>,
        sink: &mut impl Sink<R>,
    ) -> Result<(), RefusalOf<R>> {
        let (entity, action) = match self {
            Self::By(entity, action) => (entity, action),
            Self::Pick(entity) => {
                return battle.battle.pick(entity).then_some(()).ok_or(Refusal::NotAsked(entity));
            }
            Self::Forced(entity, skill) => {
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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "", expecting = "a step of a replay")]
pub(super) struct Step<R: Savable> {
    pub command: Option<Command<R>>,
    /// The battle's after the step, if one was taken.
    #[serde(serialize_with = "write_checksum", deserialize_with = "read_checksum")]
    pub checksum: Option<u64>,
}

/// A step in format 2, where names would be most of a long replay.
pub(super) type Pair<R> = (Option<Command<R>>, Option<u64>);

impl<R: Savable> From<Pair<R>> for Step<R> {
    fn from((command, checksum): Pair<R>) -> Self {
        Self { command, checksum }
    }
}

/// As little-endian bytes, since not every reader of JSON or TOML has 64 bits. All zeros is none.
fn write_checksum<S: Serializer>(checksum: &Option<u64>, to: S) -> Result<S::Ok, S::Error> {
    checksum.unwrap_or(0).to_le_bytes().serialize(to)
}

fn read_checksum<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    keys::number(from)
        .map(|bytes| Some(u64::from_le_bytes(bytes)).filter(|&checksum| checksum != 0))
}
