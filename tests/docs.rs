//! The docs as they read outside rustdoc, which checks them only as it renders them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    ["", "docs", "docs/guide", "examples/hosts"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn every_link_is_defined_and_leads_to_a_file_or_an_item() {
    let mut links = 0;
    for (path, text) in pages() {
        let undefined = |link: BrokenLink| panic!("{path:?} does not define [{}]", link.reference);
        let options = Options::ENABLE_TABLES;
        for event in Parser::new_with_broken_link_callback(&text, options, Some(undefined)) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                let file = dest_url.split('#').next().unwrap();
                let is_file = path.with_file_name(file).exists();
                assert!(is_file || file.starts_with("crate::"), "{path:?} links to {file}");
                links += 1;
            }
        }
    }
    assert!(links > 300);
}

#[test]
fn no_example_has_a_line_that_only_rustdoc_hides() {
    let mut examples = 0;
    for (path, text) in pages() {
        for (event, range) in Parser::new(&text).into_offset_iter() {
            if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event
                && language.starts_with("rust")
            {
                let is_hidden = |line: &&str| line.split_whitespace().next() == Some("#");
                assert_eq!(text[range].lines().find(is_hidden), None, "in {path:?}");
                examples += 1;
            }
        }
    }
    assert!(examples > 30);
}
