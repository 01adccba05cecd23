//! Asking questions, stopping for them, performing their answers, and going on from where play stopped.
//!
//! Play always stops for a question, even one that a controller will answer. So a battle that is loaded at
//! a question goes on by the same code as one that never rested.

use core::{
    mem,
    ops::ControlFlow::{Break, Continue},
};

use super::{
    action::Actor,
    step::{Flow, TurnEnd},
};
use crate::{
    battle::{
        Event, Limit, Sink,
        change::{BattleMut, Ctx, Occasion},
        hooks::{Choice, OnAnswer, Skill},
        order::TurnOrder,
        rules::Rules,
        state::{Action, Asked, Battle, EntityId, Lifecycle, MaybeQuestions, Resume, Standing},
    },
    limits::MAX_QUESTIONS,
};

/// Stopping, and going on.
impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// Stops play if any question is to open here. Whoever began the call then
    /// [resumes play](Self::resume_play).
    #[inline]
    pub(super) fn stop_for_questions(&mut self, resume: Resume) -> Flow {
        if self.battle.has_questions_due_at(resume)
            && let Some(questions) = self.battle.questions.get_mut()
        {
            questions.resume = resume;
            if matches!(resume, Resume::BeforeAction | Resume::AfterAction) {
                self.battle.clock.lifecycle = Lifecycle::Prompt;
            }
            return Break(TurnEnd::Prompt);
        }
        Continue(())
    }

    /// Brings the battle to rest, after questions have stopped it or a step has come from outside. It puts
    /// the questions that are due, and then finishes the turn or the round's start that they held up.
    #[inline(never)]
    pub(super) fn resume_play(&mut self) {
        while self.battle.outcome().is_none() && self.run_questions().is_continue() {
            let resume = self.battle.take_resume();
            match (resume, self.battle.turn_holder()) {
                (Resume::AfterRound, _) => _ = self.begin_round(),
                (Resume::BeforePlans, _) if Battle::<R>::PLANS_ROUNDS => _ = self.plan_round(),
                (Resume::AtRest, _) if !self.battle.clock.is_cut() => {}
                (_, Some(at)) => self.resume_turn(at, resume),
                (_, None) => {}
            }
            if !self.battle.has_questions_due() {
                break;
            }
        }
    }

    fn resume_turn(&mut self, at: usize, resume: Resume) {
        self.battle.clock.lifecycle = Lifecycle::Running;
        let flow = match resume {
            Resume::BeforeAction => self.turn_from_first_action(at),
            Resume::AfterAction => self.turn_from_action(at),
            _ => Break(self.close_cut_turn(at)),
        };
        self.finish_turn(flow);
    }
}

impl<R: Rules> Battle<R> {
    fn take_resume(&mut self) -> Resume {
        self.questions
            .get_mut()
            .map_or(Resume::AtRest, |questions| mem::take(&mut questions.resume))
    }

    /// Ends a turn whose entity has departed since play stopped, and closes planning prompts that no
    /// longer stand.
    fn refresh_prompts(&mut self) {
        if self.clock.lifecycle == Lifecycle::Prompt && self.turn_holder().is_none() {
            self.clock.lifecycle = Lifecycle::Running;
            R::__Order::end_turn(self);
            self.take_resume();
        }
        self.clock.leave_turn();
        self.refresh_planning();
    }

    /// How a hook is called for the answer of the entity `at`.
    fn answering(&self, at: usize) -> Occasion<'static, R> {
        Occasion::Answer { is_down: !self.roster[at].is_up() }
    }
}

/// A set of questions.
impl<R: Rules, K: Sink<R>> BattleMut<'_, R, K> {
    /// Goes on until no question is due, or a player has yet to answer.
    fn run_questions(&mut self) -> Flow {
        loop {
            self.battle.refresh_prompts();
            let asked = self.battle.asked();
            if let Some(&opened) = asked.iter().find(|asked| asked.standing == Standing::Opened) {
                self.ask_controller(opened);
            } else if asked.iter().any(Asked::awaits_player) {
                return Break(TurnEnd::Prompt);
            } else if self.battle.is_asking() {
                self.perform_answers();
            } else if self.battle.has_questions_due() {
                self.open_questions();
            } else {
                if let Some(questions) = self.battle.questions.get_mut() {
                    questions.sets = 0;
                }
                return Continue(());
            }
            self.end_step_between_turns(0)?;
        }
    }

    /// Opens each entity's first question that is due.
    fn open_questions(&mut self) {
        let Some(questions) = self.battle.questions.get_mut() else { return };
        let (list, resume) = (&mut *questions.list, questions.resume);
        if questions.sets as usize >= MAX_QUESTIONS {
            self.close_questions(|asked| asked.is_due(resume));
            return self.record(Event::LimitReached { limit: Limit::Questions });
        }
        questions.sets += 1;
        for at in 0..list.len() {
            let is_busy = list[..at].iter().any(|it| it.is_open_for(list[at].entity));
            if list[at].is_due(resume) && !is_busy {
                list[at].standing = Standing::Opened;
            }
        }
    }

    /// They may have kept a side unbeaten, so the outcome is judged again.
    fn close_questions(&mut self, is_closed: impl Fn(&Asked<R>) -> bool) {
        self.battle.drop_questions(is_closed);
        self.pending.mark_needs_resolving();
    }

    pub(super) fn call_answer(
        &mut self,
        entity: EntityId,
        question: R::Question,
    ) -> Option<Choice<R>> {
        let at = self.battle.roster.find(entity)?;
        self.hook(at, self.battle.answering(at), OnAnswer(question))
    }

    fn ask_controller(&mut self, Asked { entity, question, .. }: Asked<R>) {
        let choice = self.call_answer(entity, question);
        let Some(asked) = self.battle.open_question_mut(entity) else { return };
        asked.standing = Standing::WithController;
        match choice {
            Some(Choice::Take(action)) => asked.answer = Some(action),
            Some(Choice::Prompt) => asked.standing = Standing::WithPlayer,
            Some(Choice::Done) => self.close_questions(|it| it.is_open_for(entity)),
            Some(Choice::Defer) | None => {}
        }
    }

    /// They are one step, so that no side loses for having been asked first.
    fn perform_answers(&mut self) {
        if self.battle.asked().iter().any(|asked| asked.standing == Standing::Hidden) {
            self.battle.guess_answers();
        }
        while let Some(&Asked { entity, answer, .. }) =
            self.battle.asked().iter().find(|it| it.is_open())
        {
            if let Some(at) = self.battle.roster.find(entity) {
                self.perform_answer(at, answer);
            }
            self.close_questions(|asked| asked.is_open_for(entity));
        }
    }

    /// An answer is checked again, since those before it may have spoilt it.
    fn perform_answer(&mut self, at: usize, answer: Option<Action<R>>) {
        let user = &self.battle.roster[at];
        let entity = user.id();
        let legal = answer.filter(|&action| self.battle.check(user, action).is_ok());
        let action = legal.or_else(|| self.battle.first_legal_except_pass(user));
        if let (Some(action), None) = (answer, legal) {
            self.report(at, || Event::Refused { entity, action });
        }
        self.battle.clock.begin_action();
        if let Some(Action::Skill(skill)) = action {
            self.run_skill(
                Actor::of(at, &self.battle.roster[at]),
                self.battle.answering(at),
                skill,
            );
        }
    }
}

/// # Questions
impl<R: Rules, Who> Ctx<'_, R, Who> {
    /// Asks an entity, up or not, to choose a skill that [answers](Skill::answers) the question. That costs
    /// it no turn. The question opens after the action in progress and its reactions, or else before the
    /// next plan, action or turn.
    ///
    /// Until it is answered the entity's side is not beaten, even with no one up. It is withdrawn if the
    /// entity falls, rises, leaves or goes into reserve.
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
        self.queue_question(Asked { entity, question, standing: Standing::Due, answer: None })
    }

    /// Like [`ask`](Self::ask), but the question opens once the round has ended and its durations have
    /// counted down.
    pub fn ask_after_round(&mut self, entity: EntityId, question: R::Question) -> bool {
        self.queue_question(Asked {
            entity,
            question,
            standing: Standing::AfterRound,
            answer: None,
        })
    }

    /// The questions that have yet to be answered, each with its entity, as for
    /// [concealing](crate::Referee::conceal) what they hold.
    pub fn questions_mut(&mut self) -> impl Iterator<Item = (EntityId, &mut R::Question)> {
        self.inner.battle.asked_mut().iter_mut().map(|asked| (asked.entity, &mut asked.question))
    }

    fn queue_question(&mut self, asked: Asked<R>) -> bool {
        // With nothing listed, Pass would always be legal. The default `candidates` returns an empty iterator,
        // which is told by its having no size.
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
            self.inner.record(Event::LimitReached { limit: Limit::Questions });
            return false;
        }
        self.inner.pending.mark_turn_has_more();
        self.inner.battle.questions.get_mut().map(|questions| questions.list.push(asked)).is_some()
    }
}

const fn size_of_output<Arguments, T>(_: &impl FnOnce(Arguments) -> T) -> usize {
    size_of::<T>()
}
