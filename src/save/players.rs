//! What only some battles with players have in a save: questions, missed plans, and whose view it is.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{
    Savable,
    invariants::{Checked, require},
};
use crate::{
    Battle, EntityId, Side,
    battle::state::{Asked, Lifecycle, MaybeQuestions, Resume, Standing},
    codec::{self, List, at_most},
    limits::{MAX_LIVING, MAX_QUESTIONS},
};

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
pub(super) fn of<R: Savable>(battle: &Battle<R>, is_summed: bool) -> Option<impl Serialize> {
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
