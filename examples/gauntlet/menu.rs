//! Asking a person for a command.

use std::io::{BufRead, Result, StdinLock, Write};

use miniboss::{Action, Battle, BattleEngine, Entity, Prompt};

use crate::{
    playable::{Offer, Playable},
    saving::SaveFile,
    screen::{self, range},
};

pub struct Menu {
    input: StdinLock<'static>,
    save_file: SaveFile,
}

impl Menu {
    pub fn new(input: StdinLock<'static>, save_file: SaveFile) -> Self {
        Self { input, save_file }
    }

    /// `None` to quit, as at the end of input.
    pub fn ask<R: Playable>(
        &mut self,
        battle: &BattleEngine<R>,
        out: &mut impl Write,
    ) -> Result<Option<Action<R>>> {
        let Some(prompt) = battle.prompt() else { return Ok(None) };
        screen::field(out, battle)?;
        let commands =
            [&["Attack"], R::SKILL_COMMANDS, &["Defend", "Flee", "Save", "Quit"]].concat();
        let listed: Vec<String> =
            (1..).zip(&commands).map(|(number, name)| format!("{number} {name}")).collect();
        let question = format!("\n{}: {}", prompt.entity().name(), listed.join(", "));
        loop {
            let Some(answer) = self.read(out, &question)? else { return Ok(None) };
            let by_name = || {
                commands
                    .iter()
                    .copied()
                    .find(|name| !answer.is_empty() && name.to_lowercase().starts_with(&answer))
            };
            let attack = |target: &Entity<R>| Offer {
                action: Action::Attack(target.id()),
                words: "Attack".into(),
                target: target.id(),
                power: Some(prompt.entity().atk()),
            };
            let options: Vec<Offer<R>> = match numbered(&commands, &answer)
                .copied()
                .or_else(by_name)
            {
                Some("Attack") => prompt.targets().map(attack).collect(),
                Some("Defend") => return Ok(Some(Action::Defend)),
                Some("Flee") => return Ok(Some(Action::Flee)),
                Some("Quit") => return Ok(None),
                Some("Save") => {
                    self.save(battle, out)?;
                    continue;
                }
                Some(command) => R::skills(command, battle, prompt),
                None => {
                    writeln!(out, "  {answer:?} is not a command. Type its number or its name.")?;
                    continue;
                }
            };
            if let Some(action) = self.pick(battle, prompt, &options, out)? {
                return Ok(Some(action));
            }
        }
    }

    fn save<R: Playable>(&mut self, battle: &BattleEngine<R>, out: &mut impl Write) -> Result<()> {
        let path = self.save_file.path.display().to_string();
        if self.save_file.is_anothers() {
            let question = format!(
                "{path} already exists, and this run did not write or load it. Save over it? (y/n)"
            );
            if !matches!(self.read(out, &question)?.as_deref(), Some("y" | "yes")) {
                return writeln!(out, "  Not saved. --save-file names another place.");
            }
        }
        match self.save_file.save(battle) {
            Ok(()) => writeln!(out, "  Saved to {path}. Come back with --resume."),
            Err(error) => writeln!(out, "  Not saved: {error}"),
        }
    }

    /// `None` to go back.
    fn pick<R: Playable>(
        &mut self,
        battle: &Battle<R>,
        prompt: Prompt<R>,
        options: &[Offer<R>],
        out: &mut impl Write,
    ) -> Result<Option<Action<R>>> {
        if options.is_empty() {
            return writeln!(out, "  There is nothing of that kind to use now.").map(|()| None);
        }
        for (number, offer) in (1..).zip(options) {
            writeln!(
                out,
                "  {number} {}",
                describe(battle, prompt.entity(), offer).unwrap_or_default()
            )?;
        }
        while let Some(answer) =
            self.read(out, "Which? (0 goes back)")?.filter(|answer| answer != "0")
        {
            match numbered(options, &answer) {
                None => writeln!(out, "  Type a number from 0 to {}.", options.len())?,
                Some(offer) => return Ok(Some(offer.action)),
            }
        }
        Ok(None)
    }

    fn read(&mut self, out: &mut impl Write, question: &str) -> Result<Option<String>> {
        write!(out, "{question} > ")?;
        out.flush()?;
        let mut line = Vec::new();
        let read = self.input.read_until(b'\n', &mut line)?;
        Ok((read > 0).then(|| String::from_utf8_lossy(&line).trim().to_lowercase()))
    }
}

fn numbered<'a, T>(options: &'a [T], answer: &str) -> Option<&'a T> {
    options.get(answer.parse::<usize>().ok()?.checked_sub(1)?)
}

/// A command with its preview.
fn describe<R: Playable>(battle: &Battle<R>, user: &Entity<R>, offer: &Offer<R>) -> Option<String> {
    let (target, power) = (battle.entity(offer.target)?, offer.power);
    let mut text = format!("{} {} ({} HP)", offer.words, target.name(), target.hp());
    if let Some(preview) = power.and_then(|power| battle.preview(user.id(), target.id(), power)) {
        let (low, high) = (preview.low, preview.high);

        text += &format!(": {} damage", range(low.lost, high.lost));
        for (what, low, high) in [
            ("absorbed", low.absorbed, high.absorbed),
            ("reflected", low.reflected, high.reflected),
        ] {
            if high > 0 {
                text += &format!(", {} {what}", range(low, high));
            }
        }
    }
    Some(text)
}
