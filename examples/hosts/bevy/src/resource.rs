//! A whole battle as a resource, stepped once a frame, with telegraphs as messages.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
// By name: both crates have an `Entity` and an `Event`.
use miniboss::{
    BattleEngine, Cast, Outcome, Setup, Sink, Spawn, Stats, Stock, Telegraph, summoner_miniboss,
};

#[derive(Resource)]
struct Fight(BattleEngine<Stock>);

#[derive(Message)]
struct Telegraphed {
    speaker: String,
    key: Telegraph,
}

/// The banners that a UI would have shown.
#[derive(Resource, Default)]
struct Banners(Vec<String>);

struct Forward<'w>(MessageWriter<'w, Telegraphed>);

impl Sink<Stock> for Forward<'_> {
    fn record(&mut self, event: miniboss::Event<Stock>, cast: Cast<Stock>) {
        if let (Some(key), Some(speaker)) =
            (event.telegraph(), event.entity().and_then(|id| cast.entity(id)))
        {
            self.0.write(Telegraphed { speaker: speaker.name().into(), key });
        }
    }
}

fn step(mut fight: ResMut<Fight>, telegraphs: MessageWriter<Telegraphed>) {
    fight.0.step(&mut Forward(telegraphs));
}

fn show(mut telegraphs: MessageReader<Telegraphed>, mut banners: ResMut<Banners>) {
    banners
        .0
        .extend(telegraphs.read().map(|Telegraphed { speaker, key }| format!("{speaker}: {key}")));
}

pub fn run() {
    let hero = Spawn::new("Hero", Stats::new(200, 20, 2, 12));
    let battle =
        Setup::new(Stock, [hero], [summoner_miniboss()]).start().expect("the setup is valid");
    let mut app = App::new();
    app.insert_resource(Fight(battle)).init_resource::<Banners>().add_message::<Telegraphed>();
    app.add_systems(Update, (step, show).chain());

    let mut frames = 0;
    while app.world().resource::<Fight>().0.outcome().is_none() {
        app.update();
        frames += 1;
    }
    let (Fight(battle), Banners(banners)) = (app.world().resource(), app.world().resource());
    println!("{frames} frames, with the banners {banners:?}");
    // One frame for the start hooks, and one for each turn.
    assert_eq!((battle.outcome(), frames), (Some(Outcome::PartyWon), 1 + battle.turns()));
    assert_eq!(*banners, ["Caller of Bones: Chanting to summon allies..."]);
}
