//! Finding the line and the key of a mistake in an encounter's text.

use miniboss::{Invalid, SetupError};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

pub fn line_at(text: &str, at: usize) -> usize {
    1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count()
}

/// Puts the line and the key before a cause.
pub fn located(text: &str, at: usize, cause: &str) -> String {
    let (document, _) = DeTable::parse_recoverable(text);
    let key =
        key_at(&DeValue::Table(document.into_inner()), at).map(|key| format!(", {}", &key[1..]));
    format!("line {}{}: {cause}", line_at(text, at), key.unwrap_or_default())
}

fn children<'a, 'i>(value: &'a DeValue<'i>) -> Vec<(String, usize, &'a Spanned<DeValue<'i>>)> {
    match value {
        DeValue::Table(table) => table
            .iter()
            .map(|(key, child)| (key.get_ref().to_string(), key.span().start, child))
            .collect(),
        DeValue::Array(items) => (1..)
            .zip(items.iter())
            .map(|(number, item): (u32, _)| (number.to_string(), item.span().start, item))
            .collect(),
        _ => Vec::new(),
    }
}

/// The path, with a dot before it, of the innermost key whose name or value is at this byte.
fn key_at(value: &DeValue, at: usize) -> Option<String> {
    children(value).into_iter().find_map(|(key, key_start, child)| {
        let inner = key_at(child.get_ref(), at);
        (inner.is_some() || key_start == at || child.span().contains(&at))
            .then(|| format!(".{key}{}", inner.unwrap_or_default()))
    })
}

/// The names of the boss and of the move, to begin a cause, if this byte is in a move table.
pub fn owners(text: &str, at: usize) -> String {
    let document = DeValue::Table(DeTable::parse_recoverable(text).0.into_inner());
    let path =
        key_at(&document, at).filter(|path| path.contains(".controller.Table")).unwrap_or_default();
    let steps: Vec<&str> = path.split('.').skip(1).collect();
    let name_at = |depth: usize| {
        let owner = steps
            .get(..depth)?
            .iter()
            .try_fold(&document, |value, step| Some(child(value, step)?.1))?;
        child(owner, "name")?.1.as_str()
    };
    let row = steps.iter().rposition(|&step| step == "moves").and_then(|at| name_at(at + 2));
    match (name_at(2), row) {
        (Some(boss), Some(row)) => format!("{boss}'s move \"{row}\": "),
        (Some(boss), None) => format!("{boss}: "),
        _ => String::new(),
    }
}

/// The byte at which the cause of a setup error is written, or else its entity.
pub fn place_of(error: &SetupError, heroes: usize, text: &str) -> usize {
    let (mut path, cause) = match error {
        SetupError::Entity { id, cause, .. } => match (id.number() as usize).checked_sub(heroes) {
            None => (vec!["party".into(), (id.number() + 1).to_string()], cause),
            Some(enemy) => (vec!["enemies".into(), (enemy + 1).to_string()], cause),
        },
        SetupError::Recipe { key, cause, .. } => (vec!["recipes".into(), key.clone()], cause),
        SetupError::Setting(cause) => return place(text, &[cause.field().into()], ""),
        SetupError::NoOneUp(side) => return place(text, &[side.to_string()], ""),
        _ => return 0,
    };
    let field = cause.field();
    let Invalid::Nested { path: inside, .. } = cause else {
        return place(text, &path, field.rsplit('.').next().unwrap_or(field));
    };
    let steps =
        ["controller", "Table"].into_iter().chain(inside.split_terminator('.')).chain([field]);
    path.extend(steps.map(String::from));
    place(text, &path, "")
}

/// With the byte at which its key is written.
fn child<'a, 'i>(value: &'a DeValue<'i>, key: &str) -> Option<(usize, &'a DeValue<'i>)> {
    let found = children(value).into_iter().find(|(name, ..)| name == key);
    found.map(|(_, at, child)| (at, child.get_ref()))
}

/// The byte of the first `field` inside the value at `path`, or else of as much of `path` as there is.
pub fn place(text: &str, path: &[String], field: &str) -> usize {
    fn find(value: &DeValue, field: &str) -> Option<usize> {
        children(value).into_iter().find_map(|(key, at, child)| {
            if key == field { Some(at) } else { find(child.get_ref(), field) }
        })
    }
    let document = DeValue::Table(DeTable::parse_recoverable(text).0.into_inner());
    let (mut value, mut at) = (&document, 0);
    for step in path {
        match child(value, step) {
            Some(found) => (at, value) = found,
            // A list of one may be written as its item.
            None if step == "1" => {}
            None => return at,
        }
    }
    find(value, field).unwrap_or(at)
}
