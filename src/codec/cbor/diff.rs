//! Finding where two written values differ.
//!
//! Another crate's map or set may come back in another order, so only a tuple's order counts. Both
//! values must be written for [`Purpose::Comparing`](super::Purpose::Comparing).

use alloc::{collections::BTreeMap, vec::Vec};

use twox_hash::XxHash64;

use super::{Cursor, Fault, Item};

/// The innermost value in which they differ: the bytes that hold it, and a cursor just past its head.
pub(crate) fn difference<'de>(
    bytes: [&'de [u8]; 2],
) -> Result<Option<(&'de [u8], Cursor<'de>)>, Fault> {
    let mut pair = bytes.map(Cursor::new);
    if digest(&mut { pair[0] })? == digest(&mut { pair[1] })? {
        return Ok(None);
    }
    let (side, mut found) = loop {
        let [ours, theirs] = [members(pair[0])?, members(pair[1])?];
        match (unmatched(&ours, &theirs), unmatched(&theirs, &ours)) {
            (Some((our, Some(their))), _) => pair = [our, their],
            (Some((our, None)), _) => break (0, our),
            (None, Some((their, _))) => break (1, their),
            (None, None) => break (0, pair[0]),
        }
    };
    found.item()?;
    Ok(Some((bytes[side], found)))
}

struct Member<'de> {
    /// The digest of its key, or its index.
    key: u64,
    digest: u64,
    value: Cursor<'de>,
}

/// The first of `ours` that `theirs` lacks, and what they have under its key.
fn unmatched<'de>(
    ours: &[Member<'de>],
    theirs: &[Member<'de>],
) -> Option<(Cursor<'de>, Option<Cursor<'de>>)> {
    let theirs: BTreeMap<u64, &Member<'de>> = theirs.iter().map(|one| (one.key, one)).collect();
    ours.iter().find_map(|our| match theirs.get(&our.key) {
        Some(their) if their.digest == our.digest => None,
        their => Some((our.value, their.map(|their| their.value))),
    })
}

fn members(mut cursor: Cursor<'_>) -> Result<Vec<Member<'_>>, Fault> {
    let mut members = Vec::new();
    let item = cursor.item()?;
    each_member(&mut cursor, item, &mut |member| members.push(member))?;
    Ok(members)
}

fn each_member<'de>(
    cursor: &mut Cursor<'de>,
    head: Item<'de>,
    take: &mut dyn FnMut(Member<'de>),
) -> Result<(), Fault> {
    let Some((mut left, is_table)) = head.contents() else { return Ok(()) };
    cursor.nested(|inner| {
        let mut index = 0;
        while inner.more(&mut left) {
            let key = if is_table { digest(inner)? } else { index };
            take(Member { key, value: *inner, digest: digest(inner)? });
            index += 1;
        }
        Ok(())
    })
}

/// Passes over a value, and gives a hash of it that ignores the order within lists and maps.
pub(super) fn digest(cursor: &mut Cursor<'_>) -> Result<u64, Fault> {
    let bytes = cursor.rest();
    let item = cursor.item()?;
    let number: [u8; 8];
    let mut head = &bytes[..bytes.len() - cursor.rest().len()];
    if let Some(value) = exact_float(item) {
        number = value.to_le_bytes();
        head = &number;
    } else if matches!(item, Item::Tuple { .. }) {
        // The index of its names depends on what else is in the file.
        head = &[];
    }
    let mut sum = 0_u64;
    each_member(cursor, item, &mut |member| {
        let key = if matches!(item, Item::List(None)) { 0 } else { member.key };
        sum = sum.wrapping_add(XxHash64::oneshot(key, &member.digest.to_le_bytes()));
    })?;
    Ok(XxHash64::oneshot(sum, head))
}

/// A float or a small integer, so that its type makes no difference.
fn exact_float(item: Item<'_>) -> Option<f64> {
    match item {
        Item::Unsigned(value) => u32::try_from(value).ok().map(f64::from),
        Item::Negative(value) => i32::try_from(value).ok().map(f64::from),
        Item::Single(value) => Some(value.into()),
        Item::Double(value) => Some(value),
        _ => None,
    }
}
