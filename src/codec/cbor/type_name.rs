//! What serde does not pass on, taken from the names of Rust types.
//!
//! Each test of a type is forced inline, and so comes to a constant in an optimised build. Rust
//! does not promise the names, so the tests here pin what is assumed of them.

use alloc::vec::Vec;
use core::any::type_name;

#[inline(always)]
fn referent<T>() -> &'static str {
    type_name::<T>().strip_prefix('&').unwrap_or(type_name::<T>())
}

/// Whether `T` is a hash map or a hash set, or iterates over one, so that its order means nothing.
#[inline(always)]
pub(crate) fn is_hashed<T>() -> bool {
    let is_hashed = |name: &str| {
        name.starts_with("std::collections::hash::") || name.starts_with("hashbrown::")
    };
    let is_adapter = |name: &str| name.starts_with("core::iter::");
    let name = referent::<T>();
    is_hashed(name)
        || (is_adapter(name)
            && name.split('<').find(|name| !is_adapter(name)).is_some_and(is_hashed))
}

/// Whether the collection `T`, if it is no map, keeps only one of equal items.
#[inline(always)]
pub(crate) fn is_set<T>() -> bool {
    let name = referent::<T>();
    is_hashed::<T>()
        || name.starts_with("alloc::collections::btree::set::")
        || name.starts_with("indexmap::set::")
}

/// Whether the collection `T` keeps only one of equal items or keys.
#[inline(always)]
pub(super) fn is_set_or_map<T>() -> bool {
    let name = referent::<T>();
    is_set::<T>()
        || name.starts_with("alloc::collections::btree::")
        || name.starts_with("indexmap::")
}

/// Whether `T` is, or reads from, one of serde's buffers for `tag`, `untagged` and `flatten`.
#[inline(always)]
pub(crate) fn is_buffer<T>() -> bool {
    type_name::<T>().contains("::content::Content")
}

/// Whether `T` is the buffer for an `untagged` enum. That for `tag` comes in a pair with the tag.
#[inline(always)]
pub(super) fn is_untagged<T>() -> bool {
    type_name::<T>().starts_with("serde") && is_buffer::<T>()
}

/// Whether a map's key of this type is a field. `flatten` writes those as `str`, and a map's as references.
#[inline(always)]
pub(crate) fn is_field<Key: ?Sized>() -> bool {
    type_name::<Key>() == "str"
}

/// The name of a tuple's member, which is empty for a number or a `bool`.
#[inline(always)]
pub(super) fn member<T: ?Sized>() -> &'static str {
    let name = type_name::<T>();
    let is_short = name.len() <= "usize".len() && !name.as_bytes().contains(&b':');
    if is_short { "" } else { name }
}

/// The types and constants in a name, without their paths. Rust's own are left out, since putting a value
/// in an `Option` or a `Box` renames nothing, and so are the wrappers that serde derives.
pub(super) fn words(name: &str) -> Vec<&str> {
    let parts = name.split(['<', '>', '(', ')', '[', ']', ',', '&']);
    parts.filter_map(|part| word(part.split(';').next()?.trim())).collect()
}

fn word(path: &str) -> Option<&str> {
    let Some((krate, _)) = path.split_once("::") else {
        let is_number = path.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        return (is_number || matches!(path, "true" | "false")).then_some(path);
    };
    let last = path.rsplit("::").next()?;
    (!matches!(krate, "core" | "alloc" | "std") && !last.starts_with("__")).then_some(last)
}

#[cfg(test)]
mod tests {
    use alloc::{boxed::Box, collections::BTreeSet, string::String};

    use super::*;

    struct Jab;
    struct Every<'a, const TURNS: u8, T>(core::marker::PhantomData<&'a T>);

    #[test]
    fn words_are_the_games_own_types_and_constants() {
        let words = [
            member::<u32>(),
            member::<(String, [u8; 4], &str)>(),
            member::<Option<Box<Jab>>>(),
            member::<&[Every<'_, 3, (Jab, u8)>]>(),
        ]
        .map(words);
        assert_eq!(words, [&[][..], &[], &["Jab"], &["Every", "3", "Jab"]]);
    }

    #[test]
    #[cfg(feature = "std")]
    fn collections_are_told_apart() {
        use std::collections::{HashMap, HashSet};

        fn iterates_hashed<I>(_: I) -> bool {
            is_hashed::<I>()
        }
        let (map, maps) = (HashMap::<u8, u8>::new(), Vec::<HashMap<u8, u8>>::new());
        assert!(iterates_hashed(&map) && iterates_hashed(map.keys().copied().filter(|_| true)));
        assert!(!iterates_hashed(&maps) && !iterates_hashed(maps.iter().map(HashMap::len)));
        assert!(is_set::<HashSet<u8>>() && is_set::<BTreeSet<u8>>());
        assert!(!is_set::<Vec<BTreeSet<u8>>>() && !is_hashed::<&BTreeSet<u8>>());
    }
}
