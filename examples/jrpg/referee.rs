//! The game's arithmetic. The minibosses know nothing of it, and play by it all the same.

use miniboss::*;

use crate::{
    game::{CRITICAL, Game, Job, WEAK, magic},
    skills::Art,
};

pub struct Classic;

impl Referee<Game> for Classic {
    /// A knight steps in for an ally at half HP or less, unless stunned or that low itself.
    fn cover(blow: &Blow<Game>) -> Option<EntityId> {
        let is_hurt = |entity: &Entity<Game>| entity.hp() <= entity.max_hp() / 2;
        let can_cover = |ally: &&Entity<Game>| {
            ally.data().job == Some(Job::Knight) && !is_hurt(ally) && ally.status(Stun).is_none()
        };
        let knight = blow.battle.living(blow.target.side()).find(can_cover)?;
        is_hurt(blow.target).then_some(knight.id())
    }

    fn accuracy(blow: &Blow<Game>) -> Ratio {
        let rate = match Art::of(blow.strike) {
            Some(Art::Fire | Art::Blizzard) => return Ratio::ONE,
            Some(Art::Flurry) => Ratio::percent(75),
            Some(Art::Bash) => Ratio::percent(85),
            _ => Ratio::percent(95),
        };
        let evasion = blow.target.data().evasion;
        Ratio::from_basis_points(rate.basis_points().saturating_sub(evasion.basis_points()))
    }

    fn damage(attack: u32, blow: &Blow<Game>, rolls: &mut Rolls) -> (u32, Tags) {
        let Blow { attacker, target, strike, .. } = *blow;
        let (gross, defence, is_spell) = match Art::of(strike) {
            Some(Art::Bash) => (attack.saturating_add(attacker.def()), target.def(), false),
            Some(Art::Sting) => (attack, 0, false),
            Some(Art::Flurry) => (Ratio::percent(150).scale(attack), target.def(), false),
            Some(Art::Fire) => (attack.saturating_mul(2), magic(target), true),
            Some(Art::Blizzard) => (Ratio::percent(150).scale(attack), magic(target), true),
            _ => (attack.saturating_mul(2), target.def(), false),
        };
        let variance = Ratio::percent(90 + rolls.roll(21));
        let damage = variance.scale(gross.saturating_sub(defence)).max(1);

        let has_element = |elements: Tags| strike.tags.bits() & elements.bits() != 0;
        if has_element(target.data().weak_to) {
            (damage.saturating_mul(2), WEAK)
        } else if has_element(target.data().strong_against) {
            (damage / 2, Tags::NONE)
        } else if !is_spell && rolls.chance(attacker.data().critical) {
            (damage.saturating_mul(2), CRITICAL)
        } else {
            (damage, Tags::NONE)
        }
    }

    fn resists(
        source: &Entity<Game>,
        target: &Entity<Game>,
        status: &StatusInfo,
        _: &Battle<Game>,
        rolls: &mut Rolls,
    ) -> bool {
        let is_hostile = status.polarity == Polarity::Debuff && source.opposes(target);
        is_hostile && rolls.chance(target.data().willpower)
    }
}
