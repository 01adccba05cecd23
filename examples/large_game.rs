//! A game with 64 statuses and 64 controllers, for measuring how long that takes to compile.

use miniboss::*;

macro_rules! game {
    ($($status:ident $controller:ident)*) => {
        $(
            struct $status;

            impl Status for $status {
                const NAME: &'static str = stringify!($status);
                type State = u32;

                fn damage_taken(extra: u32, damage: u32, _: &HitView) -> u32 {
                    damage.saturating_add(extra)
                }
            }

            impl Passive for $status {}

            #[derive(Clone, Debug, Default)]
            struct $controller(Cadence);

            impl<R: Has<$status>> Controller<R> for $controller {
                fn act(&mut self, ctx: &mut Ctx<R>) -> Choice<R> {
                    let (true, Some(target)) = (self.0.every(2), ctx.target()) else { return Choice::Defer };
                    ctx.apply(target, $status, 1, Lasts::Turns(2));
                    ctx.strike(target, ctx.me().atk());
                    Choice::Done
                }
            }
        )*

        rules! {
            struct Game {
                type Effects = Effects<(), (), (), ($($status),*)>;
                enum Mind { $($controller($controller)),* }
            }
        }

        fn one_of_each() -> Vec<Mind> {
            vec![$($controller::default().into()),*]
        }
    };
}

game! {
    S00 C00 S01 C01 S02 C02 S03 C03 S04 C04 S05 C05 S06 C06 S07 C07
    S10 C10 S11 C11 S12 C12 S13 C13 S14 C14 S15 C15 S16 C16 S17 C17
    S20 C20 S21 C21 S22 C22 S23 C23 S24 C24 S25 C25 S26 C26 S27 C27
    S30 C30 S31 C31 S32 C32 S33 C33 S34 C34 S35 C35 S36 C36 S37 C37
    S40 C40 S41 C41 S42 C42 S43 C43 S44 C44 S45 C45 S46 C46 S47 C47
    S50 C50 S51 C51 S52 C52 S53 C53 S54 C54 S55 C55 S56 C56 S57 C57
    S60 C60 S61 C61 S62 C62 S63 C63 S64 C64 S65 C65 S66 C66 S67 C67
    S70 C70 S71 C71 S72 C72 S73 C73 S74 C74 S75 C75 S76 C76 S77 C77
}

fn main() -> Result<(), SetupError> {
    let imps = one_of_each()
        .into_iter()
        .map(|mind| Spawn::new("Imp", Stats::new(9, 1, 0, 1)).controller(mind));
    let giant = Spawn::new("Giant", Stats::new(9_999, 1, 0, 2));
    let mut battle = Setup::new(Game, [giant], imps).round_limit(2).start()?;
    battle.run(&mut CombatLog::new());
    let held = battle.entities().map(|entity| entity.statuses().count()).sum::<usize>();
    println!("The giant holds {held} statuses.");
    Ok(())
}
