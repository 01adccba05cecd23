//! Comparing two written values. A `HashMap` or a `HashSet` comes back in another order, so only a
//! tuple's order counts. Both must be written with [`Lists::Open`](super::Lists::Open).

use alloc::{collections::BTreeMap, vec::Vec};

use twox_hash::XxHash64;

use super::{
    Fault,
    item::{Item, Reader},
};

/// The innermost value in which they differ: the bytes that hold it, and a reader just past its head.
pub(crate) fn difference<'de>(
    bytes: [&'de [u8]; 2],
) -> Result<Option<(&'de [u8], Reader<'de>)>, Fault> {
    let mut pair = bytes.map(Reader::new);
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
    value: Reader<'de>,
}

/// The first of `ours` that `theirs` lacks, and what they have under its key.
fn unmatched<'de>(
    ours: &[Member<'de>],
    theirs: &[Member<'de>],
) -> Option<(Reader<'de>, Option<Reader<'de>>)> {
    let theirs: BTreeMap<u64, &Member<'de>> = theirs.iter().map(|one| (one.key, one)).collect();
    ours.iter().find_map(|our| match theirs.get(&our.key) {
        Some(their) if their.digest == our.digest => None,
        their => Some((our.value, their.map(|their| their.value))),
    })
}

fn members(mut reader: Reader<'_>) -> Result<Vec<Member<'_>>, Fault> {
    let mut members = Vec::new();
    let item = reader.item()?;
    each_member(&mut reader, item, &mut |member| members.push(member))?;
    Ok(members)
}

fn each_member<'de>(
    reader: &mut Reader<'de>,
    head: Item<'de>,
    take: &mut dyn FnMut(Member<'de>),
) -> Result<(), Fault> {
    let mut left = match head {
        Item::List(left) | Item::Table(left) => left,
        Item::Some => Some(1),
        _ => return Ok(()),
    };
    reader.nested(|inner| {
        let mut index = 0;
        while inner.more(&mut left) {
            let key = if matches!(head, Item::Table(_)) { digest(inner)? } else { index };
            take(Member { key, value: *inner, digest: digest(inner)? });
            index += 1;
        }
        Ok(())
    })
}

fn digest(reader: &mut Reader<'_>) -> Result<u64, Fault> {
    let bytes = reader.rest();
    let item = reader.item()?;
    let head = &bytes[..bytes.len() - reader.rest().len()];
    let mut sum = 0_u64;
    each_member(reader, item, &mut |member| {
        let key = if matches!(item, Item::List(None)) { 0 } else { member.key };
        sum = sum.wrapping_add(XxHash64::oneshot(key, &member.digest.to_le_bytes()));
    })?;
    Ok(XxHash64::oneshot(sum, head))
}
