//! Tables beside other features: questions, a referee, durations in rounds, and `replace`.

use std::fmt;

use miniboss::{moves::*, *};

use crate::lab::{A, B, C, Fight, fight};

struct Charm;

impl Status for Charm {
    const NAME: &'static str = "Charm";
    type State = ();
}

impl Passive for Charm {}

struct Might;

impl Status for Might {
    const NAME: &'static str = "Might";
    type State = u32;

    fn stat(bonus: u32, stat: Stat, value: u32) -> u32 {
        if stat == Stat::Atk { value + bonus } else { value }
    }
}

impl Passive for Might {}

/// Brings `B` in, if it is in reserve.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SendIn;

impl fmt::Display for SendIn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Send In")
    }
}

impl Skill<Game> for SendIn {
    type Error = fmt::Error;

    fn answers(&self, question: Option<()>) -> bool {
        question.is_some()
    }

    fn candidates(_: &Entity<Game>, _: &Battle<Game>) -> impl Iterator<Item = Self> {
        [Self].into_iter()
    }

    fn check(&self, _: &Entity<Game>, _: &Battle<Game>) -> Result<(), Refusal<fmt::Error>> {
        Ok(())
    }

    fn perform(&self, ctx: &mut Ctx<Game>) {
        ctx.recall(B);
    }
}

/// What a test has the director do about each event.
type Cue = fn(&mut Scene<Game>, &Event<Game>);

struct Stage;

impl Director<Game> for Stage {
    /// Springs a trap on an enemy whose name asks for it.
    fn start(scene: &mut Scene<Game>) -> impl Ran {
        if scene.entity(B).is_some_and(|one| one.name() == "Trapped") {
            scene.damage(B, 60);
        }
    }

    fn react(scene: &mut Scene<Game>, event: &Event<Game>) -> impl Ran {
        (*scene.shared()).into_iter().for_each(|cue| cue(scene, event));
    }
}

impl Referee<Game> for Stage {
    fn allows(user: &Entity<Game>, action: Action<Game>, _: &Battle<Game>, usual: bool) -> bool {
        if user.status(Charm).is_none() { usual } else { action == Action::Attack(C) }
    }
}

rules! {
    struct Game {
        type Effects = Effects<Shield, (), Enrage, (Poison, Charm, Might)>;
        enum Mind { Player(Player), Table(MoveTable<Game>) }
        type Skill = SendIn;
        type Question = ();
        type Shared = Option<Cue>;
        type Director = Stage;
        type Referee = Stage;
    }
}

fn hero(hp: u32) -> Spawn<Game> {
    Spawn::new("Hero", Stats::new(hp, 1, 0, 9))
}

/// Its plain attack takes 3 HP.
fn boss(table: MoveTable<Game>) -> Spawn<Game> {
    Spawn::new("Boss", Stats::new(100, 3, 0, 5)).controller(table)
}

fn hit(name: &'static str, power: impl Into<Amount>) -> Move<Game> {
    Move::new(name).does(Deed::strike(power))
}

fn hp_after(rounds: u32, setup: Setup<Game>) -> Vec<u32> {
    Fight::of(setup.round_limit(rounds)).run().hp()
}

#[test]
fn a_sequence_waits_for_the_replacement_that_a_question_brings() {
    let at_once: Cue = |scene, event| _ = matches!(event, Event::Fell { .. }) && scene.ask(A, ());
    let after_round: Cue =
        |scene, event| _ = matches!(event, Event::Fell { .. }) && scene.ask_after_round(A, ());
    let poisoned = || hero(17).status(Poison, 4, Lasts::Forever);
    // The lead falls to the first move, or to poison before the second. If it is replaced only after
    // that round, the boss has had no one to strike in it.
    for (lead, cue, rounds) in [
        (hero(10), at_once, 2),
        (hero(10), after_round, 2),
        (poisoned(), at_once, 2),
        (poisoned(), after_round, 3),
    ] {
        let table = MoveTable::new([hit("A", 10), hit("B", 20), hit("C", 30)]);
        let party = [lead, hero(100).in_reserve()];
        let setup = Setup::new(Game, party, [boss(table.sequence(["A", "B", "C"]))]);
        assert_eq!(hp_after(rounds, setup.shared(Some(cue)))[..2], [0, 80]);
    }
}

#[test]
fn a_move_is_never_aimed_at_an_ally_for_a_charm_that_is_ending() {
    let charmed = boss(MoveTable::new([hit("Club", 20)])).status(Charm, (), Lasts::Turns(1));
    let cub = Spawn::new("Cub", Stats::new(100, 0, 0, 1));
    // It attacks the cub while charmed, and then clubs the hero. The cub deals 1 a round.
    let hp = hp_after(2, Setup::new(Game, [hero(100)], [charmed, cub]));
    assert_eq!((hp[0], hp[2]), (100 - 20 - 2, 97));
}

#[test]
fn a_charm_that_ends_in_the_plain_attack_brings_no_move_of_that_turn() {
    let cue: Cue = |scene, event| {
        if event.entity() == Some(C) && scene.round() == 3 {
            scene.remove(B, Charm);
        }
    };
    let charmed =
        boss(MoveTable::new([hit("Nuke", 50).every(3)])).status(Charm, (), Lasts::Forever);
    let setup =
        Setup::new(Game, [hero(100)], [charmed, Spawn::new("Cub", Stats::new(99, 0, 0, 1))]);
    assert_eq!(hp_after(5, setup.shared(Some(cue)))[0], 100 - 5 - 2 * 3);
}

#[test]
fn a_share_is_of_atk_as_it_stands_at_the_strike_and_a_preview_agrees() {
    let flex = Move::new("Flex").does(Deed::gain(Might, 10, Lasts::Forever));
    let raised = boss(MoveTable::new([hit("Club", Ratio::ONE)])).status(Might, 1, Lasts::Forever);
    for boss in [boss(MoveTable::new([flex.does(Deed::strike(Ratio::ONE))])), raised] {
        let mut fight = fight([hero(100).controller(Player)], [boss]);
        fight.run().battle.intervene(&mut (), |scene| scene.set_status(B, Might, 10)).unwrap();
        assert_eq!(fight.battle.preview_intent(B)[0].high.lost, 13);
        assert_eq!(fight.command(Action::Pass).run().hp()[0], 87);
    }
}

#[test]
fn a_status_that_ends_with_the_round_is_not_counted_on_for_the_next() {
    for lasts in [Lasts::Rounds(1), Lasts::UntilRoundEnd] {
        let brace = hit("Brace", 10).does(Deed::gain(Shield, 5, lasts)).lacks(Shield);
        let table = MoveTable::new([brace, hit("Jab", 1).has(Shield)]);
        let mut fight = Fight::of(Setup::new(Game, [hero(100)], [boss(table)]).round_limit(3));
        assert_eq!(fight.run().hp()[0], 70);
        let is_cancelled = |fact: &_| matches!(fact, crate::facts::IntentCancelled(_));
        assert!(!fight.facts().iter().any(is_cancelled));
    }
    for (rounds, lost) in [(1, 10), (2, 30)] {
        let slow = Spawn::new("Hero", Stats::new(100, 1, 0, 1)).controller(Player);
        let raging = boss(MoveTable::new([hit("Club", 10)]));
        let raging = raging.status(Enrage, Ratio::percent(300), Lasts::Rounds(rounds));
        let mut fight = fight([slow], [raging]);
        assert_eq!(fight.run().battle.preview_intent(B)[0].high.lost, lost);
        assert_eq!(fight.command(Action::Pass).run().hp()[0], 70 - lost);
    }
}

#[test]
fn a_table_that_is_put_in_by_replace_keeps_its_phases() {
    let table = MoveTable::new([hit("Club", 5)])
        .phase(Ratio::percent(50), MoveTable::new([hit("Frenzy", 20)]));
    // One is past the share already, and the other passes it in round 2.
    for (hp, phase_after_one_round, lost) in [(40, 2, 20 + 20), (52, 1, 3 + 20)] {
        let egg = Spawn::new("Egg", Stats::new(100, 1, 0, 5));
        let mut fight = fight([hero(100).controller(Player)], [egg]);
        let hatch = |scene: &mut Scene<Game>| scene.replace(B, boss(table.clone()).hp(hp));
        fight.run().battle.intervene(&mut (), hatch).unwrap().unwrap();
        assert_eq!(fight.command(Action::Attack(B)).run().get(B).phase(), phase_after_one_round);
        assert_eq!(fight.command(Action::Attack(B)).run().hp()[0], 100 - lost);
    }
}

#[test]
fn an_answer_does_not_shift_the_count_of_turns() {
    let cue: Cue = |scene, event| {
        if matches!(event, Event::Hit { entity: A, .. }) && scene.round() == 1 {
            scene.damage(B, 60);
            scene.ask(A, ());
        }
    };
    let later = MoveTable::new([hit("Jab", 1), hit("Nuke", 50).urgent().every(3)]);
    let table = MoveTable::new([hit("Jab", 1)]).phase(Ratio::percent(50), later);
    let setup = || Setup::new(Game, [hero(100)], [boss(table.clone())]).shared(Some(cue));
    assert_eq!([3, 4].map(|rounds| hp_after(rounds, setup())[0]), [97, 47]);
}

#[test]
fn a_blow_before_a_table_starts_begins_the_next_phase_once() {
    let table = MoveTable::new([hit("Club", 5)])
        .phase(Ratio::percent(50), MoveTable::new([hit("Frenzy", 20)]));
    let setup = Setup::new(Game, [hero(100)], [boss(table).name("Trapped")]);
    let mut fight = Fight::of(setup.round_limit(1));
    assert_eq!((fight.run().hp()[0], fight.get(B).phase()), (80, 2));
}
