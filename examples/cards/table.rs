//! Showing the table, and asking a person for a command.

use std::io::{BufRead, Result, Write};

use miniboss::*;

use crate::{
    deck::Card,
    game::{Game, KEEPER, Play},
};

fn rules_text(card: Card) -> &'static str {
    match card {
        Card::Jab => "deal 6",
        Card::OneTwo => "deal 5 twice",
        Card::Feint => "deal 8, and draw a card",
        Card::Harpoon => "deal 9, and the foe takes half as much again for 2 turns",
        Card::Undertow => "deal 11, and the foe deals a quarter less for 2 turns",
        Card::Flare => "deal 4 to every foe, and they take half as much again this turn",
        Card::Brace => "block 5",
        Card::Jettison => "burn a card, and draw two",
        Card::Resolve => "your blows deal 2 more",
        Card::Salvage => "block 3 whenever a card burns",
        Card::Barbs => "deal 4 to a random foe whenever you block",
        Card::Kelp => "burns as the turn ends",
    }
}

/// Everyone's HP, statuses and next move.
pub fn show(out: &mut impl Write, battle: &Battle<Game>) -> Result<()> {
    writeln!(out)?;
    for one in battle.entities().filter(|one| one.is_up()) {
        write!(out, "    {:<16}{:>4} HP", one.name(), one.hp())?;
        for status in one.statuses() {
            write!(out, "  {status}")?;
        }
        if let Some(intent) = one.intent() {
            write!(out, "  >>> {}", intent.telegraph)?;
            let blow = battle.preview(one.id(), KEEPER, intent.strike).filter(|_| intent.times > 0);
            blow.iter().try_for_each(|blow| write!(out, ", for {}", blow.high.damage))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn describe(command: Action<Game>, battle: &Battle<Game>) -> String {
    match command {
        Action::Skill(Play::Burn { card, .. }) => format!("Burn {card:?}"),
        Action::Skill(Play::Card { card, target, .. }) => {
            let foe = battle.entity(target).filter(|_| card.is_aimed());
            let on = foe.map_or(String::new(), |foe| format!(" on {}", foe.name()));
            format!("{card:?}{on} ({} energy): {}", card.cost(), rules_text(card))
        }
        _ => "End the turn".into(),
    }
}

/// `None` to quit, as at the end of input.
pub fn ask(
    input: &mut impl BufRead,
    out: &mut impl Write,
    battle: &Battle<Game>,
    prompt: Prompt<Game>,
) -> Result<Option<Action<Game>>> {
    show(out, battle)?;
    let piles = battle.shared();
    writeln!(out, "\n  Energy {}. Hand: {:?}", piles.energy, piles.hand)?;
    let commands: Vec<Action<Game>> = prompt.commands().collect();
    for (number, &command) in commands.iter().enumerate() {
        writeln!(out, "  {number:>2} {}", describe(command, battle))?;
    }
    loop {
        write!(out, "> ")?;
        out.flush()?;
        let mut line = Vec::new();
        let is_over = input.read_until(b'\n', &mut line)? == 0;
        let answer = String::from_utf8_lossy(&line).trim().to_lowercase();
        if is_over || answer == "q" || answer == "quit" {
            return Ok(None);
        }
        if let Some(&command) = answer.parse().ok().and_then(|number: usize| commands.get(number)) {
            return Ok(Some(command));
        }
        let last = commands.len() - 1;
        writeln!(out, "  {answer:?} is not a choice: type a number from 0 to {last}, or quit.")?;
    }
}
