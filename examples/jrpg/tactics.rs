//! The party's commands. A real game asks its player here.

use miniboss::*;

use crate::{
    game::{Focus, Game, Job},
    skills::{Art, Move},
};

/// Cures the badly hurt, inspires the mage, tries for ailments, and otherwise hits hardest.
pub fn choose(battle: &Battle<Game>, prompt: Prompt<Game>) -> Action<Game> {
    let me = prompt.entity();
    let Some(foe) = prompt.targets().next() else { return Action::Defend };
    let on = |art: Art, target: &Entity<Game>| Action::Skill(Move(art, target.id()));
    let is_legal = |action: &Action<Game>| prompt.check(*action).is_ok();

    let allies = battle.living(me.side());
    let hurt = allies.clone().find(|ally| ally.hp() <= ally.max_hp() / 3);
    let mage = allies.clone().find(|ally| ally.data().job == Some(Job::Mage));
    let needs = [
        hurt.map(|ally| on(Art::Cure, ally)),
        mage.filter(|mage| mage.status(Focus).is_none() && mage.data().mp > 10)
            .map(|mage| on(Art::Inspire, mage)),
        foe.status(Poison).is_none().then(|| on(Art::Sting, foe)),
        foe.status(Enrage).or(foe.status(Reflect)).map(|_| on(Art::Bash, foe)),
    ];

    // A preview goes through the referee, so it knows of elements and hit rates.
    let worth = |strike: Strike, blows: u32| {
        let preview = battle.preview(me.id(), foe.id(), strike);
        preview.map_or(0, |preview| preview.accuracy.scale(preview.low.damage * blows))
    };
    let usable = Art::ALL.into_iter().filter(|&art| is_legal(&on(art, foe)));
    let arts = usable.filter_map(|art| {
        let blows = match art {
            Art::Flurry => Art::FLURRY_CUTS,
            Art::Blizzard => prompt.targets().count() as u32,
            _ => 1,
        };
        Some((on(art, foe), worth(art.strike(me)?, blows)))
    });
    let attack = (Action::Attack(foe.id()), worth(me.atk().into(), 1));
    let (hardest, _) = arts.chain([attack]).max_by_key(|&(_, worth)| worth).unwrap_or(attack);

    needs.into_iter().flatten().find(is_legal).unwrap_or(hardest)
}
