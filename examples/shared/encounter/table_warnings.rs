//! What a move table may hold, but a designer is unlikely to mean. The library refuses what a table alone
//! shows to be wrong, and these need the rest of the file.

use miniboss::Ratio;

use super::{
    locate::place,
    warnings::{Node, Warning},
};

const NEVER: &str = "so the move can never come";

pub fn find(entity: &Node, root: &Node, text: &str) -> Vec<Warning> {
    let Some(table) = entity.at("controller.Table").pop() else { return Vec::new() };
    let everything = root.and_all_inside();
    let mut warnings = odd_durations(&table);
    warnings.extend(statuses_never_given(entity, &everything));
    warnings.extend(missing_allies(entity, root));
    let anything_heals = under(&everything, &["heal"]).next().is_some();
    for phase in [vec![table.clone()], table.at("phases.*")].concat() {
        warnings.extend(odd_moves(&phase, anything_heals));
    }
    warnings.extend(stray_move(entity, root, text));
    warnings
}

/// A stun that never ends, or a status that ends before it does anything.
fn odd_durations(table: &Node) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for deed in table.and_all_inside() {
        for status in [deed.at("give"), deed.at("gain")].concat() {
            let is_brief = deed.at("lasts").iter().any(|lasts| names(lasts, "UntilNextTurn"));
            if names(&status, "Stun") && !has(&deed, &["turns", "rounds", "lasts"]) {
                warnings
                    .push(status.warn("stuns for the rest of the battle: add turns = 1 beside it"));
            } else if is_brief && (names(&status, "Stun") || names(&status, "Poison")) {
                warnings.push(status.warn(
                    "ends as its holder's turn starts, before it does anything: write turns = 1",
                ));
            }
        }
    }
    warnings
}

/// A condition on a status that no one can have. `everything` is every node of the file.
fn statuses_never_given(entity: &Node, everything: &[Node]) -> Vec<Warning> {
    let can_be_held = |needed: &Node| {
        let status = needed.value.as_str().unwrap_or_default().trim();
        let is_given =
            under(everything, &["gain", "give", "statuses"]).any(|giver| names(giver, status));
        // Anyone can defend, and a miniboss has the status that it is named for.
        let is_stock = names(needed, "Guard")
            || under(everything, &["controller"]).any(|controller| {
                [("Shielded", "Shield"), ("Enraged", "Enrage"), ("Reflect", "Reflect")]
                    .iter()
                    .any(|(boss, own)| names(controller, boss) && names(needed, own))
            });
        is_given || is_stock
    };
    let problem = format!("names a status that nothing in the file gives, {NEVER}");
    let needed = [entity.in_table("has"), entity.in_table("target_has")].concat();
    needed
        .iter()
        .filter(|status| !can_be_held(status))
        .map(|status| status.warn(&problem))
        .collect()
}

/// A condition on allies, for an entity that is alone and summons no one.
fn missing_allies(entity: &Node, root: &Node) -> Vec<Warning> {
    let is_alone = entity.path[0] != "recipes"
        && root.at(&format!("{}.*", entity.path[0])).len() == 1
        && entity.in_table("summon").is_empty();
    let needs_allies = |count: &&Node| is_alone && count.value.as_integer() != Some(0);
    let problem = format!("asks for others on its side, but it has no allies, {NEVER}");
    let counts = entity.in_table("allies_at_least");
    counts.iter().filter(needs_allies).map(|count| count.warn(&problem)).collect()
}

/// A move that helps an opponent, has an `every` that does not make it come, or needs more HP than
/// its phase has.
fn odd_moves(phase: &Node, anything_heals: bool) -> Vec<Warning> {
    let is_boon = |status: &&Node| {
        ["Shield", "Enrage", "Reflect", "Guard"].iter().any(|name| names(status, name))
    };
    let (moves, mut warnings) = (phase.at("moves.*"), Vec::new());
    for row in &moves {
        if !has(row, &["target"]) {
            let given: Vec<Node> =
                row.and_all_inside().iter().flat_map(|deed| deed.at("give")).collect();
            let text =
                "helps an opponent: write `gain` for the boss itself, or give the move a `target`";
            warnings.extend(given.iter().filter(is_boon).map(|status| status.warn(text)));
        }
        if moves.len() > 1 && !has(phase, &["sequence"]) && !has(row, &["urgent", "weight"]) {
            let text = "only lets the move be drawn on those turns: add urgent = true to make it come, or a `weight`";
            warnings.extend(row.at("every").iter().map(|every| every.warn(text)));
        }
        if share(phase, "hp_below").is_some_and(|top| share(row, "hp_above") >= Some(top))
            && !anything_heals
        {
            let text = format!("is above its phase, and nothing in the file heals, {NEVER}");
            warnings.extend(row.at("hp_above").iter().map(|share| share.warn(&text)));
        }
    }
    warnings
}

/// A move whose heading makes it the first phase's, though it stands below a later phase or a recipe.
fn stray_move(entity: &Node, root: &Node, text: &str) -> Option<Warning> {
    let last = entity.at("controller.Table.moves.*").pop()?;
    let start = |node: &Node| place(text, &node.path, "");
    let within = start(entity) + 1..start(&last);
    let others = [entity.at("controller.Table.phases.1"), root.at("recipes.*")].concat();
    let is_stray = text[start(&last)..].starts_with("[[")
        && others.iter().any(|other| within.contains(&start(other)));
    let name = entity.value.get("name")?.as_str()?;
    let text = format!(
        "by its heading this move is in phase 1 of {name}, and not in the phase or the recipe above it"
    );
    is_stray.then_some(Warning { path: last.path, text })
}

/// Those of `nodes` that are under one of these keys.
fn under<'a>(nodes: &'a [Node<'a>], keys: &[&str]) -> impl Iterator<Item = &'a Node<'a>> {
    nodes.iter().filter(|node| keys.iter().any(|key| node.key().eq_ignore_ascii_case(key)))
}

fn has(node: &Node, keys: &[&str]) -> bool {
    keys.iter().any(|key| !node.at(key).is_empty())
}

/// Whether it is this word, or has it as a key.
fn names(node: &Node, word: &str) -> bool {
    node.value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
        || has(node, &[word])
}

fn share(node: &Node, key: &str) -> Option<Ratio> {
    node.at(key).first()?.value.as_str()?.parse().ok()
}
