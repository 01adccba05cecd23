//! Asking questions.

use super::ctx::Ctx;
use crate::{
    battle::{
        report::event::{Event, Limit},
        rules::{Rules, Skill},
        state::{
            id::EntityId,
            maybe::Maybe,
            questions::{Asked, Standing},
        },
    },
    limits::MAX_QUESTIONS,
};

/// # Questions
impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// Asks an entity, up or not, to choose a skill that [answers](Skill::answers) the question. That costs
    /// it no turn. The question opens after the action in progress and its reactions, or else before the
    /// next plan, action or turn.
    ///
    /// Until it is answered the entity's side is not beaten, even with no one up. It is withdrawn if the
    /// entity falls, leaves or goes into reserve.
    ///
    /// It returns `false` for an id that is not in the battle, for an add that is not up, and at the
    /// [limit](MAX_QUESTIONS).
    ///
    /// Guide: [Questions](crate::guide::questions).
    ///
    /// A game whose skill lists no [candidates](Skill::candidates) has no answers, so this does not
    /// compile:
    ///
    /// ```compile_fail,E0080
    /// miniboss::rules! {
    ///     struct Game {
    ///         type Effects = Effects<(), (), ()>;
    ///         type Question = u8;
    ///     }
    /// }
    /// let ask: fn(&mut miniboss::Ctx<Game>) -> bool = |ctx| ctx.ask(ctx.id(), 1);
    /// std::hint::black_box(ask);
    /// ```
    pub fn ask(&mut self, entity: EntityId, question: R::Question) -> bool {
        self.put(Asked { entity, question, standing: Standing::Due, answer: None })
    }

    /// Like [`ask`](Self::ask), but the question opens once the round has ended and its durations have
    /// counted down.
    pub fn ask_after_round(&mut self, entity: EntityId, question: R::Question) -> bool {
        self.put(Asked { entity, question, standing: Standing::AfterRound, answer: None })
    }

    /// The questions that have yet to be answered, each with its entity, as for
    /// [concealing](crate::Referee::conceal) what they hold.
    pub fn questions_mut(&mut self) -> impl Iterator<Item = (EntityId, &mut R::Question)> {
        self.view.battle.asked_mut().iter_mut().map(|asked| (asked.entity, &mut asked.question))
    }

    fn put(&mut self, asked: Asked<R>) -> bool {
        // With nothing listed, Pass would always be legal. Only an empty list has no size.
        const {
            assert!(
                size_of_output(&|(user, battle)| R::Skill::candidates(user, battle)) != 0,
                "a game that asks a question must list the answers in `Skill::candidates`"
            );
        }
        // An add that is not up is forgotten as the step ends.
        if !self.entity(asked.entity).is_some_and(|one| one.is_up() || one.summoner().is_none()) {
            return false;
        } else if self.asked().len() >= MAX_QUESTIONS {
            self.view.record(Event::LimitReached { limit: Limit::Questions });
            return false;
        }
        self.view.pending.stir();
        self.view.battle.questions.get_mut().map(|questions| questions.list.push(asked)).is_some()
    }
}

const fn size_of_output<Arguments, T>(_: &impl FnOnce(Arguments) -> T) -> usize {
    size_of::<T>()
}
