//! Finding the line and the key of a mistake in an encounter's text.

use miniboss::SetupError;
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

/// The byte at which the cause of a setup error is written, or else its entity.
pub fn place_of(error: &SetupError, heroes: usize, text: &str) -> usize {
    let (owner, field) = match error {
        SetupError::Entity { id, cause, .. } => match (id.number() as usize).checked_sub(heroes) {
            None => (vec!["party".into(), (id.number() + 1).to_string()], cause.field()),
            Some(enemy) => (vec!["enemies".into(), (enemy + 1).to_string()], cause.field()),
        },
        SetupError::Recipe { key, cause, .. } => {
            (vec!["recipes".into(), key.clone()], cause.field())
        }
        SetupError::Setting(cause) => (vec![cause.field().into()], ""),
        SetupError::NoOneUp(side) => (vec![side.to_string()], ""),
        _ => return 0,
    };
    place(text, &owner, field.rsplit('.').next().unwrap_or(field))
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
        let Some((_, start, child)) = children(value).into_iter().find(|(key, ..)| key == step)
        else {
            return at;
        };
        (value, at) = (child.get_ref(), start);
    }
    find(value, field).unwrap_or(at)
}
