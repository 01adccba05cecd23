//! Schedules as a game would write them, and one as no game should.

use miniboss::{schedule::*, *};

/// The party's phase and then the enemies', in which a player picks who goes next.
pub struct SidePhases;

impl<R: Rules> Schedule<R> for SidePhases {
    const NAME: &'static str = "SidePhases";
    const TICKS: u32 = 1;
    const PLANS: Plans = Plans::EachTurn;

    fn due(entity: &Entity<R>, when: When<R>, _: &Battle<R>) -> Option<Due> {
        let priority = i32::from(entity.side() == Side::Party);
        matches!(when, When::Round(_)).then_some(Due::NEXT.priority(priority))
    }
}

/// Answers every question with something extreme, and asks for forecasts as it does.
pub struct Erratic<const TICKS: u32, const EACH_TURN: bool>;

/// A number below `bound` that follows from an entity and the time.
fn whim<R: Rules>(entity: &Entity<R>, battle: &Battle<R>, salt: u64, bound: u64) -> usize {
    let seed = u64::from(entity.id().number()) + 31 * battle.tick() + 977 * salt;
    ((seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) % bound) as usize
}

impl<R: Rules, const TICKS: u32, const EACH_TURN: bool> Schedule<R> for Erratic<TICKS, EACH_TURN> {
    const NAME: &'static str = "Erratic";
    const TICKS: u32 = TICKS;
    const PLANS: Plans = if EACH_TURN { Plans::EachTurn } else { Plans::EachRound };

    fn due(entity: &Entity<R>, when: When<R>, battle: &Battle<R>) -> Option<Due> {
        assert!(entity.is_up() && battle.forecast(Ratio::ONE).next().is_none());
        assert!(battle.next_to_act().is_none_or(Entity::is_up));
        let salt = match when {
            When::TurnEnded { cost, tick, .. } => {
                assert_eq!(tick, battle.tick());
                cost.basis_points().into()
            }
            When::Planned(_) => 1,
            _ => 2,
        };
        let waits = [None, Some(0), Some(0), Some(1), Some(1), Some(2), Some(4), Some(u32::MAX)];
        let due = Due::after(waits[whim(entity, battle, salt, 8)]?);
        let due = due.priority([0, 0, 0, i32::MIN, i32::MAX][whim(entity, battle, 3, 5)]);
        Some(due.plus_roll([0, 0, 0, 2, u32::MAX][whim(entity, battle, 4, 5)]))
    }

    fn cost(user: &Entity<R>, _: Action<R>, battle: &Battle<R>) -> Ratio {
        assert!(battle.forecast(Ratio::ONE).take(2).all(|(tick, _)| tick >= battle.tick()));
        Ratio::from_basis_points([0, 5_000, u32::MAX][whim(user, battle, 5, 3)])
    }

    fn mend(user: &Entity<R>, plan: Action<R>, battle: &Battle<R>) -> Option<Action<R>> {
        let mended = [plan, Action::Defend, Action::Attack(user.id()), Action::Flee];
        mended.get(whim(user, battle, 6, 5)).copied()
    }
}
