// The pages are Markdown files that must read well on their own too, so each defines all its links,
// and those to other pages lead to files. Markdown takes a label's first definition, so what goes
// before a page here overrides them: `pages.md` leads to modules, and `without-serde.md` leads from
// an item that this build lacks to the list of features.
#![doc = include_str!("pages.md")]
#![doc = include_str!("../../docs/guide/README.md")]

/// A page's examples are tested only if the feature that they need is on.
macro_rules! pages {
    ($($module:ident $file:literal $(needs $feature:literal)?;)*) => {$(
        #[doc = include_str!("pages.md")]
        #[cfg_attr(not(feature = "serde"), doc = include_str!("without-serde.md"))]
        #[doc = include_str!(concat!("../../docs/", $file))]
        $(#[cfg(any(feature = $feature, not(doctest)))])?
        pub mod $module {}
    )*};
}

pages! {
    _01_first_battle "guide/01-first-battle.md";
    _02_boss_from_a_file "guide/02-boss-from-a-file.md" needs "serde";
    _03_boss_in_code "guide/03-boss-in-code.md";
    _04_data_and_skills "guide/04-data-and-skills.md";
    _05_players "guide/05-players.md";
    _06_statuses "guide/06-statuses.md";
    _07_rules "guide/07-rules.md";
    _08_saves "guide/08-saves.md" needs "serde";
    _09_pipeline "guide/09-pipeline.md";
    _10_performance "guide/10-performance.md";
    batches "guide/batches.md";
    cards "guide/cards.md";
    directors "guide/directors.md";
    embedding "guide/embedding.md";
    glossary "guide/glossary.md";
    hooks "guide/hooks.md";
    how_to "guide/how-to.md";
    minibosses "guide/minibosses.md";
    move_tables "guide/move-tables.md";
    network "guide/network.md" needs "serde";
    odds "guide/odds.md";
    plans "guide/plans.md";
    questions "guide/questions.md";
    referee "guide/referee.md";
    reserves "guide/reserves.md";
    schedules "guide/schedules.md";
    search "guide/search.md";
    simulation "guide/simulation.md";
    changelog "changelog.md";
    data_files "data-files.md";
    save_format "save-format.md" needs "serde";
    save_bytes "save-bytes.md";
}
