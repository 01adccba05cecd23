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
    ($rules:ident, $data:ty, $shared:ty $(, $($declared:tt)*)?) => {
        miniboss::rules! {
            struct $rules {
                type Effects = Effects<(), (), ()>;
                type Data = $data;
                type Shared = $shared;
                $($($declared)*)?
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

pub fn message<T>(loaded: Result<T, LoadError>) -> String {
    loaded.map(drop).unwrap_err().to_string()
}

/// Saves the Warden with `$old` for its data, and gives its data as a `$new`, or the error.
macro_rules! patched {
    ($value:expr, $old:ty => $new:ty $(, $($declared:tt)*)?) => {{
        let bytes = {
            $crate::versions::version!(Old, $old, ());
            $crate::versions::duel(Old, $value, ()).save().unwrap()
        };
        $crate::versions::version!(New, $new, () $(, $($declared)*)?);
        let loaded = miniboss::BattleEngine::<New>::load(&bytes);
        loaded.map(|battle| $crate::versions::wardens_data(&battle))
    }};
}

pub(crate) use patched;

/// Tries patches that must each be refused, with one pair of games: each is a field, and one is set at
/// a time.
macro_rules! refused {
    ($($field:ident: $value:expr, $old:ty => $new:ty $(, $cause:literal)?;)*) => {
        $crate::versions::saved! {
            struct AllBefore { $($field: Option<$old>,)* }
            struct AllLater { $($field: Option<$new>,)* }
        }
        let load = |before| $crate::versions::patched!(before, AllBefore => AllLater);
        assert_eq!(load(AllBefore::default()), Ok(AllLater::default()));
        $(
            let said = $crate::versions::message(load(AllBefore { $field: Some($value), ..Default::default() }));
            assert!(said.starts_with(concat!("`data.", stringify!($field))), "{said}");
            $(assert!(said.contains($cause), "{said}");)?
        )*
    };
}

pub(crate) use refused;

/// Tries patches that must each open with the given value, with one pair of games.
macro_rules! opened {
    ($($field:ident: $value:expr, $old:ty => $new:ty, $expected:expr;)* $([$($declared:tt)*])?) => {
        $crate::versions::saved! {
            struct AllBefore { $($field: Option<$old>,)* }
            struct AllLater { $($field: Option<$new>,)* }
        }
        let before = AllBefore { $($field: Some($value),)* };
        let later = $crate::versions::patched!(before, AllBefore => AllLater $(, $($declared)*)?);
        assert_eq!(later, Ok(AllLater { $($field: Some($expected),)* }));
    };
}

pub(crate) use opened;
