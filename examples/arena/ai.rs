//! A fair AI. It tries each command on forks of its own view, where the rival has yet to plan.

use miniboss::*;

use crate::game::Game;

pub fn seeds<const N: usize>(rolls: &mut Rolls) -> [u64; N] {
    [(); N].map(|()| rolls.roll(u32::MAX).into())
}

pub fn choose(view: &BattleEngine<Game>, prompt: Prompt<Game>, seed: u64) -> Option<Action<Game>> {
    // Every command meets the same luck, so that few playouts tell them apart.
    let seeds = Rolls::seeded(seed.wrapping_add(view.actions()), seeds::<32>);
    let score = |first| seeds.iter().map(|&seed| play_out(view, prompt, first, seed)).sum::<i64>();
    prompt.commands().min_by_key(|&first| -score(first)) // A tie goes to a move, not to a swap.
}

/// The lead in HP of the one who gives `first`, after four rounds of random play.
fn play_out(view: &BattleEngine<Game>, me: Prompt<Game>, first: Action<Game>, seed: u64) -> i64 {
    let (mut fork, mut next) = (view.fork(Luck::Seed(seed)), Some((me.id(), first)));
    Rolls::seeded(!seed, |rolls| {
        while let Some((entity, action)) = next.filter(|_| fork.round() < view.round() + 4) {
            fork.submit(entity, action, &mut ()).ok(); // Its prompt offered it.
            fork.run(&mut ());
            let Some(prompt) = fork.prompt() else { break };
            let any = rolls.roll(prompt.commands().count() as u32) as usize;
            next = prompt.commands().nth(any).map(|action| (prompt.id(), action));
        }
    });
    let sign = |one: &Entity<Game>| if one.opposes(me.entity()) { -1 } else { 1 };
    fork.entities().map(|one| sign(one) * i64::from(one.hp())).sum()
}
