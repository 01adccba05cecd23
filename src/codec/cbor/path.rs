//! Finding the way to a byte. It runs after a failure, so that reading need not keep track.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::{Cursor, Fault, Item, brief};

/// One step from a list or a table to a value in it.
pub(crate) struct Step<'de> {
    /// A field, a variant, a map's key or an index.
    pub key: String,
    pub value: Cursor<'de>,
}

impl<'de> Cursor<'de> {
    /// The steps from this value to the one that holds the last byte that `stop` read. A key counts
    /// as part of its value.
    pub fn path_to(mut self, stop: &Self) -> Result<Vec<Step<'de>>, Fault> {
        Ok(self.seek(stop.rest().len())?.into_iter().flatten().rev().collect())
    }

    /// Reads a value, or up to where only `rest` bytes are left. Then it gives the steps, last first.
    fn seek(&mut self, rest: usize) -> Result<Option<Vec<Step<'de>>>, Fault> {
        let item = self.item()?;
        let reached = |reader: &Self| (reader.rest().len() <= rest).then(Vec::new);
        let (mut left, keyed) = match (item, item.contents()) {
            _ if reached(self).is_some() => return Ok(reached(self)),
            (Item::Some, _) => return self.nested(|inner| inner.seek(rest)),
            (_, Some(contents)) => contents,
            (_, None) => return Ok(None),
        };
        self.nested(|inner| {
            let mut index = 0_usize;
            while inner.more(&mut left) {
                let mut key = *inner;
                let in_key = keyed && inner.seek(rest)?.is_some();
                let value = *inner;
                if let Some(mut steps) = if in_key { Some(Vec::new()) } else { inner.seek(rest)? } {
                    let key = match key.item()? {
                        Item::Text(text) if keyed => brief(text),
                        Item::Unsigned(number) if keyed => number.to_string(),
                        Item::Negative(number) if keyed => number.to_string(),
                        _ if keyed => format!("(entry {index})"),
                        _ => index.to_string(),
                    };
                    steps.push(Step { key, value });
                    return Ok(Some(steps));
                }
                index += 1;
            }
            Ok(reached(inner))
        })
    }
}
