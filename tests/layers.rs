//! Each layer of the source uses only those before it, and the stock types use only the public API.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// From the bottom to the top.
const LAYERS: &str = "hint limits ratio codec chance damage name stats effects pipeline \
    battle/rules battle/state battle/event battle/sink battle/order battle/referee battle/change \
    battle/hooks battle/play schedule stock log save simulate assertions";

fn rank(path: &str) -> Option<usize> {
    // `battle/mod.rs` offers these from `event.rs` and `sink.rs`.
    let path: &str = match path {
        "battle/Event" | "battle/Limit" => "battle/event",
        "battle/Sink" | "battle/Cast" => "battle/sink",
        other => other,
    };
    LAYERS.split(' ').position(|layer| format!("{path}/").starts_with(&format!("{layer}/")))
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each path from `crate::` in some code, as in `battle/state/Battle`. Comments and tests are left out.
fn paths_in(code: &str) -> Vec<String> {
    let lines =
        code.lines().take_while(|line| !(line.starts_with("#[cfg(") && line.contains("test")));
    let code: String = lines.flat_map(|line| line.split("//").next()).collect();
    let mut paths: Vec<String> = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let (mut path, mut open): (String, Vec<String>) = Default::default();
        for next in rest.replace("::", "/").chars().filter(|next| !next.is_whitespace()) {
            if next.is_alphanumeric() || "_/".contains(next) {
                path.push(next);
            } else if next == '{' && (path.is_empty() || path.ends_with('/')) {
                open.push(path.clone());
            } else {
                paths.extend((!path.is_empty() && !path.ends_with('/')).then_some(path));
                open.truncate(open.len().saturating_sub((next == '}').into()));
                let Some(prefix) = open.last() else { break };
                path = prefix.clone();
            }
        }
    }
    paths
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let (root, mut checked) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), 0);
    for source in sources(&root) {
        let file = source.strip_prefix(&root).unwrap().with_extension("");
        let file: String = file.to_string_lossy().replace('\\', "/");
        // The bounds of `Rules`, and the code that `rules!` writes for a game, name later layers.
        if ["lib", "guide/", "battle/mod", "battle/rules/"].iter().any(|it| file.starts_with(it)) {
            continue;
        }
        let own: usize = rank(&file).unwrap_or_else(|| panic!("{file} is in no layer"));
        let is_as_a_game =
            file == "schedule" || (file.starts_with("stock/") && !file.starts_with("stock/forms/"));
        // A path in a visibility is no use of that layer.
        let code: String = fs::read_to_string(&source).unwrap().replace("(in crate::", "(in ");
        let code: String = if source.parent() == Some(&root.join("battle")) {
            code.replace("super::", "crate::battle::")
        } else {
            code
        };
        for path in paths_in(&code) {
            let is_allowed = match rank(&path) {
                // The public module `schedule` re-exports the trait that it implements.
                Some(used) if is_as_a_game => {
                    used == own
                        || path.starts_with("limits/")
                        || (file == "schedule" && path.starts_with("battle/order/"))
                }
                Some(used) => used <= own,
                // A public name from the crate's root, which may be of any layer.
                None => Some(own) >= rank("schedule"),
            };
            assert!(is_allowed, "{file} uses {path}");
            checked += 1;
        }
    }
    assert!(checked > 1_000);
}
