//! Asking a person for a command.

use std::io::{BufRead, Result, StdinLock, Write};

use miniboss::{Action, Battle, BattleEngine, Entity, Prompt};

use crate::{
    game::{Game, ITEMS, Move},
    saving::SaveFile,
    screen,
};

pub struct Menu {
    input: StdinLock<'static>,
    save_file: SaveFile,
}

const COMMANDS: [&str; 7] = ["attack", "skill", "item", "defend", "flee", "save", "quit"];

impl Menu {
    pub fn new(input: StdinLock<'static>, save_file: SaveFile) -> Self {
        Self { input, save_file }
    }

    /// `None` to quit, as at the end of input.
    pub fn ask(
        &mut self,
        battle: &BattleEngine<Game>,
        out: &mut impl Write,
    ) -> Result<Option<Action<Game>>> {
        let Some(prompt) = battle.prompt() else { return Ok(None) };
        screen::field(out, battle)?;
        loop {
            let question = format!(
                "\n{}: 1 Attack, 2 Skill, 3 Item, 4 Defend, 5 Flee, 6 Save, 7 Quit",
                prompt.entity().name()
            );
            let Some(answer) = self.read(out, &question)? else { return Ok(None) };
            let by_name = || {
                COMMANDS.into_iter().find(|name| !answer.is_empty() && name.starts_with(&answer))
            };
            let moves = |kinds: &[_]| {
                let on_everyone = |&kind| {
                    battle.entities().map(move |target| Action::Skill(Move(kind, target.id())))
                };
                kinds
                    .iter()
                    .flat_map(on_everyone)
                    .filter(|&action| prompt.check(action).is_ok())
                    .collect()
            };
            let options: Vec<_> = match numbered(&COMMANDS, &answer).or_else(by_name) {
                Some("attack") => {
                    prompt.targets().map(|target| Action::Attack(target.id())).collect()
                }
                Some("skill") => moves(prompt.entity().data().skill.as_slice()),
                Some("item") => moves(&ITEMS),
                Some("defend") => return Ok(Some(Action::Defend)),
                Some("flee") => return Ok(Some(Action::Flee)),
                Some("quit") => return Ok(None),
                Some(_) => {
                    self.save(battle, out)?;
                    continue;
                }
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

    fn save(&mut self, battle: &BattleEngine<Game>, out: &mut impl Write) -> Result<()> {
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
    fn pick(
        &mut self,
        battle: &Battle<Game>,
        prompt: Prompt<Game>,
        options: &[Action<Game>],
        out: &mut impl Write,
    ) -> Result<Option<Action<Game>>> {
        if options.is_empty() {
            return writeln!(out, "  There is nothing of that kind to use now.").map(|()| None);
        }
        for (number, &action) in (1..).zip(options) {
            writeln!(
                out,
                "  {number} {}",
                describe(battle, prompt.entity(), action).unwrap_or_default()
            )?;
        }
        while let Some(answer) =
            self.read(out, "Which? (0 goes back)")?.filter(|answer| answer != "0")
        {
            match numbered(options, &answer) {
                None => writeln!(out, "  Type a number from 0 to {}.", options.len())?,
                picked => return Ok(picked),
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

fn numbered<T: Copy>(options: &[T], answer: &str) -> Option<T> {
    options.get(answer.parse::<usize>().ok()?.checked_sub(1)?).copied()
}

/// A command with its preview.
fn describe(battle: &Battle<Game>, user: &Entity<Game>, action: Action<Game>) -> Option<String> {
    let (target, power, mut text) = match action {
        Action::Attack(target) => (target, Some(user.atk()), "Attack".into()),
        Action::Skill(Move(kind, target)) => (
            target,
            kind.power(user),
            format!("{kind:?} ({}; {} left) on", kind.effect(), kind.left(user, battle.shared())),
        ),
        _ => return None,
    };
    let target = battle.entity(target)?;
    text += &format!(" {} ({} HP)", target.name(), target.hp());
    if let Some(preview) = power.and_then(|power| battle.preview(user.id(), target.id(), power)) {
        let (low, high) = (preview.low, preview.high);
        let range =
            |low, high| if low == high { format!("{low}") } else { format!("{low} to {high}") };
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
