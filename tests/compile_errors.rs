//! The compiler's messages are part of the interface. `TRYBUILD=overwrite` rewrites them for review.

#[rustversion::attr(not(stable(1.95)), ignore = "the wording is pinned on Rust 1.95")]
#[test]
fn misuse_fails_to_check_with_a_message_that_says_how_to_mend_it() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn the_guide_quotes_the_pinned_messages() {
    let pinned = [
        include_str!("ui/wrong_slot.stderr"),
        include_str!("ui/stage_out_of_order.stderr"),
        include_str!("ui/controller_lacks_status.stderr"),
    ];
    let chapter = include_str!("../docs/guide/09-pipeline.md");
    let quotes: Vec<_> =
        chapter.split("```text").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(quotes.len(), pinned.len());
    for (quote, pinned) in quotes.into_iter().zip(pinned) {
        quote.lines().for_each(|line| assert!(pinned.contains(line), "{line}"));
    }
}
