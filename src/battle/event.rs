//! What a battle reports, and which of it is heard.

use core::fmt;

use super::{
    rules::Rules,
    state::{Action, EntityId, Intent, Kind, Outcome, Side},
};
#[cfg(feature = "serde")]
use crate::effects::{read_info, read_name};
use crate::{
    damage::{DamageEvent, Deflect, HitKind, Tags},
    effects::{StatusInfo, StatusName},
    stats::Stats,
};

/// Every variant that is about one entity has the field `entity`, and can gain more.
macro_rules! events {
    ($($(#[$doc:meta])* $variant:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* })*) => {
        /// Something that happened in a battle. Events alone keep a display of HP and statuses true.
        ///
        /// A [`Sink`](crate::Sink) gets them all, as they happen. Directors, statuses and
        /// controllers [hear](crate::Controller::react) those marked *heard*, in the same order.
        ///
        /// With the feature `serde` they serialise and deserialise, if the game's skill, telegraphs
        /// and notes do. Reading one fails if it names a status that the rules lack.
        ///
        /// Guide: [Players and UIs](crate::guide::_05_players).
        ///
        /// ```
        /// use miniboss::*;
        ///
        /// let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12));
        /// let mut battle = Setup::new(Stock, [hero], [enraged_miniboss()]).start()?;
        /// let mut events = Vec::new();
        /// battle.run(&mut events);
        ///
        /// let lost_by_boss = events.iter().map(|event| match event {
        ///     Event::Hit { entity, damage, .. } if entity.number() == 1 => damage.lost,
        ///     _ => 0,
        /// });
        /// assert_eq!(lost_by_boss.sum::<u32>(), 140);
        /// # Ok::<(), SetupError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[cfg_attr(
            feature = "serde",
            derive(serde::Serialize, serde::Deserialize),
            serde(bound = "R::Skill: serde::Serialize + serde::de::DeserializeOwned, \
                R::Telegraph: serde::Serialize + serde::de::DeserializeOwned, \
                R::Note: serde::Serialize + serde::de::DeserializeOwned")
        )]
        #[non_exhaustive]
        pub enum Event<R: Rules> {
            /// A round began.
            #[non_exhaustive]
            RoundStarted {
                /// Its number, from 1.
                #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
                round: u32,
            },
            $($(#[$doc])* #[non_exhaustive] $variant {
                /// Whom it is about.
                entity: EntityId,
                $($(#[$field_doc])* $field: $kind,)*
            },)*
            /// Something was left undone because of a [limit](crate::limits).
            #[non_exhaustive]
            LimitReached {
                /// Which.
                limit: Limit,
            },
            /// The battle ended, which withdraws every intent. Nothing follows.
            #[non_exhaustive]
            Ended {
                /// How.
                outcome: Outcome,
            },
            /// The game [narrated](crate::Ctx::narrate) something of its own that is about no one.
            #[non_exhaustive]
            Narrated {
                /// What.
                note: R::Note,
            },
        }

        impl<R: Rules> Event<R> {
            /// Whom the event is about. For a hit, that is its target.
            pub fn entity(&self) -> Option<EntityId> {
                match *self {
                    $(Self::$variant { entity, .. })|* => Some(entity),
                    Self::RoundStarted { .. }
                    | Self::LimitReached { .. }
                    | Self::Ended { .. }
                    | Self::Narrated { .. } => None,
                }
            }
        }
    };
}

events! {
    /// An entity joined. Its statuses follow. *Heard*, for an add.
    Joined {
        /// Its side.
        side: Side,
        /// Its HP, which is 0 if it joined fallen.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
        hp: u32,
        /// Its base stats.
        stats: Stats,
        /// Who summoned it, if it is an add.
        summoner: Option<EntityId>,
    }
    /// An entity's turn began.
    TurnStarted {}
    /// A stun took an entity's turn.
    Stunned {}
    /// An entity's action began, and what came of it follows. *Heard* by those who ask for
    /// [`Listens::ACTED`](crate::Listens::ACTED), or if a claim took it for
    /// [`CLAIMED_ACTIONS`](crate::Listens::CLAIMED_ACTIONS).
    ActionBegan {
        /// `None` if a [claim](crate::Ctx::claim) took it, announced or not, or if an `act` did the
        /// work itself and returned [`Choice::Done`](crate::Choice::Done). That last is known too
        /// late to be heard.
        action: Option<Action<R>>,
    }
    /// That action is over, even if its entity has fallen. The reactions to it follow. *Heard* by those
    /// who ask for [`Listens::ACTIONS_ENDED`](crate::Listens::ACTIONS_ENDED).
    ActionEnded {
        /// As it began.
        action: Option<Action<R>>,
    }
    /// A controller chose an action that is not legal, and its plan or the default action follows. Or a
    /// plan is not legal in its turn and was not [mended](crate::schedule::Schedule::mend), and a
        /// pass follows. Or an answer is not legal by its time, and the first that is follows.
    Refused {
        /// The action.
        action: Action<R>,
    }
    /// An entity was hit. *Heard.*
    Hit {
        /// Who dealt it. Indirect damage has no attacker.
        attacker: Option<EntityId>,
        /// The hit's figures.
        damage: DamageEvent,
    }
    /// An entity regained HP. *Heard.*
    Healed {
        /// The HP really gained.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
        amount: u32,
    }
    /// An entity's base stats were set. *Heard.*
    StatsChanged {
        /// The new stats.
        stats: Stats,
        /// Its HP, which a lower max HP may have cut.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
        hp: u32,
    }
    /// A status was applied, or merged with one already held. *Heard.*
    StatusApplied {
        /// The status as it now stands.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "read_info::<R, _>"))]
        status: StatusInfo,
    }
    /// A status counted down or changed its state, and is still held.
    StatusChanged {
        /// The status as it now stands.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "read_info::<R, _>"))]
        status: StatusInfo,
    }
    /// A status ran out, was spent or was removed: *heard*. Or its bearer has fallen or left.
    StatusEnded {
        /// Its name.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "read_name::<R, _>"))]
        name: StatusName,
    }
    /// An entity became targetable, or stopped being so.
    TargetableChanged {
        /// Whether opponents can now pick it.
        targetable: bool,
    }
    /// An entity fell. *Heard.*
    Fell {
        /// Who dealt it: the attacker, the one who reflected, or the entity as which a hook dealt
        /// [damage](crate::Ctx::damage). A [`Tick`](crate::Tick) and a [`Scene`](crate::Scene) have no one.
        by: Option<EntityId>,
    }
    /// A fallen entity rose. *Heard.*
    Revived {
        /// Its HP.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
        hp: u32,
    }
    /// An entity left without falling. *Heard.*
    Left {
        /// Whether it fled, and was not dismissed.
        fled: bool,
    }
    /// An entity entered its next [phase](crate::Phases). *Heard.*
    PhaseEntered {
        /// The phase's number: the first change gives 2.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
        phase: u32,
    }
    /// An entity telegraphed something that happens at once.
    Telegraphed {
        /// The key.
        telegraph: R::Telegraph,
    }
    /// An entity telegraphed its next action. It is kept or cancelled, or the battle ends.
    Announced {
        /// The action.
        intent: Intent<R>,
    }
    /// The announced action begins now.
    IntentKept {}
    /// A stun, or a turn that was cut short, put off the announced action.
    IntentDelayed {}
    /// The announced action has another target: its own is gone, or it was
    /// [retargeted](crate::Ctx::retarget).
    IntentMoved {
        /// The new target.
        target: EntityId,
    }
    /// The announced action will not happen.
    IntentCancelled {}
    /// An entity steps in to take a blow that was aimed at another. The hit or the miss follows.
    /// *Heard.*
    Covered {
        /// Whom the blow was aimed at.
        covered: EntityId,
        /// Who deals it.
        attacker: EntityId,
        /// A strike or a counter.
        kind: HitKind,
    }
    /// A blow missed an entity. *Heard.*
    Missed {
        /// Who dealt it.
        attacker: EntityId,
        /// A strike or a counter.
        kind: HitKind,
        /// The strike's tags.
        tags: Tags,
    }
    /// A status was kept off an entity. One of that kind that it already holds stays. *Heard.*
    StatusRefused {
        /// The status as it was given.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "read_info::<R, _>"))]
        status: StatusInfo,
        /// Whether the referee [resisted](crate::Referee::resists) it. If not, a held status
        /// [refused](crate::Status::refuses) it.
        resisted: bool,
    }
    /// The game [noted](crate::Ctx::note) something of its own about an entity. *Heard.*
    Noted {
        /// What.
        note: R::Note,
    }

    /// An entity's next turn was [moved](crate::Ctx::delay). *Heard.*
    Delayed {
        /// How much later it is, or if negative earlier. If none was booked, what was asked for.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::codec::number"))]
        ticks: i32,
    }
    /// An entity went into reserve: *heard*, by others. Or it has joined there.
    Benched {}
    /// An entity came back from reserve. *Heard.*
    Recalled {}
    /// An entity [turned a blow aside](crate::Referee::deflects). If it turned it back, the hit or the miss
    /// follows. *Heard.*
    Deflected {
        /// Who dealt it.
        attacker: EntityId,
        /// A strike or a counter.
        kind: HitKind,
        /// How.
        how: Deflect,
    }
}

impl<R: Rules> Event<R> {
    /// The key of a telegraph, whether it is of something immediate or of a next action.
    pub fn telegraph(&self) -> Option<R::Telegraph> {
        match self {
            Self::Telegraphed { telegraph, .. }
            | Self::Announced { intent: Intent { telegraph, .. }, .. } => Some(*telegraph),
            _ => None,
        }
    }

    pub(crate) fn is_fall_of(&self, id: EntityId) -> bool {
        matches!(*self, Self::Fell { entity, .. } if entity == id)
    }

    /// The kind of the blow that this tells of, whether it hit or not.
    pub(crate) fn hit_kind(&self) -> Option<HitKind> {
        match *self {
            Self::Hit { damage: DamageEvent { kind, .. }, .. }
            | Self::Covered { kind, .. }
            | Self::Deflected { kind, .. }
            | Self::Missed { kind, .. } => Some(kind),
            _ => None,
        }
    }

    /// Its kind, for those who listen. `None` if no one hears it.
    pub(crate) fn kind(&self) -> Option<Kind> {
        match self {
            Self::ActionBegan { action: Some(_), .. } => Some(Kind::Action),
            Self::ActionBegan { action: None, .. } => Some(Kind::ClaimedAction),
            Self::ActionEnded { .. } => Some(Kind::ActionEnded),
            Self::Hit { .. }
            | Self::Covered { .. }
            | Self::Deflected { .. }
            | Self::Missed { .. } => Some(Kind::Hit),
            Self::StatusApplied { .. } | Self::StatusRefused { .. } => Some(Kind::StatusApplied),
            Self::StatusEnded { .. } => Some(Kind::StatusEnded),
            Self::Joined { summoner: Some(_), .. }
            | Self::Fell { .. }
            | Self::Revived { .. }
            | Self::Left { .. }
            | Self::Benched { .. }
            | Self::Recalled { .. } => Some(Kind::Presence),
            Self::Healed { .. }
            | Self::StatsChanged { .. }
            | Self::PhaseEntered { .. }
            | Self::Noted { .. }
            | Self::Delayed { .. } => Some(Kind::Other),
            Self::RoundStarted { .. }
            | Self::Joined { summoner: None, .. }
            | Self::TurnStarted { .. }
            | Self::Stunned { .. }
            | Self::Refused { .. }
            | Self::StatusChanged { .. }
            | Self::TargetableChanged { .. }
            | Self::Telegraphed { .. }
            | Self::Announced { .. }
            | Self::IntentKept { .. }
            | Self::IntentDelayed { .. }
            | Self::IntentMoved { .. }
            | Self::IntentCancelled { .. }
            | Self::LimitReached { .. }
            | Self::Ended { .. }
            | Self::Narrated { .. } => None,
        }
    }
}

/// The [`Note`](Rules::Note) of a game that has none. No value of it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum NoNote {}

impl fmt::Display for NoNote {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

/// A [limit](crate::limits) that a battle can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Limit {
    /// There was no room for another entity.
    Entities,
    /// A step's last reactions were dropped.
    Reactions,
    /// A turn's last actions were dropped.
    Actions,
    /// A flurry, announced or not, was given fewer blows.
    Blows,
    /// One or more questions were dropped.
    Questions,
}
