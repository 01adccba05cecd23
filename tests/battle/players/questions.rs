//! Questions outside a turn's own actions.

use miniboss::{limits::MAX_QUESTIONS, *};

use super::game::*;
use crate::{
    facts::*,
    lab::{A, B, C, D, Fight, fight},
};

const fn skill<R: Game>(skill: Move) -> Action<R> {
    Action::Skill(skill)
}

fn with_hand<R: Game>(hand: u8, party: Spawn<R>, enemy: Spawn<R>) -> Fight<R> {
    let table = Table { hand, energy: 1, ..Table::default() };
    Fight::of(Setup::new(R::default(), [party], [enemy]).shared(table))
}

impl<R: Game> Fight<R> {
    /// The host asks each of these.
    pub fn ask(&mut self, questions: &[(EntityId, Ask)]) -> &mut Self {
        let ask = |scene: &mut Scene<R>| questions.iter().all(|&(id, it)| scene.ask(id, it));
        assert_eq!(self.battle.intervene(&mut self.sink, ask), Ok(true));
        self
    }

    /// The prompts that have yet to be answered.
    pub fn open(&self) -> Vec<(EntityId, Option<Ask>)> {
        self.battle.prompts().map(|prompt| (prompt.id(), prompt.question())).collect()
    }
}

#[test]
fn a_bot_that_picks_any_legal_command_always_discards() {
    for seed in 0..200 {
        let mut fight = with_hand::<Open>(0b1011, player(9), monster(1));
        let commands: Vec<_> =
            fight.command(skill(Move::Cycle)).battle.prompt().unwrap().commands().collect();
        fight.command(
            commands[Rolls::seeded(seed, |rolls| rolls.roll(commands.len() as u32)) as usize],
        );
        assert_eq!(fight.battle.shared().hand.count_ones(), 2);
        assert_eq!(
            (fight.open(), fight.order()),
            (vec![(A, None)], "|A".into()),
            "the turn goes on"
        );
    }
}

#[test]
fn only_a_marked_skill_answers_and_it_is_no_action() {
    let mut fight = with_hand::<Open>(0b1, player(9), monster(1));
    assert_eq!(
        fight.run().battle.submit(A, skill(Move::Discard(0)), &mut ()),
        Err(Refusal::NotAnAction)
    );
    let before = format!("{:?}", fight.command(skill(Move::Cycle)).battle);
    for (command, refusal) in [
        (Action::Attack(B), Refusal::NotAnAnswer),
        (Action::Defend, Refusal::NotAnAnswer),
        (Action::Flee, Refusal::NotAnAnswer),
        (Action::Pass, Refusal::CannotPass),
        (skill(Move::Slap(B)), Refusal::NotAnAnswer),
        (skill(Move::Echo), Refusal::NotAnAnswer),
        (skill(Move::Discard(1)), Refusal::Skill(std::fmt::Error)),
    ] {
        assert_eq!(fight.battle.submit(A, command, &mut ()), Err(refusal));
    }
    assert_eq!(fight.battle.submit(B, skill(Move::Discard(0)), &mut ()), Err(Refusal::NotAsked(B)));
    assert_eq!(fight.battle.step(&mut ()), Progress::Prompt);
    assert_eq!(format!("{:?}", fight.battle), before);
}

#[test]
fn a_question_from_a_turns_start_comes_before_its_action() {
    let mut fight = with_hand::<Open>(u8::MAX, monster(9).controller((Dealer, Player)), monster(1));
    assert_eq!(fight.run().open(), [(A, Some(Ask::Discard))]);
    assert_eq!(fight.command(skill(Move::Discard(7))).open(), [(A, None)]);
    assert_eq!(fight.command(Action::Attack(B)).hp(), [100, 90]);
}

#[test]
fn a_fallen_lead_is_replaced_after_the_round_with_no_free_hit_and_no_stalling() {
    let party = [player(1).hp(5), player(1).in_reserve(), player(1).in_reserve()];
    let mut fight = fight::<Secret>(party, [player(9), player(5)]);
    fight.command(Action::Attack(D)).command(Action::Attack(A)).command(Action::Attack(A)).run();
    assert_eq!((fight.open(), fight.order()), (vec![(A, Some(Ask::SendIn))], "|DE".into()));
    assert!(fight.battle.prompt().unwrap().commands().eq([B, C].map(|id| skill(Move::SendIn(id)))));
    assert_eq!(fight.battle.submit(A, Action::Pass, &mut ()), Err(Refusal::CannotPass));

    fight.command(skill(Move::SendIn(C)));
    assert_eq!((fight.battle.round(), fight.hp()), (2, vec![0, 100, 100, 100, 100]));
    assert_eq!(fight.open(), [C, D, EntityId::new(4)].map(|id| (id, None)));
}

#[test]
fn after_a_double_fall_both_answer_in_secret_and_neither_loses() {
    let side = || [player(5), player(5).in_reserve()];
    let mut fight = fight::<Secret>(side(), side());
    fight.command(skill(Move::Explode(C))).command(Action::Pass).run().facts();
    assert_eq!(fight.open(), [(C, Some(Ask::SendIn)), (A, Some(Ask::SendIn))]);
    assert_eq!(fight.command_for(A, skill(Move::SendIn(B))).facts(), []);
    assert_eq!(fight.battle.prompt_for(A).unwrap().given(), Some(skill(Move::SendIn(B))));
    assert_eq!(fight.command_for(C, skill(Move::SendIn(D))).facts(), [Recalled(D), Recalled(B)]);
    assert_eq!(fight.open(), [(B, None), (D, None)]);
}

#[test]
fn a_question_keeps_its_own_side_unbeaten_and_no_other() {
    let mut fight = fight::<Open>([player(9), player(5).in_reserve()], [player(1)]);
    assert_eq!(fight.command(skill(Move::Explode(C))).battle.outcome(), Some(Outcome::PartyWon));
}

#[test]
fn a_move_can_strike_and_then_swap_its_user_for_the_players_choice() {
    let party = [player(9), player(1).in_reserve(), player(1).in_reserve()];
    let mut fight = fight::<Secret>(party, [monster(5)]);
    fight.command(skill(Move::HitAndRun(D))).run();
    assert_eq!((fight.open(), fight.hp()), (vec![(A, Some(Ask::SendIn))], vec![100, 100, 100, 93]));
    assert_eq!(fight.command(skill(Move::SendIn(C))).run().hp(), [100, 100, 90, 93]);
}

#[test]
fn an_answer_can_be_replaced_and_a_spoilt_one_becomes_the_default() {
    let mut fight = with_hand::<Open>(0b1110, player(9), player(1));
    fight.ask(&[(B, Ask::Discard), (A, Ask::Discard)]);
    let [two, three] = [2, 3].map(|card| skill(Move::Discard(card)));
    fight.command_for(A, two).command_for(A, three).command_for(B, three);
    assert_eq!((fight.facts(), fight.battle.shared().hand), (vec![Refused(A, three)], 0b0100));
}

#[test]
fn an_entitys_questions_open_one_at_a_time_and_hide_the_turns_prompt() {
    let mut fight = with_hand::<Open>(0b111, player(9), player(1));
    fight.run().ask(&[(B, Ask::Discard), (B, Ask::Revenge)]);
    assert_eq!(fight.open(), [(B, Some(Ask::Discard))]);
    assert_eq!(fight.battle.submit(A, Action::Pass, &mut ()), Err(Refusal::NotAsked(A)));
    assert_eq!(fight.command(skill(Move::Discard(0))).open(), [(B, Some(Ask::Revenge))]);
    assert_eq!(fight.command(skill(Move::Avenge(A))).open(), [(A, None)]);
}

#[test]
fn a_controller_answers_or_does_the_work_or_gets_the_first_legal_skill() {
    let hand_left = |enemy| {
        let mut fight = with_hand::<Open>(0b1111, player(9), enemy);
        fight.battle.reseed(Luck::High);
        assert_eq!(fight.ask(&[(B, Ask::Discard)]).battle.progress(), Progress::Ongoing);
        (fight.battle.shared().hand, fight.facts())
    };
    assert_eq!(hand_left(monster(1).controller(Coin)), (0b1011, vec![]));
    assert_eq!(hand_left(monster(1).controller(Remote)), (0, vec![]));
    assert_eq!(hand_left(monster(1)), (0b1110, vec![]));
}

#[test]
fn one_who_has_fallen_is_prompted_through_a_tuple_and_can_strike() {
    let mut fight =
        fight::<Open>([monster(1).controller((Dealer, Player)).hp(0), player(9)], [monster(1)]);
    assert_eq!(fight.ask(&[(A, Ask::Revenge)]).open(), [(A, Some(Ask::Revenge))]);
    assert_eq!(fight.command(skill(Move::Avenge(C))).hp(), [0, 100, 70]);
}

#[test]
fn a_fall_or_a_departure_withdraws_a_question() {
    let ways: [fn(&mut Scene<Open>); 3] = [
        |scene| _ = scene.pierce(B, 999),
        |scene| _ = scene.dismiss(B),
        |scene| _ = scene.bench(B),
    ];
    for goes in ways {
        let mut fight = fight::<Open>([player(9), player(1)], [monster(1)]);
        fight.run().ask(&[(B, Ask::Revenge)]).battle.intervene(&mut (), goes).unwrap();
        assert_eq!((fight.open(), fight.get(C).hp()), (vec![(A, None)], 100));
    }
}

#[test]
fn past_the_limits_questions_are_dropped_and_an_event_says_so() {
    let mut fight = with_hand::<Open>(0, player(9), monster(1));
    let actions = fight.battle.actions();
    assert_eq!(fight.ask(&[(B, Ask::Echo)]).facts(), [LimitReached(Limit::Questions)]);
    assert_eq!(fight.battle.actions() - actions, 1 + MAX_QUESTIONS as u64);

    let flood = |scene: &mut Scene<Open>| {
        (0..300).filter(|_| scene.ask_after_round(B, Ask::Discard)).count()
    };
    assert_eq!(fight.battle.intervene(&mut fight.sink, flood), Ok(MAX_QUESTIONS));
    assert_eq!(fight.facts(), [LimitReached(Limit::Questions); 300 - MAX_QUESTIONS]);
    assert_eq!(fight.battle.intervene(&mut (), |scene| scene.ask(C, Ask::Echo)), Ok(false));
}

#[test]
fn questions_and_views_of_eight_entities_allocate_nothing() {
    let side = |mind: fn(u32) -> Spawn<Secret>| [1, 2, 3, 4].map(mind);
    let setup = Setup::new(Secret, side(player), side(|spd| monster(spd).controller(Coin)));
    let mut battle = setup.shared(Table { hand: 0b110, ..Table::default() }).start().unwrap();
    let mut answers = 0;
    let counted = allocation_counter::measure(|| {
        battle.run(&mut ());
        let ask_all = |scene: &mut Scene<Secret>| {
            (0..16).all(|id| scene.ask(EntityId::new(id % 8), Ask::Discard))
        };
        assert_eq!(battle.intervene(&mut (), ask_all), Ok(true));
        while battle.run(&mut ()).is_none() {
            battle = battle.view(Side::Party, answers).fork(Luck::Seed(answers));
            let prompt = battle.prompts().last().unwrap();
            answers += u64::from(prompt.question().is_some());
            battle.submit(prompt.id(), prompt.default_action(), &mut ()).unwrap();
        }
    });
    assert_eq!((counted.count_total, answers), (0, 8));
}
