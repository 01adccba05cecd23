//! A saved battle's `stage`, which also holds what only some battles have.
//!
//! Those parts are variants, so that other battles have no bytes for them in any format, and a format
//! with no names can still tell which it is reading.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{
    Savable,
    agenda::{self, AgendaForm, Carry, Entries},
    invariants::{Checked, require},
    players::{self, PlayersForm},
};
use crate::{
    Battle, Outcome,
    battle::{
        order::TurnOrder,
        state::{Fired, Lifecycle},
    },
    codec::List,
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

/// The [players' part](players), around all the rest.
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
    match players::of(battle, is_summed) {
        Some(players) => Stage::WithPlayers(WithPlayers {
            stage: extended::<R, NoExtension>(battle, is_summed),
            players,
        }),
        None => extended(battle, is_summed),
    }
}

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
