//! A player for any rules. It asks only what is legal, who has won, and everyone's HP.
//!
//! It tries each command in playouts: copies of the battle, played on quickly and with luck of their
//! own. After each batch of them it drops the worse half of the commands, until one is left. So most
//! of the effort goes to telling the best few apart. This is known as sequential halving.
//!
//! It plays fair: every playout is a fork of its side's view. So it knows neither the dice, nor the other
//! side's plans, nor what the game's referee conceals.

use miniboss::*;

/// A playout that has not ended after this many turns is judged by HP.
const HORIZON: u64 = 200;

/// How often a playout tries a random command. Otherwise it takes the default action, which is
/// sensible in most games but never finds what a skill is good for.
const CURIOSITY: Ratio = Ratio::percent(25);

/// What a search has found.
pub struct Verdict<R: Rules> {
    pub command: Action<R>,
    /// The positions that it reached: one for each turn of each playout.
    pub positions: u64,
}

/// A command that is still in the running, and the sum of its playouts' scores.
struct Contender<R: Rules> {
    command: Action<R>,
    score: f64,
}

/// The best command for `prompt` that about this many playouts can find.
///
/// `rolls` are the player's own: it never looks at the battle's. A simulation lends them to its
/// policy, and a game calls `Rolls::seeded(seed, |rolls| search(&battle, prompt, 200, rolls))`.
pub fn search<R: Rules>(
    battle: &BattleEngine<R>,
    prompt: Prompt<R>,
    playouts: u32,
    rolls: &mut Rolls,
) -> Verdict<R> {
    let side = prompt.entity().side();
    let mut contenders: Vec<Contender<R>> =
        prompt.commands().map(|command| Contender { command, score: 0.0 }).collect();
    let batches = contenders.len().next_power_of_two().ilog2();
    let view = battle.view(side, new_seed(rolls));
    let (mut copy, mut positions) = (view.clone(), 0);

    for _ in 0..batches {
        let each = (playouts / batches).div_ceil(contenders.len() as u32).max(1);
        for _ in 0..each {
            // Every command meets the same luck, so that fewer playouts tell them apart.
            let seed = new_seed(rolls);
            for contender in &mut contenders {
                // A fork that reuses memory: other rolls, and another guess at the secrets.
                copy.clone_from(&view);
                copy.reseed(Luck::Seed(seed));
                play_out(&mut copy, prompt.id(), contender.command, rolls);
                contender.score += score(&copy, side);
                positions += copy.turns() - battle.turns();
            }
        }
        // The sort is stable, so a tie goes to the command that is listed first.
        contenders.sort_by(|a, b| b.score.total_cmp(&a.score));
        contenders.truncate(contenders.len().div_ceil(2));
    }
    let command = contenders.first().map_or(Action::Pass, |best| best.command);
    Verdict { command, positions }
}

fn new_seed(rolls: &mut Rolls) -> u64 {
    u64::from(rolls.roll(u32::MAX)) << 32 | u64::from(rolls.roll(u32::MAX))
}

/// Gives `first` for `entity`, and plays both sides on to the end or to the horizon.
fn play_out<R: Rules>(
    battle: &mut BattleEngine<R>,
    entity: EntityId,
    first: Action<R>,
    rolls: &mut Rolls,
) {
    let horizon = battle.turns() + HORIZON;
    // Every command here comes from its prompt, so none is refused.
    battle.submit(entity, first, &mut ()).ok();
    while battle.outcome().is_none() && battle.turns() < horizon {
        let Some(prompt) = battle.prompt() else {
            battle.step(&mut ());
            continue;
        };
        let command = if rolls.chance(CURIOSITY) {
            at_random(prompt, rolls)
        } else {
            prompt.default_action()
        };
        battle.submit(prompt.id(), command, &mut ()).ok();
    }
}

/// Any legal command. It flees only if it must, since that would make random play too easy to beat.
pub fn at_random<R: Rules>(prompt: Prompt<R>, rolls: &mut Rolls) -> Action<R> {
    // The nth command takes the place of the choice so far one time in n, which needs no list.
    let commands = prompt.commands().filter(|&command| command != Action::Flee);
    (1..).zip(commands).fold(
        Action::Flee,
        |choice, (seen, command)| {
            if rolls.roll(seen) == 0 { command } else { choice }
        },
    )
}

/// How good a position is for `side`, from -2 to 2. A win counts for most. HP tells a rout from a
/// narrow loss, so that the search has a direction even while every playout loses.
fn score<R: Rules>(battle: &Battle<R>, side: Side) -> f64 {
    let result = match battle.outcome() {
        Some(Outcome::PartyWon) => 1.0,
        Some(Outcome::EnemiesWon | Outcome::Fled) => -1.0,
        _ => 0.0,
    };
    let for_party = result + health(battle, Side::Party) - health(battle, Side::Enemies);
    if side == Side::Party { for_party } else { -for_party }
}

/// The share of a side's HP that is still in the fight.
fn health<R: Rules>(battle: &Battle<R>, side: Side) -> f64 {
    let (mut left, mut whole) = (0.0, 0.0);
    for entity in battle.entities().filter(|entity| entity.side() == side) {
        if matches!(entity.presence(), Presence::Up | Presence::Reserve) {
            left += f64::from(entity.hp());
        }
        whole += f64::from(entity.max_hp());
    }
    left / whole.max(1.0)
}
