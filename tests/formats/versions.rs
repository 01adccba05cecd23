//! One small game, in as many versions as a test needs.

use miniboss::*;

/// Gives each type the traits that a game's data needs.
macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        $item
    )*};
}

pub(crate) use saved;

/// Declares rules whose entities' data and shared data are of these types.
macro_rules! version {
    ($rules:ident, $data:ty, $shared:ty) => {
        miniboss::rules! {
            struct $rules {
                type Effects = Effects<(), (), ()>;
                enum Mind { Player(miniboss::Player) }
                type Data = $data;
                type Shared = $shared;
            }
        }
    };
}

pub(crate) use version;

pub fn duel<R: Rules>(rules: R, data: R::Data, shared: R::Shared) -> BattleEngine<R> {
    let hero = Spawn::new("Hero", Stats::new(30, 5, 0, 2));
    let warden = Spawn::new("Warden", Stats::new(20, 3, 0, 1)).data(data);
    Setup::new(rules, [hero], [warden]).shared(shared).start().unwrap()
}

pub fn wardens_data<R: Rules>(battle: &Battle<R>) -> R::Data {
    battle.entity(EntityId::new(1)).unwrap().data().clone()
}

/// Saves the Warden with `$old` for its data, and gives its data as a `$new`, or the error.
macro_rules! patched {
    ($value:expr, $old:ty => $new:ty) => {{
        let bytes = {
            $crate::versions::version!(Old, $old, ());
            $crate::versions::duel(Old, $value, ()).save().unwrap()
        };
        $crate::versions::version!(New, $new, ());
        let loaded = miniboss::BattleEngine::<New>::load(&bytes);
        loaded.map(|battle| $crate::versions::wardens_data(&battle))
    }};
}

pub(crate) use patched;
