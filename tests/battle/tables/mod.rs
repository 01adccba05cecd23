//! Move tables.

mod combined;
mod deeds;
mod drawing;
#[cfg(feature = "serde")]
mod files;
mod random;
mod slips;

use miniboss::{moves::*, *};

use crate::lab::{A, B, Fight, fight};

type Table = MoveTable<Stock>;

const HALF: Ratio = Ratio::percent(50);

fn hero(hp: u32) -> Spawn<Stock> {
    Spawn::new("Hero", Stats::new(hp, 10, 0, 9)).controller(Player)
}

/// Its plain attack takes 1 HP.
fn boss(table: Table) -> Spawn<Stock> {
    Spawn::new("Boss", Stats::new(100, 1, 0, 1)).controller(table)
}

/// The hero is `A`, and the boss `B`.
fn duel(table: Table) -> Fight<Stock> {
    fight([hero(1_000_000)], [boss(table)])
}

fn hit(name: &'static str, power: u32) -> Move<Stock> {
    Move::new(name).does(Deed::strike(power))
}

impl Fight<Stock> {
    /// The name of the move that it has announced, or "".
    fn warned(&self, id: EntityId) -> &str {
        let boss = self.get(id);
        boss.intent().and_then(|intent| boss.caption(intent.telegraph)).map_or("", |it| it.name)
    }

    /// Changes the battle from outside, in the hero's turn.
    fn meddle(&mut self, change: impl FnOnce(&mut Scene<Stock>)) -> &mut Self {
        self.run();
        self.battle.intervene(&mut self.sink, change).unwrap();
        self
    }

    fn wound(&mut self, id: EntityId, amount: u32) -> &mut Self {
        self.meddle(|scene| _ = scene.damage(id, amount))
    }

    /// Every hero passes for a round.
    fn wait(&mut self) -> &mut Self {
        let round = self.run().battle.round();
        while self.battle.round() == round {
            self.command(Action::Pass).run();
        }
        self
    }

    /// What `A` loses in each of the next rounds.
    fn losses<const N: usize>(&mut self) -> [u32; N] {
        [(); N].map(|()| self.get(A).hp() - self.wait().get(A).hp())
    }
}

#[test]
fn the_log_has_a_warning_with_its_target() {
    let table = Table::new([
        hit("Slam", 5).warning(String::from("It rears up...")),
        hit("Nip", 1).sudden().says("Snap!"),
    ]);
    let (table, mut log) = (table.sequence(["Slam", "Nip"]), CombatLog::new());
    assert!(
        table
            .captions()
            .map(|it| (it.name, it.text))
            .eq([("Slam", "It rears up..."), ("Nip", "Snap!")])
    );
    let victim = Spawn::new("Hero", Stats::new(6, 0, 0, 9));
    Setup::new(Stock, [victim], [boss(table)]).start().unwrap().run(&mut log);
    let told = log.entries().iter().filter(|entry| entry.event.telegraph().is_some());
    let told: Vec<_> = told.map(|it| (&*it.text, it.aimed_at.as_deref())).collect();
    assert_eq!(told, [("It rears up...", Some("Hero")), ("Snap!", None)]);
}

/// Each hit, status and summon, over many seeds.
fn story(boss: Spawn<Stock>) -> Vec<crate::facts::Fact<Stock>> {
    use crate::facts::*;
    let one_fight = |seed| {
        let party = [60, 45, 50].map(|hp| Spawn::new("Hero", Stats::new(2 * hp, 7, 2, hp / 5)));
        let setup = Setup::new(Stock, party, [boss.clone()]).spread(Ratio::percent(30)).seed(seed);
        Fight::of(setup.recipe("bones", Spawn::new("Skeleton", Stats::new(10, 3, 0, 5))))
            .run()
            .facts()
    };
    let without_keys = |fact| match fact {
        Announced(by, _) => Announced(by, Telegraph::Chant),
        Telegraphed(by, _) => Telegraphed(by, Telegraph::Veil),
        other => other,
    };
    (0..20).flat_map(one_fight).map(without_keys).collect()
}

#[test]
fn the_stock_summoner_and_reflect_fight_the_same_as_tables() {
    let chant = Move::new("Chant").every(3).from_turn(4).does(Deed::summon("bones").count(2));
    assert_eq!(
        story(summoner_miniboss().controller(Table::new([chant]))),
        story(summoner_miniboss())
    );

    let capped =
        Move::new("Chant").every(2).from_turn(3).does(Deed::summon("bones").count(2).max_adds(3));
    let stock = SummonerMiniboss::default().every(2).max_adds(3);
    assert_eq!(
        story(summoner_miniboss().controller(Table::new([capped]))),
        story(summoner_miniboss().controller(stock))
    );

    let veil = Move::new("Veil").sudden().every(3).from_turn(1).does(Deed::gain(
        Reflect,
        HALF,
        Lasts::Turns(2),
    ));
    assert_eq!(story(reflect_miniboss().controller(Table::new([veil]))), story(reflect_miniboss()));
}

#[test]
fn playing_and_cloning_a_table_allocate_nothing() {
    let first = Table::new([
        hit("Jab", 3).target(Target::Random).does(Deed::give(Poison, 1, Lasts::Turns(2))),
        hit("Sweep", 2).target(Target::AllOpponents).sudden(),
        Move::new(String::from("Call")).does(Deed::summon("imp").max_adds(2)),
        Move::new("Mend").urgent().once().hp_below(Ratio::percent(80)).does(Deed::heal(9)),
    ]);
    let table = first.phase(HALF, Table::new([hit("Maul", 9).target(Target::Weakest)]));
    let party = [(); 4].map(|()| Spawn::new("Hero", Stats::new(30, 2, 0, 9)));
    let imp = boss(Table::new([hit("Nip", 1)])).hp(2);
    let start = Setup::new(Stock, party, [boss(table)]).recipe("imp", imp).start().unwrap();
    let counted = allocation_counter::measure(|| {
        for seed in 0..5 {
            let mut battle = start.fork(Luck::Seed(seed));
            while battle.step(&mut ()) == Progress::Ongoing {
                battle = battle.clone();
            }
            assert_eq!(battle.entity(EntityId::new(4)).unwrap().phase(), 2);
        }
    });
    assert_eq!(counted.count_total, 0);
}

rules! {
    struct Mixed {
        type Effects = Effects<Shield, Reflect, (), Stun>;
        enum Mind {
            Player(Player),
            Veiled((ReflectMiniboss, MoveTable<Mixed>)),
            Two((MoveTable<Mixed>, MoveTable<Mixed>)),
            Phased(Phases<MoveTable<Mixed>, MoveTable<Mixed>>),
        }
    }
}

#[test]
fn a_table_shares_its_entity_with_other_mechanics() {
    let table = |name, power: u32| MoveTable::new([Move::new(name).does(Deed::strike(power))]);
    let losses = |mind: Mind| {
        let hero = Spawn::new("Hero", Stats::new(900, 20, 0, 9)).controller(Player);
        let mut fight =
            fight::<Mixed>([hero], [Spawn::new("Boss", Stats::new(100, 1, 0, 1)).controller(mind)]);
        [(); 4].map(|()| {
            let before = fight.get(A).hp();
            before - fight.command(Action::Attack(B)).run().get(A).hp()
        })
    };
    // The veil's claim waits behind the first jab, and then returns half of two attacks.
    assert_eq!(
        losses((ReflectMiniboss::default().every(9), table("Jab", 3)).into()),
        [3, 0, 13, 13]
    );
    assert_eq!(losses((table("Jab", 3), table("Hook", 7)).into()), [3, 7, 3, 7]);
    assert_eq!(losses(Phases::new(table("Jab", 3), HALF, table("Hook", 7)).into()), [3, 3, 7, 7]);
}
