//! The library in a headless Bevy app, in two ways.

mod components;
mod resource;

fn main() {
    resource::run();
    components::run();
}
