//! A saved battle's `stage`, which also holds what only some battles have: an agenda, thresholds that
//! have fired, questions, missed plans, and whose view it is.
//!
//! Those parts are variants, so that other battles have no bytes for them in any format, and a format
//! with no names can still tell which it is reading.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    Savable,
    agenda::{self, AgendaForm, Carry, Entries},
    invariants::{Checked, require},
};
use crate::{
    Battle, EntityId, Outcome, Side,
    battle::{
        order::TurnOrder,
        state::{Asked, Fired, Lifecycle, MaybeQuestions, Resume, Standing},
    },
    codec::{self, List, at_most},
    limits::{MAX_LIVING, MAX_QUESTIONS},
};

#[derive(Serialize, Deserialize)]
pub(super) enum Stage<Agenda, Extension, WithPlayers = NoExtension> {
    NotStarted,
    Running,
    Prompt,
    Over(Outcome),
    Scheduled(Agenda),
    Extended(Extension),
    WithPlayers(WithPlayers),
    /// `Scheduled`, in a battle that began in 0.1 and has been saved since.
    OldWaits(Agenda),
}

/// What format 3 adds, around the stage as it would otherwise be.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Extension<Agenda, Fired, Carries> {
    stage: Stage<Agenda, NoExtension>,
    fired: Fired,
    carries: Carries,
}

/// The [players' part](Players), around all the rest.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WithPlayers<Stage, Players> {
    stage: Stage,
    players: Players,
}

#[derive(Serialize, Deserialize)]
pub(super) enum NoExtension {}

type Agenda<R> = AgendaForm<String, Entries<R>>;
type ExtensionForm<R> = Extension<Agenda<R>, Vec<Fired>, Vec<Carry>>;
type WithPlayersForm<R> = WithPlayers<Stage<Agenda<R>, ExtensionForm<R>>, PlayersForm<R>>;

/// A stage as it is read.
#[derive(Deserialize)]
#[serde(bound = "", from = "Stage<Agenda<R>, ExtensionForm<R>, WithPlayersForm<R>>")]
pub(super) struct StageForm<R: Savable> {
    pub lifecycle: Lifecycle,
    pub agenda: Option<Agenda<R>>,
    pub has_old_waits: bool,
    pub fired: Vec<Fired>,
    carries: Vec<Carry>,
    players: Option<PlayersForm<R>>,
}

/// A battle's stage as it is written.
#[inline]
pub(super) fn of<R: Savable>(battle: &Battle<R>, is_summed: bool) -> impl Serialize {
    match players_of(battle, is_summed) {
        Some(players) => Stage::WithPlayers(WithPlayers {
            stage: extended::<R, NoExtension>(battle, is_summed),
            players,
        }),
        None => extended(battle, is_summed),
    }
}

#[inline]
fn extended<R: Savable, Players>(
    battle: &Battle<R>,
    is_summed: bool,
) -> Stage<impl Serialize, impl Serialize, Players> {
    let (lifecycle, agenda, fired) =
        (battle.clock.lifecycle, agenda::of(battle), battle.roster.fired.all());
    let carries = agenda::carries(battle);
    let has_old_waits =
        !is_summed && battle.order.agenda().is_some_and(|agenda| agenda.has_old_waits);
    if fired.is_empty() && carries.clone().next().is_none() {
        return plain(lifecycle, agenda, has_old_waits);
    }
    Stage::Extended(Extension {
        stage: plain(lifecycle, agenda, has_old_waits),
        fired: List(fired.iter()),
        carries: List(carries),
    })
}

#[inline]
fn plain<Agenda, Extension, Players>(
    lifecycle: Lifecycle,
    agenda: Option<Agenda>,
    has_old_waits: bool,
) -> Stage<Agenda, Extension, Players> {
    match (agenda, lifecycle) {
        (Some(agenda), _) if has_old_waits => Stage::OldWaits(agenda),
        (Some(agenda), _) => Stage::Scheduled(agenda),
        (None, Lifecycle::NotStarted) => Stage::NotStarted,
        (None, Lifecycle::Running) => Stage::Running,
        (None, Lifecycle::Prompt | Lifecycle::Planning) => Stage::Prompt,
        (None, Lifecycle::Over(outcome)) => Stage::Over(outcome),
    }
}

impl<R: Savable, E: Into<Self>, P: Into<Self>> From<Stage<Agenda<R>, E, P>> for StageForm<R> {
    fn from(stage: Stage<Agenda<R>, E, P>) -> Self {
        let has_old_waits = matches!(stage, Stage::OldWaits(_));
        let (lifecycle, agenda) = match stage {
            Stage::NotStarted => (Lifecycle::NotStarted, None),
            Stage::Running => (Lifecycle::Running, None),
            Stage::Prompt => (Lifecycle::Prompt, None),
            Stage::Over(outcome) => (Lifecycle::Over(outcome), None),
            Stage::Scheduled(agenda) | Stage::OldWaits(agenda) => (agenda.stage, Some(agenda)),
            Stage::Extended(extension) => return extension.into(),
            Stage::WithPlayers(with_players) => return with_players.into(),
        };
        Self {
            lifecycle,
            agenda,
            has_old_waits,
            fired: Vec::new(),
            carries: Vec::new(),
            players: None,
        }
    }
}

impl<R: Savable> From<ExtensionForm<R>> for StageForm<R> {
    fn from(Extension { stage, fired, carries }: ExtensionForm<R>) -> Self {
        Self { fired, carries, ..stage.into() }
    }
}

impl<R: Savable> From<WithPlayersForm<R>> for StageForm<R> {
    fn from(WithPlayers { stage, players }: WithPlayersForm<R>) -> Self {
        Self { players: Some(players), ..stage.into() }
    }
}

impl<R: Savable> From<NoExtension> for StageForm<R> {
    fn from(none: NoExtension) -> Self {
        match none {}
    }
}

impl<R: Savable> StageForm<R> {
    /// Fills in a battle that has all else.
    pub fn restore(self, battle: &mut Battle<R>) -> Checked {
        require(
            self.fired.is_sorted_by(|a, b| (a.entity, a.part) < (b.entity, b.part)),
            "thresholds that have fired are in joining order",
        )?;
        for fired in self.fired {
            let has_crossed =
                battle.entity(fired.entity).is_some_and(|one| one.is_within(fired.threshold));
            require(has_crossed, "HP is at or below a threshold that has fired")?;
            battle.roster.fired.note(fired);
        }
        match self.agenda {
            Some(agenda) => agenda.restore(&self.carries, battle),
            None => require(self.carries.is_empty(), "only a schedule carries waits"),
        }?;
        self.players.map_or(Ok(()), |players| players.restore(battle))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Players<Questions, Ids> {
    questions: Questions,
    resume: Resume,
    #[serde(deserialize_with = "codec::number")]
    sets: u32,
    /// Whether the open turn has been cut short.
    cut: bool,
    missed_plans: Ids,
    viewer: Option<Side>,
}

pub(super) type PlayersForm<R> = Players<Questions<R>, Ids>;

#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct Questions<R: Savable>(
    #[serde(deserialize_with = "at_most::<MAX_QUESTIONS, _, _>")] Vec<Asked<R>>,
);

#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Ids(#[serde(deserialize_with = "at_most::<MAX_LIVING, _, _>")] Vec<EntityId>);

/// This part as it is written, or `None` if there is nothing to say.
///
/// A checksum leaves the missed plans out. Most come to nothing, and a replay of 0.1 has none in its sums.
#[inline]
fn players_of<R: Savable>(battle: &Battle<R>, is_summed: bool) -> Option<impl Serialize> {
    let everyone = if Battle::<R>::PLANS_ROUNDS && !is_summed { battle.roster.all() } else { &[] };
    let missed = everyone.iter().enumerate().filter(|&(at, _)| battle.entry(at).missed_plan);
    let missed_plans = missed.map(|(_, entity)| entity.id());
    let (questions, viewer) = (battle.asked(), battle.viewer);
    let is_needed =
        !questions.is_empty() || viewer.is_some() || missed_plans.clone().next().is_some();
    is_needed.then(|| Players {
        questions,
        resume: battle.resume(),
        sets: battle.questions.get().map_or(0, |questions| questions.sets),
        cut: battle.clock.is_cut(),
        missed_plans: List(missed_plans),
        viewer,
    })
}

impl<R: Savable> PlayersForm<R> {
    /// Fills in a battle that has all else.
    pub fn restore(self, battle: &mut Battle<R>) -> Checked {
        self.check_questions(battle)?;
        require(self.resume_fits(battle), "play goes on from where it stopped")?;
        battle.viewer = self.viewer;
        if let Some(turn) = &mut battle.clock.turn {
            turn.is_cut = self.cut;
        }
        if let Some(questions) = battle.questions.get_mut() {
            self.questions.0.into_iter().for_each(|asked| questions.list.push(asked));
            (questions.resume, questions.sets) = (self.resume, self.sets);
        }
        for id in self.missed_plans.0 {
            let is_planned = Battle::<R>::PLANS_ROUNDS && battle.clock.lifecycle.is_open();
            let at = battle.roster.find_up(id).filter(|_| is_planned);
            let entry = at.and_then(|at| battle.entry_mut(at));
            entry.ok_or("only those who are up in a planned round miss a plan")?.missed_plan = true;
        }
        Ok(())
    }

    fn check_questions(&self, battle: &Battle<R>) -> Checked {
        let list = &self.questions.0;
        require(
            list.is_empty() || battle.clock.lifecycle.is_open(),
            "only an open battle has questions",
        )?;
        for (at, asked) in list.iter().enumerate() {
            require(battle.entity(asked.entity).is_some(), "a question is for someone")?;
            let is_twin = |other: &Asked<R>| other.is_open_for(asked.entity);
            require(
                if asked.is_open() {
                    !list[..at].iter().any(is_twin)
                } else {
                    asked.answer.is_none()
                },
                "an entity has one question open at most, and answers no other",
            )?;
            require(
                asked.standing != Standing::Opened,
                "a controller is called as its question opens",
            )?;
        }
        let is_idle = (self.resume, self.sets, self.cut) == (Resume::AtRest, 0, false)
            && list.iter().all(|asked| asked.standing == Standing::AfterRound);
        require(
            is_idle || (self.sets != 0 && list.iter().any(Asked::awaits_player)),
            "play stops for questions only if a player has yet to answer",
        )
    }

    fn resume_fits(&self, battle: &Battle<R>) -> bool {
        let (lifecycle, round) = (battle.clock.lifecycle, battle.round());
        let is_between_turns = lifecycle == Lifecycle::Running;
        (!self.cut || lifecycle == Lifecycle::Prompt)
            && match self.resume {
                Resume::AtRest => true,
                Resume::BeforePlans => is_between_turns && Battle::<R>::PLANS_ROUNDS && round > 0,
                Resume::BeforeAction | Resume::AfterAction => lifecycle == Lifecycle::Prompt,
                Resume::AfterRound => {
                    is_between_turns
                        && battle.waiting().next().is_none()
                        && battle.tick() == Battle::<R>::last_tick(round)
                }
            }
    }
}
