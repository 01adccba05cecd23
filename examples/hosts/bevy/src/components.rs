//! The pipeline alone, with `Effects` as a component beside the game's own HP.

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use miniboss::{Effects, Enrage, Hit, Lasts, Ratio, Reflect, Shield};

#[derive(Component, Default)]
struct Statuses(Effects<Shield, Reflect, Enrage>);

#[derive(Component)]
struct Health(u32);

#[derive(Message)]
struct Swing {
    attacker: Entity,
    target: Entity,
    power: u32,
}

fn resolve(mut swings: MessageReader<Swing>, mut fighters: Query<(&mut Statuses, &mut Health)>) {
    for swing in swings.read() {
        let Ok([(mut own, mut own_hp), (mut target, mut target_hp)]) =
            fighters.get_many_mut([swing.attacker, swing.target])
        else {
            continue;
        };
        let hit = Hit::new(swing.power)
            .multiply(&own.0)
            .mitigate(0, &target.0)
            .absorb(&mut target.0)
            .land(&mut target.0, &mut target_hp.0);
        hit.reflect(&target.0).rebound(&mut own.0, &mut own_hp.0);
    }
}

pub fn run() {
    let mut app = App::new();
    app.add_message::<Swing>().add_systems(Update, resolve);

    let mut warded = Statuses::default();
    warded.0.apply(Shield, 6, Lasts::Forever);
    warded.0.apply(Reflect, Ratio::percent(50), Lasts::Forever);
    let world = app.world_mut();
    let [attacker, target] =
        [Statuses::default(), warded].map(|statuses| world.spawn((statuses, Health(100))).id());
    world.write_message(Swing { attacker, target, power: 20 });
    app.update();

    let hp =
        [attacker, target].map(|entity| app.world().get::<Health>(entity).map(|health| health.0));
    println!("HP after one swing: {hp:?}");
    assert_eq!(hp, [Some(93), Some(86)]);
}
