//! The questions that have been [asked](crate::Ctx::ask), and where play goes on after them.

use core::fmt::Debug;

use super::{Action, Battle, EntityId, INLINE, InlineList, Side};
use crate::battle::rules::Rules;

/// The [`Question`](Rules::Question) of a game that has none. No value of it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum NoQuestion {}

/// Between calls, either a player has yet to answer, or all of them wait for the round's end.
#[doc(hidden)]
#[derive(Debug)]
pub struct Questions<R: Rules> {
    /// In the order of asking. There is room for two to each entity of a small battle.
    pub(crate) list: InlineList<Asked<R>, { 2 * INLINE }>,
    pub(crate) resume: Resume,
    /// How many sets have opened since play last went on. While that is 0, no question is open.
    pub(crate) sets: u32,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        deny_unknown_fields,
        bound = "R::Skill: serde::Serialize + serde::de::DeserializeOwned, \
                 R::Question: serde::Serialize + serde::de::DeserializeOwned"
    )
)]
pub(crate) struct Asked<R: Rules> {
    pub entity: EntityId,
    pub question: R::Question,
    pub standing: Standing,
    pub answer: Option<Action<R>>,
}

/// How far a question has got. From `Opened` on it is open, and an entity has one such at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Standing {
    AfterRound,
    Due,
    /// Its controller has yet to be called, so no save has this.
    Opened,
    WithController,
    WithPlayer,
    /// A view has hidden its controller's answer, which is guessed when the rest are in.
    Hidden,
}

/// Where play has stopped for the questions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Resume {
    /// Where it could rest anyway: between turns, or at another prompt.
    #[default]
    AtRest,
    BeforePlans,
    BeforeAction,
    AfterAction,
    AfterRound,
}

impl<R: Rules> Asked<R> {
    pub fn is_open(&self) -> bool {
        self.standing >= Standing::Opened
    }

    pub fn is_open_for(&self, entity: EntityId) -> bool {
        self.is_open() && self.entity == entity
    }

    pub fn awaits_player(&self) -> bool {
        self.standing == Standing::WithPlayer && self.answer.is_none()
    }

    /// Whether it is open, or is to open where play stops at `resume`.
    pub fn is_due(&self, resume: Resume) -> bool {
        self.standing != Standing::AfterRound || resume == Resume::AfterRound
    }
}

// Most commands meet no question, so the searches are out of line.
impl<R: Rules> Questions<R> {
    #[cold]
    #[inline(never)]
    fn find_open(&self, entity: EntityId) -> Option<&Asked<R>> {
        self.list.iter().find(|asked| asked.is_open_for(entity))
    }

    #[cold]
    #[inline(never)]
    fn any_open(&self) -> bool {
        self.list.iter().any(Asked::is_open)
    }

    #[cold]
    #[inline(never)]
    fn any_due(&self, resume: Resume) -> bool {
        self.list.iter().any(|asked| asked.is_due(resume))
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { list, resume, sets } = source;
        self.list.copy_from(list);
        (self.resume, self.sets) = (*resume, *sets);
    }

    /// Leaves none, as the battle ends.
    pub(crate) fn end(&mut self) {
        self.list.clear();
        (self.resume, self.sets) = (Resume::AtRest, 0);
    }
}

/// [`Questions`], or `()` under rules that ask none. Those then pay nothing for them.
#[doc(hidden)]
pub trait MaybeQuestions<R: Rules>: Debug + Default {
    #[inline]
    fn get(&self) -> Option<&Questions<R>> {
        None
    }

    fn get_mut(&mut self) -> Option<&mut Questions<R>> {
        None
    }
}

impl<R: Rules> MaybeQuestions<R> for () {}

impl<R: Rules> MaybeQuestions<R> for Questions<R> {
    #[inline]
    fn get(&self) -> Option<&Self> {
        Some(self)
    }

    fn get_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

impl<R: Rules> Default for Questions<R> {
    fn default() -> Self {
        Self { list: InlineList::new(), resume: Resume::AtRest, sets: 0 }
    }
}

impl<R: Rules> Battle<R> {
    /// The [question](crate::Ctx::ask) that an entity is being asked, from when it opens until its answer
    /// has been performed.
    pub fn question(&self, entity: EntityId) -> Option<R::Question> {
        self.open_question(entity).map(|asked| asked.question)
    }

    #[inline]
    pub(crate) fn asked(&self) -> &[Asked<R>] {
        self.questions.get().map_or(&[], |it| &it.list)
    }

    pub(crate) fn asked_mut(&mut self) -> &mut [Asked<R>] {
        self.questions.get_mut().map_or(&mut [], |it| &mut it.list)
    }

    /// The questions, unless one test can tell that none is open.
    #[inline]
    fn perhaps_open(&self) -> Option<&Questions<R>> {
        self.questions.get().filter(|questions| questions.sets != 0)
    }

    pub(crate) fn open_question(&self, entity: EntityId) -> Option<&Asked<R>> {
        self.perhaps_open()?.find_open(entity)
    }

    pub(crate) fn open_question_mut(&mut self, entity: EntityId) -> Option<&mut Asked<R>> {
        self.asked_mut().iter_mut().find(|asked| asked.is_open_for(entity))
    }

    /// Whether any question is open. No other prompt is, then.
    pub(crate) fn is_asking(&self) -> bool {
        self.perhaps_open().is_some_and(Questions::any_open)
    }

    #[inline]
    pub(crate) fn resume(&self) -> Resume {
        self.questions.get().map_or(Resume::AtRest, |questions| questions.resume)
    }

    /// Whether any question is open, or is to open if play stops at `resume`.
    #[inline]
    pub(crate) fn has_questions_due_at(&self, resume: Resume) -> bool {
        self.questions.get().is_some_and(|it| !it.list.is_empty() && it.any_due(resume))
    }

    /// The same, for where play has stopped now.
    #[inline]
    pub(crate) fn has_questions_due(&self) -> bool {
        self.has_questions_due_at(self.resume())
    }

    pub(crate) fn drop_questions(&mut self, is_dropped: impl Fn(&Asked<R>) -> bool) {
        if let Some(questions) = self.questions.get_mut() {
            questions.list.retain(|asked| !is_dropped(asked));
        }
    }

    /// Whether a side has someone up, or a question to answer.
    #[inline]
    pub(crate) fn is_unbeaten(&self, side: Side) -> bool {
        let is_its =
            |asked: &Asked<R>| self.entity(asked.entity).is_some_and(|it| it.side() == side);
        self.roster.anyone_up(side) || self.asked().iter().any(is_its)
    }
}
