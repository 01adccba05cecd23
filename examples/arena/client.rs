//! One side's end of the line. It keeps no battle, and knows only what an `Update` holds.

use std::io::{self, BufRead, Write};

use miniboss::*;

use crate::{Result, ai, game::Game, server::*, story};

pub struct Client {
    pub side: Side,
    /// `None` for a person.
    ai_seed: Option<u64>,
    screen: Box<dyn Write>,
    pub has_left: bool,
}

impl Client {
    pub fn new(side: Side, ai_seed: Option<u64>, screen: impl Write + 'static) -> Self {
        Self { side, ai_seed, screen: Box::new(screen), has_left: false }
    }

    pub fn answer(&mut self, update: &Update) -> Result<Option<Command>> {
        let view = BattleEngine::<Game>::load(&update.view)?;
        let events: Vec<Event<Game>> = serde_json::from_slice(&update.events)?;
        let mut lines = events.iter().filter_map(|&event| story::line(event, &view));
        lines.try_for_each(|line| writeln!(self.screen, "{line}"))?;
        self.has_left = view.outcome().is_some();
        let own = view.prompts().find(|prompt| prompt.entity().side() == self.side);
        let Some(prompt) = own else { return Ok(None) };
        let action = match self.ai_seed {
            Some(seed) => ai::choose(&view, prompt, seed),
            None => self.ask(&view, prompt)?,
        };
        self.has_left = action.is_none();
        Ok(action.map(|action| Command { entity: prompt.id(), serial: prompt.serial(), action }))
    }

    /// `None` to quit, as at the end of input.
    fn ask(&mut self, view: &Battle<Game>, prompt: Prompt<Game>) -> Result<Option<Action<Game>>> {
        story::menu(view, prompt, &mut self.screen)?;
        for line in io::stdin().lock().split(b'\n') {
            let answer = String::from_utf8_lossy(&line?).trim().to_lowercase();
            match (1..).zip(prompt.commands()).find(|&(number, _)| answer.parse() == Ok(number)) {
                Some((_, action)) => return Ok(Some(action)),
                None if answer == "q" || answer == "quit" => break,
                None => writeln!(self.screen, "{answer:?} is not on the menu. Try again.")?,
            }
        }
        writeln!(self.screen, "Farewell.")?;
        Ok(None)
    }
}
